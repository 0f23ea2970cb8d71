"""Every page of the site, by its path. A path is only ever matched, never opened."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from arena.referee.log import Log
from arena.reports import leaderboard, statistics
from arena.results.statistics import Figure
from arena.site import bot_page, matches_page, replay_page
from arena.site.frames import CHUNK, chunks
from arena.site.rendering import as_script_data, assets, render
from arena.site.replay_page import Audience
from arena.site.tournament import Snapshot, Tournament

_MATCH = re.compile(r"matches/([0-9a-f]{14})(?:\.html|-([1-9][0-9]{0,4})\.js)")
_BOT = re.compile(r"bots/(.*?)(-matches(?:-([2-9]|[1-9][0-9]{1,8}))?)?\.html")


@dataclass
class Site:
    tournaments: Sequence[Tournament]
    show_output: bool = False  # whether pages include what bots printed, and their tracebacks
    live: bool = False
    version: str = ""  # changes whenever a live page may have changed
    links: list[tuple[str, str]] = field(default_factory=list)  # titles and paths of the server's extra pages
    replays: Container[str] | None = None  # ids of the matches that have a page; None means all
    chosen: Mapping[str, str] = field(default_factory=dict)  # on a ladder, the digest of each author's chosen version

    def with_finals(self) -> list[Tournament]:
        """Every tournament, followed by its final if it has one."""
        return [one for tournament in self.tournaments for one in (tournament, tournament.final) if one]

    def get(self, path: str) -> bytes | None:
        if path in assets():
            return assets()[path]
        if path == "index.html" and len(self.tournaments) != 1:
            cards = [(one, one.snapshot and leaderboard.heading(one.snapshot.standings)) for one in self.tournaments]
            return self.render("home.html", path, cards=cards)
        for tournament in reversed(self.with_finals()):  # a final's folder lies inside its ladder's
            if path.startswith(tournament.folder_name):
                return self._of_tournament(tournament, path, path.removeprefix(tournament.folder_name))
        return None

    def paths(self) -> Iterator[str]:
        """The path of every page except the replays."""
        if len(self.tournaments) != 1:
            yield "index.html"
        for tournament in self.with_finals():
            own = ["index.html", "stats.html"]
            if now := tournament.snapshot:
                own += ["leaderboard.csv"]
                own += [f"bots/{slug}.html" for slug in now.by_slug]
                own += [f"bots/{one.file(page + 1)}" for one in now.lists.values() for page in range(len(one.pages))]
                own += [f"charts/{figure.key}.{form}" for figure in _figures(tournament) for form in ("svg", "csv")]
            yield from (tournament.folder_name + path for path in own)

    def render(self, template: str, path: str, tournament: Tournament | None = None, **context: Any) -> bytes:
        here = ""  # the way from the page to its tournament's folder
        if tournament:
            here = "../" * path.removeprefix(tournament.folder_name).count("/")
            here += "" if path.startswith(tournament.folder_name) else tournament.folder_name
        return render(template, path, site=self, tournament=tournament, here=here, **context)

    def replay_files(self, tournament: Tournament, log: Log) -> Iterator[tuple[str, bytes]]:
        audience, stem = Audience.public(log, tournament.private, self.show_output), f"{tournament.folder_name}matches/"
        for number, chunk in enumerate(chunks(log, 0, audience.viewers)):
            path = f"{stem}{log.id}-{number}.js" if number else f"{stem}{log.id}.html"
            yield path, self._replay_file(tournament, path, log, audience, number, chunk)

    def replay_file(self, tournament: Tournament, path: str, log: Log, audience: Audience, number: int) -> bytes | None:
        """The page of a replay if `number` is 0, or else that piece of its rounds."""
        if number * CHUNK >= len(log.rounds):
            return None
        bookmarks = now.bookmarks(log.id, len(log.rounds)) if (now := tournament.snapshot) else None
        chunk = next(chunks(log, number, audience.viewers, bookmarks))
        return self._replay_file(tournament, path, log, audience, number, chunk)

    def _replay_file(
        self, tournament: Tournament, path: str, log: Log, audience: Audience, number: int, chunk: dict[str, Any]
    ) -> bytes:
        if number:  # a script rather than JSON, because a page that is opened from disk cannot fetch
            return f"arenaChunk({number},{as_script_data(chunk)});\n".encode()
        now = tournament.snapshot
        context = replay_page.context(log, audience, chunk, now.summary(log) if now else None)
        return self.render("replay.html", path, tournament, ranked=now.appearances if now else (), **context)

    def _waiting(self, tournament: Tournament, now: Snapshot | None) -> list[str]:
        """The authors whose chosen version has no result yet."""
        chosen = dict(self.chosen) if tournament is self.tournaments[0] else {}
        if now is None:
            return sorted(chosen)
        plan = now.standings.plan
        playing, excluded = {one.name: one.digest for one in plan.entrants}, {one.name for one in plan.excluded}
        return sorted(
            name for name in chosen.keys() - excluded if playing.get(name) != chosen[name] or not now.appearances[name]
        )

    def _of_tournament(self, tournament: Tournament, path: str, own: str) -> bytes | None:
        now, counts = tournament.snapshot, tournament.counts
        waiting = self._waiting(tournament, now)
        if now is None:
            has_page = own in ("index.html", "stats.html")
            return self.render("empty.html", path, tournament, waiting=waiting) if has_page else None
        title, summary = leaderboard.heading(now.standings)

        def has_replay(match_id: str) -> bool:
            return now.shows(match_id) and (self.replays is None or match_id in self.replays)

        def page(template: str, **context: Any) -> bytes:
            context |= {"private": now.private, "practice": now.practice, "waiting": waiting, "has_replay": has_replay}
            return self.render(
                template, path, tournament, title=title, summary=summary, standings=now.standings, **context
            )

        if own == "index.html":
            return page("leaderboard.html", **now.leaderboard)
        if own == "leaderboard.csv":
            return leaderboard.as_csv(now.standings).encode("utf-8-sig")
        if own == "stats.html":
            tables = [(figure, *statistics.table(figure)) for figure in _figures(tournament)]
            basis, behind = counts and statistics.basis(counts.statistics), counts and counts.version != now.version
            return page("stats.html", tables=tables, counts=counts, basis=basis, behind=behind)
        if (bot := _BOT.fullmatch(own)) and (name := now.by_slug.get(bot[1])):
            if not bot[2]:
                return page("bot.html", **bot_page.context(tournament, now, name, self.show_output, self.live))
            if (number := int(bot[3] or 1)) <= len(now.lists[name].pages):
                return page("matches.html", **matches_page.context(tournament, now, name, number))
        for figure in _figures(tournament):
            if own == f"charts/{figure.key}.csv":
                return statistics.as_csv(figure).encode("utf-8-sig")
        if counts and own in counts.charts:
            return counts.charts[own]
        if (match := _MATCH.fullmatch(own)) and now.shows(match[1]) and tournament.has_match(match[1]):
            log = tournament.log(match[1])
            audience = Audience.public(log, now.private, self.show_output)
            return self.replay_file(tournament, path, log, audience, int(match[2] or 0))
        return None


def _figures(tournament: Tournament) -> list[Figure]:
    counts = tournament.counts
    return counts.statistics.figures if counts else []
