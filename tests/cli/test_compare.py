from pathlib import Path

import pytest

from tests.support.tables import bot_source

MEMORY, GREEDY = "bots/gofish/memory.py", "bots/gofish/greedy.py"
QUICK = "--seed", 1, "--isolation", "none"


@pytest.mark.slow
def test_the_better_bot_wins_in_either_order(arena):
    first, second = (arena.json("compare", *bots, *QUICK) for bots in ((MEMORY, GREEDY), (GREEDY, MEMORY)))
    assert (first["verdict"], second["verdict"]) == ("first", "second")
    assert 0 < first["low"] < first["mean"] < first["high"]
    assert second["high"] < 0
    assert "memory is better than greedy" in arena("compare", GREEDY, MEMORY, *QUICK).stdout


@pytest.mark.slow
def test_the_result_depends_on_neither_workers_nor_isolation(arena):
    bots = "bots/holdem/tight.py", "bots/holdem/random.py"
    alone = arena.json("compare", *bots, *QUICK, "--workers", 1)
    assert alone == arena.json("compare", *bots, "--seed", 1, "--workers", 3)
    assert (alone["verdict"], alone["rounds"]) == ("first", 100)


@pytest.mark.slow
@pytest.mark.parametrize("options", [["-oformat=freezeout"], ["-obetting=limit"]])
def test_it_gives_up_at_max_sets_with_the_interval(arena, options):
    arguments = "compare", "bots/holdem/caller.py", "bots/holdem/raiser.py", *QUICK, *options, "--max-sets", 12
    result = arena.json(*arguments)
    assert (result["verdict"], result["sets"]) == ("undecided", 12)
    assert result["low"] < 0 < result["high"]
    assert "bb/100" in arena(*arguments).stdout


def test_too_few_sets_give_no_interval(arena):
    result = arena.json("compare", MEMORY, GREEDY, *QUICK, "--max-sets", 1)
    assert (result["verdict"], result["low"], result["high"]) == ("undecided", None, None)


def test_a_bot_is_never_better_than_itself(arena):
    text = arena("compare", MEMORY, MEMORY, *QUICK).stdout
    assert text.startswith("Undecided after 10 sets")
    assert "memory-1 minus memory-2" in text
    assert "identical files" in text


@pytest.mark.slow
def test_faults_count_against_a_bot_whatever_the_cards_give(arena):
    late_crash = Path(MEMORY).read_text().replace("hits = [", "assert obs.stock > 2\n        hits = [")
    result = arena.json("compare", arena.write("crashes.py", late_crash), GREEDY, *QUICK)
    assert (result["verdict"], result["faults"][1]) == ("second", 0)


def test_a_bot_that_does_not_load_is_refused(arena):
    assert "broken does not load" in arena.error("compare", arena.write("broken.py", "1 / 0"), MEMORY)


def test_a_bot_that_forfeits_every_set_loses_even_to_one_that_folds(arena):
    bots = (
        arena.write("crash.py", bot_source("1 / 0")),
        arena.write("fold.py", bot_source("return obs.check_or_fold()")),
    )
    assert arena.json("compare", *bots, "--game", "holdem", *QUICK)["verdict"] == "second"


@pytest.mark.parametrize("order", [1, -1])
def test_the_text_gives_the_win_rate_and_json_the_difference(arena, order):
    bots = ["bots/holdem/raiser.py", arena.write("fold.py", bot_source("return obs.check_or_fold()"))][::order]
    arguments = "compare", *bots, *QUICK, "--rounds", 10, "--max-sets", 5
    result = arena.json(*arguments)
    assert result["mean"] == 15 * order
    margin = (result["high"] - result["mean"]) / 2 * 10
    assert f"raiser wins 75.0 ± {margin:,.1f} bb/100 from fold (95% interval)" in arena(*arguments).stdout


def test_a_bot_that_faults_in_most_rounds_is_the_worse_whatever_it_wins(arena):
    taker = arena.write("taker.py", bot_source("assert obs.round > 2\nreturn obs.raise_to(999 + len(obs.board))"))
    giver = arena.write("giver.py", bot_source("return obs.check_or_fold() if obs.board else obs.check_or_call()"))
    arguments = "compare", taker, giver, *QUICK, "--config", arena.config(game="holdem", limits={"faults": 9})
    result = arena.json(*arguments, "--rounds", 5)
    assert result["verdict"] == "second" and result["mean"] > 0
    assert "taker faulted in most of its rounds" in arena(*arguments, "--rounds", 5).stdout


def with_and_without_luck(arena, *bots):
    arguments = "compare", *bots, *QUICK, "--max-sets", 10, "--rounds", 5, "--workers", 1
    return arena.json(*arguments), arena.json(*arguments, "--config", arena.config(score="raw"))


@pytest.mark.slow
def test_luck_is_taken_out_of_go_fish_unless_the_config_says_raw(arena):
    adjusted, raw = with_and_without_luck(arena, MEMORY, GREEDY)
    assert (adjusted["score"], raw["score"]) == ("adjusted", "raw")
    assert adjusted["high"] - adjusted["low"] < raw["high"] - raw["low"]


def test_a_config_with_no_score_has_luck_taken_out_too(arena):
    arguments = "compare", MEMORY, GREEDY, *QUICK, "--max-sets", 1
    assert arena.json(*arguments, "--config", arena.config()) == arena.json(*arguments)
    assert "luck of the cards taken out" in arena(*arguments).stdout


@pytest.mark.slow
def test_a_set_with_faults_has_all_its_luck_taken_out(arena):
    """A tournament with the same seed and bots has the same deals."""
    faulty = arena.write("faulty.py", bot_source("if obs.round == 2: return None", members='game = "gofish"'))
    adjusted, raw = with_and_without_luck(arena, faulty, GREEDY)
    assert adjusted["faults"][0] > 0
    keys, leads = {"bots": [str(faulty), str(GREEDY)], "seed": 1, "sets": 10, "rounds": 5, "isolation": "none"}, []
    for score in ("raw", "adjusted"):
        paid = {row["name"]: row["mean_payoff"] for row in arena.json("run", arena.config(**keys, score=score))["bots"]}
        leads.append(paid["faulty"] - paid["greedy"])
    assert abs(luck := leads[0] - leads[1]) > 0.01
    assert raw["mean"] - adjusted["mean"] == pytest.approx(luck, abs=1e-3)
