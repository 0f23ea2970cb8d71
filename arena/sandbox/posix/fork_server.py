"""The process that bots are forked from, with common modules already imported.

A forked child holds a copy of its parent's memory. So this process starts fresh, and all that it ever
receives is pipes, process ids and games' rules: never a deck, a secret or a bot.
"""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import struct
import sys
import time

from arena.sandbox.fresh_python import import_all, load_handed_game
from arena.sandbox.isolation import why_not
from arena.sandbox.kernel import confine
from arena.sandbox.launching import EXIT_SECONDS
from arena.sandbox.posix import child
from arena.sandbox.posix.rehearsal import rehearse

ORDER = struct.Struct("=cq")
ANSWER = struct.Struct("=q")
FORK, KILL, AWAIT_EXIT, LOAD_GAME = b"F", b"K", b"W", b"L"
STILL_ALIVE = 1_000  # sent in place of an exit code: the process did not end by itself

_COMMON_IMPORTS = ("collections", "dataclasses", "heapq", "itertools", "math", "pathlib", "threading")


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    scratch, preload, packages = json.loads(sys.argv[2])
    bots: set[int] = set()
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):  # it must outlive the referee, to clean up
        signal.signal(number, signal.SIG_IGN)
    try:
        if _warm_up(preload, packages):
            control.sendall(ANSWER.pack(0))
            _serve(control, bots)
        else:
            control.sendall(ANSWER.pack(1))
            control.recv(1)  # the client reads the error from the scratch folder first
    except ConnectionError:
        pass
    # The socket closes however the referee ends, SIGKILL included.
    for pid in bots:
        _kill(pid)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _warm_up(preload: list[str], packages: list[str]) -> bool:
    if not why_not("sandbox"):
        confine.prepare()
    if not import_all([*_COMMON_IMPORTS, *preload]):
        return False
    for name in packages:
        import_all([name])
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    _freeze()
    return True


def _load_game() -> bool:
    if game := load_handed_game():
        rehearse(game)
        _freeze()
    return bool(game)


def _freeze() -> None:
    gc.collect()
    gc.freeze()  # or each child's first collection would copy every page


def _serve(control: socket.socket, bots: set[int]) -> None:
    me = os.getpid()
    while True:
        data, pipes, _, _ = socket.recv_fds(control, ORDER.size, 3)
        if not data:
            return
        order, pid = ORDER.unpack(data)
        if order == FORK:
            answer = os.fork()
            if answer == 0:
                control.close()
                child.live(pipes[0], pipes[1], pipes[2], me)
            bots.add(answer)
            for pipe in pipes:
                os.close(pipe)
        elif order == LOAD_GAME:
            answer = 0 if _load_game() else 1
        else:
            answer = _await_exit(pid) if order == AWAIT_EXIT else _kill(pid)
            bots.remove(pid)
        control.sendall(ANSWER.pack(answer))


def _await_exit(pid: int) -> int:
    """The exit code of a process that seems to have ended. One that is still alive is killed."""
    deadline = time.monotonic() + EXIT_SECONDS
    while time.monotonic() < deadline:
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            _kill_group(pid)
            return os.waitstatus_to_exitcode(status)
        time.sleep(0.002)
    return _kill(pid)


def _kill(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    _kill_group(pid)
    os.waitpid(pid, 0)
    return STILL_ALIVE


def _kill_group(pid: int) -> None:
    """End whatever an unconfined bot has started."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
