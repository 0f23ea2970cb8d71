"""A tournament's matches as each bot took part in them."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from arena.tournament.results.standings import Standings
from arena.tournament.results.store import StoredSet
from arena.tournament.tally import MatchSummary

_NOTABLE = 3


class Seating(NamedTuple):
    """One bot's part in one match."""

    match: MatchSummary
    names: tuple[str, ...]
    seat: int


class Notable(NamedTuple):
    seating: Seating
    round: int
    payoff: int


def seatings_by_bot(table: Standings, sets: Iterable[StoredSet]) -> dict[str, list[Seating]]:
    """Bots are best first."""
    seatings: dict[str, list[Seating]] = {row.name: [] for row in table.rows}
    for spec, _, tally in sets:
        for match in tally.matches:
            names = tuple([spec.table[place].name for place in match.seating])
            for seat, name in enumerate(names):
                seatings[name].append(Seating(match, names, seat))
    return seatings


def by_opponent(seatings: dict[str, list[Seating]], name: str) -> dict[str, list[Seating]]:
    """Opponents are best first."""
    found = defaultdict(list)
    for seating in seatings[name]:
        for other in seating.names:
            found[other].append(seating)
    return {other: found[other] for other in seatings if other != name and other in found}


def notable_rounds(seatings: list[Seating]) -> tuple[list[Notable], list[Notable]]:
    """The best and the worst, each from a different match. A forfeited match was partly the referee's play."""
    own = [one for one in seatings if one.seat not in one.match.forfeits] or seatings

    def top(pick: Callable[..., list[Seating]], at: int) -> list[Notable]:
        chosen = pick(_NOTABLE, own, key=lambda one: one.match.extremes[one.seat][at + 1])
        return [Notable(one, *one.match.extremes[one.seat][at : at + 2]) for one in chosen]

    return top(heapq.nlargest, 0), top(heapq.nsmallest, 2)


def faulty(seatings: list[Seating]) -> list[Seating]:
    return [one for one in seatings if one.match.faults[one.seat]]
