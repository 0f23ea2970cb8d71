"""Sets that a gauntlet plays after its own, and that do not count."""

from collections.abc import Iterator
from functools import partial

from arena.results.plan import Entrant, Plan, SetSpec
from arena.results.practice import (
    practice_keys,
    practice_limits,
    practice_rounds,
    practice_sets,
    review_keys,
    review_rounds,
    review_sets,
)
from arena.results.store import StoredSet
from arena.results.yardsticks import sets_of
from arena.tournament.formats.stage import Find, Stage
from arena.tournament.jobs import PlaySet


def practice(plan: Plan, find: Find, graded: list[StoredSet]) -> Iterator[Stage]:
    """Each practice set's result says whether its entrant needs another."""

    def job(spec: SetSpec) -> PlaySet:
        deals = spec.deal_key(practice_keys(plan))
        return PlaySet(spec, deals, rounds=practice_rounds(plan, spec), limits=practice_limits(plan))

    while due := [spec for spec, stored in practice_sets(find, plan, graded) if stored is None]:
        yield Stage("practice sets, for feedback", len(due), partial(enumerate, due), job=job)


def for_reviews(plan: Plan, graded: list[StoredSet]) -> Iterator[Stage]:
    def job(spec: SetSpec) -> PlaySet:
        return PlaySet(spec, spec.deal_key(review_keys(plan)), rounds=review_rounds(plan), limits=practice_limits(plan))

    due = list(review_sets(plan, graded))
    yield Stage("practice sets, for reviews", len(due), partial(enumerate, due), job=job)


def yardsticks(plan: Plan, bots: list[Entrant]) -> Iterator[Stage]:
    """The sets of these bots as entrants."""
    due = [one for bot in bots for one in sets_of(plan, bot)]
    yield Stage("the reference bots as entrants", len(due), partial(enumerate, due))
