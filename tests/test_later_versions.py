"""What is stored today must count, and replay, under the code of tomorrow."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.games import KUHN, install_game, kuhn
from tests.support.installs import call, copy_of_project
from tests.support.tables import ROOT

# Version 2 has an ante of 5. Version 1 stays in the module, as a second class.
RAISED = (
    KUHN.replace("self.stakes = [1, 1]", "self.stakes = [self.ante] * 2")
    .replace("    turn: int\n", "    turn: int\n    ante = 5\n")
    .replace('    name = "kuhn"\n', '    name = "kuhn"\n    rules_version = 2\n    round_type = KuhnRound\n')
)
FIRST_RULES = """
class FirstRound(KuhnRound):
    ante = 1

class FirstKuhn(Kuhn):
    rules_version = 1
    round_type = FirstRound
"""


def run(*arguments, path="site"):
    """In a new process, which imports the code as it is now."""
    command = (sys.executable, "-m", "arena", *arguments, "--format", "json")
    return json.loads(call(*command, env=os.environ | {"PYTHONPATH": str(Path(path).absolute())}))


@pytest.mark.slow
def test_matches_under_old_rules_still_replay_and_new_ones_get_the_new_rules(arena):
    game = install_game(kuhn())
    config = arena.config(game="kuhn", bots=["bots/kuhn"], rounds=10, sets=1)
    before = run("run", config)
    (first, _) = run("matches", "out")
    log = arena.write("log.json", json.dumps(run("replay", "out", first["id"])))

    game.write_text(RAISED)
    with pytest.raises(AssertionError, match="version 1 of the rules of Kuhn poker, and only version 2 is installed"):
        run("verify", log)

    game.write_text(RAISED + FIRST_RULES)
    assert run("leaderboard", "out")["bots"] == before["bots"]
    assert run("debug", "out", first["id"], "--seat", 0, "--diff")["differences"] == []
    assert run("run", config)["run"] == {"played": 2, "reused": 0}
    new = run("replay", "out", run("matches", "out")[0]["id"])
    assert new["rules_version"] == 2
    assert {abs(played["payoffs"][0]) for played in new["rounds"]} <= {5, 6}
    assert run("verify", "out", log) == {"checked": 5, "mismatches": [], "unsupported": []}


@pytest.mark.slow
def test_an_added_option_and_an_added_limit_leave_every_set_counting(arena):
    shutil.copytree(ROOT / "tests/fixtures/format-1", "old")
    later = copy_of_project(Path("later"))
    for file, before in (("games/gofish/types.py", "\n\nclass Ask("), ("limits.py", "\n    @classmethod")):
        path = later / "arena" / file
        added = '    extra: __import__("typing").Annotated[int, "added later"] = 7\n'
        path.write_text(path.read_text().replace(before, added + before, 1))
    stored = len(run("matches", "old/results/gofish", path=later))

    assert "extra" in [option["name"] for option in run("games", "gofish", path=later)[0]["options"]]
    assert run("run", "old/gofish.yaml", path=later)["run"] == {"played": 0, "reused": stored}
    assert run("verify", "old/results/gofish", path=later)["mismatches"] == []
    config = arena.config(sets=1, isolation="none")
    assert arena.json("run", config)["run"]["played"] == 6
    assert run("run", config, path=later)["run"]["played"] == 0
    for key in ("options", "limits"):
        changed = arena.config(sets=1, isolation="none", **{key: {"extra": 8}})
        assert run("run", changed, path=later)["run"]["played"] == 6
