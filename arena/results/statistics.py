"""A tournament's statistics, as tables that can be printed or drawn."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import Literal, NamedTuple

from arena.games.core.base import parts_of
from arena.games.core.parts import Measure, Occurrence, Rate
from arena.games.core.teams import team_of
from arena.referee.log import Log, game_of
from arena.referee.outcome import offenders, round_winners
from arena.referee.replay import moments
from arena.results.standings import Standings
from arena.results.store import Store, StoredSet
from arena.terms import Score

SAMPLE_ROUNDS = 10_000
_MAX_BINS = 21
_MAX_POINTS = 200
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


class Figure(NamedTuple):
    title: str
    kind: Literal["bars", "stacked", "histogram", "lines"]
    columns: list[str]  # the first column holds labels; for "lines" the columns are name, x and y
    rows: list[tuple[str, list[float]]]
    shares: bool = True  # whether the values are fractions of 1
    bins: Sequence[tuple[int, int]] = ()  # in a histogram, the lowest and highest value of each row

    @property
    def key(self) -> str:
        return "-".join(re.findall("[a-z0-9]+", self.title.lower()))


class Statistics(NamedTuple):
    figures: list[Figure]
    rounds: int
    examined: int  # rounds that were replayed; wins by bot and winnings use all rounds


def statistics(
    results: Store, standings: Standings, sets: Sequence[StoredSet], most_rounds: int, private: bool = False
) -> Statistics:
    """If there are more than `most_rounds` rounds, a random sample of whole sets is examined.

    With `private`, only the shown match of each set is.
    """
    names = [row.name for row in standings.rows]
    counts = _Counts()
    for stored in random.Random(0).sample(sets, len(sets)):
        if counts.rounds >= most_rounds:
            break
        matches = [stored.tally.shown] if private else stored.tally.matches
        for match in matches:
            counts.add_match(results.log(match.id), max(1, most_rounds // len(matches)))
    figures = [_wins(standings), *counts.figures(names), *_winnings(standings, sets)]
    rounds = sum(match.rounds for stored in sets for match in stored.tally.matches)
    return Statistics([figure for figure in figures if figure.rows], rounds, counts.rounds)


class _Counts:
    def __init__(self) -> None:
        self.rounds = 0
        self._wins_by_place: dict[int, float] = defaultdict(float)
        self._rates: dict[tuple[str, bool], dict[str, dict[str, list[int]]]] = defaultdict(dict)
        self._occurrences: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)

    def add_match(self, log: Log, most_rounds: int) -> None:
        game, first = game_of(log), None
        unit, parts = game.payoff_unit(log.options), parts_of(game)
        dealt_in, faults = list(range(len(log.bots))), defaultdict(list)
        for fault in log.faults:
            faults[fault.round].append(fault)
        for state, turn in moments(log, stop=most_rounds):
            if turn == 0:
                first = state.turn
            if state.turn is not None:
                continue
            self.rounds += 1
            if first is not None:
                losers = offenders(state.number, faults.get(state.number, ()), log.forfeits)
                winners = {team_of(log.teams, seat) for seat in round_winners(game, state, log.teams, dealt_in, losers)}
                start = dealt_in.index(first)
                in_order = dict.fromkeys(team_of(log.teams, seat) for seat in dealt_in[start:] + dealt_in[:start])
                for place, side in enumerate(in_order):
                    self._wins_by_place[place] += 1 / len(winners) if side in winners else 0
            self._add([Occurrence("Length of rounds", "turns", turn)], log.bots)
            self._add((Occurrence("Spread of payoffs", unit, state.payoffs[seat]) for seat in dealt_in), log.bots)
            self._add(parts.measures(state), log.bots)
            for seat in parts.scoring.exits(state):
                dealt_in.remove(seat)

    def _add(self, measures: Iterable[Measure], names: Sequence[str]) -> None:
        for one in measures:
            if isinstance(one, Rate):
                sums = self._rates[one.title, one.share].setdefault(one.series, {}).setdefault(names[one.seat], [0, 0])
                sums[0], sums[1] = sums[0] + one.amount, sums[1] + one.chances
            else:
                self._occurrences[one.title, one.axis][one.value] += 1

    def figures(self, names: Sequence[str]) -> Iterator[Figure]:
        total = sum(self._wins_by_place.values()) or 1
        by_place = [(f"acts {_PLACES[place]}", [wins / total]) for place, wins in sorted(self._wins_by_place.items())]
        yield Figure("Wins by starting seat", "bars", ["seat", "rounds won"], by_place)
        for (title, axis), counts in self._occurrences.items():
            yield _distribution(title, axis, counts)
        for (title, shares), series in self._rates.items():
            known = (name for name in names if all(sums.get(name, (0, 0))[1] for sums in series.values()))
            rows = [(name, [sums[name][0] / sums[name][1] for sums in series.values()]) for name in known]
            if shares or any(any(values) for _, values in rows):  # a chart of nothing but zeros says nothing
                yield Figure(title, "bars", ["bot", *series], rows, shares)


def _distribution(title: str, axis: str, counts: Counter[int]) -> Figure:
    low, high, total = min(counts), max(counts), counts.total()
    if isinstance(low, Enum):
        return Figure(title, "bars", [axis, "share"], [(str(member), [counts[member] / total]) for member in type(low)])
    steps = (step * 10**power for power in range(20) for step in (1, 2, 5))
    width = next(width for width in steps if high // width - low // width < _MAX_BINS)
    # Where values have both signs, a bin is centred on zero, so that small wins and losses share a bin.
    shift = width // 2 if low < 0 < high else 0
    bins = Counter[int]()
    for value, times in counts.items():
        bins[(value + shift) // width] += times
    rows, bounds = [], []
    for number in range(min(bins), max(bins) + 1):
        start, end = number * width - shift, (number + 1) * width - shift - 1
        rows.append((f"{start:,}" if width == 1 else f"{start:,} to {end:,}", [bins[number] / total]))
        bounds.append((start, end))
    return Figure(title, "histogram", [axis, "share"], rows, bins=bounds)


def _wins(standings: Standings) -> Figure:
    outcomes = ((row.name, (row.wins, row.draws, row.losses)) for row in standings.rows)
    rows = [(name, [count / sum(counts) for count in counts]) for name, counts in outcomes if sum(counts)]
    return Figure("Wins by bot", "stacked", ["bot", "won", "drawn", "lost"], rows)


def _winnings(standings: Standings, sets: Sequence[StoredSet]) -> Iterator[Figure]:
    """Cumulative winnings with one point per set, since luck is measured for a whole set."""
    terms = standings.plan.terms
    if terms.rated_unit == "round":
        return
    scores: list[Score] = ["raw", "adjusted"] if terms.luck_meter() else ["raw"]
    for score in scores:
        lines: dict[str, list[list[float]]] = {row.name: [[0, 0]] for row in standings.rows}
        for spec, _, tally in sets:
            rounds = sum(match.rounds for match in tally.matches)
            for entrant, won in zip(spec.table, tally.winnings(score).totals, strict=True):
                played, total = lines[entrant.name][-1]
                lines[entrant.name].append([played + rounds, round(total + won, 2)])
        rows = [
            (name, point)
            for name, points in lines.items()
            for point in points[:: -math.ceil(len(points) / _MAX_POINTS)][::-1]
            if len(points) > 1
        ]
        yield Figure(f"Winnings over time, {score}", "lines", ["bot", "rounds", terms.payoff_unit], rows, False)
