import csv
import io
from pathlib import Path

import pytest

from arena.reports.output.escaping import csv_table
from tests.support.tables import bot_source

REFERENCES = ["bots/gofish/random.py", "bots/gofish/memory.py"]


def student(arena, name, act="return self.rng.choice(obs.legal)"):
    arena.write(f"class/{name}.py", bot_source(act))


def config(arena, **keys):
    return arena.config(**{"bots": "class", "against": REFERENCES, "isolation": "none"} | keys)


def test_an_entrants_wins_and_payoff_do_not_depend_on_its_classmates(arena):
    def ann(out):
        rows = {row["name"]: row for row in arena.json("run", config(arena, out=out))["bots"]}
        assert {name for name, row in rows.items() if row["reference"] and row["rank"]} == {"random", "memory"}
        return [rows["ann"][key] for key in ("wins", "draws", "losses", "mean_payoff", "payoff_low")]

    student(arena, "ann")
    alone = ann("alone")
    for name in ("aaron", "zed"):
        student(arena, name, "pass")
    assert ann("together") == alone
    assert "memory (reference)" in arena("leaderboard", "together").stdout


def test_a_table_is_one_entrant_and_reference_bots(arena):
    for name in ("ann", "bob"):
        student(arena, name)
    arena("run", config(arena, seats=3, bots=["class", "bots/gofish"], against="bots/gofish"))
    tables = {frozenset(match["bots"]) for match in arena.json("matches", "out")}
    assert len(tables) == 6
    assert all(len(table & {"ann", "bob"}) == 1 for table in tables)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"seats": 4}, "a table of 4 needs 3 reference bots, and `against` has 2"),
        ({"against": "broken.py"}, "the reference bot broken does not load"),
        ({"against": "nothing.py"}, "nothing.py does not exist"),
        ({"tables": 2}, "with `against` every entrant plays the same opponents"),
        ({"bots": "broken.py"}, "no entrant can play\n  broken is excluded"),
    ],
)
def test_a_gauntlet_that_cannot_be_played_says_why(arena, keys, message):
    student(arena, "ann")
    arena.write("broken.py", "(")
    assert message in arena.error("run", config(arena, **keys))


def test_an_entrant_cannot_knock_out_a_reference_bot_by_taking_its_name(arena):
    for name in ("ann", "random"):
        student(arena, name)
    document = arena.json("run", config(arena))
    assert document["excluded"] == [
        {"name": "random", "reason": "a reference bot has the same name; rename it", "excused": True}
    ]
    assert len(document["bots"]) == 3


@pytest.mark.parametrize("against", [REFERENCES, None], ids=["gauntlet", "round robin"])
def test_feedback_holds_the_authors_own_and_nothing_of_a_rivals(arena, against):
    for name in ("ann", "bob"):
        student(arena, name, f"print('{name} printed')\nif obs.round == 1: {name}_secret = obs.hnd")
    arena("grade", config(arena, against=against), "--out", "feedback")
    own = {path.name: path.read_text("utf-8-sig") for path in Path("feedback/ann").rglob("*.*")}
    assert "did you mean 'hand'?" in own["feedback.txt"]
    assert "ann_secret = obs.hnd" in own["feedback.txt"]
    assert "ann printed" in own["printed.txt"]
    assert own["first-fault.txt"].count("is dealt") == 1
    assert not any(private in text for text in own.values() for private in ("bob printed", "bob_secret", "bob.py"))
    assert ("first-fault.json" in own) == bool(against)
    if against:
        assert arena.json("debug", "feedback/ann/replays/first-fault.json", "--bot", "class/ann.py", "--diff")[
            "decisions"
        ]


@pytest.mark.slow
def test_every_author_gets_a_folder_inside_the_output_whatever_their_name(arena):
    names = ["../up", "Ann", "ann", "CON", "grades.csv", "a\x1bb", ".."]
    bots = [{"path": "bots/gofish/greedy.py", "name": name} for name in names]
    arena("grade", config(arena, bots=bots, rounds=1), "--out", "deep/feedback")
    folders = {path.parent.name.lower() for path in Path("deep").rglob("feedback.txt")}
    assert folders == {"_._up", "ann", "ann-2", "_con", "grades.csv-2", "a_x1bb", "__"}
    assert [path.name for path in Path("deep").iterdir()] == ["feedback"]


@pytest.mark.parametrize("text", ["=1+1", " +1", "-2", "@a", "\t=1", "a;=1", 'a;"=1"', "a\r=1"])
def test_no_cell_is_a_formula_whichever_way_a_spreadsheet_parts_them(text):
    for delimiter in ",;":
        cells = [
            cell
            for row in csv.reader(io.StringIO(csv_table("ab", [{"a": 1, "b": text}])), delimiter=delimiter)
            for cell in row
        ]
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)
