"""What a tournament format is made of."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from arena.results.plan import Progress, SetSpec, TableBots
from arena.results.store import StoredSet
from arena.tournament.jobs import PlaySet

Find = Callable[[SetSpec], StoredSet | None]
"""Gives a set's result, if it has been played."""

Listed = tuple[int, SetSpec]
"""A set, after its position in the list of those that count. No two sets of a tournament share a position.

The positions of a stage follow those of the stages before it.
"""

AtTables = Callable[[Collection[TableBots]], Iterable[Listed]]
"""Gives the sets that are at these tables. It saves going through millions to find the few that may be stored."""


class Stage(NamedTuple):
    """Sets that can be played side by side. Those that are stored already are not played again."""

    title: str  # for the progress bar, after "Playing"
    size: int
    sets: Callable[[], Iterable[Listed]]  # in the order in which to play them; a function, as there can be millions
    progress: Progress | None = None  # without this, the sets are stored but do not count
    sets_at: AtTables | None = None  # for a stage that can be large
    spare_at: AtTables = lambda tables: ()  # stored sets that count only until this stage is over
    job: Callable[[SetSpec], PlaySet] | None = None  # for sets that have other deals or terms than the plan's
    ahead: Callable[[], Iterable[SetSpec]] = tuple  # a guess at the sets of later stages, for workers that are idle
