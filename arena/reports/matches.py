"""The list of a tournament's matches."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from arena.referee.log import Fault
from arena.referee.outcome import order_in_words
from arena.reports.output.terminal import Column, plain_table
from arena.results.store import StoredSet
from arena.results.tally import Tally, forfeiters
from arena.terms import Score
from arena.text import counted, listed, one_line

MatchRow = dict[str, Any]


def entries(sets: Iterable[StoredSet], bot: str | None, only_faults: bool, score: Score = "raw") -> Iterator[MatchRow]:
    """With `bot`, its matches, each with its own faults and its result. `only_faults` then means its faults."""
    for spec, _, tally in sets:
        for match in tally.matches:
            names = [spec.table[place].name for place in match.seating]
            faults = [count for name, count in zip(names, match.faults, strict=True) if bot in (None, name)]
            if faults and (any(faults) or not only_faults):
                entry = {"id": match.id, "bots": names, "payoffs": match.payoffs, "faults": sum(match.faults)}
                entry["forfeits"] = list(dict.fromkeys(names[seat] for seat in match.forfeits))
                if bot is not None:
                    entry["own_faults"] = sum(faults)
                    place = match.seating[names.index(bot)]
                    entry["set_result"] = set_result(tally, score, place)
                    entry["decided_by"] = decided_by(tally, score, place, [one.name for one in spec.table])
                yield entry


def set_result(tally: Tally, score: Score, bot: int) -> str:
    """What a set gave a bot's rating, against the whole table. The bot is a place in the table."""
    if forfeited := forfeiters(tally.matches):
        if forfeited.issuperset(set(range(len(tally.raw.totals))) - {bot}):
            return "forfeited, not rated" if bot in forfeited else "won by forfeit"
        if bot in forfeited:
            return "lost by forfeit"
    counts = tally.rated(tally.winnings(score)).by_place[bot]
    if tally.outcomes is None:  # the whole set is one result
        return ("won", "drawn", "lost")[counts.index(1)]
    words = zip(("won", "drew", "lost"), counts, strict=True)
    return ", ".join(f"{word} {count:,}" for word, count in words if count) or "not rated"


def decided_by(tally: Tally, score: Score, bot: int, table: Sequence[str], private: bool = False) -> str:
    """A bot's total and its best rival's, if they decided the set. They can differ from what the matches paid.

    That difference comes from the rounds of every match, so with `private` only its cause is given.
    """
    forfeited, totals = forfeiters(tally.matches), tally.winnings(score).totals
    rivals = [place for place in range(len(table)) if place != bot and place not in forfeited]
    if tally.outcomes or bot in forfeited or not rivals:
        return ""
    causes = ["luck taken out"] if tally.winnings(score) is tally.adjusted else []
    causes += ["faults counted"] if tally.faulted else []
    how = f"with {listed(causes)}" if causes else ""
    if private and causes:
        return how
    rival = max(rivals, key=totals.__getitem__)
    digits = 0 if abs(totals[bot] - totals[rival]) > 1 or totals[bot] == totals[rival] else 2
    whose = f"{table[rival]}'s " if len(table) > 2 else ""
    return f"{totals[bot]:+z,.{digits}f} against {whose}{totals[rival]:+z,.{digits}f} {how}".strip()


def _cells(entry: MatchRow) -> dict[Column, str]:
    cells = {Column("Match", "left"): entry["id"]}
    if "places" in entry:
        cells[Column("Finishing order", "left")] = order_in_words(entry["places"], entry["bots"])
    else:
        payoffs = zip(entry["bots"], entry["payoffs"], strict=True)
        cells[Column("Bots and payoffs, by seat", "left")] = ", ".join(f"{name} {won:,}" for name, won in payoffs)
    if "own_faults" in entry:
        cells[Column("Own faults")] = str(entry["own_faults"])
        cells[Column("Result of the set", "left")] = ": ".join(filter(None, [entry["set_result"], entry["decided_by"]]))
    else:
        cells[Column("Faults")] = str(entry["faults"])
    cells[Column("", "left")] = f"{listed(entry['forfeits'])} forfeited" if entry["forfeits"] else ""
    return cells


def lines(found: Sequence[MatchRow], faults: Sequence[Sequence[Fault]] = ()) -> Iterator[str]:
    """A table of matches. Where their `faults` are given, each bot's first is shown under its match."""
    columns, rows = list(_cells(found[0])), (list(_cells(entry).values()) for entry in found)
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
