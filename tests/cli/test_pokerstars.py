import json
import re
from collections import Counter
from pathlib import Path

import pytest

from arena.results import store
from tests.support.counting import calls_to
from tests.support.pokerstars import chip_count, hands_in

BOTS = [f"bots/holdem/{name}.py" for name in ("tight", "random", "caller")]
STARS = ("--format", "pokerstars")


def run(arena, **keys):
    arena("run", arena.config(**{"game": "holdem", "bots": BOTS, "sets": 2, "isolation": "none"} | keys))
    return arena.json("matches", "out")


def numbers(text):
    return [int(number) for number in re.findall(r"Hand #(\d+)", text)]


def test_every_match_that_counts_is_written_with_numbers_that_lead_back_to_it(arena):
    run(arena, sets=3)
    matches = run(arena)
    text = arena("replay", "small.yaml", *STARS).stdout
    assert numbers(text) == [int(one["id"][:11], 16) * 100_000 + number for one in matches for number in range(4)]
    assert len({*numbers(text)}) == 48

    hands = iter(hands_in(text))
    for match in matches:
        won = Counter()
        for _ in range(4):
            won.update(chip_count(next(hands)))
        assert [won[name] for name in match["bots"]] == match["payoffs"]
    assert text == "".join(arena("replay", "out", match["id"], *STARS).stdout for match in matches)

    part = arena("replay", "out", "--round", 2, "--seat", 1, *STARS).stdout
    assert numbers(part) == numbers(text)[2::4]
    assert re.findall(r"Dealt to (\w+)", part) == [match["bots"][1] for match in matches]
    for flag, number in (("round", 4), ("round", -1), ("seat", 2)):
        assert f"there is no {flag} {number}" in arena.error("replay", "out", f"--{flag}", number, *STARS)


def test_a_round_is_taken_from_the_freezeouts_that_reached_it(arena):
    run(arena, rounds=30, options={"format": "freezeout", "stack": 60})
    every = numbers(arena("replay", "out", *STARS).stdout)
    last = max(number % 100_000 for number in every)
    late = numbers(arena("replay", "out", "--round", last, *STARS).stdout)
    assert late == [number for number in every if number % 100_000 == last] and len(late) < 12


def test_each_match_is_printed_before_the_next_is_read(arena, monkeypatch):
    run(arena)
    logs, tallies, read = calls_to(monkeypatch, store, "unpack"), calls_to(monkeypatch, store.Store, "counted"), []
    monkeypatch.setattr("click.echo", lambda text, nl: read.append(len(logs)))
    arena("replay", "out", *STARS)
    assert read == list(range(1, 13)) and not tallies


def test_a_lone_match_and_its_log_give_the_same_text_and_say_who_was_renamed(arena):
    Path(BOTS[0]).rename(odd := "Zoë (v2).py")
    command = ("match", odd, *BOTS[1:], "--rounds", 3, "--seed", 1, "--isolation", "none")
    result = arena(*command, *STARS)
    assert result.stdout.isascii() and len(hands_in(result.stdout)) == 3
    assert result.stderr == f"Zoë (v2) is written as {re.search(r'Seat 1: (Zoe_v2~......)', result.stdout)[1]}\n"
    assert arena("replay", arena.write("log.json", json.dumps(arena.json(*command))), *STARS).stdout == result.stdout


def test_what_cannot_be_written_is_refused(arena):
    refusal = "Go Fish cannot be written as PokerStars text; use --format json"
    assert arena.error("match", *["bots/gofish/random.py"] * 2, *STARS) == refusal
    run(arena, game="gofish", bots=["bots/gofish/random.py", "bots/gofish/greedy.py"], sets=1)
    assert arena.error("replay", "out", *STARS) == refusal

    arena.write("x.phhs", arena("match", *BOTS, "--isolation", "none", "--format", "phh").stdout)
    assert "x.phhs is PHH, and only a match can be written as PokerStars text" in arena.error(
        "replay", "x.phhs", *STARS
    )


@pytest.mark.parametrize("command", ["verify", "replay"])
@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("hands.txt", "PokerStars Zoom Hand #1:  Hold'em No Limit ($1/$2 USD)\n", "utf-8-sig"),
        ("hands", "\r\nOther Room Game #1: Table 5\r\nSeat 2: Zoë (€10)\r\n", "utf-16"),
        ("hands.phh", "PokerStars Hand #1:  Hold'em No Limit (1/2)\n", "utf-8"),
    ],
)
def test_a_card_rooms_text_is_told_to_be_phh(arena, command, name, text, encoding):
    Path(name).write_bytes(text.encode(encoding))
    assert f"{name} looks like a card room's own text, but hand histories must be PHH" in arena.error(command, name)


def test_a_config_may_mention_a_card_room(arena):
    arena.write("config.txt", f"# PokerStars Hand #1\n# Seat 1: ann\n{arena.config().read_text()}")
    assert "there are no results in out" in arena.error("verify", "config.txt")
