"""Playing one match, and reading its log."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from arena.api._bots import GivenBot, PathLike, count_of, factory_for, lineup_of
from arena.checks.decisions import Decision, decisions
from arena.config.config_file import seed_or_new
from arena.config.game_files import callers_game
from arena.config.lineup import single_match, terms_for
from arena.errors import check_number
from arena.files import replacing
from arena.games import Action, Event
from arena.limits import Isolation
from arena.referee.log import MAX_ROUNDS, Fault, Log
from arena.referee.outcome import MatchEnding, match_ending
from arena.referee.replay import Bookmarks, replay
from arena.reports.commentary import narrate
from arena.reports.export import json_pieces
from arena.reports.tables.table import Table, TableName
from arena.results import targets
from arena.results.logs import Logs, LoneLog


class Round(NamedTuple):
    """One round of a match."""

    actions: tuple[Action, ...]
    payoffs: tuple[int, ...]


class Match:
    """A match that was played. `bots`, `payoffs` and `output` are indexed by seat."""

    id: str
    game: str
    options: Any
    bots: tuple[str, ...]
    payoffs: tuple[int, ...]
    """Each seat's total over all rounds."""
    output: tuple[str, ...]
    """What each bot printed."""
    faults: tuple[Fault, ...]
    teams: tuple[tuple[int, ...], ...]
    """The seats of each team. Empty if every seat played for itself."""

    def __init__(self, log: Log, in_its_set: Callable[[], Logs] | None = None) -> None:
        self._logs = in_its_set or partial(LoneLog, log)
        self._log, self.id, self.game, self.options = log, log.id, log.game, log.options
        self.bots, self.payoffs, self.output = tuple(log.bots), tuple(log.payoffs), tuple(log.output)
        self.faults, self.teams = tuple(log.faults), log.teams
        self._bookmarks = Bookmarks(len(log.rounds))
        self._seen: dict[tuple[int, int | None], tuple[Event, ...]] = {}  # the latest round's events, for each viewer

    @property
    def rounds(self) -> tuple[Round, ...]:
        """Every round, in order."""
        return self._rounds

    @cached_property
    def _rounds(self) -> tuple[Round, ...]:
        return tuple(Round(tuple(one.actions), one.payoffs) for one in self._log.rounds)

    def events(self, round: int, seat: int | None = None) -> tuple[Event, ...]:
        """A round's events as one seat saw them, or with nothing hidden."""
        self._check(round, seat)
        if (round, seat) not in (seen := self._seen):
            states, viewers = replay(self._log, None, round, self._bookmarks), (None, *range(len(self.bots)))
            seen = self._seen = {(round, viewer): state.seen(viewer) for state in states for viewer in viewers}
        return seen[round, seat]

    def decisions(self, seat: int | None = None) -> Iterator[Decision]:
        """Each turn that a bot was asked to take, with what it saw and what was played."""
        self._check(None, seat)
        return decisions(self._log, seat)

    def table(self, name: TableName) -> Table:
        """A row for each of the `rounds` and seats, or for each of the `decisions`."""
        return Table(name, self._logs())

    def commentary(self, round: int | None = None, seat: int | None = None) -> str:
        """What `arena replay` prints."""
        self._check(round, seat)
        return "\n".join(narrate(self._log, round, seat, self._bookmarks, lambda: self._ending))

    @cached_property
    def _ending(self) -> MatchEnding:
        return match_ending(self._log)

    def save(self, path: PathLike) -> None:
        """Export the log, for `read_log` and the commands."""
        with replacing(Path(path)) as stream:
            stream.writelines(map(str.encode, json_pieces(self._log)))

    def _check(self, round: int | None, seat: int | None) -> None:
        check_number("round", round, len(self._log.rounds))
        check_number("seat", seat, len(self.bots))

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {payoff}" for name, payoff in zip(self.bots, self.payoffs, strict=True))
        return f"<Match {self.id}: {self.game}, rounds={len(self._log.rounds)}, faults={len(self.faults)}; {scores}>"


def play_match(
    bots: Sequence[GivenBot],
    *,
    game: PathLike | None = None,
    rounds: int = 100,
    options: Mapping[str, object] | None = None,
    seed: int | str | None = None,
    isolation: Isolation | None = None,
) -> Match:
    """Play one match, with seats or teams in the order given. By default, the game is the one that the bots name.

    A path runs in `isolation`, by default the strongest that the machine has. A class runs in this process.
    """
    rounds = count_of("rounds", rounds, MAX_ROUNDS)
    lineup = lineup_of(bots)
    with factory_for(lineup, isolation) as factory:
        terms = terms_for(factory, lineup, None if game is None else str(game), options or {}, rounds, rounds)
        return Match(single_match(factory, lineup, terms, seed_or_new(seed)))


def read_log(path: PathLike, *, game: PathLike | None = None) -> Match:
    """Read an exported log. If its game came from a file, `game` is that file."""
    return Match(targets.read_log(Path(path), [] if game is None else [Path(game)]))


def load_game(path: PathLike) -> str:
    """Run a game's file, and return the game's name. Its types can then be imported from `arena.games.<name>`.

    A path that is not found from the working directory is tried from the folder of the file that calls this.
    """
    return callers_game(Path(path), sys._getframe(1)).name
