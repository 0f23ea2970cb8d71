"""A Python bot in a process of its own."""

import copy
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from time import monotonic
from typing import Any

from msgspec.structs import replace

from arena.botfiles.additions import ALL_CELLS
from arena.games import Action, Event, Observation
from arena.hosts.host import Answer, HostedSeat, Turn
from arena.hosts.preloading import packages_for
from arena.hosts.process import UNENCODABLE, ProcessHost
from arena.runtime.base import Briefing, Ready
from arena.runtime.faults import BotFault, Place, is_fatal
from arena.runtime.output import Output
from arena.runtime.python import wire
from arena.runtime.python.blame import Origin
from arena.runtime.python.compiled import Compiled
from arena.runtime.python.wire import PLACES, SLICE, encode, turn_request
from arena.sandbox.launching import Confinement
from arena.sandbox.monitor import Allowance
from arena.sandbox.process import BotProcess
from arena.text import one_line

_LEAVE_IT_OUT = (
    'every cell runs before each match: to leave one out, put its code under `if __name__ == "__main__":`. '
    "If it trains the bot, save the result in a file and hand that in too"
)
_SHARED_MEMORY = "a batch of matches shared that memory; to have it all in each, extend Player and leave `batch` off"
_COMPILING = re.compile(r"<frozen importlib|/(numba/core|llvmlite|jax/_src/compiler|torch/_dynamo)\b")


class PythonHost(ProcessHost):
    _stuck_at: Place | None = None

    def _load(self, seat: HostedSeat, briefing: Briefing | None) -> bool:
        game = briefing.terms.game if briefing else None
        most_seats = wire.MOST_MATCHES if self.shared else 1
        self._runtime = wire.python_runtime(game.action_types if game else (), self._limits.memory_mb, most_seats)
        confinement, label = self._confinement(self.bot), self.bot.main_label
        self._origin, self._stuck_at, self._has_acted = Origin(confinement.folder, label), None, False
        self._tools.awaited.setter(self.bot.digest)()  # its packages and its compiling are waited for too
        compiled = self._compiled(confinement)
        launch = partial(self._tools.launcher.launch, game=game, packages=self._packages())
        self._launch(confinement, self._runtime, launch)
        load = wire.Load(label, briefing, seat.number, self.shared, ALL_CELLS in self.bot.files, compiled)
        ready = self._seat(seat, load)
        self._monitor.loaded()
        self.declared_game, self.sharing = ready.game, ready.sharing
        self.notes = [one_line(seat.output.hidden(note)) for note in ready.notes]
        return ready.observes

    def _packages(self) -> tuple[str, ...]:
        """Only on Linux: Windows cannot fork, and on macOS a fork is unsafe once numpy has used Apple's libraries."""
        known, digest = self._tools.packages, self.bot.digest
        if sys.platform != "linux" or self.bot.own.env:  # a package may read such variables when it is imported
            return ()
        if digest not in known:
            known[digest] = packages_for(self.bot)
        return known[digest]

    def _compiled(self, confinement: Confinement) -> Compiled:
        """It takes a process of its own, so it is done only when a copy of the bot is loaded for the second time."""
        key = self.bot.digest, self._place
        folder, compiled = self._tools.compiled.get(key, ("", None))
        if folder != confinement.folder:
            compiled = None
        elif compiled is None:
            compiled, runtime = Compiled(), wire.python_runtime((), confinement.memory_mb, wire.MOST_MATCHES)
            process = BotProcess(self._tools.launcher.launch, confinement, runtime, Output(), set(), lambda: None)
            with closing(process), suppress(BotFault):
                reply = runtime.read(process.exchange(encode(wire.Compile()), self._start))
                compiled = reply if type(reply) is Compiled else compiled
        self._tools.compiled[key] = confinement.folder, compiled
        return compiled or Compiled()

    def _add_player(self, seat: HostedSeat, briefing: Briefing) -> bool:
        return self._seat(seat, wire.Sit(seat.number, briefing.seat, briefing.seed)).observes

    def _seat(self, seat: HostedSeat, request: wire.Load | wire.Sit) -> Ready:
        try:
            return self._runtime.ready(self._receive(self._process.send(encode(request)), self._start))
        except BotFault as fault:
            self._explain(seat, fault, False)
            raise
        finally:
            self._monitor.take_time()  # starting is charged to no match

    def answer(self, seat: HostedSeat, obs: Observation | None, earlier: Sequence[Event] | None, told: int) -> Answer:
        monitor = self._monitor
        try:
            request = encode((turn_request(seat.number, obs, earlier, told, monitor.spent + seat.budget.cpu),))
        except UNENCODABLE:
            self._require_sendable([(seat, obs, earlier, told)])
            raise
        reply = self._process.send(request)
        # The quick reply: an action, so soon that no limit can have been passed. A batch is never trusted.
        if monotonic() < monitor.trusted_until and obs is not None and self._has_acted:
            try:
                if reply in PLACES:
                    return obs.legal[PLACES[reply]]
                if self._runtime.is_whole(reply) and isinstance(action := self._runtime.read(reply), Action):
                    return action
            except (IndexError, BotFault):
                pass  # it is read again below, and blamed
        return self._await_answers([(seat, obs, earlier, told)], reply)[0]

    def _answer_each(self, turns: Sequence[Turn]) -> list[Answer]:
        return self._await_answers(turns, self._send(turns, tuple))

    def _send(self, turns: Sequence[Turn], message: Callable[[list[Any]], object]) -> bytes:
        spent = self._monitor.spent
        try:
            each = [
                turn_request(seat.number, obs, news, told, spent + seat.budget.cpu) for seat, obs, news, told in turns
            ]
            return self._process.send(encode(message(each)))
        except UNENCODABLE:
            self._require_sendable(turns)
            raise

    def _await_answers(self, turns: Sequence[Turn], reply: bytes) -> list[Answer]:
        """They come a slice at a time, until all are there or the process is lost."""
        seats, asked, asked_at = [turn[0] for turn in turns], [turn[1] for turn in turns], self._monitor.spent
        if self.shared:
            self._printed.deal_to([[seat.output] for seat in seats])
        answers: list[Answer] = []
        while True:
            done = len(answers)
            try:
                given = self._runtime.answers(self._receive(reply, self._move), asked[done:])
            except BotFault as fault:
                self._require_sendable(turns)
                given = [*[None] * (self._printed.reached - done if is_fatal(fault.kind) else 0), fault]
            acts = asked[done] is not None
            answers += self._settle(seats[done : done + len(given)], given, acts)
            if len(answers) == len(turns) or not self._open:
                return answers + [None] * (len(turns) - len(answers))
            reply = self._process.send(encode(wire.GoOn(self._monitor.spent - asked_at)))

    def _decide_together(self, turns: Sequence[Turn]) -> list[Answer]:
        seats, move = [turn[0] for turn in turns], self._move
        name = move.name if len(turns) == 1 else f"{move.name} for each of the {len(turns)} turns of `act_many`"
        self._printed.deal_to([[seat.output for seat in seats]])
        try:
            reply = self._send(turns, wire.Together)
            reply = self._receive(reply, Allowance(len(turns) * (move.seconds - SLICE), name))
            answers = self._runtime.answers(reply, [turn[1] for turn in turns])
            if len(answers) < len(turns):
                raise BotFault("protocol", "it sent too few answers")
        except BotFault as fault:
            self._require_sendable(turns)
            answers = [copy.copy(fault) for _ in turns]
        return self._settle(seats, answers, True, evenly=True)

    def _receive(self, reply: bytes, allowance: Allowance) -> bytes:
        try:
            return self._process.receive(reply, allowance)
        finally:
            if self.shared:  # before the next turns, which may be those of other matches
                self._process.take_output()

    def _settle(
        self, seats: Sequence[HostedSeat], answers: list[Answer], acts: bool, evenly: bool = False
    ) -> list[Answer]:
        """Charge these seats their time and their faults. `acts` says whether they were asked for actions."""
        first_turn, self._has_acted = acts and not self._has_acted, acts or self._has_acted
        if not self._charge(seats, evenly) and BotFault not in map(type, answers):
            return answers
        faults = {seat: one for seat, one in zip(seats, answers, strict=True) if isinstance(one, BotFault)}
        for seat, fault in faults.items():
            self._explain(seat, fault, first_turn)
        self.fail(faults)
        for place, seat in enumerate(seats):
            if seat.budget.spent and (self.shared or seat.running):  # this ends its Player, but not the process
                answers[place] = fault = seat.budget.fault()
                seat.faulted(fault)
        return answers

    def _explain(self, seat: HostedSeat, fault: BotFault, first_turn: bool) -> None:
        """Add what can be learnt from the process, before it is closed."""
        starting = not seat.running
        if starting and ALL_CELLS in self.bot.files and fault.kind in ("timeout", "memory"):
            self._blame_a_cell(fault)
        elif fault.kind == "memory" and self.shared:
            fault.cause = replace(fault.cause, advice=_SHARED_MEMORY)
        elif fault.kind == "timeout" and starting:
            advice = "do less before the first turn, or ask the organiser to raise it"
            fault.cause = replace(fault.cause, advice=advice)
        elif fault.kind == "timeout":
            self._explain_slow_turn(fault, first_turn and not seat.budget.spent)

    def _explain_slow_turn(self, fault: BotFault, first_turn: bool) -> None:
        frames = self._frames() if self._traced else []
        own = (self._origin.place(file, int(line)) for file, line in frames if self._origin.owns(file))
        self._stuck_at = next(own, None)
        warm_up = f"do that once in __init__, which has {self._start.name}"
        if any(_COMPILING.search(file) for file, _ in frames):
            fault.cause = replace(fault.cause, advice=f"it was compiling or importing something: {warm_up}")
        elif first_turn:
            advice = f"this was its first turn: if it compiles or loads something, {warm_up}; or else look for a loop"
            fault.cause = replace(fault.cause, advice=advice)

    def _frames(self) -> list[tuple[str, str]]:
        """The file and line of each call that is running, the latest first."""
        return re.findall(r'File "(.*)", line (\d{1,9})', self._process.stack())

    def _blame_a_cell(self, fault: BotFault) -> None:
        """It may only try the bot out, which is no mistake."""
        frames = self._frames() if fault.kind == "timeout" else []
        own = [(file, int(line)) for file, line in frames if self._origin.owns(file)]
        place = self._origin.place(*own[-1]) if own else fault.cause.place
        fault.cause, fault.excused = replace(fault.cause, place=place, advice=_LEAVE_IT_OUT), True

    def whereabouts(self, seat: HostedSeat) -> Place | None:
        if not self._open:
            return self._stuck_at
        return self._runtime.ready(self._process.exchange(encode(wire.Where(seat.number)), self._move)).returned_at
