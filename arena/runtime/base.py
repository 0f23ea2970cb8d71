"""The interface between the arena and a kind of bot. Confinement, limits and faults are the same for every kind."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol

from msgspec import Meta, Struct

from arena.games import Action, Event, Observation
from arena.runtime.faults import BotFault, Place
from arena.terms import Terms
from arena.text import one_line, shorten

MAX_NOTES = 10
_MAX_NOTE = 400
_Note = Annotated[str, Meta(max_length=_MAX_NOTE)]

Sharing = Literal["alone", "shared", "together"]
"""What a bot is: a Player, a BatchPlayer, or a BatchPlayer with its own `act_many`."""


class Briefing(Struct, frozen=True, array_like=True):
    """Everything that a bot is told before a match."""

    terms: Terms
    seat: int = 0
    seed: str = "0"  # derived for this seat alone, by a one-way function
    traced: bool = False  # whether to record the line where `act` returns; slow, so off in tournaments
    params: dict[str, Any] = {}
    shared: bool = False  # the bot is only loaded; each of its matches has a briefing of its own


class Ready(Struct, array_like=True, tag="_ready"):
    """The reply to a request that asks for no action."""

    game: Annotated[str, Meta(max_length=100)] = ""
    observes: bool = False
    returned_at: Place | None = None
    sharing: Sharing = "alone"
    notes: Annotated[tuple[_Note, ...], Meta(max_length=MAX_NOTES)] = ()


def bounded_notes(notes: Sequence[str]) -> tuple[str, ...]:
    """As many as `Ready` takes, each on one line."""
    if len(notes) > MAX_NOTES:
        notes = [*notes[: MAX_NOTES - 1], f"there are {len(notes) - MAX_NOTES + 1:,} more notes like these"]
    return tuple(shorten(one_line(note), _MAX_NOTE) for note in notes)


class Runtime(Protocol):
    """Makes the requests for a bot's process, and reads its replies. A bad reply raises BotFault."""

    @property
    def picks(self) -> Mapping[bytes, int]:
        """The usual replies, each with the index in `obs.legal` that it picks."""

    def turn_request(self, earlier: Sequence[Event] | None, told: int, obs: Observation, clock: float, /) -> bytes:
        """Ask for an action. The bot already has the first `told` events of this round, and gets the rest.

        It observes the `earlier` events and then the new ones, or nothing at all if `earlier` is None.
        `clock` tells it how much of `match_seconds` is left, in the form that its kind of seat gives.
        """

    def events_request(self, events: Sequence[Event], clock: float, /) -> bytes:
        """Deliver events with no turn to take."""

    def is_whole(self, message: bytes) -> bool: ...

    def unfinished(self, message: bytes) -> BotFault:
        """The fault of a bot whose time ran out when it had sent only this."""

    def ready(self, message: bytes) -> Ready: ...

    def action(self, message: bytes, legal: tuple[Action, ...]) -> Action: ...
