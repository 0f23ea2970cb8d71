"""Running a tournament: play the sets that are not stored yet."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from arena.config.config_file import Config
from arena.errors import InputError
from arena.results import store
from arena.results.counting import standings_in
from arena.results.finals import require_no_final
from arena.results.plan import Entrant, Plan
from arena.results.standings import Standings
from arena.results.store import Counted, Store
from arena.results.yardsticks import STARTER, references_in
from arena.runtime.python.wire import MOST_MATCHES
from arena.tournament.admission import EntryRules, admit
from arena.tournament.batching import Batcher
from arena.tournament.formats import stages_of
from arena.tournament.formats.stage import Stage
from arena.tournament.formats.uncounted import for_reviews, practice, yardsticks
from arena.tournament.jobs import Batch, Done, PlaySet
from arena.tournament.loop import Pool, Schedule, play
from arena.tournament.planning import begin, decided
from arena.tournament.reporter import Reporter
from arena.tournament.work import Work

PLAYING = "Playing"  # the progress tasks that begin once the plan is stored start with this

_IDLE_SECONDS = 0.2
_PACE_SETS = 1_000


class Flags(NamedTuple):
    workers: int | None = None
    scheduler: str | None = None
    redo_faults: bool = False
    new_deals: bool = False
    minutes: float | None = None
    entry: EntryRules = EntryRules()
    final: bool = False
    grading: bool = False

    def check(self, config: Config) -> None:
        if not self.final:
            require_no_final(config.out)
        if self.new_deals and config.seed is not None:
            raise InputError(f"{config.places['seed']}: this seed fixes the deals; remove it to use --new-deals")
        if self.minutes is not None and not self.minutes > 0:
            raise InputError("--minutes must be more than 0")
        if self.workers and self.scheduler:
            raise InputError("--workers is for this machine; with --scheduler, the cluster's workers are used")


class Run(NamedTuple):
    standings: Standings
    counted: Counted
    played: int  # matches, like `reused`
    reused: int
    earlier: Path | None  # where the results on the old deals are, after new ones were drawn
    pace: float | None  # the seconds by the clock for each of the latest sets


def run_tournament(
    config: Config, reporter: Reporter, flags: Flags, on_begin: Callable[[], object] = lambda: None
) -> Run:
    """`on_begin` is called once the plan is stored."""
    flags.check(config)
    config = decided(config, config.out)
    deadline = time.monotonic() + 60 * flags.minutes if flags.minutes else None
    with (
        admit(config, reporter, flags.workers, flags.scheduler, flags.entry) as admitted,
        store.writing(config.out) as results,
    ):
        earlier = results.set_aside() if flags.new_deals and results.secret() else None
        before, plan = results.last_plan(), begin(config, admitted.pool.terms, admitted.field, results, flags.new_deals)
        if before and before.keys.unbatched() == plan.keys:
            reporter.warn("this folder has sets that were played in batches, and batches are off, so all play again")
        last = results.last_settled(plan.keys)
        if flags.redo_faults:
            _count_what_is_stored(plan, results, last)
        work = Work(plan, results, flags.redo_faults)
        work.follow(stages_of(plan, work.find, bool(deadline), last))
        on_begin()
        play(schedule := InOrder(work, admitted.pool, admitted.batcher, results, reporter, deadline), admitted.pool)
        for task in list(admitted.pool.tasks):  # guesses at a stage that never came
            admitted.pool.cancel(task)
        played = work.played
        if work.stage and flags.redo_faults:  # the sets that there was no time to play again still count
            _count_what_is_stored(plan, results, last)
        standings = standings_in(results, counted := results.counted(), keep=True)

        starter = [Entrant.of(STARTER, files)] if (files := admitted.field.starter) else []
        afterwards = (
            [practice(plan, work.find, list(counted.sets()))] if plan.keys.same_deals and not work.stage else []
        )
        if afterwards and flags.grading:
            afterwards.append(for_reviews(plan, list(counted.sets())))
        if starter or (flags.grading and plan.keys.same_deals):
            afterwards.append(yardsticks(plan, [*starter, *references_in(plan)]))
        work.follow(chain(*afterwards))
        play(InOrder(work, admitted.pool, admitted.batcher, results, reporter), admitted.pool)
    per_set = plan.terms.table_size
    reused = standings.sets_played - played
    return Run(standings, counted, played * per_set, reused * per_set, earlier, schedule.pace)


def _count_what_is_stored(plan: Plan, results: Store, last: Counted | None) -> None:
    work = Work(plan, results)
    work.follow(stages_of(plan, work.find, last=last))


class InOrder(Schedule):
    """Each stage's missing sets, in their format's order."""

    def __init__(
        self,
        work: Work,
        pool: Pool,
        batcher: Batcher,
        results: Store,
        reporter: Reporter,
        deadline: float | None = None,
    ) -> None:
        self._work, self._pool, self._batcher, self._results = work, pool, batcher, results
        self._reporter, self._deadline = reporter, deadline
        self._batches: Iterator[Batch] | None = None  # of the stage that has begun
        self._ahead: Iterator[PlaySet] | None = None
        self._has_begun, self._idle_since = False, math.inf
        self._times = deque([perf_counter()], maxlen=_PACE_SETS)  # at which the latest sets came in
        self.over = not work.stage

    @property
    def pace(self) -> float | None:
        return (self._times[-1] - self._times[0]) / (len(self._times) - 1) if len(self._times) > 1 else None

    def next(self) -> Batch | None:
        if self._has_begun and self._deadline and time.monotonic() >= self._deadline:
            return None  # however short the time, a run gets somewhere
        if self._batches is None and self._work.stage:
            self._batches, self._has_begun = self._begin(self._work.stage), True
        return next(self._batches or iter(()), None) or self._guess()

    def _guess(self) -> Batch | None:
        """Work for a worker that would wait for the stage's last sets. A short wait is not worth a guess."""
        if len(self._pool.tasks) >= self._pool.size:
            return None
        self._idle_since = min(self._idle_since, perf_counter())
        if perf_counter() < self._idle_since + _IDLE_SECONDS:
            return None
        self._ahead = self._ahead or self._work.ahead()
        return Batch([job]) if (job := next(self._ahead, None)) else None

    def done(self, job: Batch, result: Done) -> None:
        work = self._work
        self._batcher.time(result)
        self._times.extend([perf_counter()] * len(result.results))
        self._reporter.advance(sum(map(work.wants, result.results)) * work.plan.terms.table_size)
        if work.done(result.results):
            self._batches, self._ahead, self._idle_since, self.over = None, None, math.inf, not work.stage

    def meanwhile(self) -> None:
        self._results.save_if_due()

    def _begin(self, stage: Stage) -> Iterator[Batch]:
        work = self._work
        self._reporter.begin(f"{PLAYING} {stage.title}", work.missing * work.plan.terms.table_size)
        if not stage.progress:  # they may differ in their terms, and the starter was not tried for a batch
            return (Batch([job]) for job in work.jobs())
        return self._batcher.batches(work.jobs(), 1 if self._deadline else MOST_MATCHES)
