"""A set's tally: everything that the standings need, without the logs."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations
from operator import add, mul, sub
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from arena.games.core.parts import LuckMeter
from arena.referee.log import Log, game_of
from arena.referee.outcome import counted_payoffs, lost_rounds, match_results, played_payoffs
from arena.referee.seeds import derive
from arena.results.plan import SetSpec
from arena.terms import Score

# Whatever the payoffs, a clean bot places above one that faulted, and that one above one that forfeited.
_CLEAN, _FAULTED, _FORFEITED = 2, 1, 0

_Payoff = int | float  # a team's is a mean
_Place = tuple[int, Any]  # a bot's conduct in one rated result (see above), then its payoff


class MatchSummary(Struct, frozen=True, array_like=True):
    id: str
    seating: list[int]  # the bot in each seat, as an index into the table
    rounds: int
    payoffs: list[int]
    faults: list[int]
    forfeits: list[int]  # the seats that forfeited
    extremes: list[tuple[int, _Payoff, int, _Payoff]]  # per seat: best round, its payoff, worst round, its payoff

    def seats_of(self, bot: int) -> list[int]:
        """Several, where the bot played a team."""
        return [seat for seat, place in enumerate(self.seating) if place == bot]

    def faults_of(self, bot: int) -> int:
        return sum([self.faults[seat] for seat in self.seats_of(bot)])


class Winnings(Struct, frozen=True, array_like=True):
    """Each bot's counted payoffs in a set, in table order."""

    totals: list[float]
    squares: list[float]  # sum over deals of the squared payoff; the rotations of a deal are added up first

    @classmethod
    def of(cls, by_deal: Sequence[Sequence[float]]) -> "Winnings":
        # Rounded, so that luck which cancels leaves a draw, and every machine gets the same figures.
        totals = [round(math.fsum(row), 6) + 0.0 for row in by_deal]
        return cls(totals, [float(f"{math.fsum(map(mul, row, row)):.10g}") for row in by_deal])


class Outcomes(Struct, frozen=True, array_like=True):
    """Counts of wins, draws and losses."""

    pairs: list[list[int]]  # for each pair of bots in table order, from the first bot's side
    by_place: list[list[int]]  # for each bot: results in which it was first alone, shared first, or was lower


class Tally(Struct, frozen=True, array_like=True):
    matches: list[MatchSummary]
    raw: Winnings
    adjusted: Winnings | None  # with card luck removed; None if the game cannot do that, or it was not needed yet
    outcomes: Outcomes | None  # None if the whole set is one result, which then depends on `score`
    faulted: list[int] = []  # by bot: the rounds that it lost by a fault or a forfeit; empty if the set has no fault

    @property
    def shown(self) -> MatchSummary:
        """The one match that a private contest shows. The others have the same deals, so they would give cards away.

        The secret draws the first match's seating, which stays the same whenever these deals are played again. No bot
        has seen the deals when it begins.
        """
        return self.matches[0]

    @property
    def seatings(self) -> list[list[int]]:
        return [match.seating for match in self.matches]

    @property
    def swing(self) -> float:
        """The most that a seat lost in a round, or won for each other seat."""
        others = len(self.matches[0].seating) - 1
        found = [max(best / others, -worst) for match in self.matches for _, best, _, worst in match.extremes]
        return max(found, default=0)

    @property
    def has_faults(self) -> bool:
        return any(any(match.faults) for match in self.matches)

    @property
    def pays_for_faults(self) -> bool:
        """Whether an older release made it, and so credited a bot with what the referee won in its place."""
        return self.has_faults and not self.faulted

    def winnings(self, score: Score) -> Winnings:
        return self.adjusted if self.adjusted and score == "adjusted" else self.raw

    def rated(self, winnings: Winnings) -> Outcomes:
        if self.outcomes:
            return self.outcomes
        forfeited = forfeiters(self.matches)
        places = [(_FORFEITED if bot in forfeited else _CLEAN, won) for bot, won in enumerate(winnings.totals)]
        return _count(len(places), Counter([tuple(places)]))


class PlayedSet(Struct, frozen=True):
    spec: SetSpec
    attempt: int
    tally: Tally
    logs: list[bytes]  # packed, in the order of the tally's matches


def tally_set(
    logs: Sequence[Log], seatings: Sequence[list[int]], meter: LuckMeter | None = None, pays_for_faults: bool = False
) -> Tally:
    """`meter` must have watched every round of the logs."""
    bots = len(logs)
    paid = [replace(log, faults=[], forfeits=[]) for log in logs] if pays_for_faults else logs
    matches, faulted = [], [0] * bots
    by_deal = [array("d", [0]) * max(len(log.rounds) for log in logs) for _ in range(bots)]
    for log, paying, seating in zip(logs, paid, seatings, strict=True):
        faults = Counter(fault.seat for fault in log.faults)
        forfeits = [forfeit.seat for forfeit in log.forfeits]
        counts = [faults[seat] for seat in range(len(seating))]
        by_seat = played_payoffs(log)
        extremes = [(own.index(best := max(own)), best, own.index(worst := min(own)), worst) for own in by_seat]
        matches.append(MatchSummary(log.id, seating, len(log.rounds), log.payoffs, counts, forfeits, extremes))
        counted = counted_payoffs(paying) if paying.faults else by_seat
        lost = lost_rounds(paying)
        for bot, row in enumerate(by_deal):
            faulted[bot] += len(lost[seating.index(bot)])
            own = counted[seating.index(bot)]
            row[: len(own)] = array("d", map(add, row, own))

    outcomes = None
    if game_of(logs[0]).rated_unit(logs[0].options) != "set":
        forfeited = forfeiters(matches)
        rated = paid if game_of(logs[0]).rated_unit(logs[0].options) == "match" else logs
        results = (_results(log, seating, forfeited) for log, seating in zip(rated, seatings, strict=True))
        outcomes = _count(bots, Counter(chain.from_iterable(results)))
    adjusted = None
    if meter:
        luck = luck_in(logs, meter)
        adjusted = Winnings.of([_minus_luck(row, luck, matches, bot) for bot, row in enumerate(by_deal)])
    return Tally(matches, Winnings.of(by_deal), adjusted, outcomes, faulted if any(log.faults for log in paid) else [])


def luck_in(logs: Sequence[Log], meter: LuckMeter) -> Sequence[Sequence[Sequence[float]]]:
    """By rotation, seat and round."""
    # No bot knows all the seeds, and they are in the logs, so anyone can check the figures.
    return meter.luck(derive(b"", "luck", [log.seeds for log in logs]))


def _minus_luck(
    payoffs: Sequence[float], luck: Sequence[Sequence[Sequence[float]]], matches: Sequence[MatchSummary], bot: int
) -> Sequence[float]:
    own: list[Sequence[float]] = []
    for by_seat, match in zip(luck, matches, strict=False):  # a meter has room for a rotation to every seat
        team = match.seats_of(bot)
        own += [by_seat[team[0]]] if len(team) == 1 else [[one / len(team) for one in by_seat[seat]] for seat in team]
    return array("d", map(sub, payoffs, map(math.fsum, zip(*own, strict=True))))


def forfeiters(matches: Sequence[MatchSummary]) -> set[int]:
    """The places in the table that forfeited any match of a set."""
    return {match.seating[seat] for match in matches for seat in match.forfeits}


def _results(log: Log, seating: list[int], forfeited: set[int]) -> Iterator[tuple[_Place, ...]]:
    """The places in each rated result of a match, by place in the table."""
    results: Iterable[Sequence[Any]]
    if game_of(log).rated_unit(log.options) == "match":
        results, offences = [match_results(log)], set()
    else:
        results = zip(*played_payoffs(log), strict=True)
        offences = {(fault.round, seating[fault.seat]) for fault in log.faults if fault.turn is not None}
    bots = [(bot, seating.index(bot), bot in forfeited) for bot in sorted({*seating})]
    for number, result in enumerate(results):
        yield tuple(
            [
                (_FORFEITED if gone else _FAULTED if (number, bot) in offences else _CLEAN, result[seat])
                for bot, seat, gone in bots
            ]
        )


def _count(seats: int, results: Counter[tuple[_Place, ...]]) -> Outcomes:
    pairs = [[0, 0, 0] for _ in combinations(range(seats), 2)]
    by_place = [[0, 0, 0] for _ in range(seats)]
    for places, times in results.items():
        worst: dict[int, int] = {}
        for counts, (first, second) in zip(pairs, combinations(range(seats), 2), strict=True):
            a, b = places[first], places[second]
            if a[0] == b[0] != _CLEAN:
                continue  # two offenders are not compared
            outcome = 0 if a > b else 1 if a == b else 2
            counts[outcome] += times
            worst[first] = max(worst.get(first, 0), outcome)
            worst[second] = max(worst.get(second, 0), 2 - outcome)
        for bot, outcome in worst.items():
            by_place[bot][outcome] += times
    return Outcomes(pairs, by_place)
