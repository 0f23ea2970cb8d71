"""A program that speaks JSON lines."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from time import monotonic

from msgspec.structs import replace

from arena.botfiles.manifest import MANIFEST, read_manifest
from arena.games import Event, IllegalAction, Observation
from arena.hosts.host import Answer, HostedSeat
from arena.hosts.process import UNENCODABLE, ProcessHost
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault
from arena.runtime.named_game import named_game, wrong_game
from arena.runtime.programs import endings
from arena.runtime.programs.wire import FLUSH, PLACES, program_runtime
from arena.sandbox import toolchains
from arena.sandbox.isolation import NO_PROGRAMS


class ProgramHost(ProcessHost):
    """It has one seat: a program's protocol knows of no other match."""

    def _load(self, seat: HostedSeat, briefing: Briefing | None) -> bool:
        limits, sandbox = self._limits, self._sandbox
        self.declared_game = named_game(_game_in(self.bot.files[MANIFEST]), f"`game` in {MANIFEST}")
        if briefing is None:
            return True
        game = briefing.terms.game
        if self.declared_game not in (game.name, "any"):
            raise wrong_game(self.declared_game, game.name, f"write `game: {{}}` in {MANIFEST}")
        if self._tools.builds is None:
            raise BotFault("error", NO_PROGRAMS, excused=True)
        self._built = built = self._tools.builds.built(self.bot, sandbox, limits.build_seconds)
        self._runtime, self._suspect = program_runtime(game), False
        confinement = self._confinement(built.files)
        confinement.command, confinement.tools = built.command, toolchains.reach(sandbox).readable
        confinement.variables |= toolchains.variables(confinement.temporary, limits.memory_mb, sandbox)
        self._folder = confinement.folder
        seat.output.take_tail()
        self._launch(confinement, self._runtime, self._tools.launcher.launch)
        try:
            self._runtime.ready(self._process.exchange(self._runtime.start_request(briefing), self._start))
            if self._traced:  # so that a wrong answer to this line is never taken for a second answer to a turn
                self._ask_for_ready(seat)
        except BotFault as fault:
            self._explain(seat, fault)
            raise
        self._monitor.loaded()
        return True

    def answer(self, seat: HostedSeat, obs: Observation | None, earlier: Sequence[Event] | None, told: int) -> Answer:
        self._latest = seat, obs, earlier, told
        runtime, process, time_left = self._runtime, self._process, self._monitor.time_left(seat.budget)
        try:
            if obs is None:
                runtime.ready(self._receive(seat, process.send(runtime.events_request(earlier or (), time_left))))
                return None
            if self._suspect:
                self._check_last_answer()
            reply = process.send(runtime.turn_request(earlier, told, obs, time_left))
            if reply not in PLACES or monotonic() >= self._monitor.trusted_until:
                reply = self._receive(seat, reply)
            if self._traced:
                self._check_only_answer(seat, reply)
            try:
                return obs.legal[PLACES[reply]]
            except LookupError:
                return runtime.action(reply, obs.legal)
        except BotFault as fault:
            self._require_sendable([self._latest])
            self._explain(seat, fault)
            self.fail({seat: fault})
            return fault
        except UNENCODABLE:
            self._require_sendable([self._latest])
            raise

    def _receive(self, seat: HostedSeat, reply: bytes) -> bytes:
        try:
            return self._process.receive(reply, self._move)
        finally:
            self._charge([seat])

    def _ask_for_ready(self, seat: HostedSeat) -> None:
        request = self._runtime.events_request((), self._monitor.time_left(seat.budget))
        try:
            self._runtime.ready(self._process.exchange(request, self._move._replace(budget=None)))
        finally:
            self._monitor.take_time()  # the question is ours, so it is free

    def _check_only_answer(self, seat: HostedSeat, reply: bytes) -> None:
        """Any other line of this turn comes before a "ready", however late it is written."""
        try:
            self._ask_for_ready(seat)
        except BotFault as fault:
            raise self._runtime.one_of_several(reply) if fault.kind == "protocol" else fault from None

    def _check_last_answer(self) -> None:
        """It may have been debug text, with the real answer still to come."""
        self._suspect = False
        if stray := self._process.unread():
            raise self._runtime.unasked(stray)

    def advice(self, refusal: IllegalAction) -> str:
        """A game's advice may name a method of its observation, which JSON does not carry."""
        self._require_sendable([self._latest])
        if not re.search(r"obs\.\w+\(", refusal.advice):
            return refusal.advice
        return f"check a {type(refusal.action).__name__} against obs.legal first, or answer with a place in that list"

    def finish(self) -> None:
        if self._open:
            self._process.let_finish()

    def _explain(self, seat: HostedSeat, fault: BotFault) -> None:
        """Add what can be learnt from the process, before it is closed."""
        self._suspect = fault.kind == "illegal"
        if fault.cause.advice == FLUSH or (fault.kind == "timeout" and "waited" in fault.cause.problem):
            fault.cause = replace(fault.cause, advice=f"{FLUSH}, as with {endings.how_to_flush(self.bot.files)}")
        elif fault.kind == "exit":
            self._unload()  # which reads the rest of what it printed
            printed, files = seat.output.take_tail(), self._built.files.files
            for folder in (os.path.realpath(self._folder), self._folder):
                printed = printed.replace(f"file://{folder}", folder).replace(f"{folder}/", "").replace(folder, ".")
            if not seat.running and fault.cause.problem.endswith(f"status {endings.CANNOT_RUN}"):
                raise endings.cannot_run(self._built.command[1], files, printed[-200:])
            endings.explain(fault, printed, self.bot.files, self._limits.memory_mb)


@lru_cache(maxsize=256)
def _game_in(manifest: bytes) -> str:
    return read_manifest({MANIFEST: manifest}).game
