"""The grades of Hold'em hands in a review, by the names that players use."""

import numpy as np

from arena.games.holdem.hands import ALL_HANDS
from arena.games.holdem.ranges import Range
from arena.games.poker.hands.bulk import COUNT, SUIT, Hands, Ints, as_bits, strengths
from arena.games.poker.hands.evaluator import Category
from arena.games.poker.review.grades import GRADES, Grader

_TOP = (1, 0.55, 0.25, 0.08, 0.01, 0)
"""A starting hand of each grade is in `Range.top` of this share, and not of the next."""
_AFTER_THE_FLOP = (
    ("no pair and no draw", "less than a pair", "a low pair or less", "one pair or less"),
    ("a draw", "a draw or a low pair", "a draw or one pair", "a draw or better"),
    ("a low pair", "one pair", "a pair or better"),
    ("top pair", "top pair or better"),
    ("two pair or better",),
)
"""By the lowest grade, and by how many more there are."""

_BITS = np.array([as_bits(hand) for hand in ALL_HANDS], np.int64)
_ORDER = np.argsort(_BITS)
_STARTING: Ints = np.array([Range.top(share).weights for share in _TOP[1:-1]], np.int64).sum(axis=0)


class HoldemGrader(Grader):
    def grades(self, street: int, hands: Hands, boards: Hands) -> Ints:
        """A pair counts only if it has a card of the hand. Top pair includes a pair above the board."""
        if street == 0:
            return np.asarray(_STARTING[_ORDER[np.searchsorted(_BITS, hands, sorter=_ORDER)]])
        own, common = _by_suit(hands), _by_suit(boards)
        ranks, board = np.bitwise_or.reduce(own), np.bitwise_or.reduce(common)
        in_hand, matched = COUNT[ranks] == 1, ranks & board
        paired = np.where(in_hand, ranks, matched)
        best, is_river = strengths(hands | boards), street == 3
        is_made = (best >> 20 >= Category.STRAIGHT) & (best > strengths(boards) if is_river else True)
        is_made |= (COUNT[matched] == 2) | (COUNT[(own | common) & matched].sum(axis=0) >= 3)
        is_top = paired > board & ~paired
        has_draw = ((COUNT[own | common] == 4) & (own > 0)).any(axis=0) | (_runs(ranks | board) & ~_runs(board) > 0)
        return np.select([is_made, is_top, paired > 0, has_draw & (not is_river)], [4, 3, 2, 1], 0)

    def words(self, street: int, low: int, high: int) -> str:
        if street:
            return _AFTER_THE_FLOP[low][high - low]
        if high == GRADES - 1:
            return "AA or KK" if low == high else f"the best {_TOP[low]:.0%} of starting hands"
        if low == 0:
            return f"the worst {1 - _TOP[high + 1]:.0%} of starting hands"
        return f"the best {_TOP[high + 1]:.0%} to {_TOP[low]:.0%} of starting hands"


def _by_suit(cards: Hands) -> Ints:
    return np.stack([cards >> shift & SUIT for shift in (0, 16, 32, 48)])


def _runs(ranks: Ints) -> Ints:
    """A bit for each run of four ranks."""
    return ranks & ranks >> 1 & ranks >> 2 & ranks >> 3
