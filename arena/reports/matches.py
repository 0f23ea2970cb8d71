"""The list of a tournament's matches."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from arena.errors import InputError
from arena.referee.log import Fault
from arena.reports.output.terminal import Column, plain_table
from arena.text import counted, one_line, suggestion
from arena.tournament.plan import Plan
from arena.tournament.results.store import StoredSet

Entry = dict[str, Any]


def require_entrant(plan: Plan, bot: str | None) -> None:
    names = [entrant.name for entrant in plan.entrants]
    if bot is not None and bot not in names:
        reason = next((one.reason for one in plan.excluded if one.name == bot), None)
        raise InputError(f"{bot} is excluded: {reason}" if reason else f"no bot {bot!r}; {suggestion(bot, names)}")


def entries(sets: Iterable[StoredSet], bot: str | None, only_faults: bool) -> Iterator[Entry]:
    """With both `bot` and `only_faults`, the matches in which that bot faulted."""
    for spec, _, tally in sets:
        for match in tally.matches:
            names = [spec.table[place].name for place in match.seating]
            faults = [count for name, count in zip(names, match.faults, strict=True) if bot in (None, name)]
            if faults and (any(faults) or not only_faults):
                yield {"id": match.id, "bots": names, "payoffs": match.payoffs, "faults": sum(match.faults)}


def lines(found: Sequence[Entry], faults: Sequence[Sequence[Fault]] = ()) -> Iterator[str]:
    """A table of matches. Where their `faults` are given, each bot's first is shown under its match."""
    columns = [Column("Match", "left"), Column("Bots and payoffs, by seat", "left"), Column("Faults")]
    rows = (
        [
            entry["id"],
            ", ".join(f"{name} {payoff:,}" for name, payoff in zip(entry["bots"], entry["payoffs"], strict=True)),
            str(entry["faults"]),
        ]
        for entry in found
    )
    titles, *table = plain_table(columns, rows)
    yield titles
    for number, line in enumerate(table):
        yield line
        if not faults:
            continue
        for seat, name in enumerate(found[number]["bots"]):
            if own := [fault for fault in faults[number] if fault.seat == seat]:
                more = f" (and {counted(len(own) - 1, 'more fault')})" if len(own) > 1 else ""
                yield one_line(f"    {name}, round {own[0].round}, {own[0].kind}: {own[0].message}{more}")
