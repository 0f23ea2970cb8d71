"""The standings as a table, Markdown, CSV or JSON."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from arena.text import counted, listed, one_line
from arena.tournament.standings import Row, Standings
from arena.views.terminal import Column, aligned, console, show_table


def document(standings: Standings) -> dict[str, Any]:
    """It holds no times or paths, so equal results give equal documents."""
    plan = standings.plan
    return {
        "game": plan.settings.game,
        "options": plan.settings.options,
        "sets": {"played": standings.sets_played, "planned": standings.sets_planned},
        "bots": msgspec.to_builtins(standings.rows),
        "excluded": msgspec.to_builtins(plan.excluded),
        "identical": standings.identical,
    }


def show(standings: Standings) -> None:
    out = console()
    title, summary = _heading(standings)
    out.print(title, style="bold")
    out.print(summary + "\n")
    show_table(*_table(standings))
    out.print()
    for note in _notes(standings):
        out.print(one_line(note), soft_wrap=not out.is_terminal)


def as_markdown(standings: Standings) -> str:
    title, summary = _heading(standings)
    lines = [f"# {title}", "", summary, "", *_markdown_table(*_table(standings)), ""]
    lines += [f"- {_escaped(note)}" for note in _notes(standings)]
    return "\n".join(lines) + "\n"


def as_csv(standings: Standings) -> str:
    """A row for every entrant, excluded ones too."""
    text = io.StringIO()
    writer = csv.DictWriter(text, [*Row.__struct_fields__, "excluded"], lineterminator="\n")
    writer.writeheader()
    writer.writerows(msgspec.to_builtins(row) | {"name": _cell(row.name)} for row in standings.rows)
    writer.writerows({"name": _cell(one.name), "excluded": _cell(one.reason)} for one in standings.plan.excluded)
    return text.getvalue()


def _heading(standings: Standings) -> tuple[str, str]:
    terms = standings.plan.settings.terms()
    sets = counted(standings.sets_planned, "set")
    if standings.sets_played < standings.sets_planned:
        sets = f"{standings.sets_played:,} of {sets} so far"
    matches = f"each {terms.seats} matches of {counted(terms.rounds, 'round')}"
    summary = f"{counted(len(standings.rows), 'bot')}, {terms.seats} seats, {sets}, {matches}"
    return terms.game.heading(terms.options), summary


def _table(standings: Standings) -> tuple[list[Column], list[list[str]]]:
    terms = standings.plan.settings.terms()
    unit = terms.game.payoff_unit(terms.options)
    titles = ["Rank", "Bot", "Range", "Rating", "Won-drawn-lost", f"{unit.capitalize()}/round", "Faults"]
    rows = [
        [
            str(row.rank or "-"),
            row.name,
            _range(row),
            "unrated" if row.mu is None or row.sigma is None else f"{row.mu:.2f} ± {1.96 * row.sigma:.2f}",
            f"{row.wins}-{row.draws}-{row.losses}",
            _payoff(row),
            f"{row.faults:,}" + (f" ({counted(row.forfeits, 'forfeit')})" if row.forfeits else ""),
        ]
        for row in standings.rows
    ]
    return [Column(title, "left" if title == "Bot" else "right") for title in titles], rows


def _range(row: Row) -> str:
    return str(row.rank_low or "-") if row.rank_low == row.rank_high else f"{row.rank_low}-{row.rank_high}"


def _payoff(row: Row) -> str:
    if row.mean_payoff is None:
        return "-"
    return f"{row.mean_payoff:.2f} ± " + (
        "?" if row.payoff_high is None else f"{row.payoff_high - row.mean_payoff:.2f}"
    )


def _notes(standings: Standings) -> list[str]:
    terms = standings.plan.settings.terms()
    unit = terms.game.rated_unit(terms.options)
    notes = [f"Each {unit} is one rated result. Ranges of ranks and ± are 95% intervals."]
    notes += [f"{listed(names)} are identical files." for names in standings.identical]
    notes += [f"Excluded: {one.name}: {one.reason}" for one in standings.plan.excluded]
    return notes


def _markdown_table(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> list[str]:
    columns = [Column(_escaped(column.title), column.align) for column in columns]
    titles, *cells = aligned(columns, ([_escaped(cell) for cell in row] for row in rows))
    rule = [
        ":" + "-" * (len(title) - 1) if column.align == "left" else "-" * (len(title) - 1) + ":"
        for column, title in zip(columns, titles, strict=True)
    ]
    return [f"| {' | '.join(line)} |" for line in (titles, rule, *cells)]


def _escaped(text: str) -> str:
    """Text that Markdown shows as it is. An underscore inside a word means nothing, so it is left."""
    text = re.sub(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    text = one_line(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
