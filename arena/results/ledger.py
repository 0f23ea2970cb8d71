"""The sets that count, reduced to what the standings need."""

import math
from array import array
from copy import deepcopy
from itertools import chain

import numpy as np

from arena.ratings.evidence import Evidence, divided
from arena.ratings.model import Floats
from arena.results.plan import Plan, Progress
from arena.results.store import StoredSet
from arena.results.tables import is_sampled


class Ledger:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.sets, self.swing = plan, 0, 0.0
        self.faults, self.forfeits = [0] * len(plan.entrants), [0] * len(plan.entrants)
        self._index = {entrant.name: bot for bot, entrant in enumerate(plan.entrants)}
        self._whole, self._real = array("q"), array("d")  # a row of each for every set

    def add(self, stored: StoredSet) -> None:
        spec, _, tally = stored
        table = [self._index[entrant.name] for entrant in spec.table]
        winnings = tally.winnings(self.plan.terms.scored)
        outcomes = tally.rated(winnings)
        self._whole.extend([*table, spec.number, *chain(*outcomes.pairs, *outcomes.by_place)])
        rounds = sum([match.rounds for match in tally.matches])
        self._real.extend([*winnings.totals, *winnings.squares, *(tally.faulted or [0] * len(table)), rounds])
        for match in tally.matches:
            if not (match.forfeits or any(match.faults)):
                continue
            for seat, place in enumerate(match.seating):
                self.faults[table[place]] += match.faults[seat]
            for place in {match.seating[seat] for seat in match.forfeits}:
                self.forfeits[table[place]] += 1
        self.sets, self.swing = self.sets + 1, max(self.swing, tally.swing)

    def copy(self) -> "Ledger":
        return deepcopy(self, {id(self.plan): self.plan})

    def evidence(self, progress: Progress) -> Evidence:
        """Where fewer tables have been played than are wanted, they count as a sample of those."""
        plan, terms, size = self.plan, self.plan.terms, self.plan.terms.table_size
        wanted, chances = progress.tables, {table: both for table, *both in progress.chances}
        if not (plan.settle or plan.takes_a_sample_as_played) and is_sampled(len(plan.entrants), size, plan.tables):
            wanted = math.comb(len(plan.entrants), size)
        pairs = size * (size - 1) // 2
        whole = np.array(self._whole, dtype=np.int64).reshape(-1, size + 1 + 3 * (pairs + size))
        order = np.lexsort(whole[:, size::-1].T)  # so that no sum depends on the order in which sets came
        whole, real = whole[order], np.array(self._real).reshape(-1, 3 * size + 1)[order]
        is_first = np.diff(whole[:, :size], axis=0, prepend=-1).any(axis=1)
        tables = whole[is_first, :size]
        before, after = np.array([chances.get(tuple(one), [0.0, 1.0]) for one in tables.tolist()]).reshape(-1, 2).T
        earlier = progress.earlier_tables if chances else 0
        played = min(1, max(0, len(tables) - earlier) / (wanted - earlier)) if wanted > earlier else 1
        return Evidence(
            bots=len(self.faults),
            tables=tables,
            chance=(1 - played) * before + played * after,
            table=np.cumsum(is_first) - 1,
            totals=real[:, :size],
            squares=real[:, size : 2 * size],
            rounds=real[:, -1],
            outcomes=whole[:, size + 1 : -3 * size].reshape(-1, pairs, 3),
            places=whole[:, -3 * size :].reshape(-1, size, 3),
            deals=0 if terms.rated_unit == "match" else terms.rounds,
            swing=terms.largest_swing,
            faulted=real[:, 2 * size : -1],
        )


def opponents_in(plan: Plan) -> Floats:
    """For each bot, each other's share of the seats beside it. A sample of tables stands for all of them."""
    met = np.ones((len(plan.entrants), len(plan.entrants)))
    if plan.references:  # a table is one entrant and reference bots
        is_reference = np.array([one.name in plan.references for one in plan.entrants])
        references, entrants = len(plan.references), len(plan.entrants) - len(plan.references)
        # For each table of a reference bot with one entrant, it has this many with one other reference bot.
        fellows = entrants * (plan.terms.table_size - 2) / max(1, references - 1)
        met = np.where(is_reference[:, None] == is_reference, fellows * is_reference, 1.0)
    np.fill_diagonal(met, 0)
    return divided(met, met.sum(axis=1, keepdims=True))
