import random
from itertools import combinations

import numpy as np
import pytest

from arena.cards import ALL_CARDS
from arena.games import holdem
from arena.games.omaha import bulk, equity, evaluate
from arena.games.omaha.evaluator import strength
from arena.games.poker.hands.bulk import as_bits
from tests.support.tables import cards

# Besides the whole deck: high cards, a wheel's cards, two suits, and three ranks.
DECKS = [ALL_CARDS, ALL_CARDS[28:], ALL_CARDS[:16] + ALL_CARDS[48:], ALL_CARDS[::2], ALL_CARDS[40:]]


@pytest.mark.parametrize(
    ("hand", "board", "best"),
    [
        ("Ah Kc Qd 2s", "9h 7h 5h 3h Jh", "high card (Ah Kc Jh 9h 7h)"),
        ("Ah Kh Qh Jh", "9h 7h 5c 3d 2s", "high card (Ah Kh 9h 7h 5c)"),
        ("Ah 2h Kc Kd", "9h 7h 5h Ks 3c", "flush (Ah 9h 7h 5h 2h)"),
        ("Ac Ad Ah As", "9h 7d 5c", "pair (Ad Ac 9h 7d 5c)"),
        ("Ac Kd 4h 3s", "9h 9d 9c 9s 2d", "three of a kind (9h 9d 9c Ac Kd)"),
        ("Tc 2d 2h Ks", "9h 8d 7c 6s 5d", "pair (2h 2d 9h 8d 7c)"),
        ("Ac 2d Kh Ks", "3h 4d 5c Kd", "straight (5c 4d 3h 2d Ac)"),
        ("9c Ad Kh Qs", "9h 9d 5c 5s 2d", "three of a kind (9h 9d 9c Ad 5c)"),
    ],
)
def test_exactly_two_hole_cards_play(hand, board, best):
    assert str(evaluate(cards(hand), cards(board))) == best


@pytest.mark.parametrize("size", [3, 4, 5])
def test_the_quick_strength_is_the_best_of_every_allowed_five(size):
    rng = random.Random(size)
    for drawn in (tuple(rng.sample(deck, 4 + size)) for deck in DECKS for _ in range(60)):
        hand, board = drawn[:4], drawn[4:]
        fives = [two + three for two in combinations(hand, 2) for three in combinations(board, 3)]
        assert strength(hand, board) == max(map(holdem.evaluate, fives)).strength


def test_the_bulk_evaluator_gives_the_referees_strengths():
    rng = random.Random(1)
    deals = [rng.sample(deck, len(deck)) for deck in [*DECKS[:-1], ALL_CARDS[36:]] for _ in range(200)]
    hands = [[deal[:4] for deal in deals], [deal[4:8] for deal in deals]]
    boards = [[rng.sample(deal[8:], 5) for _ in range(5)] for deal in deals]
    found = bulk.strengths(*(np.array([list(map(as_bits, row)) for row in rows]) for rows in (hands, boards)))
    assert found.tolist() == [
        [[strength(hand, board) for board in some] for hand, some in zip(seat, boards, strict=True)] for seat in hands
    ]


@pytest.mark.parametrize(
    ("call", "hand", "board", "message"),
    [
        (evaluate, "As Ks", "2c 3c 4c", "a hand of 4 cards and a board of 3 to 5, not 2 and 3"),
        (evaluate, "As Ks Qs Js", "", "not 4 and 0"),
        (evaluate, "As Ks Qs Js", "2c 3c As", "As is given twice"),
        (equity, "As Ks", "", "a hand of 4 cards and a board of up to 5, not 2 and 0"),
        (equity, "As Ks Qs Js", "2c 3c 4c 5c 6c 7c", "not 4 and 6"),
        (equity, "As Ks Qs Js", "Js", "Js is given twice"),
    ],
)
def test_wrong_cards_are_explained(call, hand, board, message):
    with pytest.raises(ValueError, match=message):
        call(cards(hand), cards(board))


def test_text_is_not_taken_for_cards():
    with pytest.raises(TypeError, match="'As' is not a Card"):
        evaluate(["As", "Ks", "Qs", "Js"], cards("2c 3c 4c"))


def test_equity_takes_as_many_opponents_as_the_deck_can_serve():
    assert 0 < equity(cards("As Ah Ks Kh"), opponents=10, samples=50) < 0.6
    with pytest.raises(ValueError, match="0 to 10 opponents"):
        equity(cards("As Ah Ks Kh"), opponents=11)


def test_the_nuts_have_all_the_equity():
    assert equity(cards("As Ks 2d 2c"), cards("Qs Js Ts"), opponents=3, samples=200) == 1


@pytest.mark.parametrize("board", ["", "Ts 9s 2d", "Ts 9s 2d Qd 5h"])
@pytest.mark.slow
def test_equity_is_the_mean_share_of_random_showdowns(board):
    hand, board, rng = cards("As Kd Js 9c"), cards(board), random.Random(1)
    unseen, shares = [card for card in ALL_CARDS if card not in hand + board], []
    for _ in range(2000):
        drawn = rng.sample(unseen, 13 - len(board))
        values = [strength(one, (*board, *drawn[8:])) for one in (hand, drawn[:4], drawn[4:8])]
        shares.append((values[0] == max(values)) / values.count(values[0]))
    assert equity(hand, board, opponents=2, samples=2000) == pytest.approx(np.mean(shares), abs=0.04)


def test_equity_on_the_river_is_exact_with_a_sample_for_each_deal():
    # Only a hand with the ace of spades and another spade is better.
    hand, board = cards("Ks 2s 7d 7h"), cards("Qs 9s 5s 3h Td")
    unseen = [card for card in ALL_CARDS if card not in hand + board]
    better = sum(
        ALL_CARDS[-1] in four and sum(c.suit.letter == "s" for c in four) > 1 for four in combinations(unseen, 4)
    )
    assert equity(hand, board, samples=123_410) == pytest.approx(1 - better / 123_410)
    rng = random.Random(1)
    mean = np.mean([equity(hand, board, samples=40, rng=rng) for _ in range(1000)])
    assert mean == pytest.approx(1 - better / 123_410, abs=0.002)
