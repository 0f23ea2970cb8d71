"""Starting bots' processes on Windows. Each imports for itself what a fork server would have handed down."""

import threading
import time
from collections.abc import Callable, Sequence
from weakref import WeakSet

from arena.errors import ArenaError, MachineError, PreloadError
from arena.games import AnyGame
from arena.runtime.output import Output
from arena.sandbox.fresh_python import hand_over, last_line, not_loaded
from arena.sandbox.launching import START_SECONDS
from arena.sandbox.windows.spawned import Spawned

_TICK_MS = 100


class Spawner:
    def __init__(self, scratch: str, preload: Sequence[str]) -> None:
        self.scratch, self._preload = scratch, preload
        self._loaded: set[AnyGame] = set()
        self._started: WeakSet[Spawned] = WeakSet()
        self._lock, self._hung_up = threading.Lock(), False

    def _load_game(self, game: AnyGame) -> None:
        """A process with no bot tries a plug-in first, so that a failure is not taken for a bot's."""
        with self._lock:
            if game not in self._loaded:
                hand_over(game, self.scratch)
                self._start(Output(), True, lambda printed: not_loaded(game, printed)).close()
                self._loaded.add(game)

    def launch(self, output: Output, game: AnyGame | None = None, packages: tuple[str, ...] = ()) -> Spawned:
        if game and game.plug_in:
            self._load_game(game)
        return self._start(output, False, _not_started)

    def _start(self, output: Output, with_game: bool, failure: Callable[[bytes], ArenaError]) -> Spawned:
        process = Spawned(self.scratch, self._preload, with_game, output)
        self._started.add(process)
        try:
            printed, deadline = b"", time.monotonic() + START_SECONDS
            while not (process.await_reply(_TICK_MS) or self._hung_up or time.monotonic() > deadline):
                printed += process.printed()
            printed += process.printed()
            if self._hung_up:
                raise MachineError("the run was stopped")
            if not process.take_hold():
                reason = last_line(printed)
                raise PreloadError(f"preload: {reason}") if reason.startswith("cannot import") else failure(printed)
        except BaseException:
            process.close()
            raise
        return process

    def hang_up(self) -> None:
        self._hung_up = True
        for process in list(self._started):
            process.stop()

    close = hang_up


def _not_started(printed: bytes) -> MachineError:
    return MachineError(f"a bot's process did not start: {last_line(printed) or 'it said nothing'}")
