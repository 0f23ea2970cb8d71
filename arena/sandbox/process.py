"""A bot's process as the referee sees it: pipes that are never waited on without a deadline."""

import contextlib
import os
import select
import signal
import time

from arena.errors import MachineError
from arena.sandbox.launcher import Launcher
from arena.sandbox.limits import BotFault
from arena.sandbox.meter import Vitals, meter_for
from arena.sandbox.output import Output
from arena.sandbox.wire import HEADER, MAX_REPLY, Cell, Replies, frame

BACKSTOP = 3
"""A bot that sleeps is stopped at this many times its CPU limit."""
MAX_THREADS = 256

_TICK_MS = 10
_TICK = _TICK_MS / 1000
_CONFINING_SECONDS = 20.0
_CPU_BETWEEN_CHECKS = 0.02
"""A bot that always answers quickly is still checked, too often for it to amass threads or memory."""
_READ_SIZE = 65_536


class BotProcess:
    def __init__(self, launcher: Launcher, cell: Cell, output: Output, neighbours: "set[BotProcess]") -> None:
        """Fork a process and have it confine itself. The bot is not loaded yet, so nothing is its fault.

        `neighbours` are the processes that share a core. This one joins them until it is closed.
        """
        self._launcher, self._cell, self._output, self._neighbours = launcher, cell, output, neighbours
        self._next_check = _CPU_BETWEEN_CHECKS
        (their_requests, self._requests), (self._replies, their_replies) = os.pipe(), os.pipe()
        self._printed, their_output = os.pipe()
        self._pid: int | None = None
        self._poller = select.poll()
        self._poller.register(self._replies, select.POLLIN)
        self._poller.register(self._printed, select.POLLIN)
        self._only_a_reply = [(self._replies, select.POLLIN)]
        self.cpu = 0.0
        """CPU seconds used up to the latest reply. Work done off-turn is thus charged to the next move."""
        self.asleep = 0.0
        """Seconds that it has kept the referee waiting without asking for a core."""
        try:
            try:
                for pipe in (self._requests, self._replies, self._printed):
                    os.set_blocking(pipe, False)
                self._pid = launcher.fork(their_requests, their_replies, their_output)
            finally:
                for pipe in (their_requests, their_replies, their_output):
                    os.close(pipe)
            self._meter = meter_for(self._pid)
            Replies(()).ready(self.exchange(frame(cell), _CONFINING_SECONDS, "the time to confine it"))
            neighbours.add(self)
        except (BotFault, OSError) as error:
            self.close()
            raise MachineError(f"a bot's process could not be set up: {error}") from None
        except BaseException:
            self.close()
            raise

    def exchange(self, request: bytes, seconds: float, limit_name: str) -> bytes:
        """Send a request and return the body of the reply, or raise BotFault."""
        self._allowance = seconds
        try:
            sent = os.write(self._requests, request)
        except (BlockingIOError, BrokenPipeError):
            sent = 0
        data = b""
        if sent == len(request) and self._poller.poll(_TICK_MS) == self._only_a_reply:
            data = os.read(self._replies, _READ_SIZE)
        if len(data) - HEADER != int.from_bytes(data[:HEADER]) or len(data) > MAX_REPLY:
            data = self._wait(request[sent:], data, seconds, limit_name)
        before, self.cpu = self.cpu, self._read_cpu()
        if self.cpu - before > seconds:
            raise BotFault("timeout", f"it went over {limit_name}")
        if self.cpu > self._next_check:
            self._next_check = self.cpu + _CPU_BETWEEN_CHECKS
            if excess := self._excess(self._meter.vitals()):
                raise excess
        return data[HEADER:]

    def _wait(self, unsent: bytes, data: bytes, seconds: float, limit_name: str) -> bytes:
        """The patient path: for a bot that thinks, prints, or misbehaves."""
        asleep_before, last_look = self.asleep, time.monotonic()
        while unsent or not _is_whole(data):
            if unsent:
                unsent = self._write(unsent)
            for pipe, _ in self._poller.poll(1 if unsent else _TICK_MS):
                if pipe == self._printed:
                    self._drain()
                elif more := os.read(pipe, _READ_SIZE):
                    data += more
                else:
                    raise self._ended()
            if _is_whole(data) and unsent:
                raise BotFault("protocol", "it answered before it was asked")
            now = time.monotonic()
            if now - last_look >= _TICK and not _is_whole(data):
                # A long gap means that the referee itself was suspended or starved, so it counts as a short one.
                over = self._look(min(now - last_look, 2 * _TICK), asleep_before, seconds, limit_name)
                if over:
                    raise BotFault("protocol", "it sent only part of a message") if data else over
                last_look = now
        return data

    def _look(self, elapsed: float, asleep_before: float, seconds: float, limit_name: str) -> BotFault | None:
        """Check on a bot that has not answered yet. Time spent waiting for a core is not held against it."""
        vitals = self._meter.vitals()
        if not vitals.alive and not any(pipe == self._replies for pipe, _ in self._poller.poll(0)):
            raise self._ended()
        if excess := self._excess(vitals):
            raise excess
        if not vitals.runnable:
            self.asleep += elapsed
        for neighbour in self._neighbours - {self}:
            neighbour._restrain()
        cpu = self._read_cpu()
        if cpu - self.cpu > seconds:
            self.cpu = cpu
            return BotFault("timeout", f"it went over {limit_name}")
        if cpu - self.cpu + self.asleep - asleep_before > BACKSTOP * seconds + 2 * _TICK:
            return BotFault("timeout", f"it slept or waited for {BACKSTOP} times {limit_name}")
        return None

    def _excess(self, vitals: Vitals) -> BotFault | None:
        if vitals.memory > self._cell.memory_mb << 20:
            return BotFault("memory", "it was stopped as it grew")
        if vitals.threads > MAX_THREADS:
            return BotFault("memory", f"it started more than {MAX_THREADS} threads")
        return None

    def _restrain(self) -> None:
        """Off its turn, stop a bot that is already past a limit. It gets its fault when it is next asked."""
        if self._pid is None:
            return
        busy = self._read_cpu() - self.cpu
        if busy > self._allowance or (busy > _CPU_BETWEEN_CHECKS and self._excess(self._meter.vitals())):
            os.kill(self._pid, signal.SIGSTOP)

    def _read_cpu(self) -> float:
        try:
            return self._meter.cpu()
        except OSError:  # the template keeps a dead bot's id until told otherwise
            raise MachineError("the process that starts bots has gone") from None

    def _write(self, unsent: bytes) -> bytes:
        try:
            return unsent[os.write(self._requests, unsent) :]
        except BlockingIOError:
            return unsent
        except BrokenPipeError:
            raise self._ended() from None

    def _drain(self) -> None:
        if printed := os.read(self._printed, _READ_SIZE):
            self._output.add(printed)
        else:
            self._poller.unregister(self._printed)

    def _ended(self) -> BotFault:
        pid, self._pid = self._pid, None
        assert pid is not None
        code = self._launcher.await_exit(pid)
        if code is None:
            return BotFault("exit", "it closed its connection to the referee")
        if code == -signal.SIGKILL and self._cell.sandbox:  # which a sandboxed bot cannot do to itself
            raise MachineError("a bot's process was killed from outside; if memory ran out, use fewer --workers")
        if code >= 0:
            return BotFault("exit", f"its process ended with status {code}")
        return BotFault("exit", f"its process was ended by a signal ({signal.strsignal(-code)})")

    def close(self) -> None:
        self._neighbours.discard(self)
        try:
            if self._pid is not None:
                pid, self._pid = self._pid, None
                self._launcher.kill(pid)
        finally:
            with contextlib.suppress(BlockingIOError):
                self._output.add(os.read(self._printed, _READ_SIZE))
            for pipe in (self._requests, self._replies, self._printed):
                os.close(pipe)


def _is_whole(data: bytes) -> bool:
    if len(data) < HEADER:
        return False
    size = HEADER + int.from_bytes(data[:HEADER])
    if size > MAX_REPLY or len(data) > size:
        raise BotFault("protocol", "it sent bytes that are not a message")
    return len(data) == size
