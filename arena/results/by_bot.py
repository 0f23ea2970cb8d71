"""A tournament's matches, grouped by bot."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.games.core.teams import team_payoff
from arena.referee.log import Log
from arena.referee.outcome import exit_rounds, played_payoffs
from arena.results.standings import Standings
from arena.results.store import StoredSet
from arena.results.tally import MatchSummary, Tally

_NOTABLE = 3

OwnRounds = dict[tuple[str, int], list[tuple[int, float]]]
"""By match and seat: the numbers and payoffs of the few best and worst rounds that its bot played itself."""


class Appearance(NamedTuple):
    """One bot's part in one match."""

    match: MatchSummary
    names: tuple[str, ...]
    seat: int  # its first, if it played a team
    tally: Tally  # of the match's set

    @property
    def seats(self) -> list[int]:
        return self.match.seats_of(self.match.seating[self.seat])

    @property
    def faults(self) -> int:
        return self.match.faults_of(self.match.seating[self.seat])

    @property
    def forfeited(self) -> bool:
        return any(seat in self.seats for seat in self.match.forfeits)

    @property
    def others(self) -> list[str]:
        return [name for name in dict.fromkeys(self.names) if name != self.names[self.seat]]

    def payoff_of(self, name: str) -> float:
        """Of any bot in the match."""
        return team_payoff(self.match.payoffs, [seat for seat, one in enumerate(self.names) if one == name])


class Notable(NamedTuple):
    appearance: Appearance
    round: int
    payoff: float


def appearances_by_bot(standings: Standings, sets: Iterable[StoredSet]) -> dict[str, list[Appearance]]:
    """Each bot's matches, with the bots in rank order."""
    appearances: dict[str, list[Appearance]] = {row.name: [] for row in standings.rows}
    for spec, _, tally in sets:
        table = [entrant.name for entrant in spec.table]
        for one in appearances_in(tally, table, table):
            appearances[one.names[one.seat]].append(one)
    return appearances


def appearances_in(tally: Tally, table: Sequence[str], bots: Sequence[str]) -> Iterator[Appearance]:
    """The parts of these bots in a set's matches. `table` has the name at each of its places."""
    for match in tally.matches:
        names = tuple([table[place] for place in match.seating])
        for name in bots:
            yield Appearance(match, names, names.index(name), tally)


def by_opponent(appearances: dict[str, list[Appearance]], name: str) -> dict[str, list[Appearance]]:
    """One bot's matches by opponent, with the opponents in rank order."""
    found = defaultdict(list)
    for appearance in appearances[name]:
        for other in appearance.others:
            found[other].append(appearance)
    return {other: found[other] for other in appearances if other in found}


def notable_rounds(
    appearances: list[Appearance], read_log: Callable[[str], Log], known: OwnRounds | None = None
) -> tuple[list[Notable], list[Notable]]:
    """The best and worst rounds that the bot played itself. There may be none.

    A caller that asks again can keep `known`, so that no log is read twice.
    """
    kept = {} if known is None else known

    def own_rounds(one: Appearance) -> list[tuple[int, float]]:
        if (key := (one.match.id, one.seat)) not in kept:
            kept[key] = _own_extremes(read_log(one.match.id), one.seats)
        return kept[key]

    return _extremes(appearances, own_rounds, 1), _extremes(appearances, own_rounds, -1)


def _extremes(
    appearances: list[Appearance], own_rounds: Callable[[Appearance], list[tuple[int, float]]], sign: int
) -> list[Notable]:
    """A summary's extreme is a bound on the rounds of its match. Its log is read only if that is the next best."""
    queue: list[tuple[float, bool, int, int]] = []  # the payoff, best first; whether it is only a bound; match; round
    for at, one in enumerate(appearances):
        extremes = one.match.extremes[one.seat]
        number, payoff = extremes[:2] if sign > 0 else extremes[2:]
        maybe_not_its_own = payoff == 0 or one.faults > 0 or one.forfeited  # a seat that is out gets 0
        queue.append((-sign * payoff, maybe_not_its_own, at, number))
    heapq.heapify(queue)
    found: dict[tuple[int, int], Notable] = {}
    read = set()
    while queue and len(found) < _NOTABLE:
        key, is_bound, at, number = heapq.heappop(queue)
        if is_bound:
            read.add(at)
            for number, payoff in own_rounds(appearances[at]):
                heapq.heappush(queue, (-sign * payoff, False, at, number))
        else:
            found[at, number] = Notable(appearances[at], number, -sign * key)
            if at not in read and appearances[at].match.rounds > 1:
                heapq.heappush(queue, (key, True, at, number))
    return list(found.values())


def _own_extremes(log: Log, seats: list[int]) -> list[tuple[int, float]]:
    """Of the rounds other than those in which a bot faulted, had forfeited, or was out of the match."""
    stops = [forfeit.round for forfeit in log.forfeits if forfeit.seat in seats]
    stops += [number + 1 for seat, number in exit_rounds(log).items() if seat in seats]
    faulted = {fault.round for fault in log.faults if fault.seat in seats}
    numbers = [number for number in range(min([len(log.rounds), *stops])) if number not in faulted]
    if not numbers:
        return []
    payoffs = played_payoffs(log)[seats[0]]
    ends = (pick(_NOTABLE, numbers, key=payoffs.__getitem__) for pick in (heapq.nlargest, heapq.nsmallest))
    return [(number, payoffs[number]) for number in {number for end in ends for number in end}]


def faulty(appearances: list[Appearance]) -> list[Appearance]:
    return [one for one in appearances if one.faults]
