"""Playing a simulated field in stages as `settle` does, and judging what it says."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.config.config_file import RankBy
from arena.ratings.doubt import Doubt, agreeing, among_strengths, in_a_runoff
from arena.ratings.estimates import payoffs, ratings
from arena.ratings.evidence import Evidence
from arena.ratings.looks import WIDENING
from arena.ratings.model import Flags, Floats, Ints
from arena.ratings.ranks import rank_ranges
from arena.ratings.runoff import runoff
from arena.ratings.stages import Stages
from arena.ratings.strengths import by_payoff, by_rating
from arena.ratings.table_noise import even
from arena.results.tables import sample_tables
from benchmarks.settling_fields import AnyField, true_scores


class Look(NamedTuple):
    evidence: Evidence
    doubt: Doubt

    @property
    def sets(self) -> int:
        return len(self.evidence.table)


class Ending(NamedTuple):
    sets: int
    settled: int  # of the places asked for
    wrong: bool  # whether any of those is wrong, or a bot that belongs in one is out of the running
    covered: Flags  # by bot: whether the interval of what it is ranked by has the true value
    covered_at_top: Flags
    in_range: Flags  # whether its range has its true rank


class Run(NamedTuple):
    field: AnyField
    rank_by: RankBy = "rating"
    places: int = 3
    seats: int = 2
    tables: int | None = None
    most: int = 1_000
    evenly: bool = False  # with the same looks and the same rule for stopping, but every table plays in every stage

    def looks(self) -> Iterator[Look]:
        field, bots, seats = self.field, self.field.bots, self.seats
        first, salts, pairs = list(combinations(range(bots), seats)), [], list(combinations(range(seats), 2))
        if self.tables:
            first = sample_tables(list(map(str, range(bots))), seats, self.tables, field.rng.bytes(8))
            salts = field.rng.integers(2**63, size=bots).tolist()
        stages, table = Stages(bots, first, self.most, salts), np.zeros(0, dtype=np.int64)
        sums, wins = np.zeros((2, 0, seats)), np.zeros((0, len(pairs)), dtype=np.int64)
        while True:
            seated = np.array(list(stages.sets))
            new = np.repeat(np.arange(len(seated)), [*stages.sets.values()] - np.bincount(table, minlength=len(seated)))
            played = [field.play(seated[new, a], seated[new, b]) for a, b in pairs]
            totals, scatter = np.zeros((2, len(new), seats))
            for (a, b), one in zip(pairs, played, strict=True):
                totals[:, [a, b]] += np.outer(one.total, [2 / seats, -2 / seats])
                scatter[:, [a, b]] += (one.squares - one.total**2 / field.deals)[:, None] * (2 / seats) ** 2
            table, wins = np.r_[table, new], np.r_[wins, np.stack([one.wins for one in played], axis=1)]
            sums = np.concatenate([sums, [totals, scatter + totals**2 / field.deals]], axis=1)
            evidence = Evidence(
                bots=bots,
                tables=seated,
                chance=stages.chances(seated),
                table=table,
                totals=sums[0],
                squares=sums[1],
                rounds=np.full(len(table), float(field.rounds)),
                outcomes=np.stack([wins, 0 * wins, field.results - wins], axis=2),
                places=np.zeros((0, seats, 3), dtype=np.int64),
                deals=field.deals,
                swing=field.swing,
            )
            yield Look(evidence, doubt := self._doubt(evidence, stages.number))
            if self.evenly:
                doubt = doubt._replace(open=np.full((bots, bots), doubt.open.any()), gain=None, noise=even)
            if not stages.advance(doubt, self.places, self.rank_by == "runoff"):
                return

    def to_the_end(self) -> Ending:
        *_, last = self.looks()
        return self.judged(last)

    def judged(self, look: Look) -> Ending:
        (evidence, doubt), true_rank, is_rated = look, self._true_ranks(), self.rank_by == "rating"
        found = ratings(evidence) if is_rated else payoffs(evidence, self._opponents)
        found = found.widened(np.full(evidence.bots, WIDENING))
        truth = true_scores(self.field, not is_rated) * (1 if is_rated else 2 - 2 / self.seats)
        shown = runoff(evidence).ranges if self.rank_by == "runoff" else rank_ranges(found.value, found.covariance)
        ranges = agreeing(shown, doubt, doubt, self.places)
        assert doubt.ranges and ranges
        known = (doubt.ranges[0] == doubt.ranges[1]) & (doubt.rank <= self.places)
        wrong = (known & (doubt.rank != true_rank)) | (~doubt.running & (true_rank <= self.places))
        covered, in_range = (
            abs(found.value - truth) <= found.margin,
            (ranges[0] <= true_rank) & (true_rank <= ranges[1]),
        )
        return Ending(
            look.sets, int(known.sum()), bool(wrong.any()), covered, covered[doubt.rank <= self.places], in_range
        )

    @property
    def _opponents(self) -> Floats:
        return (1 - np.eye(self.field.bots)) / (self.field.bots - 1)

    def _doubt(self, evidence: Evidence, look: int) -> Doubt:
        looking = self.places, look, np.zeros((evidence.bots, evidence.bots), dtype=np.bool_)
        if self.rank_by == "runoff":
            return in_a_runoff(evidence, *looking)
        found = by_rating(evidence) if self.rank_by == "rating" else by_payoff(evidence, self._opponents)
        return among_strengths(found, *looking)

    def _true_ranks(self) -> Ints:
        order = np.argsort(-true_scores(self.field, self.rank_by != "rating"))
        if self.rank_by == "runoff":
            for size in range(len(order), self.seats - 1, -1):
                left = order[:size]
                order[:size] = left[np.argsort(-self.field.truth()[np.ix_(left, left)].sum(axis=1))]
        return np.argsort(order) + 1
