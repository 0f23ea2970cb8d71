"""However the server is told to stop, it ends quietly and leaves nothing behind."""

import contextlib
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.support.machine import needs_sandbox
from tests.support.runs import sets_stored, wait_until
from tests.support.tables import bot_source
from tests.support.web import ladder, serving, sit, upload

pytestmark = pytest.mark.slow
each_way = pytest.mark.parametrize(
    ("number", "whole_tree"),
    [
        (signal.SIGINT, False),
        *((number, tree) for number in (signal.SIGTERM, signal.SIGHUP) for tree in (False, True)),
    ],
)


@contextlib.contextmanager
def ending_cleanly(*arguments):
    Path("temporary").mkdir()
    with (
        open("errors", "w") as errors,
        serving(*arguments, stderr=errors, TMPDIR=str(Path("temporary").resolve())) as server,
    ):
        yield server
    assert Path("errors").read_text() == "Press Ctrl-C to stop.\n"
    assert list(Path("temporary").iterdir()) == []


def family(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def stop(server, number, whole_tree=False):
    others = family(server)
    if whole_tree:
        for process in others:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        time.sleep(0.1)  # on a busy machine, the server may be the last to hear
    server.process.send_signal(number)
    assert server.process.wait(60) == (130 if number == signal.SIGINT else 0)
    wait_until(lambda: not any(map(is_alive, others)))


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@needs_sandbox
@each_way
def test_a_stop_while_an_upload_is_checked_tells_its_sender(arena, number, whole_tree):
    enough = [
        "entries",
        "bots/gofish/random.py",
        "bots/gofish/greedy.py",
    ]  # or the ladder would say that it has too few
    config, tokens = ladder(arena, bots=enough, limits={"start_seconds": 100})
    with ending_cleanly(config, "--ladder", "--no-play") as server, ThreadPoolExecutor() as pool:
        sleeper = bot_source(top="import time; time.sleep(100) # a sleeper")
        answer = pool.submit(upload, server, tokens["ann"], sleeper)
        wait_until(lambda: any("a sleeper" in text for text in copies()))
        stop(server, number, whole_tree)
        assert answer.result().status_code == 503
        assert "You need not send it again" in answer.result().json()["error"]
    assert list(Path("entries").iterdir()) == []


def copies():
    with contextlib.suppress(FileNotFoundError):
        return [path.read_text() for path in Path("temporary").rglob("bot.py")]
    return []


@needs_sandbox
@each_way
def test_a_stop_while_the_ladder_plays_is_clean(arena, number, whole_tree):
    config, _ = ladder(arena, sets=200, rounds=1)
    arena.write("entries/slow.py", bot_source(members="def __init__(self): time.sleep(0.2)"))
    with ending_cleanly(config, "--ladder", "--no-play") as server:
        wait_until(sets_stored)
        stop(server, number, whole_tree)


@each_way
def test_a_stop_while_a_tables_bot_thinks_keeps_the_finished_hands(arena, number, whole_tree):
    thinker = bot_source("time.sleep(100 * obs.round); return obs.legal[1]")
    with ending_cleanly("--offer", arena.write("thinker.py", thinker + "\n    game = 'holdem'\n")) as server:
        ann = sit(server, others=["bot-3"])
        ann.post(prompt=ann.prompt(), text="fold")
        ann.news(lambda news: ["heading", "Round 2"] in news["story"])
        stop(server, number, whole_tree)
    assert [line["payoff"] for line in arena.json("record")["totals"]] == [-5]


WATCHED_EXIT = """
import atexit, pathlib, threading, time
from arena.site.tournament import Tournament

def count(_):
    pathlib.Path("counting").touch()
    time.sleep({seconds})

Tournament.count = count
atexit.register(lambda: pathlib.Path("threads").write_text(str(threading.active_count())))
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("seconds", [0, 100])
def test_python_never_cleans_up_under_a_thread_that_is_at_work(arena, number, seconds):
    """It would freeze the thread in the middle of an import, and then wait for the import lock."""
    config, _ = ladder(arena)
    arena.write("hooks/sitecustomize.py", WATCHED_EXIT.format(seconds=seconds))
    with serving(config, "--no-play", PYTHONPATH=str(Path("hooks").resolve())) as server:
        wait_until(Path("counting").exists)
        stop(server, number)
    assert not Path("threads").exists() or Path("threads").read_text() == "1"


def test_a_half_sent_request_does_not_spoil_a_stop(arena):
    with ending_cleanly() as server, socket.create_connection(("127.0.0.1", server.base_url.port)) as slow:
        slow.sendall(b"POST /api/join HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n")
        assert slow.recv(12) == b"HTTP/1.1 100"
        stop(server, signal.SIGINT)


def test_under_nohup_a_hangup_is_ignored(arena):
    with serving(through=["nohup"]) as server:
        ann = sit(server)
        number = ann.prompt()
        for process in (server.process, *family(server)):
            process.send_signal(signal.SIGHUP)
        assert ann.post(prompt=number, text="call").status_code == 200
        stop(server, signal.SIGINT)
