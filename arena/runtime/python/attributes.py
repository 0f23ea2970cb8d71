"""The attributes that a Player is given before its `__init__` runs."""

import copy
import math
import random
import time
from collections.abc import Callable
from typing import Any

from arena.player import Player
from arena.runtime.base import Briefing
from arena.runtime.python.generators import generator_seed


class Clock:
    """Calling it gives the CPU seconds that are left of `match_seconds`."""

    def __init__(self, seconds: float) -> None:
        self._most = seconds
        self.deadline = math.inf  # the CPU time at which they run out; infinite while the clock is stopped
        self._now = time.process_time

    def __call__(self) -> float:
        return max(0.0, min(self._most, self.deadline - self._now()))

    def running_in(self, method: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """For a bot that shares the referee's process, where nobody else measures its time."""
        self._now = time.thread_time

        def timed(argument: object) -> object:
            self.deadline = self._now() + self._most
            try:
                return method(argument)
            finally:
                self._most, self.deadline = self(), math.inf

        return timed


def defined(cls: type, name: str) -> object:
    """What a class has under this name, or None. No property or other code of the bot runs."""
    for base in cls.__mro__:
        if name in vars(base):
            return vars(base)[name]
    return None


def attributes(cls: type[Player], briefing: Briefing, clock: Clock) -> dict[str, object]:
    """A name that the class defines is left out, so that it does not hide the class's own."""
    terms = briefing.terms
    basics = {
        "seat": briefing.seat,
        "seats": terms.seats,
        "rounds": terms.rounds,
        "options": terms.options,
        "rng": random.Random(generator_seed(briefing.seed, "rng")),
    }
    # `rng = None` in a class only holds a place, but `params = None` may be a default that the bot tests for.
    given = {name: value for name, value in basics.items() if defined(cls, name) is None}
    extras = {"limits": terms.limits, "time_left": clock, "params": {}}
    given |= {name: value for name, value in extras.items() if not any(name in vars(base) for base in cls.__mro__)}
    if briefing.params:
        given["params"] = copy.deepcopy(briefing.params)
    return given
