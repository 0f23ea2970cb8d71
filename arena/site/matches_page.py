"""A page of a bot's matches: by table, and then by set, because a set's tally is what the ratings count."""

from typing import Any, NamedTuple

from arena.reports.matches import decided_by, set_result
from arena.results.by_bot import Appearance, appearances_in
from arena.results.store import StoredSet
from arena.results.tally import forfeiters
from arena.site.match_lists import MatchList, Section
from arena.site.tournament import Snapshot, Tournament

_NEAR = 2  # pages on each side of this one that get a link


class ListedSet(NamedTuple):
    appearances: list[Appearance]
    result: str
    decided_by: str
    forfeited: bool  # by the bot whose list this is


def context(tournament: Tournament, now: Snapshot, name: str, page: int) -> dict[str, Any]:
    """At each table, the sets in which the bot faulted come first."""
    terms, own = now.standings.plan.terms, now.lists[name]
    faulty = {one.tally.shown.id for one in now.listed[name] if any(one.match.faults) and one.faults}

    def listed(stored: StoredSet) -> ListedSet:
        table, tally = [entrant.name for entrant in stored.spec.table], stored.tally
        bot = table.index(name)
        return ListedSet(
            appearances=list(appearances_in(tally, table, [name])),
            result=set_result(tally, terms.scored, bot),
            decided_by=decided_by(tally, terms.scored, bot, table, now.private),
            forfeited=bot in forfeiters(tally.matches),
        )

    def sets_of(section: Section) -> list[ListedSet]:
        in_order = sorted(section.sets, key=lambda stored: stored.tally.shown.id not in faulty)
        return list(map(listed, in_order[section.start : section.stop]))

    sections = [(section, sets_of(section)) for section in own.pages[page - 1]]
    shown = (one.match.id for _, sets in sections for played in sets for one in played.appearances)
    last = len(own.pages)
    return {
        "name": name,
        "terms": terms,
        "list": own,
        "page": page,
        "near": sorted({1, last, *range(max(1, page - _NEAR), min(last, page + _NEAR) + 1)}),
        "sections": sections,
        "onward": _onward(own, page) if terms.table_size > 2 else [{}] * len(sections),
        "places": tournament.places(shown) if terms.rated_unit == "match" else {},
    }


def _onward(own: MatchList, page: int) -> list[dict[str, str]]:
    """For each section of a page, by opponent: the address of the next table with that opponent."""
    found, nearest = [], dict[str, tuple[int, int]]()
    for number in range(len(own.pages), page - 1, -1):
        for at, section in reversed(list(enumerate(own.pages[number - 1], 1))):
            if number == page:
                ahead = ((other, *nearest[other]) for other in section.opponents if other in nearest)
                found.append({other: f"{own.file(there)}#table-{table}" for other, there, table in ahead})
            if section.start == 0:
                nearest |= dict.fromkeys(section.opponents, (number, at))
    return found[::-1]
