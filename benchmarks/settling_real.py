"""`settle` on real bots. Name `copies` or `gofish` to run only that part; each takes about 15 minutes."""

import json
import math
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from arena.config.samples import sample_files
from benchmarks.harness import Report, one_core, unpack

SLIPS = {
    "tracker": (0, 0.2, 0.4, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.96),
    "memory": (0.2, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95),
    "greedy": (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1),
}
"""Each bot is a sample that asks at random in this share of its turns."""
_ACT = "    def act(self, obs: Observation) -> Ask:\n"
_SLIP = "        if self.rng.random() < {}:\n            return self.rng.choice(obs.legal)\n"

SIMPLE = "caller", "raiser", "random", "shover", "steady", "tight"
EVEN_STAGES = "b9f2273"  # a commit that gave every doubtful bot the same number of sets


def run(folder: Path, out: str, source: Path | None = None, **keys: object) -> Any:
    config = folder / f"{out}.yaml"
    config.write_text(json.dumps({"game": "gofish", "bots": ["bots"], "rounds": 10, "seed": 1, "out": out} | keys))
    command = [sys.executable, "-m", "arena", "run", str(config), "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True, cwd=source).stdout)


def copies(report: Report) -> None:
    """The matches to settle first place among `adaptive` and four copies of each simple sample bot."""
    keys: dict[str, Any] = {"game": "holdem", "rounds": 50, "settle": 1, "sets": 200, "isolation": "none"}
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory() as earlier:
        folder = Path(name)
        sides: dict[str, dict[str, Any]] = {
            "now": {},
            "with tables: 8": {"tables": 8},
            "before": {"source": unpack(EVEN_STAGES, earlier)},
        }
        (folder / "bots").mkdir()
        for sample, count in {"adaptive": 1, **dict.fromkeys(SIMPLE, 4)}.items():
            for number in range(count):
                text = sample_files()[f"bots/holdem/{sample}.py"]
                (folder / f"bots/{sample}{number}.py").write_text(f"{text}# copy {number}\n")
        for rank_by in ("runoff", "rating", "payoff"):
            matches = {}
            for number, (side, own) in enumerate(sides.items()):
                boards = [
                    run(folder, f"{number}-{seed}", seed=seed, rank_by=rank_by, **keys, **own) for seed in range(8)
                ]
                matches[side] = 2 * sum(board["sets"]["played"] for board in boards) / len(boards)
                firsts = Counter(board["bots"][0]["name"][:-1] if board["settled"] else "open" for board in boards)
                report.note(f"By {rank_by}, {side}: mean matches; {dict(firsts)}", f"{matches[side]:,.0f}")
            report.check("  now / before", matches["now"] / matches["before"], ".2f", most=1 / 3)


def gofish(report: Report) -> None:
    """The CPU time to settle the top three of 30 Go Fish bots, in the sandbox.

    The other side is a round robin: its `sets` are raised by 1.4 times until each of the top three has a range
    of one rank. That rule is the easier one, since it does not allow for looking again and again.
    """

    def show(side: str, board: Any, since: float) -> None:
        top = ", ".join(row["name"] for row in board["bots"][:3])
        report.note(f"{side} ({top}): sets", f"{board['sets']['played']:,}")
        report.note(f"{side}: seconds on one core", f"{time.perf_counter() - since:,.0f}")

    with tempfile.TemporaryDirectory() as name, one_core():
        folder = Path(name)
        (folder / "bots").mkdir()
        for sample, shares in SLIPS.items():
            text = sample_files()[f"bots/gofish/{sample}.py"].replace("BatchPlayer", "Player")
            for share in shares:
                (folder / f"bots/{sample}{share * 100:.0f}.py").write_text(
                    text.replace(_ACT, _ACT + _SLIP.format(share))
                )

        for rank_by, score in (("rating", "raw"), ("payoff", "adjusted")):
            since = time.perf_counter()
            board = run(folder, rank_by, settle=3, batch=True, rank_by=rank_by, score=score)
            show(f"By {rank_by}{'' if board['settled'] else ', not settled'}", board, since)

        since, sets = time.perf_counter(), 1
        board = run(folder, "even", batch=True, sets=sets)
        while any(row["rank_low"] != row["rank_high"] for row in board["bots"][:3]):
            sets = math.ceil(1.4 * sets)
            board = run(folder, "even", batch=True, sets=sets)
        show("A round robin", board, since)


def main() -> None:
    report, parts = Report(), {part.__name__: part for part in (copies, gofish)}
    for name in sys.argv[1:] or parts:
        parts[name](report)
    report.finish()


if __name__ == "__main__":
    main()
