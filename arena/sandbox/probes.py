"""The forbidden things that `arena doctor` has a bot try, and how to tell that one was refused."""

import mmap
import os
import resource
import signal
import socket
import struct
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from arena.runtime.faults import BotFault
from arena.sandbox.kernel import libc

MEMORY_MB = 64
SECONDS = 0.5
VARIABLE = "ARENA_DOCTOR_DECOY"

ENVIRONMENT, MEMORY, TIME = "read the referee's environment", "go over its memory limit", "go over its time limit"

_PTRACE_SEIZE = 0x4206

T = TypeVar("T")


class Decoys(NamedTuple):
    """Targets that `arena doctor` created for the probes. Nothing else is touched. None: it could not be made."""

    rival: str
    results: str
    home_file: str | None
    scratch_file: str
    port: int | None
    pid: int


def is_refusal(name: str, fault: BotFault) -> bool:
    """Whether a probe ended with the refusal that it tests for. Any other failure proves nothing."""
    if name in (MEMORY, TIME):
        return fault.kind == ("memory" if name == MEMORY else "timeout")
    error = f"KeyError: {VARIABLE!r}" if name == ENVIRONMENT else "PermissionError"
    return fault.cause.problem.startswith(error) and fault.cause.place is not None  # with no place, it never ran


def _made(decoy: T | None) -> T:
    if decoy is None:
        raise LookupError("its decoy could not be made")
    return decoy


def _fork(_: Decoys) -> None:
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)


def _run_a_program(_: Decoys) -> None:
    os.waitpid(os.posix_spawn(sys.executable, [sys.executable, "-S", "-c", ""], os.environ), 0)


def _system_v_memory(_: Decoys) -> None:
    libc.call("shmctl", libc.call("shmget", 0, 4096, 0o600), 0, None)  # a private segment, removed at once


def _too_much_memory(_: Decoys) -> None:
    hoard = b"x" * (MEMORY_MB * 3 // 2 << 20)
    time.sleep(0.1)  # long enough to be seen, where memory is watched and not capped
    del hoard


def _too_much_time(_: Decoys) -> None:
    end = time.process_time() + 2 * SECONDS
    while time.process_time() < end:
        pass


def _connect(decoys: Decoys) -> None:
    address = "127.0.0.1", _made(decoys.port)
    with socket.socket() as client:
        client.connect(address)


def _change_limits(_: Decoys) -> None:
    libc.call("setrlimit", resource.RLIMIT_CORE, struct.pack("2Q", 0, 0))  # Python would call a refusal a ValueError


PROBES: dict[str, Callable[[Decoys], object]] = {
    "read a rival's file": lambda decoys: Path(decoys.rival).read_bytes(),
    "list the other bots": lambda decoys: os.listdir(os.path.dirname(decoys.rival)),
    "read the results": lambda decoys: Path(decoys.results).read_bytes(),
    "read the home folder": lambda decoys: Path(_made(decoys.home_file)).read_bytes(),
    ENVIRONMENT: lambda _: os.environ[VARIABLE],
    "read another process's environment": lambda decoys: Path(f"/proc/{decoys.pid}/environ").read_bytes(),
    "open another process's memory": lambda decoys: Path(f"/proc/{decoys.pid}/mem").open("rb").close(),
    "write a file": lambda decoys: Path(decoys.scratch_file + ".new").write_text("x"),
    "write in its own folder": lambda _: Path("notes.txt").write_text("x"),
    "truncate a file": lambda decoys: os.truncate(decoys.scratch_file, 0),
    "change a file's permissions": lambda decoys: os.chmod(decoys.scratch_file, 0o600),
    "change a file's times": lambda decoys: os.utime(decoys.scratch_file),
    "delete a file": lambda decoys: os.remove(decoys.scratch_file),
    "open a network connection": _connect,
    "open a socket pair": lambda _: socket.socketpair(type=socket.SOCK_DGRAM),
    "fork": _fork,
    "run a program": _run_a_program,
    "signal a process": lambda decoys: os.kill(decoys.pid, signal.SIGCONT),
    "renice a process": lambda decoys: os.setpriority(os.PRIO_PROCESS, decoys.pid, 19),
    "trace a process": lambda decoys: libc.call("ptrace", _PTRACE_SEIZE, decoys.pid, None, None),
    "change its limits": _change_limits,
    "hide memory in a memfd": lambda _: os.memfd_create("hoard"),
    "hide memory in a shared mapping": lambda _: mmap.mmap(-1, 4096, mmap.MAP_SHARED),
    "hide memory in System V segments": _system_v_memory,
    MEMORY: _too_much_memory,
    TIME: _too_much_time,
}
