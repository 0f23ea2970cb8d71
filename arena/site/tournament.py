"""The data that the pages need about a tournament, read once and cached."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.referee.log import Log
from arena.referee.outcome import match_ending
from arena.text import one_line
from arena.tournament.results import store
from arena.tournament.results.by_bot import appearances_by_bot
from arena.tournament.results.database import NoResults
from arena.tournament.results.standings import Standings
from arena.tournament.results.statistics import SAMPLE_ROUNDS, Statistics, statistics
from arena.tournament.results.targets import Target, read_target

_RESERVED = ("assets", "api", "play", "upload", "con", "prn", "aux", "nul")


class Counts(NamedTuple):
    version: object
    sets: int
    statistics: Statistics
    charts: dict[str, bytes]  # SVG files by path


class Snapshot:
    def __init__(self, version: object, standings: Standings, sets: list[store.StoredSet]) -> None:
        self.version, self.standings, self.sets = version, standings, sets
        self.appearances = appearances_by_bot(standings, sets)
        self.by_slug = {slug(name): name for name in self.appearances}


class Tournament:
    def __init__(self, target: Target, folder_name: str) -> None:
        self.target, self.folder_name = target, folder_name
        self.name = one_line(target.config.path.stem if target.config else target.folder.resolve().name)
        self.snapshot: Snapshot | None = None  # None while there are no results
        self.counts: Counts | None = None  # may be older than the snapshot
        self._places: dict[str, list[int]] = {}

    def refresh(self) -> bool:
        """Read the results again if they have changed, and say whether they had."""
        old = self.snapshot
        try:
            with store.reading(self.target.folder) as results:
                version = results.version()
                if old and old.version == version:
                    return False
                self.snapshot = Snapshot(version, *self.target.read(results))
        except NoResults:
            self.snapshot = None
            return old is not None
        return True

    def count(self) -> bool:
        """Update the statistics and charts to match the snapshot, and return whether they were out of date."""
        now = self.snapshot
        if now is None or (self.counts and self.counts.version == now.version):
            return False
        from arena.reports.charts import chart  # matplotlib is slow to import

        with store.reading(self.target.folder) as results:
            found = statistics(results, now.standings, now.sets, SAMPLE_ROUNDS)
        charts = {f"charts/{one.key}.svg": chart(one, "svg") for one in found.figures}
        self.counts = Counts(now.version, len(now.sets), found, charts)
        return True

    def log(self, match_id: str) -> Log:
        with store.reading(self.target.folder) as results:
            return results.log(match_id)

    def places(self, match_ids: Iterable[str]) -> dict[str, list[int]]:
        """Each seat's finishing place, by match. Only a log has them, so they are remembered."""
        with store.reading(self.target.folder) as results:
            for match_id in match_ids:
                if match_id not in self._places:
                    self._places[match_id] = match_ending(results.log(match_id)).places
        return self._places

    def has_match(self, match_id: str) -> bool:
        with store.reading(self.target.folder) as results:
            if results.has_match(match_id):
                return True
        # If it counts and the store cannot find it, `log` names the damage.
        sets = self.snapshot.sets if self.snapshot else []
        return any(match.id == match_id for stored in sets for match in stored.tally.matches)


def read_tournaments(paths: Sequence[Path]) -> list[Tournament]:
    """A single tournament is at the site's root. Several get a folder each."""
    targets = list({target.folder.resolve(): target for target in map(read_target, paths)}.values())
    tournaments: list[Tournament] = []
    for target in targets:
        tournament = Tournament(target, "")
        if len(targets) > 1:
            name = _plain(tournament.name)
            while name in _RESERVED or any(other.folder_name == f"{name}/" for other in tournaments):
                name += f"-{len(tournaments) + 1}"
            tournament.folder_name = f"{name}/"
        tournament.refresh()
        tournaments.append(tournament)
    return tournaments


def slug(name: str) -> str:
    """A file name for a bot that is safe anywhere, and differs between names that differ only in case."""
    return f"{_plain(name)}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40] or "x"
