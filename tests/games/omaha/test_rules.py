import numpy as np
import pytest

from arena.cards import ALL_CARDS
from arena.games.poker.luck import _POT, BoardLuck
from benchmarks import luck
from tests.support.tables import bet, bot_source, cards, check_down, omaha


def test_one_heart_makes_no_flush_at_the_showdown():
    assert check_down(omaha([100, 100], "Ah Kc Qd 2s 4c 4d 8s Ts", "9h 7h 5h 3h Jh")).payoffs == (-2, 2)


def test_the_betting_is_pot_limit_unless_told_otherwise(arena):
    assert "Omaha (pot-limit cash, " in arena("match", *["bots/omaha/tight.py"] * 2, "--isolation", "none").stdout


def test_a_bot_for_any_game_is_checked_at_omaha_too(arena):
    bot = arena.write("old.py", bot_source("assert not hasattr(obs, 'pot') or len(obs.hand) == 2"))
    flags = ("--isolation", "none", "--seats", 2)
    assert arena.json("check", bot, *flags, "--game", "holdem")["ok"]
    assert "It happened in Omaha" in arena.json("check", bot, *flags, status=1)["problems"][0]["situation"]


def test_an_all_in_on_the_turn_is_worth_its_equity_whatever_the_river():
    hands, turn = "Ah Ad 8c 3s Kh Qh 9c 9d", "2h 7h Ts Jc"
    payoffs, adjusted = [], []
    for river in (card for card in ALL_CARDS if card not in cards(f"{hands} {turn}")):
        hand = bet(omaha([6, 6], hands, f"{turn} {river}"), "1:call 0:check 0:check 1:check 0:4 1:call")
        meter = BoardLuck(hand.variant, 2, 1)
        meter.watch(0, hand)
        meter._pots = meter._pots[-_POT.itemsize :]  # the river's luck alone
        payoffs.append(hand.payoffs[0])
        adjusted.append(hand.payoffs[0] - meter.luck(b"")[0][0][0])
    assert {6, -6} <= set(payoffs)
    assert adjusted == pytest.approx([np.mean(payoffs)] * 40)


@pytest.mark.slow
@pytest.mark.parametrize("table", [("tight", "random"), ("tight", "random", "random", "tight")], ids="-".join)
def test_adjusted_chips_are_unbiased_and_steadier(table):
    measured = luck.measure(table, 80 // len(table), "omaha")
    assert abs(measured.bias) < 3
    assert measured.gain > 1.5
