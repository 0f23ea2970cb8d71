"""A tournament's statistics, as tables that can be printed or drawn."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from arena.games.core.base import parts_of
from arena.games.core.teams import team_of
from arena.referee.log import Log, game_of
from arena.referee.outcome import offenders, round_winners
from arena.referee.replay import moments
from arena.results.standings import Standings
from arena.results.store import Store, StoredSet
from arena.terms import Score

SAMPLE_ROUNDS = 10_000
_MAX_POINTS = 200
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_BY_SEAT = (
    "The share of rounds that are won from each place in the order of play, whichever bot sits there. A tie is shared."
)


class Figure(NamedTuple):
    title: str
    caption: str  # what it counts
    kind: Literal["bars", "stacked", "lines"]
    columns: list[str]  # the first column holds labels; for "lines" the columns are name, x and y
    rows: list[tuple[str, list[float]]]
    shares: bool = True  # whether the values are fractions of 1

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
        self._rates: dict[tuple[str, str, bool], dict[str, dict[str, list[int]]]] = defaultdict(dict)

    def add_match(self, log: Log, most_rounds: int) -> None:
        game, first = game_of(log), None
        parts = parts_of(game)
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
            for one in parts.measures(state):
                by_bot = self._rates[one.title, one.caption, one.share].setdefault(one.series, {})
                sums = by_bot.setdefault(log.bots[one.seat], [0, 0])
                sums[0], sums[1] = sums[0] + one.amount, sums[1] + one.chances
            for seat in parts.scoring.exits(state):
                dealt_in.remove(seat)

    def figures(self, names: Sequence[str]) -> Iterator[Figure]:
        total = sum(self._wins_by_place.values()) or 1
        by_place = [(f"acts {_PLACES[place]}", [wins / total]) for place, wins in sorted(self._wins_by_place.items())]
        yield Figure("Wins by starting seat", _BY_SEAT, "bars", ["seat", "rounds won"], by_place)
        for (title, caption, shares), series in self._rates.items():
            known = (name for name in names if all(sums.get(name, (0, 0))[1] for sums in series.values()))
            rows = [(name, [sums[name][0] / sums[name][1] for sums in series.values()]) for name in known]
            yield Figure(title, caption, "bars", ["bot", *series], rows, shares)


def _wins(standings: Standings) -> Figure:
    terms = standings.plan.terms
    outcomes = ((row.name, (row.wins, row.draws, row.losses)) for row in standings.rows)
    rows = [(name, [count / sum(counts) for count in counts]) for name, counts in outcomes if sum(counts)]
    units = "matches" if terms.rated_unit == "match" else f"{terms.rated_unit}s"
    caption = f"The share of its {units} that each bot won, drew and lost, as on the leaderboard."
    if terms.rated_unit == "set":
        luck = ", with the luck of the cards taken out" if terms.luck_meter() else ""
        caption += f" A set is {terms.table_size} matches on the same deals, and the best total wins it{luck}."
    if terms.table_size > 2:
        caption += " Every place below first is a loss."
    return Figure("Wins by bot", caption, "stacked", ["bot", "won", "drawn", "lost"], rows)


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
        luck = "taken out" if score == "adjusted" else "left in"
        caption = f"Each bot's total of {terms.payoff_unit} after each of its sets, with the luck of the cards {luck}."
        columns = ["bot", "rounds", terms.payoff_unit]
        yield Figure(f"Winnings over time, {score}", caption, "lines", columns, rows, False)
