"""The tables of a plan: all of a round robin's, a sample of them, or a gauntlet's."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count

from arena.referee.seeds import derive
from arena.results.plan import Plan, TableBots

MAX_MATCHES = 5_000_000

_FIRST_TURNS, _MOST_TURNS = 30, 2**15  # that are filled in one pass over the tables
_PATIENCE = 20
"""Stop after this many rings in a row add no table: the last few bots have probably met already."""


def tables_of(plan: Plan) -> list[TableBots]:
    return chosen_tables(plan) or list(combinations(range(len(plan.entrants)), plan.terms.table_size))


def count_tables(plan: Plan) -> int:
    chosen = chosen_tables(plan)
    return math.comb(len(plan.entrants), plan.terms.table_size) if chosen is None else len(chosen)


def in_turns(plan: Plan, tables: Iterable[TableBots]) -> Iterator[TableBots]:
    """The tables in a random order in which, wherever it is cut short, each entrant has played about equally.

    Each table takes the first turn in which none of its entrants plays yet. A few turns are filled first, and then
    more and more, so that play need not wait for them all.
    """
    left, rng = sorted(tables), random.Random(derive(plan.keys.deals, "turns"))
    rng.shuffle(left)
    if plan.terms.table_size == 2 and not plan.references:  # the circle method: nobody sits out twice in a round robin
        circle = len(plan.entrants) - 1 | 1
        place = rng.sample(range(len(plan.entrants)), len(plan.entrants))
        left.sort(key=lambda pair: _turn_on_circle(*sorted(map(place.__getitem__, pair)), circle=circle))
    references, turns = {bot for bot, one in enumerate(plan.entrants) if one.name in plan.references}, _FIRST_TURNS
    while left:
        taken, full = [0] * len(plan.entrants), (1 << turns) - 1  # by bot: a bit for each turn
        placed, later = defaultdict[int, list[TableBots]](list), []
        for table in left:
            busy = 0
            for bot in table:
                busy |= taken[bot]
            if busy == full:
                later.append(table)
                continue
            first_free = ~busy & busy + 1
            placed[first_free.bit_length()].append(table)
            for bot in table:
                if bot not in references:
                    taken[bot] |= first_free
        for turn in sorted(placed):
            yield from placed[turn]
        left, turns = later, min(8 * turns, _MOST_TURNS)


def _turn_on_circle(low: int, high: int, *, circle: int) -> int:
    """An even field has one bot in the middle, which meets the one that would otherwise sit out."""
    return (low + (low if high == circle else high)) % circle


def rough_matches(bots: int, seats: int, sets: int, tables: int | None, references: int) -> int:
    """The size of a schedule, without making it. It is exact unless the tables are sampled."""
    if references:
        return sets * (bots - references) * math.comb(references, seats - 1) * seats
    if tables and is_sampled(bots, seats, tables):
        return sets * bots * max(tables, seats)
    return sets * math.comb(bots, seats) * seats


def chosen_tables(plan: Plan) -> list[TableBots] | None:
    """The tables of a gauntlet or a sample, as indexes of entrants. None means a full round robin."""
    names, seats = [entrant.name for entrant in plan.entrants], plan.terms.table_size
    if plan.references:
        references = [names.index(name) for name in plan.references]
        entrants = [bot for bot in range(len(names)) if bot not in references]
        tables = [(bot, *others) for others in combinations(references, seats - 1) for bot in entrants]
        return tables if plan.keys.same_deals else [tuple(sorted(table)) for table in tables]
    if plan.tables and is_sampled(len(names), seats, plan.tables):
        return sample_tables(names, seats, plan.tables, plan.keys.deals)
    return None


def is_sampled(bots: int, seats: int, tables: int | None) -> bool:
    return tables is not None and bots > seats and tables < math.comb(bots - 1, seats - 1)


def sample_tables(names: Sequence[str], seats: int, tables: int, key: bytes) -> list[tuple[int, ...]]:
    """Tables as indexes into `names`. The `key` stops an entrant from choosing its opponents by choosing its name.

    The bots are put around a ring in an order that a hash of their names gives, and every run of neighbours is a table.
    One ring seats each bot equally often and links them all. More rings, each in its own order, are made of the bots
    that still need tables. A new bot is inserted between two others, so it changes few tables.
    """
    chosen: dict[tuple[int, ...], None] = {}
    seated = [0] * len(names)
    short = list(range(len(names)))
    idle_rings = 0
    for number in count():
        ring = [bot for _, bot in sorted((derive(key, "ring", number, names[bot]), bot) for bot in short)]
        ring += ring[:seats]
        idle_rings += 1
        for start in range(len(short)):
            if (table := tuple(sorted(ring[start : start + seats]))) not in chosen:
                chosen[table], idle_rings = None, 0
                for bot in table:
                    seated[bot] += 1
        short = [bot for bot in short if seated[bot] <= tables - seats / 2]
        if len(short) < seats or idle_rings == _PATIENCE:
            break
    return list(chosen)
