"""A bot in a process of its own, held to its limits."""

import re
from collections.abc import Callable, Sequence

from arena.botfiles.reading import BotFiles
from arena.errors import GameError
from arena.games.core.values import Action, Event, Observation
from arena.limits import Allowance, BotFault, Budget, Limits
from arena.referee.seats.base import BotSeat, Usage
from arena.referee.seeds import reseeded
from arena.runtime.briefing import Briefing
from arena.runtime.python import wire
from arena.runtime.python.blame import Origin
from arena.sandbox.fork_client import ForkClient
from arena.sandbox.process import BotProcess


class ProcessSeat(BotSeat):
    def __init__(
        self,
        bot: BotFiles,
        snapshot: Callable[[], str],
        briefing: Briefing | None,
        fork_client: ForkClient,
        neighbours: set[BotProcess],
        sandbox: bool,
    ) -> None:
        super().__init__()
        self._bot, self._snapshot, self._briefing = bot, snapshot, briefing
        limits = briefing.terms.limits if briefing else Limits.default(1)
        self._limits, self._fork_client, self._neighbours, self._sandbox = limits, fork_client, neighbours, sandbox
        self._game = game = briefing.terms.game if briefing else None
        if game:
            fork_client.load_game(game)
        self._plug_in = bool(game and game.plug_in)
        self._replies = wire.replies(game.action_types if game else (), limits.memory_mb)
        self._budget = Budget(limits.match_seconds)
        self._move = Allowance(limits.move_seconds, f"move_seconds ({limits.move_seconds:g} s)", self._budget)
        self._open, self._stuck_at = False, ""

    def out_of_time(self) -> bool:
        return self._budget.spent

    def _start(self, restarts: int) -> bool:
        limits = self._limits
        confinement = wire.Confinement(self._snapshot(), limits.memory_mb, self._sandbox)
        self._process, self._open = BotProcess(self._fork_client, confinement, self.output, self._neighbours), True
        self._origin, self._stuck_at = Origin(confinement.folder, self._bot.main_label), ""
        self._traced = bool(self._briefing and self._briefing.traced)
        self._baseline = self._process.meter.footprint() if self._traced else 0
        load = wire.Load(self._bot.main_label, self._briefing and reseeded(self._briefing, restarts))
        starting = Allowance(limits.start_seconds, f"start_seconds ({limits.start_seconds:g} s)")
        ready = self._replies.ready(self._process.exchange(wire.encode(load), starting))
        self.declared_game = ready.game
        return ready.observes

    def _ask(self, earlier: Sequence[Event] | None, told: int, obs: Observation) -> Action:
        if self._plug_in:
            self._require_sendable(earlier or (), obs)
        try:
            reply = self._process.exchange(wire.turn_request(earlier, told, obs), self._move)
        except BotFault as fault:
            if self._traced and fault.kind == "timeout":
                frames = re.findall(r'File "(.*)", line (\d{1,9})', self._process.stack())
                own = (self._origin.place(file, int(line)) for file, line in frames if self._origin.owns(file))
                self._stuck_at = next(own, "")
            raise
        try:
            return obs.legal[wire.PLACES[reply]]
        except LookupError:
            return self._replies.action(reply, obs.legal)

    def _tell(self, events: Sequence[Event], charged: bool) -> None:
        if self._plug_in:
            self._require_sendable(events, None)
        allowance = self._move if charged else self._move._replace(budget=None)
        self._replies.ready(self._process.exchange(wire.events_request(events), allowance))

    def _require_sendable(self, events: Sequence[Event], obs: Observation | None) -> None:
        """Or the bot would be blamed for failing to read it."""
        assert self._game
        if why := wire.unsendable(self._game, events, obs):
            raise GameError(f"{self._game.title} has a bug, which is no bot's fault: {why}")

    def whereabouts(self) -> str:
        if not self._open:
            return self._stuck_at
        return self._replies.ready(self._process.exchange(wire.events_request(()), self._move)).returned_at

    def usage(self) -> Usage:
        if not self._open:
            return Usage(0.0, 0)
        return Usage(self._process.meter.cpu(), max(0, self._process.meter.footprint() - self._baseline))

    def close(self) -> None:
        if self._open:
            self._open = False
            self._process.close()
