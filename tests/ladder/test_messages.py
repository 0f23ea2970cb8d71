"""What a ladder tells its authors and its organiser."""

import re
from pathlib import Path

import pytest

from arena.ladder.versions import Versions
from arena.server.contest.authors import COOKIE
from benchmarks.classroom import zipped
from tests.support.machine import needs_sandbox
from tests.support.tables import bot_source
from tests.support.web import Author, ladder, serving

BOT = bot_source().encode()
PAGE = {"accept": "text/html"}


@needs_sandbox
@pytest.mark.slow
def test_an_author_gets_no_advice_about_the_organisers_config(arena):
    config, tokens = ladder(arena)
    with serving(config, "--ladder", "--no-play") as server:
        answer = Author(server, tokens["ann"]).upload(zipped({"old/bot.py": BOT, "new/bot.py": BOT}), "two.zip")
    assert answer.status_code == 422 and "it has code in new/ and in old/" in answer.text
    assert "`bots`" not in answer.text


@needs_sandbox
@pytest.mark.slow
def test_a_message_that_cannot_be_read_is_answered_with_an_example(arena):
    config, tokens = ladder(arena)
    with serving(config, "--ladder", "--no-play") as server:
        for path, body, words in (
            ("choice", "version=1", """it is not JSON. With curl, write -d '{"version": 2}'"""),
            ("choice", '{"version": "1"}', "Expected `int`, got `str`"),
            ("trials", "", """it is empty. With curl, write -d '{"against": "NAME"}'"""),
        ):
            answer = server.post(f"/author/{path}", content=body, headers=Author(server, tokens["ann"]).headers)
            assert answer.status_code == 400 and words in answer.json()["error"]


@needs_sandbox
@pytest.mark.slow
def test_every_page_has_the_same_links(arena):
    config, _ = ladder(arena)
    with serving(config, "--ladder") as server:
        for path in ("/", "/start", "/upload", "/author/", "/play/"):
            links = re.findall(r">([\w ]+)</a>", server.get(path, headers=PAGE).text.split("<nav")[1].split("</nav")[0])
            assert links == ["Leaderboard", "Statistics", "Start", "Upload", "Your bots", "Play"]


@needs_sandbox
@pytest.mark.slow
def test_the_start_page_writes_a_list_as_people_do(arena):
    config, _ = ladder(arena, game="holdem", bots=["entries"])
    with serving(config, "--ladder", "--no-play") as server:
        assert ">5, 10<" in server.get("/start").text


@pytest.fixture
def served(arena):
    """The config of a ladder whose server has run, and in which ann has a bot."""
    config, _ = ladder(arena, sets=1, isolation="none")
    Versions(Path("out")).recover()
    Path("ann.py").write_bytes(BOT)
    assert "arena run" not in arena("submit", "ann.py", config).stdout
    return config


def test_withdrawing_from_a_ladder_needs_no_run_but_leaves_the_token(arena, served):
    said = arena("withdraw", "ann", served).stdout
    assert "arena run" not in said and f"arena token revoke ann {served}" in said


def test_after_the_deadline_a_withdrawn_author_cannot_enter_again(arena, served):
    arena.write(served, served.read_text("utf-8") + "deadline: 2020-01-01T00:00:00Z\n")
    assert "revoke" not in arena("withdraw", "ann", served).stdout


def test_the_log_has_what_the_organiser_did_beside_the_server(arena, served):
    arena("final", served, "--out", "final")
    arena("withdraw", "ann", served)
    acts = re.findall(r"INFO (ann: \w+|the final \w+)", Path("out/ladder.log").read_text("utf-8"))
    assert acts == ["ann: submitted", "the final starts", "the final stops", "ann: withdrawn"]


def test_a_tournament_that_is_no_ladder_gets_no_log(arena):
    arena("final", arena.config(sets=1, isolation="none"), "--out", "final")
    assert not Path("out/ladder.log").exists()


@needs_sandbox
@pytest.mark.parametrize("query", ["?author=ann", pytest.param("", marks=pytest.mark.slow)])
def test_a_cookie_acts_only_for_a_page_that_names_its_author(arena, query):
    config, tokens = ladder(arena)
    with serving(config, "--ladder", "--no-play") as server:
        cookie = {"cookie": f"{COOKIE}={tokens['Bö b']}"}
        for path, body in (("versions", BOT), ("choice", '{"version": 1}'), ("trials", '{"against": 1}'), ("", "")):
            answer = server.post(f"/author/{path}{query}", content=body, headers=cookie)
            assert answer.status_code == 409 and "signed in as Bö b" in answer.json()["error"]
            assert "set-cookie" not in answer.headers
        assert Author(server, tokens["Bö b"]).versions() == []
        assert server.post("/author/versions?author=Bö b", content=BOT, headers=cookie).json()["name"] == "Bö b"
