"""An interval for a mean that may be looked at after every set, and stopped on at any time.

This is the normal-mixture confidence sequence, with the spread taken from the results so far. An ordinary interval,
looked at again and again, would sooner or later find a winner between equals.
"""

import math
from typing import Literal

ERROR_RATE = 0.05
MIN_SETS = 10
"""With fewer, the spread is too poorly known for a verdict."""

_MIN_FOR_INTERVAL = 5
_RARE_EVENTS = 3
_TUNING = 10
"""The mixture's weight in sets. The interval is at its tightest, for its kind, near eight times this many."""

Verdict = Literal["first", "second", "undecided"]


class RunningMean:
    def __init__(self, rare_swing: float = 0.0) -> None:
        """`rare_swing` is how far one rare event could move a result.

        The spread is reckoned as if that had happened a few times. Otherwise a bot that wins small pots and loses
        rare huge ones would be declared the better before the first of them came.
        """
        self.count = 0
        self.mean = 0.0
        self._squares = _RARE_EVENTS * rare_swing**2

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
        # The boundary in squared standard errors if the spread were known, then Student's t with the same tail.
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
