"""Running a tournament, and reading its results folder."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.api._bots import MAX_WORKERS, PathLike, count_of
from arena.api._matches import Match
from arena.config.config_file import config_from, read_config
from arena.reports import leaderboard, matches
from arena.reports.output.escaping import html_table
from arena.reports.tables.table import Table, TableName
from arena.results import store
from arena.results.logs import StoredLogs, stored_match
from arena.results.standings import Row, Standings
from arena.results.store import Counted
from arena.results.targets import read_standings, trust_games
from arena.tournament import run
from arena.tournament.planning import elsewhere
from arena.tournament.reporter import Reporter
from arena.yaml_tree import from_data


class MatchEntry(NamedTuple):
    """A summary of one match, as `Results.matches` lists it."""

    id: str
    bots: tuple[str, ...]
    payoffs: tuple[int, ...]
    faults: int


class Results:
    """A tournament's results at the time when they were read."""

    folder: Path
    game: str
    standings: tuple[Row, ...]
    """One row for each bot, best first, with the fields of `arena leaderboard --format json`."""
    excluded: dict[str, str]
    """Why each excluded bot was left out, by bot name."""
    settled: bool | None
    """With `settle`, whether all those places are known."""
    contenders: tuple[str, ...] | None
    """With `settle`, the bots that can still be in those places, best first."""

    def __init__(self, folder: Path, counted: Counted, standings: Standings) -> None:
        self._counted = counted
        self._standings, self.folder, self.game = standings, folder.absolute(), standings.plan.terms.game_name
        self.standings = tuple(standings.rows)
        self.excluded = {one.name: one.reason for one in standings.plan.excluded}
        self.settled = standings.settlement.settled if standings.settlement else None
        self.contenders = tuple(standings.settlement.contenders) if standings.settlement else None

    def matches(self, bot: str | None = None) -> list[MatchEntry]:
        """The matches that count towards the standings: all of them, or only one bot's."""
        self._counted.plan.require_entrant(bot)
        found = matches.entries(self._counted.sets(), bot, only_faults=False)
        return [MatchEntry(one["id"], tuple(one["bots"]), tuple(one["payoffs"]), one["faults"]) for one in found]

    def match(self, id: str) -> Match:
        """The match with this id, or the only one whose id starts with it."""
        if not isinstance(id, str):
            raise TypeError(f"a match's id is text, such as results.matches()[0].id, not {id!r}")
        with store.reading(self.folder) as results:
            log = results.log(id)
        return Match(log, partial(stored_match, self.folder, self._counted, log))

    def table(self, name: TableName) -> Table:
        """A row for each of the `rounds` and seats, or for each of the `decisions`, in the matches that count."""
        return Table(name, StoredLogs(self.folder, self._counted))

    def __str__(self) -> str:
        return leaderboard.as_markdown(self._standings)

    def __repr__(self) -> str:
        return f"<Results in {self.folder}: {self.game}, {len(self.standings)} bots>"

    def _repr_html_(self) -> str:
        return html_table(*leaderboard.table(self._standings))


def run_tournament(
    config: PathLike | Mapping[str, object],
    *,
    out: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """Play a tournament's remaining matches, as `arena run` does.

    `config` is a path, or a mapping with a config's keys. A mapping's paths start from the working directory, and
    its results go to `leaderboards/tournament` unless it says otherwise.
    """
    workers = None if workers is None else count_of("workers", workers, MAX_WORKERS)
    if isinstance(config, Mapping):
        read = config_from(from_data(config, "config"), Path("tournament"))
    else:
        read = read_config(Path(config))
    read = elsewhere(read, Path(out) if out else None)
    played = run.run_tournament(read, Reporter(), run.Flags(workers, scheduler))
    leaderboard.keep(played.standings, read.out)
    return Results(read.out, played.counted, played.standings)


def read_results(target: PathLike, *, trust: bool = False) -> Results:
    """Read a tournament's results. `target` is a config or a results folder.

    `trust` lets its game's file run, outside the sandbox, even if you have never run that file before.
    """
    trust_games([Path(target)], trust)
    return Results(*read_standings(Path(target)))
