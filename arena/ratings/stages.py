"""How many sets each table needs, stage by stage. A stage follows from the results of those before it alone."""

import math
from collections.abc import Sequence
from itertools import combinations, takewhile
from typing import NamedTuple

import numpy as np

from arena.ratings.doubt import Doubt
from arena.ratings.model import Flags, Floats, Ints
from arena.ratings.table_noise import LEAST, MOST, TableNoise

GROWTH = 1.4

_LEAST_NEW = 0.05  # a stage adds at least this share to all the sets so far, since each look spends some of the risk
_WIDER_EVERY = 4

TableBots = tuple[int, ...]


class _Step(NamedTuple):
    stage: int
    depth: Floats  # by bot; 0 for one that did not grow
    noise: TableNoise


class Stages:
    """Each bot has a depth: the sets at a table of usual noise. A table's share of the play follows its noise.

    Where that comes to less than one set, it is the table's chance of being played.
    """

    def __init__(self, bots: int, first: Sequence[TableBots], most: int, salts: Sequence[int] = ()) -> None:
        """With `salts`, one for each bot, the first tables are a sample of a round robin; they decide the next ones."""
        self.number = 1
        self.sets = dict.fromkeys(first, 1)
        self._bots, self._seats, self._most = bots, len(first[0]), most
        self._sampled = len(first) / math.comb(bots, self._seats) if salts else 1.0
        self._each = math.comb(bots - 1, self._seats - 1)
        # With many seats there are more tables than anyone could play, so `most` could never be reached.
        self._deepest = min(most, most * max(self._sampled, (bots - 1) / self._each)) if salts else most
        self.most_sets = round(self._deepest * len(first) / self._sampled)
        self._depth = np.full(bots, self._sampled)
        self._salts = np.array(salts, dtype=np.uint64)
        self._steps: list[_Step] = []
        self._certain: dict[TableBots, int] = {}  # from which stage on

    @property
    def is_sample(self) -> bool:
        return self._sampled < 1

    def chances(self, tables: Ints, stage: int | None = None) -> Floats:
        """How likely each of these tables was to be played by now, or by the end of an earlier stage."""
        stage = self.number if stage is None else stage
        if not (self.is_sample and stage):
            return np.full(len(tables), float(stage > 0))
        drawn = np.zeros(tables.shape)
        for _, depth, noise in takewhile(lambda step: step.stage <= stage, self._steps):
            drawn = np.maximum(drawn, self._reach(depth[tables] * noise(tables)[:, None]) / float(self._each))
        with np.errstate(divide="ignore"):  # by logarithms, since a chance can be far below a float's precision
            chances = -np.expm1(math.log1p(-self._sampled) + np.log1p(-drawn).sum(axis=1))
        return np.where([self._certain.get(tuple(table), math.inf) <= stage for table in tables.tolist()], 1.0, chances)

    def advance(self, doubt: Doubt, places: int, runoff: bool) -> bool:
        """Go to the next stage. False if no more play would help, or none is allowed."""
        before, company = sum(self.sets.values()), np.ones(self._bots, dtype=np.bool_)
        wide = (self.number + 1) % _WIDER_EVERY == 0
        limit = self._limits(doubt, places, runoff)
        while (growing := self._growing(doubt, limit)).any():
            if runoff and doubt.ranges:
                leading = growing & (doubt.rank <= places)
                wide |= not leading.any()
                growing, company = growing if wide else leading, self._still_there(*doubt.ranges, places, wide)
            self._depth = np.where(growing, GROWTH * self._depth, self._depth)
            depth = self._depth * growing
            if self.is_sample:
                self._add_tables(_Step(self.number + 1, depth, doubt.noise), company, runoff)
            tables, sets = np.array(list(self.sets)), np.array(list(self.sets.values()))
            wanted = depth[tables].max(axis=1) * doubt.noise(tables) * company[tables].all(axis=1)
            # From n sets to one more at their geometric mean, where that makes the sum of the variances least.
            wanted = np.minimum(np.floor(0.5 + np.hypot(wanted, 0.5)), limit[tables].min(axis=1))
            sets = np.maximum(sets, wanted.astype(np.int64))
            self.sets = dict(zip(self.sets, sets.tolist(), strict=True))
            if sets.sum() > (1 + _LEAST_NEW) * before:
                break
        self.number += (has_grown := sum(self.sets.values()) > before)
        return has_grown

    def _limits(self, doubt: Doubt, places: int, runoff: bool) -> Floats:
        """By bot: the most sets at a table. The few tables of a runoff's last bots share the sets that are left."""
        limit = np.full(self._bots, float(self._deepest))
        if runoff and doubt.ranges:
            last = self._still_there(*doubt.ranges, places, wide=False)
            share = (self.most_sets - sum(self.sets.values())) / max(1, math.comb(int(last.sum()), self._seats))
            limit[last] = min(self._most, max(self._deepest, share))
        return limit

    def _growing(self, doubt: Doubt, limit: Floats) -> Flags:
        """Of two bots whose order is open, one is left alone if a set at its tables would tell far less."""
        able = self._depth * LEAST < limit
        gain = (np.ones(self._bots) if doubt.gain is None else doubt.gain) * able
        growing: Flags = able & (doubt.open & (2 * gain[:, None] >= gain)).any(axis=1)
        return growing

    def _still_there(self, best: Ints, worst: Ints, places: int, wide: bool) -> Flags:
        """The bots that may be left when a doubtful one is dropped. If `wide`, also those that decide about them."""
        reach = max(self._seats, worst[(best <= places) & (best < worst)].max(initial=0))
        return best <= (worst[best <= reach].max() if wide else reach)

    def _add_tables(self, step: _Step, company: Flags, runoff: bool) -> None:
        if runoff and math.comb(int(company.sum()), self._seats) <= len(self.sets):
            tables = combinations(np.flatnonzero(company).tolist(), self._seats)
            self._certain = dict.fromkeys(tables, step.stage) | self._certain
            new = set(self._certain)
        else:
            self._steps.append(step)
            new = set()
            for bot in np.flatnonzero(step.depth).tolist():
                drawn = self._drawn_by(bot, int(self._reach(step.depth[bot] * MOST)))
                wanted = np.arange(len(drawn)) < self._reach(step.depth[bot] * step.noise(drawn))
                new.update(map(tuple, drawn[wanted].tolist()))
        self.sets |= dict.fromkeys(sorted(new - self.sets.keys()), 1)

    def _reach(self, chances: Floats) -> Floats:
        """How far down a bot's own draws a table may be. With the first sample, that gives it these chances."""
        shares = (np.minimum(chances, min(self._deepest, 1)) - self._sampled) / (1 - self._sampled)
        return np.ceil(np.maximum(shares, 0) * float(self._each))

    def _drawn_by(self, bot: int, count: int) -> Ints:
        """The first of a bot's tables in a random order. A new entrant changes only those at which it takes a seat."""
        others, draws, drawn = np.delete(np.arange(self._bots), bot), 1, dict[TableBots, None]()
        while len(drawn) < count:
            numbers = np.arange(draws, draws := draws + count, dtype=np.uint64)
            lots = _mixed(_mixed(self._salts[bot] + numbers)[:, None] ^ self._salts[others])
            seated = np.c_[others[np.argpartition(lots, self._seats - 2)[:, : self._seats - 1]], np.full(count, bot)]
            drawn |= dict.fromkeys(map(tuple, np.sort(seated).tolist()))
        return np.array(list(drawn)[:count], dtype=np.int64).reshape(-1, self._seats)


def _mixed(numbers: "np.typing.NDArray[np.uint64]") -> "np.typing.NDArray[np.uint64]":
    """SplitMix64's hash. A library's generator might change its stream, and stored sets would no longer be found."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        numbers = (numbers ^ numbers >> np.uint64(shift)) * np.uint64(factor)
    return numbers
