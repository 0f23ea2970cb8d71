"""How noisy a table is, beside a usual one. Sets tell most if each table has them in proportion to that.

It is predicted from all the tables of its bots. Judged by its own sets, a table whose rare loss has not come up would
look calm, and would get no more sets in which it could.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from arena.ratings.estimates import additive
from arena.ratings.evidence import Evidence
from arena.ratings.model import SPREAD, Floats, Ints, cdf
from arena.ratings.noise import set_variance

LEAST, MOST = 0.25, 4.0

TableNoise = Callable[[Ints], Floats]
"""From the bots by table and seat, to a figure by table between `LEAST` and `MOST`."""


def even(tables: Ints) -> Floats:
    return np.ones(len(tables))


def of_payoffs(evidence: Evidence) -> TableNoise:
    """Each bot adds something of its own to the standard deviation of a set. In a sample, a table's miss counts too."""
    if (variance := set_variance(evidence)) is None:
        return even
    misses = evidence.by_table(evidence.totals) - additive(evidence, evidence.totals)[1]
    spread = np.sqrt(evidence.chance * variance.mean(axis=1) + (1 - evidence.chance) * (misses**2).mean(axis=1))
    if (usual := np.average(spread, weights=evidence.weight)) < 1e-9:
        return even
    ones = np.ones(evidence.tables.shape)
    links = evidence.products(evidence.tables, ones, ones) + np.eye(evidence.bots)
    added = np.linalg.solve(links, evidence.by_bot(spread / usual - 1))
    return lambda tables: _bounded(1 + added[tables].sum(axis=1))


def of_results(ratings: Floats) -> TableNoise:
    """A result is noisy where either bot may win it."""

    def noise(tables: Ints) -> Floats:
        pairs = ratings[tables][:, list(combinations(range(tables.shape[1]), 2))]
        chance = cdf((pairs[..., 0] - pairs[..., 1]) / SPREAD)
        return _bounded(np.sqrt(4 * (chance * (1 - chance)).mean(axis=1)))

    return noise


def _bounded(noise: Floats) -> Floats:
    """Rounded, since the last digits differ between machines and must not decide a set."""
    return np.clip(noise, LEAST, MOST).round(3)
