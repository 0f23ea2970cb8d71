"""The referee's connection to a fork server."""

import contextlib
import json
import socket
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

from arena.errors import MachineError, PreloadError
from arena.games import AnyGame
from arena.sandbox.fresh_python import environment, hand_over, last_line, not_loaded, python_running
from arena.sandbox.launching import START_SECONDS
from arena.sandbox.posix import fork_server
from arena.sandbox.posix.fork_server import ANSWER, AWAIT_EXIT, FORK, KILL, LOAD_GAME, ORDER, STILL_ALIVE

_ANSWER_SECONDS = 120


class ForkClient:
    """Starts a fork server, and has it fork and end bots. The fork server removes `scratch` when it ends."""

    def __init__(self, scratch: str, preload: Sequence[str], packages: Sequence[str] = ()) -> None:
        """It imports both lists. Unlike `preload`, the `packages` need not be installed."""
        self._control, theirs = socket.socketpair()
        self._error_log = Path(scratch, "fork_server.log")
        self._loaded: set[AnyGame] = set()
        self._lock, self._started = threading.RLock(), False
        self.scratch = scratch
        self.bots: set[int] = set()
        arguments = [str(theirs.fileno()), json.dumps([scratch, list(preload), list(packages)])]
        with theirs, self._error_log.open("wb") as log:
            self._process = subprocess.Popen(
                [*python_running(fork_server.__name__), *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=scratch,
                env=environment(),
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that Ctrl-C reaches the arena alone
            )

    def await_start(self) -> None:
        try:
            self._control.settimeout(START_SECONDS)
            failed, self._started = self._answer(), True
            if failed:
                raise PreloadError(f"preload: {last_line(self._error_log.read_bytes())}")
            self._control.settimeout(_ANSWER_SECONDS)
        except OSError as error:
            reason = last_line(self._error_log.read_bytes()) or error
            raise MachineError(f"the process that starts bots did not start: {reason}") from None

    def load_game(self, game: AnyGame) -> None:
        """Have the fork server load a game, for the bots that are forked from now on."""
        with self._lock:
            if game not in self._loaded:
                hand_over(game, self.scratch)
                if self._order(LOAD_GAME, 0, []):
                    raise not_loaded(game, self._error_log.read_bytes())
                self._loaded.add(game)

    def fork(self, requests: int, replies: int, output: int) -> int:
        """Start a bot's process on these pipes, and return its id."""
        self.bots.add(pid := self._order(FORK, 0, [requests, replies, output]))
        return pid

    def kill(self, pid: int) -> None:
        self._order(KILL, pid, [])
        self.bots.discard(pid)

    def await_exit(self, pid: int) -> int | None:
        code = self._order(AWAIT_EXIT, pid, [])
        self.bots.discard(pid)
        return None if code == STILL_ALIVE else code

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._control.close()
        try:
            self._process.wait(1 if self._started else 0)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _order(self, order: bytes, pid: int, pipes: list[int]) -> int:
        try:
            with self._lock:
                if pipes:
                    socket.send_fds(self._control, [ORDER.pack(order, pid)], pipes)
                else:
                    self._control.sendall(ORDER.pack(order, pid))
                return self._answer()
        except OSError:
            raise MachineError("the process that starts bots has ended") from None

    def _answer(self) -> int:
        data = self._control.recv(ANSWER.size)
        if len(data) < ANSWER.size:
            raise ConnectionError("it exited immediately")
        return int(ANSWER.unpack(data)[0])
