"""The Gradescope example, set up and started as Gradescope's specification says."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.tables import ROOT, bot_source

pytestmark = pytest.mark.slow


def autograde(source):
    Path("submission/mine.py").write_text(source)
    (results := Path("results/results.json")).unlink(missing_ok=True)
    done = subprocess.run(["./run_autograder"], capture_output=True, text=True, check=False)
    return json.loads(results.read_text()) if done.returncode == 0 else (results.exists(), done.stderr)


def test_the_autograder_scores_a_submission_on_new_deals_each_time(arena):
    shutil.copytree(ROOT / "examples/gradescope", "source")
    shutil.copy("source/run_autograder", ".")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path("source").resolve()],
        cwd=ROOT,
        check=True,
    )
    subprocess.run(["bash", "source/setup.sh"], check=True)
    for folder in ("submission", "results"):
        Path(folder).mkdir()
    config = Path("source/class.yaml")
    config.write_text(config.read_text() + "Seed: 1\nroster: absent.csv\n")

    good = autograde(Path("source/bots/gofish/tracker.py").read_text())
    (test,) = good["tests"]
    assert 5 < good["score"] == test["score"] <= test["max_score"] == 10
    assert "It had no faults." in test["output"]

    telling = [autograde(bot_source("raise ValueError(obs.hand)")) for _ in range(2)]
    assert [one["score"] for one in telling] == [0, 0]
    first, second = (one["tests"][0]["output"].partition("ValueError")[2].partition("\n")[0] for one in telling)
    assert first != second

    broken = autograde("class Mine(\n")
    assert broken["score"] == 0 and "SyntaxError" in broken["tests"][0]["output"]

    Path("submission/bot.yaml").write_text("run: [no-such-tool]\n")
    written, said = autograde("")
    assert not written and "no-such-tool is not installed" in said
    Path("submission/bot.yaml").unlink()

    hook = next(Path("source/venv/lib").glob("*/site-packages")) / "no_sandbox.pth"
    hook.write_text("import arena.sandbox.kernel.confine as kernel; kernel.why_no_sandbox = lambda: 'no Landlock'")
    written, said = autograde(bot_source())
    assert not written and "`isolation: process`" in said
    hook.unlink()

    Path("source/bots/gofish/memory.py").unlink()
    written, said = autograde(bot_source())
    assert not written and "memory.py" in said
