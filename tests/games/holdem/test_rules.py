import math

import pytest

from arena.games.core.base import IllegalAction
from arena.games.holdem import Call, Check, Fold, Posted, RaiseTo, Returned, Shown, Street, Won
from tests.support.tables import bet, bot, check_down, holdem, play, sample


def test_hole_cards_outside_the_best_five_do_not_break_a_tie():
    assert check_down(holdem([100, 100], "Ah Kd 2h 3d", "5c 6d 7h 8s 9c")).payoffs == (0, 0)


def test_the_ace_low_straight_beats_three_kings():
    assert check_down(holdem([100, 100], "Ah 2d Kd Kh", "3c 4d 5h 9s Kc")).payoffs == (2, -2)


def test_runners_up_share_the_side_pot():
    hand = holdem([20, 100, 100, 100], "Ac Ad Jc Jd Jh Js 4c 4d", "2s 6h 8d Tc Kh")
    assert bet(hand, "2:100 3:call 0:call 1:call").payoffs == (60, 20, 20, -100)


def test_with_two_seats_the_button_posts_the_small_blind_and_acts_first_then_last():
    hand = holdem([100, 100], button=0)
    assert hand.seen(None)[1:3] == (Posted(0, 1), Posted(1, 2))
    bet(hand, "0:call 1:check 1:check 0:check")
    assert (hand.observe().street, hand.turn) == (Street.TURN, 1)


def test_the_big_blind_may_raise_when_the_others_only_call():
    assert bet(holdem([100] * 3), "2:call 0:call").observe().legal == (Check(), RaiseTo(4), RaiseTo(100))


def test_the_smallest_raise_repeats_the_largest_one_of_the_street():
    hand = bet(holdem([100] * 3), "2:9")
    assert hand.observe().min_raise_to == 16
    assert bet(hand, "0:call 1:call").observe().min_raise_to == 2


def test_an_observation_counts_the_chips():
    obs = bet(holdem([100, 30, 100]), "2:10 0:call 1:call 0:50").observe()
    assert (obs.pot, obs.stacks, obs.bets, obs.to_call) == (80, (40, 20, 90), (50, 0, 0), 20)
    assert (obs.legal, obs.min_raise_to, obs.max_raise_to) == ((Fold(), Call()), None, None)


def test_an_uncalled_bet_goes_back_and_the_winner_shows_nothing():
    hand = bet(holdem([100] * 3), "2:40 0:fold 1:fold")
    assert hand.seen(None)[-3:-1] == (Returned(2, 38), Won(2, 5))
    assert hand.payoffs == (-1, -2, 3)
    assert not any(isinstance(event, Shown) for event in hand.seen(None))


def test_only_hands_that_reach_the_showdown_are_shown():
    hand = check_down(bet(holdem([100] * 3), "2:fold"))
    assert [event.seat for event in hand.seen(2) if isinstance(event, Shown)] == [0, 1]


def test_a_free_fold_is_legal_but_not_listed():
    hand = bet(holdem([100, 100]), "1:call")
    assert Fold() not in hand.observe().legal
    assert bet(hand, "0:fold").payoffs == (-2, 2)


@pytest.mark.parametrize(
    ("moves", "action", "message"),
    [
        (
            "",
            Check(),
            "there is a bet to call; use obs.check_or_call() or obs.check_or_fold(), which are always legal. "
            "Legal: Fold(), Call() for 1 or RaiseTo(4) up to RaiseTo(100)",
        ),
        ("1:call", Call(), "there is nothing to call"),
        ("", RaiseTo(3), "too small"),
        ("", RaiseTo(101), "too large"),
        ("1:100", RaiseTo(200), "no raise is open"),
    ],
)
def test_a_refusal_says_why_and_what_was_legal(moves, action, message):
    with pytest.raises(IllegalAction) as refusal:
        bet(holdem([100, 100]), moves).apply(action)
    assert message in str(refusal.value)


def test_the_helpers_always_give_a_legal_action():
    hand = holdem([100, 100])
    obs = hand.observe()
    assert (obs.check_or_call(), obs.check_or_fold()) == (Call(), Fold())
    amounts = (-5, 7.6, 1e9, math.inf, math.nan, 10**400)
    assert [obs.raise_to(amount).amount for amount in amounts] == [4, 8, 100, 100, 4, 100]
    assert bet(hand, "1:100").observe().raise_to(500) == Call()


def test_in_a_cash_game_the_button_moves_up_and_stacks_reset(factories):

    watcher = bot("if obs.street == 0: print(obs.button, obs.stacks[0] + obs.bets[0])\nreturn obs.check_or_call()")
    log = play(factories("none"), watcher, *[sample("holdem/caller")] * 2, game="holdem", rounds=4)
    assert log.output[0] == "0 1000\n1 1000\n2 1000\n0 1000\n"
