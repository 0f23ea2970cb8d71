"""Whatever comes in, the outcome is a value, a fault or a clear error."""

import contextlib
import copy
import json
import random
import re
import sqlite3
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.config.config_file import read_config
from arena.config.samples import sample_files
from arena.errors import InputError
from arena.games import BUILT_IN, find_game
from arena.games.core.base import IllegalAction
from arena.games.core.notation import BadHistory, Unsupported
from arena.games.poker.phh import Phh
from arena.referee.log import from_json, pack, unpack
from arena.referee.replay import Mismatch, replay
from arena.reports.commentary import narrate
from arena.reports.export import as_json
from arena.reports.histories import narrate_history
from arena.runtime.faults import BotFault
from arena.runtime.python.wire import PythonRuntime
from tests.support.tables import bot, bot_source, play, sample

ODD_VALUES = [None, True, -1, 0, 1, 7, 10**30, 0.5, "", "As", "\x1b[2J", [], [[]], ["Fold"], ["RaiseTo", -5], {}]
ODD_TEXT = [*"[]{}'\"#:,.=-*&!|?\n\t 019", "1e999", "inf", "nan", "\0", "é", "p9", "sm", "????", "9" * 5000]
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")

atoms = st.sampled_from(["Ask", "RaiseTo", "Fold", "_failed", "_ready", "error", "timeout"]) | st.integers(-2, 20)
atoms |= st.none() | st.floats() | st.text(max_size=3) | st.integers(-(2**63), 2**64 - 1)
messages = st.recursive(atoms, lambda inner: st.lists(inner, max_size=4), max_leaves=6).map(msgspec.msgpack.encode)


@pytest.mark.slow
@settings(max_examples=1000)
@given(st.sampled_from(BUILT_IN), messages | st.binary(max_size=12) | st.just(b"\x92\xa4Fold" + b"\x91" * 30_000))
def test_messages_from_a_bot(name, body):
    game = find_game(name)
    state = game.start(game.options_type(), 2, lambda cards: cards[::5] + cards, None)
    told = len(state.seen(None))
    try:
        (answer,) = PythonRuntime(game.action_types, 64).answers(bytes(4) + body, [state.observe()])
        if isinstance(answer, BotFault):
            raise answer
        state.apply(answer)
    except (BotFault, IllegalAction):
        assert len(state.seen(None)) == told
    else:
        assert len(state.seen(None)) > told


def mangled_text(rng, text):
    for _ in range(rng.randint(1, 3)):
        start, other = rng.randrange(len(text)), rng.randrange(len(text))
        new = rng.choice([rng.choice(ODD_TEXT), "", text[other : other + rng.randrange(14)]])
        text = text[:start] + new + text[start + rng.choice([0, 1, 1, 9]) :]
    return text


def mangled_document(rng, document):
    holder = document = copy.deepcopy(document)
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.8):
            break
        holder = holder[key]
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = rng.choice(ODD_VALUES)
    return document


@pytest.mark.slow
@pytest.mark.parametrize("game", BUILT_IN)
def test_logs(factories, game):
    log, rng, outcomes = (
        play(factories("none"), sample(f"{game}/random"), bot("assert obs.round"), game=game),
        random.Random(1),
        set(),
    )
    text = as_json(log)
    for number in range(1500):
        changed = mangled_text(rng, text) if number % 3 == 0 else json.dumps(mangled_document(rng, json.loads(text)))
        try:
            read = from_json(changed, "x")
            assert not CONTROLS.search("".join(narrate(read, None, None)))
            outcomes.add(bool(json.loads(as_json(read, 0, 1))))
        except (InputError, Mismatch) as error:
            outcomes.add(type(error))
    assert outcomes == {True, InputError, Mismatch}

    for place in range(0, len(pack(log)), 7):
        damaged = bytearray(pack(log))
        damaged[place] ^= 0x10
        with contextlib.suppress(InputError):
            assert unpack(bytes(damaged), "x") == log


@pytest.mark.slow
def test_phh(factories):
    bots = [sample(f"holdem/{name}") for name in ("tight", "caller", "random")]
    log, rng, outcomes = play(factories("none"), *bots, game="holdem", rounds=12), random.Random(1), set()
    hands = ["\n".join(Phh(find_game("holdem").variant).write(log.id, [hand], log.bots, None)) for hand in replay(log)]
    for number in range(6000):
        text = rng.choice(hands)
        if number % 2:
            text = mangled_text(rng, text)
        else:  # whole values, so that it stays TOML
            words = list(re.finditer(r'"[^"]*"|\b\d+\b', text))
            old, new = (
                rng.choice(words),
                rng.choice([rng.choice(words)[0]] * 9 + ['"p1 sm"', '"p2 sm ????"', *ODD_TEXT[-9:]]),
            )
            text = text[: old.start()] + new + text[old.end() :]
        try:
            for entry in Phh(find_game("holdem").variant).read(text, "x"):
                outcomes.add(bool(narrate_history("x", entry.read(), None)))
        except (InputError, BadHistory, Unsupported) as error:
            outcomes.add(type(error))
    assert outcomes == {True, InputError, BadHistory, Unsupported}


@pytest.mark.slow
def test_configs(tmp_path):
    clean = re.sub(r"#.*", "", sample_files()["configs/holdem.yaml"]) + "limits: {move_seconds: 1}\nseed: 5\n"
    rng, outcomes = random.Random(1), set()
    for _ in range(1000):
        (tmp_path / "c.yaml").write_text(mangled_text(rng, re.sub(r" +\n", "\n", clean)), "utf-8")
        try:
            outcomes.add(bool(read_config(tmp_path / "c.yaml")))
        except InputError as error:
            outcomes.add(False)
            assert "c.yaml" in str(error)
    assert outcomes == {True, False}


@pytest.mark.slow
def test_a_damaged_database_is_named_and_left_as_it_is(arena):
    config = arena.config(rounds=3, sets=3, isolation="none")
    board, path, rng = arena.json("run", config), Path("out/results.db"), random.Random(1)
    whole = path.read_bytes()
    for damaged in (whole[: len(whole) // 2], b"not a database" * 999, whole[:4096] + bytes(len(whole) - 4096)):
        path.write_bytes(damaged)
        for command in ("run", "leaderboard", "matches", "replay", "verify"):
            assert "results.db is damaged" in arena.error(command, config)
        assert path.read_bytes() == damaged

    # Smaller damage either goes unused, or is found by verify. It never changes a result unnoticed.
    for _ in range(60):
        start = rng.randrange(100, len(whole) - 64)
        path.write_bytes(damaged := whole[:start] + rng.randbytes(64) + whole[start + 64 :])
        checked, shown = (
            arena(command, "out", "--format", "json", status=None) for command in ("verify", "leaderboard")
        )
        assert checked.exit_code or json.loads(shown.stdout)["bots"] == board["bots"]
        assert not checked.exit_code or "damaged" in checked.output
        assert path.read_bytes() == damaged


@pytest.mark.slow
def test_a_bots_text_cannot_steer_the_terminal(arena):
    evil = "\x1b]0;x\x07\x9b2J\r\u202e"
    source = bot_source(f"print({evil!r})\nraise ValueError({evil!r})", members="game = 'gofish'")
    mine = arena.write(f"bots/gofish/a{evil}.py", source)
    arena.write(f"bots/gofish/b{evil}.py", f"raise ValueError({evil!r})")
    config = arena.config()
    results = [arena("run", config), arena("matches", config, "--faults"), arena("replay", config)]
    results += [arena("leaderboard", config, "--format", form) for form in ("csv", "markdown", "json")]
    results += [arena("match", mine, mine, "--format", form) for form in ("text", "json")]
    results += [arena("submit", f"bots/gofish/b{evil}.py", status=2), arena("withdraw", mine.stem, config)]
    for text in (*(result.output for result in results), Path("out/leaderboard.md").read_bytes().decode()):
        assert not CONTROLS.search(text)
        assert "1b" in text


@pytest.mark.parametrize(
    "harm",
    ["DELETE FROM bot_paths", "DELETE FROM contents", "DROP TABLE matches", "DELETE FROM matches WHERE rowid = 1"],
)
def test_missing_parts_of_a_store_are_damage(arena, harm):
    arena("run", arena.config(isolation="none"))
    with contextlib.closing(sqlite3.connect("out/results.db")) as database, database:
        database.execute(harm)
    result = arena("verify", "out", status=None)
    assert result.exit_code
    assert "damaged" in result.output
