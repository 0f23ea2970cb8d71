"""What a run would play, and about how much time and disk that would take. Nothing is stored."""

import contextlib
import itertools
import math
import random
import statistics
import time
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.config.config_file import Config
from arena.config.entrants import Excluded
from arena.referee.seeds import derive, new_secret
from arena.results import store
from arena.results.store import NoResults
from arena.results.tables import count_tables
from arena.tournament.admission import Admitted, admit
from arena.tournament.formats import stages_of
from arena.tournament.formats.round_robin import round_robin
from arena.tournament.formats.settle import first_stage
from arena.tournament.formats.uncounted import practice
from arena.tournament.jobs import Batch, PlaySet, SetJob, WorkerState
from arena.tournament.loop import Each, play
from arena.tournament.planning import decided, plan_of
from arena.tournament.reporter import Reporter
from arena.tournament.run import Flags
from arena.tournament.work import Work

_SAMPLE_SETS = 60
_SAMPLED_FROM = 5_000  # the first sets, in an order in which the bots take turns
_SAMPLE_SECONDS = 3.0
_LONG_ENOUGH_SECONDS = 0.15
_ROW_BYTES = 70  # SQLite's overhead for each set and each match, including the index


class Outlook(NamedTuple):
    """With `settle`, only the next stage is known. The most is for a field in which no place is ever settled."""

    stage: int
    most_matches: int
    most_seconds: float


class DryRun(NamedTuple):
    missing: int  # matches, like `reused`
    reused: int
    seconds: float
    bytes: int
    workers: int
    excluded: list[Excluded]
    outlook: Outlook | None
    may_be_quicker: bool  # a bot has `act_many`, and a slow one is timed in lone sets
    practice: int  # the practice sets that are known to be due, under `same_deals`


class _TrySet(SetJob, frozen=True):
    """Returns a set's seconds and bytes. A long set is estimated from shorter ones, on throwaway deals."""

    company: int = 1  # how many sets of its table would be played at once

    def do(self, worker: WorkerState) -> tuple[float, float]:
        wanted = worker.terms.rounds
        if self.company > 1 and (alone := replace(self, company=1).do(worker))[0] > _LONG_ENOUGH_SECONDS:
            return alone  # bots that think gain little from a batch
        rounds, (seconds, size) = 1, self._cost(worker, 1)
        first_seconds, first_size = seconds, size
        while rounds < wanted and (rounds == 1 or (seconds - first_seconds) * self.company < _LONG_ENOUGH_SECONDS):
            rounds = min(wanted, 5 * rounds)
            seconds, size = self._cost(worker, rounds)
        beyond = (wanted - rounds) / max(1, rounds - 1)
        return seconds + beyond * (seconds - first_seconds), size + beyond * (size - first_size)

    def _cost(self, worker: WorkerState, rounds: int) -> tuple[float, int]:
        short = worker._replace(terms=worker.terms.changed(rounds=rounds))
        done = Batch([PlaySet(self.spec, derive(self.deal_key, copy)) for copy in range(self.company)]).do(short)
        rows = [*done.results[0].logs, msgspec.msgpack.encode(done.results[0].tally)]
        return done.seconds / self.company, sum(len(row) + _ROW_BYTES for row in rows)


def estimate(config: Config, reporter: Reporter, flags: Flags) -> DryRun:
    flags.check(config)
    config = decided(config, config.out)
    with (
        admit(config, reporter, flags.workers, flags.scheduler, flags.entry) as admitted,
        contextlib.ExitStack() as stack,
    ):
        results = None
        with contextlib.suppress(NoResults):
            results = stack.enter_context(store.reading(config.out))
        secret = (results.secret() if results and not flags.new_deals else None) or new_secret()
        plan = plan_of(config, admitted.pool.terms, admitted.field, secret, results)
        work = Work(plan, results, flags.redo_faults, keep=False)
        work.follow(stages_of(plan, work.find, evenly=True, last=results.last_settled(plan.keys) if results else None))
        missing, reused, workers = work.missing, work.wanted - work.missing, admitted.pool.size
        costs = _sample_costs(work, admitted, reporter)
        seconds, size = (statistics.fmean(column) * missing for column in zip(*costs or [(0, 0)], strict=True))
        per_set, outlook = plan.terms.table_size, None
        if plan.settle and work.progress:
            most = first_stage(plan).most_sets - reused if missing else 0
            outlook = Outlook(work.progress.stage, most * per_set, seconds / max(1, missing) * most / workers)
        seconds /= max(1, min(workers, missing))
        together = admitted.batcher.together(one.name for one in plan.entrants)
        to_practise = _practice_due(work) if plan.keys.same_deals else 0
        matches = missing * per_set, reused * per_set
        return DryRun(*matches, seconds, round(size), workers, plan.excluded, outlook, together, to_practise)


def _sample_costs(work: Work, admitted: Admitted, reporter: Reporter) -> list[tuple[float, float]]:
    rng, sample, costs = random.Random(0), list[_TrySet](), []
    at_a_table = math.ceil(work.missing / max(count_tables(work.plan), admitted.pool.size))
    for count, job in enumerate(itertools.islice(work.jobs(), _SAMPLED_FROM), 1):
        if (place := rng.randrange(count)) < _SAMPLE_SETS:  # each set is equally likely to stay in the sample
            room = admitted.batcher.room(one.name for one in job.entrants)
            sample.insert(place, _TrySet(job.spec, new_secret(), company=min(room, at_a_table)))
            del sample[_SAMPLE_SETS:]

    def take(cost: tuple[float, float]) -> None:
        costs.append(cost)
        reporter.advance(1)

    reporter.begin("Playing a sample", len(sample))
    deadline = time.monotonic() + _SAMPLE_SECONDS
    play(Each(itertools.takewhile(lambda _: time.monotonic() < deadline, sample), take), admitted.pool)
    return costs


def _practice_due(work: Work) -> int:
    """An entrant that has not played yet needs one."""
    plan = work.plan
    graded = list(filter(None, (work.stored(spec) for _, spec in next(round_robin(plan)).sets())))
    new = {one.name for one in plan.entrants} - {*plan.references} - {one.spec.table[0].name for one in graded}
    work.follow(practice(plan, work.find, graded))
    return len(new) + work.missing
