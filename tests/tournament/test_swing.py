"""A gamble that wins 1, but loses 3,000 once in 1,326 deals. It loses 1.26 a go."""

from pathlib import Path

import pytest

from arena.api import compare
from tests.support.tables import bot_source

GAMBLE = """
from arena import games

class Move(games.Action, frozen=True):
    gambles: bool

class Gamble(games.Round):
    def __init__(self, options, seats, number, shuffle):
        super().__init__(options, seats, number)
        self.prize, self.won, self.turn = -3000 if {*shuffle(range(52))[:2]} == {0, 1} else 1, 0, 0
    def observe(self):
        return games.Observation(**self.basics(), hand=(), legal=(Move(False), Move(True)))
    def play(self, action):
        self.won += self.prize * action.gambles * (1, -1)[self.turn]
        self.turn += 1
        if self.turn == 2:
            self.end([self.won, -self.won])
    def scene(self, viewer):
        return games.Scene(())

class GambleGame(games.Game):
    name, seats = "gamble", range(2, 3)
    def largest_swing(self, options):
        return SWING
"""
ASSUMES = "This assumes that there is no rarer, larger result than those seen so far: the game states "
SEEDS = range(10)


def gamble(arena, swing, **keys):
    arena.write("gamble.py", GAMBLE.replace("SWING", repr(swing)))
    for name, move in (("careful", 0), ("gambler", 1)):
        arena.write(f"{name}.py", bot_source(f"return obs.legal[{move}]"))
    keys = {"settle": 1, "rank_by": "payoff", "rounds": 10, "sets": 40, "isolation": "none"} | keys
    return arena.config(game="gamble.py", bots=["gambler.py", "careful.py"], **keys)


def words(result):
    return " ".join(result.stdout.split())


@pytest.mark.slow
@pytest.mark.parametrize("rank_by", ["payoff", "runoff"])
def test_with_the_swing_stated_the_gambler_is_not_settled_first(arena, rank_by):
    config = gamble(arena, 3000, rank_by=rank_by)
    boards = [arena.json("run", config, "--seed", seed, "--out", seed, "--workers", 1) for seed in SEEDS]
    ahead = [board for board in boards if board["bots"][0]["name"] == "gambler"]
    assert len(ahead) >= 4 and not any(board["settled"] or board["assumes_no_larger_swing"] for board in ahead)
    assert all(board["bots"][0]["payoff_low"] < -1.26 for board in ahead)


@pytest.mark.slow
def test_with_the_swing_stated_the_gambler_is_not_called_better(arena):
    config = gamble(arena, 3000)
    found = [compare("gambler.py", "careful.py", config=config, max_sets=40, seed=seed, workers=1) for seed in SEEDS]
    assert sum(one.mean > 0 for one in found) >= 4
    assert {(one.verdict, one.assumes_no_larger_swing) for one in found} == {("undecided", False)}


@pytest.mark.slow
def test_with_enough_play_the_careful_bot_is_settled_first(arena):
    text = words(arena("run", gamble(arena, 3000, rounds=1000, sets=500), "--seed", 1))
    assert "First place is settled: careful." in text and "assumes" not in text


@pytest.mark.parametrize(
    ("swing", "why"), [(None, "no `largest_swing`."), (0.5, "a `largest_swing` of 0.5, but 1 has")]
)
def test_without_a_true_statement_a_verdict_says_what_it_assumes(arena, swing, why):
    config = gamble(arena, swing)
    assert f"First place is settled: gambler. {ASSUMES}{why}" in words(arena("run", config, "--seed", 1))
    assert arena.json("leaderboard", "out")["assumes_no_larger_swing"]
    found = compare("gambler.py", "careful.py", config=config, seed=1, workers=1)
    assert (found.verdict, found.assumes_no_larger_swing) == ("first", True) and ASSUMES + why in str(found)
    assert "assumes" not in arena("leaderboard", gamble(arena, swing, rank_by="rating")).stdout


@pytest.mark.parametrize("swing", [0, -3, "3000", True, [3000]], ids=repr)
def test_a_swing_that_is_no_positive_number_is_named(arena, swing):
    said = f"gamble: largest_swing must return a number above 0, or None, not {swing!r}"
    assert said in arena.error("run", gamble(arena, swing)) and not Path("out").exists()
    assert said in arena.error("check", "--game", "gamble.py")


def test_check_holds_a_game_to_its_statement(arena):
    gamble(arena, 0.5)
    assert "`largest_swing` is 0.5, but a round paid [" in words(arena("check", "--game", "gamble.py", status=1))
    gamble(arena, 3000)
    assert "No problems" in arena("check", "--game", "gamble.py").stdout
