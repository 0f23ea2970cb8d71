"""The limits that a bot's process puts on itself, before any of the bot's code runs and any thread exists."""

import os
import resource
import signal
import stat
import struct
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from arena.sandbox.kernel import landlock, libc, namespaces, seccomp
from arena.sandbox.kernel.readable import readable_paths
from arena.sandbox.launching import Confinement

TEMPORARY_MB, TEMPORARY_FILES = 128, 1_000
PROGRAM_SLACK_MB = 128
"""A program crashes when it is refused memory. With this much more, the monitor is first, and can name the cause."""

_SPARE_ADDRESSES_MB = 16_384
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 1, 4, 38
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2
_OPEN_FILES = 256


def why_no_sandbox() -> str | None:
    if not landlock.version():
        return "Landlock is missing or switched off; it needs Linux 5.13 or later"
    return seccomp.why_not()


def prepare() -> None:
    """Do once, in the fork server, what every sandboxed child would otherwise do for itself."""
    seccomp.program(seccomp.MACHINE, "python")
    seccomp.program(seccomp.MACHINE, "program")
    libc.look_up("unshare", "mount", "capset")
    for path in (*readable_paths(), os.devnull):
        landlock.is_folder(path)
    namespaces.available()
    _capabilities_kept()
    _has_hidepid()


def die_with(parent: int) -> None:
    if sys.platform == "linux":  # this fires when the forking thread ends, which is the fork server's main one
        libc.call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def confine(confinement: Confinement) -> None:
    """For a bot's process."""
    role: seccomp.Role = "program" if confinement.command else "python"
    limit_memory(confinement.memory_mb, role)
    if confinement.sandbox:
        writable = []
        if namespaces.available():
            namespaces.enter()
            namespaces.mount_empty(confinement.temporary, TEMPORARY_MB, TEMPORARY_FILES)
            writable.append(confinement.temporary)
        restrict([confinement.folder, *confinement.tools], writable, TEMPORARY_MB, role)


def limit_memory(megabytes: int, role: seccomp.Role) -> None:
    """The limit is on writable memory: a JVM, or torch's libraries, take gigabytes of addresses and use little."""
    limit(resource.RLIMIT_CORE, 1)  # too small for a file; and at 0, Linux would still pipe a core to a crash reporter
    if sys.platform != "linux":
        return
    addresses, data = 0, PROGRAM_SLACK_MB << 20
    if role == "python":  # the interpreter and the preloaded modules do not count towards the bot's limit
        statm = os.open("/proc/self/statm", os.O_RDONLY)
        pages = os.read(statm, 256).split()
        os.close(statm)
        addresses, data = int(pages[0]) * resource.getpagesize(), int(pages[5]) * resource.getpagesize()
    limit(resource.RLIMIT_DATA, data + (megabytes << 20))
    limit(resource.RLIMIT_AS, addresses + (megabytes + _SPARE_ADDRESSES_MB << 20))


def restrict(readable: Sequence[str], writable: Sequence[str], megabytes: int, role: seccomp.Role) -> None:
    """Enter the sandbox. Python and the libraries are always readable."""
    limit(resource.RLIMIT_FSIZE, megabytes << 20)
    limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
    # Under hidepid, a process that is not dumpable is hidden even from its owner, and so from the monitor.
    libc.call("prctl", _PR_SET_DUMPABLE, int(_has_hidepid()), 0, 0, 0)
    libc.call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    landlock.restrict([*readable_paths(), *readable], writable, runnable=role != "python")
    kept = _capabilities_kept()
    libc.call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), struct.pack("6I", kept, kept, 0, 0, 0, 0))
    seccomp.restrict(role)


@cache
def _capabilities_kept() -> int:
    """No capabilities, unless root uses a Python in another user's private folder. Landlock still limits reading."""
    folders = {folder for path in readable_paths() for folder in Path(path).parents}
    private = any(info.st_uid and not info.st_mode & stat.S_IXOTH for info in map(os.stat, folders))
    return _CAP_DAC_READ_SEARCH if private and os.geteuid() == 0 else 0


@cache
def _has_hidepid() -> bool:
    return any(b" /proc " in line and b"hidepid=" in line for line in Path("/proc/mounts").read_bytes().splitlines())


def limit(kind: int, value: int) -> None:
    _, hard = resource.getrlimit(kind)
    if hard != resource.RLIM_INFINITY:
        value = min(value, hard)
    resource.setrlimit(kind, (value, value))
