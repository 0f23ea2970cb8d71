"""The sets that a review reads."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from arena.results.store import StoredSet
from arena.results.tally import Tally

_CLEARLY = 3  # standard errors
_FEWEST_SETS = 4
_MOST_SAMPLED = 100  # sets; very short ones take far longer than their rounds would


class Met(NamedTuple):
    """One set of the reviewed bot."""

    ids: tuple[str, ...]  # of its matches
    opponents: tuple[str, ...]
    deals: int
    lead: float  # per round, over the mean of its opponents

    @classmethod
    def of(cls, name: str, table: Sequence[str], tally: Tally) -> "Met":
        totals, rounds = list(tally.winnings("adjusted").totals), [match.rounds for match in tally.matches]
        lead = (totals.pop(table.index(name)) - fmean(totals)) / sum(rounds)
        opponents = tuple([other for other in table if other != name])
        return cls(tuple([match.id for match in tally.matches]), opponents, max(rounds), lead)


def sets_by_bot(sets: Iterable[StoredSet]) -> dict[str, list[StoredSet]]:
    found = defaultdict(list)
    for stored in sets:
        for one in stored.spec.table:
            found[one.name].append(stored)
    return dict(found)


def met_by(name: str, sets: Iterable[StoredSet]) -> list[Met]:
    """Those of the sets in which this bot played."""
    tables = (([one.name for one in spec.table], tally) for spec, _, tally in sets)
    return [Met.of(name, table, tally) for table, tally in tables if name in table]


def sample_of(sets: Sequence[Met], rounds: int) -> list[Met]:
    """Whole sets, with about this many rounds. Only a set that alone has more is cut short."""
    chosen: list[tuple[int, Met]] = []
    for place in random.Random(0).sample(range(len(sets)), min(len(sets), _MOST_SAMPLED)):
        if (room := rounds // len(sets[place].ids)) <= 0 or (chosen and sets[place].deals > 2 * room):
            break
        chosen.append((place, sets[place] if chosen else sets[place]._replace(deals=min(room, sets[place].deals))))
        rounds -= chosen[-1][1].deals * len(sets[place].ids)
    return [one for _, one in sorted(chosen)]


def easy_opponents(sets: Sequence[Met]) -> list[str]:
    """With two at a table: those of the easier half that the bot clearly beats.

    Against an opponent that throws its chips away, every cost is huge, and would hide why the bot loses to good ones.
    """
    leads = defaultdict(list)
    for one in sets:
        if len(one.opponents) == 1:
            leads[one.opponents[0]].append(one.lead)
    easier = sorted(leads, key=lambda name: -fmean(leads[name]))[: len(leads) // 2]
    return sorted(
        name
        for name in easier
        if len(own := leads[name]) >= _FEWEST_SETS and fmean(own) > _CLEARLY * stdev(own) / math.sqrt(len(own))
    )
