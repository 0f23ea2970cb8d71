"""A bot's mean payoff, and how far luck may have moved it."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

MIN_SET_FREEDOM = 5
"""Degrees of freedom among sets, below which their spread says too little."""
MIN_DEAL_FREEDOM = 30
"""The same among deals. One deal's payoff is far from normal, so more are needed."""


class SetPayoff(NamedTuple):
    table: Hashable
    total: float
    rounds: int
    deals: int
    """0 where one deal's payoff depends on the deals before it."""
    squares: float
    """The sum over deals of the squared payoff, with each deal's rotations added together first."""


class Estimate(NamedTuple):
    mean: float
    margin: float | None
    """Half the width of the 95% interval; None if there is too little to tell."""


def mean_payoff(sets: Sequence[SetPayoff]) -> Estimate:
    """The payoff per round. Sums are exact, so the order of `sets` does not matter."""
    rounds = sum(one.rounds for one in sets)
    mean = math.fsum(one.total for one in sets) / rounds
    tables = defaultdict(list)
    for one in sets:
        tables[one.table].append(one)

    # Differences between opponents are not luck, so sets are compared within their table where they can be.
    for variance, freedom, needed in (
        (*_between_sets(list(tables.values())), MIN_SET_FREEDOM),
        (*_between_deals(sets), MIN_DEAL_FREEDOM),
        (*_between_sets([sets]), MIN_SET_FREEDOM),
    ):
        if freedom >= needed:
            return Estimate(mean, t_quantile(freedom) * math.sqrt(variance) / rounds)
    return Estimate(mean, None)


def _between_sets(groups: Sequence[Sequence[SetPayoff]]) -> tuple[float, float]:
    """The variance of the total and its degrees of freedom, from the spread of sets within each group."""
    parts = []
    for group in groups:
        if len(group) > 1:
            rate = math.fsum(one.total for one in group) / sum(one.rounds for one in group)
            squares = math.fsum((one.total - rate * one.rounds) ** 2 for one in group)
            parts.append((squares * len(group) / (len(group) - 1), len(group) - 1))
    if not parts:
        return 0.0, 0
    # Groups of one set, as in an unfinished run, are taken to vary like the others.
    scale = sum(map(len, groups)) / sum(freedom + 1 for _, freedom in parts)
    return scale * math.fsum(variance for variance, _ in parts), sum(freedom for _, freedom in parts)


def _between_deals(sets: Sequence[SetPayoff]) -> tuple[float, float]:
    if any(one.deals < 2 for one in sets):
        return 0.0, 0
    spreads = (max(0.0, one.squares - one.total**2 / one.deals) * one.deals / (one.deals - 1) for one in sets)
    return math.fsum(spreads), sum(one.deals - 1 for one in sets)


def t_quantile(freedom: float) -> float:
    """The 97.5% point of Student's t, by the Cornish-Fisher series. Good to 0.1% from 3 degrees of freedom."""
    z = 1.959963984540054
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
