"""What a run keeps, and what it refuses, under default settings."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from arena.config.config_file import read_config
from tests.support.tables import ROOT, bot_source

QUICK = {"bots": ["bots/gofish/random.py", "bots/gofish/greedy.py"], "rounds": 2, "seed": None, "isolation": "none"}


def test_the_seed_flag_is_the_configs_seed(arena):
    given = arena.json("run", arena.config(**QUICK | {"seed": 7}))
    assert arena.json("run", arena.config(**QUICK | {"seed": 8}), "--seed", "7", "--out", "other") == given
    assert "--seed: this seed fixes the deals" in arena.error("run", arena.config(**QUICK), "--seed", 7, "--new-deals")


@pytest.mark.slow
def test_new_deals_lose_nothing(arena):
    config, before = arena.config(**QUICK), []
    assert "earlier" not in arena.json("run", config, "--new-deals")
    for number in (1, 2):
        before.append((arena.json("leaderboard", "out"), arena.json("matches", "out")))
        assert arena.json("run", config, "--new-deals")["earlier"] == f"out/earlier-{number}"
    for number, (board, matches) in enumerate(before, 1):
        folder = f"out/earlier-{number}"
        assert (arena.json("leaderboard", folder), arena.json("matches", folder)) == (board, matches)
        assert matches != arena.json("matches", "out")
        more = arena.json("run", arena.config(**QUICK, sets=2), "--out", folder)
        assert more["run"] == {"played": 2, "reused": 2}, "the old secret still gives the old deals"


@pytest.mark.parametrize("command", ["run", "run --new-deals", "run --dry-run", "grade --out grades"])
def test_only_final_plays_in_a_finals_folder(arena, command):
    arena("final", arena.config(**QUICK), "--out", "final", "--sets", 1)
    before = Path("final/results.db").read_bytes()
    name, *flags = command.split()
    assert "holds a contest's final" in arena.error(name, arena.config(**QUICK, out="final"), *flags)
    assert Path("final/results.db").read_bytes() == before


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def test_only_the_owner_can_read_the_secret(arena):
    config = arena.config(**QUICK)
    for flags in ([], ["--new-deals"]):
        arena("run", config, *flags)
    assert mode("out/results.db") == mode("out/earlier-1/results.db") == 0o600
    assert mode("out/leaderboard.md") == mode(config)


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o666, 0o600), (0o640, 0o640)])
def test_a_run_closes_a_released_store_to_others_unless_a_group_was_chosen(arena, before, after):
    store = shutil.copytree(ROOT / "tests/fixtures/format-2", "old") / Path("results/holdem/results.db")
    store.chmod(before)
    arena("run", "old/holdem.yaml")
    assert mode(store) == after


@pytest.fixture
def laptop(arena, monkeypatch):
    """No sandbox, and a class of two whose code leaves a file."""
    monkeypatch.setattr("arena.sandbox.kernel.confine.why_no_sandbox", lambda: "this kernel has no Landlock")
    for name in ("ann", "bob"):
        arena.write(f"class/{name}.py", bot_source(top=f"open({os.path.abspath('it-ran')!r}, 'w').close()"))
    shutil.make_archive("class", "zip", "class")


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("grade --out grades", {}),
        ("final --out final --sets 1", {}),
        ("run", {"bots": ["class.zip"]}),
        ("run --dry-run", {"bots": ["class.zip"]}),
        ("run", {"against": ["bots/gofish/random.py"]}),
        ("run", {"deadline": "2001-01-01T00:00:00Z"}),
    ],
)
def test_without_a_sandbox_strangers_code_runs_only_if_the_config_says_so(arena, laptop, command, keys):
    (name, *flags), keys = command.split(), {"bots": ["class"], "rounds": 1} | keys
    refusal = arena.error(name, arena.config(**keys), *flags)
    assert "no Landlock" in refusal and "`isolation: process`" in refusal
    assert not Path("it-ran").exists()
    arena(name, arena.config(**keys, isolation="process"), *flags)
    assert Path("it-ran").exists()


def test_without_a_sandbox_a_ladders_uploads_are_not_run(arena, laptop):
    arena("token", "issue", "ann", config := arena.config(bots=["class"]))
    for command in (["run", config], ["run", config, "--out", "other"], ["submit", "class/ann.py", config]):
        assert "other people's" in arena.error(*command)
    assert not Path("it-ran").exists()


def test_without_a_sandbox_a_stored_bot_is_replayed_only_after_a_question(arena, laptop):
    arena("run", arena.config(bots=["class"], rounds=1))
    Path("it-ran").unlink()
    assert "--yes" in arena("debug", "out", "--diff", "--seat", 0, status=2).stderr
    assert not Path("it-ran").exists()
    arena("debug", "out", "--diff", "--seat", 0, "--yes")


@pytest.mark.slow
def test_without_a_sandbox_a_beginners_first_steps_need_nothing_more(arena, laptop):
    for step in ("new mine --game gofish", "check mine.py", "submit mine.py", "run configs/gofish.yaml --minutes 0.01"):
        arena(*step.split())


@pytest.mark.parametrize(
    ("keys", "usual", "own"),
    [
        ({}, 110, 110),
        ({"limits": {"move_seconds": 0.5}}, 110, 110),
        ({"limits": {"move_seconds": 5}}, 2000, 2000),
        ({"limits": {"move_seconds": 5, "match_seconds": 50}}, 50, 50),
        ({"own": {"move_seconds": 5}}, 110, 2000),
        ({"own": {"move_seconds": 5, "match_seconds": 60}}, 110, 60),
        ({"own": {"move_seconds": 5}, "limits": {"match_seconds": 50}}, 50, 50),
    ],
)
def test_a_raised_move_seconds_can_be_used_on_every_ordinary_turn(arena, keys, usual, own):
    bot = {"path": "bots/holdem/tight.py", "limits": keys.get("own", {})}
    config = read_config(arena.config(game="holdem", rounds=100, bots=[bot], limits=keys.get("limits")))
    assert config.terms.limits.match_seconds == usual
    assert config.bots[0].own.applied_to(config.terms).limits.match_seconds == own
