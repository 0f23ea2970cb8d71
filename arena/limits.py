"""What a bot may spend, and the ways in which it can fail."""

import math
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

FaultKind = Literal["error", "illegal", "timeout", "memory", "exit", "protocol"]

Isolation = Literal["sandbox", "process", "none"]

BACKSTOP = 3
"""A bot that sleeps is stopped at this many times its CPU limit."""

_Seconds = Annotated[float, Meta(ge=0.001, le=1_000_000)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """Times are CPU seconds, all threads together."""

    move_seconds: _Seconds
    match_seconds: _Seconds
    start_seconds: _Seconds
    memory_mb: Annotated[int, Meta(ge=16, le=1_048_576)]
    faults: Annotated[int, Meta(ge=1, le=1_000_000)]
    """The number of faults that forfeits a match."""

    @classmethod
    def default(cls, rounds: int) -> "Limits":
        return cls(1.0, 10.0 + rounds, 10.0, 1024, max(3, math.ceil(rounds / 20)))


class Budget:
    """What is left of a bot's time for a match."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.cpu, self.sleep = seconds, seconds, BACKSTOP * seconds

    @property
    def spent(self) -> bool:
        return self.cpu < 0 or self.sleep < 0


class Allowance(NamedTuple):
    """The CPU time for one answer."""

    seconds: float
    name: str
    budget: Budget | None = None
    """What the time is charged to."""


class BotFault(Exception):
    """A bot failed to give an action within its limits."""

    def __init__(self, kind: FaultKind, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.traceback = traceback

    @property
    def fatal(self) -> bool:
        return is_fatal(self.kind)


def is_fatal(kind: FaultKind) -> bool:
    """Whether the bot must be started afresh."""
    return kind not in ("error", "illegal")


def out_of_memory(memory_mb: int, detail: str, traceback: str = "") -> BotFault:
    return BotFault("memory", f"it went over memory_mb ({memory_mb} MB): {detail}", traceback)
