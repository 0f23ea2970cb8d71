"""The protocol between the referee and a Python bot's process.

Messages are MessagePack. A bot's replies start with their length in four bytes, so that the referee can refuse a
long one unread, and they are decoded against a schema.

A list of turns goes out, each with the number of its seat, and their answers come back. After `SLICE` the process
sends the answers that it has, and waits to be told to go on. So the referee measures each slow decision by itself.

Between two turns the process writes `MARK` where it prints. That tells the referee which match printed what, and which
one crashed or is stuck. A bot that forges marks can only move blame among its own matches.
"""

import contextlib
from collections.abc import Sequence
from functools import cache
from types import GenericAlias
from typing import Annotated, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple

from arena.games import Action, AnyGame, Event, Observation
from arena.games.core.schema import event_type, many, observation_fields, union
from arena.runtime.base import Briefing, Ready
from arena.runtime.faults import BotFault, Place
from arena.runtime.python.compiled import Compiled

REQUEST_FD, REPLY_FD = 3, 4  # the protocol's file descriptors in a bot's process

MAX_REPLY = 32_768  # for each seat
MAX_TEXT = 1_000
HEADER = 4
MOST_MATCHES = 64
SLICE = 0.001

_NOT_AN_ACTION = "it sent a message that is not an action"
_NONE_WAS_DUE = "it sent an action when none was due"

T = TypeVar("T")


class Compile(Struct, array_like=True, tag=True):
    """Answer with `Compiled`, and run none of the bot's code."""


class Load(Struct, array_like=True, tag=True):
    """Load the bot, and make the Player of the seat with this number."""

    main_label: str
    briefing: Briefing | None
    number: int = 0
    shared: bool = False  # whether other seats will follow
    has_cells: bool = False  # then the referee may ask which cell is too slow
    compiled: Compiled = Compiled()


class Sit(Struct, tag=True):
    """Make a new Player for another match on the same terms."""

    number: int
    seat: int
    seed: str


class Together(Struct, Generic[T], tag=True):
    """Answer these turns in one call of `act_many`."""

    turns: T


class GoOn(Struct, tag=True):
    late: float  # CPU seconds since the turns were sent, by which their deadlines move


class Where(Struct, tag=True):
    """Say at which line `act` last returned."""

    number: int


class Failed(Struct, array_like=True, tag="_failed"):
    kind: Literal["error", "illegal", "memory", "exit"]
    problem: Annotated[str, Meta(max_length=MAX_TEXT)]
    place: Place | None = None
    advice: Annotated[str, Meta(max_length=MAX_TEXT)] = ""
    traceback: Annotated[str, Meta(max_length=5_000)] = ""
    excused: bool = False


class Answers(Struct, Generic[T], array_like=True, tag="_answers"):
    """For several turns. A single answer is sent bare."""

    each: T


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
PLACES = {message: place for place, message in PICKS.items()}


def turn_request(
    number: int, obs: Observation | None, earlier: Sequence[Event] | None, told: int, deadline: float = 0.0
) -> tuple[object, ...]:
    """`deadline` is when the seat's `match_seconds` run out, in the process's CPU seconds since it loaded."""
    if obs is None:
        return number, earlier, 0, (), None, deadline
    return number, earlier, told, obs.history[told:], astuple(obs)[2:], deadline


@cache
def request_decoder(game: AnyGame) -> "msgspec.msgpack.Decoder[Any]":
    events, fields = many(event_type(game)), GenericAlias(tuple, tuple(observation_fields(game).values()))
    turns = many(GenericAlias(tuple, (int, union([events, None]), int, events, union([fields, None]), float)))
    return msgspec.msgpack.Decoder(union([turns, Together[turns], Sit, GoOn, Where]))  # type: ignore[valid-type]


def unsendable(game: AnyGame, events: Sequence[Event], obs: Observation | None) -> str | None:
    """Describe an event or observation that does not match the game's annotations, so that no bot could read it."""
    if obs is not None and type(obs) is not game.observation_type:
        return f"`observe` must return a {game.observation_type.__name__}"
    with contextlib.suppress(TypeError, OverflowError, msgspec.ValidationError):
        request_decoder(game).decode(encode([turn_request(0, obs, events, 0)]))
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

    def __init__(self, action_types: tuple[type[Action], ...], memory_mb: int, seats: int = 1) -> None:
        self._memory_mb, self._most = memory_mb, seats * MAX_REPLY
        answer = [Annotated[int, Meta(ge=0)], Failed, None, *action_types]
        several = Answers[many(union(answer))]  # type: ignore[misc, valid-type]
        self._decode = msgspec.msgpack.Decoder(union([*answer, Ready, Compiled, several])).decode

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
        reply = self.read(message)
        if type(reply) is not Ready:
            raise BotFault("protocol", _NONE_WAS_DUE)
        return reply

    def answers(self, message: bytes, asked: Sequence[Observation | None]) -> list[Action | BotFault | None]:
        """For the first of the turns. `asked` has None for those that need no action."""
        reply = self.read(message)
        each = reply.each if type(reply) is Answers else (reply,)
        if 0 < len(each) <= len(asked):
            try:
                return [
                    obs.legal[one] if type(one) is int and obs is not None else self._other(one, obs)
                    for one, obs in zip(each, asked, strict=False)
                ]
            except IndexError:
                pass
        raise BotFault("protocol", _NOT_AN_ACTION)

    def _other(self, answer: object, obs: Observation | None) -> Action | BotFault | None:
        if type(answer) is Failed:
            return self._fault(answer)
        if obs is None:
            if answer is not None:
                raise BotFault("protocol", _NONE_WAS_DUE)
            return None
        if not isinstance(answer, Action):
            raise BotFault("protocol", _NOT_AN_ACTION)
        return answer

    def read(self, message: bytes) -> object:
        """Any reply. Raises BotFault."""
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
