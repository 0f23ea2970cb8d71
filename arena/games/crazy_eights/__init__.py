"""Crazy Eights: what a bot sees and what it may do."""

from arena.games import Action, Dealt, Event, Options, RoundEnded, RoundStarted
from arena.games.crazy_eights.types import Draw, Drew, Observation, Pass, Passed, Play, Played, TurnedUp, points

__all__ = [
    "Action",
    "Dealt",
    "Draw",
    "Drew",
    "Event",
    "Observation",
    "Options",
    "Pass",
    "Passed",
    "Play",
    "Played",
    "RoundEnded",
    "RoundStarted",
    "TurnedUp",
    "points",
]
