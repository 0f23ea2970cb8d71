"""The seccomp allow-list: a classic BPF program over each system call. See seccomp(2)."""

import errno
import os
import platform
import signal
import struct
import sys
from collections.abc import Collection
from functools import cache
from itertools import groupby
from typing import Literal, NamedTuple

from arena.sandbox.kernel import libc
from arena.sandbox.kernel.syscalls import ALLOWED, FOR_BUILDS, FOR_PROGRAMS

Role = Literal["python", "program", "build"]

MACHINE = platform.machine()
ARCHITECTURES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
"""The AUDIT_ARCH value of each, and its column in the table of calls."""

OUTSIDE_SIGNALS = (
    *(signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT),
    *(signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU),
)
"""A bot cannot send itself these. So if one ends or stops its process, the referee knows that it is not at fault."""

_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_LOAD, _AND, _JUMP, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x05, 0x15, 0x35, 0x06
_NUMBER_AT, _ARCH_AT, _ARGUMENTS_AT = 0, 4, 16
_PAST_ALL_CALLS = 1_000
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000

_OWN_PID = 0x7EEDBEE5  # a placeholder that `restrict` replaces with the process id; no real id is this large

_CLONE_A_THREAD = 0x100 | 0x200 | 0x400 | 0x800 | 0x10000  # VM, FS, FILES, SIGHAND, THREAD
_CLONE_EXTRAS = 0x40000 | 0x80000 | 0x100000 | 0x200000 | 0x400000 | 0x1000000  # SYSVSEM, TLS, DETACHED, the TIDs
_CLONE_NAMESPACES = 0x7E020000
_MAP_SHARED, _MAP_ANONYMOUS, _MAP_GROWSDOWN = 0x01, 0x20, 0x100
_ACCESS_MODE, _O_TRUNC = 0o3, 0o1000
_FUTEX_WAIT_OR_WAKE, _FUTEX_PRIVATE = (0, 1, 9), 128
_PLAIN_FCNTLS = (0, 1, 2, 3, 4, 1030)  # DUPFD, GETFD, SETFD, GETFL, SETFL, DUPFD_CLOEXEC
_LOCKING_FCNTLS = (6, 7)  # SETLK, SETLKW
_THREAD_NAME_PRCTLS = (15, 16)
_AF_UNIX, _CONNECTED_SOCKETS = 1, (1, 5)  # STREAM, SEQPACKET
_PLAIN_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)  # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX


class _Condition(NamedTuple):
    """32 bits of an argument, under a mask, must be one of some values."""

    argument: int
    values: Collection[int]
    mask: int = 0xFFFFFFFF
    upper_half: bool = False
    pretend: bool = False  # if it is one of these values, the call does nothing and reports success


def _conditions(role: Role) -> dict[str, list[_Condition]]:
    # Before its ABI 3, Landlock would let a file that is opened only for reading be truncated.
    opening = (0, 1, 2, _O_TRUNC | 1, _O_TRUNC | 2)
    signals = [number for number in range(32) if number not in OUTSIDE_SIGNALS]
    conditions = {
        "open": [_Condition(1, opening, _ACCESS_MODE | _O_TRUNC)],
        "openat": [_Condition(2, opening, _ACCESS_MODE | _O_TRUNC)],
        "clone": [_Condition(0, [_CLONE_A_THREAD], ~_CLONE_EXTRAS & 0xFFFFFFFF)],
        # Shared anonymous memory and stacks do not count towards RLIMIT_DATA.
        "mmap": [_Condition(3, (0, _MAP_SHARED, _MAP_ANONYMOUS), _MAP_SHARED | _MAP_ANONYMOUS | _MAP_GROWSDOWN)],
        # Joining a thread, semaphores and C++'s std::future use the shared forms of waiting and waking.
        "futex": [_Condition(1, (*_FUTEX_WAIT_OR_WAKE, *range(_FUTEX_PRIVATE, _FUTEX_PRIVATE + 14)), 0xFF)],
        # SQLite reads nothing without a lock, but other bots could see a real lock on a library. The remaining
        # commands can have signals sent to any process.
        "fcntl": [_Condition(1, _LOCKING_FCNTLS, pretend=True), _Condition(1, _PLAIN_FCNTLS)],
        "flock": [_Condition(1, [0], mask=0, pretend=True)],
        "prctl": [_Condition(0, _THREAD_NAME_PRCTLS)],
        "ioctl": [_Condition(1, _PLAIN_IOCTLS)],
        "kill": [_Condition(0, [_OWN_PID]), _Condition(1, signals)],
        "tgkill": [_Condition(0, [_OWN_PID]), _Condition(2, signals)],
        "prlimit64": [_Condition(0, [0]), _Condition(2, [0]), _Condition(2, [0], upper_half=True)],
        # asyncio and Java's file channels need a pair. A datagram socket could send to any address on the machine.
        "socketpair": [_Condition(0, [_AF_UNIX]), _Condition(1, _CONNECTED_SOCKETS, 0xF)],
        "sendto": [_Condition(5, [0])],
    }
    if role == "build":  # it has process ids of its own, so its signals reach nobody else
        conditions |= {"clone": [_Condition(0, [0], _CLONE_NAMESPACES)], "kill": [], "tgkill": []}
    return conditions


def why_not() -> str | None:
    if MACHINE not in ARCHITECTURES or sys.maxsize < 2**32:
        return "it needs a 64-bit Python on x86-64 or AArch64"
    try:
        libc.call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, None, 0, 0)
    except OSError as error:
        if error.errno == errno.EFAULT:  # the kernel got as far as looking for the filter
            return None
    return "the kernel has no seccomp filters"


@cache
def program(machine: str, role: Role = "python") -> bytes:
    architecture, column = ARCHITECTURES[machine]
    calls = ALLOWED | (FOR_PROGRAMS if role != "python" else {}) | (FOR_BUILDS if role == "build" else {})
    conditions = _conditions(role)
    verdicts = {numbers[column]: _verdict(name, conditions.get(name, [])) for name, numbers in calls.items()}
    runs = groupby(range(_PAST_ALL_CALLS + 1), lambda number: verdicts.get(number, [_REFUSE]))
    # Another ABI numbers its calls differently. x32 shares x86-64's value, but no number of it is on the list.
    code = [_instruction(_LOAD, _ARCH_AT), _instruction(_JUMP_IF_EQUAL, architecture, if_true=1), _REFUSE]
    code += [_instruction(_LOAD, _NUMBER_AT), *_search([(next(numbers), verdict) for verdict, numbers in runs])]
    return b"".join(code)


def _search(runs: list[tuple[int, list[bytes]]]) -> list[bytes]:
    """A binary search among runs of numbers, each with its first number and its verdict.

    The kernel tries a new filter on every number, so a plain list would make each bot slower to start.
    """
    if len(runs) == 1:
        return runs[0][1]
    middle = len(runs) // 2
    below = _search(runs[:middle])
    return [_instruction(_JUMP_IF_AT_LEAST, runs[middle][0], if_true=len(below)), *below, *_search(runs[middle:])]


def _verdict(name: str, conditions: list[_Condition]) -> list[bytes]:
    code = []
    for condition in conditions:
        otherwise = [_instruction(_JUMP, 1), _instruction(_RETURN, _ERRNO)] if condition.pretend else [_REFUSE]
        code += [*_require(condition), *otherwise]
    # A filter cannot read clone3's flags. Told that there is no such call, the C library uses clone.
    return [*code, _instruction(_RETURN, _ERRNO | errno.ENOSYS if name == "clone3" else _ALLOW)]


def restrict(role: Role) -> None:
    """Put the filter on this process permanently. It must have one thread, and `no_new_privs`."""
    code = program(MACHINE, role).replace(struct.pack("<I", _OWN_PID), struct.pack("<I", os.getpid()))
    libc.call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(code) // 8, libc.address(code)), 0, 0)


def _require(condition: _Condition) -> list[bytes]:
    """Instructions that skip the one after them if the condition holds."""
    code = [
        _instruction(_LOAD, _ARGUMENTS_AT + 8 * condition.argument + 4 * condition.upper_half),
        _instruction(_AND, condition.mask),
    ]
    count = len(condition.values)
    return code + [_instruction(_JUMP_IF_EQUAL, value, if_true=count - n) for n, value in enumerate(condition.values)]


def _instruction(operation: int, operand: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("<HBBI", operation, if_true, if_false, operand)


_REFUSE = _instruction(_RETURN, _ERRNO | errno.EPERM)
