"""An upload that has arrived counts, however the server stops during its check."""

import contextlib
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from arena.ladder.versions import Versions
from tests.support.machine import needs_sandbox
from tests.support.runs import wait_until
from tests.support.tables import bot_source
from tests.support.web import authors, ladder, playing, serving

pytestmark = [needs_sandbox, pytest.mark.slow]
FIRST, LAST = bot_source().encode(), bot_source("return obs.legal[-1]").encode()
GATED = bot_source(members="def __init__(self): time.sleep(900 * (self.limits.start_seconds == 1000))").encode()
"""Its check does not end while the config allows 1,000 s to load."""


@pytest.fixture
def contest(arena):
    return ladder(arena, limits={"start_seconds": 1000}, deadline="2999-01-01T00:00:00Z")


def open_the_gate(config):
    config.write_text(config.read_text().replace("1000", "20"))


def pass_the_deadline(config):
    config.write_text(config.read_text().replace("2999", "2020"))


@contextlib.contextmanager
def sending(author, *sources, stop=signal.SIGKILL):
    """The uploads arrive in this order, and the server stops when the block ends. Gives the answers to come."""
    with ThreadPoolExecutor() as pool:
        try:
            answers, before = [], len(author.versions())
            for source in sources:
                answers.append(pool.submit(author.upload, source))
                wait_until(lambda: len(author.versions()) == before + len(answers))
            yield answers
        finally:
            author.server.process.send_signal(stop)
            author.server.process.wait()


def logged(words):
    return Path("out/ladder.log").read_text().count(words)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT], ids=lambda number: number.name)
def test_an_upload_from_before_the_deadline_is_checked_again_after_it_and_counts(arena, contest, stop):
    config, _ = contest
    with authors(*contest) as (ann, _):
        ann.upload(FIRST).raise_for_status()
        with sending(ann, GATED, stop=stop) as (answer,):
            pass
    pass_the_deadline(config)
    open_the_gate(config)
    assert "an upload by ann is still being checked" in arena.error("final", config, "--out", "final")
    with authors(*contest) as (ann, _):
        ann.await_states("replaced", "ranked")
        assert playing() == GATED and ann.upload(LAST).status_code == 403
    assert logged("ann: version 2 is checked again") == logged("ann: version 2 accepted") == 1
    assert {row["name"] for row in arena.json("final", config, "--out", "final")["bots"]} == {"ann", "random"}
    if stop != signal.SIGKILL:
        assert (answer.result().status_code, answer.result().json()["version"]) == (503, 2)
        assert "You need not send it again" in answer.result().json()["error"]
        assert not logged("refused (503)")


def test_uploads_keep_their_order_and_their_verdicts_across_a_restart(contest):
    with authors(*contest) as (ann, _), sending(ann, GATED, FIRST, b"def (\n", bot_source("return None").encode()):
        pass
    open_the_gate(contest[0])
    with authors(*contest) as (ann, _):
        ann.upload(LAST).raise_for_status()
        ann.await_states("replaced", "replaced", "refused", "held back", "ranked")
        assert playing() == LAST
    assert logged("ann: version 3 refused: It does not load") == 1


def test_a_crash_just_after_an_upload_took_its_place_makes_no_second_version(contest):
    with authors(*contest) as (ann, _):
        ann.upload(FIRST).raise_for_status()
    versions = Versions(Path("out"))
    versions.save(versions.of("ann")[0]._replace(state="checking", entrant="", turn=0, report=""))
    with authors(*contest) as (ann, _):
        wait_until(lambda: logged("ann: version 1 accepted") == 2)
        ann.await_states("ranked")
        assert "No problems" in ann.versions()[0]["report"]


def test_a_choice_that_came_after_an_upload_still_stands_after_a_restart(contest):
    with authors(*contest) as (ann, _):
        for source in (FIRST, LAST):
            ann.upload(source).raise_for_status()
        with sending(ann, GATED):
            ann.post("choice", version=1).raise_for_status()
    pass_the_deadline(contest[0])
    open_the_gate(contest[0])
    with authors(*contest) as (ann, _):
        ann.await_states("ranked", "replaced", "replaced")
        assert playing() == FIRST


@pytest.mark.parametrize("command", ["token revoke", "token issue", "withdraw"])
def test_an_upload_that_waits_does_not_undo_what_the_organiser_did(arena, contest, command):
    config, _ = contest
    with authors(*contest) as (ann, _):
        ann.upload(FIRST).raise_for_status()
        with sending(ann, GATED):
            pass
    arena(*command.split(), "ann", config)
    assert arena.json("final", arena.config("both.yaml", seed=None), "--out", "final", "--minutes", 1e-9)
    open_the_gate(config)
    with authors(config, {"ann": arena.json("token", "issue", "ann", config)[0]["token"]}) as (ann,):
        assert ann.states()[1] == "refused"
        assert ("withdrew" if command == "withdraw" else "revoked or replaced") in ann.versions()[1]["report"]


def test_an_upload_that_is_under_every_crash_is_refused_in_the_end_and_the_next_one_counts(contest):
    config, _ = contest
    with authors(*contest) as (ann, _):
        ann.upload(FIRST).raise_for_status()
        with sending(ann, GATED, LAST):
            pass
    for count, stop in enumerate([signal.SIGTERM] * 3 + [signal.SIGKILL] * 3, 1):  # a clean stop does not count
        with serving(config, "--ladder", "--no-play") as server:
            wait_until(lambda: logged("ann: version 2 is checked again") == count)  # noqa: B023
            server.process.send_signal(stop)
    with authors(*contest) as (ann, _):
        ann.await_states("replaced", "refused", "ranked")
        assert "The server went down 3 times" in ann.versions()[1]["report"] and playing() == LAST
    assert sorted(path.name for path in Path("out/uploads/ann").iterdir()) == ["1", "2", "3"]
