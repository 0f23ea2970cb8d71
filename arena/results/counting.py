"""The sets that count, scored as their plan asks.

`score` is not part of a set's identity, so a set that was played under `raw` gets its luck measured from its logs.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from arena.referee.log import Log, terms_of
from arena.referee.replay import replay
from arena.results.plan import Plan
from arena.results.store import Counted, Store, StoredSet
from arena.results.tally import Tally, tally_set

if TYPE_CHECKING:
    from arena.results.standings import Standings


def standings_in(results: Store, counted: Counted, keep: bool = False) -> "Standings":
    return standings_from(counted, scored_sets(results, counted, keep))


def standings_from(counted: Counted, scored: Iterable[StoredSet]) -> "Standings":
    from arena.results.standings import standings_of  # it needs numpy, and a reader of logs does not

    return standings_of(counted.plan, counted.progress, scored)


def scored_sets(results: Store, counted: Counted, keep: bool = False) -> Iterator[StoredSet]:
    return (scored(results, counted.plan, stored, keep) for stored in counted.sets())


def scored(results: Store, plan: Plan, stored: StoredSet, keep: bool = False) -> StoredSet:
    """Work a set's tally out again if that lacks what the plan needs. With `keep`, store the new one."""
    tally, pays_for_faults = stored.tally, plan.scoring == 1
    lacks_luck = plan.terms.scored == "adjusted" and tally.adjusted is None
    if lacks_luck or (tally.pays_for_faults and not pays_for_faults):
        logs, with_luck = [results.log(match.id) for match in tally.matches], lacks_luck or tally.adjusted is not None
        stored = stored._replace(tally=tally_again(tally, logs, with_luck, pays_for_faults))
        if keep:
            results.amend(stored)
    return stored


def tally_again(tally: Tally, logs: Sequence[Log], with_luck: bool, pays_for_faults: bool) -> Tally:
    """Recompute a set's tally from its logs."""
    meter = terms_of(logs[0]).luck_meter() if with_luck else None
    if meter:
        for rotation, log in enumerate(logs):
            for state in replay(log):
                meter.watch(rotation, state)
    return tally_set(logs, tally.seatings, meter, pays_for_faults)
