"""From the finished sets of a plan to its leaderboard."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

import numpy as np
from msgspec import Struct

from arena.ratings.fit import fit
from arena.ratings.payoffs import SetPayoff, mean_payoff
from arena.ratings.ranks import rank_ranges, ranks, relative
from arena.ratings.results import Results
from arena.tournament.plan import Plan
from arena.tournament.schedule import count_sets
from arena.tournament.store import StoredSet


class Row(Struct):
    """One bot's line. What is unknown is None."""

    name: str
    rank: int | None = None
    rank_low: int | None = None
    rank_high: int | None = None
    mu: float | None = None
    sigma: float | None = None
    wins: int = 0
    draws: int = 0
    losses: int = 0
    mean_payoff: float | None = None
    payoff_low: float | None = None
    payoff_high: float | None = None
    faults: int = 0
    forfeits: int = 0


class Standings(Struct):
    plan: Plan
    rows: list[Row]
    """Best first."""
    sets_played: int
    sets_planned: int
    identical: list[list[str]]
    """Groups of bots whose files are the same."""


def standings(plan: Plan, sets: Iterable[StoredSet]) -> Standings:
    terms = plan.settings.terms()
    rows = [Row(entrant.name) for entrant in plan.entrants]
    index = {row.name: number for number, row in enumerate(rows)}
    payoffs: list[list[SetPayoff]] = [[] for _ in rows]
    independent_deals = terms.game.rated_unit(terms.options) != "match"
    pairs: list[int] = []
    played = 0
    for spec, _, tally in sets:
        table = tuple([index[entrant.name] for entrant in spec.table])
        winnings = tally.raw
        outcomes = tally.rated(winnings)
        for (first, second), counts in zip(combinations(table, 2), outcomes.pairs, strict=True):
            pairs += (played, first, second, *counts)
        rounds = sum([match.rounds for match in tally.matches])
        deals = terms.rounds if independent_deals else 0
        for place, bot in enumerate(table):
            row, (wins, draws, losses) = rows[bot], outcomes.records[place]
            row.wins, row.draws, row.losses = row.wins + wins, row.draws + draws, row.losses + losses
            payoffs[bot].append(SetPayoff(table, winnings.totals[place], rounds, deals, winnings.squares[place]))
        for match in tally.matches:
            for seat, place in enumerate(match.seating):
                rows[table[place]].faults += match.faults[seat]
                rows[table[place]].forfeits += seat in match.forfeits
        played += 1

    _add_payoffs(rows, payoffs)
    _add_ratings(rows, Results.from_rows(len(rows), terms.seats, pairs))
    rows.sort(key=lambda row: (row.rank is None, row.rank))
    return Standings(plan, rows, played, count_sets(len(rows), terms.seats, plan.sets), _identical(plan))


def _add_payoffs(rows: list[Row], payoffs: list[list[SetPayoff]]) -> None:
    for row, sets in zip(rows, payoffs, strict=True):
        if sets:
            mean, margin = mean_payoff(sets)
            row.mean_payoff = _tidy(mean)
            if margin is not None:
                row.payoff_low, row.payoff_high = _tidy(mean - margin), _tidy(mean + margin)


def _add_ratings(rows: list[Row], results: Results) -> None:
    fitted = fit(results)
    rated = np.flatnonzero(fitted.rated)
    if not len(rated):
        return
    mu = fitted.mu[rated].round(4)
    covariance = relative(fitted.covariance[np.ix_(rated, rated)])
    for place, (rank, low, high) in enumerate(zip(ranks(mu), *rank_ranges(mu, covariance), strict=True)):
        row = rows[rated[place]]
        row.rank, row.rank_low, row.rank_high = int(rank), int(low), int(high)
        row.mu, row.sigma = float(mu[place]), round(float(covariance[place, place]) ** 0.5, 4)


def _identical(plan: Plan) -> list[list[str]]:
    names = defaultdict(list)
    for entrant in plan.entrants:
        names[entrant.digest].append(entrant.name)
    return [group for group in names.values() if len(group) > 1]


def _tidy(value: float) -> float:
    """Without the last digits, which differ between machines, and without a negative zero."""
    return round(value, 6) + 0.0
