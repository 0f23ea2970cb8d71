"""The standings as a table, Markdown, CSV or JSON."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from arena.files import write_text
from arena.ratings.student import Z95
from arena.reports import head_to_head
from arena.reports.output.escaping import csv_table, markdown_table, markdown_text
from arena.reports.output.terminal import Column, console, show_table
from arena.reports.verdicts import named, other_leader, some, verdict, what_decided
from arena.results.plan import Plan
from arena.results.standings import Row, Standings
from arena.text import counted, listed, one_line

_MAX_CYCLES = 5
# The most bots for which the head-to-head grid is shown by default.
_GRID_IN_TERMINAL = 10
_GRID_IN_MARKDOWN = 30


def document(standings: Standings) -> dict[str, Any]:
    """The standings as JSON. It holds no times or paths, so equal results give equal documents."""
    plan = standings.plan
    extras: dict[str, object] = {"other_limits": others} if (others := other_limits(plan)) else {}
    if plan.ranking != "rating":
        extras["assumes_no_larger_swing"] = not plan.terms.states_a_swing_of(standings.swing)
    if state := standings.settlement:
        extras |= {"settled": state.settled, "settle": msgspec.to_builtins(state)}
    return {
        "game": plan.terms.game_name,
        "options": plan.terms.option_values,
        "score": plan.terms.scored,
        "rank_by": plan.rank_by,
        "sets": {"played": standings.sets_played, "planned": standings.sets_planned},
        "bots": msgspec.to_builtins(standings.rows),
        "excluded": msgspec.to_builtins(plan.excluded),
        "identical": standings.identical,
        "failing": standings.failing,
        "decider": msgspec.to_builtins(standings.decider),
        "close_top": msgspec.to_builtins(standings.close_top),
        "cycles": standings.cycles,
        "groups": standings.groups,
        "head_to_head": list(head_to_head.as_dicts(standings)),
    } | extras


def other_limits(plan: Plan) -> dict[str, dict[str, object]]:
    """For each bot that had limits or an isolation of its own: those that differed from the tournament's."""
    usual, found = asdict(plan.terms.limits) | {"isolation": plan.terms.isolation}, {}
    for entrant in plan.entrants:
        if entrant.own.limits or entrant.own.isolation:
            terms = entrant.own.applied_to(plan.terms)
            own = asdict(terms.limits) | {"isolation": terms.isolation}
            found[entrant.name] = {key: value for key, value in own.items() if value != usual[key]}
    return found


def _limits_text(limits: dict[str, object]) -> str:
    return listed(
        f"{key} {value if isinstance(value, str) else format(value, ',.10g')}" for key, value in limits.items()
    )


def marks(standings: Standings) -> dict[str, list[str]]:
    """The words to put beside each bot's name."""
    others = other_limits(standings.plan)
    words = {"reference": standings.plan.references, "other limits": others}
    return {row.name: [word for word, names in words.items() if row.name in names] for row in standings.rows}


def show(standings: Standings, every_pair: bool = False) -> None:
    out = console()
    title, summary = heading(standings)
    out.print(title, style="bold")
    out.print(summary + "\n")
    show_table(*table(standings))
    out.print()
    for sentence in sentences(standings):
        out.print(one_line(sentence), soft_wrap=not out.is_terminal)
    if every_pair or len(standings.rows) <= _GRID_IN_TERMINAL:
        for grid in head_to_head.grids(standings, every_pair):
            out.print(f"\n{grid.caption}\n", soft_wrap=not out.is_terminal)
            show_table(grid.columns, grid.rows)
    else:
        out.print("For every pair of bots: arena leaderboard TARGET --head-to-head")


def as_markdown(standings: Standings, every_pair: bool = False) -> str:
    title, summary = heading(standings)
    lines = [f"# {title}", "", summary, "", *markdown_table(*table(standings)), ""]
    lines += [f"- {markdown_text(sentence)}" for sentence in sentences(standings)]
    if every_pair or len(standings.rows) <= _GRID_IN_MARKDOWN:
        for grid in head_to_head.grids(standings, every_pair):
            lines += ["", markdown_text(grid.caption), "", *markdown_table(grid.columns, grid.rows)]
    return "\n".join(lines) + "\n"


def keep(standings: Standings, folder: Path) -> Path:
    """Write leaderboard.md into a results folder, and return its path."""
    page = folder / "leaderboard.md"
    write_text(page, as_markdown(standings))
    return page


def as_csv(standings: Standings, every_pair: bool = False, more: Mapping[str, Mapping[str, object]] = {}) -> str:
    """A row for every entrant, excluded ones too; or else a row for every pair. `more` has further columns."""
    if every_pair:
        return csv_table(head_to_head.fields(standings), head_to_head.as_dicts(standings))
    excluded = [{"name": one.name, "excluded": one.reason} for one in standings.plan.excluded]
    shares = {name: round(share, 4) for name, share in standings.win_shares.items()}
    rows = [
        msgspec.to_builtins(row) | {"reference": "yes" if row.reference else "", "win_share": shares.get(row.name)}
        for row in standings.rows
    ]
    columns = [*Row.__struct_fields__, "win_share", "excluded"]
    if others := other_limits(standings.plan):
        columns.append("other_limits")
        rows = [row | {"other_limits": _limits_text(others.get(row["name"], {}))} for row in rows]
    rows = [row | {title: cells.get(row["name"]) for title, cells in more.items()} for row in (*rows, *excluded)]
    return csv_table([*columns, *more], rows)


def with_interval(mean: float, high: float | None, factor: float = 1, sign: str = "") -> str:
    """A mean and its margin, times `factor`."""
    digits = 2 if factor == 1 else 1
    margin = "?" if high is None else f"{(high - mean) * factor:,.{digits}f}"
    return f"{mean * factor:{sign}z,.{digits}f} ± {margin}"


def table(standings: Standings, only: list[Row] | None = None) -> tuple[list[Column], list[list[str]]]:
    terms = standings.plan.terms
    (rate, factor), marked = terms.payoff_rate, marks(standings)
    titles = ["Rank", "Bot", "Range", "Rating", "Won-drawn-lost", rate, "Faults"]
    rows = [
        [
            str(row.rank or "-"),
            f"{row.name} ({', '.join(marked[row.name])})" if marked[row.name] else row.name,
            str(row.rank_low or "-") if row.rank_low == row.rank_high else f"{row.rank_low}-{row.rank_high}",
            "unrated" if row.mu is None or row.sigma is None else with_interval(row.mu, row.mu + Z95 * row.sigma),
            f"{row.wins}-{row.draws}-{row.losses}",
            "-" if row.mean_payoff is None else with_interval(row.mean_payoff, row.payoff_high, factor),
            f"{row.faults:,}" + (f" ({counted(row.forfeits, 'forfeit')})" if row.forfeits else ""),
        ]
        for row in only or standings.rows
    ]
    return [Column(title, "left" if title == "Bot" else "right") for title in titles], rows


def heading(standings: Standings) -> tuple[str, str]:
    terms = standings.plan.terms
    sets = counted(standings.sets_planned, "set")
    if standings.settlement:
        sets = f"{counted(standings.sets_played, 'set')} in {counted(standings.settlement.stage, 'stage')}"
    elif standings.sets_played < standings.sets_planned:
        sets = f"{standings.sets_played:,} of {sets} so far"
    matches = f"each {terms.table_size} matches of {counted(terms.rounds, 'round')}"
    references = len(standings.plan.references)
    bots = counted(len(standings.rows) - references, "bot")
    bots += f" against {counted(references, 'reference bot')}" if references else ""
    teams = f" in {len(terms.teams)} teams" if terms.teams else ""
    return terms.heading, f"{bots}, {terms.seats} seats{teams}, {sets}, {matches}"


def sentences(standings: Standings, with_excluded: bool = True) -> Iterator[str]:
    plan = standings.plan
    terms = plan.terms
    yield verdict(standings)
    yield from what_decided(standings)
    yield from other_leader(standings)
    for cycle in standings.cycles[:_MAX_CYCLES]:
        yield f"A cycle that no ranking can show: {cycle[0]} beats {', which beats '.join([*cycle[1:], cycle[0]])}."
    if len(standings.cycles) > _MAX_CYCLES:
        yield f"And {counted(len(standings.cycles) - _MAX_CYCLES, 'more cycle')}; --format json lists them all."
    if standings.groups:
        groups = "; ".join(map(some, standings.groups))
        yield f"These groups never met, so the order between them means nothing: {groups}."
    yield from (f"{named(names)} are identical files." for names in standings.identical)
    by_limits = defaultdict(list)
    for name, limits in other_limits(plan).items():
        by_limits[_limits_text(limits)].append(name)
    yield from (f"{some(names)} had other limits: {limits}." for limits, names in by_limits.items())
    if with_excluded:
        yield from (f"Excluded: {one.name}: {one.reason}" for one in plan.excluded)

    unit = terms.rated_unit
    luck = " Payoffs have the luck of the cards taken out." if plan.terms.luck_meter() else ""
    looks = " that allow for a look after each stage, and every table counts equally" if plan.settle else ""
    yield f"Ranked by {plan.ranking}; each {unit} is one result. Ranges and ± are 95% intervals{looks}.{luck}"
