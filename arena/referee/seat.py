"""The seam between the referee and whoever plays."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from arena.games.values import Action, Event, Observation
from arena.sandbox.limits import BotFault
from arena.sandbox.output import Output

_MAX_BACKLOG = 1_000


class Seat(ABC):
    """Someone who takes turns. The referee does not know who, or where."""

    out_of_time = False
    """Whether the seat has used up its time for the whole match."""

    def __init__(self) -> None:
        self.output = Output()

    @abstractmethod
    def act(self, obs: Observation) -> Action:
        """The seat's action, which the rules have yet to judge. Raises BotFault."""

    @abstractmethod
    def round_ended(self, seen: Sequence[Event]) -> None:
        """Take note of all that this seat saw in a round."""

    @abstractmethod
    def finish(self) -> None:
        """Deliver what the seat has not been told yet. Raises BotFault."""

    @abstractmethod
    def close(self) -> None:
        """Free what the seat holds. It may be called more than once."""


class BotSeat(Seat):
    """What bots share in every isolation: events wait for the next decision, and a lost bot starts afresh."""

    def __init__(self) -> None:
        super().__init__()
        self._starts = 0
        self._running = False
        self._observes = True
        self._told = 0
        """How many of this round's events the bot has."""
        self._backlog: list[Event] = []
        """Events of earlier rounds that it lacks."""
        self._lost_this_round = False
        self._off_turn_fault: BotFault | None = None

    @abstractmethod
    def _start(self, restarts: int) -> bool:
        """Load and seat the bot, and say whether it has an `observe`."""

    @abstractmethod
    def _ask(self, earlier: Sequence[Event], told: int, obs: Observation) -> Action: ...

    @abstractmethod
    def _tell(self, events: Sequence[Event]) -> None: ...

    def start(self) -> None:
        self._starts += 1
        self._observes = self._start(self._starts - 1)
        self._running = True
        if not self._observes:
            self._backlog = []

    def act(self, obs: Observation) -> Action:
        if self._off_turn_fault:
            self._raise_off_turn_fault()
        try:
            if not self._running:
                self.start()
            earlier, told = self._backlog, self._told
            self._backlog, self._told = [], len(obs.history)
            return self._ask(earlier, told, obs)
        except BotFault as fault:
            self._lost_this_round = self._drop_if_lost(fault)
            raise

    def round_ended(self, seen: Sequence[Event]) -> None:
        if self._observes and not self._lost_this_round:  # a new Player is not told the tail of a round
            self._backlog += seen[self._told :]
        self._told, self._lost_this_round = 0, False
        if len(self._backlog) > _MAX_BACKLOG and not self._off_turn_fault:
            self._catch_up()

    def finish(self) -> None:
        if self._backlog and not self._off_turn_fault:
            self._catch_up()
        if self._off_turn_fault:
            self._raise_off_turn_fault()

    def _catch_up(self) -> None:
        try:
            if not self._running:
                self.start()
            events, self._backlog = self._backlog, []
            self._tell(events)
        except BotFault as fault:
            self._drop_if_lost(fault)
            self._off_turn_fault = fault

    def _raise_off_turn_fault(self) -> None:
        fault, self._off_turn_fault = self._off_turn_fault, None
        assert fault is not None
        raise fault

    def _drop_if_lost(self, fault: BotFault) -> bool:
        lost = fault.fatal or not self._running
        if lost:
            self._running, self._backlog = False, []
            self.close()
        return lost
