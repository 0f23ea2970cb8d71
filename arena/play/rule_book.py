"""A game's rules and options, in words for a person. A game that has no such words is explained by its docstrings."""

import ast
import inspect
import re
import sys
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
from msgspec.inspect import BoolType, LiteralType, type_info

from arena.games import AnyGame
from arena.games.core.base import parts_of
from arena.games.core.words import spaced
from arena.text import one_line


class Option(NamedTuple):
    name: str
    about: str
    choices: dict[str, str]  # each value as it is typed, and what it means; texts may be empty

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


def rules(game: AnyGame) -> list[str]:
    """In paragraphs. Empty if the game gives no text."""
    if own := parts_of(game).presenter.rules:
        return list(own)
    texts = [getattr(inspect.getmodule(type(game)), "__doc__", None), type(game).__doc__]
    texts += [f"{spaced(kind.__name__).capitalize()}: {kind.__doc__}" for kind in game.action_types if kind.__doc__]
    return [_plain(part) for text in texts for part in re.split(r"\n\s*\n", text or "") if part.strip()]


def options(game: AnyGame) -> list[Option]:
    """The options that have only a few choices."""
    meanings, found = parts_of(game).presenter.meanings, []
    for field in msgspec.structs.fields(game.options_type):
        if isinstance(kind := type_info(field.type), LiteralType | BoolType):
            values = map(str, kind.values if isinstance(kind, LiteralType) else (True, False))
            choices = {value: meanings.get(field.name, {}).get(value, "") for value in values}
            found.append(Option(field.name, "" if field.name in meanings else _docstring(game, field.name), choices))
    return found


def chosen_options(game: AnyGame, chosen: Any) -> list[str]:
    """A line for each chosen value that the game explains."""
    values = [(one, str(getattr(chosen, one.name))) for one in options(game)]
    return [f"{one.title} {value}: {text}" for one, value in values if (text := one.choices.get(value) or one.about)]


def _docstring(game: AnyGame, option: str) -> str:
    """The string below an option's field. Python keeps it only in the source."""
    try:
        source = game.file.source if game.file else inspect.getsource(sys.modules[game.options_type.__module__])
    except (OSError, TypeError, KeyError):
        return ""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ClassDef) and node.name == game.options_type.__name__:
            for pair in pairwise(node.body):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))) if name == option:
                        return _plain(text)
    return ""


def _plain(text: str) -> str:
    return one_line(" ".join(text.replace("`", "").split()))
