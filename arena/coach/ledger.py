"""Sums of marks, in memory that does not grow with the rounds.

The deals are dealt out into a fixed number of *slices*, each with a like part of every table's play. The spread of a
sum over the slices gives its error, however the marks of one deal or one match hang together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.coach.document import Example
from arena.games.core.judging import NEITHER, NO_TURN, OWN, Floats, Ints, Marks

SLICES = 100
_EXAMPLES = 3


class Places(NamedTuple):
    """Of the rounds that some marks are about."""

    slice: Ints
    match: Ints  # a place in the review's list of matches
    number: Ints
    sides: Ints  # by round and seat


class Ledger:
    def __init__(self, slices: int = SLICES) -> None:
        self.codes: Ints = np.zeros(0, np.int64)
        """In order. The sums are by place in here, side and slice."""
        self.values, self.times = np.zeros((2, 0, NEITHER, slices))
        self.highest, self.lowest = Examples(1), Examples(-1)

    def add(self, marks: Marks, places: Places, with_lowest: bool = False) -> None:
        side = places.sides[marks.round, marks.seat]
        marks, side = marks.only(side != NEITHER), side[side != NEITHER]
        if len(new := np.setdiff1d(np.flatnonzero(np.bincount(marks.code)), self.codes, assume_unique=True)):
            at = np.searchsorted(self.codes, new)
            self.codes = np.insert(self.codes, at, new)
            self.values, self.times = np.insert(self.values, at, 0, axis=0), np.insert(self.times, at, 0, axis=0)
        slices = self.values.shape[2]
        cells = (np.searchsorted(self.codes, marks.code) * NEITHER + side) * slices + places.slice[marks.round] % slices
        np.add.at(self.values.reshape(-1), cells, marks.value)
        np.add.at(self.times.reshape(-1), cells, marks.times)
        own = marks.only(side == OWN)
        for examples in (self.highest, self.lowest) if with_lowest else (self.highest,):
            examples.add(own, places)

    def of(self, code: int) -> tuple[Floats, Floats]:
        """Its values and its times, by side and slice."""
        return self.values[self.codes == code].sum(axis=0), self.times[self.codes == code].sum(axis=0)


class Examples:
    """For each code, the few marks with the highest values, or with `sign` -1 the lowest."""

    def __init__(self, sign: int) -> None:
        self._sign = sign
        self._values: Floats = np.zeros(0)
        self._rows: Ints = np.zeros((5, 0), np.int64)  # the code, the match, the round, the seat and the turn
        self._bars: Floats = np.zeros(0)  # by code: the value to beat

    def add(self, marks: Marks, places: Places) -> None:
        more = marks.code.max(initial=-1) + 1 - len(self._bars)
        self._bars = np.concatenate([self._bars, np.full(max(0, more), -np.inf)])
        marks = marks.only(self._sign * marks.value > self._bars[marks.code])
        new = np.stack([marks.code, places.match[marks.round], places.number[marks.round], marks.seat, marks.turn])
        rows, values = np.hstack([self._rows, new]), np.concatenate([self._values, self._sign * marks.value])
        order = np.lexsort((-values, rows[0]))
        codes = rows[0, order]
        rank = np.arange(len(order)) - np.searchsorted(codes, codes)
        self._bars[codes[rank == _EXAMPLES - 1]] = values[order[rank == _EXAMPLES - 1]]
        self._rows, self._values = rows[:, order[rank < _EXAMPLES]], values[order[rank < _EXAMPLES]]

    def of(self, codes: Sequence[int] | Ints, ids: Sequence[str], most: int, above: float = -np.inf) -> list[Example]:
        """Each from another round."""
        chosen = np.flatnonzero(np.isin(self._rows[0], codes) & (self._values > above))
        found: dict[tuple[int, int], Example] = {}
        for _, match, number, seat, turn in self._rows[
            :, chosen[np.argsort(-self._values[chosen], kind="stable")]
        ].T.tolist():
            found.setdefault((match, number), Example(ids[match], number, seat, None if turn == NO_TURN else turn))
        return list(found.values())[:most]


def mean_and_error(sums: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The mean for each unit of size, and its standard error. The last axis is by slice."""
    total, used = sizes.sum(), np.count_nonzero(sizes)
    mean = np.asarray(sums.sum(axis=-1) / total)
    squares = np.square(sums - mean[..., None] * sizes).sum(axis=-1)
    return mean, np.sqrt(squares * used / max(1, used - 1)) / total
