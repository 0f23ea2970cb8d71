"""Clients that are silent or slow, against a server with an ordinary limit of open files."""

import contextlib
import resource
import socket
import time
from pathlib import Path

import pytest

from tests.support.machine import needs_sandbox
from tests.support.runs import wait_until
from tests.support.tables import bot_source
from tests.support.web import ladder, serving, sit

FEW_FILES = ("sh", "-c", 'ulimit -n 1024 && exec "$@"', "sh")
HALF_A_HEADER = "GET / HTTP/1.1\r\nHost: localhost\r\nX-Slow: "
# Each visitor has an address of its own, as a proxy reports it, so that no rate limit answers the request early.
HALF_A_BODY = "POST /api/join HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: visitor{}\r\nContent-Length: 2000\r\n\r\n"
AFTER_AN_ANSWER = "GET /api/version HTTP/1.1\r\nHost: localhost\r\n\r\nGET /"

pytestmark = pytest.mark.slow


@pytest.fixture
def connect():
    """Opens a connection to a server and sends it some text."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2_048), limits[1]))
    with contextlib.ExitStack() as stack:

        def open_one(server, text):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", server.base_url.port), 60))
            with contextlib.suppress(ConnectionError):
                connection.sendall(text.encode())
            return connection

        yield open_one
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def is_dropped(connection, dribble=b""):
    connection.setblocking(False)
    try:
        connection.send(dribble)
        return not connection.recv(65_536)
    except BlockingIOError:
        return False
    except ConnectionError:
        return True
    finally:
        connection.settimeout(60)


def request(line, token, more=""):
    return f"{line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n{more}\r\n"


@pytest.mark.parametrize("text", ["", HALF_A_HEADER, HALF_A_BODY, AFTER_AN_ANSWER], ids=range(4))
def test_others_are_served_while_a_thousand_connections_stall(arena, connect, text):
    with open("errors", "w") as errors, serving(through=FEW_FILES, stderr=errors) as server:
        for number in range(1_100):
            connect(server, text.format(number))
        assert server.get("/play/").status_code == 200
        ann = sit(server)
        assert ann.post(prompt=ann.prompt(), text="call").status_code == 200
    assert Path("errors").read_text() == "Press Ctrl-C to stop.\n"


def test_silent_and_dribbling_connections_are_dropped(arena, connect):
    with serving() as server:
        silent = connect(server, "")
        slow = [connect(server, text.format(0)) for text in (HALF_A_HEADER, HALF_A_BODY, AFTER_AN_ANSWER)]

        def all_dropped():
            time.sleep(0.2)
            return all([is_dropped(silent), *(is_dropped(connection, b"x") for connection in slow)])

        wait_until(all_dropped)


@needs_sandbox
def test_a_long_poll_and_a_slow_upload_outlast_stalled_connections(arena, connect):
    config, tokens = ladder(arena)
    bot = bot_source()
    with serving(config, "--ladder", through=FEW_FILES) as server:
        ann = sit(server)
        news = ann.news(lambda news: news["prompt"])
        poll = connect(server, request(f"GET /api/seat?version={news['version']}", ann.token))
        more = f"Content-Length: {len(bot)}\r\nExpect: 100-continue\r\n"
        sending = connect(server, request("POST /upload", tokens["ann"], more))
        assert sending.recv(100).startswith(b"HTTP/1.1 100")
        sending.sendall(bot[:10].encode())

        stalled = [connect(server, HALF_A_BODY.format(number)) for number in range(1_100)]
        wait_until(lambda: is_dropped(stalled[-1]))

        sending.sendall(bot[10:].encode())
        ann.post(prompt=news["prompt"]["number"], text="call")
        assert [connection.recv(12) for connection in (poll, sending)] == [b"HTTP/1.1 200"] * 2
