"""Statistics drawn with matplotlib. The colours are Okabe and Ito's palette, which is safe for colour blindness."""

import io
import math
import textwrap
import threading
import warnings
from collections import defaultdict
from typing import Any, Literal

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from arena.reports.statistics import number
from arena.results.statistics import Figure
from arena.text import one_line, short_names

_INK, _GRID = "#26312c", "#dcdad2"
_COLOURS = ("#2b8ccb", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c8c8c", "#b8a900")
_OUTCOMES = (_COLOURS[0], "#a6a6a0", _COLOURS[1])
_DASHES = ("-", "--", "-.", ":")
_MAX_BARS = 20
_CAPTION_WIDTH = 80
_STYLE: Any = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("axes.edgecolor", "grid.color"), _GRID),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon", "text.parse_math"), False),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 0),
    "axes.axisbelow": True,
    "font.size": 10,
    "svg.fonttype": "none",
    "svg.hashsalt": "arena",
}
_THEMES = (
    f"<style>svg{{--ink:{_INK};--grid:{_GRID}}}"
    "@media (prefers-color-scheme:dark){svg{--ink:#e4e9e5;--grid:#35423c}}</style><defs>"
)
_one_at_a_time = threading.Lock()  # matplotlib's settings are global


def chart(figure: Figure, form: Literal["png", "svg"]) -> bytes:
    """A PNG stands alone, with its title and caption. An SVG is for a page, and follows the reader's theme."""
    data = io.BytesIO()
    with _one_at_a_time, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas = Canvas((5.2, 3.2), layout="constrained")
        axes = canvas.subplots()
        (_lines if figure.kind == "lines" else _bars)(canvas, axes, figure)
        if form == "png":
            _head(canvas, figure)
            canvas.savefig(data, format="png", dpi=200, metadata={"Software": None})
            return data.getvalue()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        canvas.savefig(data, format="svg", transparent=True, metadata=no_metadata)
    svg = data.getvalue().decode().replace(f": {_INK}", ": var(--ink)").replace(f": {_GRID}", ": var(--grid)")
    return svg[svg.index("<svg") :].replace("<defs>", _THEMES, 1).encode()


def _head(canvas: Canvas, figure: Figure) -> None:
    """The canvas grows by the height of the title and the caption, in inches."""
    lines = textwrap.wrap(one_line(figure.caption), _CAPTION_WIDTH)
    added = 0.4 + 0.15 * len(lines)
    height = canvas.get_figheight() + added
    canvas.set_figheight(height)
    canvas.set_layout_engine("constrained", rect=(0, 0, 1, 1 - added / height))
    canvas.text(0.5, 1 - 0.08 / height, one_line(figure.title), ha="center", va="top", size=12, weight="bold")
    canvas.text(0.5, 1 - 0.34 / height, "\n".join(lines), ha="center", va="top", size=8)


def _bars(canvas: Canvas, axes: Axes, figure: Figure) -> None:
    rows, series, stacked = figure.rows[:_MAX_BARS], figure.columns[1:], figure.kind == "stacked"
    beside = 1 if stacked else len(series)
    canvas.set_figheight(max(2.0, 0.9 + len(rows) * (0.14 + 0.15 * beside)))
    starts = [0.0] * len(rows)
    for place, name in enumerate(series):
        values, height = [row[place] for _, row in rows], 0.72 / beside
        middles = [row + (0 if stacked else (place - (beside - 1) / 2) * height) for row in range(len(rows))]
        colour = (_OUTCOMES if stacked else _COLOURS)[place]
        bars = axes.barh(middles, values, height, starts, color=colour, label=name)
        if stacked:
            starts = [start + value for start, value in zip(starts, values, strict=True)]
        else:
            axes.bar_label(bars, [number(figure, value) for value in values], padding=3, fontsize=8.5)
    axes.set_yticks(range(len(rows)), _labels([label for label, _ in rows]))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    most = max(value for _, values in rows for value in values)
    axes.set_xlim(0, 1 if stacked else 1.16 * most or 1)
    axes.grid(axis="x")
    if figure.shares:
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=None if 0 < most < 0.1 else 0))
        axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1.001, axes.get_xlim()[1] + 0.001)])
    cut = f"the first {_MAX_BARS} of {len(figure.rows):,}" if len(figure.rows) > _MAX_BARS else ""
    label = series[0] if len(series) == 1 else ""
    axes.set_xlabel("; ".join(filter(None, [label, cut])))
    if len(series) > 1:
        canvas.legend(loc="outside lower center", ncols=len(series))


def _lines(canvas: Canvas, axes: Axes, figure: Figure) -> None:
    lines: dict[str, list[list[float]]] = defaultdict(list)
    for name, point in figure.rows:
        lines[name].append(point)
    names = list(lines)[: len(_COLOURS)]
    drawn = [
        axes.plot(*zip(*lines[name], strict=True), _DASHES[place % 4], color=_COLOURS[place], linewidth=1.8)[0]
        for place, name in enumerate(names)
    ]
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:z,.0f}"))
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    cut = f"; the first {len(names)} of {len(lines):,} bots" if len(lines) > len(names) else ""
    axes.set(xlabel=figure.columns[1] + cut, ylabel=one_line(figure.columns[2]))
    axes.grid(axis="y")
    labels = _labels(names)
    across = 4 if max(map(len, labels)) < 9 else 2
    canvas.set_figheight(3.2 + 0.25 * math.ceil(len(names) / across))
    canvas.legend(drawn, labels, loc="outside lower center", ncols=across, fontsize=9)


def _labels(names: list[str]) -> list[str]:
    """Short labels. U+FFFE and U+FFFF are replaced, because XML does not allow them."""
    names = [one_line(name).replace("\ufffe", "?").replace("\uffff", "?") for name in names]
    short = short_names(names, 20)
    return [short[name] for name in names]
