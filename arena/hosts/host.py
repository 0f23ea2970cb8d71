"""A host runs one bot, and answers for its seats: one in a lone match, or one in each match of a batch."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol

from arena.botfiles.reading import BotFiles
from arena.games import Action, Event, IllegalAction, Observation
from arena.player import Player
from arena.runtime.base import Briefing, Sharing
from arena.runtime.faults import BotFault, Place, is_fatal
from arena.runtime.output import Output, SharedOutput
from arena.sandbox.budget import Budget
from arena.terms import OwnTerms


class BotClass(NamedTuple):
    """A bot that the caller defined, as in a notebook."""

    cls: type[Player]
    digest: str = ""
    """It has no files to hash."""
    own: OwnTerms = OwnTerms()
    variables: Mapping[str, str] = {}


Bot = BotFiles | BotClass


class HostedSeat(Protocol):
    """A `Seat`, as its host sees it."""

    number: int  # among the host's seats
    running: bool
    budget: Budget
    output: Output

    def faulted(self, fault: BotFault) -> None: ...

    def forget(self) -> None: ...


Turn = tuple[HostedSeat, Observation | None, Sequence[Event] | None, int]
"""`seat, obs, earlier, told`. The bot already has the first `told` events of `obs.history`.

It observes the `earlier` events and then the rest of that history, or nothing at all if `earlier` is None.
Without an observation, the events are only delivered.
"""

Answer = Action | BotFault | None
"""None where no action was due, or where the turn was lost to another match's fault."""


class Usage(NamedTuple):
    cpu_seconds: float
    memory: int | None
    """The peak in bytes, as `memory_mb` counts it."""


class Host(ABC):
    """The bot is loaded for the first seat that needs a Player, and unloaded when no seat has one.

    A new kind of host writes `_load`, `answer` and `_unload`, and `SeatFactory.host` chooses it.
    To play in batches it also writes `_add_player`, and `_answer_each` if it can take several turns in one go.
    """

    has_own_process: ClassVar[bool] = False
    """Only then are its seats' budgets charged, and only then is `told` kept for a bot that does not observe."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.declared_game = "any"
        self.sharing: Sharing = "alone"
        self.notes: Sequence[str] = ()  # from loading: why what plays may not be what its author meant
        self.shared = False
        """Whether it has several seats. Their turns then wait, and are decided in one go."""
        self.waiting: list[Turn] = []
        self._seat_count = 0
        self._seated: list[HostedSeat] = []
        self._printed, self._preamble = SharedOutput(), Output()

    @abstractmethod
    def _load(self, seat: HostedSeat, briefing: Briefing | None) -> bool:
        """Load the bot and make its first Player, and say whether that has an `observe`. Raises BotFault.

        A `shared` host prints a `MARK` between the two steps.
        """

    def _add_player(self, seat: HostedSeat, briefing: Briefing) -> bool:
        """Like `_load`, for a bot that is loaded."""
        raise NotImplementedError

    @abstractmethod
    def answer(self, seat: HostedSeat, obs: Observation | None, earlier: Sequence[Event] | None, told: int) -> Answer:
        """For one `Turn`. A fault has been given to `fail`."""

    def _answer_each(self, turns: Sequence[Turn]) -> list[Answer]:
        """The turns after a fatal fault are lost."""
        return [self.answer(*turn) if turn[0].running else None for turn in turns]

    def _decide_together(self, turns: Sequence[Turn]) -> list[Answer]:
        """Like `_answer_each`, in one call of `act_many`. The bot has observed the events."""
        raise NotImplementedError

    @abstractmethod
    def _unload(self) -> None:
        """End all its Players. It may be called more than once."""

    def advice(self, refusal: IllegalAction) -> str:
        """What its author is told about an action that the rules refused."""
        return refusal.advice

    def whereabouts(self, seat: HostedSeat) -> Place | None:
        """For a traced bot: the file and line of its last answer, or at which it ran out of time."""
        return None

    def usage(self) -> Usage:
        """What a traced bot has used. For CPU time, only the difference between two calls means anything."""
        return Usage(time.process_time(), None)

    def patrol(self) -> None:  # noqa: B027
        """Stop work that the bot does off-turn, if that has passed a limit."""

    def finish(self) -> None:  # noqa: B027
        """A seat has been told the last of its match."""

    def new_number(self) -> int:
        """For a new seat. All its seats are made before any of them starts."""
        self._seat_count += 1
        self.shared = self._seat_count > 1
        return self._seat_count - 1

    def sit(self, seat: HostedSeat, briefing: Briefing | None) -> bool:
        """Make a seat's Player, and say whether it has an `observe`. Raises BotFault."""
        own = [seat.output]
        if self._seated and briefing:
            seat.output.add_all(self._preamble)  # as if it had been loaded for this match alone
            self._printed.deal_to([own])
            observes = self._add_player(seat, briefing)
        else:
            self._preamble = Output()
            self._printed.deal_to([[seat.output, self._preamble], own] if self.shared else [own])
            observes = self._load(seat, briefing)
        self._seated.append(seat)
        return observes

    def decide_waiting(self) -> list[tuple[HostedSeat, Answer]]:
        """Answer the turns of a batch. A seat whose answer is None must be asked again, and gets a new Player."""
        turns, self.waiting = self.waiting, []
        seats = [turn[0] for turn in turns]
        if lost := [seat for seat in seats if not seat.running]:
            self.waiting = [turn for turn in turns if turn[0].running]
            return [(seat, None) for seat in lost]
        if self.sharing != "together" or len(turns) < 2:
            return list(zip(seats, self._answer_each(turns), strict=True)) if turns else []
        answers: dict[HostedSeat, Answer] = dict.fromkeys(seats)
        news = [
            (seat, None, [*earlier, *obs.history[told:]], 0)
            for seat, obs, earlier, told in turns
            if obs is not None and earlier is not None
        ]
        if news:
            answers.update(zip([turn[0] for turn in news], self._answer_each(news), strict=True))
        if rest := [(seat, obs, None, told) for seat, obs, _, told in turns if seat.running and answers[seat] is None]:
            answers.update(zip([turn[0] for turn in rest], self._decide_together(rest), strict=True))
        return list(answers.items())

    def fail(self, faults: Mapping[HostedSeat, BotFault]) -> None:
        """A fatal fault ends the Players of its other seats too."""
        for seat, fault in faults.items():
            seat.faulted(fault)
        if any(is_fatal(fault.kind) for fault in faults.values()):
            for other in self._seated.copy():
                other.forget()

    def leave(self, seat: HostedSeat) -> None:
        if seat in self._seated:
            self._seated.remove(seat)
        if not self._seated:
            self._unload()
