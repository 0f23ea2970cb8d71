"""Each seat's share of a pot if the hands went to a showdown, for many deals at once.

Stored tallies depend on these figures, through `luck.py`.
"""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.poker.hands.bulk import Hands, Ints, Strengths, one_by_one, strengths
from arena.games.poker.variant import Variant

BOARDS = 32  # the minimum number of board completions for each estimate of the shares


class Deals(NamedTuple):
    """The cards of some hands, once no step can change them. Each card is its bit."""

    hands: Hands  # by seat and deal
    added: Hands  # to the board, by the seats
    rest: Hands  # by deal: all that no seat has held, the board's cards first
    most: int  # cards in a hand, with the added ones


def showdowns(variant: Variant, cards: Deals, size: int, key: bytes) -> Strengths:
    """Each hand's strength on some completions of a board of `size` cards, by seat, deal and completion."""
    out = variant.board_places[:size]
    # The burnt cards and the rest of the true board stay among the unseen: nobody knew which they were.
    to_come = _completions(np.delete(cards.rest, out, axis=1), len(variant.board_places) - size, key)
    boards = cards.added[:, None] + cards.rest[:, out].sum(axis=1, keepdims=True) + to_come
    return ranked_on(variant, cards.hands, boards, cards.most)


def ranked_on(variant: Variant, hands: Hands, boards: Hands, most: int) -> Strengths:
    """`hands` are by seat and deal, and have up to `most` cards. `boards` are whole, by deal and completion."""
    if variant.tuning.bulk:
        return variant.tuning.bulk(hands, boards)  # type: ignore[no-any-return]
    if variant.plain_ranking and most + len(variant.board_places) <= 7:
        return strengths(hands[:, :, None] + boards)
    return one_by_one(variant.strength, hands, boards)


def _completions(unseen: Hands, size: int, key: bytes) -> Hands:
    """Random groups of `size` unseen cards for each deal. One shuffle is cut into as many groups as it holds."""
    deals, count = unseen.shape
    if size < 2:  # so few that all are tried
        return unseen if size else np.zeros((deals, 1), dtype=np.int64)
    groups = count // size
    shuffles = -(-BOARDS // groups)
    noise = np.frombuffer(hashlib.shake_128(key).digest(4 * deals * shuffles * count), dtype="<u4")
    order = np.sort(noise.reshape(deals, shuffles, count) >> 6 << 6 | np.arange(count, dtype=np.uint32)) & 63
    drawn = np.take_along_axis(unseen, order[:, :, : groups * size].reshape(deals, -1), axis=1)
    return np.add.reduce([drawn[:, place::size] for place in range(size)], dtype=np.int64)  # type: ignore[no-any-return]


def shares(ranked: Strengths, deal: Ints, claimants: Ints) -> NDArray[np.float64]:
    """Each seat's average share of some pots, by seat and pot."""
    may_win = claimants >> np.arange(len(ranked))[:, None] & 1 > 0
    claims = ranked[:, deal] * may_win[:, :, None]
    winners = claims == claims.max(axis=0)
    return np.asarray((winners / winners.sum(axis=0)).mean(axis=2), dtype=np.float64)
