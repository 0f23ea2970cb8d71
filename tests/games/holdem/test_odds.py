import math
import random
import re
import subprocess
import sys
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from arena.cards import ALL_CARDS
from arena.games import omaha
from arena.games.holdem import ALL_HANDS, Range, equities, equity, range_deals
from arena.games.poker.hands.evaluator import strength
from tests.support.tables import cards

# Besides the whole deck: high cards and two suits, where blocked hands, ties and flushes are common.
DECKS = [ALL_CARDS, ALL_CARDS[28:], ALL_CARDS[::2]]


@cache
def enumerated(hand, board, against="any", opponents=1):
    """Every deal, one at a time. It is nan if there is none."""
    against = Range.parse(against) if isinstance(against, str) else against
    left = [(two, against.weight(two)) for two in against if not {*two} & {*hand, *board}]
    won = total = 0
    for seated in combinations(left, opponents):
        used = {*hand, *board, *(card for two, _ in seated for card in two)}
        if len(used) == 2 + len(board) + 2 * opponents:
            weight = math.prod(weight for _, weight in seated)
            unseen = [card for card in ALL_CARDS if card not in used] if len(board) < 5 else []
            for rest in combinations(unseen, 5 - len(board)):
                values = [strength((*two, *board, *rest)) for two in (hand, *(two for two, _ in seated))]
                won += weight * (values[0] == max(values)) / values.count(values[0])
                total += weight
    return won / total if total else math.nan


def question(seed, board_size, hands):
    """A hand, a board, and a range of uneven weights, all from one of the decks."""
    rng, deck = random.Random(seed), DECKS[seed % 3]
    drawn = tuple(rng.sample(deck, 2 + board_size))
    return drawn[:2], drawn[2:], Range({two: rng.random() ** 3 for two in rng.sample([*combinations(deck, 2)], hands)})


def require_fair_and_sure(ask, truth, samples, calls=200):
    """Answers with one generator have no bias, and vary no more than is stated."""
    rng = random.Random(1)
    errors = np.array([ask(samples, rng) for _ in range(calls)]) - truth
    bound = (truth * (1 - truth) / samples) ** 0.5  # that of independent deals, and at most 0.5 / sqrt(samples)
    assert abs(errors.mean()) < 3.5 * bound / calls**0.5
    assert 0 < errors.std() < bound * (1 + 3 / (2 * calls) ** 0.5)


@pytest.mark.parametrize(("board_size", "hands"), [(5, 200), (4, 30), (3, 6)])
@pytest.mark.parametrize("seed", range(6))
def test_equity_is_exact_with_a_sample_for_each_deal(seed, board_size, hands):
    hand, board, against = question(seed, board_size, hands)
    found = equity(hand, board, samples=6000, against=against)
    assert found == pytest.approx(enumerated(hand, board, against), abs=1e-8)


def test_equity_on_the_river_is_exact_and_ties_are_shared():
    hand, board = cards("Ac 7d"), cards("As Kd Ks 9h 2c")
    assert equity(hand, board) == pytest.approx(enumerated(hand, board))
    assert equity(hand, board, samples=1, against="any") == pytest.approx(enumerated(hand, board))
    assert equity(cards("2c 3d"), cards("Ts Js Qs Ks As"), opponents=3) == 0.25
    assert equity(cards("2c 3d"), cards("Ts Js Qs Ks As"), opponents=22) == 1 / 23


def test_against_is_a_range_its_text_or_two_cards():
    hand, board = cards("Ah 5h"), cards("Kh 9h 4c")
    for against in (Range.parse("KsKd"), "KdKs", cards("Kd Ks"), iter(cards("Ks Kd"))):
        assert equity(hand, board, against=against) == pytest.approx(enumerated(hand, board, "KsKd"))


def test_equity_before_the_flop_has_its_known_values():
    assert equity(cards("As Ad"), samples=100_000) == pytest.approx(0.852, abs=0.004)
    assert equity(cards("As Ah"), samples=math.comb(48, 5), against="KsKh") == pytest.approx(0.8264, abs=5e-5)


@pytest.mark.parametrize("samples", [20, 60, 1500])
@pytest.mark.parametrize(
    ("hand", "board", "against", "opponents"),
    [
        ("Qh 5h", "Kh 9h 5c 2s", None, 1),
        ("Ah 5h", "Kh 9h 4c 2s", None, 1),
        ("2c 3d", "Ts Jh Qd Kc", None, 1),
        ("Ah 5h", "Kh 9h 4c", "99, AKs, 0.3 QJs, 0.1 76s", 1),
        ("Qh Jh", "Kh 9h Jc 2s", "AA, AK, 0.5 ATs, 88-77, 0.2 T8s", 2),
        ("Qh Qd", "9c 7d 5s 3h 2c", "AA, AJo, AsKs, 0.4 JJ, 0.1 KK", 3),
    ],
)
def test_sampled_equity(hand, board, against, opponents, samples):
    hand, board = cards(hand), cards(board)
    truth = enumerated(hand, board, against or "any", opponents)
    require_fair_and_sure(lambda *more: equity(hand, board, opponents, *more, against), truth, samples)


@pytest.mark.slow
def test_sampled_equity_against_two_random_hands():
    hand, board = cards("Ac 7d"), cards("As Kd Ks 9h 2c")
    require_fair_and_sure(lambda *more: equity(hand, board, 2, *more), enumerated(hand, board, opponents=2), 1000)


def test_sampled_equity_against_several_random_hands():
    # Only the ace of spades beats this hand, and nothing ties with it.
    hand, board = cards("Ks 2d"), cards("Qs 9s 5s 3s Td")
    assert enumerated(hand, board) == pytest.approx(43 / 45)
    for against in (None, "any"):
        require_fair_and_sure(lambda *more, against=against: equity(hand, board, 9, *more, against), 27 / 45, 200, 100)


@pytest.mark.parametrize("in_turn", [False, True])
def test_the_first_opponent_does_not_get_the_pick_of_the_range(in_turn, monkeypatch):
    """AsKs wins, and blocks both of the next two. Three pairs of hands fit without it, and one with it."""
    if in_turn:
        monkeypatch.setattr(range_deals, "_RARE", 0)
    hand, board, against = cards("Ah Ad"), cards("Qs 9s 5s 3h 2d"), "AsKs, As7c, Ks7d, 8c8d"
    assert enumerated(hand, board, against, 2) == 0.75
    require_fair_and_sure(lambda *more: equity(hand, board, 2, *more, against), 0.75, 400, 100)


def test_a_range_that_seldom_fits_all_the_opponents():
    # Eight pairs from four ranks use every one of their cards, which free draws do once in 2,000 tries.
    assert equity(cards("Ac Ad"), cards("9c 8d 4c 2s 3h"), 8, against="TT-KK") == 1
    assert equity(cards("9s 9d"), cards("Ac 8d 4c 2s 3h"), 8, against="TT-KK") == 0


@pytest.mark.parametrize(("board_size", "hands", "asked"), [(5, 200, 150), (4, 12, 40), (3, 4, 8)])
@pytest.mark.parametrize("seed", range(3))
def test_exact_equities(seed, board_size, hands, asked):
    _, board, against = question(seed, board_size, hands)
    found = equities(board, against, samples=10_000 if board_size == 3 else 1)
    some = [two for two in combinations(DECKS[seed], 2) if not {*two} & {*board}]
    for hand in random.Random(seed).sample(some, asked):
        assert found.get(hand, math.nan) == pytest.approx(enumerated(hand, board, against), abs=1e-6, nan_ok=True)


def test_equities_of_hands_that_block_nearly_all_of_the_weight():
    board, against = cards("Kh 9h 4c 2s"), "AsAh, 1e-20 QQ, 1e-22 72o"
    assert equities(board, against)["AsJd"] == pytest.approx(enumerated(cards("As Jd"), board, against))


@pytest.mark.parametrize("against", [None, "AA, 0.5 KQs", "AsAh, 0.05 QQ, 0.01 76s"])
def test_sampled_equities_are_fair_and_sure_for_every_hand(against):
    board, rng, samples, calls = cards("Ad 9h 4h"), random.Random(1), 100, 40
    truth = equities(board, against, samples=2_000_000).array
    errors = np.array([equities(board, against, samples=samples, rng=rng) for _ in range(calls)]) - truth
    assert (np.isnan(errors) == np.isnan(truth)).all()
    assert np.nanmax(abs(errors.mean(axis=0))) < 4 * 0.5 / (samples * calls) ** 0.5
    assert 0 < np.nanmax(errors.std(axis=0)) < 1.3 * 0.5 / samples**0.5


def test_equities_before_the_flop_have_their_known_values():
    found = equities(samples=10_000)
    assert [found[kind] for kind in ("AA", "AKs", "32o")] == pytest.approx([0.852, 0.670, 0.323], abs=0.015)


def test_equities_are_a_mapping_and_an_array():
    board = cards("As Kd Ks 9h 2c")
    found = equities(board, "QhQd")
    assert found[cards("Ac 7d")] == found[cards("7d Ac")] == found["Ac7d"] == 1 and found["QQ"] == 0.5
    assert found["Q9s"] == 0 and found["J9"] == 0 and found["K2"] == 1
    assert len(found) == len(dict(found)) == math.comb(45, 2)
    assert [found.get(hand, -1) for hand in ALL_HANDS] == np.nan_to_num(np.asarray(found), nan=-1).tolist()
    assert "As7d" not in found and "Qh7d" not in found
    with pytest.raises(KeyError, match="cannot be held"):
        found[cards("As 7d")]


def test_equity_repeats_unless_given_a_generator():
    hand, board, rng = cards("Qs Jd"), cards("2c 9d Th"), random.Random(1)
    for against in (None, "22+"):
        assert equity(hand, board, against=against) == equity(hand[::-1], board[::-1], against=against)
        assert len({equity(hand, board, 1, 1000, rng, against) for _ in range(5)}) > 1
    assert equities(board) == equities(board[::-1]) != equities(board, rng=rng)


ASKING = """
import random, sys
from arena.cards import ALL_CARDS
from arena.games.holdem import Range, equity
rng = random.Random(1)
for _ in range(150):
    drawn = rng.sample(ALL_CARDS[rng.choice([0, 28]) :], rng.randrange(2, 8))
    print(equity(drawn[:2], drawn[2:], rng.choice([1, 1, 2, 8]), rng.choice([1, 60, 100]), rng.choice([rng, None])))
print(Range.parse("TT+, 0.5 KJo"), len(Range.top(0.15)), "numpy" in sys.modules)
"""


def test_small_questions_need_no_numpy_and_get_the_same_answers_with_it():
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", first + ASKING], text=True).split()
        for first in ("", "import arena.games.warm")
    )
    assert cold[:-1] == warm[:-1] and (cold[-1], warm[-1]) == ("False", "True")


def test_after_warming_up_no_question_imports_anything_or_builds_a_table():
    code = """
import sys, arena.games.warm
from arena.cards import ALL_CARDS as C
from arena.games import holdem, omaha
from arena.games.poker.hands.deals import places
before = {*sys.modules}, places.cache_info().misses
for size in range(6):
    holdem.equities(C[-6:][:size], "22+", samples=10), omaha.equity(C[:4], C[-6:][:size], 3)
    holdem.equity(C[:2], C[-6:][:size], 3), holdem.equity(C[:2], C[-6:][:size], 3, against=holdem.Range([1] * 1326))
assert before == ({*sys.modules}, places.cache_info().misses)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_answers_are_the_same_on_every_machine():
    """This proves sameness and not rightness. A seeded tournament must not depend on numpy's version or the system."""
    hand, board, rng = cards("Qs Jd"), cards("2c 9d Th"), random.Random(1)
    found = [
        equity(hand, board),
        equity(hand, (), 3, 2500, rng),
        equity(hand, board, 1, 1000, rng, "22+, 0.3 A2s+"),
        equity(hand, board, 3, 1000, rng, "22+, 0.3 A2s+"),
        equity(hand, board, 8, 100, rng, Range.top(0.06)),
        math.fsum(equities(board, "22+, 0.3 A2s+", rng=rng).values()),
        math.fsum(equities((*board, ALL_CARDS[-1]), "22+, 0.3 A2s+").values()),
        omaha.equity(cards("As Ks Qd Jd"), board, 2, 1000, rng),
    ]
    assert found == [
        0.5925,
        0.32056666666666667,
        0.4235,
        0.3185,
        0.185,
        368.3111529869738,
        320.87783284839855,
        0.4533333333333333,
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: equity(cards("As Kd"), cards("As 2c 3c")), "As is given twice"),
        (lambda: equity(cards("As")), "a hand of 2 cards"),
        (lambda: equity(cards("As Kd"), samples=0), "at least 1 sample"),
        (lambda: equity(cards("As Kd"), against="TT+, AXs"), "cannot read 'AXs'"),
        (lambda: equity(cards("As Kd"), against=0.15), "a Range, its text, or two cards, not 0.15"),
        (lambda: equity(cards("As Kd"), against=["Qs", "Qd"]), "a Range, its text, or two cards"),
        (lambda: equity(cards("As Kd"), against=cards("Qs Qs")), "Qs is given twice"),
        (lambda: equity(cards("As Kd"), against=cards("As Qd")), "'AsQd' is left empty by the known cards, As Kd"),
        (lambda: equity(cards("As Ad"), cards("Ah 2c 3c"), against="AA"), "'AA' is left empty"),
        (lambda: equity(cards("As Kd"), against=Range.top(0)), "is empty"),
        (lambda: equity(cards("As Kd"), opponents=2, against="AA"), "no way to deal it to 2 opponents"),
        (lambda: equities(cards("As Ad Ah"), "AA"), "'AA' is left empty"),
        (lambda: equities(cards("As As Ah")), "As is given twice"),
        (lambda: equities(ALL_CARDS[:6]), "up to 5 cards, not 6"),
        (lambda: equities(samples=0), "at least 1 sample"),
    ],
)
def test_wrong_arguments_are_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        call()
