import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.machine import ISOLATIONS
from tests.support.tables import bot_source


def board(document):
    return {key: value for key, value in document.items() if key != "run"}


def rows(document):
    return {row["name"]: row for row in document["bots"]}


def logs(arena, target):
    return [arena.json("replay", target, match["id"]) for match in arena.json("matches", target)]


@pytest.mark.parametrize(("game", "seats"), [("gofish", 2), ("holdem", 3)])
@pytest.mark.slow
def test_results_depend_on_neither_workers_nor_isolation(arena, game, seats):
    names = {"gofish": "greedy memory random", "holdem": "raiser random shover tight"}[game]
    bots = [f"bots/{game}/{name}.py" for name in names.split()]
    documents = [
        arena.json("run", arena.config(game=game, bots=bots, seats=seats, sets=2, isolation=isolation), *flags)
        for number, (isolation, workers) in enumerate([(one, 1) for one in ISOLATIONS] + [(ISOLATIONS[-1], 4)])
        for flags in [("--workers", workers, "--out", f"out{number}")]
    ]
    assert documents == [documents[0]] * len(documents)


def test_a_set_repeats_its_deals_and_each_match_has_its_own_seeds(arena):
    arena("run", arena.config())
    played = logs(arena, "out")
    decks = [str([one["deck"] for one in log["rounds"]]) for log in played]
    assert decks[::2] == decks[1::2]
    assert len(set(decks)) == 3
    assert played[0]["bots"] == played[1]["bots"][::-1]
    assert len({seed for log in played for seed in log["seeds"]}) == 12


@pytest.mark.slow
def test_only_missing_sets_are_played(arena):
    config = arena.config(seed=None)
    first = arena.json("run", config)
    again = arena.json("run", config)
    assert (first["run"], again["run"]) == ({"played": 6, "reused": 0}, {"played": 0, "reused": 6})
    assert board(first) == board(again) == arena.json("leaderboard", config) == arena.json("leaderboard", "out")

    mine = arena.write("bots/gofish/mine.py", bot_source())
    assert arena.json("run", config)["run"] == {"played": 6, "reused": 6}
    arena.write(mine, bot_source("return obs.legal[-1]"))
    assert arena.json("run", config)["run"] == {"played": 6, "reused": 6}
    mine.unlink()
    assert arena.json("run", config) == again
    assert arena.json("verify", "out") == {"checked": 18, "mismatches": [], "unsupported": []}


@pytest.mark.parametrize(
    ("change", "played"),
    [({"sets": 2}, 6), ({"rounds": 5}, 6), ({"limits": {"faults": 9}}, 6), ({"seed": 2}, 6), ({"score": "raw"}, 0)],
)
@pytest.mark.slow
def test_which_settings_make_a_new_set(arena, change, played):
    arena("run", arena.config(isolation="none"))
    assert arena.json("run", arena.config(isolation="none", **change))["run"]["played"] == played


def test_without_a_seed_each_results_folder_has_its_own_deals(arena):
    config = arena.config(seed=None, isolation="none")
    for out in "ab":
        arena("run", config, "--out", out)
    assert arena.json("replay", "a")["rounds"][0]["deck"] != arena.json("replay", "b")["rounds"][0]["deck"]


@pytest.mark.slow
def test_a_bot_that_does_not_load_is_excluded_and_the_rest_play(arena):
    arena.write("bots/gofish/broken.py", "def f(:")
    document = arena.json("run", arena.config())
    assert document["excluded"] == [{"name": "broken", "reason": "SyntaxError: invalid syntax (broken.py, line 1)"}]
    assert document["run"]["played"] == 6


@pytest.mark.parametrize("game", ["gofish", "holdem"])
def test_two_bots_that_both_crash_win_nothing(arena, game):
    for name in "ab":
        arena.write(f"crash/{name}.py", bot_source("1 / 0"))
    document = arena.json("run", arena.config(game=game, bots=["crash"], rounds=8, sets=1, limits={"faults": 3}))
    for row in document["bots"]:
        assert (row["wins"], row["draws"], row["mu"], row["faults"], row["forfeits"]) == (0, 0, None, 6, 2)
    assert document["identical"] == [["a", "b"]]
    assert "unrated" in arena("leaderboard", "out").stdout


def test_too_few_bots_is_refused_before_anything_is_stored(arena):
    arena.write("few/good.py", bot_source())
    arena.write("few/bad.py", "import nothing_here")
    message = arena.error("run", arena.config(bots=["few"]))
    assert message.startswith("small.yaml:5: too few bots")
    assert "bad is excluded: ModuleNotFoundError" in message
    assert not Path("out").exists()


@pytest.mark.slow
def test_bad_input_leaves_stored_results_untouched(arena):
    arena("run", arena.config())
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    for change in ({"rounds": -1}, {"bots": ["nowhere"]}, {"bots": ["bots/gofish/random.py"]}, {"preload": ["nope"]}):
        arena.error("run", arena.config(**change))
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


@pytest.mark.slow
def test_a_store_from_a_newer_version_is_refused_untouched(arena):
    arena("run", arena.config())
    with closing(sqlite3.connect("out/results.db")) as database:
        database.execute("PRAGMA user_version = 99")
    before = Path("out/results.db").read_bytes()
    for command in ("run", "leaderboard", "matches", "replay"):
        assert "newer Card Arena" in arena.error(command, "small.yaml")
    assert Path("out/results.db").read_bytes() == before


def test_the_store_keeps_the_bots_and_replays_without_them(arena):
    arena("run", arena.config())
    source = Path("bots/gofish/greedy.py").read_bytes()
    Path("bots").rename("gone")
    assert "Final score" in arena("replay", "out").stdout
    with closing(sqlite3.connect("out/results.db")) as database:
        assert source in [zlib.decompress(data) for (data,) in database.execute("SELECT compressed FROM contents")]


@pytest.mark.slow
def test_redo_faults_plays_only_those_sets_again_and_keeps_the_old_ones(arena):
    switch = Path("mended").resolve()
    arena.write("bots/gofish/flaky.py", bot_source(f"assert os.path.exists({str(switch)!r})"))
    config = arena.config(isolation="none", limits={"faults": 3})
    assert rows(arena.json("run", config))["flaky"]["forfeits"] == 6
    (old, *_) = arena.json("matches", config, "--faults")
    switch.touch()
    redone = arena.json("run", config, "--redo-faults")
    assert redone["run"] == {"played": 6, "reused": 6}
    assert board(redone) == board(arena.json("run", config, "--out", "fresh"))
    assert arena.json("matches", config, "--faults") == []
    assert 'File "flaky.py"' in arena.json("replay", config, old["id"])["faults"][0]["traceback"]


@pytest.mark.slow
def test_new_deals_draws_a_secret_that_later_runs_keep(arena):
    config = arena.config(seed=None, isolation="none")
    arena("run", config)
    old = arena.json("replay", config)
    assert arena.json("run", config, "--new-deals")["run"] == {"played": 6, "reused": 0}
    assert arena.json("run", config)["run"] == {"played": 0, "reused": 6}
    assert arena.json("replay", config)["rounds"][0]["deck"] != old["rounds"][0]["deck"]
    assert arena.json("replay", config, old["id"]) == old
    assert "small.yaml:3: this seed fixes the deals" in arena.error("run", arena.config(), "--new-deals")


def test_raising_move_seconds_alone_gives_a_match_the_time_for_it(arena):
    bots = ["bots/holdem/caller.py", "bots/holdem/tight.py"]
    config = arena.config(game="holdem", bots=bots, rounds=50, sets=1, limits={"move_seconds": 60})
    assert arena("run", config).stderr == ""
    assert arena.json("replay", "out")["limits"]["match_seconds"] == 12000
    assert arena.json("match", *bots, "--config", config, "--rounds", 5)["limits"]["match_seconds"] == 1200


@pytest.mark.parametrize("limits", [{"move_seconds": 60, "match_seconds": 60}, {"move_seconds": 0.5}])
@pytest.mark.slow
def test_time_limits_that_were_chosen_together_or_lowered_bring_no_warning(arena, limits):
    assert arena("run", arena.config(rounds=1, limits=limits)).stderr == ""
