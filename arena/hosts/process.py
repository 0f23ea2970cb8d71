"""A bot in a process of its own, held to its limits, whatever its language."""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from arena.botfiles.reading import BotFiles
from arena.botfiles.snapshots import Snapshots
from arena.games.core.plugins import rules_bug
from arena.hosts.host import Host, HostedSeat, Turn, Usage
from arena.limits import Limits
from arena.runtime.base import Briefing, Runtime
from arena.runtime.output import Output
from arena.runtime.python.compiled import Compiled
from arena.runtime.python.wire import SLICE, unsendable
from arena.sandbox import temporary
from arena.sandbox.awaited import Awaited
from arena.sandbox.budget import charge
from arena.sandbox.launching import Child, Confinement, Launcher, Protection
from arena.sandbox.monitor import Allowance
from arena.sandbox.process import BotProcess

if TYPE_CHECKING:
    from arena.sandbox.builds import Builds

UNENCODABLE = (TypeError, OverflowError, ValueError, AttributeError)
"""What making a request may raise, if a game's values do not fit its annotations."""


class ProcessTools(NamedTuple):
    """What a factory's processes are made with."""

    snapshots: Snapshots
    launcher: Launcher
    builds: "Builds | None"  # Windows runs no programs
    awaited: Awaited
    packages: dict[str, tuple[str, ...]]  # by digest
    compiled: dict[tuple[str, int], tuple[str, Compiled | None]]  # by digest and place, with the folder that it is for

    @classmethod
    @contextmanager
    def opened(
        cls, scratch: str, snapshots: Snapshots, preload: Sequence[str], awaited: Awaited
    ) -> Iterator["ProcessTools"]:
        if sys.platform == "win32":
            from arena.sandbox.windows.spawner import Spawner

            launcher, builds = Spawner(scratch, preload), None
        else:
            from arena.sandbox.builds import Builds
            from arena.sandbox.posix.fork_servers import ForkServers

            launcher, builds = ForkServers(scratch, preload), Builds(scratch)
        with closing(launcher):
            yield cls(snapshots, launcher, builds, awaited, {}, {})

    def abort(self) -> None:
        if self.builds:
            self.builds.abort()
        self.launcher.hang_up()


class ProcessHost(Host):
    has_own_process = True
    bot: BotFiles

    def __init__(
        self, bot: BotFiles, place: int, tools: ProcessTools, neighbours: set[BotProcess], protection: Protection
    ) -> None:
        """`place` tells it from the other hosts of its match, and `neighbours` are their processes."""
        super().__init__(bot)
        self._place = place
        self._tools, self._neighbours, self._protection = tools, neighbours, protection
        self._open = False
        self._own_folder: str | None = None
        self._used = Usage(0.0, 0)  # by the processes that are closed

    @property
    def _sandbox(self) -> bool:
        return self._protection == "sandbox"

    def sit(self, seat: HostedSeat, briefing: Briefing | None) -> bool:
        if not self._seated:
            self._take_terms(seat, briefing)
        return super().sit(seat, briefing)

    def _take_terms(self, seat: HostedSeat, briefing: Briefing | None) -> None:
        self._limits = limits = briefing.terms.limits if briefing else self.bot.own.limits or Limits.default(1)
        self._plug_in = briefing.terms.game if briefing and briefing.terms.game.plug_in else None
        self._traced = bool(briefing and briefing.traced)
        self._start = Allowance(limits.start_seconds, f"start_seconds ({limits.start_seconds:,.10g} s)")
        name = f"move_seconds ({limits.move_seconds:,.10g} s)"
        if self.shared:  # one match's budget is no reason to end the process, until no match could afford the move
            most = min(limits.move_seconds, seat.budget.seconds + seat.budget.for_a_round)
            self._move = Allowance(most + SLICE, name)
        else:
            self._move = Allowance(limits.move_seconds, name, seat.budget)

    def _confinement(self, files: BotFiles) -> Confinement:
        if not self._sandbox:
            self._own_folder = self._tools.snapshots.empty_folder()
        place = self._own_folder or temporary.mount_point(self._tools.launcher.scratch)
        folder = self._tools.snapshots.folder(files, self._place)
        variables, imitated = temporary.variables(place, self._sandbox), self._protection == "imitation"
        return Confinement(folder, self._limits.memory_mb, self._sandbox, place, variables, imitated=imitated)

    def _launch(self, confinement: Confinement, runtime: Runtime, launch: Callable[[Output], Child]) -> None:
        confinement.variables |= self.bot.variables
        on_send = self._tools.awaited.setter(self.bot.digest)
        self._process = BotProcess(launch, confinement, runtime, self._printed, self._neighbours, on_send)
        self._open, self._monitor = True, self._process.monitor

    def _charge(self, seats: Sequence[HostedSeat], evenly: bool = False) -> bool:
        """Charge the time that was measured to the seats that just answered. Says whether a budget is spent.

        Only the last of them can have taken more than a `SLICE`, unless they answered in one call.
        """
        if not (taken := self._monitor.take_time()):
            return False
        (cpu, sleep), budgets = taken, [seat.budget for seat in seats]
        if evenly:
            return charge(budgets, cpu / len(seats), sleep / len(seats))
        share = min(cpu, SLICE) / len(seats)
        spent = charge(budgets[:-1], share, 0.0) | charge(budgets[-1:], cpu - share * (len(seats) - 1), sleep)
        if not self.shared:  # in a batch, unmeasured time would fall on another match
            self._monitor.trust(budgets[0])
        return spent

    def _require_sendable(self, turns: Sequence[Turn]) -> None:
        """After these turns went wrong. Otherwise the bot would be blamed for failing to read what the game made."""
        if game := self._plug_in:
            for _, obs, earlier, _ in turns:
                if why := unsendable(game, earlier or (), obs):
                    raise rules_bug(game, why)

    def patrol(self) -> None:
        if self._open:
            self._process.halt_if_past_a_limit()

    def usage(self) -> Usage:
        if not self._open:
            return self._used
        return Usage(self._used.cpu_seconds + self._monitor.cpu_used(), max(0, self._monitor.meter.footprint()))

    def _unload(self) -> None:
        try:
            if self._open:
                if self._traced:
                    self._used = self.usage()
                self._open = False
                self._process.close()
        finally:
            if self._own_folder:
                shutil.rmtree(self._own_folder, ignore_errors=True)
                self._own_folder = None
