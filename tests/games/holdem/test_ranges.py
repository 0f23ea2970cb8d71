import copy
import pickle
import random
import re

import numpy as np
import pytest

from arena.cards import ALL_CARDS
from arena.games.holdem import ALL_HANDS, Range, equities, equity, every_hand
from arena.games.holdem.range_deals import Dealer
from arena.games.holdem.ranges import kinds_best_first
from tests.support.tables import cards


def kind_of(hand):
    high, low = hand
    return high.rank.letter + low.rank.letter + ("" if high.rank == low.rank else "s" if high.suit == low.suit else "o")


def spelt_out(words):
    """Weights by hand, from words such as `AA AKs=0.5 AhKd`, without the parser."""
    named = {name: float(weight or 1) for name, _, weight in (word.partition("=") for word in words.split())}
    found = {hand: named.get(f"{hand[0]}{hand[1]}", named.get(kind_of(hand), 0)) for hand in ALL_HANDS}
    return {hand: weight for hand, weight in found.items() if weight}


@pytest.mark.parametrize(
    ("texts", "meaning"),
    [
        (["QQ+", "qq+", " QQ + ", "AA-QQ", "QQ - AA", "QQ–AA", "AA KK\nQQ", "AA;KK,,QQ,", "KK+, QQ+"], "AA KK QQ"),
        (["22-44", "44-22", "22 33 44"], "22 33 44"),
        (["AK", "ka", "AK+", "AKs, AKo", "AKS AKO"], "AKs AKo"),
        (["AJs+", "JAs+", "AJs-AKs"], "AJs AQs AKs"),
        (["KTo+", "K10o+"], "KTo KJo KQo"),
        (["A2s-A4s", "A4s-A2s"], "A2s A3s A4s"),
        (["Q9-QT"], "Q9s Q9o QTs QTo"),
        (["76s-98s", "98s-76s"], "76s 87s 98s"),
        (["J9o-AQo"], "J9o QTo KJo AQo"),
        (["AQs+, KQs+"], "AKs AQs KQs"),
        (["AhKd", "KdAh", "Ah Kd", "AHKD", "A♥K♦", "A♥\ufe0f K♦\ufe0f"], "AhKd"),
        (["ThTs", "10s10h", "T♠T♥", "T♡T♤"], "TsTh"),
        (["AhQh+", "AhKh-AhQh"], "AhKh AhQh"),
        (["0.5 KJo", ".5KJo", "0.5*KJo", "50% KJo", "50 % KJo", "KJo:0.5", "KJo : 50%", "5e-1 KJo"], "KJo=0.5"),
        (["0.25(AA, 72s) 33", "25% (AA 72s), 33", "[25]AA,72s[/25],33", "33 0.25 AA 0.25 72s"], "AA=.25 72s=.25 33"),
        (["0.5 22", "22:.5", "50%22"], "22=0.5"),
        (["QQ+, 0.5 AA, 0 AsAh"], "QQ KK AA=0.5 AsAh=0"),
        (["none", "0 AA"], ""),
    ],
)
def test_the_notation(texts, meaning):
    for text in texts:
        found = Range.parse(text)
        assert {hand: found.weight(hand) for hand in found} == spelt_out(meaning), text


def test_every_hand():
    every = "22+, " + ", ".join(f"{high}2+" for high in "AKQJT9876543")
    assert list(Range.parse("any")) == list(ALL_HANDS) and len(set(map(frozenset, ALL_HANDS))) == 1326
    assert Range.parse("any") == Range.parse("Random") == Range.parse(every) == Range.top(1)


@pytest.mark.parametrize(
    ("part", "advice"),
    [
        *((part, "write hands like") for part in ["AX", "A", "AKx", "AKQ", "AhK", "11", "TT++", "22-", "0.5", "-1 AA"]),
        *((part, "write hands like") for part in ["AKsQQ", "A2-5s", "0.5(AA", "[50]AA[/40]", "nan AA", "AA:", "AK♠"]),
        ("AAs", "no s or o"),
        ("AhAh", "one card twice"),
        *((part, "a dash joins like hands") for part in ["A2s-A5o", "22-A5", "A2s-K5s", "AA-AK", "AhKh-AdQd"]),
        ("76s+", "Write 76s or 76s-AKs"),
        *((part, "from 0 to 1") for part in ["50 KJo", "KJo:50", "120% KJo", "[150]KJo[/150]", "1e999 KJo"]),
        ("0.5 AA KK", "for one hand or for both"),
        ("0.5(AA:0.3)", "no weights of their own"),
        ("15%", "Range.top(0.15)"),
        ("0.5 99+", "'JJ' gives some of its hands another weight"),
        ("0.5 JJ", "'JJ' gives some of its hands another weight"),
    ],
)
def test_a_part_that_cannot_be_read_is_named(part, advice):
    with pytest.raises(ValueError, match=f"{re.escape(repr(part))}.*{re.escape(advice)}"):
        Range.parse(f"JJ, {part}, 32o")


@pytest.mark.parametrize("text", ["", " , ", "TT + AK", "AA:0,5", "As Ks Qs"])
def test_nothing_is_guessed(text):
    with pytest.raises(ValueError, match="range"):
        Range.parse(text)


@pytest.mark.parametrize(
    "text", ["TT+, AQs+, 0.5 KJo", "66-22, A5s-A2s, KQs, KJo+", "AsAh, 0.25 7d2c", "any", "0.5 any", "none"]
)
def test_the_text_of_a_range_is_what_a_player_would_write(text):
    assert str(Range.parse(text)) == text
    assert repr(Range.parse(text)) == f"Range.parse({text!r})"


@pytest.mark.parametrize("seed", range(12))
def test_the_text_of_any_range_reads_back(seed):
    rng = random.Random(seed)
    choices = [0, 1, 1, rng.random(), rng.random() * 1e-9][: 2 + seed % 4]
    by_kind = {kind_of(hand): rng.choice(choices) for hand in ALL_HANDS}
    weights = [rng.random() if rng.random() < seed / 200 else by_kind[kind_of(hand)] for hand in ALL_HANDS]
    assert Range.parse(str(Range(weights))).weights.tolist() == weights


def test_a_range_is_a_collection_of_hands():
    found = Range.parse("TT+, AQs+, 0.5 KJo, AhJh")
    assert len(found) == len(list(found)) == 30 + 8 + 12 + 1 and not Range.parse("none")
    assert cards("Jd Kc") in found and set(cards("Kc Jd")) in found and "KcJd" in found and "AKs" in found
    assert cards("Jd Kd") not in found and "AJs" not in found
    assert [found.weight(hand) for hand in (cards("Jd Kc"), "TT", "72o", "AJs")] == [0.5, 1, 0, 0.25]
    assert {found, pickle.loads(pickle.dumps(found)), copy.deepcopy(found), Range(found.weights)} == {found}
    with pytest.raises(ValueError, match="read-only"):
        found.weights[0] = 0


def test_a_range_from_weights():
    assert Range({"AKs": 1, cards("2c 7d"): 0.5}) == Range.parse("AKs, 0.5 7d2c")
    assert Range({"AA": 8, "KK": 2}) == Range.parse("AA, 0.25 KK")
    weights = -np.zeros(1326)
    weights[ALL_HANDS.index(cards("Kh Qd"))] = 0.1
    made = Range(weights)
    weights[:] = 1
    assert made == Range.parse("0.1 KhQd")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Range("TT+"), "Range.parse('TT+')"),
        (lambda: Range([1, 2]), "each of the 1,326"),
        (lambda: Range([cards("As Ks")]), "a dict from hands to weights"),
        (lambda: Range({"AA": -1}), "that of AsAh is -1"),
        (lambda: Range({"72o": np.nan}), "nan_to_num"),
        (lambda: Range({"AK": 1, "AKs": 0.5}), "two weights"),
        (lambda: Range({"TT+": 1}), "'TT+' is not a hand"),
        (lambda: Range({ALL_CARDS[:3]: 1}), "2 cards, not 3"),
        (lambda: Range.parse(None), "needs text"),
        (lambda: Range.top("15%"), "0.15 for 15%"),
        (lambda: equity(cards("As Ks"), (), "TT+"), "give a range as `against=`"),
        (lambda: equity(cards("As Ks"), samples=1e4), "whole numbers"),
        (lambda: equity(cards("As Ks"), against=equities(cards("2c 3c 4d 9h Js"))), "not <Equities of"),
        (lambda: Range.top(15), "0.15 for 15%"),
        (lambda: Range.top(np.nan), "from 0 to 1"),
    ],
)
def test_wrong_arguments_are_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        call()


def test_the_top_of_all_hands():
    assert [str(Range.top(share)) for share in (0, 0.0001, 0.035)] == ["none", "AA", "88+, AKs"]
    tops = [set(Range.top(percent / 100)) for percent in range(101)]
    assert all(abs(len(top) - 13.26 * percent) <= 6 for percent, top in enumerate(tops))
    assert all(top <= tops[percent + 1] for percent, top in enumerate(tops[:-1]))


@pytest.mark.slow
def test_the_top_is_in_order_of_exact_equity():
    """Boards that differ only by a swap of suits give each kind of hand the same, so one stands for them all."""
    boards = Dealer(Range.parse("any"), (), ()).every_rest()
    boards, likes = np.unique(np.sort(boards.view(np.uint16).reshape(-1, 4)).view(np.int64), return_counts=True)
    halves, count = np.sum([every_hand.exact(boards[likes == n], np.full(1326, n)) for n in set(likes)], axis=0)
    shares = [halves[hands].sum() / (2 * count[hands].sum()) for hands in kinds_best_first()]
    assert shares == sorted(shares, reverse=True)
    assert (round(shares[0], 3), round(shares[-1], 3)) == (0.852, 0.323)
