"""Sets that do not count, for feedback under `same_deals`: a late upload meets the graded deals, so none is shown."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice

from msgspec.structs import replace

from arena.limits import Limits
from arena.referee.seeds import derive
from arena.results.plan import Keys, Plan, SetSpec
from arena.results.store import Store, StoredSet
from arena.results.tally import forfeiters

_SHORT_ROUNDS = 10
_REVIEW_SHARE = 4  # the sets for a review have one in this many of the graded rounds
_SEARCHES = 3  # the most sets of full length that look for a bot's fault


def practice_keys(plan: Plan) -> Keys:
    return Keys(derive(plan.keys.deals, "practice"), derive(plan.keys.sets, "practice"), same_deals=True)


def practice_rounds(plan: Plan, spec: SetSpec) -> int:
    return plan.terms.rounds if spec.number else min(plan.terms.rounds, _SHORT_ROUNDS)


def practice_limits(plan: Plan) -> Limits:
    """One crash or timeout is all that feedback needs, and each can take seconds."""
    return replace(plan.terms.limits, crashes=1)


def practice_sets(
    find: Callable[[SetSpec], StoredSet | None], plan: Plan, graded: Iterable[StoredSet]
) -> Iterator[tuple[SetSpec, StoredSet | None]]:
    """For each entrant a short set, and then full ones at the tables where it had faults, until one shows a fault.

    An entrant's sets end at the first that has not been played.
    """
    keys, by_entrant = practice_keys(plan), defaultdict(list)
    for one in graded:
        by_entrant[one.spec.table[0].name].append(one)
    for own in by_entrant.values():
        troubled = [one.spec.table for one in own if _entrant_faulted(one)]
        first = troubled[0] if troubled else own[0].spec.table
        for number, table in enumerate([first, *islice(cycle(troubled), _SEARCHES)]):
            stored = find(spec := SetSpec.of(keys, table, number))
            yield spec, stored
            if not stored or _entrant_faulted(stored):
                break


def open_sets(results: Store, plan: Plan, graded: list[StoredSet]) -> list[StoredSet]:
    """The sets of which authors may see more than totals."""
    if not plan.keys.same_deals:
        return graded
    return [stored for _, stored in practice_sets(results.find, plan, graded) if stored]


def review_keys(plan: Plan) -> Keys:
    return Keys(derive(plan.keys.deals, "review"), derive(plan.keys.sets, "review", plan.sets), same_deals=True)


def review_rounds(plan: Plan) -> int:
    return math.ceil(plan.terms.rounds * plan.sets / _REVIEW_SHARE / math.ceil(plan.sets / _REVIEW_SHARE))


def review_sets(plan: Plan, graded: Sequence[StoredSet]) -> Iterator[SetSpec]:
    """More practice at every table, for the reviews in feedback. An entrant that forfeits has that to mend first."""
    keys = review_keys(plan)
    forfeiting = {one.spec.table[0].name for one in graded if 0 in forfeiters(one.tally.matches)}
    for spec, _, _ in graded:
        if spec.table[0].name not in forfeiting and spec.number < math.ceil(plan.sets / _REVIEW_SHARE):
            yield SetSpec.of(keys, spec.table, spec.number)


def sets_to_review(results: Store, plan: Plan, graded: list[StoredSet]) -> list[StoredSet]:
    """A review uses every card of its sets, so under `same_deals` it is of practice."""
    if not plan.keys.same_deals:
        return graded
    return [*filter(None, map(results.find, review_sets(plan, graded)))] or open_sets(results, plan, graded)


def _entrant_faulted(stored: StoredSet) -> bool:
    return any(match.faults_of(0) for match in stored.tally.matches)
