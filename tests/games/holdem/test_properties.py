import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.cards import Rank
from arena.games import find_game
from arena.games.core.base import IllegalAction
from arena.games.gofish import Ask
from arena.games.holdem import Acted, Call, Check, Fold, Posted, RaiseTo, Returned, Won
from arena.games.poker.phh import Phh
from tests.support.tables import holdem, shuffled


@st.composite
def hands(draw):
    stacks = draw(st.lists(st.integers(1, 12) | st.integers(10, 120), min_size=2, max_size=9))
    big, rng = draw(st.integers(1, 10)), draw(st.randoms(use_true_random=True))
    hand = holdem(
        stacks,
        blinds=(draw(st.integers(0, big)), big),
        ante=draw(st.sampled_from([0, 0, 1, 4])),
        betting=draw(st.sampled_from(["no-limit", "limit"])),
        button=draw(st.integers(0, len(stacks) - 1)),
        deck=shuffled(rng),
    )
    return hand, rng


def raises(obs):
    return [RaiseTo(amount) for amount in range(obs.min_raise_to or 1, (obs.max_raise_to or 0) + 1)]


def turns(hand, rng):
    """Each observation of a hand that is played at random."""
    for _ in range(1000):
        if hand.turn is None:
            return
        obs = hand.observe()
        yield obs
        hand.apply(rng.choice([*obs.legal, *[obs.check_or_call()] * 3, Fold(), rng.choice(raises(obs) or obs.legal)]))
    pytest.fail("the hand did not end")


def twin_of(hand):
    twin = copy.copy(hand)
    twin._told, twin.shown = list(hand._told), list(hand.shown)
    return twin


@settings(max_examples=600)
@given(hands())
def test_chips_are_conserved_and_the_events_account_for_them(dealt):
    hand, rng = dealt
    start = hand.setup.stacks
    for obs in turns(hand, rng):
        assert sum(obs.stacks) + obs.pot == sum(start)
        assert min(obs.stacks) >= 0
    balance = [0] * len(start)
    for event in hand.seen(None):
        match event:
            case Posted(seat, chips) | Acted(seat, _, _, chips):
                balance[seat] -= chips
            case Won(seat, chips) | Returned(seat, chips):
                balance[seat] += chips
    assert (tuple(balance), sum(balance)) == (hand.payoffs, 0)
    for stack, payoff, folded in zip(start, hand.payoffs, hand.spot.betting.folded, strict=True):
        assert -stack <= payoff <= (0 if folded else sum(min(stack, other) for other in start) - stack)


@given(hands())
def test_legal_actions_are_accepted_and_all_others_change_nothing(dealt):
    hand, rng = dealt
    everything = {Check(), Call(), Ask(0, Rank.ACE), *map(RaiseTo, range(-1, 123))}
    for obs in turns(hand, rng):
        legal = {*obs.legal, *raises(obs), Fold()}
        for action in legal:
            twin_of(hand).apply(action)
        before = repr(vars(hand.spot.betting)), hand.seen(None)
        for action in everything - legal:
            try:  # pytest.raises would cost more than all the rest
                hand.apply(action)
            except IllegalAction:
                continue
            pytest.fail(f"{action} was accepted")
        assert (hand.observe(), repr(vars(hand.spot.betting)), hand.seen(None)) == (obs, *before)


@pytest.mark.slow
@settings(max_examples=600)
@given(hands())
def test_an_exported_hand_verifies(dealt):
    hand, rng = dealt
    list(turns(hand, rng))
    for viewer in (None, 0):
        (entry,) = Phh(find_game("holdem").variant).read(
            "\n".join(Phh(find_game("holdem").variant).write("id", [hand], ["bot"] * hand.seats, viewer)), "x"
        )
        record = entry.read()
        assert record.play().payoffs == tuple(hand.payoffs[seat] for seat in hand.order)
        assert record.complete
