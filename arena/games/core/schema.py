"""The types of everything that a game sends, read from its annotations. So a game needs no serialising code."""

import operator
from collections.abc import Iterator, Sequence
from functools import reduce
from types import GenericAlias
from typing import Any

import msgspec
from msgspec import inspect

from arena.games.core.base import AnyGame
from arena.games.core.values import Action, Dealt, Event, Value

_PLAIN = (
    *(inspect.IntType, inspect.FloatType, inspect.StrType, inspect.BoolType),
    *(inspect.NoneType, inspect.LiteralType, inspect.EnumType),
)
_ADVICE = "use int, float, str, bool, None, a card, an Enum, a Value, or a tuple[..., ...] or union of those"


def union(types: Sequence[Any]) -> Any:
    return reduce(operator.or_, types)


def many(kind: Any) -> Any:
    return GenericAlias(tuple, (kind, ...))


def event_type(game: AnyGame) -> Any:
    return union([Dealt[game.card_type] if kind is Dealt else kind for kind in game.event_types])  # type: ignore[name-defined]


def observation_fields(game: AnyGame) -> dict[str, Any]:
    """The types of the observation's fields that are sent to a bot, in order."""
    fields = {field.name: field.type for field in msgspec.structs.fields(game.observation_type)[2:]}
    return fields | {"hand": many(game.card_type), "legal": many(union(game.action_types))}


def flaw(game: AnyGame) -> tuple[type, str] | None:
    """Find a class whose values cannot be sent and read back unchanged. Return it with the reason."""
    cls: type = type(game)
    try:
        if any(_type_problems(inspect.type_info(game.card_type), set())):
            return cls, f"has a `card_type` that cannot be sent to a bot; {_ADVICE}"
        for cls in (game.options_type, *game.action_types, *game.event_types, game.observation_type):
            if cls is game.observation_type:
                fields = observation_fields(game)
            else:
                fields = {} if cls is Dealt else {field.name: field.type for field in msgspec.structs.fields(cls)}
            for name, kind in fields.items():
                for advice in _type_problems(inspect.type_info(kind), set()):
                    return cls, f"has a field `{name}` whose type cannot be sent to a bot; {advice}"
        cls = type(game)
        msgspec.msgpack.Decoder(event_type(game))
    except (TypeError, NameError) as error:
        return cls, f"has a type that cannot be sent to a bot: {error}"
    return None


def _type_problems(info: inspect.Type, seen: set[type]) -> Iterator[str]:
    parts: Sequence[inspect.Type] = ()
    match info:
        case inspect.UnionType(types=parts) | inspect.TupleType(item_types=parts):
            pass
        case inspect.VarTupleType(item_type=part) | inspect.Metadata(type=part):
            parts = (part,)
        case inspect.StructType(cls=cls) if cls in (Action, Event):
            yield "list the kinds that it can be, as in `Bet | Check`"
        case inspect.StructType(cls=cls) if isinstance(cls, type) and issubclass(cls, Value):
            parts = [] if cls in seen else [field.type for field in info.fields]
            seen.add(cls)
        case _ if not isinstance(info, _PLAIN):
            yield _ADVICE
    for part in parts:
        yield from _type_problems(part, seen)
