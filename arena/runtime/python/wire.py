"""What travels between the referee and a bot's process: one message each way per turn.

Messages are MessagePack. A bot's replies start with their length in four bytes, so that the referee can refuse a
long one unread, and they are decoded against a schema.
"""

import contextlib
from collections.abc import Sequence
from functools import cache
from types import GenericAlias
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple

from arena.games.core.base import AnyGame
from arena.games.core.schema import event_type, many, observation_fields, union
from arena.games.core.values import Action, Event, Observation
from arena.limits import BotFault, out_of_memory
from arena.runtime.briefing import Briefing

REQUEST_FD, REPLY_FD = 3, 4
"""The protocol's descriptors in a bot's process."""

MAX_REPLY = 32_768
HEADER = 4


class Confinement(Struct, array_like=True):
    """The first request: how the new process is to confine itself. No code of the bot has run yet."""

    folder: str
    memory_mb: int
    sandbox: bool


class Load(Struct, array_like=True):
    """The second request: import the bot, and seat it unless there is no briefing."""

    main_label: str
    briefing: Briefing | None


class Ready(Struct, array_like=True, tag="_ready"):
    game: Annotated[str, Meta(max_length=100)] = ""
    observes: bool = False
    returned_at: Annotated[str, Meta(max_length=300)] = ""


class Failed(Struct, array_like=True, tag="_failed"):
    kind: Literal["error", "illegal", "memory", "exit"]
    message: Annotated[str, Meta(max_length=1_000)]
    traceback: Annotated[str, Meta(max_length=5_000)] = ""


encode = msgspec.msgpack.Encoder().encode


def frame(message: object) -> bytes:
    """A reply."""
    body = encode(message)
    return len(body).to_bytes(HEADER) + body


PICKS = {place: frame(place) for place in range(128)}
"""The usual replies: a place in the list of legal actions."""
PLACES = {message: place for place, message in PICKS.items()}


def turn_request(earlier: Sequence[Event] | None, told: int, obs: Observation) -> bytes:
    """Ask for an action. The bot has `told` events of this round, and gets the rest.

    It is to observe `earlier` events and then those, or nothing at all if `earlier` is None.
    """
    return encode((earlier, told, obs.history[told:], astuple(obs)[2:]))


def events_request(events: Sequence[Event]) -> bytes:
    """Deliver events with no turn to take."""
    return encode((events, 0, (), None))


@cache
def request_decoder(game: AnyGame) -> "msgspec.msgpack.Decoder[Any]":
    events, fields = many(event_type(game)), tuple(observation_fields(game).values())
    request = GenericAlias(tuple, (union([events, None]), int, events, union([GenericAlias(tuple, fields), None])))
    return msgspec.msgpack.Decoder(request)


def unsendable(game: AnyGame, events: Sequence[Event], obs: Observation | None) -> str | None:
    """What a game has made that its own annotations do not allow, so that no bot could read it."""
    if obs is not None and type(obs) is not game.observation_type:
        return f"`observe` must return a {game.observation_type.__name__}"
    with contextlib.suppress(TypeError, OverflowError, msgspec.ValidationError):
        request_decoder(game).decode(turn_request(events, 0, obs) if obs else events_request(events))
        return None
    parts = [(repr(event), event, event_type(game)) for event in (*events, *(obs.history if obs else ()))]
    for name, kind in observation_fields(game).items() if obs else ():
        parts.append((f"obs.{name} = {getattr(obs, name)!r}", getattr(obs, name), kind))
    for label, value, kind in parts:
        try:
            msgspec.msgpack.decode(encode(value), type=kind)
        except (TypeError, OverflowError, msgspec.ValidationError) as error:
            return f"{label} does not fit its annotations ({error}); for cards of another kind, set `card_type`"
    return None


class Replies:
    """Reads what a bot sends, trusting none of it."""

    def __init__(self, action_types: tuple[type[Action], ...], memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._decode = msgspec.msgpack.Decoder(union([int, Ready, Failed, *action_types])).decode

    def ready(self, message: bytes) -> Ready:
        reply = self._read(message)
        if type(reply) is not Ready:
            raise BotFault("protocol", "it sent an action when none was due")
        return reply

    def action(self, message: bytes, legal: tuple[Action, ...]) -> Action:
        reply = self._read(message)
        if type(reply) is int and 0 <= reply < len(legal):
            return legal[reply]
        if not isinstance(reply, Action):
            raise BotFault("protocol", "it sent a message that is not an action")
        return reply

    def _read(self, message: bytes) -> object:
        try:
            reply = self._decode(message[HEADER:])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise BotFault("protocol", "it sent bytes that are not a message") from None
        if type(reply) is Failed:
            if reply.kind == "memory":
                raise out_of_memory(self._memory_mb, reply.message, reply.traceback)
            raise BotFault(reply.kind, reply.message, reply.traceback)
        return reply


replies = cache(Replies)
