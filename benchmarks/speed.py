"""The arena beside other engines, all on one core in one run.

Our side is a whole `arena run`, with observations, logs and the store, less start-up. Hold'em is heads-up no-limit
with 200 big blinds and both bots checking and calling.
"""

import statistics
from collections import defaultdict
from collections.abc import Callable

from benchmarks import peers
from benchmarks.harness import Report, one_core, run_seconds, timed

REPEATS = 5
PEER_SECONDS = 1.5


def holdem(isolation: str, sets: int, score: str = "raw") -> float:
    options = {"stack": peers.STACK, "blinds": peers.BLINDS}
    seconds = run_seconds("holdem/caller", options=options, rounds=1000, sets=sets, isolation=isolation, score=score)
    return 2000 * sets / seconds


ENGINES: dict[str, Callable[[], float]] = {
    "Hold'em, process": lambda: holdem("process", 6),
    "Hold'em, RLCard": lambda: peers.rlcard_holdem(PEER_SECONDS),
}
TARGETS = [("Hold'em, process", "Hold'em, RLCard", 1.0)]


def main() -> None:
    report = Report()
    rates = defaultdict(list)
    with one_core():
        for _ in range(REPEATS):  # in turns, so that a change in the machine's pace hits all alike
            for name, measure in ENGINES.items():
                rates[name].append(measure())
    for name, measured in rates.items():
        report.note(f"{name}: rounds a second", f"{statistics.median(measured):,.0f}")
    for ours, theirs, least in TARGETS:
        ratio = statistics.median(a / b for a, b in zip(rates[ours], rates[theirs], strict=True))
        report.check(f"{ours} / {theirs}", ratio, ".2f", least=least)
    report.check("arena --help: seconds", statistics.median(timed("--help") for _ in range(9)), ".2f", most=0.3)
    report.finish()


if __name__ == "__main__":
    main()
