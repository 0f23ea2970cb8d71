import random
from collections import Counter
from itertools import combinations, pairwise

import pytest
from pokerkit import StandardHighHand

from arena.cards import ALL_CARDS
from arena.games.holdem import Category, evaluate
from arena.games.poker.hands.evaluator import strength
from tests.support.tables import cards


@pytest.mark.parametrize(
    ("seven", "category", "best"),
    [
        ("2c 4d 6h 8s Tc Qd Ah", "high card", "Ah Qd Tc 8s 6h"),
        ("2c 2d 6h 8s Tc Qd Ah", "pair", "2d 2c Ah Qd Tc"),
        ("2c 2d 6h 6s Tc Td 3h", "two pair", "Td Tc 6s 6h 3h"),
        ("2c 2d 2h 8s Tc Qd Ah", "three of a kind", "2h 2d 2c Ah Qd"),
        ("Ac 2d 3h 4s 5c Kd Qh", "straight", "5c 4s 3h 2d Ac"),
        ("2c 3c 4c 5c 6d 9c Ah", "flush", "9c 5c 4c 3c 2c"),
        ("2c 2d 2h 8s 8c 8d Ah", "full house", "8s 8d 8c 2h 2d"),
        ("2c 2d 2h 2s 8c 8d Ah", "four of a kind", "2s 2h 2d 2c Ah"),
        ("Ac 2c 3c 4c 5c 6d Kc", "straight flush", "5c 4c 3c 2c Ac"),
        ("Tc Jc Qc Kc Ac 9c As", "royal flush", "Ac Kc Qc Jc Tc"),
    ],
)
def test_each_category_and_its_best_five(seven, category, best):
    result = evaluate(cards(seven))
    assert (str(result.category), result.cards) == (category, cards(best))


@pytest.mark.slow
def test_every_five_card_hand():
    values = Counter(map(strength, combinations(ALL_CARDS, 5)))
    counts = [sum(count for value, count in values.items() if value >> 20 == category) for category in Category]
    assert counts == [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 36, 4]
    assert len(values) == 7_462


@pytest.mark.slow
def test_seven_card_hands_are_ordered_as_pokerkit_orders_them():
    rng = random.Random(1)
    # Short decks make the rare categories, and ties, common.
    decks = [ALL_CARDS, ALL_CARDS[28:], ALL_CARDS[:16] + ALL_CARDS[48:], ALL_CARDS[::2]]
    hands = sorted((rng.sample(deck, 7) for deck in decks for _ in range(400)), key=evaluate)
    ranked = [(evaluate(hand), StandardHighHand.from_game("".join(map(str, hand)))) for hand in hands]
    for (ours, theirs), (our_next, their_next) in pairwise(ranked):
        assert (ours < our_next, ours == our_next) == (theirs < their_next, theirs == their_next)
    assert all(evaluate(ours.cards) == ours for ours, _ in ranked)
    assert {ours.category for ours, _ in ranked} == set(Category)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluate(cards("As Kd")), "5 to 7 cards, not 2"),
        (lambda: evaluate(cards("As As Kd Qd Jd")), "As is given twice"),
        (lambda: evaluate(["As"] * 5), "Card.parse"),
    ],
)
def test_wrong_arguments_are_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_evaluations_compare_in_every_way():
    low, same, high = (evaluate(cards(text)) for text in ("2c 2d 5h 7s 9c", "2h 2s 5d 7c 9d", "Ac Ad 5h 7s 9c"))
    assert low < high and low <= high and high > low and high >= low and low <= same and low >= same
    assert not (high <= low or low >= high or low < same or low > same)
