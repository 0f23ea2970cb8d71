import random
from itertools import combinations

import numpy as np
import pytest

from arena.cards import ALL_CARDS
from arena.games import find_game
from arena.games.poker.hands import bulk
from arena.games.poker.hands.evaluator import strength
from arena.games.poker.luck import _POT, BoardLuck
from benchmarks import luck
from tests.support.tables import bet, cards, check_down, holdem


def test_the_bulk_evaluator_orders_hands_as_the_referees_does():
    rng = random.Random(1)
    decks = [ALL_CARDS, ALL_CARDS[28:], ALL_CARDS[:16] + ALL_CARDS[48:], ALL_CARDS[::2], ALL_CARDS[40:]]
    hands = [rng.sample(deck, 7) for deck in decks for _ in range(8000)]
    ours = bulk.strengths(bulk.BITS[[[card.index for card in hand] for hand in hands]].sum(axis=1))
    places = [np.unique(values, return_inverse=True)[1] for values in (ours, list(map(strength, hands)))]
    assert (places[0] == places[1]).all()


def adjusted(hand, key=b"key"):
    meter = BoardLuck(hand.variant, hand.seats, 1)
    meter.watch(0, hand)
    return np.array(hand.payoffs) - np.array(meter.luck(key))[0, :, 0]


def test_an_all_in_is_worth_its_equity_whoever_wins():
    for board in ("2c 7d 9h Js 3s", "Ks 7d 9h Js 3s"):
        hand = bet(holdem([100, 100], "Ah Ad Kh Kd", board), "1:100 0:call")
        assert np.mean([adjusted(hand, bytes([key]))[0] for key in range(100)]) == pytest.approx(65.3, abs=4)


def test_a_hand_that_ends_before_the_flop_is_left_as_it_is():
    assert list(adjusted(bet(holdem([100, 100]), "1:fold"))) == [1, -1]


def test_every_river_gives_the_same_adjusted_result_with_side_pots_and_a_folded_hand():
    hands, turn = "Ah Ad Kh Qh 9c 9d 5h 6h", "2h 7h Ts Jc"

    def river_luck(river):
        hand = holdem([20, 60, 100, 100], hands, f"{turn} {river}")
        bet(hand, "2:10 3:call 0:call 1:call 0:check 1:check 2:check 3:check 0:10 1:50 2:call 3:fold")
        meter = BoardLuck(find_game("holdem").variant, 4, 1)
        meter.watch(0, hand)
        pots = np.frombuffer(meter._pots, _POT)
        meter._pots = pots[pots["street"] == 3].tobytes()
        return np.array(hand.payoffs), np.array(meter.luck(b""))[0, :, 0]

    rivers = [river_luck(card) for card in ALL_CARDS if card not in cards(f"{hands} {turn}")]
    average = np.mean([payoffs for payoffs, _ in rivers], axis=0)
    assert len({tuple(payoffs) for payoffs, _ in rivers}) > 2
    for payoffs, luck_of_river in rivers:
        assert payoffs - luck_of_river == pytest.approx(average)


@pytest.mark.parametrize("seats", range(2, 10))
def test_luck_adds_up_to_nothing(seats):
    assert adjusted(check_down(holdem([100] * seats))).sum() == pytest.approx(0, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("table", luck.BIAS_TABLES, ids="-".join)
def test_adjusted_chips_are_unbiased(table):
    assert abs(luck.measure(table, 48 // len(table)).bias) < 3


@pytest.mark.slow
def test_fewer_hands_give_the_same_interval():
    assert np.median([luck.measure(pair, 3).gain for pair in combinations(luck.SAMPLE_BOTS, 2)]) >= 2
    assert luck.measure(("tight", "tight, raising smaller pairs too"), 30).gain >= 8
