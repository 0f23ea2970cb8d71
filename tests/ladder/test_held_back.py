"""An upload that fails its check does not replace a working bot."""

import re
from pathlib import Path

import pytest

from benchmarks.classroom import zipped
from tests.support.machine import needs_sandbox
from tests.support.programs import script
from tests.support.tables import bot_source
from tests.support.web import authors, ladder, playing

pytestmark = [needs_sandbox, pytest.mark.slow]
GOOD, RAISER = bot_source().encode(), bot_source("raise ValueError('no')").encode()
FLAKY = bot_source(members="def __init__(self): assert self.limits.match_seconds == 1e6").encode()
"""It loads only in a check, which relaxes that limit."""
COUNTED = "self.turns = getattr(self, 'turns', 0) + 1\n"
MOST = r"It failed its check, with (\d+) faults in \1 rounds\."
BROKEN = {
    "raises": (RAISER, MOST),
    "loops": (bot_source("while True: pass").encode(), MOST),
    "sleeps": (bot_source("time.sleep(900)").encode(), MOST),
    "exits": (bot_source("os._exit(1)").encode(), MOST),
    "grows": (bot_source("self.all = b'x' * 2**31").encode(), MOST),
    "raises later": (bot_source(COUNTED + "assert self.turns % 3").encode(), MOST),
    "loops later": (bot_source("while obs.round == 1: pass").encode(), "It failed its check: it kept"),
    "a program": (zipped(script(on_turn="print(-1)").files), MOST),
}


@pytest.mark.parametrize("kind", BROKEN)
def test_the_working_bot_plays_on_when_an_upload_fails_its_check(arena, kind):
    source, reason = BROKEN[kind]
    with authors(*ladder(arena, limits={"move_seconds": 0.3})) as (ann, _):
        ann.upload(GOOD).raise_for_status()
        answer = ann.upload(source).raise_for_status().json()
        assert playing() == GOOD
        assert (answer["version"], answer["chosen"], bool(answer["problems"])) == (2, False, True)
        assert re.match(reason, answer["next"]) and "version 1 stays chosen" in answer["next"]
        ann.await_states("ranked", "held back")
        assert re.match(reason, ann.versions()[1]["report"]) and ann.get("versions/2").content == source
    assert re.search(f"ann: version 2 held back, with digest \\w+\\. {reason}", Path("out/ladder.log").read_text())


def test_a_bot_that_is_too_slow_to_finish_a_match_is_held_back(arena):
    thinker = bot_source("end = time.process_time() + 0.01\nwhile time.process_time() < end: pass")
    with authors(*ladder(arena, rounds=200, limits={"match_seconds": 5})) as (ann, _):
        ann.upload(GOOD).raise_for_status()
        assert "too slow to finish a match" in ann.upload(thinker.encode()).json()["next"]
        assert playing() == GOOD


@pytest.mark.parametrize(
    ("act", "limits", "reason"),
    [
        ("assert obs.round % 5", None, "at that rate it forfeits its matches"),
        ("time.sleep(0.02)", {"match_seconds": 0.5}, "too slow to finish a match"),
    ],
)
def test_a_bot_that_would_forfeit_its_matches_is_held_back(arena, act, limits, reason):
    keys = {"game": "holdem", "bots": ["entries", "bots/holdem/caller.py"], "rounds": 100, "sets": 1, "limits": limits}
    with authors(*ladder(arena, **keys)) as (ann, _):
        ann.upload(GOOD).raise_for_status()
        assert reason in ann.upload(bot_source(act).encode()).json()["next"]
        assert playing() == GOOD


def test_a_few_faults_are_only_a_warning(arena):
    sloppy = bot_source(COUNTED + "assert self.turns != 5").encode()
    with authors(*ladder(arena)) as (ann, _):
        ann.upload(GOOD).raise_for_status()
        answer = ann.upload(sloppy).json()
        assert answer["chosen"] and answer["problems"] and playing() == sloppy


def test_a_held_back_version_outlasts_a_restart_and_plays_once_its_author_chooses_it(arena):
    config, tokens = ladder(arena)
    with authors(config, tokens) as (ann, _):
        for source in (GOOD, RAISER):
            ann.upload(source).raise_for_status()
    with authors(config, tokens) as (ann, _):
        ann.await_states("ranked", "held back")
        assert ann.post("trials", version=2, against=1).json()["faults"] > 0
        ann.post("choice", version=2).raise_for_status()
        ann.await_states("replaced", "ranked")
        assert playing() == RAISER


def test_with_no_working_bot_to_protect_the_newest_upload_plays(arena):
    config, tokens = ladder(arena)
    with authors(config, tokens) as (ann, bob):
        first = ann.upload(RAISER).json()
        assert first["chosen"] and "It is chosen anyway, because it replaces no working bot" in first["next"]
        bob.upload(FLAKY).raise_for_status()
        bob.await_states("refused")
        assert bob.upload(RAISER).json()["chosen"]
    with authors(config, tokens) as (ann, _):
        assert ann.upload(RAISER + b"# again").json()["chosen"]
        ann.await_states("replaced", "ranked")


def test_a_held_back_version_is_never_put_back_and_a_working_one_goes_first(arena):
    with authors(*ladder(arena)) as (ann, _):
        for source in (GOOD, RAISER, RAISER + b"# again"):
            ann.upload(source).raise_for_status()
        ann.post("choice", version=2).raise_for_status()
        ann.upload(FLAKY).raise_for_status()
        ann.await_states("ranked", "replaced", "held back", "refused")
        Path("out/uploads/ann/1").unlink()
        ann.upload(FLAKY).raise_for_status()
        ann.await_states("replaced", "ranked", "held back", "refused", "refused")
