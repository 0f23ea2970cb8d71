"""The figures that the leaderboard page draws: intervals on a common scale, and the heat map."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any, NamedTuple

import numpy as np

from arena.ratings.student import Z95
from arena.reports import head_to_head, leaderboard
from arena.results.standings import Row, Standings
from arena.site.match_lists import MatchList
from arena.text import printable, short_names

HEAT_MAP_BOTS = 100
ROOMY_BOTS = 16  # with up to this many bots, the heat map's cells show their numbers
_LABEL = 16  # the most characters of a name beside the heat map


class Cell(NamedTuple):
    share: float
    counts: str
    clear: bool


def cells(standings: Standings, bot: int, others: list[int]) -> list[Cell | None]:
    """A bot's results against each of the others; None where they have none."""
    wins, draws, beats = standings.pairs
    columns = (wins[bot], draws[bot], wins[:, bot], beats[bot] | beats[:, bot])
    return [
        Cell((won + drawn / 2) / (won + drawn + lost), f"{won}-{drawn}-{lost}", clear) if won + drawn + lost else None
        for won, drawn, lost, clear in zip(*(column[others].tolist() for column in columns), strict=True)
    ]


class Patch(NamedTuple):
    """A cell of the heat map."""

    text: str
    detail: str
    shade: int  # the colour step, from 0 (far behind) to 8 (far ahead)
    clear: bool


def _patches(standings: Standings, bot: int, others: list[int]) -> list[Patch | None]:
    """By payoff where a game is rated by the set. There the colours are relative to the largest payoff."""
    found, leads = list[Patch | None](), standings.leads
    largest = np.abs(np.nan_to_num(leads.mean)).max() if leads else 0
    for other, cell in zip(others, cells(standings, bot, others), strict=True):
        if cell and leads:
            mean, margin = head_to_head.lead_texts(standings, bot, other)
            shade = _shade(leads.mean[bot, other] / (2 * largest or 1))
            found.append(Patch(mean, margin, shade, leads.beats[bot, other] or leads.beats[other, bot]))
        else:
            found.append(cell and Patch(f"{cell.share:.0%}", cell.counts, _shade(cell.share - 0.5), cell.clear))
    return found


def _shade(lead: float) -> int:
    steps = bisect_right((0.02, 0.07, 0.15, 0.3), abs(lead))
    return 4 + (steps if lead > 0 else -steps)


def _heat_rows(
    standings: Standings, lists: Mapping[str, MatchList], down: list[int], across: list[int]
) -> Iterator[tuple[str, str]]:
    """Each row's name, and its cells as HTML. A template would take half a second over 10,000 cells."""
    names = [escape(printable(row.name)) for row in standings.rows]
    for bot in down:
        row, own = [], lists[standings.rows[bot].name]
        for other, patch in zip(across, _patches(standings, bot, across), strict=True):
            if patch is None:
                row.append("<td></td>")
                continue
            title = f"{names[bot]} against {names[other]}: {patch.text}{' ' if standings.leads else ', '}{patch.detail}"
            link = f'a href="bots/{own.link(standings.rows[other].name)}" title="{title}"'
            if len(across) <= ROOMY_BOTS:
                text = f"{patch.text}*" if patch.clear else patch.text
                text += f"<small>{patch.detail}</small>" if standings.leads else ""
            else:
                link, text = f'{link} tabindex="-1"', "•" if patch.clear else ""
            row.append(f'<td class="s{patch.shade}"><{link}>{text}</a></td>')
        yield standings.rows[bot].name, "".join(row)


def context(standings: Standings, lists: Mapping[str, MatchList]) -> dict[str, Any]:
    columns, texts = leaderboard.table(standings)
    bots = range(len(standings.rows))
    down = [bot for bot in bots if not standings.rows[bot].reference]
    if not standings.plan.references:
        down = down[:HEAT_MAP_BOTS]
    across = [bot for bot in bots if standings.rows[bot].reference] or down
    verdict, *notes = leaderboard.sentences(standings, with_excluded=False)
    return {
        "titles": [column.title for column in columns],
        "lines": list(zip(standings.rows, texts, _intervals(standings), strict=True)),
        "marks": leaderboard.marks(standings),
        "by_payoff": standings.plan.ranking != "rating",
        "verdict": verdict,
        "notes": notes,
        "heat": list(_heat_rows(standings, lists, down, across)),
        "payoff_caption": standings.leads and head_to_head.payoff_caption(standings),
        "against_the_ranks": head_to_head.against_the_ranks(standings, by_payoff=standings.leads is not None),
        "across": [standings.rows[bot].name for bot in across],
        "short": short_names((standings.rows[bot].name for bot in (*down, *across)), _LABEL),
        "roomy": len(across) <= ROOMY_BOTS,
    }


def _intervals(standings: Standings) -> list[list[str] | None]:
    """Low, middle and high of what the bots are ranked by, as percentages of the column's width."""

    def ends(row: Row) -> list[float]:
        if standings.plan.ranking != "rating":
            values = (row.payoff_low, row.mean_payoff, row.payoff_high)
            return [] if row.mean_payoff is None else [row.mean_payoff if one is None else one for one in values]
        return [] if row.mu is None or row.sigma is None else [row.mu + side * Z95 * row.sigma for side in (-1, 0, 1)]

    every = [ends(row) for row in standings.rows]
    values = [value for own in every for value in own] or [0]
    low, width = min(values), max(values) - min(values)
    return [[f"{4 + 92 * ((value - low) / width if width else 0.5):.1f}%" for value in own] or None for own in every]
