"""A round of Go Fish."""

from operator import attrgetter
from typing import Self

from arena.cards import ALL_CARDS, Card, Rank
from arena.games import Action, Counter, Pile, Round, Scene, pile
from arena.games.core.base import shallow_copy
from arena.games.gofish.types import Ask, Asked, Drew, Laid, Observation, Options

STALEMATE = 100
"""Misses in a row, with no stock, that end a round. Stubborn bots could otherwise miss for ever."""

_IN_ORDER = attrgetter("index")
_RANKS = tuple(Rank)

# A set of cards is a number, with the bit `Card.index` for each. So each rank has four bits side by side.
_OF_RANK = {rank: 15 << 4 * (rank - 2) for rank in Rank}
_BELOW = {rank: (1 << 4 * (rank - 2)) - 1 for rank in Rank}
_CARDS = {
    suits << first: tuple([card for card in ALL_CARDS[first : first + 4] if suits << first >> card.index & 1])
    for first in range(0, 52, 4)
    for suits in range(16)
}
"""Each set of cards that has one rank, in order."""


def hand_size(options: Options, seats: int) -> int:
    return 7 if options.rules == "pairs" or seats == 2 else 5


class GoFishRound(Round):
    def __init__(self, options: Options, seats: int, number: int, deck: tuple[Card, ...]) -> None:
        super().__init__(options, seats, number)
        self.pairs = options.rules == "pairs"
        self.book_size = 2 if self.pairs else 4
        size = hand_size(options, seats)
        self.hands = [sorted(deck[seat * size : (seat + 1) * size], key=_IN_ORDER) for seat in range(seats)]
        self.sizes = [size] * seats
        self.held = [sum([1 << card.index for card in hand]) for hand in self.hands]
        self.ranks = [sum({1 << card.rank for card in hand}) for hand in self.hands]
        """For each seat, a number whose bit `rank` is set if it holds that rank."""
        self.stock = list(deck[: seats * size - 1 : -1])
        self.books: tuple[tuple[Rank, ...], ...] = ((),) * seats
        self.laid: list[list[Card]] = [[] for _ in range(seats)]
        self.misses = 0

        self.tell_hands(self.hands)
        for seat, hand in enumerate(self.hands):
            if len(hand) - self.ranks[seat].bit_count() >= self.book_size - 1:
                for rank in sorted({card.rank for card in hand}):
                    self._lay_down(seat, rank)
        self._give_turn(number % seats)

    def __deepcopy__(self, memo: object) -> Self:
        twin = shallow_copy(self)
        twin.hands, twin.laid = [hand.copy() for hand in self.hands], [cards.copy() for cards in self.laid]
        twin.sizes, twin.held, twin.ranks = self.sizes.copy(), self.held.copy(), self.ranks.copy()
        twin.stock = self.stock.copy()
        return twin

    def observe(self) -> Observation:
        seat, hands = self.turn, self.hands
        assert seat is not None
        legal: tuple[Ask, ...] = ()
        for target, asks in _ASKS[self.seats][seat]:
            if hands[target]:
                legal += asks[self.ranks[seat]]
        return Observation(
            self.seen(seat),
            self.options,
            seat,
            self.number,
            tuple(hands[seat]),
            legal,
            tuple(self.sizes),
            len(self.stock),
            self.books,
        )

    def objection(self, action: Action) -> str | None:
        seat = self.turn
        assert seat is not None
        if type(action) is not Ask:
            return "it is not an Ask"
        target = action.target
        if target == seat:
            return "a seat cannot ask itself"
        if not 0 <= target < self.seats:
            return f"there is no seat {target}"
        if not self.hands[target]:
            return f"seat {target} holds no cards"
        return None if self.ranks[seat] >> action.rank & 1 else f"you hold no {action.rank.plural}"

    def advice(self, action: Action) -> str:
        return "ask another seat that has cards, and only for a rank that is in obs.hand, or choose from obs.legal"

    def play(self, action: Ask) -> None:
        seat, target, rank = self.turn, action.target, action.rank
        assert seat is not None
        if self.ranks[target] >> rank & 1:
            self._hand_over(seat, target, rank)
        else:
            self.tell(Asked(seat, target, rank, ()))
            if not self.stock:
                self.misses += 1
                seat = (seat + 1) % self.seats
            elif not self._draw(seat, rank):
                seat = (seat + 1) % self.seats
        self._give_turn(seat)

    def _hand_over(self, seat: int, target: int, rank: Rank) -> None:
        given = self.held[target] & _OF_RANK[rank]
        cards = _CARDS[given]
        self._take(target, rank, given)
        self.misses = 0
        self.tell(Asked(seat, target, rank, cards))
        self.reveal(cards)
        self._add(seat, rank, given)

    def _draw(self, seat: int, wanted: Rank | None) -> bool:
        """Draw a card. It is shown if it has the rank that was asked for, which is the answer."""
        card = self.stock.pop()
        rank = card.rank
        if rank is wanted:
            self.tell(Drew(seat, card))
            self.reveal([card])
        else:
            self.tell_one(seat, Drew(seat, card), Drew(seat, None))
        self._add(seat, rank, 1 << card.index)
        return rank is wanted

    def _add(self, seat: int, rank: Rank, new: int) -> None:
        """Put cards of one rank into a hand, which stays in order."""
        held = self.held[seat]
        self.held[seat] = held | new
        self.ranks[seat] |= 1 << rank
        first, had = (held & _BELOW[rank]).bit_count(), held & _OF_RANK[rank]
        self.hands[seat][first : first + had.bit_count()] = cards = _CARDS[had | new]
        self.sizes[seat] = len(self.hands[seat])
        if len(cards) >= self.book_size:
            self._lay_down(seat, rank)

    def _take(self, seat: int, rank: Rank, lowest: int) -> None:
        """Take the lowest cards of a rank out of a hand."""
        self.held[seat] = held = self.held[seat] ^ lowest
        first = (held & _BELOW[rank]).bit_count()
        del self.hands[seat][first : first + lowest.bit_count()]
        self.sizes[seat] = len(self.hands[seat])
        if not held & _OF_RANK[rank]:
            self.ranks[seat] ^= 1 << rank

    def _lay_down(self, seat: int, rank: Rank) -> None:
        """Lay down every book or pair of this rank that the seat holds."""
        while len(cards := _CARDS[held := self.held[seat] & _OF_RANK[rank]]) >= self.book_size:
            book = cards[: self.book_size]
            self._take(seat, rank, held & (2 << book[-1].index) - 1)
            self.laid[seat] += book
            books = list(self.books)
            books[seat] += (rank,)
            self.books = tuple(books)
            self.tell(Laid(seat, rank))

    def _give_turn(self, seat: int) -> None:
        """Give the turn to the first seat from `seat` up that can ask, or end the round."""
        hands = self.hands
        if all(hands) and self.misses < STALEMATE:
            self.turn = seat
        elif self.pairs or self.misses >= STALEMATE or not (self.stock or any(hands)):
            self.end([len(books) for books in self.books])
        else:
            if not hands[seat] and self.stock:
                self._draw(seat, None)
            if hands[seat] and sum(map(bool, hands)) > 1:
                self.turn = seat
            else:
                self._give_turn((seat + 1) % self.seats)

    def legal_text(self) -> str:
        legal = self.observe().legal
        targets = ", ".join(dict.fromkeys(str(ask.target) for ask in legal))
        ranks = ", ".join(dict.fromkeys(repr(ask.rank) for ask in legal))
        return f"Ask(target, rank) with target in ({targets}) and rank in ({ranks})"

    def scene(self, viewer: int | None) -> Scene:
        piles: list[Pile] = [pile("stock", None, self.stock, face_up=False)]
        for seat in range(self.seats):
            piles.append(pile("hand", seat, self.hands[seat], face_up=viewer in (None, seat)))
            piles.append(pile("laid", seat, self.laid[seat], face_up=True))
        scores = (Counter(self.options.rules, seat, len(books)) for seat, books in enumerate(self.books))
        return Scene(tuple(piles), tuple(scores))


class _Asks(dict[int, tuple[Ask, ...]]):
    """All that a seat can ask of one target, by the ranks that it holds. It fills as it is used."""

    def __init__(self, target: int) -> None:
        self._each = [Ask(target, rank) for rank in _RANKS]

    def __missing__(self, ranks: int) -> tuple[Ask, ...]:
        asks = self[ranks] = tuple([ask for ask in self._each if ranks >> ask.rank & 1])
        return asks


_TARGETS = [(target, _Asks(target)) for target in range(6)]
_ASKS = [[_TARGETS[:seat] + _TARGETS[seat + 1 : seats] for seat in range(seats)] for seats in range(7)]
