"""How many sets each table needs, stage by stage. A stage follows from the results of those before it alone."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from arena.ratings.doubt import Doubt
from arena.ratings.model import Flags, Floats, Ints

GROWTH = 1.4

_WIDER_EVERY = 4

TableBots = tuple[int, ...]


class Stages:
    """Each bot has a depth: the sets at each of its tables. Under 1, that is the share of its tables that it plays."""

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
        self._drawn: list[set[TableBots]] = [set() for _ in range(bots)]
        self._draws = [0] * bots
        self._certain: set[TableBots] = set()

    @property
    def is_sample(self) -> bool:
        return self._sampled < 1

    def chances(self, tables: Ints) -> Floats:
        """How likely each of these tables was to be played by now."""
        if not self.is_sample:
            return np.ones(len(tables))
        with np.errstate(divide="ignore"):  # by logarithms, since a chance can be far below a float's precision
            missed = np.log1p(-np.minimum(np.array(list(map(len, self._drawn))) / float(self._each), 1))
        chances = -np.expm1(math.log1p(-self._sampled) + missed[tables].sum(axis=1))
        return np.where([tuple(table) in self._certain for table in tables.tolist()], 1.0, chances)

    def advance(self, doubt: Doubt, places: int, runoff: bool) -> bool:
        """Go to the next stage. False if no more play would help, or none is allowed."""
        growing = self._growing(doubt)
        if not growing.any():
            return False
        depth = np.where(self._depth < 1, np.minimum(GROWTH * self._depth, 1), np.ceil(GROWTH * self._depth))
        self._depth = np.where(growing, np.minimum(depth, self._deepest), self._depth)
        self.number += 1
        company = np.ones(self._bots, dtype=np.bool_)
        if runoff and doubt.ranges:
            company = self._still_there(*doubt.ranges, places)
        if self.is_sample:
            self._add_tables(growing, company, runoff)
        tables = np.array(list(self.sets))
        wanted = np.floor(np.where(growing, self._depth, 0))[tables].max(axis=1) * company[tables].all(axis=1)
        self.sets = {table: max(sets, int(more)) for (table, sets), more in zip(self.sets.items(), wanted, strict=True)}
        return True

    def _growing(self, doubt: Doubt) -> Flags:
        """Of two bots whose order is open, one is left alone if a set at its tables would tell far less."""
        able = self._depth < self._deepest
        gain = (np.ones(self._bots) if doubt.variance is None else doubt.variance / self._depth) * able
        growing: Flags = able & (doubt.open & (2 * gain[:, None] >= gain)).any(axis=1)
        return growing

    def _still_there(self, best: Ints, worst: Ints, places: int) -> Flags:
        """The bots that may be left when a doubtful one is dropped. Now and then, also those that decide about them."""
        reach = max(self._seats, worst[(best <= places) & (best < worst)].max(initial=0))
        if self.number % _WIDER_EVERY == 0:
            reach = worst[best <= reach].max()
        return best <= reach

    def _add_tables(self, growing: Flags, company: Flags, runoff: bool) -> None:
        if runoff and math.comb(int(company.sum()), self._seats) <= len(self.sets):
            self._certain.update(combinations(np.flatnonzero(company).tolist(), self._seats))
            new = set(self._certain)
        else:
            new = set()
            for bot in np.flatnonzero(growing).tolist():
                share = (min(self._depth[bot], 1) - self._sampled) / (1 - self._sampled)
                new |= self._draw(bot, math.ceil(share * self._each))
        self.sets |= dict.fromkeys(sorted(new - self.sets.keys()), 1)

    def _draw(self, bot: int, count: int) -> set[TableBots]:
        """A bot's own sample of its tables. A new entrant changes only those at which it takes a seat."""
        drawn, others = self._drawn[bot], np.delete(np.arange(self._bots), bot)
        if count >= self._each:
            drawn.update(tuple(sorted((bot, *rest))) for rest in combinations(others.tolist(), self._seats - 1))
        while len(drawn) < min(count, self._each):
            self._draws[bot] += 1
            lots = _mixed(_mixed(self._salts[bot : bot + 1] + np.uint64(self._draws[bot])) ^ self._salts[others])
            drawn.add(tuple(sorted([bot, *others[np.argsort(lots)[: self._seats - 1]].tolist()])))
        return drawn


def _mixed(numbers: "np.typing.NDArray[np.uint64]") -> "np.typing.NDArray[np.uint64]":
    """SplitMix64's hash. A library's generator might change its stream, and stored sets would no longer be found."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        numbers = (numbers ^ numbers >> np.uint64(shift)) * np.uint64(factor)
    return numbers
