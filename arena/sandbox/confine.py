"""The limits that a bot's process puts on itself before any of the bot's code runs."""

import ctypes
import os
import resource
import signal
import sys

from arena.sandbox.wire import Cell

_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None, use_errno=True)


def die_with(parent: int) -> None:
    if sys.platform == "linux":
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def confine(cell: Cell) -> None:
    _limit(resource.RLIMIT_CORE, 0)
    if sys.platform == "linux":
        # The interpreter and the preloaded modules are not the bot's doing, so they are not charged to it.
        with open("/proc/self/statm", "rb") as statm:
            used = int(statm.read().split()[0]) * resource.getpagesize()
        _limit(resource.RLIMIT_AS, used + (cell.memory_mb << 20))


def _limit(kind: int, value: int) -> None:
    _, hard = resource.getrlimit(kind)
    if hard != resource.RLIM_INFINITY:
        value = min(value, hard)
    resource.setrlimit(kind, (value, value))
