"""The ways to run a bot, and which of them this machine has."""

import os

from arena.errors import InputError
from arena.limits import Isolation


def why_not(isolation: Isolation) -> str | None:
    """Why this machine cannot provide an isolation, or None if it can."""
    if isolation != "none" and not hasattr(os, "fork"):
        return "it needs Linux or WSL2" + (", or macOS" if isolation == "process" else "")
    if isolation == "sandbox":
        from arena.sandbox.kernel.confine import why_no_sandbox  # it needs POSIX

        return why_no_sandbox()
    return None


def choose(wanted: Isolation | None) -> tuple[Isolation, str | None]:
    """The isolation to use, and a warning if it is a default weaker than the sandbox."""
    if wanted:
        if reason := why_not(wanted):
            raise InputError(f"isolation '{wanted}' is not available on this machine: {reason}")
        return wanted, None
    reason = why_not("sandbox")
    if reason is None:
        return "sandbox", None
    best: Isolation = "none" if why_not("process") else "process"
    return best, f"no sandbox here ({reason}), so bots run with isolation '{best}' and can read and write your files"
