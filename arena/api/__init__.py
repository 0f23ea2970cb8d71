"""Card Arena from Python: play matches, run tournaments, read their results, and step through rounds."""

from arena.api._env import Env
from arena.api._matches import Match, Round, load_game, play_match, read_log
from arena.api._results import MatchEntry, Results, read_results, run_tournament
from arena.errors import ArenaError
from arena.games import IllegalAction
from arena.referee.log import Fault
from arena.tools.decisions import Decision
from arena.tournament.results.standings import Row as Standing

__all__ = [
    "ArenaError",
    "Decision",
    "Env",
    "Fault",
    "IllegalAction",
    "Match",
    "MatchEntry",
    "Results",
    "Round",
    "Standing",
    "load_game",
    "play_match",
    "read_log",
    "read_results",
    "run_tournament",
]
