"""Kuhn poker: two seats, three cards, an ante of 1 and at most one bet of 1."""

from collections.abc import Sequence
from typing import Literal

from arena.cards import Card
from arena.games import Action, Counter, Event, Game, Observation, Options, Round, Scene, Shuffle, pile

DECK = [Card.parse(name) for name in ("Js", "Qs", "Ks")]


class Check(Action, frozen=True):
    """Put in nothing."""


class Bet(Action, frozen=True):
    """Put in one chip."""


class Fold(Action, frozen=True):
    """Give up, when facing a bet."""


class Call(Action, frozen=True):
    """Match the bet."""


class Acted(Event, frozen=True):
    seat: int
    action: Check | Bet | Fold | Call


class Shown(Event, frozen=True):
    seat: int
    card: Card


class KuhnObservation(Observation, frozen=True):
    pot: int
    first: bool  # whether this seat acted first in this round


class KuhnRound(Round):
    turn: int

    def __init__(self, options: Options, seats: int, number: int, shuffle: Shuffle) -> None:
        super().__init__(options, seats, number)
        deck = shuffle(DECK)
        self.hands = [deck[0:1], deck[1:2]]
        self.stakes = [1, 1]
        self.shown = False
        self.tell_hands(self.hands)
        self.first = self.turn = number % 2

    def observe(self) -> KuhnObservation:
        facing_a_bet = self.stakes[0] != self.stakes[1]
        return KuhnObservation(
            **self.basics(),
            hand=self.hands[self.turn],
            legal=(Fold(), Call()) if facing_a_bet else (Check(), Bet()),
            pot=sum(self.stakes),
            first=self.turn == self.first,
        )

    def play(self, action: Check | Bet | Fold | Call) -> None:
        seat, other = self.turn, 1 - self.turn
        self.tell(Acted(seat, action))
        if action in (Bet(), Call()):
            self.stakes[seat] += 1
        if action == Fold():
            self.award(other)
        elif action == Call() or (action == Check() and seat != self.first):
            self.show_down()
        else:
            self.turn = other

    def show_down(self) -> None:
        self.shown = True
        for seat in (0, 1):
            self.tell(Shown(seat, self.hands[seat][0]))
        self.award(0 if self.hands[0] > self.hands[1] else 1)

    def award(self, winner: int) -> None:
        won = self.stakes[1 - winner]
        self.end([won if seat == winner else -won for seat in (0, 1)])

    def scene(self, viewer: int | None) -> Scene:
        hands = [pile("hand", seat, self.hands[seat], face_up=self.shown or viewer in (None, seat)) for seat in (0, 1)]
        return Scene(tuple(hands), (Counter("pot", None, sum(self.stakes)),))


class Kuhn(Game[Options, KuhnRound]):
    name = "kuhn"
    title = "Kuhn poker"
    seats = range(2, 3)

    def payoff_unit(self, options: Options) -> str:
        return "chips"

    def rated_unit(self, options: Options) -> Literal["set"]:
        return "set"  # how much a bot wins matters, not how often

    def largest_swing(self, options: Options) -> int:
        return 2  # an ante and a bet

    def describe(self, event: Event, earlier: Sequence[Event], names: Sequence[str]) -> str | None:
        match event:
            case Acted(seat, action):
                return f"{names[seat]} {type(action).__name__.lower()}s"
            case Shown(seat, card):
                return f"{names[seat]} shows {card.symbol}"
        return super().describe(event, earlier, names)

    def sample_world(self, obs: KuhnObservation, shuffle: Shuffle) -> KuhnRound:
        mine = obs.hand[0]
        theirs = shuffle(card for card in DECK if card != mine)[0]
        deck = (mine, theirs) if obs.seat == 0 else (theirs, mine)
        world = KuhnRound(obs.options, 2, obs.round, lambda cards: deck)
        for event in obs.history:
            if isinstance(event, Acted):
                world.play(event.action)
        return world
