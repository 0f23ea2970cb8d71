"""Head-to-head results for every pair of bots."""

from collections.abc import Iterator
from typing import Any

from arena.reports.output.terminal import Column
from arena.tournament.results.standings import Standings

FIELDS = ("bot", "opponent", "wins", "draws", "losses", "beyond_chance")
CAPTION = "Head to head: the row's share of results against the column. A draw counts half; * is beyond chance."


def as_dicts(standings: Standings) -> Iterator[dict[str, Any]]:
    """Each pair that met, once, as the better-ranked bot sees it."""
    rows, pairs = standings.rows, standings.pairs
    wins, draws, beats = (table.tolist() for table in pairs)
    for a, b in zip(*(bots.tolist() for bots in pairs.met.nonzero()), strict=True):
        if a < b:
            values = rows[a].name, rows[b].name, wins[a][b], draws[a][b], wins[b][a], beats[a][b] or beats[b][a]
            yield dict(zip(FIELDS, values, strict=True))


def grid(standings: Standings) -> tuple[list[Column], list[list[str]]]:
    """Columns are headed by their row's number, since names would make them too wide."""
    wins, draws, beats = (table.tolist() for table in standings.pairs)
    bots = range(len(standings.rows))

    def cell(a: int, b: int) -> str:
        results = wins[a][b] + wins[b][a] + draws[a][b]
        if not results:
            return "" if a == b else "- "
        return f"{(wins[a][b] + draws[a][b] / 2) / results:.0%}" + ("*" if beats[a][b] or beats[b][a] else " ")

    columns = [Column("#"), Column("Bot", "left"), *(Column(f"#{bot + 1} ") for bot in bots)]
    return columns, [[str(a + 1), standings.rows[a].name, *(cell(a, b) for b in bots)] for a in bots]
