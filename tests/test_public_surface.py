"""What the user docs show is promised, and `public_surface.txt` lists it. Other names may change freely.

To add what the docs now show: python -m tests.test_public_surface
Remove a line only together with an entry in the changelog.
"""

import importlib
import inspect
import re
from contextlib import closing
from enum import Enum
from pathlib import Path
from typing import NamedTuple
from unittest.mock import Mock

import click
import pytest

from arena import Player
from arena.botfiles.manifest import Manifest
from arena.cli import main
from arena.config.config_file import KEYS
from arena.games import BUILT_IN
from arena.limits import Limits
from arena.rl import gymnasium_env, pettingzoo_env
from arena.server.app import make_app
from arena.server.contest.routes import contest_routes
from arena.server.play_routes import play_routes
from arena.terms import OwnTerms
from tests.support.tables import ROOT

PROMISED = Path(__file__).with_name("public_surface.txt")
MODULES = ["arena", "arena.api", "arena.cards", "arena.games", "arena.testing", *(f"arena.games.{n}" for n in BUILT_IN)]
MODULES += ["arena.games.poker", "arena.prompts", "arena.rl", "arena.search"]
# The docs use these words, but for something else.
NOT_MEANT = {"Fault.cause", "Game.file", "Game.digest", "Poker.file", "Poker.digest", "Poker.round_type", "Round.apply"}


class Name(NamedTuple):
    line: str
    patterns: tuple[str, ...]  # a page shows the name if its code has them all


def word(text):
    return rf"(?<![\w-]){re.escape(text)}(?![\w-])"


def call_with(called, place):
    """A call that has an argument at this place."""
    return rf"{word(called)}\(([^,=)\n]*,){{{place}}}[^,=)\n]+[,)]"


def arguments(path, function, called):
    parameters = inspect.signature(function).parameters.values()
    for place, one in enumerate(one for one in parameters if one.name != "self"):
        where = "by name" if one.kind is one.KEYWORD_ONLY else f"at {place}"
        line = f"{path}({one.name} {where}{', optional' if one.default is not one.empty else ''})"
        yield Name(line, (word(called), f"{word(one.name)}|{call_with(called, place)}"))


def members(path, cls):
    """The docs often give an object's fields without naming its class, as in `obs.pot`."""
    own = [base for base in cls.__mro__ if base.__module__.startswith("arena.")]
    names = {name for base in own for name in (*vars(base), *vars(base).get("__annotations__", ()))}
    names |= {*cls.__members__} if issubclass(cls, Enum) and len(cls) < 20 else set()
    cards = {*cls.__members__} if cls.__name__ == "Card" else set()
    for name in sorted(names - cards):
        member = getattr(cls, name, None)
        if name == "__init__" and cls.__name__ in ("Env", "Deck", "Round"):
            yield from arguments(path, member, cls.__name__)
        elif not name.startswith("_") and f"{cls.__name__}.{name}" not in NOT_MEANT:
            # An enumeration's members are shown by example, as in "`TWO` to `ACE`".
            yield Name(f"{path}.{name}", (word(cls.__name__ if isinstance(member, Enum) else name),))
            yield from arguments(f"{path}.{name}", member, name) if inspect.isroutine(member) else ()
    for place, name in enumerate(getattr(cls, "__match_args__", ())):
        named = rf"{word(cls.__name__)}\((\(\)|[^)\n])*{word(name)}"
        yield Name(f"{path} has {name} at {place}", (f"{named}|{call_with(cls.__name__, place)}",))


def commands(command, words):
    called = word(words.split()[-1])
    yield Name(words, (called,))
    for place, parameter in enumerate(command.params):
        if not isinstance(parameter, click.Option):
            yield Name(f"{words} argument {place}", (called,))
            continue
        for flag in parameter.opts:
            yield Name(f"{words} {flag}", (called, word(flag)))
            for choice in getattr(parameter.type, "choices", ()):
                yield Name(f"{words} {flag} {choice}", (called, word(flag), word(choice)))
    for name, one in getattr(command, "commands", {}).items():
        yield from commands(one, f"{words} {name}")


def environments():
    """Their classes are private. These members are what they add to their libraries' interfaces."""
    for make, names in ((gymnasium_env, ("action_masks", "encoding", "seat")), (pettingzoo_env, ("encoding",))):
        with closing(make("gofish", bots={1: Player})) as env:
            for name in names:
                if hasattr(env, name):
                    yield Name(f"arena.rl.{make.__name__}().{name}", (word(make.__name__), word(name)))


def keys():
    for title, names in (
        ("config key ", KEYS),
        ("config key bots.", OwnTerms.__struct_fields__),
        ("config key limits.", Limits.__struct_fields__),
        ("bot.yaml key ", Manifest._fields),
    ):
        yield from (Name(title + name, (word(name),)) for name in names)


def routes():
    app = make_app(None, [*play_routes(None, None, None), *contest_routes(Mock(), Mock(), print)], None, print)
    for route in app.routes:
        pattern = r"(?m)(^|`|\$site)" + re.sub(r"\{.*?\}", r"\\S*", route.path) + r"(?![\w/])"
        yield from (Name(f"{method} {route.path}", (pattern,)) for method in sorted(route.methods - {"HEAD"}))


def surface():
    """All that a user could reach, whether it is promised or not."""
    seen = set()
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            yield Name(path, (word(name),))
            if value not in seen and (inspect.isfunction(value) or inspect.isclass(value)):
                seen.add(value)
                yield from members(path, value) if inspect.isclass(value) else arguments(path, value, name)
    yield from (*environments(), *commands(main, "$ arena"), *keys(), *routes())


def shown(names, root=ROOT):
    """The lines of those names that the user docs have in code, whether in a block or between backticks."""
    pages = [root / "README.md", *(page for page in root.glob("docs/*.md") if page.name != "architecture.md")]
    codes = ["\n".join(re.findall(r"(?s)```.*?```|`.*?`", page.read_text("utf-8"))) for page in pages]
    return {name.line for name in names if any(all(re.search(one, code) for one in name.patterns) for code in codes)}


def promised():
    return {*PROMISED.read_text("utf-8").splitlines()}


@pytest.fixture(scope="module")
def names():
    return list(surface())


@pytest.fixture(scope="module")
def in_the_docs(names):
    return shown(names)


def test_nothing_that_was_promised_is_gone(names):
    assert sorted(promised() - {name.line for name in names}) == []


def test_all_that_the_docs_show_is_promised(in_the_docs):
    assert sorted(in_the_docs - promised()) == []


def test_the_docs_show_all_that_is_promised(in_the_docs):
    assert sorted(promised() - in_the_docs) == []


if __name__ == "__main__":
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(promised() | shown(list(surface())))), "utf-8")
