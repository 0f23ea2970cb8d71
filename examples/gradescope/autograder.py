"""Grades one Gradescope submission as `arena grade source/class.yaml` would, but on throwaway deals."""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import yaml

# Students see this feedback and hand in again, so each run must draw its own deals.
LEFT_OUT = ("seed", "roster")
# Gradescope stops after 10 minutes. No set begins after this many, which leaves time for the slowest to end.
MINUTES = 5


def arena(*arguments: object) -> "subprocess.CompletedProcess[str]":
    command = [sys.executable, "-m", "arena", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    print(done.stderr, file=sys.stderr)  # only the teacher sees it
    return done


def grade(keys: dict[str, Any], scratch: Path) -> tuple[float, str]:
    """The points, and the feedback."""
    config, results = Path("source/one.yaml"), scratch / "results"
    own = {"bots": [{"path": "../submission"}], "out": str(results), "same_deals": False}
    config.write_text(yaml.safe_dump({key: keys[key] for key in keys if key not in LEFT_OUT} | own), "utf-8")
    run = arena("run", config, "--workers", 1, "--minutes", MINUTES)
    if reason := run.stderr.partition("submission is excluded: ")[2]:
        reason = reason.partition(". If it is a whole class's zip")[0]  # that advice is for the teacher
        return min(keys["points"].values()), f"Your bot could not take part: {reason}"
    run.check_returncode()  # not known to be the student's fault, so there must be no score
    arena("grade", results, "--out", scratch / "feedback").check_returncode()
    with (scratch / "feedback/grades.csv").open(encoding="utf-8-sig", newline="") as grades:
        share = next(float(row["win_share"]) for row in csv.DictReader(grades) if row["name"] == "submission")
    feedback = (scratch / "feedback/submission/feedback.txt").read_text("utf-8-sig")
    feedback = feedback.partition("\nBeside this file:")[0]  # Gradescope shows no other file
    shares, scores = zip(*sorted(keys["points"].items()), strict=True)
    return round(float(np.interp(share, shares, scores)), 2), f"Win share: {share:.2%}\n\n{feedback}"


def main() -> None:
    keys = {key.lower(): value for key, value in yaml.safe_load(Path("source/class.yaml").read_bytes()).items()}
    most = max(keys["points"].values())
    with tempfile.TemporaryDirectory() as scratch:
        score, feedback = grade(keys, Path(scratch))
    test = {"name": "Against the reference bots", "score": score, "max_score": most, "output": feedback}
    Path("results/results.json").write_text(json.dumps({"score": score, "tests": [test]}), "utf-8")


if __name__ == "__main__":
    main()
