"""The rules of each game. Nothing here touches a file, a clock, a process or global randomness."""

import importlib

from arena.errors import InputError
from arena.games.base import AnyGame
from arena.text import suggestion

BUILT_IN = ("gofish", "holdem")


def find_game(name: str) -> AnyGame:
    """The game called `name`, or by its title: `gofish`, `Go Fish`."""
    if name in BUILT_IN:
        game: AnyGame = importlib.import_module(f"arena.games.{name}.game").GAME
        return game
    for game in map(find_game, BUILT_IN):
        if _letters(name) in (_letters(game.name), _letters(game.title)):
            return game
    raise InputError(f"unknown game {name!r}; {suggestion(name.lower(), BUILT_IN)}")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
