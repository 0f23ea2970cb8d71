"""Building a static site within a size limit: all pages except replays, then as many replays as fit."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from arena.results.by_bot import by_opponent, faulty
from arena.site.pages import Site
from arena.site.tournament import Tournament
from arena.tournament.reporter import Reporter

T = TypeVar("T")

# Only the server needs the others.
_ASSETS = ("icon.svg", "replay.js", "review.css", "site.css", "table.css", "table.js")
_MISSES = 3  # stop after this many replays in a row do not fit
_BYTES_A_FILE = 80  # the size of a file's line in the list of the site's files
_FOR_LISTS = 0.2  # of the limit: the share that the bots' lists of matches may take
_BYTES_A_ROW, _BYTES_A_NAME = 200, 50  # in such a list, roughly


class Built(NamedTuple):
    files: dict[str, bytes]
    replays: int
    matches: int


def build(tournaments: Sequence[Tournament], max_bytes: int, show_output: bool, reporter: Reporter) -> Built:
    site = Site(tournaments, show_output)
    tournaments = site.with_finals()
    if show_output and any(one.private for one in tournaments):
        reporter.warn("--show-output adds nothing to the pages of a private contest")
    reporter.begin("Drawing charts", len(tournaments))
    for tournament in tournaments:
        tournament.count()
        _shorten_lists(tournament, _FOR_LISTS * max_bytes / len(tournaments))
        reporter.advance(1)
    # Pages are at their largest when every match is linked.
    room = max_bytes - round(1.01 * _size(_pages(site)))
    if room < 0:
        reporter.warn(f"the pages alone take {(max_bytes - room) / 1e6:,.1f} MB, so no replay is included")

    wanted = list(_in_turn([[(one, match) for match in _by_interest(one)] for one in tournaments]))
    replays: dict[str, bytes] = {}
    included, misses = set(), 0
    reporter.begin("Writing replays (kB)", max(0, room // 1000))
    for tournament, match_id in wanted:
        if misses == _MISSES or room <= 0:
            break
        files = _replay_within(site, tournament, match_id, room)
        misses = 0 if files else misses + 1
        if files:
            included.add(match_id)
            replays |= files
            reporter.advance(room // 1000 - (room - _size(files)) // 1000)
            room -= _size(files)
    site.replays = included
    return Built(_pages(site) | replays, len(included), len(wanted))


def _shorten_lists(tournament: Tournament, room: float) -> None:
    if now := tournament.snapshot:
        size = now.standings.plan.terms.table_size
        bytes_a_set = size * (_BYTES_A_ROW + _BYTES_A_NAME * size)
        now.list_matches(int(room / max(1, len(now.lists)) / bytes_a_set))


def _pages(site: Site) -> dict[str, bytes]:
    paths = [*(f"assets/{name}" for name in _ASSETS), *site.paths()]
    return {path: site.get(path) or b"" for path in paths}


def _size(files: dict[str, bytes]) -> int:
    return sum(len(content) + _BYTES_A_FILE for content in files.values())


def _replay_within(site: Site, tournament: Tournament, match_id: str, room: int) -> dict[str, bytes] | None:
    files = {}
    for path, content in site.replay_files(tournament, tournament.log(match_id)):
        files[path], room = content, room - len(content) - _BYTES_A_FILE
        if room < 0:
            return None
    return files


def _by_interest(tournament: Tournament) -> list[str]:
    """Each bot's first fault and the rounds on its page; then a match of each pair, a second, and so on."""
    now = tournament.snapshot
    if now is None:
        return []
    notable, shown = [], {name: now.shown_appearances(name) for name in now.appearances}
    for name, appearances in shown.items():
        reviewed, rounds = tournament.review(now, name, on_demand=False), [faulty(appearances)[:3]]
        review = reviewed.review if reviewed else None
        if not (review and review.names_a_decision):
            rounds += [[one.appearance for one in own] for own in tournament.notable_rounds(appearances)]
        examples = list(dict.fromkeys(one.match for one in review.examples)) if review else []
        notable.append(list(_in_turn([*([one.match.id for one in own] for own in rounds), examples])))
    pairs = list(
        _in_turn([[[one.match.id for one in met] for met in by_opponent(shown, name).values()] for name in shown])
    )
    firsts = _in_turn([own[:3] for own in notable])
    return list(dict.fromkeys(chain(firsts, _in_turn([*notable, *pairs]))))


def _in_turn(lists: Sequence[Sequence[T]]) -> Iterator[T]:
    """The first of each list, then the second of each, and so on."""
    return (item for row in zip_longest(*lists) for item in row if item is not None)
