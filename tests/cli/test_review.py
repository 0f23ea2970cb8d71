import re
import shlex
from pathlib import Path

import pytest

from arena import Player, api
from arena.errors import InputError
from tests.support.tables import ROOT, bot_source

FOLDS = bot_source("return obs.check_or_fold()", members="game = 'holdem'")
AGAINST = ("--against", "bots/holdem/tight.py", "--rounds", 600, "--seed", 1, "--isolation", "none")


def test_a_bot_that_always_folds_is_told_so_and_its_examples_open(arena):
    text = arena("review", arena.write("meek.py", FOLDS), *AGAINST).stdout
    assert re.match(r"Review of meek, in Texas Hold'em .*\n\n1\. Before the flop, .*it\s+folds", text, re.DOTALL)
    replay, debug = (shlex.split(line)[1:] for line in re.findall(r"^ +(arena .*)", text, re.MULTILINE)[:2])
    assert "meek folds" in arena(*replay).stdout
    turn = debug.index("--turn")
    assert debug[0] == "debug" and arena(*debug[:turn], *debug[turn + 2 :], "--diff").exit_code == 0
    assert arena.json("verify", "reviews/meek")["mismatches"] == []


def test_json_is_the_same_from_the_file_and_from_its_stored_matches_and_earlier_examples_stay(arena):
    played = arena.json("review", arena.write("meek.py", FOLDS), *AGAINST)
    assert played.pop("seed") == "1" and played == arena.json("review", "meek", played["results"])
    first = played["findings"][0]
    assert first["where"].items() >= {"street": "preflop", "action": "fold"}.items()
    assert 0 < first["low"] < first["cost"] < first["high"] and played["habits"]["vpip"]["share"] == 0
    assert played["rounds"] == 600 and [row["name"] for row in played["by"]["opponent"]] == ["tight"]
    arena.write("meek.py", FOLDS.replace("check_or_fold", "check_or_call"))
    assert arena.json("review", "meek.py", *AGAINST)["habits"]["vpip"]["share"] > 0.5
    assert "meek folds" in arena("replay", "reviews/meek", first["examples"][0]["match"]).stdout


def test_it_says_when_it_has_found_nothing(arena):
    text = arena("review", "bots/holdem/tight.py", *AGAINST).stdout
    assert "Nothing was found beyond chance in 600 rounds" in text and "other tight" in text


@pytest.mark.slow
def test_by_default_it_plays_every_sample_and_the_strongest_most(arena):
    found = arena.json("review", "bots/gofish/greedy.py", "--rounds", 320)
    rounds = {row["name"]: row["rounds"] for row in found["by"]["opponent"]}
    assert rounds == {"tracker": 140, "memory": 140, "other greedy": 20, "random": 20}
    assert found["findings"][0]["where"] == {"mistake": "misses_sure_ask"}


@pytest.mark.slow
def test_a_config_gives_the_seats_and_copies_fill_them(arena):
    config = arena.config(game="holdem", seats=3, rounds=10, options={"betting": "limit"})
    found = arena.json(
        "review", "bots/holdem/tight.py", "--config", config, "--against", "bots/holdem/caller.py", "--rounds", 60
    )
    assert "limit" in found["heading"] and sorted(row["name"] for row in found["by"]["opponent"]) == [
        "caller-1",
        "caller-2",
    ]


@pytest.mark.slow
def test_when_the_time_is_up_it_reviews_what_was_played(arena):
    slow = arena.write("slow.py", bot_source("time.sleep(0.005)", members="game = 'holdem'"))
    result = arena("review", slow, "--minutes", 0.001)
    assert "The time was up" in result.stderr and 0 < arena.json("review", "slow", "reviews/slow")["rounds"] < 2_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "other"), [("kuhn", "equilibrium"), ("leduc", "honest"), ("whist", "good"), ("pineapple", "keeper")]
)
def test_a_random_bot_has_a_finding_in_each_example_game(arena, game, other):
    folder = ROOT / "examples" / game
    flags = ("--game", folder / f"{game}.py", "--against", folder / f"bots/{other}.py", "--rounds", 2_000, "--seed", 1)
    first = arena.json("review", folder / "bots/random.py", *flags)["findings"][0]
    assert first["low"] > 0 and arena("replay", "reviews/random", first["examples"][0]["match"]).stdout


def test_bad_input_is_refused_and_a_tournament_is_left_as_it_was(arena):
    config = arena.config(rounds=1, isolation="none")
    arena("run", config)
    before = arena.json("leaderboard", config)
    assert "did you mean 'memory'?" in arena.error("review", "memroy", config)
    assert "write --against bots/gofish/memory.py" in arena.error(
        "review", "bots/gofish/random.py", "bots/gofish/memory.py"
    )
    assert "--seed is for a bot that plays" in arena.error("review", "memory", config, "--seed", 1)
    assert "add its config" in arena.error("review", "memory")
    quick = ("review", "bots/gofish/random.py", "--isolation", "none")
    assert "Go Fish takes 2 to 6 seats, not 7" in arena.error(*quick, "--seats", 7)
    assert "different games" in arena.error(*quick, "--against", "bots/holdem/tight.py")
    assert "has the results of a tournament" in arena.error(*quick, "--out", "out")
    kuhn = ROOT / "examples/kuhn"
    assert "no sample bots" in arena.error("review", kuhn / "bots/random.py", "--game", kuhn / "kuhn.py")
    assert arena.json("leaderboard", config) == before and not Path("reviews").exists()


def test_a_bots_own_folder_is_not_written_to(arena, monkeypatch):
    tight = Path("bots/holdem/tight.py").absolute()
    monkeypatch.chdir(arena.write("mine/bot.py", FOLDS).parent)
    arena("review", ".", "--against", tight, "--rounds", 10, "--isolation", "none")
    assert [path.name for path in Path().iterdir()] == ["bot.py"]


def test_in_python_a_class_is_reviewed_afresh_each_time_and_a_notebook_shows_its_name_as_text(arena):
    def named(act):
        return type("<b>", (Player,), {"game": "holdem", "act": lambda self, obs: act(obs)})

    flags = {"against": "bots/holdem/tight.py", "rounds": 400, "seed": 1, "isolation": "none"}
    folds, calls = (
        api.review(named(act), **flags) for act in (lambda obs: obs.check_or_fold(), lambda obs: obs.check_or_call())
    )
    assert folds.habits["vpip"].share == 0 and calls.habits["vpip"].share > 0.5
    example = folds.findings[0].examples[0]
    assert "<b> folds" in folds.match(example.match).commentary(example.round) and example.match in str(folds)
    assert "&lt;b&gt;" in folds._repr_html_() and "<b>" not in folds._repr_html_()
    assert api.review("<b>", calls.results).rounds == 400
    with pytest.raises(InputError, match="nothing is played"):
        api.review("<b>", calls.results, seed=1)
