"""What a bot's pages show: results by opponent, its best and worst rounds, and its faults."""

from typing import Any

from arena.reports import leaderboard
from arena.site.leaderboard_page import cells
from arena.site.tournament import Snapshot, Tournament
from arena.tournament.results.seatings import Seating, by_opponent, faulty, notable_rounds

_FAULTY_MATCHES = 10


def context(tournament: Tournament, now: Snapshot, name: str) -> dict[str, Any]:
    table, seatings = now.table, now.seatings[name]
    place = list(now.seatings).index(name)
    records = dict(zip(now.seatings, cells(table, place, list(range(len(table.rows)))), strict=True))
    game, options, *_ = table.plan.settings.terms()
    rate, factor = game.payoff_rate(options)
    opponents = [
        (other, records[other], len(met), factor * _mean_payoff(met))
        for other, met in by_opponent(now.seatings, name).items()
    ]

    with_faults = faulty(seatings)
    shown = with_faults[:_FAULTY_MATCHES]
    faults = []
    for seating, log in zip(shown, tournament.logs([one.match.id for one in shown]), strict=True):
        own = [fault for fault in log.faults if fault.seat == seating.seat]
        faults.append((seating, own[0], len(own), seating.seat in seating.match.forfeits))

    columns, texts = leaderboard.table(table, [table.rows[place]])
    best, worst = notable_rounds(seatings)
    return {
        "name": name,
        "row": table.rows[place],
        "facts": [(column.title, text) for column, text in zip(columns, texts[0], strict=True)],
        "opponents": opponents,
        "rate": rate,
        "unit": game.payoff_unit(options),
        "best": best,
        "worst": worst,
        "faults": faults,
        "more_faulty": len(with_faults) - len(shown),
    }


def _mean_payoff(seatings: list[Seating]) -> float:
    return sum(one.match.payoffs[one.seat] for one in seatings) / sum(one.match.rounds for one in seatings)
