"""The evaluator beside PokerKit's, and `arena verify` on any PHH files given as arguments."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from pokerkit import Card, StandardHighHand

from arena.cards import ALL_CARDS
from arena.games.poker.hands.evaluator import strength
from benchmarks.harness import Report, one_core, timed

T = TypeVar("T")

_FIRST_HAND = """
import time, arena.games.core.values
start = time.perf_counter()
from arena.games.poker.hands.evaluator import ALL_CARDS, evaluate
evaluate(ALL_CARDS[::8])
print(time.perf_counter() - start)
"""


def rate(call: Callable[[T], object], inputs: Sequence[T]) -> float:
    start = time.perf_counter()
    for one in inputs:
        call(one)
    return len(inputs) / (time.perf_counter() - start)


def main() -> None:
    report, rng = Report(), random.Random(1)
    hands = [tuple(rng.sample(ALL_CARDS, 7)) for _ in range(1_000_000)]
    theirs = [tuple(Card.parse("".join(map(str, hand)))) for hand in hands[:2_000]]
    with one_core():
        ours, peer = rate(strength, hands), rate(StandardHighHand.from_game, theirs)
        report.check("Evaluator, filling its tables as it goes: seven-card hands a second", ours, ",.0f", least=700_000)
        report.note("PokerKit: seven-card hands a second", f"{peer:,.0f}")
        report.note("Evaluator / PokerKit", f"{ours / peer:,.0f}")
        first = min(float(subprocess.check_output([sys.executable, "-c", _FIRST_HAND])) for _ in range(5))
        report.note("Importing Hold'em and ranking a first hand: ms", f"{1000 * first:.1f}")
        if sys.argv[1:]:
            report.check("arena verify on the files given: seconds", timed("verify", *sys.argv[1:]), ".1f", most=10)
    report.finish()


if __name__ == "__main__":
    main()
