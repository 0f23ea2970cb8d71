"""The same number of sets at every table: of a whole round robin, of a sample of it, or of a gauntlet."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations, tee

from arena.results.plan import Plan, Progress, SetSpec, TableBots
from arena.results.tables import chosen_tables, count_tables, in_turns
from arena.tournament.formats.stage import Listed, Stage


def round_robin(plan: Plan, evenly: bool = False) -> Iterator[Stage]:
    """Every table's first set comes before any second one. `evenly` also has the bots take turns within that."""
    chosen = chosen_tables(plan)
    count = len(chosen) if chosen else count_tables(plan)

    def tables() -> Iterable[tuple[int, TableBots]]:
        return enumerate(chosen or combinations(range(len(plan.entrants)), plan.terms.table_size))

    def in_order() -> Iterable[tuple[int, TableBots]]:
        if not evenly:
            return tables()
        places = {table: place for place, table in tables()}
        return ((places[table], table) for table in in_turns(plan, places))

    def listed(placed: Iterable[tuple[int, TableBots]]) -> Iterator[Listed]:
        for number in range(plan.sets):
            placed, once = tee(placed)
            for place, table in once:
                yield number * count + place, SetSpec.at(plan, table, number)

    def sets_at(wanted: Collection[TableBots]) -> Iterator[Listed]:
        return listed((place, table) for place, table in tables() if table in wanted)

    yield Stage("matches", count * plan.sets, lambda: listed(in_order()), Progress(tables=count), sets_at)
