"""Ranking poker hands."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import combinations
from operator import attrgetter

from arena.cards import ALL_CARDS, Card, Rank
from arena.games import Value


class Category(IntEnum):
    """The kinds of hand, weakest first."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    ROYAL_FLUSH = 9

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")

    def __repr__(self) -> str:
        return f"Category.{self.name}"


_CATEGORIES = tuple(Category)
_OF_ONE_SUIT = Category.FLUSH, Category.STRAIGHT_FLUSH, Category.ROYAL_FLUSH
_IN_ORDER = attrgetter("index")


class Evaluation(Value, frozen=True, eq=False):
    """A ranked hand. The better hand is the greater, and hands that split a pot are equal."""

    category: Category
    cards: tuple[Card, ...]
    """The best five cards, the most important first."""
    strength: int
    """A number that orders hands in the same way."""

    def __eq__(self, other: object) -> bool:
        return self.strength == other.strength if isinstance(other, Evaluation) else NotImplemented

    def __lt__(self, other: "Evaluation") -> bool:
        return self.strength < other.strength if isinstance(other, Evaluation) else NotImplemented

    def __le__(self, other: "Evaluation") -> bool:
        return self.strength <= other.strength if isinstance(other, Evaluation) else NotImplemented

    def __hash__(self) -> int:
        return self.strength

    def __str__(self) -> str:
        return f"{self.category} ({' '.join(map(str, self.cards))})"


def evaluate(cards: Iterable[Card]) -> Evaluation:
    """Rank the best five of 5 to 7 cards."""
    given = distinct_cards(cards)
    if not 5 <= len(given) <= 7:
        raise ValueError(f"evaluate needs 5 to 7 cards, not {len(given)}")
    value = strength(given)
    category = _CATEGORIES[value >> 20]
    pool = sorted(given, key=_IN_ORDER, reverse=True)
    if category in _OF_ONE_SUIT:
        suits = [card.suit for card in pool]
        pool = [card for card in pool if suits.count(card.suit) >= 5]
    best, ranks = [], list[int]([card.rank for card in pool])
    for shift in (16, 12, 8, 4, 0):
        place = ranks.index(value >> shift & 15)
        best.append(pool[place])
        ranks[place] = 0
    return Evaluation(category, tuple(best), value)


def best_of(cards: Sequence[Card]) -> Evaluation:
    """`evaluate`, for more than seven cards too."""
    return evaluate(cards if len(cards) <= 7 else max(combinations(cards, 7), key=strength))


def distinct_cards(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Check cards that a bot's author passed in."""
    given = tuple(cards)
    for card in given:
        if not isinstance(card, Card):
            raise TypeError(f"{card!r} is not a Card; Card.parse('As') makes one from text")
    if len(set(map(_IN_ORDER, given))) < len(given):
        twice = next(first for first, second in combinations(given, 2) if first is second)
        raise ValueError(f"{twice} is given twice")
    return given


# A hand's key is the sum of its cards' keys: a 3-bit count for each rank, above a 4-bit count for each suit.
# The suits' counts start at 3, so that a fifth card sets the count's top bit.
KEYS = tuple((1 << 16 + 3 * (card.rank - 2)) + (1 << 4 * (card.suit - 1)) for card in ALL_CARDS)
NO_CARDS = 0x3333
FLUSH_BITS = 0x8888
_EACH_RANK = int("001" * 13, 2)
_REPEATED = (0, 0x1, 0x11, 0x111, 0x1111)


def strength(cards: Sequence[Card]) -> int:
    """`evaluate(cards).strength` with no checks: the category, then five ranks of four bits each."""
    key = NO_CARDS
    for card in cards:
        key += KEYS[card.index]
    if key & FLUSH_BITS:
        return flush_strength(key, cards)
    return UNSUITED[key >> 16]


def flush_strength(key: int, cards: Sequence[Card]) -> int:
    suit = (key & FLUSH_BITS).bit_length() // 4
    return SUITED[sum([1 << card.rank for card in cards if card.suit == suit])]


def _pack(category: Category, ranks: Sequence[int]) -> int:
    a, b, c, d, e = ranks[:5]
    return category << 20 | a << 16 | b << 12 | c << 8 | d << 4 | e


def _straight(rank_bits: int) -> list[int] | None:
    """The ranks of the best straight among the ranks whose bits are set, from the top."""
    bits = rank_bits | rank_bits >> Rank.ACE << 1  # an ace is also a one
    runs = bits & bits << 1 & bits << 2 & bits << 3 & bits << 4
    return _down_from(runs.bit_length() - 1) if runs else None


def _down_from(top: int) -> list[int]:
    return [top, top - 1, top - 2, top - 3, top - 4 if top > 5 else Rank.ACE]


# The two tables fill as they are used. Filling them ahead would delay the start of every bot.
class _Suited(dict[int, int]):
    """Strengths of five or more cards of one suit, by their ranks' bits. Seven cards cannot make a better hand."""

    def __missing__(self, rank_bits: int) -> int:
        if ranks := _straight(rank_bits):
            value = _pack(Category.ROYAL_FLUSH if ranks[0] == Rank.ACE else Category.STRAIGHT_FLUSH, ranks)
        else:
            value = _pack(Category.FLUSH, [rank for rank in range(14, 1, -1) if rank_bits >> rank & 1])
        self[rank_bits] = value
        return value


class _Unsuited(dict[int, int]):
    """Strengths of hands with no flush, by their counts of each rank."""

    def __missing__(self, counts: int) -> int:
        # Each of these has the lowest of a rank's three bits set, if that rank is among them.
        odd, twice, fours = counts & _EACH_RANK, counts >> 1 & _EACH_RANK, counts >> 2 & _EACH_RANK
        held, threes = odd | twice | fours, odd & twice
        with_one = held << 3 | held >> 36  # an ace is also a one
        runs = with_one & with_one << 3 & with_one << 6 & with_one << 9 & with_one << 12
        groups: tuple[tuple[int, int], ...]  # where to find each next highest rank, and how many of its cards count
        if fours:
            category, groups = Category.FOUR_OF_A_KIND, ((fours, 4), (held, 1))
        elif threes and twice.bit_count() > 1:
            category, groups = Category.FULL_HOUSE, ((threes, 3), (twice, 2))
        elif runs:
            value = self[counts] = _pack(Category.STRAIGHT, _down_from(runs.bit_length() // 3 + 1))
            return value
        elif threes:
            category, groups = Category.THREE_OF_A_KIND, ((threes, 3), (held, 1), (held, 1))
        elif twice.bit_count() > 1:
            category, groups = Category.TWO_PAIR, ((twice, 2), (twice, 2), (held, 1))
        elif twice:
            category, groups = Category.PAIR, ((twice, 2), (held, 1), (held, 1), (held, 1))
        else:
            category, groups = Category.HIGH_CARD, ((held, 1),) * 5
        value = int(category)
        for among, cards in groups:
            place = (among & held).bit_length() - 1
            held ^= 1 << place
            value = value << 4 * cards | (place // 3 + 2) * _REPEATED[cards]
        self[counts] = value
        return value


SUITED = _Suited()
UNSUITED = _Unsuited()
