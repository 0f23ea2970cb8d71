"""Which sets are on which page of a bot's list of matches, so that other pages can link to an opponent in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.results.store import StoredSet
from arena.site.slugs import slug

PAGE = 60  # matches


class Section(NamedTuple):
    """A table's part of one page."""

    opponents: tuple[str, ...]
    sets: list[StoredSet]  # all of the table's
    start: int
    stop: int
    left_out: int  # sets after `stop` that are on no page


class MatchList:
    """The tables at which a bot sat, by their opponents' ranks. Each set is listed once."""

    def __init__(self, name: str, tables: dict[tuple[str, ...], list[StoredSet]], most_sets: int | None) -> None:
        self._stem = f"{slug(name)}-matches"
        self.sets = sum(map(len, tables.values()))
        self.pages: list[list[Section]] = [[]]
        self._first_page: dict[str, int] = {}  # by opponent
        shares, room = _shares(tables, self.sets if most_sets is None else most_sets), PAGE
        self.listed = sum(shares.values())
        for opponents, sets in tables.items():
            start, size, share = 0, len(opponents) + 1, shares[opponents]
            while start < share:
                if room < size:
                    self.pages.append([])
                    room = max(PAGE, size)
                stop = min(share, start + room // size)
                self.pages[-1].append(Section(opponents, sets, start, stop, len(sets) - stop if stop == share else 0))
                for other in opponents:
                    self._first_page.setdefault(other, len(self.pages))
                start, room = stop, room - size * (stop - start)

    def file(self, page: int) -> str:
        """Its name within the folder `bots`. Pages count from 1."""
        return f"{self._stem}-{page}.html" if page > 1 else f"{self._stem}.html"

    def link(self, opponent: str) -> str:
        """To the first table with that opponent."""
        page = self._first_page.get(opponent)
        return f"{self.file(page)}#{slug(opponent)}" if page else self.file(1)


def match_lists(names: Sequence[str], sets: Iterable[StoredSet], most_sets: int | None) -> dict[str, MatchList]:
    """`names` are in rank order. Each list has all of a bot's sets, or about `most_sets`."""
    places = {name: place for place, name in enumerate(names)}
    by_table = defaultdict(list)
    for stored in sets:
        by_table[tuple(sorted([places[entrant.name] for entrant in stored.spec.table]))].append(stored)
    tables: list[dict[tuple[str, ...], list[StoredSet]]] = [{} for _ in names]
    for table in sorted(by_table):
        for bot in table:
            tables[bot][tuple([names[other] for other in table if other != bot])] = by_table[table]
    return {name: MatchList(name, own, most_sets) for name, own in zip(names, tables, strict=True)}


def _shares(tables: dict[tuple[str, ...], list[StoredSet]], room: int) -> dict[tuple[str, ...], int]:
    """How many sets of each table to list: as evenly as may be, and at least one against every opponent."""
    shares, met = {}, set[str]()
    for done, opponents in enumerate(sorted(tables, key=lambda table: len(tables[table]))):
        even = -(-room // (len(tables) - done))
        shares[opponents] = max(min(even, len(tables[opponents])), 0 if met.issuperset(opponents) else 1)
        room -= shares[opponents]
        met.update(opponents)
    return shares
