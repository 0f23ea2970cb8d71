"""More and more sets at the tables of the bots whose place is in doubt, until the top places are known."""

import random
from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from functools import partial
from itertools import islice, takewhile, tee
from operator import itemgetter

import numpy as np
from msgspec.structs import replace

from arena.ratings.doubt import Doubt
from arena.ratings.stages import Stages
from arena.referee.seeds import derive
from arena.results.ledger import Ledger
from arena.results.plan import Plan, Progress, SetSpec, TableBots
from arena.results.standings import best_first, doubt_in, places_to_settle
from arena.results.store import Counted
from arena.results.tables import in_turns, is_sampled, tables_of
from arena.text import counted
from arena.tournament.formats.stage import Find, Listed, Stage


def settle(plan: Plan, find: Find) -> Iterator[Stage]:
    stages = first_stage(plan)
    first = _NewSets(plan, stages.sets, {}, 0)
    return _from("stage 1, every bot", first, _progress(stages), stages, Ledger(plan), find)


def _from(
    title: str, new: "_NewSets", progress: Progress, stages: Stages, ledger: Ledger, find: Find
) -> Iterator[Stage]:
    """The stage that has these `new` sets, and those after it."""
    plan = ledger.plan

    def ahead() -> Iterator[SetSpec]:
        """What would follow if the sets that are still being played told nothing."""
        later = islice(_from(title, new, progress, deepcopy(stages), ledger.copy(), find), 1, None)
        return (spec for stage in later for _, spec in stage.sets())

    while True:
        yield Stage(title, new.size, new.every, progress, new.at, partial(new.played_before, find), ahead=ahead)
        for stored in filter(None, (find(spec) for _, spec in new.every())):
            ledger.add(stored)
        doubt, before = doubt_in(plan, ledger.evidence(progress), progress.looks), dict(stages.sets)
        if not stages.advance(doubt, places_to_settle(plan), plan.ranking == "runoff"):
            break
        new = _NewSets(plan, stages.sets, before, sum(before.values()))
        title, progress = f"stage {stages.number}, {_who(plan, doubt)}", _progress(stages, len(before))
    yield Stage("", 0, list[Listed], replace(progress, finished=True))


def as_it_ended(plan: Plan, last: Counted, find: Find) -> Stage | None:
    """The sets of the last run, if that was this plan's and came to its end.

    Stages may be chosen in other ways from one release to the next. A question that was answered stays answered.
    If its sets are now scored in another way, that holds as long as no place is in doubt again.
    """
    if last.progress.finished is False or _question(last.plan) != _question(plan):
        return None
    ledger = Ledger(plan)
    for spec, attempt, _ in last.rows:
        if (stored := find(spec)) is None or stored.attempt != attempt:
            return None
        ledger.add(stored)
    is_scored_alike = (last.plan.scoring, last.plan.terms.score) == (plan.scoring, plan.terms.score)
    is_sure = last.progress.finished and is_scored_alike
    if not is_sure and doubt_in(plan, ledger.evidence(last.progress), last.progress.looks).open.any():
        return None
    return Stage("", ledger.sets, partial(enumerate, [spec for spec, *_ in last.rows]), last.progress)


def _question(plan: Plan) -> tuple[object, ...]:
    return plan.entrants, plan.references, plan.tables, plan.sets, plan.settle, plan.ranking


def first_stage(plan: Plan) -> Stages:
    bots, salts = len(plan.entrants), []
    if is_sampled(bots, plan.terms.table_size, plan.tables):
        salts = [int.from_bytes(derive(plan.keys.deals, "salt", one.name)[:8]) for one in plan.entrants]
    return Stages(bots, tables_of(plan), plan.sets, salts)


def _progress(stages: Stages, earlier_tables: int = 0) -> Progress:
    progress = Progress(tables=len(stages.sets), stage=stages.number, looks=stages.number)
    if not stages.is_sample:
        return progress
    tables = np.array(list(stages.sets))
    before, after = stages.chances(tables, stages.number - 1).tolist(), stages.chances(tables).tolist()
    return replace(progress, earlier_tables=earlier_tables, chances=list(zip(stages.sets, before, after, strict=True)))


class _NewSets:
    """The sets of one stage. `wanted` and `before` say how many each table has with them and without them."""

    def __init__(self, plan: Plan, wanted: dict[TableBots, int], before: dict[TableBots, int], first: int) -> None:
        self._plan, self._wanted, self._before, self._first = plan, wanted, before, first
        self.size = sum(wanted.values()) - sum(before.values())
        tables: Iterable[TableBots] = in_turns(plan, wanted)
        if before:  # wherever it is cut short, each of the stage's tables is then as likely to have been played
            random.Random(derive(plan.keys.deals, "order", first)).shuffle(
                tables := sorted(filter(self._numbers, wanted))
            )
        order = ((table, number) for table in tables for number in self._numbers(table))
        # The first stage is in order already. It can be vast, so it is worked out only as far as it is read.
        self._order: Iterable[tuple[TableBots, int]] = sorted(order, key=itemgetter(1)) if before else order

    def every(self) -> Iterator[Listed]:
        return ((position, SetSpec.at(self._plan, *one)) for position, one in self._placed())

    def at(self, tables: Collection[TableBots]) -> Iterator[Listed]:
        found = ((position, SetSpec.at(self._plan, *one)) for position, one in self._placed() if one[0] in tables)
        return islice(found, sum(len(self._numbers(table)) for table in tables))

    def played_before(self, find: Find, tables: Collection[TableBots]) -> Iterator[Listed]:
        """In mid-stage, the leaderboard also counts what was played at these tables under other settings."""

        def beyond(table: TableBots) -> Iterator[SetSpec]:
            numbers = range(self._wanted[table], self._plan.sets)
            return takewhile(find, (SetSpec.at(self._plan, table, number) for number in numbers))

        specs = (spec for table in self._wanted if table in tables for spec in beyond(table))
        return enumerate(specs, self._first + self.size)

    def _numbers(self, table: TableBots) -> range:
        return range(self._before.get(table, 0), self._wanted.get(table, 0))

    def _placed(self) -> Iterator[tuple[int, tuple[TableBots, int]]]:
        self._order, once = tee(self._order)
        return enumerate(once, self._first)


def _who(plan: Plan, doubt: Doubt) -> str:
    running, places = len(best_first(plan, doubt, doubt.running)), places_to_settle(plan)
    if running > places:
        return f"{running} bots can be {'first' if places == 1 else f'in the top {places}'}"
    return f"the order of {counted(len(best_first(plan, doubt, doubt.doubtful)), 'bot')} is in doubt"
