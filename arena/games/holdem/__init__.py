"""Texas Hold'em: what a bot sees, what it may do, and how to judge a hand."""

from arena.games import Action, Dealt, Event, RoundEnded, RoundStarted
from arena.games.holdem.hands import ALL_HANDS
from arena.games.holdem.odds import Equities, equities, equity
from arena.games.holdem.ranges import Range
from arena.games.holdem.types import Acted, BoardDealt, Observation, Options, Street
from arena.games.poker.hands.evaluator import Category, Evaluation, evaluate
from arena.games.poker.types import Call, Check, Fold, Posted, RaiseTo, Returned, Shown, Won

__all__ = [
    "ALL_HANDS",
    "Acted",
    "Action",
    "BoardDealt",
    "Call",
    "Category",
    "Check",
    "Dealt",
    "Equities",
    "Evaluation",
    "Event",
    "Fold",
    "Observation",
    "Options",
    "Posted",
    "RaiseTo",
    "Range",
    "Returned",
    "RoundEnded",
    "RoundStarted",
    "Shown",
    "Street",
    "Won",
    "equities",
    "equity",
    "evaluate",
]
