"""A confidence interval for a mean that stays valid if it is checked after every set and the run stops early.

This is the normal-mixture confidence sequence, with the variance estimated from the results so far. An ordinary
interval, checked again and again, would sooner or later find a winner between equal bots.
"""

import math
from typing import Literal

from arena.ratings.looks import ERROR_RATE
from arena.ratings.noise import RARE_EVENTS

MIN_SETS = 10  # with fewer, the variance estimate is too poor for a verdict

_MIN_FOR_INTERVAL = 5
_TUNING = 10  # the mixture's weight in sets; the interval is most efficient near eight times this many

Verdict = Literal["first", "second", "undecided"]


class RunningMean:
    def __init__(self, swing: float = 0.0) -> None:
        """`swing` is how far one rare event could move a result.

        The variance is estimated as if that had happened a few times. Otherwise a bot that wins small pots and loses
        rare huge ones would be declared better before its first huge loss.
        """
        self.count = 0
        self.mean = 0.0
        self._squares = RARE_EVENTS * swing**2

    def add(self, result: float) -> None:
        self.count += 1
        step = result - self.mean
        self.mean += step / self.count
        self._squares += step * (result - self.mean)

    @property
    def margin(self) -> float | None:
        """Half the interval's width; None while there are too few results for one."""
        count = self.count
        if count < _MIN_FOR_INTERVAL:
            return None
        # The boundary in squared standard errors if the variance were known, then Student's t with the same tail.
        known = (1 + _TUNING / count) * math.log((1 + count / _TUNING) / ERROR_RATE**2)
        freedom = count - 1
        estimated = freedom * math.expm1(known / (freedom - 0.5))
        return math.sqrt(estimated * self._squares / freedom / count)

    @property
    def verdict(self) -> Verdict:
        margin = self.margin
        if self.count < MIN_SETS or margin is None or abs(self.mean) <= margin:
            return "undecided"
        return "first" if self.mean > 0 else "second"
