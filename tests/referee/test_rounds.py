"""Keeping the rounds of a long match, and showing one of them."""

import json
import pickle
import tracemalloc
import zlib

import click
import msgspec
import pytest
from msgspec.structs import replace

from arena.cards import ALL_CARDS
from arena.cli import showing
from arena.errors import InputError
from arena.referee.log import from_json, pack, unpack
from arena.referee.outcome import match_ending
from arena.referee.replay import mismatch_in
from arena.referee.rounds import BLOCK, payoffs_by_seat
from arena.referee.seeds import Deals
from arena.reports.commentary import narrate
from arena.reports.export import as_json
from arena.results.targets import read_log
from arena.site.frames import CHUNK, chunks
from tests.support.counting import calls_to, memory
from tests.support.tables import play, sample

LENGTH = 2 * BLOCK + 7
ENCODINGS = {
    "stored": lambda log: unpack(pack(log), "x"),
    "stored by the release": lambda log: unpack(zlib.compress(msgspec.msgpack.encode(as_a_list(log))), "x"),
    "exported": lambda log: from_json(as_json(log), "x"),
}


def as_a_list(log):
    return replace(log, rounds=list(log.rounds))


@pytest.fixture(scope="module", params=["cash", "freezeout"])
def log(request, factories):
    bots, options = [sample("holdem/caller")] * 3, {"format": request.param, "stack": 5_000}
    played = play(factories("none"), *bots, game="holdem", rounds=LENGTH, options=options)
    assert len(played.rounds) == LENGTH
    return played


@pytest.fixture(scope="module")
def whole_text(log):
    return "\n".join(narrate(log, None, None)).split("\n\n")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_long_log_survives_its_encoding(log, encoding):
    assert as_json(ENCODINGS[encoding](log)) == as_json(log)


def test_blocks_made_during_play_are_those_made_from_all_the_rounds(log):
    assert pack(log) == pack(as_a_list(log))
    assert log == as_a_list(log) == unpack(pack(log), "x")
    assert pickle.loads(pickle.dumps(log)) == log
    assert log != replace(log, rounds=[*log.rounds[1:], log.rounds[0]])


def test_a_long_match_holds_its_earlier_rounds_compressed(factories):
    bots, factory = [sample("holdem/caller")] * 2, factories("none")
    tracemalloc.start()
    try:
        played = play(factory, *bots, game="holdem", rounds=4 * BLOCK + 1)
        packed, held = len(pack(played)), tracemalloc.get_traced_memory()[0]
        del played
        held -= tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert packed < held < 1.5 * packed


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_round_alone_reads_as_it_does_in_the_whole_match(log, whole_text, encoding):
    read = ENCODINGS[encoding](log)
    for number in (0, BLOCK - 1, BLOCK, LENGTH - 1):
        assert "\n".join(narrate(read, number, None)).split("\n\n")[1] == whole_text[1 + number]


def test_a_late_piece_of_a_replay_page_starts_from_the_right_score(log):
    (piece,) = chunks(unpack(pack(log), "x"), LENGTH // CHUNK)
    last = piece["rounds"][-1]
    scores = [before + won for before, won in zip(last["before"], last["ending"]["payoffs"], strict=True)]
    assert scores == match_ending(log).scores


def with_a_broken_round(log, number):
    document = json.loads(as_json(log))
    document["rounds"][number]["deck"] = 7
    return json.dumps(document)


@pytest.mark.parametrize("form", ["text", "json", "phh"])
def test_an_early_round_is_shown_without_decoding_the_later_ones(arena, log, form):
    path = arena.write("log.json", with_a_broken_round(log, 6))
    assert arena("replay", path, "--round", 5, "--seat", 0, "--format", form).stdout


def test_a_broken_round_is_named_when_it_is_reached(log):
    with pytest.raises(InputError, match="x is damaged: round 6"):
        mismatch_in(from_json(with_a_broken_round(log, 6), "x"))


def test_any_flip_in_a_long_stored_log_is_named(log):
    packed = pack(log)
    for place in (*range(12), *range(12, len(packed), 499)):
        with pytest.raises(InputError, match="damaged"):
            unpack(packed[:place] + bytes([packed[place] ^ 1]) + packed[place + 1 :], "x")


def test_a_long_match_keeps_few_shuffles_and_makes_the_same_ones_again(monkeypatch):
    monkeypatch.setattr("arena.referee.seeds._MOST_KEPT", BLOCK)
    deals = Deals(b"key", 100_000)

    def peak(rounds):
        with memory() as used:
            for number in range(rounds):
                deals.shuffle(number, 0, ALL_CARDS)
        return used.peak

    assert peak(8 * BLOCK) < 1.5 * peak(2 * BLOCK)
    for place in [(0, 0), (0, 1), (BLOCK - 1, 0), (BLOCK, 0), (BLOCK, 2), (7 * BLOCK + 3, 0), (0, 0)]:
        assert deals.shuffle(*place, ALL_CARDS) == Deals(b"key").shuffle(*place, ALL_CARDS)


@pytest.mark.parametrize("form", ["json", "phh"])
def test_a_long_match_is_printed_piece_by_piece(log, monkeypatch, form):
    printed = []
    monkeypatch.setattr(click, "echo", lambda text, nl: printed.append(len(text)))
    monkeypatch.setattr(showing, "_PIECES", 100, raising=False)
    showing.print_match(log, form)
    assert max(printed) < sum(printed) / 5


def test_a_payoff_that_no_game_gives_is_a_mismatch(log):
    document = json.loads(as_json(log))
    document["rounds"][9]["payoffs"][0] = 2**63
    read = from_json(json.dumps(document), "x")
    assert payoffs_by_seat(read.rounds)[0][9] == 2**63 and "round 9" in mismatch_in(read)


def test_jumping_between_blocks_opens_each_only_once(log, monkeypatch):
    read = unpack(pack(log), "x").rounds
    opened = calls_to(monkeypatch, zlib, "decompress")
    assert [read[number] for number in (LENGTH - 1, 0) * 5] == [log.rounds[-1], read[0]] * 5
    assert len(opened) == 2


def test_an_exported_log_is_held_only_once(log, tmp_path, monkeypatch):
    (path := tmp_path / "log.json").write_text(as_json(log))
    monkeypatch.setattr("arena.referee.log.MAX_BYTES", size := path.stat().st_size)
    read_log(path, [])
    with memory() as used:
        read_log(path, [])
    assert used.peak < 1.5 * size
