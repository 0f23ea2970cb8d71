"""What the leaderboard says in sentences."""

from collections.abc import Iterator

from arena.text import counted, listed
from arena.tournament.results.standings import Standings

_MAX_CYCLES = 5
_MAX_NAMES = 8


def heading(standings: Standings) -> tuple[str, str]:
    terms = standings.plan.settings.terms()
    sets = counted(standings.sets_planned, "set")
    if standings.sets_played < standings.sets_planned:
        sets = f"{standings.sets_played:,} of {sets} so far"
    matches = f"each {terms.seats} matches of {counted(terms.rounds, 'round')}"
    references = len(standings.plan.references)
    bots = counted(len(standings.rows) - references, "bot")
    bots += f" against {counted(references, 'reference bot')}" if references else ""
    summary = f"{bots}, {terms.seats} seats, {sets}, {matches}"
    return terms.game.heading(terms.options), summary


def findings(standings: Standings, with_excluded: bool = True) -> Iterator[str]:
    plan = standings.plan
    terms = plan.settings.terms()
    yield _first_place(standings)
    for cycle in standings.cycles[:_MAX_CYCLES]:
        yield f"A cycle that no ranking can show: {cycle[0]} beats {', which beats '.join([*cycle[1:], cycle[0]])}."
    if len(standings.cycles) > _MAX_CYCLES:
        yield f"There are {counted(len(standings.cycles) - _MAX_CYCLES, 'more cycle')}; --format json lists them."
    if standings.groups:
        groups = "; ".join(map(_some, standings.groups))
        yield f"These groups never met, so the order between them means nothing: {groups}."
    yield from (f"{listed(names)} are identical files." for names in standings.identical)
    yield from (f"Excluded: {one.name}: {one.reason}" for one in plan.excluded if with_excluded)

    unit = terms.game.rated_unit(terms.options)
    luck = " Payoffs have the luck of the board taken out." if plan.settings.luck_meter() else ""
    yield f"Ranked by {plan.rank_by}; each {unit} is one result. Ranges and ± are 95% intervals.{luck}"


def _first_place(standings: Standings) -> str:
    leader, top = standings.rows[0], standings.close_top
    if leader.rank is None:
        return "Nothing has been rated yet." if standings.sets_played else "No set has finished yet."
    if leader.rank_high is None:
        return "There are too few sets to say how much of this order is luck."
    if top is None:
        return f"{leader.name} is first, beyond chance" + (" within its group." if standings.groups else ".")
    advice = "So far they are level, so there is no telling how many more sets would settle it."
    if top.more_sets:
        advice = f"About {counted(top.more_sets, 'more set')} at each table would settle it, if the gap holds."
    return f"{_some(top.bots)} cannot be told apart for first place. {advice}"


def _some(names: list[str]) -> str:
    return listed(names if len(names) <= _MAX_NAMES else [*names[:5], counted(len(names) - 5, "other")])
