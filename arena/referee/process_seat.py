"""A bot in a process of its own, held to its limits."""

from collections.abc import Callable, Sequence

from arena.games import find_game
from arena.games.values import Action, Event, Observation
from arena.referee.seat import BotSeat
from arena.referee.seeds import reseeded
from arena.sandbox import wire
from arena.sandbox.botfiles import BotFiles
from arena.sandbox.launcher import Launcher
from arena.sandbox.limits import BotFault, Limits
from arena.sandbox.process import BACKSTOP, BotProcess
from arena.sandbox.runner import Briefing


class ProcessSeat(BotSeat):
    def __init__(
        self,
        bot: BotFiles,
        snapshot: Callable[[], str],
        briefing: Briefing | None,
        limits: Limits,
        launcher: Launcher,
        neighbours: set[BotProcess],
        sandbox: bool,
    ) -> None:
        super().__init__()
        self._bot, self._snapshot, self._briefing = bot, snapshot, briefing
        self._limits, self._launcher, self._neighbours, self._sandbox = limits, launcher, neighbours, sandbox
        self._replies = wire.Replies(find_game(briefing.game).action_types if briefing else ())
        self._move_limit = f"move_seconds ({limits.move_seconds:g} s)"
        self._process: BotProcess | None = None
        self._cpu_left = limits.match_seconds
        self._sleep_left = BACKSTOP * limits.match_seconds

    def _start(self, restarts: int) -> bool:
        limits = self._limits
        cell = wire.Cell(self._snapshot(), limits.memory_mb, self._sandbox)
        self._process = BotProcess(self._launcher, cell, self.output, self._neighbours)
        load = wire.Load(self._bot.main_label, self._briefing and reseeded(self._briefing, restarts))
        limit_name = f"start_seconds ({limits.start_seconds:g} s)"
        try:
            ready = self._replies.ready(self._process.exchange(wire.frame(load), limits.start_seconds, limit_name))
        except BotFault as fault:
            raise self._explained(fault) from None
        self.declared_game = ready.game
        return ready.observes

    def _ask(self, earlier: Sequence[Event] | None, told: int, obs: Observation) -> Action:
        try:
            return self._replies.action(self._exchange(wire.turn_request(earlier, told, obs)), obs.legal)
        except BotFault as fault:
            raise self._explained(fault) from None

    def _tell(self, events: Sequence[Event], charged: bool) -> None:
        assert self._process is not None
        request, seconds = wire.events_request(events), self._limits.move_seconds
        try:
            self._replies.ready(
                self._exchange(request) if charged else self._process.exchange(request, seconds, self._move_limit)
            )
        except BotFault as fault:
            raise self._explained(fault) from None

    def _exchange(self, request: bytes) -> bytes:
        """One move, charged to the match's total."""
        process, seconds = self._process, self._limits.move_seconds
        assert process is not None
        cpu, asleep = process.cpu, process.asleep
        try:
            reply = process.exchange(request, min(seconds, self._cpu_left), self._move_limit)
        except BotFault as fault:
            if fault.kind == "timeout" and self._cpu_left < seconds:
                self._cpu_left = 0
            raise
        finally:
            self._cpu_left -= process.cpu - cpu
            self._sleep_left -= process.asleep - asleep
            self.out_of_time = self._cpu_left <= 0 or self._sleep_left <= 0
        if self.out_of_time:
            raise BotFault("timeout", "")
        return reply

    def _explained(self, fault: BotFault) -> BotFault:
        """Name the limit behind a fault."""
        if self.out_of_time and fault.kind == "timeout":
            return BotFault("timeout", f"it went over match_seconds ({self._limits.match_seconds:g} s)")
        if fault.kind == "memory":
            message = f"it went over memory_mb ({self._limits.memory_mb} MB): {fault.message}"
            return BotFault("memory", message, fault.traceback)
        return fault

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()
