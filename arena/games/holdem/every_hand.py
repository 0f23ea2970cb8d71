"""The showdowns of all 1,326 hands at once, for `equities`. A win counts as two halves of a pot, and a tie as one."""

import random

import numpy as np
from numpy.typing import NDArray

from arena.cards import Card
from arena.games.holdem.hands import ALL_HANDS
from arena.games.holdem.range_deals import HAND_BITS, HEAVIEST, HIGH, LOW, Dealer
from arena.games.holdem.ranges import Range
from arena.games.holdem.showdowns import against_range
from arena.games.poker.hands import bulk
from arena.games.poker.hands.bulk import COUNT, FLUSHES, RANK_KEYS, SUIT, Hands, Ints, Strengths, as_bits

_BOARDS_AT_ONCE = 64  # few enough for the arrays to stay in the processor's cache, and for a sum to fit in a byte
_FEW_HANDS = 8  # it is quicker to deal for so few one by one, than to go on dealing for all

_SHIFTS = np.arange(0, 64, 16, dtype=np.int64)[:, None]
_IN_SUIT = HAND_BITS >> _SHIFTS & SUIT  # by suit and hand
_PAIR_KEYS, _PAIR_OF_HAND = np.unique(RANK_KEYS[HIGH // 4] + RANK_KEYS[LOW // 4], return_inverse=True)


def equities(board: tuple[Card, ...], against: Range, samples: int, rng: random.Random) -> NDArray[np.float64]:
    dealer, common = Dealer(against, (), board), as_bits(board)
    weights = np.zeros(len(ALL_HANDS), dtype=np.int64)
    weights[dealer.places] = dealer.weights
    compatible = _compatible(weights)
    possible = (HAND_BITS & common == 0) & (compatible > 0)
    # A hand whose own cards block most of the range is asked about alone: what is left has too few deals here, or
    # weights that were rounded too coarsely.
    alone = compatible < HEAVIEST / 64
    if len(board) >= 4 or (len(board) == 3 and samples >= dealer.ways()):
        halves, count = exact(dealer.every_rest() | common, weights)
        samples = dealer.ways()
    else:
        halves, count = _sampled(common, dealer, possible & ~alone, samples, rng)
        alone |= count < samples
    found = np.where(possible, halves / np.maximum(2 * count, 1), np.nan)
    for place in np.flatnonzero(possible & alone):
        found[place] = against_range(ALL_HANDS[place], board, 1, samples, rng, against)
    return found


def exact(boards: Hands, weights: Ints) -> tuple[Ints, Ints]:
    """By hand, the halves that it wins on all these whole boards, and its showdowns. Both are times their weights."""
    halves, count = np.zeros((2, len(ALL_HANDS)), dtype=np.int64)
    for start in range(0, len(boards), _BOARDS_AT_ONCE):
        some = boards[start : start + _BOARDS_AT_ONCE]
        for ranked, fits in zip(_strengths(some), some[:, None] & HAND_BITS == 0, strict=True):
            left = weights * fits
            halves += _halves(ranked * fits, left) * fits
            count += _compatible(left) * fits
    return halves, count


def _halves(ranked: Strengths, weights: Ints) -> Ints:
    """On one board: what each hand wins from all hands, less what it wins from those that have either of its cards."""
    levels, level = np.unique(ranked, return_inverse=True)
    high, low, size = HIGH * len(levels) + level, LOW * len(levels) + level, 52 * len(levels)
    tied = (np.bincount(high, weights, size) + np.bincount(low, weights, size)).astype(np.int64).reshape(52, -1)
    by_card = 2 * tied.cumsum(axis=1) - tied
    # Every hand is there under two cards. So a hand's tie with itself is taken away twice, and must be put back once.
    return np.asarray((by_card.sum(axis=0) // 2).take(level) - by_card.take(high) - by_card.take(low) + weights)


def _compatible(weights: Ints) -> Ints:
    """By hand, the weight of all the hands that share no card with it."""
    by_card = (np.bincount(HIGH, weights, 52) + np.bincount(LOW, weights, 52)).astype(np.int64)
    return np.asarray(weights.sum() - by_card.take(HIGH) - by_card.take(LOW) + weights)


def _sampled(
    common: int, dealer: Dealer, possible: NDArray[np.bool_], samples: int, rng: random.Random
) -> tuple[Ints, Ints]:
    """All hands play the same deals, but each sits out those that use its cards. So there are more than `samples`."""
    halves, count = np.zeros((2, len(ALL_HANDS)), dtype=np.int64)
    dealt, more = 0, samples
    while dealt < 4 * samples and np.count_nonzero(possible & (count < samples)) > _FEW_HANDS:
        for (hands,), rests in dealer.deal(1, more, rng):
            boards, used = rests | common, rests | hands
            theirs = bulk.strengths(hands | boards)[:, None]
            for part in (slice(start, start + _BOARDS_AT_ONCE) for start in range(0, len(boards), _BOARDS_AT_ONCE)):
                ranked, fits = _strengths(boards[part]), used[part, None] & HAND_BITS == 0
                halves += _how_many(fits & (ranked > theirs[part])) + _how_many(fits & (ranked >= theirs[part]))
                count += _how_many(fits)
        dealt, more = dealt + more, samples // 8 + 1
    return halves, count


def _how_many(flags: NDArray[np.bool_]) -> NDArray[np.uint8]:
    return np.asarray(flags.view(np.uint8).sum(axis=0, dtype=np.uint8))


def _strengths(boards: Hands) -> Strengths:
    """By board and hand. They mean nothing where the two share a card.

    Flushes aside, there are only 91 pairs of ranks to look up. And most boards allow no flush.
    """
    ranked = bulk.unsuited(bulk.keys_of(boards)[:, None] + _PAIR_KEYS).take(_PAIR_OF_HAND, axis=1, mode="clip")
    in_suit = boards >> _SHIFTS & SUIT
    suit, board = np.nonzero(COUNT[in_suit] >= 3)
    ranked[board] = np.maximum(ranked[board], FLUSHES.take(_IN_SUIT[suit] | in_suit[suit, board, None], mode="clip"))
    return ranked
