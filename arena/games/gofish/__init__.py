"""Go Fish: what a bot sees and what it may do."""

from arena.games.gofish.types import Ask, Asked, Drew, Laid, Observation, Options
from arena.games.values import Action, Dealt, Event, RoundEnded, RoundStarted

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
