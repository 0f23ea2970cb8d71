"""Batches in the sandbox, beside other engines and beside `batch: false`, in turns on one core.

Our side is a whole `arena run` less start-up. The network needs torch, which `.venv-packages` has: name that Python
as the argument, after `make test-packages`.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from arena.config.samples import sample_files
from benchmarks import peers
from benchmarks.harness import Report, one_core

REPEATS = 5
SETS = 64
PEER_SECONDS = 1.5
NETWORK = """
import torch
from arena import BatchPlayer

torch.manual_seed(0)
NET = torch.nn.Sequential(
    torch.nn.Linear(10, 64), torch.nn.ReLU(), torch.nn.Linear(64, 64), torch.nn.ReLU(), torch.nn.Linear(64, 3)
)

def features(obs):
    return [card.rank for card in obs.hand + obs.board] + [0] * (5 - len(obs.board)) + [obs.pot, obs.to_call, 1]

class Network(BatchPlayer):
    @classmethod
    def act_many(cls, players, observations):
        with torch.inference_mode():
            scores = NET(torch.tensor([features(obs) for obs in observations], dtype=torch.float32) / 14)
        choices = scores.argmax(dim=1).tolist()
        return [obs.check_or_call() if one else obs.check_or_fold() for obs, one in zip(observations, choices)]
"""


class Work(NamedTuple):
    game: str
    bots: tuple[str, str]
    rounds: int
    keys: dict[str, object]
    python: str = sys.executable

    def start(self, folder: str, workers: int = 1, **changes: object) -> "subprocess.Popen[bytes]":
        for number, bot in enumerate(self.bots):
            source = NETWORK if bot == "network" else sample_files()[f"bots/{self.game}/{bot}.py"]
            Path(folder, f"bot{number}.py").write_text(f"{source}# copy {number}\n")
        keys = {"game": self.game, "bots": "bot?.py", "rounds": self.rounds, "sets": SETS, "seed": 1}
        config = Path(folder, "config.yaml")
        config.write_text(json.dumps(keys | {"isolation": "sandbox"} | self.keys | changes))
        command = [self.python, "-m", "arena", "run", str(config), "--workers", str(workers)]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def seconds(self, workers: int, **changes: object) -> float:
        with tempfile.TemporaryDirectory() as folder:
            begun = time.perf_counter()
            if (run := self.start(folder, workers, **changes)).wait():
                sys.exit(f"{run.args!r} failed")
            return time.perf_counter() - begun

    def rate(self, workers: int = 1, sets: int = SETS, batch: bool = True) -> float:
        spent = self.seconds(workers, sets=sets, batch=batch) - self.seconds(workers, sets=1, rounds=1, batch=batch)
        return 2 * self.rounds * sets / spent

    def peaks(self, sets: int) -> tuple[int, int]:
        """The peak resident memory of the parent, and of its worker."""
        found: dict[int, int] = {}
        with tempfile.TemporaryDirectory() as folder:
            run = self.start(folder, sets=sets, batch=True)
            while run.poll() is None:
                try:
                    for pid in (run.pid, *(child.pid for child in psutil.Process(run.pid).children())):
                        peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].partition("kB")[0]
                        found[pid] = max(found.get(pid, 0), int(peak or 0))
                except (OSError, psutil.Error):
                    pass
                time.sleep(0.01)
        return found.pop(run.pid), max(found.values())


def main() -> None:
    poker: dict[str, object] = {"options": {"stack": peers.STACK, "blinds": peers.BLINDS}, "score": "raw"}
    callers = Work("holdem", ("caller", "caller"), 100, poker)
    gains = {
        "tight and raiser": (Work("holdem", ("tight", "raiser"), 100, poker), 3.5),
        "tracker and memory": (Work("gofish", ("tracker", "memory"), 10, {"score": "raw"}), 2.2),
    }
    if sys.argv[1:]:
        gains["a network"] = Work("holdem", ("network", "caller"), 100, poker, os.path.abspath(sys.argv[1])), 4
    engines: dict[str, Callable[[], float]] = {
        "check and call": callers.rate,
        "OpenSpiel": lambda: peers.openspiel_holdem(PEER_SECONDS),
    }
    for name, (work, _) in gains.items():
        engines[name] = work.rate
        engines[f"{name}, batch: false"] = partial(work.rate, batch=False)

    report, rates = Report(), defaultdict[str, list[float]](list)

    def check(ours: str, theirs: str, least: float) -> None:
        ratio = statistics.median(a / b for a, b in zip(rates[ours], rates[theirs], strict=True))
        report.check(f"{ours} / {theirs}", ratio, ".2f", least=least)

    with one_core():
        for _ in range(REPEATS):
            for name, measure in engines.items():
                rates[name].append(measure())
    for _ in range(REPEATS):
        for name, workers in (("one worker", 1), ("two workers", 2)):
            rates[name].append(callers.rate(workers, 10 * SETS))
    for name, measured in rates.items():
        report.note(f"{name}: rounds a second", f"{statistics.median(measured):,.0f}")
    check("check and call", "OpenSpiel", 0.5)
    for name, (_, least) in gains.items():
        check(name, f"{name}, batch: false", least)
    check("two workers", "one worker", 1.7)
    for who, few, many in zip(("parent", "worker"), callers.peaks(SETS), callers.peaks(10 * SETS), strict=True):
        report.check(f"The {who}'s peak memory ({few >> 10} MB) at ten times the sets", many / few, ".2f", most=1.5)
    report.finish()


if __name__ == "__main__":
    main()
