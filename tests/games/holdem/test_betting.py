"""Rulings on short stacks, limit betting, antes and odd chips."""

from arena.games.holdem import Call, Fold, Posted, RaiseTo, Street
from tests.support.tables import bet, check_down, holdem

LIMPED = "2:call 3:call 0:call 1:check"
DRY = "2s 6h 8d Tc Kh"


def bounds(hand):
    obs = hand.observe()
    return obs.min_raise_to, obs.max_raise_to


def test_an_all_in_for_less_than_a_full_raise_is_legal():
    hand = bet(holdem([200, 32]), "1:call 0:check 0:20")
    assert hand.observe().legal == (Fold(), Call(), RaiseTo(30))


def test_a_short_all_in_after_a_full_one_does_not_reopen_the_betting():
    hand = bet(holdem([19, 200, 16, 200]), "2:16 3:call 0:19")
    assert bounds(hand) == (33, 200)
    assert bet(hand, "1:call").observe().legal == (Fold(), Call())


def test_a_short_all_in_does_not_lower_the_step():
    assert bounds(bet(holdem([900, 142, 900, 900]), f"{LIMPED} 0:100 1:140")) == (240, 898)


def test_short_all_ins_reopen_the_betting_for_those_who_face_a_full_raise_in_all():
    hand = bet(holdem([900, 42, 900, 62, 900]), "2:call 3:call 4:call 0:call 1:check 0:30 1:40 2:call 3:60 4:call")
    assert bounds(hand) == (90, 898)
    assert bounds(bet(hand, "0:call")) == (None, None)


def test_a_seat_that_checked_cannot_raise_an_all_in_below_the_big_blind():
    hand = bet(holdem([100, 13, 100], blinds=(5, 10)), "2:call 0:call 1:check 0:check 1:3")
    assert bounds(hand) == (13, 90)
    assert bounds(bet(hand, "2:call")) == (None, None)


def test_the_others_owe_the_full_blind_when_the_big_blind_is_short():
    hand = holdem([100, 4, 100], "Jc Jd Ac Ad 4c 4d", DRY, blinds=(5, 10))
    assert (hand.observe().to_call, bounds(hand)) == (10, (20, 100))
    assert check_down(hand).payoffs == (2, 8, -10)


def test_the_last_seat_with_chips_acts_only_if_it_does_not_cover_the_bets():
    assert holdem([4, 100], "Ac Ad 4c 4d", DRY, blinds=(5, 10)).payoffs == (4, -4)
    hand = holdem([7, 100], "Ac Ad 4c 4d", DRY, blinds=(5, 10))
    assert hand.observe().legal == (Fold(), Call())
    assert bet(hand, "1:call").payoffs == (7, -7)


def test_antes_go_in_before_blinds_and_are_not_bets():
    hand = holdem([100, 4, 100], ante=3)
    assert hand.seen(None)[1:6] == (Posted(0, 3), Posted(1, 3), Posted(2, 3), Posted(0, 1), Posted(1, 1))
    assert (hand.observe().pot, hand.observe().bets) == (11, (1, 1, 0))


def test_a_seat_that_cannot_pay_the_ante_wins_only_what_it_matched():
    assert check_down(holdem([100, 100, 2], "Jc Jd 4c 4d Ac Ad", DRY, ante=5)).payoffs == (3, -7, 4)


def test_odd_chips_go_one_each_starting_left_of_the_button():
    hand = holdem([100] * 4, "Ac Qd As Qc 4c 3d Ad Qh", DRY, button=0)
    assert check_down(hand).payoffs == (0, 1, -2, 1)


def test_a_folded_seats_stake_cuts_no_pot():
    # Cut at the folded stakes as well, the chips would fall into two odd pots, both favouring seat 0.
    hand = holdem([100] * 5, "Ac Qd As Qc", DRY, blinds=(1, 3))
    bet(hand, "2:call 3:call 4:call 0:call 1:check 0:3 1:call 2:call 3:fold 4:fold 0:3 1:call 2:fold")
    assert check_down(hand).payoffs == (6, 6, -6, -3, -3)


def test_limit_bets_double_from_the_turn():
    hand = holdem([100, 100], betting="limit")
    assert bounds(hand) == (4, 4)
    assert bounds(bet(hand, "1:call 0:check")) == (2, 2)
    assert bounds(bet(hand, "0:check 1:check")) == (4, 4)
    assert hand.spot.street is Street.TURN


def test_a_limit_street_has_four_bets_and_the_big_blind_is_the_first():
    hand = bet(holdem([100, 100], betting="limit"), "1:4 0:6 1:8")
    assert bounds(hand) == (None, None)
    assert bounds(bet(hand, "0:call 0:2 1:4 0:6")) == (8, 8)
    assert bounds(bet(hand, "1:8")) == (None, None)


def test_a_limit_all_in_of_half_a_bet_counts_as_a_full_one():
    hand = bet(holdem([900, 25, 900, 900], blinds=(5, 10), betting="limit"), f"{LIMPED} 0:10 1:15 2:call 3:call")
    assert bounds(hand) == (25, 25)
    assert bounds(bet(hand, "0:25 2:35")) == (None, None)


def test_a_limit_all_in_of_less_neither_reopens_nor_counts():
    stacks, moves = [900, 24, 900, 900], f"{LIMPED} 0:10 1:14"
    assert bounds(bet(holdem(stacks, blinds=(5, 10), betting="limit"), f"{moves} 2:call 3:call")) == (None, None)
    assert bounds(bet(holdem(stacks, blinds=(5, 10), betting="limit"), f"{moves} 2:24 3:34")) == (44, 44)
