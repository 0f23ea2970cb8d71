"""The arena beside other engines, all on one core in one run; then two workers beside one.

Our side is a whole `arena run`, with observations, logs and the store, less start-up. Hold'em is heads-up no-limit
with 200 big blinds and both bots checking and calling. Go Fish is `books` with random bots.
"""

import statistics
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from arena.config.config_file import DEFAULT_ROUNDS
from benchmarks import peers
from benchmarks.harness import Report, one_core, run_seconds, timed

REPEATS = 5
PEER_SECONDS = 1.5


def holdem(sets: int, workers: int = 1, **changes: Any) -> float:
    keys: dict[str, Any] = {
        "options": {"stack": peers.STACK, "blinds": peers.BLINDS},
        "rounds": DEFAULT_ROUNDS,
        "score": "raw",
    }
    keys |= {"isolation": "sandbox", "sets": sets} | changes
    return 2 * int(keys["rounds"]) * sets / run_seconds("holdem/caller", workers, None, **keys)


ENGINES: dict[str, Callable[[], float]] = {
    "PokerKit": lambda: peers.pokerkit_holdem(PEER_SECONDS),
    "process, matches of 2,000": lambda: holdem(3, rounds=2000, isolation="process"),
    "every default": lambda: holdem(40, score="adjusted"),
    "sandbox": lambda: holdem(40),
    "RLCard": lambda: peers.rlcard_holdem(PEER_SECONDS),
    "sandbox, matches of 2,000": lambda: holdem(4, rounds=2000),
    "sandbox, batches": lambda: holdem(256, batch=True),
    "bare pipes": lambda: peers.bare_pipes(PEER_SECONDS),
    "none": lambda: holdem(20, rounds=2000, isolation="none"),
    "OpenSpiel": lambda: peers.openspiel_holdem(PEER_SECONDS),
    "Go Fish, none": lambda: 8000 / run_seconds("gofish/random", rounds=500, sets=8, isolation="none", score="raw"),
    "Go Fish, OpenSpiel": lambda: peers.openspiel_gofish(PEER_SECONDS),
}
TARGETS = [
    ("sandbox", "RLCard", 1.8),
    ("sandbox, matches of 2,000", "RLCard", 2.5),
    ("sandbox, batches", "RLCard", 6),
    ("process, matches of 2,000", "RLCard", 1),
    ("sandbox, matches of 2,000", "PokerKit", 15),
    ("none", "OpenSpiel", 1),
    ("Go Fish, none", "Go Fish, OpenSpiel", 0.7),
]


def main() -> None:
    report = Report()
    rates: dict[str, list[float]] = defaultdict(list)

    def ratio(ours: str, theirs: str) -> float:
        return statistics.median(a / b for a, b in zip(rates[ours], rates[theirs], strict=True))

    with one_core():
        for _ in range(REPEATS):  # in turns, so that a change in the machine's pace hits all alike
            for name, measure in ENGINES.items():
                rates[name].append(measure())
    for name, measured in rates.items():
        report.note(f"{name}: rounds a second", f"{statistics.median(measured):,.0f}")
    for ours, theirs, least in TARGETS:
        report.check(f"{ours} / {theirs}", ratio(ours, theirs), ".2f", least=least)
    for name in ("every default", "bare pipes"):
        report.note(f"{name} / RLCard", f"{ratio(name, 'RLCard'):.2f}")
    report.check("Extra time for score: adjusted", ratio("sandbox", "every default") - 1, ".0%", most=0.25)

    for _ in range(REPEATS):
        for workers in (1, 2):
            rates[str(workers)].append(holdem(20, workers, rounds=500))
    report.check("Two workers / one", ratio("2", "1"), ".2f", least=1.7)
    report.check("arena --help: seconds", statistics.median(timed("--help") for _ in range(9)), ".2f", most=0.3)
    report.finish()


if __name__ == "__main__":
    main()
