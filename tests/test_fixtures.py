"""Files that a release wrote. They are never made again: every later version must open them as they are."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena.api import read_log, read_results
from arena.botfiles.reading import read_bot
from arena.config.config_file import read_config
from arena.ladder import tokens
from benchmarks.course_sites import read_csv
from tests.support.machine import needs_sandbox
from tests.support.runs import wait_until
from tests.support.tables import ROOT
from tests.support.web import Author, serving

VERSIONS = sorted(path.name for path in (ROOT / "tests/fixtures").glob("format-*"))
ESTIMATES = json.loads((ROOT / "tests/fixtures/estimates.json").read_text("utf-8"))
"""By fixture, results and bot: the figures that today's estimator gives where they are not what the release printed."""
OF_LUCK = {"sigma", "payoff_low", "payoff_high", "rank_low", "rank_high"} | {"more_sets", "bots"}  # of close_top


def printed(fixture):
    """What the release that wrote a fixture printed, with today's estimates. Only figures of luck may differ."""
    then = json.loads((ROOT / "tests/fixtures" / fixture / "expected.json").read_text("utf-8"))
    for results, changes in ESTIMATES.get(fixture, {}).items():
        board = then[results]["leaderboard"]
        parts = {row["name"]: row for row in board["bots"]} | {"close_top": board["close_top"]}
        for name, figures in changes.items():
            assert figures.keys() <= OF_LUCK
            parts[name].update(figures)
    return then


@pytest.fixture(params=VERSIONS)
def expected(request, arena, monkeypatch):
    """What that release printed, with a copy of its files in `old`."""
    shutil.copytree(ROOT / "tests/fixtures" / request.param, "old")
    monkeypatch.setenv("XDG_DATA_HOME", str(Path("old/data").resolve()))
    return printed(request.param)


def kept(now, then):
    """`now`, without the keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: kept(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(kept, now, then))
    return pytest.approx(now, abs=1e-3) if isinstance(now, float) else now


def matches_in(folder):
    """All that are stored, whether they count or not."""
    with closing(sqlite3.connect(f"{folder}/results.db")) as database:
        return database.execute("SELECT count(*) FROM matches").fetchone()[0]


@pytest.mark.parametrize("name", ["gofish", "holdem", "crazy_eights", "kuhn"])
def test_a_results_folder_opens_whole(arena, expected, name):
    folder, then = f"old/results/{name}", expected[name]
    assert kept(arena.json("leaderboard", folder, "--trust"), then["leaderboard"]) == then["leaderboard"]
    assert kept(arena.json("matches", folder), then["matches"]) == then["matches"]
    assert arena.json("verify", folder) == {"checked": matches_in(folder), "mismatches": [], "unsupported": []}
    assert read_results(folder).match(then["matches"][0]["id"]).commentary()


@pytest.mark.parametrize("name", ["gofish", "holdem", "crazy_eights", "kuhn"])
def test_a_config_finds_the_sets_that_it_played(arena, expected, name):
    assert arena.json("run", f"old/{name}.yaml")["run"] == {"played": 0, "reused": len(expected[name]["matches"])}


def test_an_exported_log_opens_whole(arena, expected):
    then = json.loads(Path("old/log.json").read_text("utf-8"))
    assert kept(arena.json("replay", "old/log.json"), then) == then
    assert arena.json("verify", "old/log.json")["mismatches"] == []
    assert [fault.kind for fault in read_log("old/log.json").faults] == ["error"]
    # The stored seeds still give the bot's generator the same numbers.
    assert arena.json("debug", "old/log.json", "--bot", "old/bots/shaky.py", "--diff")["differences"] == []


def test_a_record_of_play_opens_whole(arena, expected):
    record = arena.json("record")
    assert kept(record["totals"], expected["record"]) == expected["record"]
    assert arena.json("verify", *(game["path"] for game in record["games"]))["checked"] == len(record["games"]) == 2


def test_a_ladders_tokens_still_work(expected):
    assert tokens.author_with(Path("old/results/gofish"), expected["token"]) == "ann"


@pytest.fixture
def enter(arena, monkeypatch):
    """Goes into a copy of a fixture, and returns what the release that wrote it printed."""

    def go(name):
        monkeypatch.chdir(shutil.copytree(ROOT / "tests/fixtures" / name, "old"))
        return printed(name)

    return go


NOTEBOOKS = {"class-1": "Noether, Emmy", "ladder-1": "ann"}  # their sets were played with only some of their cells

# Each has its fixture, its results folder, and the command that played it.
PLAYED = [
    pytest.param("terms-1", "results/settle", "run settle.yaml", id="settle, tables, runoff and adjusted Go Fish"),
    pytest.param("terms-1", "results/teams", "run teams.yaml", id="teams"),
    pytest.param("terms-1", "results/entries", "run entries.yaml", id="own terms, a program and an adapter"),
    pytest.param("terms-1", "results/freezeout", "run freezeout.yaml", id="pot limit and rising blinds"),
    pytest.param("class-1", "results/class", "run class.yaml", id="same deals, a roster and a notebook"),
    pytest.param("ladder-1", "results/ladder", "run ladder.yaml", id="a ladder", marks=needs_sandbox),
    pytest.param("ladder-1", "final", "final ladder.yaml --out final", id="a final", marks=needs_sandbox),
]


@pytest.mark.parametrize(("fixture", "folder", "command"), PLAYED)
def test_results_open_whole_and_leave_only_notebooks_to_play(arena, enter, fixture, folder, command):
    then = enter(fixture)[folder]
    arena("leaderboard", folder, "--trust")
    for reader in ("leaderboard", "matches", "verify"):
        assert kept(arena.json(reader, folder), then[reader]) == then[reader]
    if (config := Path("entries.yaml")).exists():  # the changelog's step for a raised `move_seconds`
        rounds = read_config(config).terms.rounds
        config.write_text(
            config.read_text().replace("move_seconds: 5", f"move_seconds: 5, match_seconds: {10 + rounds}")
        )
    if folder == "final":  # its notebook is no longer the bot that played, and a final is never changed
        assert "the entrants have changed since final was begun: ann." in arena.error(*command.split())
        return
    now = arena.json(*command.split())
    if again := sum(NOTEBOOKS.get(fixture) in match["bots"] for match in then["matches"]):
        assert now["run"] == {"played": again, "reused": len(then["matches"]) - again}
        return
    assert now["run"] == {"played": 0, "reused": len(then["matches"])}
    assert kept(now, then["leaderboard"]) == then["leaderboard"]
    assert matches_in(folder) == then["verify"]["checked"]  # no practice set was played either


def open_settled(arena, enter, name):
    """The leaderboard then and now, of results that a release settled in even stages."""
    then = enter("settled-2")[name]
    before, after = then["leaderboard"], arena.json("leaderboard", name, "--trust")
    assert before["settled"] and after["sets"] == before["sets"]
    assert [row["name"] for row in after["bots"]] == [row["name"] for row in before["bots"]]
    assert sorted(match["id"] for match in arena.json("matches", name)) == then["matches"]
    return before, after


@pytest.mark.parametrize("name", ["rating", "payoff", "sample", "three-seats", "gauntlet"])
def test_a_place_that_was_settled_stays_settled(arena, enter, name):
    before, after = open_settled(arena, enter, name)
    assert abs(after["settle"]["stage"] - before["settle"].pop("stage")) <= 1  # none was stored, so it is an estimate
    assert after["settled"] and {key: after["settle"][key] for key in before["settle"]} == before["settle"]
    again = arena.json("run", f"{name}.yaml")
    assert (again["settled"], again["run"]["played"], again["sets"]) == (True, 0, before["sets"])


def test_a_runoff_that_one_forfeit_could_overturn_is_open_until_it_is_run_again(arena, enter):
    _, after = open_settled(arena, enter, "runoff")
    assert (after["settled"], after["settle"]["in_doubt"]) == (False, ["ann", "bob"])
    again = arena.json("run", "runoff.yaml")
    assert again["settled"] and 0 < again["run"]["played"] < again["run"]["reused"]


def test_a_class_is_graded_again_to_the_same_points_with_the_same_practice(arena, enter):
    def written():
        grades = [(row["name"], row["win_share"], row["points"], row["late"]) for row in read_csv(grades_file)]
        logs = {path: read_log(path).id for path in Path("feedback").glob("*/replays/*.json")}
        logs = {path: key for path, key in logs.items() if NOTEBOOKS["class-1"] not in path.parts}
        return grades, read_csv(Path("feedback/gradebook.csv")), logs

    enter("class-1")
    grades_file = Path("feedback/grades.csv")
    grades, book, logs = written()
    arena("grade", "class.yaml", "--out", "feedback")
    assert book.pop()["Poker (55)"] == ""  # a row with no score is left out, since it would erase a grade
    assert written() == (grades, book, logs)
    assert "ValueError: round 11" in Path("feedback/Hopper, Grace/feedback.txt").read_text("utf-8")


@needs_sandbox
@pytest.mark.slow
def test_a_ladder_serves_its_versions_choices_trials_and_final(enter):
    then = enter("ladder-1")
    with serving("ladder.yaml", "--ladder", "--no-play") as server:
        for name, facts in then["authors"].items():
            author = Author(server, then["tokens"][name])
            author.await_states(*(version["state"] for version in reversed(facts["versions"])))
            now = kept(author.get().json(), facts)
            for version, stored in zip(now["versions"], facts["versions"], strict=True):
                if stored["filename"].endswith(".ipynb"):  # it is a new entrant
                    assert version.pop("digest") != stored.pop("digest")
                if stored["chosen"]:  # its sets against the notebook were played again
                    assert version.pop("results").keys() == stored.pop("results").keys()
            assert now == facts
            for number in (version["number"] for version in facts["versions"]):
                sent = Path(f"results/ladder/uploads/{name}/{number}").read_bytes()
                assert author.get(f"versions/{number}").content == sent
        ann = Author(server, then["tokens"]["ann"])
        trial = ann.get(f"matches/{then['authors']['ann']['trials'][0]['id']}.json").json()
        assert kept(trial, then["trial"]) == then["trial"]
        wait_until(lambda: server.get("/final/index.html").status_code == 200)


@needs_sandbox
@pytest.mark.slow
def test_a_ladders_stored_uploads_are_still_the_bots_that_played(enter):
    then = enter("ladder-1")
    with serving("ladder.yaml", "--ladder", "--no-play") as server:
        for name, number in (("ann", 1), ("ann", 4), ("ann", 3), ("bob", 1)):  # .py, zip, notebook and tar
            author = Author(server, then["tokens"][name])
            assert author.post("choice", version=number).status_code == 200
            stored = then["authors"][name]["versions"][-number]
            assert read_bot(Path(f"entries/{name}.zip")).digest == stored["digest"]
            is_same_entrant = author.versions()[number - 1]["digest"] == stored["digest"]
            assert is_same_entrant != stored["filename"].endswith(".ipynb")


def test_a_stored_notebook_can_still_be_debugged(arena, enter):
    matches = enter("class-1")["results/class"]["matches"]
    match = next(one for one in matches if NOTEBOOKS["class-1"] in one["bots"])
    seat = str(match["bots"].index(NOTEBOOKS["class-1"]))
    assert arena.json("debug", "results/class", match["id"], "--seat", seat, "--diff")["differences"] == []
