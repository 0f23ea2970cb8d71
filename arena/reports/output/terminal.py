"""Tables and progress in a terminal. Users' text is never read as markup or as control codes."""

import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from rich.cells import cell_len

from arena.text import one_line, printable, short_names
from arena.tournament.reporter import Reporter

if TYPE_CHECKING:  # slow to import, and a command that prints plain lines needs neither
    from rich.console import Console
    from rich.progress import Progress

_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0
_SHORTEST_NAME = 15


class Column(NamedTuple):
    title: str
    align: Literal["left", "right"] = "right"


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def show_table(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> None:
    """Print a table. Numbers are never cut; on a narrow terminal, long names are shortened in the middle."""
    out = console()
    table = aligned(columns, rows)
    excess = cell_len("  ".join(table[0])) - out.width
    if excess > 0 and out.is_terminal:
        names = next((number for number, column in enumerate(columns) if column.align == "left"), 0)
        room = max(_SHORTEST_NAME, len(table[0][names]) - excess)
        short = short_names((row[names] for row in rows), room)
        table = aligned(columns, ([*row[:names], short[row[names]], *row[names + 1 :]] for row in rows))
    titles, *lines = ("  ".join(cells) for cells in table)
    out.print(titles.rstrip(), style="bold")
    out.print(("-" if out.options.ascii_only else "─") * cell_len(titles), style="dim")
    for line in lines:
        out.print(line.rstrip())


def aligned(columns: Sequence[Column], rows: Iterable[Sequence[str]]) -> list[list[str]]:
    """The titles and the rows, each cell padded to its column's width. Quick enough for any number of rows."""
    lines = [[column.title for column in columns], *([one_line(cell) for cell in row] for row in rows)]
    for number, column in enumerate(columns):
        width = max(cell_len(line[number]) for line in lines)
        for line in lines:
            padding = " " * (width - cell_len(line[number]))
            line[number] = line[number] + padding if column.align == "left" else padding + line[number]
    return lines


def plain_table(columns: Sequence[Column], rows: Iterable[Sequence[str]]) -> list[str]:
    """The titles and the rows as lines, with no rule and no styling."""
    return ["  ".join(cells).rstrip() for cells in aligned(columns, rows)]


def warn(message: str) -> None:
    from rich.text import Text

    console(stderr=True).print(Text.assemble(("Warning: ", "yellow"), printable(message)))


class ProgressReporter(Reporter):
    """Shows a progress bar on a terminal, and otherwise prints a line every few seconds."""

    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._bar: Progress | None = None
        self.task, self._shown = "", time.monotonic()

    warn = staticmethod(warn)

    def begin(self, task: str, total: int) -> None:
        self._end()
        self.task, self._total, self._done = task, total, 0
        if total and self._console.is_terminal:
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

            columns = (
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                MofNCompleteColumn(),
                TimeRemainingColumn(),
            )
            # No refresh thread, because workers are forked while the bar is shown.
            self._bar = Progress(
                *columns,
                console=self._console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._id = self._bar.add_task(task, total=total)
            self._bar.start()

    def advance(self, steps: int, news: str = "") -> None:
        """`news` is shown in place of the name of the task."""
        self._done += steps
        now = time.monotonic()
        if now - self._shown >= (_REDRAW_SECONDS if self._bar else _LOG_SECONDS):
            self._shown = now
            if self._bar:
                self._bar.update(self._id, completed=self._done, description=news or self.task, refresh=True)
            else:
                print(f"{self.task}: {self._done:,} of {self._total:,}. {news}".strip(), file=sys.stderr)

    def _end(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end()
