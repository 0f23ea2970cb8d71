"""A sample of a round robin's tables, for a field that is too large for all of them.

The bots are put around a ring in an order that a hash of their names gives, and every run of neighbours is a table.
One ring seats each bot equally often and links them all. More rings, each in its own order, are added until the
bots have about as many tables as was asked. A new bot slips in between two others, so it disturbs few tables.
"""

import itertools
import math
from collections.abc import Sequence

from arena.referee.seeds import derive


def is_sampled(bots: int, seats: int, tables: int | None) -> bool:
    return tables is not None and bots > seats and tables < math.comb(bots - 1, seats - 1)


def sample_tables(names: Sequence[str], seats: int, tables: int, key: bytes) -> list[tuple[int, ...]]:
    """Tables of places in `names`. The `key` keeps an entrant from choosing its opponents by choosing its name."""
    chosen: dict[tuple[int, ...], None] = {}
    for number in itertools.count():
        marks = [derive(key, "ring", number, name) for name in names]
        ring = sorted(range(len(names)), key=marks.__getitem__)
        ring += ring[:seats]
        chosen.update(dict.fromkeys(tuple(sorted(ring[start : start + seats])) for start in range(len(names))))
        if len(chosen) * seats / len(names) > tables - seats / 2:
            break
    return list(chosen)
