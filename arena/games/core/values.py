"""The base classes of every game's options, observations, events and actions."""

import zlib
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING, Any, Generic

import msgspec
from msgspec.structs import astuple

from arena.cards import Card, Rank, Suit

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    CardT = TypeVar("CardT", default=Card)
else:
    from typing import TypeVar

    CardT = TypeVar("CardT")


class Value(msgspec.Struct, frozen=True, gc=False):
    """An immutable record that has the same hash in every process."""

    def __hash__(self) -> int:
        fields = astuple(self)
        plain = _INTEGERS.issuperset(map(type, fields))
        return hash((_salt(type(self)), fields if plain else _integers(fields)))


_INTEGERS = frozenset({int, bool, Card, Rank, Suit})


@cache
def _salt(kind: type) -> int:
    return zlib.crc32(kind.__name__.encode())


def _integers(value: object) -> object:
    """Python hashes strings with a salt and None by its address, so put integers in their place."""
    if isinstance(value, tuple):
        return tuple(map(_integers, value))
    if isinstance(value, str):
        return zlib.crc32(value.encode(errors="replace"))
    if isinstance(value, Enum) and type(value) not in _INTEGERS:
        return _integers(value.name)
    return -1 if value is None else value


class Options(Value, frozen=True, forbid_unknown_fields=True):
    """A game's options. Every field has a default; `__post_init__` raises ValueError for a bad combination."""


class Action(Value, frozen=True, array_like=True, tag=True, forbid_unknown_fields=True):
    """What a bot answers on its turn."""


class Event(Value, frozen=True, array_like=True, tag=True):
    """Something that happened, as one seat saw it."""


class RoundStarted(Event, frozen=True):
    """A round begins. Rounds count from 0."""

    round: int


class Dealt(Event, Generic[CardT], frozen=True):
    """This seat was dealt its hand. No other seat is told."""

    seat: int
    cards: tuple[CardT, ...]


class RoundEnded(Event, frozen=True):
    """The round is over, with these payoffs by seat."""

    payoffs: tuple[int, ...]


class Observation(Value, frozen=True):
    """Everything that a seat knows when it is its turn."""

    # These two come first because they are not sent each turn: a bot's process already has them.
    history: tuple[Event, ...]
    """This round's events, as this seat saw them."""
    options: Any
    """The game's options, as attributes."""

    seat: int
    round: int
    """The round's number, from 0."""
    hand: tuple[Card, ...]
    legal: tuple[Action, ...]
    """Legal actions; never empty."""

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.__struct_fields__[2:])
        return f"{type(self).__name__}({shown}, options={self.options!r}, history=<{len(self.history)} events>)"
