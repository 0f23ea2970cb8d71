"""The data that the pages need about a tournament, read once and cached."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.coach.material import sets_by_bot
from arena.config.config_file import MAX_BYTES, config_from, privacy_and_out
from arena.config.entrants import Excluded
from arena.errors import InputError
from arena.files import read_text
from arena.referee.log import Log
from arena.referee.outcome import match_ending
from arena.referee.replay import Bookmarks
from arena.results import store
from arena.results.by_bot import Appearance, Notable, OwnRounds, appearances_by_bot, appearances_in, notable_rounds
from arena.results.finals import final_of, is_contest, origin_of
from arena.results.practice import open_sets, sets_to_review
from arena.results.statistics import SAMPLE_ROUNDS, Statistics, statistics
from arena.results.store import NoResults
from arena.results.tally import MatchSummary
from arena.results.targets import Target, read_target
from arena.site import leaderboard_page
from arena.site.match_lists import match_lists
from arena.site.reviews import Reviewed, Reviews
from arena.site.slugs import plain_name
from arena.site.slugs import slug as slug
from arena.text import one_line
from arena.yaml_tree import parse

_RESERVED = ("assets", "api", "play", "upload", "con", "prn", "aux", "nul")
_RESERVED_ON_A_LADDER = ("author", "start")
_BOOKMARKED = 4  # matches


class Counts(NamedTuple):
    version: object
    sets: int
    statistics: Statistics
    charts: dict[str, bytes]  # SVG files by path
    private: bool
    stamp: str  # for the charts' addresses; `version` is made from the secret, so no page may hold it


class Snapshot:
    def __init__(self, version: object, target: Target, results: store.Store, private: bool) -> None:
        standings, sets = target.read(results)
        self.version, self.standings, self.private = version, standings, private
        self.practice = standings.plan.keys.same_deals  # a late upload will meet the graded deals
        self.sets = open_sets(results, standings.plan, sets)
        """Those whose matches the pages list."""
        self.appearances = appearances_by_bot(standings, sets)
        self.listed = appearances_by_bot(standings, self.sets) if self.practice else self.appearances
        self.by_slug = {slug(name): name for name in self.appearances}
        self._to_review = [] if private else sets_to_review(results, standings.plan, sets)
        self._shown = None
        if private or self.practice:
            every = (*self.sets, *self._to_review)
            self._shown = {match.id for one in every for match in ([one.tally.shown] if private else one.tally.matches)}
        if private:  # a reason can quote the bot's own error
            excluded = [Excluded(one.name, "It could not be loaded.") for one in standings.plan.excluded]
            standings.plan = replace(standings.plan, excluded=excluded)
        self.list_matches(None)
        self.bookmarks = lru_cache(_BOOKMARKED)(lambda match_id, rounds: Bookmarks(rounds))
        """A browser asks for a long replay piece by piece."""

    def list_matches(self, most_sets: int | None) -> None:
        """For each bot, all of its sets or about so many. The heat map links to the pages that they are on."""
        self.lists = match_lists(list(self.appearances), self.sets, most_sets)
        self.leaderboard = leaderboard_page.context(self.standings, self.lists)  # too slow to leave to each request

    @cached_property
    def to_review(self) -> Mapping[str, list[store.StoredSet]]:
        """By bot. A review uses every card, so a private contest has none."""
        return sets_by_bot(self._to_review)

    def summary(self, log: Log) -> MatchSummary | None:
        return next((one.match for one in self.listed.get(log.bots[0], ()) if one.match.id == log.id), None)

    def shows(self, match_id: str) -> bool:
        """Whether the public may see more of a match than its totals and the kinds of its faults."""
        return self._shown is None or match_id in self._shown

    def shown_appearances(self, name: str) -> list[Appearance]:
        return [one for one in self.listed[name] if self.shows(one.match.id)]


class Tournament:
    def __init__(
        self, target: Target, folder_name: str, ladder: "Tournament | None" = None, to_play: bool = False
    ) -> None:
        """A final has the `ladder` that it ends. A ladder that this server runs is `to_play`."""
        self._to_play = to_play
        self.target, self.folder_name, self.ladder = target, folder_name, ladder
        self.name = one_line(target.config.path.stem if target.config else target.folder.resolve().name)
        self.snapshot: Snapshot | None = None  # None while there are no results
        self.final: Tournament | None = None
        self._counts: Counts | None = None
        self._places: dict[str, list[int]] = {}
        self._own_rounds: OwnRounds = {}
        self._reviews = Reviews()
        self._config_text = ""
        self._stored_title = ""
        self._private = to_play or is_contest(target.folder)
        self._heed(target.config.says_private if target.config else None)

    @property
    def title(self) -> str:
        """The contest's name, if it has one."""
        if self.ladder:
            return self.ladder.title
        return self.target.config.title if self.target.config else self._stored_title

    @property
    def label(self) -> str:
        return self.ladder.label if self.ladder else self.title or self.name

    @property
    def private(self) -> bool:
        """A final is as open as its ladder, if the config has a say."""
        return self.ladder.private if self.ladder and self.ladder._said is not None else self._private

    def _heed(self, said: bool | None, stored: bool = False) -> None:
        """Once it has been private, only `private: false` opens it. A config may lack the line by accident."""
        self._said = said
        self._private = (self._private or stored or is_contest(self.target.folder)) if said is None else said

    @property
    def audience(self) -> str:
        """For whoever is about to publish these pages."""
        if self.snapshot and self.snapshot.practice:
            return f"The pages of {self.name} show only practice sets, so the graded deals stay secret."
        if self.private:
            return f"The pages of {self.name} are private: they show only the cards that every seat saw."
        return f"The pages of {self.name} are public: they show every card. `private: true` in its config hides them."

    @property
    def counts(self) -> Counts | None:
        """They may be older than the snapshot."""
        counts = self._counts
        return counts if counts and (counts.private or not self.private) else None

    def reread_config(self) -> bool:
        """Take up a change to the config, and say whether there was one. If it is broken, the last one stays."""
        if self.target.config is None:
            return False
        path = self.target.config.path
        text = read_text(path, MAX_BYTES, "a config")
        if text == self._config_text:
            return False
        config = config_from(parse(text, str(path)), path, trusted=self._to_play)
        old, self.target, self._config_text = self.target, Target(config.out, config), text
        self._heed(config.says_private)
        return self.target != old

    def find_final(self) -> bool:
        """Say whether the final has come, moved or gone."""
        folder = None if self.ladder else final_of(self.target.folder)
        if folder == (self.final and self.final.target.folder):
            return False
        self.final = Tournament(Target(folder, None), f"{self.folder_name}final/", self) if folder else None
        return True

    def refresh(self) -> bool:
        """Read the results again if they or the config have changed, and say whether they had."""
        old, target = self.snapshot, self.target
        if old and self.private and not old.private:
            self.snapshot = None  # at once, because reading can take long or fail
        try:
            with store.reading(target.folder) as results:
                self._heed(self._config_says(results), results.was_private())
                if old and self.private and not old.private:
                    self.snapshot = None
                stored = results.version()
                if old and old.version == (stored, target, self.private):
                    return False
                self._stored_title, private = results.plan().title, self.private
                self.snapshot = Snapshot((stored, target, private), target, results, private)
        except NoResults:
            self.snapshot = None
            return old is not None
        return True

    def _config_says(self, results: store.Store) -> bool | None:
        if self.target.config:
            return self.target.config.says_private
        if self.ladder:  # it reads the config
            return None
        if not (path := results.config()):
            return None
        try:
            private, out = privacy_and_out(path)
        except InputError as error:
            raise InputError(f"{results.folder} may be private, and its config cannot be read: {error}") from None
        is_its_own = out.resolve() in (results.folder.resolve(), origin_of(results.folder).resolve())
        return private if private or is_its_own else None  # the config may have moved on to another tournament

    def count(self) -> bool:
        """Update the statistics and charts to match the snapshot, and return whether they were out of date."""
        now = self.snapshot
        if now is None or (self._counts and self._counts.version == now.version):
            return False
        from arena.reports.charts import chart  # matplotlib is slow to import

        with store.reading(self.target.folder) as results:
            found = statistics(results, now.standings, now.sets, SAMPLE_ROUNDS, now.private)
        charts = {f"charts/{one.key}.svg": chart(one, "svg") for one in found.figures}
        self._counts = Counts(now.version, len(now.sets), found, charts, now.private, secrets.token_hex(4))
        return True

    def appearances(self, name: str, digest: str) -> list[Appearance]:
        """The matches of one version of a bot, also if it has been replaced. The latest set comes first."""
        with suppress(NoResults), store.reading(self.target.folder) as results:
            sets = results.sets_of(name, digest)
            return [one for table, tally in sets for one in appearances_in(tally, table, [name])]
        return []

    def is_shown(self, match_id: str) -> bool:
        """Whether a private contest may show this match."""
        with store.reading(self.target.folder) as results:
            return results.is_first_of_its_set(match_id)

    def log(self, match_id: str) -> Log:
        with store.reading(self.target.folder) as results:
            return results.log(match_id)

    def review(self, now: Snapshot, name: str, on_demand: bool) -> Reviewed | None:
        sharers = 1 if on_demand else len(now.appearances)
        return self._reviews.of(
            name, now.to_review.get(name, []), now.standings.plan.terms, self.target.folder, sharers
        )

    def notable_rounds(self, appearances: list[Appearance]) -> tuple[list[Notable], list[Notable]]:
        """A bot with many faults needs many logs, so what they say is remembered."""
        with store.reading(self.target.folder) as results:
            return notable_rounds(appearances, results.log, self._own_rounds)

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


def read_tournaments(paths: Sequence[Path], as_ladder: bool = False) -> list[Tournament]:
    """A single tournament is at the site's root. Several get a folder each."""
    every = [read_target(path, to_play=as_ladder and not place) for place, path in enumerate(paths)]
    targets = list({target.folder.resolve(): target for target in every}.values())
    tournaments: list[Tournament] = []
    reserved = _RESERVED + _RESERVED_ON_A_LADDER if as_ladder else _RESERVED
    for target in targets:
        tournament = Tournament(target, "", to_play=as_ladder and not tournaments)
        if len(targets) > 1:
            name = plain_name(tournament.name)
            while name in reserved or any(other.folder_name == f"{name}/" for other in tournaments):
                name += f"-{len(tournaments) + 1}"
            tournament.folder_name = f"{name}/"
        tournament.refresh()
        tournament.find_final()
        if tournament.final:
            tournament.final.refresh()
        tournaments.append(tournament)
    return tournaments
