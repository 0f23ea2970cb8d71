"""Online tables, over real HTTP."""

import signal
import socket

import httpx
import psutil
import pytest

from tests.support.games import AUCTION
from tests.support.runs import wait_until
from tests.support.tables import ROOT
from tests.support.web import Seat, serving, sit


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    (folder / "auction.py").write_text(AUCTION)
    flags = ("--game", folder / "auction.py", "--offer", ROOT / "bots/holdem/raiser.py")
    with serving(*flags, XDG_DATA_HOME=str(folder)) as client:
        yield client


def with_a_friend(server, *bots, **more):
    maker = sit(server, others=["person", *bots], **more)
    invite = maker.news()["invites"]["1"]
    return maker, Seat(server, server.post("/api/join", json={"invite": invite, "name": "Bob"}).json()["token"]), invite


def test_stale_doubled_out_of_turn_and_illegal_moves_are_refused(server):
    ann, bob, invite = with_a_friend(server)
    number = ann.prompt()
    assert bob.news()["prompt"] is None
    assert bob.post(prompt=number, choice=0).status_code == 409
    assert ann.post(prompt=number - 1, choice=0).status_code == 409
    assert ann.post(prompt=number, text="raise 11").json() == {
        "error": "Not allowed: it is too small. You can fold, call 5, raise 20 to 1,000 or all in."
    }
    assert ann.post(prompt=number, choice=99).status_code == 422
    assert ann.post(prompt=number, text="raise 35").status_code == 200
    assert ann.post(prompt=number, text="raise 35").status_code == 409
    bob.prompt()
    assert bob.news()["story"][-1] == "Player raises to 35"
    assert server.post("/api/join", json={"invite": invite}).status_code == 403


def test_a_guest_cannot_start_while_the_host_is_there(server):
    ann, bob, _ = with_a_friend(server, "person")
    assert bob.post("start").status_code == 404
    assert ann.post("start").status_code == 200


def test_a_friend_who_left_the_waiting_room_gets_no_record(server):
    ann, bob, _ = with_a_friend(server, "person", rounds=1)
    bob.post("leave")
    ann.post("start")
    ann.post(prompt=ann.prompt(), text="raise 50")
    assert ann.news(lambda news: news["status"] == "over")["record"]
    assert bob.news()["record"] == []


def test_a_seat_needs_its_token_and_its_own_site(server):
    ann = sit(server)
    number = ann.prompt()
    assert len(ann.headers["authorization"]) >= len("Bearer ") + 22
    for headers in ({}, {"authorization": "Bearer guess"}):
        assert server.get("/api/seat", headers=headers).status_code == 403
    for foreign in ({"origin": "http://elsewhere.example"}, {"sec-fetch-site": "same-site"}, {"origin": "null"}):
        move = server.post("/api/seat/move", json={"prompt": number, "choice": 0}, headers=ann.headers | foreign)
        table = server.post("/api/tables", json={"game": "gofish", "others": ["easy"]}, headers=foreign)
        assert (move.status_code, table.status_code) == (403, 403)
    assert ann.prompt() == number


@pytest.mark.parametrize(
    ("wish", "status"),
    [
        ({"others": [str(ROOT / "bots/holdem/caller.py")]}, 422),
        ({"game": str(ROOT / "examples/kuhn/kuhn.py")}, 422),
        ({"game": "gofish", "others": ["bot-3"]}, 422),
        ({"others": ["bot-3"]}, 201),
        ({"others": ["easy"] * 9}, 422),
        ({"options": {"stack": "1000000000"}}, 422),
        ({"rounds": 201}, 400),
        ({"name": "\x1b[2J"}, 422),
        ({"name": "x" * 3_000}, 413),
    ],
)
def test_a_browser_gets_only_what_is_offered(server, wish, status):
    assert server.post("/api/tables", json={"game": "holdem", "others": ["easy"]} | wish).status_code == status


def test_a_plug_in_gets_its_listed_and_unlisted_actions(server):
    ann = sit(server, "auction")
    prompt = ann.news(lambda news: news["prompt"])["prompt"]
    assert ([choice["label"] for choice in prompt["choices"]], prompt["typing"]) == (["Bid 0", "Bid 10"], True)
    assert ann.post(prompt=prompt["number"], text="bid 4").status_code == 200


@pytest.mark.slow
def test_one_seat_cannot_flood_the_server(server):
    ann = sit(server)
    wait_until(lambda: any(ann.post("return").status_code == 429 for _ in range(50)))
    assert sit(server).post("return").status_code == 200


@pytest.mark.slow
def test_an_absent_person_is_timed_out_and_an_idle_table_frees_its_bots(arena):
    with serving("--turn-seconds", 2, "--idle-seconds", 4) as server:
        processes = lambda: psutil.Process(server.process.pid).children(recursive=True)  # noqa: E731
        ann, bob, _ = with_a_friend(server, "easy")
        ann.post(prompt=ann.prompt(), text="call")
        news = ann.news(lambda news: news["prompt"])
        assert news["presence"] == ["here", "away", "bot"]
        assert ["fault", "Bob ran out of time, and the referee plays until they are back"] in news["story"]
        assert len(processes()) == 2
        bob.post("return")
        assert bob.news()["presence"][1] == "here"
        assert "nobody moved" in ann.news(lambda news: news["status"] == "over")["ending"]
        assert len(processes()) == 1


@pytest.mark.slow
def test_the_number_of_tables_is_limited(arena):
    with serving() as server:
        wish = {"game": "holdem", "others": ["person", *["easy"] * 7]}
        assert [server.post("/api/tables", json=wish).status_code for _ in range(29)] == [201] * 28 + [503]
        wait_until(lambda: server.post("/api/tables", json=wish).status_code == httpx.codes.TOO_MANY_REQUESTS)


@pytest.mark.slow
def test_stopping_the_server_tells_the_tables_and_keeps_their_finished_hands(arena):
    with serving() as server:
        ann = sit(server)
        ann.post(prompt=ann.prompt(), text="fold")
        version = ann.news(lambda news: news["prompt"])["version"]
        with socket.create_connection(("127.0.0.1", server.base_url.port)) as waiting:
            head = f"GET /api/seat?version={version} HTTP/1.1\r\nHost: localhost\r\n"
            waiting.sendall(f"{head}Authorization: {ann.headers['authorization']}\r\n\r\n".encode())
            ann.news()  # by now the other request has been read
            server.process.send_signal(signal.SIGINT)
            assert b"The server was stopped." in waiting.makefile("rb").read()
        assert server.process.wait() == 130
    assert [line["payoff"] for line in arena.json("record")["totals"]] == [-5]
