"""`equity` and `equities` beside eval7, and bots that use them beside an earlier commit: python -m benchmarks.equity"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import eval7
import numpy as np

from arena.cards import ALL_CARDS, Card
from arena.games import omaha
from arena.games.holdem import Range, equities, equity
from benchmarks.harness import Report, one_core, timed, unpack

BASELINE = "b9f2273"  # it dealt and ranked each sample in Python
_STREETS = {"preflop": 0, "flop": 3, "turn": 4, "river": 5}
_RANGES = {"any": Range.parse("any"), "top 15%": Range.top(0.15)}
_BOTS = ("equity", "adaptive", "tight")
_TURNS = 5

_NEW_PROCESS = """
import random, sys, time
start = time.process_time()
from arena.cards import ALL_CARDS
from arena.games.holdem import equity
rng, (calls, samples) = random.Random(1), map(int, sys.argv[1:])
for call in range(calls):
    cards = rng.sample(ALL_CARDS, (2, 5, 6, 7)[call % 4])
    equity(cards[:2], cards[2:], 1, samples, rng)
print(time.process_time() - start)
"""

_Call = Callable[[], object]
_rng = random.Random(1)


def _seconds(*sides: Sequence[_Call]) -> list[float]:
    """For each side, the median CPU time of a call. The sides take turns, and no call is made twice."""
    times: list[list[float]] = [[] for _ in sides]
    for turn in range(_TURNS):
        for calls, found in zip(sides, times, strict=True):
            some, start = calls[turn::_TURNS], time.process_time()
            for call in some:
                call()
            found.append((time.process_time() - start) / len(some))
    return list(map(statistics.median, times))


def _deals(size: int, count: int) -> list[list[Card]]:
    return [_rng.sample(ALL_CARDS, size) for _ in range(count)]


def _theirs(cards: Sequence[Card]) -> list[Any]:
    return [eval7.Card(str(card)) for card in cards]


def _their_range(hands: Range) -> list[Any]:
    return [(tuple(_theirs(hand)), 1.0) for hand in hands]


def one_hand(report: Report) -> None:
    """eval7 reads its whole range on each call. Against a range of one hand, it does nothing but sample."""
    for street, size in _STREETS.items():
        deals = _deals(4 + size, 1000)
        ours = [partial(equity, deal[:2], deal[4:], rng=_rng) for deal in deals]
        sampling = eval7.py_hand_vs_range_monte_carlo
        for name, against in _RANGES.items():
            if name != "any":
                ours = [partial(call, against=against) for call in ours]
            hands = _their_range(against)
            mine, peer = _seconds(ours, [partial(sampling, _theirs(d[:2]), hands, _theirs(d[4:]), 1000) for d in deals])
            report.note(f"equity, {street}, against {name}: µs, and eval7's", f"{1e6 * mine:.0f}, {1e6 * peer:.0f}")
            if street == "flop":
                report.check("  times eval7's", mine / peer, ".2f", most=2)
        if street == "flop":
            ours = [partial(equity, deal[:2], deal[4:], rng=_rng) for deal in deals]
            bare = [partial(sampling, _theirs(d[:2]), [(_theirs(d[2:4]), 1.0)], _theirs(d[4:]), 1000) for d in deals]
            mine, peer = _seconds(ours, bare)
            report.check("equity, flop, against any: times eval7's against one hand", mine / peer, ".2f", most=2)

    others: dict[str, tuple[int, Callable[..., float]]] = {
        "60 samples": (2, partial(equity, samples=60)),
        "5 opponents": (2, partial(equity, opponents=5)),
        "2 opponents from the top 15%": (2, partial(equity, opponents=2, against=_RANGES["top 15%"])),
        "5 opponents from the top 15%": (2, partial(equity, opponents=5, against=_RANGES["top 15%"])),
        "8 opponents from the top 15%": (2, partial(equity, opponents=8, against=_RANGES["top 15%"])),
        "Omaha": (4, omaha.equity),
        "Omaha, 5 opponents": (4, partial(omaha.equity, opponents=5)),
    }
    for name, (held, ask) in others.items():
        by_street = [_deals(held + size, 15 if "top" in name else 200) for size in _STREETS.values()]
        times = _seconds(*([partial(ask, d[:held], d[held:], rng=_rng) for d in deals] for deals in by_street))
        report.note(f"equity, {name}: µs by street", ", ".join(f"{1e6 * one:,.0f}" for one in times))


def every_hand(report: Report) -> None:
    every = _their_range(_RANGES["any"])
    for street, size in _STREETS.items():
        for name, against in _RANGES.items():
            boards, hands = _deals(size, 10), _their_range(against)
            mine, peer = _seconds(
                [partial(equities, board, against, rng=_rng) for board in boards],
                [partial(eval7.py_all_hands_vs_range, every, hands, _theirs(board), 1000) for board in boards],
            )
            report.note(f"equities, {street}, against {name}: ms, and eval7's", f"{1e3 * mine:.2f}, {1e3 * peer:.1f}")
            report.check("  times eval7's", mine / peer, ".2f", most=0.5)
    for name, against in _RANGES.items():
        (board,) = _deals(3, 1)
        exact = equities(board, against, samples=2_000_000).array
        errors = [equities(board, against, rng=_rng).array - exact for _ in range(200)]
        worst = float(np.nanmax(np.sqrt(np.square(errors).mean(axis=0))))
        report.check(f"equities, flop, against {name}: the worst hand's standard error", worst, ".4f", most=0.016)


def new_process(report: Report, old: Path) -> None:
    """With nothing loaded beforehand, as on Windows."""
    for calls, samples in ((0, 0), (1, 60), (250, 60), (1, 1000), (250, 1000)):
        command = [sys.executable, "-c", _NEW_PROCESS, str(calls), str(samples)]
        times = [[float(subprocess.check_output(command, cwd=source)) for source in (None, old)] for _ in range(_TURNS)]
        now, before = np.median(times, axis=0)
        what = f"{calls} × {samples:,} samples" if calls else "the import alone"
        report.note(f"A new process, {what}: ms, and at {BASELINE}", f"{1e3 * now:.1f}, {1e3 * before:.1f}")


def _matches_seconds(folder: Path, source: Path | None) -> float:
    """A whole run, less one of a single round at each table, which is start-up."""
    times = []
    for keys in ({"sets": 10}, {"sets": 1, "rounds": 1}):
        with tempfile.TemporaryDirectory() as scratch:
            bots = [str(folder / f"bots/holdem/{name}.py") for name in _BOTS]
            config = Path(scratch, "config.yaml")
            config.write_text(json.dumps({"game": "holdem", "bots": bots, "seed": 1, "out": "out"} | keys))
            times.append(timed("run", config, "--workers", 1, source=source))
    return times[0] - times[1]


def sample_bots(report: Report, old: Path) -> None:
    archive = subprocess.check_output(["git", "archive", BASELINE, "bots/holdem"])
    subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
    times = [(_matches_seconds(Path.cwd(), None), _matches_seconds(old, old)) for _ in range(3)]
    now, before = 60 * 100 / np.median(times, axis=0)
    report.note(f"Sandboxed {', '.join(_BOTS)}: hands a second, and at {BASELINE}", f"{now:,.0f}, {before:,.0f}")
    report.check("  times as many", now / before, ".2f", least=2)


def main() -> None:
    report = Report()
    with one_core(), tempfile.TemporaryDirectory() as folder:
        one_hand(report)
        every_hand(report)
        old = unpack(BASELINE, folder)
        new_process(report, old)
        sample_bots(report, old)
    report.finish()


if __name__ == "__main__":
    main()
