"""Watching a bot's process from outside."""

import contextlib
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple


class Vitals(NamedTuple):
    alive: bool
    runnable: bool  # whether a thread is on a core or waiting for one
    stopped: bool  # by a signal or a debugger
    threads: int
    memory: int  # bytes gained since the start; 0 where the kernel enforces the limit


class LinuxMeter:
    def __init__(self, pid: int) -> None:
        self._tasks = f"/proc/{pid}/task"
        # The id that clock_getcpuclockid(3) would give; Python does not offer that call. It counts all threads.
        self.cpu: Callable[[], float] = partial(time.clock_gettime, ~pid << 3 | 2)

    def vitals(self) -> Vitals:
        states = []
        with contextlib.suppress(FileNotFoundError, PermissionError):
            for task in os.listdir(self._tasks):
                with contextlib.suppress(OSError), open(f"{self._tasks}/{task}/stat", "rb") as stat:
                    states.append(stat.read().rpartition(b") ")[2][:1])
        alive, stopped = any(state not in b"ZX" for state in states), any(state in (b"T", b"t") for state in states)
        return Vitals(alive, b"R" in states, stopped, len(states), 0)

    def footprint(self) -> int:
        """The process's peak memory in bytes, measured in the same way as `memory_mb`."""
        with contextlib.suppress(OSError), open(f"{self._tasks}/../status", "rb") as status:
            return next((int(line.split()[1]) << 10 for line in status if line.startswith(b"VmPeak:")), 0)
        return 0


class PortableMeter:
    """For macOS, which has no /proc and does not enforce a limit on address space."""

    def __init__(self, pid: int) -> None:
        import psutil

        self._psutil = psutil
        self._process = psutil.Process(pid)
        self._start_memory = self._process.memory_info().rss
        self._cpu = 0.0

    def cpu(self) -> float:
        with contextlib.suppress(self._psutil.Error):
            self._cpu = sum(self._process.cpu_times()[:2])
        return self._cpu

    def vitals(self) -> Vitals:
        before = self._cpu
        try:
            return Vitals(
                self._process.status() != self._psutil.STATUS_ZOMBIE,
                self.cpu() > before,  # macOS calls a sleeping process "running"
                self._process.status() == self._psutil.STATUS_STOPPED,
                self._process.num_threads(),
                self._process.memory_info().rss - self._start_memory,
            )
        except self._psutil.Error:
            return Vitals(False, False, False, 0, 0)

    def footprint(self) -> int:
        return self.vitals().memory


def meter_for(pid: int) -> LinuxMeter | PortableMeter:
    return LinuxMeter(pid) if sys.platform == "linux" else PortableMeter(pid)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
