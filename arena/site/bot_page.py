"""What a bot's pages show: its review or its best and worst rounds, its results by opponent, and its faults."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from arena.referee.log import Fault
from arena.reports import head_to_head, leaderboard
from arena.results.by_bot import Appearance, by_opponent, faulty
from arena.results.standings import Standings
from arena.site import review_section
from arena.site.leaderboard_page import cells
from arena.site.replay_page import Audience
from arena.site.tournament import Snapshot, Tournament

_FAULTY_MATCHES = 10


def context(tournament: Tournament, now: Snapshot, name: str, show_output: bool, is_live: bool) -> dict[str, Any]:
    standings, appearances = now.standings, now.listed[name]
    place = list(now.appearances).index(name)
    outcomes = dict(zip(now.appearances, cells(standings, place, list(range(len(standings.rows)))), strict=True))
    places = {other: number for number, other in enumerate(now.appearances)}
    opponents = [
        (other, outcomes[other], len(met), _payoff_against(standings, place, places[other], met))
        for other, met in by_opponent(now.appearances, name).items()
    ]

    with_faults = faulty(appearances)
    shown = with_faults[:_FAULTY_MATCHES]
    faults = []
    for appearance in shown:
        log = tournament.log(appearance.match.id)
        own = [fault for fault in log.faults if fault.seat in appearance.seats]
        first = Audience.public(log, now.private, show_output).fault(own[0]) if now.shows(log.id) else None
        faults.append((appearance, first, fault_kinds(own)))

    columns, texts = leaderboard.table(standings, [standings.rows[place]])
    reviewed = tournament.review(now, name, is_live)
    review = reviewed.review if reviewed else None
    notable = None if review and review.names_a_decision else tournament.notable_rounds(now.shown_appearances(name))
    if review:  # the page has a table by opponent, from all its sets
        review = replace(review, by={table: rows for table, rows in review.by.items() if table != "opponent"})
    return {
        "name": name,
        "row": standings.rows[place],
        "facts": [(column.title, text) for column, text in zip(columns, texts[0], strict=True)],
        "opponents": opponents,
        "list": now.lists[name],
        "rate": standings.plan.terms.payoff_rate[0],
        "unit": standings.plan.terms.payoff_unit,
        "review": review and review_section.context(review),
        "is_sample": reviewed and reviewed.is_sample,
        "notable": notable,
        "faults": faults,
        "more_faulty": len(with_faults) - len(shown),
    }


def fault_kinds(faults: Iterable[Fault]) -> dict[str, int]:
    """How many there are of each kind. Their order is left out, because a bot could spell out its cards with it."""
    return dict(sorted(Counter(fault.kind for fault in faults).items()))


def _payoff_against(standings: Standings, bot: int, other: int, met: list[Appearance]) -> tuple[str, str] | None:
    """With its margin, as in the heat map. A bot's own payoff at a table of many is no figure for one opponent."""
    terms = standings.plan.terms
    if standings.leads:
        return head_to_head.lead_texts(standings, bot, other)
    if terms.table_size > 2:
        return None
    mean = sum(one.payoff_of(standings.rows[bot].name) for one in met) / sum(one.match.rounds for one in met)
    return f"{mean * terms.payoff_rate[1]:z,.2f}", ""
