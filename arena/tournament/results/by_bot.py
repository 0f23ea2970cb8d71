"""A tournament's matches, grouped by bot."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from arena.tournament.results.standings import Standings
from arena.tournament.results.store import StoredSet
from arena.tournament.tally import MatchSummary

_NOTABLE = 3


class Appearance(NamedTuple):
    """One bot's part in one match."""

    match: MatchSummary
    names: tuple[str, ...]
    seat: int


class Notable(NamedTuple):
    appearance: Appearance
    round: int
    payoff: int


def appearances_by_bot(standings: Standings, sets: Iterable[StoredSet]) -> dict[str, list[Appearance]]:
    """Each bot's matches, with the bots in rank order."""
    appearances: dict[str, list[Appearance]] = {row.name: [] for row in standings.rows}
    for spec, _, tally in sets:
        for match in tally.matches:
            names = tuple([spec.table[place].name for place in match.seating])
            for seat, name in enumerate(names):
                appearances[name].append(Appearance(match, names, seat))
    return appearances


def by_opponent(appearances: dict[str, list[Appearance]], name: str) -> dict[str, list[Appearance]]:
    """One bot's matches by opponent, with the opponents in rank order."""
    found = defaultdict(list)
    for appearance in appearances[name]:
        for other in appearance.names:
            found[other].append(appearance)
    return {other: found[other] for other in appearances if other != name and other in found}


def notable_rounds(appearances: list[Appearance]) -> tuple[list[Notable], list[Notable]]:
    """The best and worst rounds, each from a different match. Avoids forfeited matches, which the referee finished."""
    own = [one for one in appearances if one.seat not in one.match.forfeits] or appearances

    def top(pick: Callable[..., list[Appearance]], at: int) -> list[Notable]:
        chosen = pick(_NOTABLE, own, key=lambda one: one.match.extremes[one.seat][at + 1])
        return [Notable(one, *one.match.extremes[one.seat][at : at + 2]) for one in chosen]

    return top(heapq.nlargest, 0), top(heapq.nsmallest, 2)


def faulty(appearances: list[Appearance]) -> list[Appearance]:
    return [one for one in appearances if one.match.faults[one.seat]]
