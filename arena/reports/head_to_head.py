"""Head-to-head results for every pair of bots."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from arena.reports.output.terminal import Column
from arena.results.standings import Standings
from arena.text import one_line, ordinal

_FIELDS = ("bot", "opponent", "wins", "draws", "losses", "beyond_chance")
_PAYOFF_FIELDS = ("payoff", "payoff_low", "payoff_high", "payoff_beyond_chance")


class Grid(NamedTuple):
    caption: str
    columns: list[Column]
    rows: list[list[str]]


def fields(standings: Standings) -> tuple[str, ...]:
    return _FIELDS + _PAYOFF_FIELDS if standings.leads else _FIELDS


def as_dicts(standings: Standings) -> Iterator[dict[str, Any]]:
    """Each pair that met, once, as the better-ranked bot sees it."""
    rows, pairs, leads, names = standings.rows, standings.pairs, standings.leads, fields(standings)
    wins, draws, beats = (table.tolist() for table in pairs)
    for a, b in zip(*(bots.tolist() for bots in pairs.met.nonzero()), strict=True):
        if a < b:
            values = [rows[a].name, rows[b].name, wins[a][b], draws[a][b], wins[b][a], beats[a][b] or beats[b][a]]
            if leads:
                mean, margin = float(leads.mean[a, b]), float(leads.margin[a, b])
                values += [
                    None if math.isnan(one) else round(one, 6) + 0.0 for one in (mean, mean - margin, mean + margin)
                ]
                values.append(bool(leads.beats[a, b] or leads.beats[b, a]))
            yield dict(zip(names, values, strict=True))


def grids(standings: Standings, both: bool) -> list[Grid]:
    """By payoff where a game is rated by the set, and otherwise by results."""
    if standings.leads is None:
        return [_by_results(standings)]
    return [_by_payoff(standings), _by_results(standings)] if both else [_by_payoff(standings)]


def payoff_caption(standings: Standings) -> str:
    terms = standings.plan.terms
    what = "what the row wins from the column" if terms.seats == 2 else "half of what the row gains on the column"
    return f"{what}, in {terms.payoff_rate[0]}"


def against_the_ranks(standings: Standings, by_payoff: bool) -> str:
    """Sentences for a grid whose measure is not that of the ranks, if a bot is clearly ahead of one above it."""
    plan, rows = standings.plan, standings.rows
    if by_payoff == (plan.ranking != "rating"):
        return ""
    wins, _, beats = standings.pairs
    ahead = wins > wins.T
    if by_payoff and standings.leads:
        ahead, beats = standings.leads.mean > 0, standings.leads.beats
    ranks = np.array([0 if row.name in standings.failing else row.rank or 0 for row in rows])
    below = (ranks[:, None] > ranks) & (ranks > 0)
    upsets = (ahead & below).sum(axis=1) * (beats & below).any(axis=1)
    if not upsets.any():
        return ""
    rate, unit, bot = plan.terms.payoff_rate[0], plan.terms.rated_unit, int(upsets.argmax())
    whom = f"{upsets[bot]} of the {above} bots" if (above := below[bot].sum()) > 1 else "the bot"
    why = (
        f"This grid counts how much a bot wins, and the ranks go by rating: how often it wins a {unit}."
        if by_payoff
        else f"This grid counts how often a bot does better than another in a {unit}, by however little. "
        f"The ranks go by how much it wins, in {rate}."
    )
    return f"{one_line(rows[bot].name)} is {ordinal(int(ranks[bot]))}, yet ahead of {whom} above it. {why}"


def lead_texts(standings: Standings, a: int, b: int) -> tuple[str, str]:
    """The payoff of one bot against another, and its margin. Empty if they have not met."""
    assert standings.leads
    factor = standings.plan.terms.payoff_rate[1]
    mean, margin = standings.leads.mean[a, b] * factor, standings.leads.margin[a, b] * factor
    digits = 2 if factor == 1 else 0
    if math.isnan(mean):
        return "", ""
    return f"{mean:z,.{digits}f}", "±?" if math.isnan(margin) else f"±{margin:,.{digits}f}"


def _by_results(standings: Standings) -> Grid:
    wins, draws, beats = (table.tolist() for table in standings.pairs)
    bots = range(len(standings.rows))

    def cell(a: int, b: int) -> str:
        results = wins[a][b] + wins[b][a] + draws[a][b]
        if not results:
            return "" if a == b else "- "
        return f"{(wins[a][b] + draws[a][b] / 2) / results:.0%}" + ("*" if beats[a][b] or beats[b][a] else " ")

    caption = "Head to head: the row's share of results against the column. A draw counts half; * is beyond chance."
    rows = [[str(a + 1), standings.rows[a].name, *(cell(a, b) for b in bots)] for a in bots]
    return Grid(f"{caption} {against_the_ranks(standings, by_payoff=False)}".strip(), _columns(standings), rows)


def _by_payoff(standings: Standings) -> Grid:
    """Each margin is under its figure, or the grid would be too wide."""
    assert standings.leads
    bots, marked, rows = range(len(standings.rows)), standings.leads.beats | standings.leads.beats.T, []
    for a in bots:
        texts = [lead_texts(standings, a, b) for b in bots]
        means = [(texts[b][0] or ("" if a == b else "-")) + ("*" if marked[a, b] else " ") for b in bots]
        rows += [[str(a + 1), standings.rows[a].name, *means], ["", "", *(f"{margin} " for _, margin in texts)]]
    caption = f"Head to head: {payoff_caption(standings)}; * is beyond chance."
    return Grid(f"{caption} {against_the_ranks(standings, by_payoff=True)}".strip(), _columns(standings), rows)


def _columns(standings: Standings) -> list[Column]:
    """Headed by their row's number, since names would make them too wide."""
    return [Column("#"), Column("Bot", "left"), *(Column(f"#{bot + 1} ") for bot in range(len(standings.rows)))]
