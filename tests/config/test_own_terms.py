"""An entry's `params`, `limits`, `isolation` and `env`."""

import csv
import json
import os
from pathlib import Path

import pytest

from arena.config.config_file import read_config
from tests.support.machine import needs_sandbox
from tests.support.tables import BURN, bot_source

RANDOM = "bots/gofish/random.py"


def outputs(arena, name):
    logs = [arena.json("replay", "out", match["id"]) for match in arena.json("matches", "out", "--bot", name)]
    return {log["output"][log["bots"].index(name)] for log in logs}


def test_params_are_read_as_numbers_and_booleans_unless_they_are_text(arena):
    params = "{n: 10_000, rate: 1e-3, on: true, off: False, word: no way, code: '7', id: 007, list: [1, a], none: }"
    config = read_config(arena.write("c.yaml", f"game: gofish\nbots:\n- {{path: a.py, params: {params}}}"))
    assert json.dumps(config.bots[0].own.params) == json.dumps(
        {"code": "7", "id": "007", "list": [1, "a"], "n": 10_000, "none": None}
        | {"off": False, "on": True, "rate": 0.001, "word": "no way"}
    )


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("params: 3", "params must be made of `key: value` pairs"),
        ("params: {a: 1, a: 2}", "is given twice"),
        ("limits: {move_second: 2}", "did you mean 'move_seconds'?"),
        ("move_seconds: 2", "limits"),
        ("isolation: vm", "isolation"),
        ("env: {KEY: hunter2}", "env lists only the names of variables"),
        ("env: [KEY=hunter2]", "env lists only the names of variables"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_no_secret(arena, entry, message):
    error = arena.error("run", arena.write("c.yaml", f"game: gofish\nbots:\n- {{path: a.py, {entry}}}"))
    assert error.startswith("c.yaml:3: ") and message in error and "hunter2" not in error


@pytest.mark.slow
def test_one_file_enters_many_times_and_a_change_of_params_plays_only_that_entry(arena):
    arena.write("net.py", bot_source(members="def __init__(self): print(self.params)"))

    def run(*steps):
        entries = [
            {"path": "net.py", "name": name, "params": {"step": step}} for name, step in zip("abc", steps, strict=True)
        ]
        return arena("run", arena.config(bots=entries)).output

    assert "identical" not in run(1, 2, 3)
    assert [outputs(arena, name) for name in "ac"] == [{"{'step': 1}\n"}, {"{'step': 3}\n"}]
    changed = run(1, 2, 2)
    assert "Played 4 matches" in changed and "b and c are identical" in changed
    assert "Played 0 matches" in run(1, 2, 3)


def test_an_entry_that_repeats_the_usual_terms_has_nothing_new_to_play(arena):
    arena("run", arena.config(bots=[RANDOM, "bots/gofish/greedy.py"], isolation="none"))
    same = {"path": RANDOM, "params": {}, "limits": {"move_seconds": 1}, "isolation": "none", "env": []}
    output = arena("run", arena.config(bots=[same, "bots/gofish/greedy.py"], isolation="none")).output
    assert "Played 0 matches" in output and "other limits" not in output


@pytest.mark.slow
@needs_sandbox
def test_own_limits_hold_for_that_bot_alone_and_the_leaderboard_marks_it(arena):
    arena.write("slow.py", bot_source("if not obs.round and len(obs.history) < 6: burn(0.1)", top=BURN))
    entries = [
        {"path": "slow.py", "name": "usual"},
        {"path": "slow.py", "name": "given", "limits": {"move_seconds": 2}},
    ]
    config = arena.config(bots=entries, rounds=1, limits={"move_seconds": 0.05})
    board = arena.json("run", config)
    assert {row["name"]: bool(row["faults"]) for row in board["bots"]} == {"usual": True, "given": False}
    assert board["other_limits"] == {"given": {"move_seconds": 2, "match_seconds": 54}}  # 27 turns in a round
    assert "given had other limits: move_seconds 2 and match_seconds 54." in arena("leaderboard", "out").stdout
    rows = csv.DictReader(arena("leaderboard", "out", "--format", "csv").stdout.lstrip("\ufeff").splitlines())
    assert {row["name"]: row["other_limits"] for row in rows} == {
        "usual": "",
        "given": "move_seconds 2 and match_seconds 54",
    }
    arena("site", "out", "--out", "site")
    assert "other limits" in Path("site/out/index.html" if Path("site/out").exists() else "site/index.html").read_text()
    arena("verify", "out")


@needs_sandbox
def test_a_bots_own_limit_of_faults_is_replayed(arena):
    arena.write("broken.py", bot_source("return None"))
    config = arena.config(bots=[RANDOM, {"path": "broken.py", "limits": {"faults": 5}}], rounds=8)
    assert {row["name"]: row["faults"] for row in arena.json("run", config)["bots"]} == {"random": 0, "broken": 10}
    arena("verify", "out")


@needs_sandbox
@pytest.mark.parametrize("isolation", ["process", "none"])
@pytest.mark.slow
def test_a_trusted_bot_leaves_its_opponents_in_the_sandbox(arena, isolation):
    decoy = arena.write("decoy.txt", "").resolve()
    arena.write(
        "peek.py",
        bot_source(
            members="def __init__(self): print(can_read())",
            top=f"""
        def can_read():
            try: return bool(open({str(decoy)!r}))
            except PermissionError: return False""",
        ),
    )
    entries = [{"path": "peek.py", "name": "usual"}, {"path": "peek.py", "name": "trusted", "isolation": isolation}]
    board = arena.json("run", arena.config(bots=entries, isolation="sandbox"))
    assert (outputs(arena, "usual"), outputs(arena, "trusted")) == ({"False\n"}, {"True\n"})
    assert board["other_limits"] == {"trusted": {"isolation": isolation}}


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize("isolation", ["sandbox", "none"])
def test_a_variable_reaches_one_bot_and_its_value_is_never_stored(arena, monkeypatch, isolation):
    monkeypatch.setenv("API_KEY", "hunter2-hunter2")
    act = "key = os.environ.get('API_KEY', '')\nprint(len(key), key)\nraise ValueError(key)"
    arena.write("leaky.py", bot_source(act))
    keeper = {"path": "leaky.py", "name": "keeper", "env": ["API_KEY", "NOT_SET"], "isolation": isolation}
    result = arena("run", arena.config(bots=[keeper, "leaky.py"], rounds=1))
    assert "env passes on NOT_SET, but no such variable is set here" in result.stderr
    assert [{text.splitlines()[0] for text in outputs(arena, name) if text} for name in ("keeper", "leaky")] == [
        {"15 $API_KEY"},
        {"0 "},
    ]
    logs = [arena("replay", "out", one["id"], "--format", "json").stdout for one in arena.json("matches", "out")]
    stored = b"".join(path.read_bytes() for path in Path("out").iterdir() if path.is_file())
    assert "hunter2" not in result.output + "".join(logs) and b"hunter2" not in stored
    monkeypatch.setenv("API_KEY", "a new key")
    assert "Played 0 matches" in arena("run", "small.yaml").output


@needs_sandbox
@pytest.mark.parametrize("trust", [{"isolation": "process"}, {"env": ["HOME"]}])
@pytest.mark.parametrize("path", ["entries/ann.py", "bots/../entries/ann.py", "link.py", "."])
def test_a_ladder_refuses_to_trust_a_path_that_an_upload_can_replace(arena, trust, path):
    arena.write("entries/ann.py", bot_source())
    os.symlink("entries/ann.py", "link.py")
    config = arena.config(bots=["entries", {"path": path, "name": "house"} | trust], seed=None)
    assert "a ladder cannot give `isolation` or `env`" in arena.error("serve", config, "--ladder")


@pytest.mark.parametrize("command", [("match", "--rounds", 2), ("compare", "--max-sets", 2)])
@pytest.mark.slow
def test_match_and_compare_take_a_configs_game_limits_and_entries(arena, command):
    act = "assert (obs.options.blinds, self.limits.move_seconds, self.params) == ((1, 2), 3, {'n': 1})"
    arena.write("picky.py", bot_source(act))
    entry = {"path": "picky.py", "name": "net-1", "params": {"n": 1}}
    config = arena.config(game="holdem", options={"blinds": [1, 2]}, limits={"move_seconds": 3}, bots=[entry])
    arguments = *command, "net-1", "picky.py", "--config", config
    assert "fault" not in arena(*arguments).stdout
    assert "leave out --game and -o" in arena.error(*arguments, "--game", "gofish")
