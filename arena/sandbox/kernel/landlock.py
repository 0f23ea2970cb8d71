"""Which files a bot may open. See landlock(7)."""

import os
import struct
from collections.abc import Iterable
from functools import cache

from arena.sandbox.kernel import libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_ASK_VERSION, _PATH_BENEATH = 1, 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 1 << 1, 1 << 2, 1 << 3
_REMOVE, _MAKE_FILES_AND_FOLDERS, _MOVE, _TRUNCATE = 0b11 << 4, 0b11 << 7, 1 << 13, 1 << 14
_CHANGE = _WRITE_FILE | _REMOVE | _MAKE_FILES_AND_FOLDERS | _MOVE | _TRUNCATE
_RULE = struct.Struct("=Qi")
_O_PATH = 0o10000000  # on x86-64 and AArch64; a Python that was built for old kernels has no os.O_PATH


@cache
def version() -> int:
    """The kernel's Landlock ABI; 0 if it has none."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(readable: Iterable[str], writable: Iterable[str], runnable: bool) -> None:
    """From now on this process can open only what is beneath these paths, and /dev/null."""
    # A right is denied only if the ruleset names it. ABI 1 has 13; ABI 2 adds moving, and ABI 3 truncating.
    # Later ABIs add sockets, ioctls and signals, which seccomp refuses on any kernel.
    handled = (1 << 12 + min(version(), 3)) - 1
    ruleset = libc.call("syscall", _CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    read = _READ_FILE | _EXECUTE if runnable else _READ_FILE
    try:
        for path in readable:
            _allow(ruleset, path, read)
        for path in writable:
            _allow(ruleset, path, (read | _CHANGE) & handled)
        _allow(ruleset, os.devnull, _READ_FILE | _WRITE_FILE)
        libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


is_folder = cache(os.path.isdir)


def _allow(ruleset: int, path: str, rights: int) -> None:
    place = os.open(path, _O_PATH)
    try:
        rule = _RULE.pack(rights | _READ_DIR if is_folder(path) else rights, place)
        libc.call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    finally:
        os.close(place)
