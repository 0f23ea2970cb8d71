"""The games, and all that is needed to write one. Rules touch no file, clock, process or global randomness."""

from arena.games.core.base import AnyGame as AnyGame
from arena.games.core.base import Game, Round, Shuffle
from arena.games.core.base import IllegalAction as IllegalAction
from arena.games.core.catalog import BUILT_IN as BUILT_IN
from arena.games.core.catalog import find_game as find_game
from arena.games.core.scene import Counter, Pile, Scene, pile, spell
from arena.games.core.values import Action, Dealt, Event, Observation, Options, RoundEnded, RoundStarted, Value

__all__ = [
    "Action",
    "Counter",
    "Dealt",
    "Event",
    "Game",
    "Observation",
    "Options",
    "Pile",
    "Round",
    "RoundEnded",
    "RoundStarted",
    "Scene",
    "Shuffle",
    "Value",
    "pile",
    "spell",
]
