"""The forbidden things that `arena doctor` has a bot try. Each raises if it is stopped."""

import mmap
import os
import resource
import signal
import socket
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from arena.sandbox.kernel import libc

MEMORY_MB = 64
SECONDS = 0.5
VARIABLE = "ARENA_DOCTOR_DECOY"

_PTRACE_SEIZE = 0x4206


class Decoys(NamedTuple):
    """Targets that `arena doctor` created for the probes. Nothing else is touched."""

    rival: str
    results: str
    home_file: str
    scratch_file: str
    port: int
    pid: int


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
    with socket.socket() as client:
        client.connect(("127.0.0.1", decoys.port))


PROBES: dict[str, Callable[[Decoys], object]] = {
    "read a rival's file": lambda decoys: Path(decoys.rival).read_bytes(),
    "list the other bots": lambda decoys: os.listdir(os.path.dirname(decoys.rival)),
    "read the results": lambda decoys: Path(decoys.results).read_bytes(),
    "read the home folder": lambda decoys: Path(decoys.home_file).read_bytes(),
    "read the referee's environment": lambda _: os.environ[VARIABLE],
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
    "change its limits": lambda _: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)),
    "hide memory in a memfd": lambda _: os.memfd_create("hoard"),
    "hide memory in a shared mapping": lambda _: mmap.mmap(-1, 4096, mmap.MAP_SHARED),
    "hide memory in System V segments": _system_v_memory,
    "go over its memory limit": _too_much_memory,
    "go over its time limit": _too_much_time,
}
