"""Tournament formats: which sets to play, and which of them count.

A format is a generator of stages. It is resumed once every set of its last stage is stored, so it can look at their
results to choose the next. It must depend on nothing else, and then neither workers nor interruptions can change it.
"""

from collections.abc import Iterator

from arena.results.plan import Plan
from arena.results.store import Counted
from arena.tournament.formats.round_robin import round_robin
from arena.tournament.formats.settle import as_it_ended, settle
from arena.tournament.formats.stage import Find, Stage


def stages_of(plan: Plan, find: Find, evenly: bool = False, last: Counted | None = None) -> Iterator[Stage]:
    """`evenly` is for a run that may stop early. `last` is what counted before, from `last_settled`."""
    if not plan.settle:
        return round_robin(plan, evenly)
    ended = last and as_it_ended(plan, last, find)
    return iter([ended]) if ended else settle(plan, find)
