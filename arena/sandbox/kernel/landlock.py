"""Which files a bot may open. See landlock(7)."""

import os
import stat
import struct
from collections.abc import Iterable
from functools import cache

from arena.sandbox.kernel import libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_ASK_VERSION, _PATH_BENEATH = 1, 1
_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_O_PATH = 0o10000000  # on x86-64 and AArch64; a Python that was built for old kernels has no os.O_PATH


@cache
def version() -> int:
    """The kernel's Landlock ABI; 0 if it has none."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(readable: Iterable[str]) -> None:
    """From now on this process can only read beneath these paths, and write to /dev/null."""
    # A right is denied only if the ruleset names it. ABI 1 has 13; ABI 2 adds moving, and ABI 3 truncating.
    # Later ABIs add sockets, ioctls and signals, which seccomp refuses on any kernel.
    handled = struct.pack("Q", (1 << 12 + min(version(), 3)) - 1)
    ruleset = libc.call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    try:
        for path in readable:
            _allow(ruleset, path, _READ_FILE)
        _allow(ruleset, os.devnull, _READ_FILE | _WRITE_FILE)
        libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    place = os.open(path, _O_PATH)
    try:
        if stat.S_ISDIR(os.fstat(place).st_mode):
            rights |= _READ_DIR
        libc.call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, place), 0)
    finally:
        os.close(place)
