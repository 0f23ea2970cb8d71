"""Gives bots their seats on this machine, in one isolation."""

import importlib
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, nullcontext
from typing import TYPE_CHECKING
from weakref import WeakSet

from arena.botfiles.snapshots import Snapshots
from arena.errors import PreloadError
from arena.limits import Isolation
from arena.referee.seats.base import BotSeat
from arena.referee.seats.in_process import Bot, BotClass, InProcessSeat
from arena.runtime.base import Briefing
from arena.runtime.python.in_process import IN_PROCESS_LOCK, breakpoint_on_terminal
from arena.sandbox.isolation import choose
from arena.terms import Terms

if TYPE_CHECKING:
    from arena.sandbox.fork_client import ForkClient
    from arena.sandbox.process import BotProcess


class SeatFactory(ExitStack):
    def __init__(self, isolation: Isolation | None, preload: Sequence[str] = (), scratch: str | None = None) -> None:
        """Snapshots go in a new folder under `scratch`, by default the system's temporary folder."""
        super().__init__()
        self.isolation = isolation or choose(None)[0]
        self.lock = IN_PROCESS_LOCK if self.isolation == "none" else nullcontext()
        """A thread holds this while its bots play, if other threads have bots too."""
        self._fork_client: ForkClient | None = None
        self._in_process: WeakSet[InProcessSeat] = WeakSet()
        self._aborted = False
        with ExitStack() as stack:
            folder = tempfile.mkdtemp(prefix="arena-", dir=scratch)
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            self._snapshots = Snapshots(folder)
            if self.isolation == "none":
                _import_all(preload)
                if sys.breakpointhook is sys.__breakpointhook__:
                    sys.breakpointhook = breakpoint_on_terminal
                    stack.callback(setattr, sys, "breakpointhook", sys.__breakpointhook__)
            else:
                from arena.sandbox import fork_client  # it needs POSIX, and `none` works anywhere

                self._fork_client = stack.enter_context(closing(fork_client.ForkClient(folder, preload)))
            self.push(stack.pop_all())

    def seat(self, bot: Bot, briefing: Briefing | None, neighbours: "set[BotProcess] | None" = None) -> BotSeat:
        if isinstance(bot, BotClass) or self._fork_client is None:
            self._in_process.add(seat := InProcessSeat(bot, self._snapshots, briefing))
            if self._aborted:
                seat.abort()
            return seat
        from arena.referee.seats.own_process import ProcessSeat

        group = set() if neighbours is None else neighbours
        return ProcessSeat(bot, self._snapshots, briefing, self._fork_client, group, self.isolation == "sandbox")

    def seats(self, terms: Terms, bots: Mapping[int, Bot], seeds: Sequence[str]) -> dict[int, BotSeat]:
        """The bots of one match. Each starts at its first turn, and is watched while the others think."""
        neighbours: set[BotProcess] = set()
        return {seat: self.seat(bot, Briefing(terms, seat, seeds[seat]), neighbours) for seat, bot in bots.items()}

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


def _import_all(modules: Sequence[str]) -> None:
    for name in modules:
        try:
            importlib.import_module(name)
        except Exception as error:
            raise PreloadError(f"preload: cannot import {name}: {type(error).__name__}: {error}") from None
