import json
from collections import Counter

import pytest

from arena.cards import ALL_CARDS
from arena.errors import InputError
from arena.referee import seeds
from arena.referee.log import from_json, pack, unpack
from arena.referee.replay import mismatch_in
from arena.referee.seeds import Deals
from arena.reports.export import as_json
from tests.support.tables import play, sample


@pytest.fixture(scope="module")
def log(factories):
    return play(factories("none"), *[sample("gofish/random")] * 2, rounds=3)


def test_a_log_survives_both_encodings(log):
    assert unpack(pack(log), "x") == from_json(as_json(log), "x") == log
    assert mismatch_in(log) is None


@pytest.mark.parametrize(("game", "seats"), [("gofish", 2), ("gofish", 6), ("holdem", 2), ("holdem", 9)])
def test_a_stored_round_takes_under_a_kilobyte(factories, game, seats):
    assert len(pack(play(factories("none"), *[sample(f"{game}/random")] * seats, game=game, rounds=50))) < 50_000


@pytest.mark.parametrize(
    ("tamper", "reason"),
    [
        (lambda d: d["rounds"][1].update(payoffs=[13, 13]), "round 1: the rules give payoffs"),
        (lambda d: d.update(payoffs=[0, 0]), "the rounds add up to"),
        (lambda d: d["rounds"][0]["actions"].pop(), "round 0: the actions stop before"),
        (lambda d: d["rounds"][0]["actions"].append(["Ask", 0, 2]), "comes after the end"),
        (lambda d: d["rounds"][0]["actions"].insert(0, ["Ask", 0, 2]), "turn 0: Ask(target=0, rank=Rank.TWO) is not"),
        (lambda d: d["rounds"][2].update(deck=["As"] * 52), "round 2: the deck is not a shuffle"),
        (lambda d: d.update(planned_rounds=4), "stops after 3 of its 4 rounds"),
    ],
)
def test_a_tampered_log_is_a_mismatch(log, tamper, reason):
    document = json.loads(as_json(log))
    tamper(document)
    assert reason in mismatch_in(from_json(json.dumps(document), "x"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "upgrade Card Arena"),
        ({"rules_version": 9}, "version 9 of the rules"),
        ({"game": "chess"}, "unknown game"),
        ({"bots": ["alone"]}, "cannot be played by 1 seats"),
        ({"rounds": []}, "it has 0 rounds"),
        ({"payoffs": "none"}, "damaged"),
    ],
)
def test_a_log_that_cannot_be_read_says_why(log, change, message):
    with pytest.raises(InputError, match=message):
        from_json(json.dumps(json.loads(as_json(log)) | change), "x")


def test_shuffles_are_even():
    deals = Deals(b"key")
    counts = Counter(pair for n in range(5200) for pair in enumerate(deals.shuffle(n, 0, ALL_CARDS)[0]))
    chi_square = sum((count - 100) ** 2 / 100 for count in counts.values())
    assert len(counts) == 52 * 52
    assert chi_square == pytest.approx(52 * 51, abs=4 * 74)


def test_shuffles_made_in_bulk_are_those_made_singly(monkeypatch):
    in_bulk = [Deals(b"key").shuffle(number, 0, ALL_CARDS) for number in range(200)]
    monkeypatch.setattr(seeds, "_AHEAD", 999)
    assert in_bulk == [Deals(b"key").shuffle(number, 0, ALL_CARDS) for number in range(200)]
