"""The example bot, against a chat-completions server on the loopback address."""

import itertools
import json
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from arena.config.config_file import read_config
from tests.support.machine import needs_sandbox
from tests.support.tables import ROOT

pytestmark = needs_sandbox
KEY = "sk-a-key-for-this-test"


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"key": self.headers["Authorization"]})
        self.server.wait()
        replies = self.server.replies
        content = replies[min(len(body["messages"]) // 2, len(replies)) - 1]
        self.send_response(self.server.status)
        self.end_headers()
        choice = {"message": {"content": content}, "finish_reason": self.server.finish_reason}
        self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """It gives its `replies` to the first, second and further tries of each turn."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as model:
        model.requests, model.replies = [], ["My cards are poor.\n\n**Move: fold**"]
        model.status, model.finish_reason, model.wait = 200, "stop", lambda: None
        threading.Thread(target=model.serve_forever, args=(0.01,)).start()
        yield model
        model.shutdown()


@pytest.fixture
def config(arena, server, monkeypatch):
    """The example's own config, shortened, and pointed at the server."""
    monkeypatch.setenv("CHAT_API_KEY", f"{KEY}\n")
    path = Path(shutil.copytree(ROOT / "examples/language_model", "examples/language_model"), "chat.yaml")
    change(path, ":8080/", f":{server.server_port}/")
    change(path, "rounds: 10\nsets: 5", "rounds: 2\nsets: 1")
    return path


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def match(arena, config):
    """One round, in which the model is first to act."""
    return arena.json("match", "chat", "bots/holdem/caller.py", "--config", config, "--rounds", 1)


def test_the_model_is_asked_and_its_reasoning_is_kept(arena, config, server):
    log = match(arena, config)
    assert log["faults"] == []
    assert "Round 0: My cards are poor." in json.dumps(log)
    assert "You are Seat 0" in server.requests[0]["messages"][1]["content"]


def test_a_bad_reply_is_sent_back_with_the_reason(arena, config, server):
    server.replies = ["Move: check", "Move: fold"]
    assert match(arena, config)["faults"] == []
    reply, objection = (message["content"] for message in server.requests[1]["messages"][2:])
    assert reply == "Move: check"
    assert "'check' is not one of your moves now" in objection


@pytest.mark.parametrize(("reply", "finish_reason"), [("Hm.", "stop"), (None, "stop"), ("Move: raise 50", "length")])
def test_three_bad_replies_are_a_fault(arena, config, server, reply, finish_reason):
    server.replies, server.finish_reason = [reply], finish_reason
    (fault,) = match(arena, config)["faults"]
    assert "no legal move in 3 tries" in fault["message"]
    assert len(server.requests) == 3


def test_a_server_that_is_down_is_a_fault_that_names_it(arena, config, server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # held, so that nothing else can be listening there
        port = closed.getsockname()[1]
        change(config, f":{server.server_port}/", f":{port}/")
        (fault,) = match(arena, config)["faults"]
    assert fault["seat"] == 0
    assert f"no reply from http://127.0.0.1:{port}/v1/chat/completions" in fault["message"]


@pytest.mark.slow
@pytest.mark.parametrize("status", [200, 401])
def test_the_key_reaches_the_server_and_is_never_stored(arena, config, server, status):
    server.status = status
    output = arena("run", config).output
    assert {request["key"] for request in server.requests} == {f"Bearer {KEY}"}
    out = read_config(config).out
    logs = [arena("replay", out, one["id"], "--format", "json").output for one in arena.json("matches", out)]
    assert KEY not in "".join([output, *logs])
    assert not any(KEY.encode() in path.read_bytes() for path in out.rglob("*") if path.is_file())


@pytest.mark.slow
def test_the_moves_of_a_batch_are_asked_for_together(arena, config, server, monkeypatch):
    """After the first set, which is played alone, the server answers nobody until two wait."""
    # Each set draws its own seats. If the model were first to act in just one match, it would rightly be asked alone.
    monkeypatch.setattr("arena.tournament.rotations.seatings", lambda deal_key, seats: [[0, 1], [1, 0]])
    change(config, "rounds: 2\nsets: 1", "rounds: 1\nsets: 4")
    change(config, "  - ../../bots/holdem/tight.py\n", "")
    fourth, calls, had_company = threading.Event(), itertools.count(1), []

    def wait():
        if (call := next(calls)) == 3:
            had_company.append(fourth.wait(30))
        elif call == 4:
            fourth.set()

    server.wait = wait
    server.replies = ["Move: fold"]
    assert not any(row["faults"] for row in arena.json("run", config, "--workers", 1)["bots"])
    out = read_config(config).out
    logs = [arena.json("replay", out, one["id"]) for one in arena.json("matches", out)]
    assert had_company == [True] and [json.dumps(log).count("Round 0: Move: fold") for log in logs] == [1] * 8


def test_an_opponent_stays_in_the_sandbox_and_has_no_key(arena, config, server):
    rival = shutil.copy(config.with_name("chat.py"), "rival.py")
    change(Path(rival), ":8080/", f":{server.server_port}/")
    change(Path(rival), "        url = self", '        assert "CHAT_API_KEY" not in os.environ\n        url = self')
    (fault,) = arena.json("match", rival, "chat", "--config", config, "--rounds", 1)["faults"]
    assert (fault["seat"], "not permitted" in fault["message"] or "denied" in fault["message"]) == (0, True)
