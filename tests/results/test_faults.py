"""No bot gains by a fault: in a tournament, a comparison or a grade."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from arena.api import compare, read_results
from benchmarks.course_sites import read_csv
from tests.support.duels import DUEL, duels, entry
from tests.support.tables import ROOT, bot_source

RANKINGS = ["rating", *(pytest.param(name, marks=pytest.mark.slow) for name in ("payoff", "runoff"))]


def by_name(board):
    return {row["name"]: row for row in board["bots"]}


@pytest.mark.parametrize("rank_by", RANKINGS)
@pytest.mark.parametrize(
    ("game", "others", "keys"),
    [
        ("holdem", ["caller", "random", "tight"], {}),
        ("holdem", ["caller", "random", "tight"], {"settle": 1, "sets": 3}),
        ("holdem", ["caller", "random", "raiser"], {"seats": 3, "options": {"format": "freezeout", "stack": 200}}),
        ("crazy_eights", ["random", "eager"], {}),
        ("gofish", ["random", "greedy"], {"rounds": 6, "limits": {"faults": 1000}}),
    ],
)
def test_a_bot_that_only_raises_is_last(arena, game, others, keys, rank_by):
    bots = [str(arena.write("crash.py", bot_source("1 / 0"))), *(f"bots/{game}/{name}.py" for name in others)]
    keys = {"game": game, "bots": bots, "rounds": 20, "sets": 2, "isolation": "none", "rank_by": rank_by} | keys
    board = arena.json("run", arena.config(**keys))
    *rest, last = board["bots"]
    assert (last["name"], last["rank"], board["failing"]) == ("crash", len(bots), ["crash"])
    assert last["rank_low"] in (None, len(bots)) and all((row["rank_high"] or 0) < len(bots) for row in rest)
    assert "crash faulted in most of its rounds, so it ranks below" in arena("leaderboard", "out").stdout
    assert arena.json("verify", "out")["mismatches"] == []


@pytest.mark.parametrize("settle", [None, 1])
@pytest.mark.parametrize("rank_by", RANKINGS)
@pytest.mark.parametrize(("faulted", "rank"), [(10, 1), (11, 3)])
def test_most_means_more_than_half_however_well_it_does(arena, faulted, rank, rank_by, settle):
    """It wins a stack from a caller in every other hand, and a fault is only a fold."""
    act = f"assert obs.round >= {faulted}\nreturn obs.raise_to(999) if not obs.board else obs.raise_to(1000)"
    gives = "return obs.check_or_call() if not obs.board else obs.check_or_fold()"
    bots = [str(arena.write(f"{name}.py", bot_source(body))) for name, body in (("a", act), ("b", gives), ("c", gives))]
    keys = {"rounds": 20, "sets": 4, "limits": {"faults": 100}, "isolation": "none", "score": "raw"}
    row = by_name(arena.json("run", arena.config(game="holdem", bots=bots, rank_by=rank_by, settle=settle, **keys)))[
        "a"
    ]
    assert row["mean_payoff"] > 400 and row["rank"] == rank


def test_a_faulted_round_pays_the_lowest_payoff_and_opponents_get_what_was_played(arena):
    bots = ["bots/crazy_eights/random.py", str(arena.write("shaky.py", bot_source("assert obs.round % 3")))]
    keys = {"game": "crazy_eights", "rounds": 12, "sets": 1, "limits": {"faults": 3}, "isolation": "none"}
    board = by_name(arena.json("run", arena.config(bots=bots, **keys)))
    rounds = pd.DataFrame(read_results("out").table("rounds"))
    lowest = rounds.groupby(["match", "round"]).payoff.transform("min")
    lost = (rounds.faults > 0) | rounds.forfeited
    assert rounds.forfeited.any() and (rounds.payoff > lowest)[lost].any()
    assert rounds.adjusted_payoff.tolist() == rounds.payoff.mask(lost, lowest).tolist()
    for name, own in rounds.groupby("bot"):
        assert board[name]["mean_payoff"] == pytest.approx(own.adjusted_payoff.mean())

    found = compare(*bots, config="small.yaml", rounds=12, max_sets=1, seed=1)
    assert found.mean == pytest.approx(board["random"]["mean_payoff"] - board["shaky"]["mean_payoff"], abs=1e-5)
    arena("grade", "small.yaml", "--out", "grades")
    graded = {row["name"]: float(row["mean_payoff"]) for row in read_csv(Path("grades/grades.csv"))}
    assert graded == {name: row["mean_payoff"] for name, row in board.items()}


def test_in_poker_a_faulted_hand_is_a_fold(arena):
    bots = [str(arena.write("crash.py", bot_source("1 / 0"))), "bots/holdem/raiser.py"]
    board = by_name(arena.json("run", arena.config(game="holdem", bots=bots, rounds=20, sets=1, isolation="none")))
    assert (board["crash"]["mean_payoff"], board["raiser"]["mean_payoff"]) == (-7.5, 7.5)


def test_a_fault_in_a_variants_own_step_is_a_fold_too(arena):
    crash = arena.write("crash.py", bot_source("assert obs.is_betting\nreturn obs.raise_to(10**6)"))
    calls = arena.write("calls.py", bot_source("if obs.is_betting: return obs.check_or_call()"))
    keys = {"game": str(ROOT / "examples/pineapple/pineapple.py"), "limits": {"faults": 99}, "score": "raw"}
    board = by_name(arena.json("run", arena.config(bots=[str(crash), str(calls)], sets=1, isolation="none", **keys)))
    assert (board["crash"]["mean_payoff"], board["calls"]["mean_payoff"]) == (-1000, 0)
    assert arena.json("verify", "out")["mismatches"] == []


def test_the_referee_does_not_win_a_lone_match_for_a_bot(arena):
    crash = arena.write("crash.py", bot_source("1 / 0"))
    arguments = "match", crash, "bots/crazy_eights/random.py", "--rounds", 20, "--seed", 1, "--isolation", "none"
    first, second = arena.json(*arguments)["payoffs"]
    assert first > second and "random wins. crash lost 20 rounds by a fault." in arena(*arguments).stdout


@pytest.mark.parametrize("unit", ["match", "set"])
def test_the_referee_wins_no_match_or_set_for_a_bot(arena, unit):
    config = duels(arena, entry("weak", -100), {"path": "crash.py"}, rounds=3, sets=2, limits={"faults": 10})
    arena.write("duel.py", f"{DUEL}    def rated_unit(self, options): return {unit!r}\n")
    act = "assert obs.round == 2\nreturn Move(-200, 0)"
    arena.write("crash.py", bot_source(act, top="from arena.games.duel import Move"))
    board = by_name(arena.json("run", config))
    assert (board["crash"]["wins"], board["crash"]["mean_payoff"]) == (0, -1)


def test_released_results_keep_their_figures_until_a_run_corrects_them_with_no_play(arena):
    shutil.copytree(ROOT / "tests/fixtures/format-1", "old")
    before = by_name(arena.json("leaderboard", "old/gofish.yaml"))
    run = arena.json("run", "old/gofish.yaml")
    after = by_name(run)
    assert run["run"]["played"] == 0 and after == by_name(arena.json("leaderboard", "old/results/gofish"))
    assert after["shaky"]["mean_payoff"] < before["shaky"]["mean_payoff"]
    assert after["steady"]["mean_payoff"] == before["steady"]["mean_payoff"]
    assert arena.json("verify", "old/results/gofish")["mismatches"] == []
