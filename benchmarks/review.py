"""`arena review`: whether it names planted leaks, how often it sees one that is not there, and its speed.

python -m benchmarks.review [gallery] [costs] [copies] [speed]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from arena.api import review
from arena.botfiles.samples import sample_text
from benchmarks.harness import Report, one_core, tournament
from benchmarks.leaks import USED_IN_DESIGN, WRITTEN_AFTERWARDS

_COPIES = {
    "holdem/adaptive": 4_000,
    "holdem/tight": 4_000,
    "holdem/random": 4_000,
    "gofish/random": 400,
    "crazy_eights/random": 400,
}
_RUNS = 40  # for each
# A process starts with its parent's peak of memory, so the parent must be a small one.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, file=sys.stderr)
"""


class Ran(NamedTuple):
    document: Any
    cpu_seconds: float  # with its workers and bots
    megabytes: float


def ran(*arguments: object) -> Ran:
    command = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "arena", *map(str, arguments), "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return Ran(json.loads(done.stdout), *map(float, done.stderr.split()))


def gallery(report: Report, folder: Path) -> None:
    named, seconds = [], []
    for leak in (*USED_IN_DESIGN, *WRITTEN_AFTERWARDS):
        found = ran("review", leak.write(folder), "--seed", 1, "--out", folder / leak.name)
        places = [at for at, one in enumerate(found.document["findings"], 1) if leak.is_named_by(one["where"])]
        named.append(places[:1] == [1])
        seconds.append(found.cpu_seconds)
        late = ", written afterwards" if leak in WRITTEN_AFTERWARDS else ""
        report.note(f"{leak.name}{late}: {found.cpu_seconds:.0f} s", f"finding {places[0]}" if places else "not found")
    report.check(f"Of {len(named)} leaks, those that the first finding names", sum(named) / len(named), ".0%", 0.9)
    report.check("The most CPU seconds for one", max(seconds), ".0f", most=60)


def costs(report: Report, folder: Path) -> None:
    """Against the sound bot, the whole loss is the leak's, though an opponent that learns adds to it."""
    for leak in (*USED_IN_DESIGN, *WRITTEN_AFTERWARDS):
        (sound := folder / "sound.py").write_text(sample_text(f"bots/{leak.sound}.py"), encoding="utf-8")
        rounds = 20_000 if leak.sound.startswith("holdem") else 2_000
        found = review(leak.write(folder), against=sound, rounds=rounds, seed=1, out=folder / leak.name)
        loss, margin = -found.mean, (found.high or 0) - found.mean
        if found.opponents_mean is not None:
            loss = (found.opponents_mean - found.mean) / 2
        stated = next(
            (f"{found.factor * one.cost:.3g}" for one in found.findings if leak.is_named_by(one.where)), "none"
        )
        report.note(
            f"{leak.name}: it loses {found.factor * loss:.3g} ± {found.factor * margin:.2g} {found.rate}", stated
        )


def copies(report: Report, folder: Path) -> None:
    alarms = 0
    for sample, rounds in _COPIES.items():
        (bot := folder / "bot.py").write_text(sample_text(f"bots/{sample}.py"), encoding="utf-8")
        out = folder / sample.replace("/", "-")
        own = sum(bool(review(bot, against=bot, rounds=rounds, seed=seed, out=out).findings) for seed in range(_RUNS))
        report.note(f"{sample} against its copy, {rounds:,} rounds: runs with a finding", f"{own} of {_RUNS}")
        alarms += own
    report.check("Runs with a finding", alarms / (_RUNS * len(_COPIES)), ".1%", most=0.05)


def speed(report: Report, folder: Path) -> None:
    peaks = []
    for sample, keys in [
        ("holdem/equity", {"rounds": 50, "sets": 100}),
        ("holdem/equity", {"rounds": 50, "sets": 1_000}),
        ("holdem/random", {"rounds": 50_000, "sets": 1}),
        ("omaha/tight", {"rounds": 50, "sets": 300}),
        ("gofish/memory", {"rounds": 50, "sets": 50}),
    ]:
        with tournament(sample, **keys) as config:
            ran("run", config)
            with one_core():
                checks, reviews = zip(
                    *[(ran("verify", config), ran("review", "bot000", config)) for _ in range(3)], strict=True
                )
        verifying, reviewing = (min(one.cpu_seconds for one in runs) for runs in (checks, reviews))
        title = f"{sample}, {reviews[0].document['rounds']:,} rounds: {reviewing:.1f} s, {reviews[0].megabytes:.0f} MB"
        report.check(f"{title}; over verify", reviewing / verifying, ".2f", most=2)
        peaks.append(reviews[0].megabytes)
    report.check("Peak memory, 100,000 hands over 10,000", peaks[1] / peaks[0], ".2f", most=1.2)


def main() -> None:
    report = Report()
    for part in (gallery, costs, copies, speed):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                part(report, Path(folder))
    report.finish()


if __name__ == "__main__":
    main()
