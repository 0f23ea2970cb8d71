"""Go Fish: what a bot sees and what it may do."""

from arena.games import Action, Dealt, Event, RoundEnded, RoundStarted
from arena.games.gofish.types import Ask, Asked, Drew, Laid, Observation, Options

__all__ = [
    "Action",
    "Ask",
    "Asked",
    "Dealt",
    "Drew",
    "Event",
    "Laid",
    "Observation",
    "Options",
    "RoundEnded",
    "RoundStarted",
]
