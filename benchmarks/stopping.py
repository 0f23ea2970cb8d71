"""Simulated comparisons, for the error rate and the length of `arena compare`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.ratings.model import Floats
from arena.ratings.sequential import RunningMean


class Contest(NamedTuple):
    results: Callable[[np.random.Generator, int], Floats]
    """The first bot's lead per round, in each of some sets."""
    swing: float = 0.0


def wins(rate: float) -> Contest:
    """Sets of 20 rounds, each simply won or lost."""
    return Contest(lambda rng, sets: rng.binomial(20, rate, sets) / 10 - 1)


def huge_pots(per_set: float, one_sided: bool) -> Contest:
    """Sets of 200 hands with stacks of 1,000. If one bot loses all the huge pots, small ones make up for them."""

    def results(rng: np.random.Generator, sets: int) -> Floats:
        won = per_set if one_sided else rng.poisson(per_set, sets)
        return 10.0 * (won - rng.poisson(per_set, sets)) + rng.normal(0, 0.3, sets)

    return Contest(results, swing=10.0)


def trials(contest: Contest, count: int, max_sets: int) -> list[RunningMean]:
    rng = np.random.default_rng(1)
    finished = []
    for _ in range(count):
        finished.append(estimate := RunningMean(contest.swing))
        for result in contest.results(rng, max_sets).tolist():
            estimate.add(result)
            if estimate.verdict != "undecided":
                break
    return finished


def verdict_rate(contest: Contest, count: int, max_sets: int) -> float:
    return sum(estimate.verdict != "undecided" for estimate in trials(contest, count, max_sets)) / count


EQUALS = {
    "rounds won or lost": wins(0.5),
    "rare huge pots, either way": huge_pots(0.05, one_sided=False),
    "one bot loses a stack in 1 set of 5": huge_pots(0.2, one_sided=True),
    "one bot loses a stack in 1 set of 50": huge_pots(0.02, one_sided=True),
}
