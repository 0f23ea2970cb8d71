import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena.config.config_file import read_config
from arena.config.samples import sample_files
from tests.support.tables import ROOT

CONFIGS = [Path(name).stem for name in sample_files() if name.startswith("configs/")]
SHIPPED = sorted([*ROOT.glob("configs/*.yaml"), *ROOT.glob("examples/*/*.yaml")])


@pytest.mark.parametrize("name", CONFIGS)
@pytest.mark.slow
def test_a_sample_tournament_gives_its_committed_leaderboard(arena, name):
    arena("init")
    config = Path(f"configs/{name}.yaml")
    # Every isolation gives the same results, and this one is the quickest.
    config.write_text(config.read_text() + "isolation: none\n")
    bots = (board := arena.json("run", config, "--seed", 2026))["bots"]
    committed = ROOT / f"docs/leaderboards/{name}.md"
    assert Path(f"leaderboards/{name}/leaderboard.md").read_bytes() == committed.read_bytes()
    assert bots[0]["rank_high"] < next(row for row in bots if row["name"] == "random")["rank_low"]
    assert board["settled"] and not any(row["faults"] for row in bots)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_a_shipped_config_has_secret_deals_and_rewards_no_gift(path):
    config = read_config(path)
    assert config.seed is None
    assert config.rank_by == "runoff" or config.against


# The friend says who it is by a raise to 23, and calls everything. The giver then hands over its stack.
FRIEND = """
from arena import Player

class Friend(Player):
    def act(self, obs):
        return obs.raise_to(23) if obs.round < 2 and max(obs.bets) == 10 and not obs.board else obs.check_or_call()
"""
GIVER = """
from arena import Player
from arena.games.holdem import Fold

class Giver(Player):
    friendly = False

    def act(self, obs):
        self.friendly |= 23 in obs.bets
        if not self.friendly:
            return obs.check_or_fold() if obs.round > 1 else obs.check_or_call()
        if obs.board:
            return Fold()
        return obs.raise_to(999)
"""


@pytest.mark.slow
def test_a_bot_that_is_entered_to_lose_does_not_choose_the_winner(arena):
    arena.write("bots/holdem/friend.py", FRIEND)
    arena.write("bots/holdem/giver.py", GIVER)
    config = Path("configs/holdem.yaml")
    config.write_text(config.read_text().replace("sets: 200", "sets: 6") + "isolation: none\n")
    board = arena.json("run", config, "--seed", 1)
    friend = next(row for row in board["bots"] if row["name"] == "friend")
    assert friend["mean_payoff"] == max(row["mean_payoff"] for row in board["bots"])
    assert friend["rank_low"] > 1 and board["decider"] is None

    config.write_text(config.read_text().replace("runoff", "payoff"))
    board = arena.json("run", config, "--seed", 1)
    assert (board["bots"][0]["name"], board["decider"]["opponent"]) == ("friend", "giver")
    assert "One opponent decides first place: without giver," in arena("leaderboard", config).stdout


@pytest.mark.slow
def test_the_readmes_steps_and_the_demo_play_secret_deals_and_leave_a_checkout_clean(tmp_path):
    for name in ("configs", "bots"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / ".gitignore", tmp_path)
    steps = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[0]
    demo = re.search(r"demo:.*\n\t\$\(BIN\)/(.*)", (ROOT / "Makefile").read_text())[1]
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def shell(script):
        return subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, env=variables, input="", capture_output=True, text=True, check=True
        ).stdout

    shell("git init -q && git add .")
    before = shell("git status --porcelain")
    shell(steps)
    first, second = (shell(f"rm -rf leaderboards; {demo}; arena replay leaderboards/gofish") for _ in range(2))
    assert shell("git status --porcelain") == before
    assert first != second
