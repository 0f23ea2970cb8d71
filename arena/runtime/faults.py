"""The ways in which a bot can fail."""

import re
from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import astuple, replace

FaultKind = Literal["error", "illegal", "timeout", "memory", "exit", "protocol"]


class Place(Struct, frozen=True):
    """A line in a bot's own files."""

    file: Annotated[str, Meta(max_length=300)]
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class Cause(Struct, frozen=True, omit_defaults=True):
    """What went wrong, where, what to do about it, and which actions were legal."""

    problem: str
    place: Place | None = None
    advice: str = ""
    legal: str = ""

    def __str__(self) -> str:
        parts = {" ({})": self.place, "; {}": self.advice, ". Legal: {}": self.legal}
        return self.problem + "".join(form.format(part) for form, part in parts.items() if part)


class BotFault(Exception):
    """A bot failed to give a legal action within its limits."""

    def __init__(
        self,
        kind: FaultKind,
        problem: str,
        place: Place | None = None,
        advice: str = "",
        legal: str = "",
        traceback: str = "",
        excused: bool = False,
    ) -> None:
        """A failure to load is `excused` if the machine lacks something, or there is no telling what should play."""
        self.excused = excused
        self.kind, self.cause, self.traceback = kind, Cause(problem, place, advice, legal), traceback

    def __str__(self) -> str:
        return str(self.cause)

    def __copy__(self) -> "BotFault":
        return BotFault(self.kind, *astuple(self.cause), traceback=self.traceback, excused=self.excused)  # type: ignore[misc]

    def reword(self, change: Callable[[str], str]) -> None:
        self.cause = replace(self.cause, problem=change(self.cause.problem), advice=change(self.cause.advice))
        self.traceback = change(self.traceback)


def is_fatal(kind: FaultKind) -> bool:
    """Whether the bot must be started again."""
    return kind not in ("error", "illegal")


def mistake(kind: str, cause: Cause) -> tuple[object, ...]:
    """A key that is equal for all faults that come from the same mistake in a bot."""
    by_problem = kind in ("timeout", "exit") or (kind == "protocol" and not cause.advice)
    # Numbers in the advice, and the details after a colon, vary from one turn to the next.
    return kind, cause.place, re.sub(r"\d+", "", cause.advice), cause.problem.partition(": ")[0] if by_problem else ""
