"""A bot's place in one match: the events that it has yet to be told, its time, and what it printed."""

import copy
import math
from collections.abc import Callable, Sequence
from typing import Self

from arena.games import Event, Observation
from arena.hosts.host import Answer, Host
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault, is_fatal
from arena.runtime.output import Output
from arena.sandbox.budget import Budget

MOST_EVENTS = 100
"""The most events that a bot must take in within one move's time.

How many come between two of its turns is up to its opponents, so a full load is not charged to its match either.
"""


class Seat:
    """It is the same for every kind of bot. Events wait for the next decision, and a lost Player is replaced."""

    def __init__(self, host: Host, briefing: Briefing | None, ordinary_turns: int = 0) -> None:
        """Without a briefing, the bot is only loaded.

        Opponents decide how long a round lasts, so each turn beyond the `ordinary_turns` brings its own time.
        """
        self.host, self.number = host, host.new_number()
        self.briefing = briefing = briefing and briefing.for_bot(host.bot.own)
        self.output = Output(host.bot.variables)
        self.budget = Budget(briefing.terms.limits.match_seconds, briefing.terms.rounds) if briefing else Budget(0, 1)
        self.running = False
        """Whether it has a Player."""
        self.keeps_track = True
        """False while there is nothing to keep: its Player is in this process, and has no `observe`."""
        self.on_restart: Callable[[], object] | None = None
        """Called when it gets a new Player because another match of its batch ended the old one."""
        self._ordinary_turns, self._turns = ordinary_turns, 0
        self._starts = 0
        self._observes = True
        self._told = 0
        """How many of this round's events the bot has."""
        self._backlog: list[Event] = []
        """Events before those, that its `observe` has yet to get."""
        self._lost_this_round = self._innocent = False

    def start(self) -> None:
        """Make a Player. Raises BotFault."""
        if self._innocent and self.on_restart:
            self.on_restart()
        self._starts, self._innocent = self._starts + 1, False
        try:
            self._observes = self.host.sit(self, self.briefing and self.briefing.reseeded(self._starts - 1))
        except BotFault as fault:
            self.host.fail({self: fault})
            raise
        self.running, self.keeps_track = True, self._observes or self.host.has_own_process
        if not self._observes:
            self._backlog = []

    def ask(self, obs: Observation) -> Answer:
        """An action for the rules to judge, or a fault. None if the turn waits for the rest of a batch."""
        earlier, told = None, 0
        if self.keeps_track:
            try:
                if not self.running:
                    self.start()
                told, self._told = self._told, len(obs.history)
                if self._observes:
                    if len(self._backlog) + self._told - told <= MOST_EVENTS:
                        earlier, self._backlog = self._backlog, []
                    else:
                        self._backlog += obs.history[told:]
                        self._catch_up()
            except BotFault as fault:
                return fault
            self._turns = turns = self._turns + 1 if told else 1
            self.budget.free = self.budget.for_a_round if turns > self._ordinary_turns else 0.0
        if self.host.shared:
            self.host.waiting.append((self, obs, earlier, told))
            return None
        return self.host.answer(self, obs, earlier, told)

    def round_ended(self, seen: Sequence[Event]) -> None:
        """Take note of all that this seat saw in a round."""
        if self._observes and not self._lost_this_round:  # a new Player is not told the tail of a round
            self._backlog += seen[self._told :]
        self._told, self._lost_this_round = 0, False

    def finish(self) -> None:
        """Deliver what the bot has not been told yet. Raises BotFault."""
        if self._backlog and not self.running:
            self.start()
        self._catch_up()
        self.host.finish()

    def faulted(self, fault: BotFault) -> None:
        fault.reword(self.output.hidden)
        if is_fatal(fault.kind) or not self.running:
            self.lose()

    def lose(self) -> None:
        """End this Player. The next decision gets a new one."""
        self._backlog, self._told, self._lost_this_round, self._innocent = [], 0, True, False
        self.close()

    def forget(self) -> None:
        """End this Player for no fault of its own. The next one is told only the round in which it starts."""
        self._backlog, self._told, self._observes, self._innocent = [], 0, False, True
        self.close()

    def close(self) -> None:
        """It may be called more than once."""
        self.running, self.keeps_track = False, True
        self.host.leave(self)

    def copy_to(self, host: Host) -> Self:
        """For a host that has a copy of its Player. The output is shared."""
        twin = copy.copy(self)
        twin.host, twin._backlog = host, self._backlog.copy()
        return twin

    def _catch_up(self) -> None:
        while self._backlog:
            events = self._backlog[:MOST_EVENTS]
            del self._backlog[:MOST_EVENTS]
            self.budget.free = math.inf if len(events) == MOST_EVENTS else 0.0
            answer = self.host.answer(self, None, events, 0)
            if isinstance(answer, BotFault):
                raise answer
