"""Ranking by runoff: drop the bot with the worst mean payoff among those left, again and again."""

import math
from typing import NamedTuple

import numpy as np

from arena.ratings.estimates import additive
from arena.ratings.evidence import Evidence, divided
from arena.ratings.model import Floats, Ints
from arena.ratings.noise import MIN_FREEDOM, RARE_EVENTS, set_variance
from arena.ratings.ranks import Ranges, lowered, ranges_from, ranks
from arena.ratings.student import Z95

_DRAWS = 1_000
_VALUES_AT_ONCE = 2_000_000
_LOST_WHOLE = 0.7  # of such a set: the least that keeps the error rate in benchmarks/settling.py


class Runoff(NamedTuple):
    """By bot. One that has not played has rank 0."""

    rank: Ints
    ranges: Ranges | None  # None if there are too few sets to tell
    at_best: Ints  # in any draw


def runoff(evidence: Evidence, z: float | None = None, play: float = 1) -> Runoff:
    """The ranges come from running it again on payoffs that are drawn within their noise.

    `z` is for a look that may end the play: it replaces the usual 1.96 standard errors, and a bot's sets so far are
    trusted less. `play` gives the ranges as if there were so many times as many sets.
    """
    length, sets = evidence.rounds.mean(), play * evidence.sets[:, None]
    values = evidence.totals / length
    strength, predicted = additive(evidence, values)
    misses, variance = evidence.by_table(values) - predicted, set_variance(evidence)
    count = _Count(evidence, strength, float((misses**2).mean()) / play)
    own = ranks(count.staying_power(misses[None], 0 * misses[None], np.zeros((1, evidence.bots)))[0])
    own *= evidence.even_sets > 0
    if variance is None or (z and len(evidence.table) - evidence.bots + 1 < MIN_FREEDOM):
        return Runoff(own, None, own)

    unseen = np.full(variance.shape, RARE_EVENTS * evidence.swing**2)
    if z:  # one more set. If it has many results, a bot may lose them all, as by a forfeit
        unseen += variance + _LOST_WHOLE * (evidence.results_in_a_set - 1) * np.maximum(variance, np.median(variance))
    widening, random, drawn = (z or Z95) / Z95, np.random.RandomState(0), []
    scale = widening / length * math.sqrt(evidence.seats / (evidence.seats - 1))
    at_once = min(_DRAWS, max(1, _VALUES_AT_ONCE // misses.size))
    for _ in range(math.ceil(_DRAWS / at_once)):
        luck, of_bots = random.randn(2, at_once, *misses.shape), random.randn(at_once, evidence.bots)
        luck -= luck.mean(axis=-1, keepdims=True)  # one bot's luck is its table's loss
        seen, to_come = scale * np.sqrt(variance / sets) * luck[0], scale * np.sqrt(unseen) / sets * luck[1]
        drawn.append(count.staying_power(misses + seen, to_come, widening * of_bots))
    draws = np.concatenate(drawn)
    draws += 1e-3 * random.random_sample(draws.shape)
    ranked, tail = np.sort((-draws).argsort(axis=1).argsort(axis=1) + 1, axis=0), len(draws) // 40
    # Among many near equals the middle draws are too narrow, so a range also has all that it is not clearly apart from.
    above = np.array([(draws >= one[:, None]).sum(axis=0) <= tail for one in draws.T])
    best, worst = ranges_from(above & (own > 0), own > 0)
    ranges = np.min([best, ranked[tail], own], axis=0), np.max([worst, ranked[-1 - tail], own], axis=0)
    return Runoff(own, ranges, ranked[0])


class _Count:
    """Runs many runoffs side by side.

    A bot's mean among those left is what their strengths predict, plus its mean miss at the tables that seat only
    them. If all those tables were played, that is just its mean payoff there.
    """

    def __init__(self, evidence: Evidence, strength: Floats, misfit: float) -> None:
        """`misfit` is the mean squared miss."""
        self._evidence, self._strength, self._misfit = evidence, strength, misfit
        self._tables_of = [np.flatnonzero((evidence.tables == bot).any(axis=1)) for bot in range(evidence.bots)]

    def staying_power(self, misses: Floats, to_come: Floats, luck: Floats) -> Floats:
        """By runoff and bot: greater for a bot that stays longer. `luck` scales what is unknown of unplayed tables.

        `to_come` is like `misses`, for what has not happened yet. A bot has that once, and not at each of its tables.
        """
        evidence, runs = self._evidence, np.arange(len(misses))
        weight, shape = evidence.weight[:, None], misses.shape
        terms = [misses * weight, to_come * weight, np.broadcast_to(weight, shape), np.broadcast_to(1.0, shape)]

        def sums_over(run: Ints, table: Ints) -> Floats:
            places, size = (run[:, None] * evidence.bots + evidence.tables[table]).ravel(), len(runs) * evidence.bots
            found = [np.bincount(places, one[run, table].ravel(), size) for one in terms]
            return np.array(found, dtype=np.float64).reshape(len(terms), *luck.shape)

        open_tables = np.ones(shape[:2], dtype=np.bool_)
        sums = sums_over(*np.nonzero(open_tables))
        left, power = sums[3] > 0, np.full(luck.shape, -1.0)
        for step, size in enumerate(range(int(left[0].sum()), evidence.seats - 1, -1)):
            missed, unseen, weights, tables = np.where(sums[3] > 0.5, sums, 0)
            unplayed = 1 / np.maximum(tables, 1) - 1 / math.comb(size - 1, evidence.seats - 1) + (tables == 0)
            others = ((left @ self._strength)[:, None] - self._strength) / (size - 1)
            means = self._strength - others + divided(missed + unseen / np.sqrt(np.maximum(tables, 1)), weights)
            means = lowered(np.round(means + luck * np.sqrt(np.abs(self._misfit * unplayed)), 7), evidence.failing)
            if size == evidence.seats:  # the last table orders all that sit at it
                last = means[left].reshape(len(runs), size)
                power[left] = step + (last[:, :, None] > last[:, None, :]).sum(axis=2).ravel()
                break
            worst = np.where(left, means, np.inf).argmin(axis=1)
            power[runs, worst], left[runs, worst] = step, False

            own = [self._tables_of[bot] for bot in worst]
            run, table = np.repeat(runs, list(map(len, own))), np.concatenate(own)
            closing = open_tables[run, table]
            open_tables[run, table] = False
            sums -= sums_over(run[closing], table[closing])
        return power
