"""Playing sets between two bots until it is clear which is better."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from arena.config.config_file import seed_or_new
from arena.config.lineup import Lineup
from arena.config.setting import Setting
from arena.config.typed_values import GivenOptions
from arena.hosts.factory import SeatFactory
from arena.hosts.host import BotClass
from arena.ratings.sequential import MIN_SETS, RunningMean, Verdict
from arena.referee.log import Log
from arena.referee.seeds import secret_from
from arena.results.plan import Entrant, Keys, SetSpec
from arena.results.tally import Tally
from arena.terms import Terms
from arena.tournament.admission import pool_for
from arena.tournament.batching import Batcher
from arena.tournament.jobs import Batch, Done, SetJob
from arena.tournament.loop import Schedule, play

_FIRST_SETS = 16
_MAX_SETS = 500


class Comparison(NamedTuple):
    verdict: Verdict
    sets: int
    mean: float  # the first bot's payoff per round minus the second's
    low: float | None
    high: float | None
    faults: tuple[int, int]
    by_faults: bool = False  # the worse bot faulted in most of its rounds, and the better one did not
    zero_sum: bool = True  # whatever one bot has won, the other has lost
    swing: float = 0  # the largest so far


class _SetResult(NamedTuple):
    """All by bot, but for `number`, `rounds` and `swing`."""

    number: int
    rounds: int
    payoffs: list[float]
    faults: list[int]
    faulted: list[int]  # rounds
    swing: float


class _CompareSet(SetJob, frozen=True):
    def result(self, logs: list[Log], tally: Tally) -> _SetResult:
        faults = [sum(match.faults_of(bot) for match in tally.matches) for bot in (0, 1)]
        rounds, payoffs = sum(match.rounds for match in tally.matches), tally.winnings("adjusted").totals
        return _SetResult(self.spec.number, rounds, payoffs, faults, tally.faulted or [0, 0], tally.swing)


class Duel(NamedTuple):
    lineup: Lineup
    terms: Terms
    seed: str
    most_sets: int | None
    batch: bool | None

    @classmethod
    def of(
        cls,
        setting: Setting,
        factory: SeatFactory,
        lineup: Lineup,
        game_name: str | None,
        given: GivenOptions,
        rounds: int | None,
        max_sets: int | None,
        seed: object,
    ) -> "Duel":
        terms = setting.terms(factory, lineup, game_name, given, rounds, usual_rounds=10)
        return cls(lineup, terms, seed_or_new(seed), max_sets, setting.batch)

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.lineup]

    @property
    def has_a_class(self) -> bool:
        return any(isinstance(bot, BotClass) for _, bot in self.lineup)

    @property
    def identical(self) -> bool:
        (_, first), (_, second) = self.lineup
        return first == second if self.has_a_class else len({one.strategy for one in self._table}) == 1

    @property
    def max_sets(self) -> int:
        return self.most_sets or (MIN_SETS if self.identical else _MAX_SETS)

    @property
    def _table(self) -> tuple[Entrant, ...]:
        return tuple(Entrant(name, bot.digest, bot.own) for name, bot in self.lineup)

    def play(self, workers: int | None, on_set: Callable[[Comparison], object] = id) -> Comparison:
        terms, table, keys = self.terms, self._table, Keys.of(secret_from(self.seed), self.terms)
        specs = (SetSpec.of(keys, table, number) for number in range(self.max_sets))
        with pool_for(terms, self.lineup, workers, self.batch) as (pool, batcher):
            jobs = (_CompareSet(spec, spec.deal_key(keys)) for spec in specs)
            play(schedule := _UntilKnown(self, jobs, batcher, on_set), pool)
        return schedule.so_far


class _UntilKnown(Schedule):
    def __init__(
        self, duel: Duel, jobs: Iterator[SetJob], batcher: Batcher, on_set: Callable[[Comparison], object]
    ) -> None:
        self._terms, self._identical, self._batcher, self._on_set = duel.terms, duel.identical, batcher, on_set
        self._batches = batcher.batches(jobs, _FIRST_SETS)
        self._early: dict[int, _SetResult] = {}
        # One bot's loss is the other's gain, which doubles a swing, and a set has two matches, which halves it.
        self._estimate = RunningMean(duel.terms.largest_swing / duel.terms.rounds)
        self._rounds, self._faulted = 0, [0, 0]
        self.so_far = Comparison("undecided", 0, 0.0, None, None, (0, 0))

    def next(self) -> Batch | None:
        return next(self._batches, None)

    def done(self, job: Batch, result: Done) -> None:
        """Sets are taken in order. Short ones finish first and may not be typical, which would bias the test."""
        self._batcher.time(result)
        self._early |= {one.number: one for one in result.results}
        while not self.over and self.so_far.sets in self._early:
            self.so_far = self._with(self._early.pop(self.so_far.sets))
            self._on_set(self.so_far)
            self.over = self.so_far.verdict != "undecided"

    def _with(self, result: _SetResult) -> Comparison:
        estimate, before, (first, second) = self._estimate, self.so_far, result.payoffs
        estimate.add((first - second) / (2 * self._terms.rounds))
        mean, margin = estimate.mean, estimate.margin
        low, high = (None, None) if margin is None else (round(mean - margin, 6), round(mean + margin, 6))
        self._rounds += result.rounds
        self._faulted = [a + b for a, b in zip(self._faulted, result.faulted, strict=True)]
        failing = [2 * lost > self._rounds for lost in self._faulted]
        by_faults = failing[0] != failing[1] and estimate.count >= MIN_SETS and not self._identical
        verdict: Verdict = "undecided" if self._identical else estimate.verdict
        if by_faults:
            verdict = "second" if failing[0] else "first"
        zero_sum = before.zero_sum and abs(first + second) < 1e-3
        faults = before.faults[0] + result.faults[0], before.faults[1] + result.faults[1]
        swing = max(before.swing, result.swing)
        return Comparison(verdict, estimate.count, round(mean, 6), low, high, faults, by_faults, zero_sum, swing)
