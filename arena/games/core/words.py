"""Actions as people type and read them, for any game: the action's name, then its fields."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

import msgspec
from msgspec import inspect
from msgspec.structs import asdict, astuple

from arena.games.core.scene import face
from arena.games.core.values import Action, Dealt, Event, Observation, RoundEnded, RoundStarted, Value
from arena.text import listed, shorten


def label(value: Value) -> str:
    """`play 8♠ hearts`"""
    return " ".join([spaced(type(value).__name__), *(word(field) for field in astuple(value) if field is not None)])


def spaced(name: str) -> str:
    """`RaiseTo` as `raise to`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).lower()


def word(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(word, value))
    return label(value) if isinstance(value, Action) else face(value)


def describe(event: Event, names: Sequence[str]) -> str | None:
    """`Ann: bid 3`"""
    if isinstance(event, RoundStarted | RoundEnded):
        return None
    if isinstance(event, Dealt):
        return f"{names[event.seat]} is dealt {word(event.cards)}"
    fields = {name: value for name, value in asdict(event).items() if value is not None}
    who = f"{names[fields.pop('seat')]}: " if fields.get("seat") in range(len(names)) else ""
    return " ".join([who + spaced(type(event).__name__), *map(word, fields.values())])


def read_action(text: str, kinds: Sequence[type[Action]], obs: Observation) -> Action:
    """A name may be cut short or left out, if that leaves no doubt. Raises ValueError."""
    words = re.sub(r"[(),]", " ", text).split()
    typed = " ".join(words).lower()
    for action in obs.legal:
        if typed == label(action).lower():
            return action
    if typed and len(named := [one for one in obs.legal if typed == word(astuple(one)).lower()]) == 1:
        return named[0]
    found = {action: None for kind in kinds for rest in _after_name(words, kind) for action in _built(kind, rest)}
    choices = [action for action in found if action in obs.legal] or list(found)
    if len(choices) == 1:
        return choices[0]
    if choices:
        raise ValueError(f"that could be {listed(map(label, choices), 'or')}")
    raise ValueError(f"{shorten(text.strip(), 40)!r} is not a move; try {label(obs.legal[0])!r}")


def _after_name(words: list[str], kind: type[Action]) -> Iterable[list[str]]:
    name = kind.__name__.lower()
    for used in range(len(words) + 1):
        if name.startswith("".join(words[:used]).lower()) and words:
            yield words[used:]


def _built(kind: type[Action], words: list[str]) -> Iterable[Action]:
    fields = msgspec.structs.fields(kind)
    if sum(field.required for field in fields) <= len(words) <= len(fields):
        try:
            yield kind(*(_value(one, inspect.type_info(field.type)) for one, field in zip(words, fields, strict=False)))
        except ValueError:
            return


def _value(text: str, info: inspect.Type) -> Any:
    match info:
        case inspect.UnionType(types=choices):
            for choice in choices:
                try:
                    return _value(text, choice)
                except ValueError:
                    continue
        case inspect.EnumType(cls=kind) if hasattr(kind, "parse"):
            return kind.parse(text)
        case inspect.EnumType(cls=kind):
            members: Iterable[Enum] = kind
            return _only(text, members)
        case inspect.LiteralType(values=choices):
            return _only(text, choices)
        case inspect.BoolType():
            return _only(text, (True, False))
        case inspect.IntType() if len(text) < 19:
            return int(text)
        case inspect.StrType():
            return text
    raise ValueError(text)


def _only(text: str, choices: Iterable[object]) -> object:
    (choice,) = (one for one in choices if face(one).lower() == text.lower())
    return choice
