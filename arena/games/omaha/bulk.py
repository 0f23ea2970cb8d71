"""Ranking many Omaha hands at once.

Two tables give the best that two hole cards make with any three of a board: one by the board's ranks, and one by its
ranks in the suit of the two cards. So a hand takes two look-ups for each of its six pairs, in place of 60 evaluations.
"""

from itertools import combinations, combinations_with_replacement

import numpy as np

from arena.cards import Card
from arena.games.poker.hands import bulk
from arena.games.poker.hands.bulk import COUNT, FLUSHES, RANK_KEYS, SUIT, Hands, Ints, Strengths, keys_of, places_of


def _groups(size: int) -> Ints:
    """Every group of that many ranks, from its lowest."""
    ranks = bytes([rank for group in combinations_with_replacement(range(13), size) for rank in group])
    return np.frombuffer(ranks, np.uint8).reshape(-1, size).astype(np.int64)


_PAIRS = _groups(2)  # the columns of both tables


def _by_ranks() -> tuple[Ints, Strengths]:
    """By a board's place, where its row starts. By row and pair, the best hand that is no flush."""
    boards, triples = _groups(5), _groups(3)
    boards = boards[boards[:, 0] != boards[:, 4]]  # not five of a rank
    by_triple = bulk.unsuited(RANK_KEYS[triples].sum(axis=1)[:, None] + RANK_KEYS[_PAIRS].sum(axis=1))
    numbers = np.zeros((13, 13, 13), dtype=np.int64)
    numbers[*triples.T] = np.arange(len(triples))
    best = np.zeros((len(boards), len(_PAIRS)), dtype=np.int32)
    for three in combinations(boards.T, 3):
        np.maximum(best, by_triple[numbers[three]], out=best)
    rows = np.zeros(len(bulk.UNSUITED), dtype=np.int64)
    rows[places_of(RANK_KEYS[boards].sum(axis=1))] = np.arange(len(boards)) * len(_PAIRS)
    return rows, best


def _by_suit() -> tuple[Ints, Strengths]:
    """By the set of a board's ranks in a suit, where its row starts. By row and pair in that suit, the flush or 0."""
    sets = np.flatnonzero(COUNT <= 5)
    rows = np.zeros(SUIT + 1, dtype=np.int64)
    rows[sets] = np.arange(len(sets))
    best = np.zeros((len(sets), len(_PAIRS)), dtype=np.int32)
    threes = sets[COUNT[sets] == 3]
    best[rows[threes]] = FLUSHES[threes[:, None] | 1 << _PAIRS[:, 0] | 1 << _PAIRS[:, 1]]
    for bit in (1 << rank for rank in range(13)):  # a set makes at least what it makes without one of its ranks
        having = sets[sets & bit > 0]
        best[rows[having]] = np.maximum(best[rows[having]], best[rows[having ^ bit]])
    return rows * len(_PAIRS), best


def _by_two_cards() -> tuple[Ints, Ints]:
    """By the indexes of two cards: their column, and the shift that brings their suit down, or leaves nothing."""
    columns = np.zeros((13, 13), dtype=np.int64)
    columns[*_PAIRS.T] = columns[*_PAIRS.T[::-1]] = np.arange(len(_PAIRS))
    rank, suit = np.divmod(np.arange(52, dtype=np.int64), 4)
    return columns[rank[:, None], rank], np.where(suit[:, None] == suit, 16 * suit, 61)


_RANK_ROWS, _BY_RANKS = _by_ranks()
_SUIT_ROWS, _BY_SUIT = _by_suit()
_COLUMNS, _SHIFTS = _by_two_cards()
_FIRST, _SECOND = np.array(list(combinations(range(4), 2))).T


def strengths(hands: Hands, boards: Hands) -> Strengths:
    """The strengths of `hands` (by seat and deal) on `boards` (by deal and completion), by all three."""
    cards = []
    for _ in range(4):
        lowest = hands & -hands
        hands = hands - lowest
        place = np.frexp(lowest)[1].astype(np.int64) - 1
        cards.append(4 * (place & 15) + (place >> 4))
    return _strengths_of_cards(np.stack(cards)[..., None], boards)


def _strengths_of_cards(cards: Ints, boards: Hands) -> Strengths:
    """The same for hands whose first axis has the indexes of their four cards. The rest broadcasts with `boards`."""
    pairs = cards.take(_FIRST, axis=0) * 52 + cards.take(_SECOND, axis=0)
    columns = _COLUMNS.take(pairs)
    best = _BY_RANKS.take(_RANK_ROWS.take(places_of(keys_of(boards))) + columns)
    flushes = _BY_SUIT.take(_SUIT_ROWS.take(boards >> _SHIFTS.take(pairs) & SUIT) + columns)
    return np.asarray(np.maximum(best, flushes, out=best).max(axis=0))


def won(hand: tuple[Card, ...], board: tuple[Card, ...], opponents: int, deals: bytes) -> int:
    """What a hand takes from a `POT` on each deal. A deal has the opponents' cards, then the rest of the board."""
    dealt = np.frombuffer(deals, np.uint8).reshape(4 * opponents + 5 - len(board), -1)
    cards = np.empty((4, 1 + opponents, dealt.shape[1]), dtype=np.int64)
    cards[:, 0] = [[card.index] for card in hand]
    cards[:, 1:] = dealt[: 4 * opponents].reshape(4, opponents, -1)
    boards = bulk.BITS.take(dealt[4 * opponents :]).sum(axis=0) + bulk.as_bits(board)
    return bulk.first_seat_wins(_strengths_of_cards(cards, boards))
