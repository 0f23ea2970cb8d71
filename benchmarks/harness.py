"""What the benchmarks share: real `arena` commands to time, and a table of results against targets."""

import contextlib
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from arena.config.samples import sample_files


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Pin this process, and all that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def timed(*arguments: object, source: Path | None = None) -> float:
    """The wall time of an `arena` command. `source` is a folder with another version of the package."""
    command, start = [sys.executable, "-m", "arena", *map(str, arguments)], time.perf_counter()
    result = subprocess.run(command, capture_output=True, check=False, cwd=source)
    if result.returncode:
        sys.exit(result.stderr.decode())
    return time.perf_counter() - start


def unpack(revision: str, folder: str | Path) -> Path:
    """The package as it was at a commit, as a `source`."""
    archive = subprocess.check_output(["git", "archive", revision, "arena"])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder, "arena"], check=True)
    return Path(folder)


@contextlib.contextmanager
def tournament(bot: str, copies: int = 2, **keys: object) -> Iterator[Path]:
    """A config in a temporary folder, for copies of a sample bot such as `holdem/caller`."""
    source = sample_files()[f"bots/{bot}.py"]
    with tempfile.TemporaryDirectory() as name:
        (bots := Path(name, "bots")).mkdir()
        for number in range(copies):
            (bots / f"bot{number:03}.py").write_text(f"{source}# copy {number}\n")
        config = Path(name, "config.yaml")
        config.write_text(json.dumps({"game": bot.partition("/")[0], "bots": ["bots"], "seed": 1, "out": "out"} | keys))
        yield config


@contextlib.contextmanager
def serving(*arguments: object) -> Iterator[str]:
    """The address of an `arena serve` on a free port of loopback."""
    command = [sys.executable, "-m", "arena", "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def run_seconds(bot: str, workers: int = 1, source: Path | None = None, **keys: object) -> float:
    """The time of a whole `arena run`, less that of the same run with one set of one round, which is start-up."""
    times = []
    for settings in (keys, keys | {"rounds": 1, "sets": 1}):
        with tournament(bot, 2, **settings) as config:
            times.append(timed("run", config, "--workers", workers, source=source))
    return times[0] - times[1]


class Report:
    """Prints each row as it is measured. The exit status is 1 if a target was missed."""

    def __init__(self) -> None:
        self._missed = False
        print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")

    def note(self, measure: str, value: str) -> None:
        print(f"{measure:<66}{value:>16}", flush=True)

    def check(
        self, measure: str, value: float, spec: str, least: float | None = None, most: float | None = None
    ) -> None:
        met = (least is None or value >= least) and (most is None or value <= most)
        self._missed |= not met
        bounds = [
            f"{word} {bound:{spec}}" for word, bound in (("at least", least), ("at most", most)) if bound is not None
        ]
        print(
            f"{measure:<66}{format(value, spec):>16}   {'met' if met else 'MISSED'}: {' and '.join(bounds)}", flush=True
        )

    def finish(self) -> None:
        sys.exit(self._missed)
