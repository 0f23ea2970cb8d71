"""Gives bots their seats on this machine, in one isolation."""

import importlib
import shutil
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Self
from weakref import WeakSet

from arena.botfiles.reading import BotFiles
from arena.botfiles.snapshots import Snapshots
from arena.errors import PreloadError
from arena.limits import Isolation
from arena.referee.seats.base import BotSeat
from arena.referee.seats.class_seat import BotClass, ClassSeat
from arena.referee.seats.in_process import InProcessSeat
from arena.runtime.briefing import Briefing
from arena.runtime.python.in_process import breakpoint_on_terminal
from arena.sandbox.isolation import choose

if TYPE_CHECKING:
    from arena.sandbox.fork_client import ForkClient
    from arena.sandbox.process import BotProcess

Bot = BotFiles | BotClass


class SeatFactory:
    def __init__(self, isolation: Isolation | None, preload: Sequence[str] = (), scratch: str | None = None) -> None:
        """Snapshots go in a new folder under `scratch`, by default the system's temporary folder."""
        self.isolation = isolation = isolation or choose(None)[0]
        self._scratch = tempfile.mkdtemp(prefix="arena-", dir=scratch)
        self._snapshots = Snapshots(self._scratch)
        self._fork_client: ForkClient | None = None
        self._in_process: WeakSet[InProcessSeat] = WeakSet()
        self._aborted = False
        self._thread = threading.local()
        self._breakpointhook = sys.breakpointhook
        try:
            if isolation == "none":
                _import_all(preload)
                if sys.breakpointhook is sys.__breakpointhook__:
                    sys.breakpointhook = breakpoint_on_terminal
            else:
                from arena.sandbox import fork_client

                self._fork_client = fork_client.ForkClient(self._scratch, preload)
        except BaseException:
            self.close()
            raise

    def seat(self, bot: Bot, briefing: Briefing | None) -> BotSeat:
        if isinstance(bot, BotClass):
            return ClassSeat(bot, briefing)
        snapshot = partial(self._snapshots.folder, bot, briefing.seat if briefing else 0)
        if self._fork_client is None:
            self._in_process.add(seat := InProcessSeat(bot, snapshot, briefing))
            if self._aborted:
                seat.abort()
            return seat
        from arena.referee.seats.own_process import ProcessSeat

        return ProcessSeat(bot, snapshot, briefing, self._fork_client, self._processes, self.isolation == "sandbox")

    @property
    def _processes(self) -> "set[BotProcess]":
        """A thread referees one match at a time, and watches the processes of that match alone."""
        processes: set[BotProcess] = vars(self._thread).setdefault("processes", set())
        return processes

    def patrol(self) -> None:
        """While a person thinks, no bot is being waited for, so none is watched unless this is called."""
        for process in self._processes:
            process.halt_if_past_a_limit()

    def try_loading(self, bot: Bot, briefing: Briefing | None) -> str:
        """Import a bot, seat it if there is a briefing, and return the game that it names. Raises BotFault."""
        with closing(self.seat(bot, briefing)) as seat:
            seat.start()
            return seat.declared_game

    def abort(self) -> None:
        """From another thread: make the match in progress fail, and any that follow."""
        self._aborted = True
        for seat in list(self._in_process):
            seat.abort()
        if self._fork_client:
            self._fork_client.hang_up()

    def close(self) -> None:
        if self._fork_client:
            self._fork_client.close()
        sys.breakpointhook = self._breakpointhook
        shutil.rmtree(self._scratch, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _import_all(modules: Sequence[str]) -> None:
    for name in modules:
        try:
            importlib.import_module(name)
        except Exception as error:
            raise PreloadError(f"preload: cannot import {name}: {type(error).__name__}: {error}") from None
