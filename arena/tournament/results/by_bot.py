"""A tournament's matches, grouped by bot."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from arena.games.core.base import parts_of
from arena.referee.log import Log, game_of
from arena.referee.replay import replay
from arena.tournament.results.standings import Standings
from arena.tournament.results.store import StoredSet
from arena.tournament.tally import MatchSummary, Tally

_NOTABLE = 3
_MOST_LOGS = 30  # read in the search for a bot's best rounds, and again for its worst


class Appearance(NamedTuple):
    """One bot's part in one match."""

    match: MatchSummary
    names: tuple[str, ...]
    seat: int
    tally: Tally  # of the match's set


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
                appearances[name].append(Appearance(match, names, seat, tally))
    return appearances


def by_opponent(appearances: dict[str, list[Appearance]], name: str) -> dict[str, list[Appearance]]:
    """One bot's matches by opponent, with the opponents in rank order."""
    found = defaultdict(list)
    for appearance in appearances[name]:
        for other in appearance.names:
            found[other].append(appearance)
    return {other: found[other] for other in appearances if other != name and other in found}


def notable_rounds(
    appearances: list[Appearance], read_log: Callable[[str], Log]
) -> tuple[list[Notable], list[Notable]]:
    """The best and worst rounds that the bot played itself, each from a different match. There may be none."""
    own = [one for one in appearances if one.seat not in one.match.forfeits] or appearances
    return _extremes(own, read_log, 1), _extremes(own, read_log, -1)


def _extremes(appearances: list[Appearance], read_log: Callable[[str], Log], sign: int) -> list[Notable]:
    """A summary's extreme may be a round that the bot did not play. Then it is only a bound, and the log decides."""
    at = 0 if sign > 0 else 2
    found: list[Notable] = []
    logs_left = _MOST_LOGS
    for one in sorted(appearances, key=lambda one: -sign * one.match.extremes[one.seat][at + 1]):
        number, payoff = one.match.extremes[one.seat][at : at + 2]
        if len(found) == _NOTABLE and sign * found[-1].payoff >= sign * payoff:
            break
        maybe_out = sign > 0 and payoff == 0
        if not (maybe_out or one.match.faults[one.seat] or one.seat in one.match.forfeits):
            found.append(Notable(one, number, payoff))
        elif logs_left:
            logs_left -= 1
            if payoffs := _own_payoffs(read_log(one.match.id), one.seat):
                found.append(Notable(one, *max(payoffs.items(), key=lambda item: sign * item[1])))
        found = sorted(found, key=lambda notable: -sign * notable.payoff)[:_NOTABLE]
    return found


def _own_payoffs(log: Log, seat: int) -> dict[int, int]:
    """By round, leaving out those in which the seat faulted, had forfeited, or was out of the match."""
    game = game_of(log)
    stop = min([len(log.rounds), *(forfeit.round for forfeit in log.forfeits if forfeit.seat == seat)])
    if game.rated_unit(log.options) == "match":
        exits = (state.number + 1 for state in replay(log) if seat in parts_of(game).scoring.exits(state))
        stop = min(stop, next(exits, stop))
    faulted = {fault.round for fault in log.faults if fault.seat == seat}
    return {number: log.rounds[number].payoffs[seat] for number in range(stop) if number not in faulted}


def faulty(appearances: list[Appearance]) -> list[Appearance]:
    return [one for one in appearances if one.match.faults[one.seat]]
