"""A grade is right, or it is marked for the teacher."""

import re
import shutil
from pathlib import Path

import pytest

from arena.api import read_results
from benchmarks.course_sites import read_csv
from tests.support.machine import NO_NAMESPACES, needs_sandbox
from tests.support.tables import bot_source

REFERENCES = ["bots/gofish/random.py", "bots/gofish/memory.py"]
MEMORY = "bots/gofish/memory.py"


def config(arena, **keys):
    return arena.config(**{"bots": "class", "against": REFERENCES, "isolation": "none"} | keys)


def grade(arena, **keys):
    """What the command printed, and the rows by name."""
    said = arena("grade", config(arena, **keys), "--out", "feedback")
    return said, {row["name"]: row for row in read_csv(Path("feedback/grades.csv"))}


def memory_with(line):
    return Path(MEMORY).read_text().replace("        hits = [", f"        {line}\n        hits = [")


@pytest.mark.slow
def test_an_exception_or_an_illegal_move_costs_only_its_round(arena):
    arena.write("class/good.py", memory_with("pass"))
    arena.write("class/raises.py", memory_with("assert obs.round % 5"))
    arena.write("class/illegal.py", memory_with("if obs.round % 5 == 0: return None"))
    _, rows = grade(arena, rounds=20)
    rounds = [one for one in read_results("out").table("rounds") if one["bot"] == "good"]
    kept = sum(one["payoff"] > 6 for one in rounds if one["round"] % 5)
    for name in ("raises", "illegal"):
        assert (rows[name]["faults"], rows[name]["forfeits"]) == ("16", "0")
        assert abs(int(rows[name]["wins"]) - kept) < 12 and int(rows[name]["wins"]) > 20
    strict = config(arena, rounds=20, limits={"faults": 3})
    assert arena.json("run", strict)["run"] == {"played": 8, "reused": 4}, "only sets with that many faults differ"
    assert grade(arena, rounds=20, limits={"faults": 3})[1]["raises"]["win_share"] == "0.0"
    assert grade(arena, rounds=20)[1] == rows


@pytest.mark.parametrize(("limits", "forfeits"), [(None, "4"), ({"faults": 5}, "0"), ({"crashes": 5}, "0")])
@pytest.mark.slow
def test_crashes_still_forfeit_unless_the_config_allows_more(arena, limits, forfeits):
    arena.write("class/exits.py", bot_source("os._exit(1)"))
    assert grade(arena, rounds=4, isolation="process", limits=limits)[1]["exits"]["forfeits"] == forfeits


def test_in_poker_exceptions_still_forfeit(arena):
    arena.write("class/raises.py", bot_source("1 / 0"))
    _, rows = grade(arena, game="holdem", against="bots/holdem/raiser.py", sets=1)
    assert rows["raises"]["forfeits"] == "2"


def test_plays_like_names_whoever_made_the_same_decisions_and_changes_no_score(arena):
    arena.write("class/heir/bot.py", "import memory\nclass Mine(memory.RemembersAsks): pass")
    shutil.copy(MEMORY, "class/heir")
    arena.write("class/ann.py", bot_source())
    arena.write("class/bob.py", bot_source() + "# my own work")
    arena.write("class/cy.py", bot_source("if obs.round == 3: return obs.legal[-1]"))
    for name in ("dee", "eve"):
        arena.write(f"class/{name}.py", bot_source(f"{name} = 1 / 0"))
    said, rows = grade(arena, points={0: 0, 1: 10})
    alike = {name: row["plays_like"] for name, row in rows.items() if row["plays_like"]}
    assert alike == {"heir": "memory", "ann": "bob", "bob": "ann"}
    assert "The same decisions on the same deals: heir, memory" in said.stdout
    assert all(float(rows[name]["points"]) == round(10 * float(rows[name]["win_share"]), 2) for name in alike)
    assert not any(row["attention"] for row in rows.values())
    assert arena.json("verify", "out")["mismatches"] == []
    assert "ann" not in Path("feedback/bob/feedback.txt").read_text("utf-8")


@pytest.fixture
def roster(arena):
    arena.write("class/ann.py", memory_with("pass"))
    arena("new", "class/bob", "--game", "gofish")
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Fish (42)\n    Points Possible,,,,,20\n"
    return str(arena.write("roster.csv", header + '"Oak, Ann",1,,ann,A,\n"Elm, Bob",2,,bob,A,\n'))


@pytest.mark.slow
def test_with_no_points_there_is_no_gradebook_but_a_scale_to_choose_from(arena, roster):
    said, rows = grade(arena, roster=roster, title="Fish", rounds=100, sets=3)
    assert not Path("feedback/gradebook.csv").exists() and "points" not in rows["Oak, Ann"]
    assert "Points" not in Path("feedback/Oak, Ann/feedback.txt").read_text("utf-8")
    for label, twin in (("the untouched starter", "Elm, Bob"), ("memory", "Oak, Ann")):
        assert re.search(rf"{label} +{float(rows[twin]['win_share']):.2f}\n", said.stdout)
    assert arena.json("verify", "out")["mismatches"] == []

    with Path("small.yaml").open("a") as file:
        file.write(said.stdout.splitlines()[-1].strip())
    assert arena.json("grade", "small.yaml", "--out", "feedback")["gradebook"]
    most, like_the_best, untouched = (float(row["Fish (42)"]) for row in read_csv(Path("feedback/gradebook.csv")))
    assert said.stdout.endswith(": 20}\n") and (most, untouched) == (20, 0) and like_the_best > 10


def test_a_round_robin_with_no_points_gets_a_scale_from_the_class(arena, roster):
    said, _ = grade(arena, roster=roster, against=None)
    assert "from the worst of the class to the best" in said.stdout
    assert not Path("feedback/gradebook.csv").exists()


def test_without_against_classmates_are_anonymous_and_the_teacher_is_told(arena):
    names = ["annabel", "bartholomew", "cornelius"]
    for name, act in zip(names, ["print('hi')", "1 / 0", "assert obs.round != 1"], strict=True):
        arena.write(f"class/{name}.py", bot_source(act))
    said, _ = grade(arena, against=None)
    assert "each grade depends on the rest of the class" in " ".join(said.stderr.split())
    for name in names:
        text = "".join(path.read_text("utf-8") for path in Path("feedback", name).rglob("*.*"))
        assert [one for one in names if one in text] == [name]
        assert "classmate 1" in text and "classmate 2" in text
    assert "depends on the rest" not in grade(arena)[0].stderr


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("build: [no-such-javac, Bot.java]\nrun: [java, Bot]", "no-such-javac is not installed"),
        ("run: [no-such-node, bot.js]", "no-such-node is not installed"),
        ("build: [sh, -c, no-such-javac Bot.java]\nrun: [java, Bot]", "no-such-javac"),
        ("build: [make]\nrun: [./bot]", "no-such-cc"),
    ],
)
@pytest.mark.slow
def test_a_tool_that_the_machine_lacks_gives_no_score(arena, manifest, cause):
    arena.write("class/ann/bot.yaml", manifest)
    Path("class/ann/Makefile").write_text("bot:\n\tno-such-cc -o bot bot.c\n")
    arena.write("class/bob.py", bot_source())
    arena.write("class/cy.py", "class Mine(")
    said, rows = grade(arena, points={0: 0, 1: 10}, isolation="process", rounds=1)
    assert (rows["ann"]["points"], rows["cy"]["points"], rows["cy"]["attention"]) == ("", "0", "")
    assert cause in rows["ann"]["attention"] and "ann: it has no score" in said.stdout
    assert "Points" not in (text := Path("feedback/ann/feedback.txt").read_text("utf-8")) and "no score" in text


@needs_sandbox
@pytest.mark.slow
def test_a_machine_that_cannot_confine_a_build_gives_no_score(arena, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(arena.write("site/sitecustomize.py", NO_NAMESPACES).parent.resolve()))
    arena.write("class/ann/bot.yaml", "build: [cp, /bin/cat, bot]\nrun: [./bot]\n# never built before: no namespaces")
    arena.write("class/bob.py", bot_source())
    path = config(arena, points={0: 0, 1: 10}, isolation=None, rounds=1)
    arena("grade", path, "--out", "feedback")
    row = next(row for row in read_csv(Path("feedback/grades.csv")) if row["name"] == "ann")
    assert row["points"] == "" and "cannot confine a build" in row["attention"]


@pytest.mark.parametrize("where", ["top", "act"])
def test_a_missing_package_scores_zero_but_is_marked(arena, where):
    arena.write("class/ann.py", bot_source(**{where: "import no_such_package"}))
    arena.write("class/bob.py", bot_source())
    row = grade(arena, points={0: 0, 1: 10})[1]["ann"]
    assert row["points"] == "0" and "on another machine: ModuleNotFoundError" in row["attention"]


def test_grades_from_a_run_that_stopped_early_are_marked(arena):
    for name in ("ann", "bob"):
        arena.write(f"class/{name}.py", bot_source())
    arena("run", config(arena, sets=5), "--minutes", 1e-9)
    assert arena.json("grade", "out", "--out", "feedback")["attention"] == {
        name: ["only 1 of 20 sets were played"] for name in ("ann", "bob")
    }


def test_a_bot_that_fails_beside_another_version_gets_no_score(arena):
    arena.write("class/ann/bot.py", bot_source(top="1 / 0"))
    arena.write("class/ann/bot_fixed.py", bot_source())
    arena.write("class/bob.py", bot_source())
    row = grade(arena, points={0: 0, 1: 10})[1]["ann"]
    assert row["points"] == "" and "bot_fixed.py" in row["attention"]
