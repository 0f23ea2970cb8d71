"""Taking a format through its stages: which sets are missing, and storing those that come in."""

from collections.abc import Iterator
from typing import cast

from msgspec.structs import replace

from arena.limits import NO_LIMIT
from arena.results.counting import scored
from arena.results.plan import Plan, Progress, SetSpec, TableBots
from arena.results.store import Store, StoredSet
from arena.results.tally import PlayedSet
from arena.tournament.formats.stage import Stage
from arena.tournament.jobs import PlaySet


class Work:
    def __init__(self, plan: Plan, results: Store | None, redo_faults: bool = False, keep: bool = True) -> None:
        """Without `keep`, nothing is written to the store."""
        self.plan, self._results, self._redo_faults, self._keep = plan, results, redo_faults, keep
        self._fresh: set[bytes] = set()  # the sets with faults that this run has played, and does not play again
        self._positions: dict[bytes, int] = {}  # of the jobs that have been handed out and will count
        self._places = {one.name: place for place, one in enumerate(plan.entrants)}
        self._tables = results.tables_played(plan.entrants) if results else set()  # no other has a stored set
        self._ahead: set[bytes] = set()  # handed out before any stage asked for them, and still being played
        self._unasked: set[bytes] = set()  # played, though no stage has asked for them yet
        self._spare: set[bytes] = set()
        self._stored = 0
        self.follow(iter(()))

    @property
    def played(self) -> int:
        """The sets that were played here, but for wrong guesses at later stages."""
        return self._stored - len(self._unasked - self._spare)

    def follow(self, stages: Iterator[Stage]) -> None:
        """Go to the first of these stages that lacks a set."""
        self._stages = stages
        self.wanted = 0  # the sets of this stage, and of those before it
        self.progress: Progress | None = None  # as the last stage that was reached has it
        self._finished: set[bytes] = set()  # of this stage
        self._told = 0  # before this position, the store knows which sets count
        self._counted: dict[int, tuple[bytes, int]] = {}  # from there on, by position: the identity and the number
        self._advance()

    def jobs(self) -> Iterator[PlaySet]:
        """The missing sets of this stage."""
        if (stage := self.stage) is None:
            return
        for position, spec in stage.sets():
            if spec.identity in self._finished or spec.identity in self._ahead:
                continue
            if stage.progress:
                self._positions[spec.identity] = position
            job = stage.job(spec) if stage.job else PlaySet(spec, spec.deal_key(self.plan.keys))
            yield replace(job, attempt=attempt) if (attempt := self._attempts.get(spec.identity)) else job

    def ahead(self) -> Iterator[PlaySet]:
        """Sets that later stages will probably ask for. They are stored like any other, and count only if one does."""
        for spec in self.stage.ahead() if self.stage else ():
            if spec.identity not in self._ahead and self.stored(spec) is None:
                self._ahead.add(spec.identity)
                self._note_table(spec)
                yield PlaySet(spec, spec.deal_key(self.plan.keys))

    def wants(self, played: PlayedSet) -> bool:
        """Whether this stage is waiting for it. A ladder also brings in sets of its earlier plans."""
        return bool(self.stage and (played.spec.identity in self._positions or not self.stage.progress))

    def done(self, played: list[PlayedSet]) -> bool:
        """Store the sets of one batch. Returns whether that ended the stage."""
        assert self._results
        if len(played) > 1:
            self._results.note_batches(self.plan.keys)
        self._note_table(played[0].spec)
        self._stored += len(played)
        for one in played:
            self.missing -= self.wants(one)
            position = self._positions.pop(one.spec.identity, None)
            if position is None and one.spec.identity in self._ahead:
                self._unasked.add(one.spec.identity)
            self._ahead.discard(one.spec.identity)
            self._results.add(one, None if self._is_redoing else position)
            self._finished.add(one.spec.identity)
            if one.tally.has_faults:
                self._fresh.add(one.spec.identity)
            if position is not None and self._is_redoing:
                self._counted[position] = one.spec.identity, one.spec.number
        if ended := self.stage is not None and not self.missing:
            self._advance()
        return ended

    def find(self, spec: SetSpec) -> StoredSet | None:
        """For a format. A set that is to be played again has no result yet."""
        stored = self.stored(spec)
        if stored is None or self._results is None or self._is_due(stored):
            return None
        return scored(self._results, self.plan, stored, self._keep)

    def _note_table(self, spec: SetSpec) -> None:
        if None not in (table := tuple([self._places.get(one.name) for one in spec.table])):
            self._tables.add(cast("TableBots", table))

    def _advance(self) -> None:
        self.stage: Stage | None = None
        self.missing, self._is_redoing = 0, False
        for stage in self._stages:
            self._look_up(stage)
            if self.missing:
                self.stage = stage
                break
        # While sets are played again, those that counted before go on counting, though their stage is not reached yet.
        if self.progress and self._results and self._keep and not self._is_redoing:
            spare = self.stage.spare_at(self._tables) if self.stage else ()
            counted = {position: (spec.identity, spec.number) for position, spec in spare}
            self._spare = {identity for identity, _ in counted.values()}
            progress = replace(self.progress, sets=self.wanted + len(counted))
            self._results.count(self.plan, progress, self._counted | counted, self._told)
            self._told, self._counted = self.wanted, {}

    def _look_up(self, stage: Stage) -> None:
        """Find what the store has of a stage."""
        self._finished = set()
        self._attempts: dict[bytes, int] = {}  # of the stored sets that are to be played again
        for position, spec in stage.sets_at(self._tables) if stage.sets_at else stage.sets():
            self._unasked.discard(spec.identity)
            if spec.identity in self._ahead:
                self._positions[spec.identity] = position
            if (stored := self.stored(spec)) is None:
                continue
            if stage.progress:
                self._counted[position] = spec.identity, spec.number
            if self._is_due(stored):
                self._attempts[spec.identity] = stored.attempt + 1
            else:
                self._finished.add(spec.identity)
        self.progress, self.wanted = stage.progress, self.wanted + stage.size
        self.missing, self._is_redoing = stage.size - len(self._finished), self._redo_faults and bool(self._attempts)

    def stored(self, spec: SetSpec) -> StoredSet | None:
        return self._results.find(spec) if self._results else None

    def _is_due(self, stored: StoredSet) -> bool:
        if not stored.tally.has_faults or stored.spec.identity in self._fresh:
            return False
        return self._redo_faults or self._forfeits_differ(stored)

    def _forfeits_differ(self, stored: StoredSet) -> bool:
        """Whether a seat had enough faults to forfeit, under another rule of which ones count."""
        limits, matches = self.plan.terms.limits, stored.tally.matches
        if not self._results or max(max(match.faults) for match in matches) < min(limits.faults, limits.crashes):
            return False
        played_under = self._results.log(matches[0].id).limits
        return bool(played_under and played_under.faults == NO_LIMIT) != (limits.faults == NO_LIMIT)
