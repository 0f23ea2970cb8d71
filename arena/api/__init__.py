"""Card Arena from Python: check, compare and review bots, play matches and tournaments, read results."""

from dataclasses import dataclass

from arena.api._check import CheckedGame, CheckReport, Problem, check
from arena.api._compare import Comparison, compare
from arena.api._env import Env
from arena.api._matches import Match, Round, load_game, play_match, read_log
from arena.api._results import MatchEntry, Results, read_results, run_tournament
from arena.api._review import Review, review
from arena.checks.decisions import Decision
from arena.errors import ArenaError
from arena.games import IllegalAction
from arena.referee.log import Fault
from arena.reports.tables.table import Table
from arena.results.standings import Row as Standing

# pandas names its columns after a dataclass's fields. These stay Structs too, since programs give them to msgspec.
for _record in (Fault, Standing):
    dataclass(_record, init=False, repr=False, eq=False, match_args=False)
del Fault.__dataclass_fields__["cause"]  # its parts are no column

__all__ = [
    "ArenaError",
    "CheckReport",
    "CheckedGame",
    "Comparison",
    "Decision",
    "Env",
    "Fault",
    "IllegalAction",
    "Match",
    "MatchEntry",
    "Problem",
    "Results",
    "Review",
    "Round",
    "Standing",
    "Table",
    "check",
    "compare",
    "load_game",
    "play_match",
    "read_log",
    "read_results",
    "review",
    "run_tournament",
]
