"""Statistics as tables, CSV and JSON."""

from typing import Any

from arena.reports.output.escaping import csv_table
from arena.reports.output.terminal import Column, console, show_table
from arena.results.statistics import Figure, Statistics
from arena.text import counted

_BAR = 30


def basis(statistics: Statistics) -> str:
    if statistics.examined == statistics.rounds:
        return f"From all {counted(statistics.rounds, 'round')}."
    return (
        f"From a sample of {statistics.examined:,} of {counted(statistics.rounds, 'round')}; "
        "wins by bot and winnings count them all."
    )


def table(figure: Figure) -> tuple[list[Column], list[list[str]]]:
    """A figure as a table. A line chart gives only the last point of each line."""
    rows = dict(figure.rows).items() if figure.kind == "lines" else figure.rows
    first, *others = figure.columns
    columns = [Column(first, "left"), *map(Column, others)]
    return columns, [[label, *(number(figure, value) for value in values)] for label, values in rows]


def number(figure: Figure, value: float) -> str:
    return f"{value:.1%}" if figure.shares else f"{value:z,.0f}" if figure.kind == "lines" else f"{value:z,.2f}"


def show(title: str, statistics: Statistics) -> None:
    out = console()
    out.print(title, style="bold")
    out.print(basis(statistics) if statistics.figures else "No set has finished yet.")
    for figure in statistics.figures:
        columns, rows = table(figure)
        if len(columns) == 2 and (most := max(values[0] for _, values in figure.rows)) > 0:
            columns.append(Column("", "left"))
            for row, (_, (value,)) in zip(rows, figure.rows, strict=True):
                row.append(("#" if out.options.ascii_only else "■") * round(_BAR * value / most))
        out.print(f"\n{figure.title}", style="bold")
        out.print(f"{figure.caption}\n", soft_wrap=not out.is_terminal)
        show_table(columns, rows)


def as_dicts(figure: Figure) -> list[dict[str, Any]]:
    return [
        dict(zip(figure.columns, [label, *(round(value, 6) for value in values)], strict=True))
        for label, values in figure.rows
    ]


def as_csv(figure: Figure) -> str:
    return csv_table(figure.columns, as_dicts(figure))


def document(game: str, statistics: Statistics) -> dict[str, Any]:
    figures = [
        {"key": figure.key, "title": figure.title, "caption": figure.caption, "rows": as_dicts(figure)}
        for figure in statistics.figures
    ]
    return {"game": game, "rounds": statistics.rounds, "examined": statistics.examined, "figures": figures}
