"""Trying a bot before it plays: whether it loads, and how many of its matches fit in one process."""

from contextlib import ExitStack, closing
from typing import NamedTuple

from msgspec import Struct

from arena.botfiles.reading import BotFiles
from arena.hosts.factory import SeatFactory
from arena.hosts.seat import Seat
from arena.results.plan import Entrant
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault
from arena.runtime.python.wire import MOST_MATCHES
from arena.sandbox.toolchains import lacks_a_tool
from arena.tournament.jobs import WorkerState


class Capacity(NamedTuple):
    matches: int = 1
    together: bool = False  # whether it has `act_many`


class Loaded(NamedTuple):
    name: str
    error: str | None
    room: Capacity = Capacity()
    excused: bool = False
    notes: tuple[str, ...] = ()


class LoadBot(Struct, frozen=True):
    """Loads a bot as a match would."""

    entrant: Entrant
    batch: bool | None = False  # as in the config

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        return (self.entrant,)

    def do(self, worker: WorkerState) -> Loaded:
        name, briefing = self.entrant.name, Briefing(worker.terms)
        factory, bot = worker.factory, worker.bots[name]
        try:
            with closing(factory.seat(bot, briefing)) as seat:
                seat.start()
                used = seat.host.usage()
        except BotFault as fault:
            excused = fault.excused or (bot.is_program and lacks_a_tool(f"{fault}\n{fault.traceback}"))
            return Loaded(name, str(fault), excused=excused)
        shares = not bot.is_program and (seat.host.sharing != "alone" if self.batch is None else self.batch)
        room = Capacity(
            matches_that_fit(factory, bot, briefing, used.memory) if shares else 1, seat.host.sharing == "together"
        )
        return Loaded(name, None, room, notes=(*seat.host.notes,))

    def __str__(self) -> str:
        return f"loading {self.entrant.name}"


def matches_that_fit(factory: SeatFactory, bot: BotFiles, briefing: Briefing, with_one: int | None) -> int:
    """New Players may take half of the memory that is left `with_one`. The rest is for what they gather in play."""
    briefing = briefing.for_bot(bot.own)
    spare = ((briefing.terms.limits.memory_mb << 20) - (with_one or 0)) // 2
    if with_one is None or MOST_MATCHES * with_one <= spare:
        return MOST_MATCHES
    host, sizes = factory.host(bot), []
    with ExitStack() as stack:
        seats = [stack.enter_context(closing(Seat(host, briefing))) for _ in range(3)]
        try:
            for seat in seats:  # the first may load what all then use
                seat.start()
                sizes.append(host.usage().memory or 0)
        except BotFault:
            return 1
    return max(1, min(MOST_MATCHES, 1 + 2 * spare // max(1, sizes[2] - sizes[0])))
