"""The protocol between the referee and a bot's process: one message each way per turn.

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

from arena.games import Action, AnyGame, Event, Observation
from arena.games.core.schema import event_type, many, observation_fields, union
from arena.runtime.base import Briefing, Ready
from arena.runtime.faults import BotFault, Place

REQUEST_FD, REPLY_FD = 3, 4  # the protocol's file descriptors in a bot's process

MAX_REPLY = 32_768
MAX_TEXT = 1_000
HEADER = 4


class Load(Struct, array_like=True):
    main_label: str
    briefing: Briefing | None
    has_cells: bool = False  # then the referee may ask which cell is too slow


class Failed(Struct, array_like=True, tag="_failed"):
    kind: Literal["error", "illegal", "memory", "exit"]
    problem: Annotated[str, Meta(max_length=MAX_TEXT)]
    place: Place | None = None
    advice: Annotated[str, Meta(max_length=MAX_TEXT)] = ""
    traceback: Annotated[str, Meta(max_length=5_000)] = ""
    excused: bool = False


class Answers(Struct, array_like=True, tag="_answers"):
    """From a process that serves several matches; see `shared_wire.py`."""

    each: msgspec.Raw


encode = msgspec.msgpack.Encoder().encode


def failed(fault: BotFault) -> Failed:
    cause = fault.cause
    problem, advice = cause.problem[:MAX_TEXT], cause.advice[:MAX_TEXT]
    return Failed(fault.kind, problem, cause.place, advice, fault.traceback, fault.excused)  # type: ignore[arg-type]


def frame(message: object) -> bytes:
    """Encode a reply, with its length in front."""
    body = encode(message)
    return len(body).to_bytes(HEADER) + body


PICKS = {place: frame(place) for place in range(128)}  # the usual replies: an index into the legal actions


def turn_request(earlier: Sequence[Event] | None, told: int, obs: Observation, deadline: float = 0.0) -> bytes:
    """`deadline` is when the bot's `match_seconds` run out, in CPU seconds since it loaded."""
    return encode((earlier, told, obs.history[told:], astuple(obs)[2:], deadline))


def events_request(events: Sequence[Event], deadline: float = 0.0) -> bytes:
    return encode((events, 0, (), None, deadline))


def request_types(game: AnyGame) -> tuple[Any, ...]:
    events, fields = many(event_type(game)), tuple(observation_fields(game).values())
    return union([events, None]), int, events, union([GenericAlias(tuple, fields), None]), float


@cache
def request_decoder(game: AnyGame) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(GenericAlias(tuple, request_types(game)))


def unsendable(game: AnyGame, events: Sequence[Event], obs: Observation | None) -> str | None:
    """Describe an event or observation that does not match the game's annotations, so that no bot could read it."""
    if obs is not None and type(obs) is not game.observation_type:
        return f"`observe` must return a {game.observation_type.__name__}"
    with contextlib.suppress(TypeError, OverflowError, msgspec.ValidationError):
        request_decoder(game).decode(turn_request(events, 0, obs) if obs else events_request(events))
        return None
    parts = [(repr(event), event, event_type(game)) for event in (*events, *(obs.history if obs else ()))]
    if obs:
        for name, kind in observation_fields(game).items():
            parts.append((f"obs.{name} = {getattr(obs, name)!r}", getattr(obs, name), kind))
    for label, value, kind in parts:
        try:
            msgspec.msgpack.decode(encode(value), type=kind)
        except (TypeError, OverflowError, msgspec.ValidationError) as error:
            return f"{label} does not fit its annotations ({error}); for cards of another kind, set `card_type`"
    return None


class PythonRuntime:
    """The referee's side of the protocol. It trusts nothing that a bot sends."""

    turn_request = staticmethod(turn_request)
    events_request = staticmethod(events_request)
    _most = MAX_REPLY

    def __init__(self, action_types: tuple[type[Action], ...], memory_mb: int) -> None:
        self.picks = {message: place for place, message in PICKS.items()}
        self._memory_mb = memory_mb
        self._decode = msgspec.msgpack.Decoder(union([int, Ready, Failed, Answers, *action_types])).decode

    def is_whole(self, message: bytes) -> bool:
        if len(message) < HEADER:
            return False
        size = HEADER + int.from_bytes(message[:HEADER])
        if size > self._most or len(message) > size:
            raise BotFault("protocol", "it sent bytes that are not a message")
        return len(message) == size

    def unfinished(self, message: bytes) -> BotFault:
        return BotFault("protocol", "it sent only part of a message")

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
            raise self._fault(reply)
        return reply

    def _fault(self, reply: Failed) -> BotFault:
        lead = f"it went over memory_mb ({self._memory_mb} MB): " if reply.kind == "memory" else ""
        return BotFault(
            reply.kind,
            lead + reply.problem,
            reply.place,
            reply.advice,
            traceback=reply.traceback,
            excused=reply.excused,
        )


python_runtime = cache(PythonRuntime)
