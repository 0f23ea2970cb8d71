"""Whist: four seats, with partners opposite each other. A team scores a point for each trick that it takes.

The highest trump takes a trick, or else the highest card of the suit that was led. Its player leads the next.
"""

from collections.abc import Sequence

from arena.cards import Card, Deck, Suit
from arena.games import Action, Counter, Event, Game, Observation, Options, Round, Scene, Shuffle, pile

TRUMPS = (Suit.HEARTS, Suit.SPADES, Suit.DIAMONDS, Suit.CLUBS)  # each round has the next


class Play(Action, frozen=True):
    """Play a card. It must be of the suit that was led, if you have one."""

    card: Card


class TrumpsAre(Event, frozen=True):
    suit: Suit


class Acted(Event, frozen=True):
    seat: int
    action: Play


class TookTheTrick(Event, frozen=True):
    seat: int


class WhistObservation(Observation, frozen=True):
    trumps: Suit
    trick: tuple[Card, ...]  # the cards so far, from the one that was led


def winning_card(trick: Sequence[Card], trumps: Suit) -> Card:
    """The highest trump, or else the highest card of the suit that was led."""
    return max(trick, key=lambda card: (card.suit == trumps, card.suit == trick[0].suit, card.rank))


class WhistRound(Round):
    turn: int

    def __init__(self, options: Options, seats: int, number: int, shuffle: Shuffle) -> None:
        super().__init__(options, seats, number)
        deck = shuffle(Deck())
        self.hands = [sorted(deck[seat::4], key=lambda card: (card.suit, card.rank)) for seat in range(4)]
        self.trumps = TRUMPS[number % 4]
        self.trick: list[Card] = []
        self.last_trick: list[Card] = []
        self.taken = [0, 0]  # by team
        self.tell_hands(self.hands)
        self.tell(TrumpsAre(self.trumps))
        self.leader = self.turn = number % 4

    def observe(self) -> WhistObservation:
        hand = tuple(self.hands[self.turn])
        following = [card for card in hand if self.trick and card.suit == self.trick[0].suit]
        legal = tuple(Play(card) for card in following or hand)
        return WhistObservation(**self.basics(), hand=hand, legal=legal, trumps=self.trumps, trick=tuple(self.trick))

    def play(self, action: Play) -> None:
        self.hands[self.turn].remove(action.card)
        self.trick.append(action.card)
        self.tell(Acted(self.turn, action))
        self.turn = (self.turn + 1) % 4
        if len(self.trick) == 4:
            self.take_the_trick()

    def take_the_trick(self) -> None:
        winner = (self.leader + self.trick.index(winning_card(self.trick, self.trumps))) % 4
        self.tell(TookTheTrick(winner))
        self.taken[winner % 2] += 1
        self.last_trick, self.trick = self.trick, []
        self.leader = self.turn = winner
        if not self.hands[winner]:
            self.end([self.taken[seat % 2] for seat in range(4)])

    def scene(self, viewer: int | None) -> Scene:
        hands = [pile("hand", seat, self.hands[seat], face_up=viewer in (None, seat)) for seat in range(4)]
        label = f"{'trick' if self.trick else 'last trick'} ({self.trumps.name.lower()} are trumps)"
        trick = pile(label, None, self.trick or self.last_trick, face_up=True)
        return Scene((*hands, trick), tuple(Counter("tricks", seat, self.taken[seat % 2]) for seat in range(4)))


class Whist(Game[Options, WhistRound]):
    name = "whist"
    seats = range(4, 5)
    teams = ((0, 2), (1, 3))

    def payoff_unit(self, options: Options) -> str:
        return "tricks"

    def largest_swing(self, options: Options) -> int:
        return 13
