"""The luck of the board in a cash game.

When cards come to the board, a seat's luck is each pot times the change in its share of that pot, if the hands that
are still in went to a showdown. Before the cards come that change is zero on average, whatever the bots have done.

The hole cards' luck is left out. Over a set it is exactly zero, since every bot gets every hand with the same
blinds in the pot.
"""

import hashlib
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from arena.cards import Card
from arena.games.core.parts import LuckMeter
from arena.games.holdem.bulk import BITS, Hands, Strengths, strengths
from arena.games.holdem.pots import cut_pots
from arena.games.holdem.rules import BOARD_PLACES, HoldemRound
from arena.games.holdem.spots import BeforeBoard

BOARDS = 32  # the minimum number of board completions for each estimate of the shares

_BOARD = np.concatenate([np.arange(8)[places] for places in BOARD_PLACES])
_CARDS_OUT = (0, 3, 4, 5)
_DEALS_AT_ONCE = 128  # few enough for the arrays to stay in the processor's cache

_Ints = NDArray[np.int64]
_Floats = NDArray[np.float64]


class BoardLuck(LuckMeter):
    def __init__(self, seats: int, rounds: int) -> None:
        self._seats, self._rounds = seats, rounds
        self._decks: dict[int, tuple[Card, ...]] = {}
        self._pots: list[int] = []  # flat rows of: rotation, round, street, chips, bit mask of eligible seats

    def watch(self, rotation: int, hand: HoldemRound) -> None:
        for pot in _contested(hand.setup.stacks, hand.spot.before_boards):
            self._pots += (rotation, hand.number, *pot)
            self._decks[hand.number] = hand.deck

    def luck(self, key: bytes) -> list[list[list[float]]]:
        seats = self._seats
        luck = np.zeros((seats, self._rounds, seats))
        pots = np.array(self._pots, dtype=np.int64).reshape(-1, 5)
        pots = pots[np.argsort(pots[:, 1], kind="stable")]
        numbers = sorted(self._decks)
        for start in range(0, len(numbers), _DEALS_AT_ONCE):
            batch = numbers[start : start + _DEALS_AT_ONCE]
            decks = np.array([[card.index for card in self._decks[number]] for number in batch], dtype=np.int64)
            ranked = [_showdowns(decks, seats, out, key + f"{start} {out}".encode()) for out in _CARDS_OUT]
            rows = pots[slice(*np.searchsorted(pots[:, 1], [batch[0], batch[-1] + 1]))]
            for street in (1, 2, 3):
                rotation, number, _, chips, claimants = rows[rows[:, 2] == street].T
                deal = np.searchsorted(batch, number)
                change = _shares(ranked[street], deal, claimants) - _shares(ranked[street - 1], deal, claimants)
                np.add.at(luck, (rotation, number), (chips * change).T)
        return list(luck.transpose(0, 2, 1).tolist())


@lru_cache(maxsize=4096)
def _contested(start: tuple[int, ...], before_boards: tuple[BeforeBoard, ...]) -> list[tuple[int, int, int]]:
    found = []
    for street, (stacks, folded) in enumerate(before_boards, 1):
        stakes = [before - now for before, now in zip(start, stacks, strict=True)]
        pots = cut_pots(stakes, [seat for seat, out in enumerate(folded) if not out])
        found += [(street, pot.chips, sum(1 << seat for seat in pot.seats)) for pot in pots if len(pot.seats) > 1]
    return found


def _showdowns(decks: _Ints, seats: int, cards_out: int, key: bytes) -> Strengths:
    """Each hand's strength on some completions of a board of `cards_out` cards, by seat, deal and completion."""
    cards = BITS[decks]
    holes, rest = cards[:, : 2 * seats].reshape(-1, seats, 2).sum(axis=2), cards[:, 2 * seats :]
    # The burnt cards and the rest of the true board stay among the unseen: nobody knew which they were.
    unseen = np.delete(rest, _BOARD[:cards_out], axis=1)
    boards = rest[:, _BOARD[:cards_out]].sum(axis=1, keepdims=True) + _completions(unseen, 5 - cards_out, key)
    return strengths(holes.T[:, :, None] + boards)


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


def _shares(ranked: Strengths, deal: _Ints, claimants: _Ints) -> _Floats:
    """Each seat's average share of some pots, by seat and pot."""
    may_win = claimants >> np.arange(len(ranked))[:, None] & 1 > 0
    claims = ranked[:, deal] * may_win[:, :, None]
    winners = claims == claims.max(axis=0)
    return np.asarray((winners / winners.sum(axis=0)).mean(axis=2), dtype=np.float64)
