"""More and more sets at the tables of the bots whose place is in doubt, until the top places are known."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import islice, takewhile, tee
from operator import itemgetter

import numpy as np
from msgspec.structs import replace

from arena.ratings.stages import Stages
from arena.referee.seeds import derive
from arena.results.ledger import Ledger
from arena.results.plan import Plan, Progress, SetSpec, TableBots
from arena.results.standings import doubt_in, names_in_doubt, places_to_settle
from arena.results.tables import in_turns, is_sampled, tables_of
from arena.text import listed, one_line, shorten
from arena.tournament.formats.stage import Find, Listed, Stage

_MAX_NAMES = 4


def settle(plan: Plan, find: Find) -> Iterator[Stage]:
    stages, ledger, doubt = first_stage(plan), Ledger(plan), None
    new = _NewSets(plan, stages.sets, {}, 0)
    while new.size:
        title, progress = _title(stages.number, names_in_doubt(plan, doubt)), _progress(stages)
        yield Stage(title, new.size, new.every, progress, new.at, partial(new.played_before, find))
        for stored in filter(None, (find(spec) for _, spec in new.every())):
            ledger.add(stored)
        doubt, before = doubt_in(plan, ledger.evidence(progress), progress.looks), dict(stages.sets)
        while stages.advance(doubt, places_to_settle(plan), plan.ranking == "runoff") and stages.sets == before:
            pass
        new = _NewSets(plan, stages.sets, before, ledger.sets)
    yield Stage("", 0, list[Listed], replace(_progress(stages), looks=progress.looks, finished=True))


def first_stage(plan: Plan) -> Stages:
    bots, salts = len(plan.entrants), []
    if is_sampled(bots, plan.terms.table_size, plan.tables):
        salts = [int.from_bytes(derive(plan.keys.deals, "salt", one.name)[:8]) for one in plan.entrants]
    return Stages(bots, tables_of(plan), plan.sets, salts)


def _progress(stages: Stages) -> Progress:
    drawn = []
    if stages.is_sample:
        chances = zip(stages.sets, stages.chances(np.array(list(stages.sets))).tolist(), strict=True)
        drawn = [(table, chance) for table, chance in chances if chance != 1]
    return Progress(tables=len(stages.sets), stage=stages.number, looks=stages.number, chances=drawn)


class _NewSets:
    """The sets of one stage. `wanted` and `before` say how many each table has with them and without them."""

    def __init__(self, plan: Plan, wanted: dict[TableBots, int], before: dict[TableBots, int], first: int) -> None:
        self._plan, self._wanted, self._before, self._first = plan, wanted, before, first
        self.size = sum(wanted.values()) - sum(before.values())
        tables = in_turns(plan, filter(self._numbers, wanted) if before else wanted)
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


def _title(stage: int, names: list[str]) -> str:
    if len(names) > _MAX_NAMES:
        names[_MAX_NAMES - 1 :] = [f"{len(names) - _MAX_NAMES + 1} more"]
    who = f"{listed(shorten(one_line(name), 16) for name in names)} in doubt" if names else "every bot"
    return f"stage {stage}, {who}"
