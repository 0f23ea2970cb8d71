"""Ranking many hands at once. A hand is a number with 16 bits for each suit, and a bit for each rank.

A hand's *key* is the sum of one look-up for each suit. It counts the cards of each rank in base 5, the seven low ranks
apart from the six high ones, and above those it has the strength of any flush. The two counts give a *place* in a table
of all hands without a flush.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.cards import ALL_CARDS, Card
from arena.games.poker.hands.deals import POT
from arena.games.poker.hands.evaluator import Category

Ints = NDArray[np.int64]
Hands = NDArray[np.int64]
Strengths = NDArray[np.int32]

BITS: Hands = np.array([1 << 16 * (card.suit - 1) + card.rank - 2 for card in ALL_CARDS], dtype=np.int64)
"""The bit of each card, by `Card.index`."""
_BITS: list[int] = BITS.tolist()
_CARDS = dict(zip(_BITS, ALL_CARDS, strict=True))

SUIT = 0x1FFF
"""The bits of one suit, which are a set of ranks."""
_MOST = 7  # cards in a hand
_LOW, _HIGH = range(7), range(7, 13)
_LOW_BITS, _HIGH_BITS = 17, 14
RANK_KEYS: Ints = np.array([5**rank for rank in _LOW] + [5 ** (rank - 7) << _LOW_BITS for rank in _HIGH], np.int64)


def _for_each_set(grow: Callable[[Ints, int], Ints]) -> Ints:
    """A table by set of ranks. `grow` gives the entries of some sets once a higher rank has joined them."""
    table = np.zeros(1, dtype=np.int64)
    for rank in range(13):
        table = np.concatenate([table, grow(table, rank)])
    return table


COUNT = _for_each_set(lambda count, rank: count + 1)
"""How many ranks each set has."""
_HIGHEST = _for_each_set(lambda bits, rank: np.full_like(bits, 1 << rank))
_FIVE = _for_each_set(lambda five, rank: rank + 2 << 16 | five >> 4)  # its highest ranks, packed as in `strength`


def _straights() -> Ints:
    """By set of ranks, those of its best straight, packed, or 0."""
    sets, best = np.arange(SUIT + 1), np.zeros(SUIT + 1, dtype=np.int64)
    wheel = 1 << 12 | 0b1111
    best[sets & wheel == wheel] = 0x5432E
    for run in (0b11111 << lowest for lowest in range(9)):
        best[sets & run == run] = _FIVE[run]
    return best


def _flushes(straights: Ints) -> Ints:
    category = np.where(straights == 0xEDCBA, Category.ROYAL_FLUSH << 20, Category.STRAIGHT_FLUSH << 20)
    return np.where(COUNT < 5, 0, np.where(straights > 0, category | straights, Category.FLUSH << 20 | _FIVE))


def _holdings(ranks: range) -> tuple[Ints, Ints, Hands]:
    """Every way for a hand to hold some ranks, the fewest cards first: how many cards, their key, and the cards.

    The first card of a rank is a club, the second a diamond, and so on.
    """
    counts = np.arange(5, dtype=np.int64)
    suits = np.array([0, 1, 0x1_0001, 0x1_0001_0001, 0x1_0001_0001_0001], dtype=np.int64)
    found = np.zeros((3, 1), dtype=np.int64)
    for rank in ranks:
        more = np.stack([counts, counts * RANK_KEYS[rank], suits << rank])
        found = (found[:, :, None] + more[:, None, :]).reshape(3, -1)
        found = found[:, found[0] <= _MOST]
    sizes, keys, cards = found[:, np.argsort(found[0], kind="stable")]
    return sizes, keys, cards


def _without_flushes(hands: Hands, straights: Ints) -> Ints:
    """The strengths of cards as `_holdings` gives them."""
    once, twice, thrice, four = (hands >> shift & SUIT for shift in (0, 16, 32, 48))
    first = _HIGHEST[np.where(four, four, np.where(thrice, thrice, twice))]
    second = _HIGHEST[np.where(four, 0, twice ^ first)]
    kickers, a, b = _FIVE[once ^ first ^ second], _FIVE[first] >> 16, _FIVE[second] >> 16
    best = np.where(first, Category.PAIR << 20 | a * 0x11000 | kickers >> 8, kickers)
    best = np.where(second, Category.TWO_PAIR << 20 | a * 0x11000 | b * 0x110 | kickers >> 16, best)
    best = np.where(thrice, Category.THREE_OF_A_KIND << 20 | a * 0x11100 | kickers >> 12, best)
    best = np.where(straights[once], Category.STRAIGHT << 20 | straights[once], best)
    best = np.where(thrice * second, Category.FULL_HOUSE << 20 | a * 0x11100 | b * 0x11, best)
    return np.asarray(np.where(four, Category.FOUR_OF_A_KIND << 20 | a * 0x11110 | kickers >> 16, best))


def _tables(straights: Ints) -> tuple[Ints, Ints, Strengths]:
    """Each holding of low ranks has a row, with a column for each holding of high ranks that there is room for."""
    (low_sizes, low_keys, low_cards), (high_sizes, high_keys, high_cards) = _holdings(_LOW), _holdings(_HIGH)
    lengths = np.searchsorted(high_sizes, _MOST - low_sizes, side="right")
    starts = np.cumsum(lengths) - lengths
    rows, columns = np.zeros(5 ** len(_LOW), dtype=np.int64), np.zeros(5 ** len(_HIGH), dtype=np.int64)
    rows[low_keys], columns[high_keys >> _LOW_BITS] = starts, np.arange(len(high_keys))
    hands = np.repeat(low_cards, lengths) | high_cards[np.arange(lengths.sum()) - np.repeat(starts, lengths)]
    # In small parts, which use the same memory again: fresh memory costs more than the sums do.
    parts = [_without_flushes(part, straights) for part in np.array_split(hands, 16)]
    return rows, columns, np.concatenate(parts, dtype=np.int32)


_STRAIGHTS = _straights()
_ROWS, _COLUMNS, UNSUITED = _tables(_STRAIGHTS)
FLUSHES: Strengths = _flushes(_STRAIGHTS).astype(np.int32)
"""By the set of a hand's ranks in one suit, the strength of that flush, or 0."""
_KEYS = _for_each_set(lambda key, rank: key + RANK_KEYS[rank]) | FLUSHES.astype(np.int64) << 32


def keys_of(hands: Hands) -> Ints:
    by_suit = _KEYS.take(hands.ravel().view(np.uint16), mode="clip")
    by_half = by_suit[::2] + by_suit[1::2]
    return (by_half[::2] + by_half[1::2]).reshape(hands.shape)


def places_of(keys: Ints) -> Ints:
    """Places in `UNSUITED`. A key that no hand has, such as that of five aces, may get any place, or one past them."""
    places: Ints = _ROWS.take(keys & (1 << _LOW_BITS) - 1, mode="clip")
    places += _COLUMNS.take(keys >> _LOW_BITS & (1 << _HIGH_BITS) - 1, mode="clip")
    return places


def unsuited(keys: Ints) -> Strengths:
    """The strengths that these keys have apart from any flush."""
    return UNSUITED.take(places_of(keys), mode="clip")


def strengths(hands: Hands) -> Strengths:
    """`strength` for hands of five to seven cards."""
    keys = keys_of(hands)
    return np.maximum(unsuited(keys), (keys >> 32).astype(np.int32))


def first_seat_wins(ranked: Strengths) -> int:
    """What the first seat takes from a `POT` on each deal, given strengths by seat and deal."""
    if len(ranked) == 2:
        mine, theirs = ranked[0], ranked[1]
        return int(np.count_nonzero(mine > theirs) + np.count_nonzero(mine >= theirs)) * (POT // 2)
    winners = ranked == ranked.max(axis=0)
    return int((np.int64(POT) // winners.sum(axis=0)[winners[0]]).sum())


def one_by_one(value: Callable[[Any, Any], Any], hands: Hands, boards: Hands) -> Strengths:
    """Numbers that order `hands` (by seat and deal) on `boards` (by deal and completion) as any function does."""
    ranked = []
    for own, completions in zip(hands.T.tolist(), boards.tolist(), strict=True):
        for board in map(_as_cards, completions):
            values = {seat: value(_as_cards(hand), board) for seat, hand in enumerate(own) if hand}
            order = sorted(values.values())
            ranked.append([order.index(values[seat]) + 1 if seat in values else 0 for seat in range(len(own))])
    return np.array(ranked, dtype=np.int32).reshape(*boards.shape, -1).transpose(2, 0, 1)


def as_bits(cards: Iterable[Card]) -> int:
    return sum([_BITS[card.index] for card in cards])


def bits_of(indexes: bytes) -> Hands:
    """The bit of each card, for cards given by `Card.index`."""
    return BITS.take(np.frombuffer(indexes, np.uint8), mode="clip")


@lru_cache(maxsize=256)
def _as_cards(bits: int) -> tuple[Card, ...]:
    cards = []
    while bits:
        cards.append(_CARDS[bits & -bits])
        bits &= bits - 1
    return tuple(cards)
