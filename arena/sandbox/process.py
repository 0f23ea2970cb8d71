"""A bot's process as the referee sees it: pipes that are never waited on without a deadline."""

import re
import time
from collections.abc import Callable

from arena.errors import MachineError
from arena.runtime.base import Runtime
from arena.runtime.faults import BotFault
from arena.runtime.output import Output
from arena.runtime.python.wire import encode, python_runtime
from arena.sandbox.launching import READ_SIZE, Child, Confinement
from arena.sandbox.monitor import Allowance, Monitor

_TICK_MS = 10
_TICK = _TICK_MS / 1000
_CONFINING = Allowance(20.0, "the time to confine it")
_STACK_SECONDS = 0.5
_FINISH_SECONDS = 0.1
_END_OF_STACK = re.compile(rb" in main|\n  \.\.\.\n")  # faulthandler cuts a deep stack short
_SHORT_READ = 256  # small enough for Python's quickest allocator


class BotProcess:
    def __init__(
        self,
        launch: Callable[[Output], Child],
        confinement: Confinement,
        runtime: Runtime,
        output: Output,
        neighbours: "set[BotProcess]",
        on_send: Callable[[], None],
    ) -> None:
        """Start a process and have it confine itself. The bot is not loaded yet, so nothing is its fault.

        `neighbours` are the processes that share a core. This one joins them until it is closed.
        """
        self._output, self._neighbours, self._on_send = output, neighbours, on_send
        self._sandbox, self._running = confinement.sandbox, True
        try:
            self._child = child = launch(output)
            self._write, self._read, self._await_reply = child.write, child.read, child.await_reply
            try:
                self.monitor = Monitor(child.pid, confinement)
                python = python_runtime((), confinement.memory_mb)  # it is Python until it is confined
                self._runtime: Runtime = python
                python.ready(self.exchange(encode(confinement), _CONFINING))
            except BaseException:
                child.close()
                raise
        except (BotFault, OSError) as error:
            raise MachineError(f"a bot's process could not be set up: {error}") from None
        self._runtime = runtime
        neighbours.add(self)

    def exchange(self, request: bytes, allowance: Allowance) -> bytes:
        return self.receive(self.send(request), allowance)

    def send(self, request: bytes) -> bytes:
        """Returns what comes back at once, which is usually the whole reply.

        What the pipe has no room for is written during `receive`.
        """
        on_send, write, read = self._on_send, self._write, self._read  # Python is slow to call an attribute
        on_send()
        try:
            self._unsent = request[write(request) :]
        except (BlockingIOError, BrokenPipeError):
            self._unsent = request
        if self._unsent:
            return b""
        # On a shared core, the write usually hands over to the bot, and its answer is here already.
        return read(_SHORT_READ) or (read(_SHORT_READ) if self._await_reply(_TICK_MS) else b"") or b""

    def receive(self, data: bytes, allowance: Allowance) -> bytes:
        """The whole reply that begins with `data`. Raises BotFault."""
        if time.monotonic() < self.monitor.trusted_until and self._runtime.is_whole(data):
            return data
        data = self._wait(self._unsent, data, allowance)
        self.monitor.answered(allowance)
        return data

    def unread(self) -> bytes:
        """What it has sent since its last reply."""
        return self._read(READ_SIZE) or b""

    def take_output(self) -> None:
        """Keep what it has printed so far."""
        if printed := self._child.printed():
            self._output.add(printed)

    def let_finish(self) -> None:
        """End its input, and give it a moment to print its last words."""
        self._child.end_input()
        deadline = time.monotonic() + _FINISH_SECONDS
        while time.monotonic() < deadline and not self._child.listen(_TICK_MS):
            pass

    def stack(self) -> str:
        """Where a traced bot is at this moment, as `faulthandler` prints it."""
        printed = b""
        if self._running:
            self.monitor.meter.resume()
            self._child.ask_for_stack()
            deadline = time.monotonic() + _STACK_SECONDS
            while not _END_OF_STACK.search(printed) and time.monotonic() < deadline:
                time.sleep(_TICK / 10)
                printed = printed[-READ_SIZE:] + self._child.printed()
        return printed.decode(errors="replace").rpartition("most recent call first")[2]

    def _wait(self, unsent: bytes, data: bytes, allowance: Allowance) -> bytes:
        """The slow path, for a bot that thinks, prints, or misbehaves."""
        last_look = time.monotonic()
        if data:
            self.monitor.wrote()
        while not self._runtime.is_whole(data):
            now = time.monotonic()
            if now - last_look >= _TICK:
                # A long gap means that the referee itself was suspended or starved, so it counts as a short one.
                self._look(min(now - last_look, 2 * _TICK))
                stalled = not unsent and self.monitor.stalled() and self._silent()  # in this order: it may just answer
                if fault := self.monitor.overrun(allowance, stalled):
                    raise self._runtime.unfinished(data) if data else fault
                last_look = now
            if unsent:
                unsent = self._write_more(unsent)
            if self._child.listen(1 if unsent else _TICK_MS):
                if not (more := self._read(READ_SIZE)):
                    raise self._ended()
                data += more
                self.monitor.wrote()
        if unsent:
            raise BotFault("protocol", "it answered before it was asked")
        return data

    def _silent(self) -> bool:
        return not self._await_reply(0)

    def _look(self, waited: float) -> None:
        if not self.monitor.check(waited) and self._silent():
            raise self._ended()
        for other in self._neighbours - {self}:
            other.halt_if_past_a_limit()

    def halt_if_past_a_limit(self) -> None:
        if self._running and self.monitor.past_a_limit_off_turn():
            self.monitor.meter.halt()  # it gets its fault when it is next asked

    def _write_more(self, unsent: bytes) -> bytes:
        try:
            return unsent[self._write(unsent) :]
        except BlockingIOError:
            return unsent
        except BrokenPipeError:
            raise self._ended() from None

    def _ended(self) -> BotFault:
        self._running = False
        if (code := self._child.await_exit()) is None:
            return BotFault("exit", "it closed its connection to the referee")
        return self._child.blame(code, self._sandbox)

    def close(self) -> None:
        self._neighbours.discard(self)
        self._running = False
        self._child.close()
