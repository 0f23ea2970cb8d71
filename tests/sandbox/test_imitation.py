"""Without the sandbox, `arena check` finds what it would find in it."""

import os
import tempfile
from pathlib import Path

import pytest

from arena import Player
from arena.api import check
from tests.support.machine import needs_sandbox
from tests.support.tables import bot_source

MODULES = ("asyncio", "multiprocessing", "pathlib", "shutil", "socket", "sqlite3", "subprocess", "tempfile")
REFUSED = {
    "a file in its folder": "open('notes.txt', 'w')",
    "a file elsewhere": "pathlib.Path('{decoy}.new').write_text('x')",
    "appending": "open('data.txt', 'a')",
    "a folder": "os.mkdir('logs')",
    "deleting": "os.remove('{decoy}')",
    "renaming": "os.rename('data.txt', 'other.txt')",
    "a new database": "sqlite3.connect('notes.db').execute('CREATE TABLE t (x)')",
    "reading elsewhere": "open('{decoy}').read()",
    "listing elsewhere": "os.listdir(os.path.dirname('{decoy}'))",
    "a socket": "socket.socket()",
    "a process": "subprocess.run([sys.executable, '-c', ''])",
    "a fork": "os.fork() or os._exit(0)",
    "a spawned process": "multiprocessing.get_context('spawn').Process(target=int).start()",
    "in a thread": "from concurrent.futures import ThreadPoolExecutor as P; P().submit(open, 'x', 'w').result()",
}
ALLOWED = """
if not hasattr(self, "done"):
    self.done = open("data.txt").read(), os.listdir("."), asyncio.run(asyncio.sleep(0)), open(os.devnull, "w")
    with tempfile.TemporaryDirectory() as folder:
        os.makedirs(os.path.join(folder, "a/b"))
        os.rename(shutil.copy("data.txt", folder), os.path.join(folder, "a/b/c"))
        sqlite3.connect(os.path.join(folder, "notes.db")).execute("CREATE TABLE t (x)")
    pathlib.Path.home().joinpath("cache").write_text("x")
    sqlite3.connect(":memory:")
    import numpy, zoneinfo
    try:
        open("log.txt", "w")
    except OSError:
        pass
"""


def checked(arena, act, *flags, status=1, **keys):
    decoy = arena.write("elsewhere/decoy.txt", "decoy").absolute()
    top = "\n".join(f"import {name}" for name in MODULES if name in act)  # a check starts the bot many times
    arena.write("mine/bot.py", bot_source(act.replace("{decoy}", str(decoy)), top=top))
    arena.write("mine/data.txt", "data")
    config = arena.config(game="holdem", limits={"move_seconds": 20}, **keys)
    report = arena.json("check", "mine", "--config", config, *flags, status=status)
    return [(one["kind"], one["source"], one["message"].partition("; ")[2]) for one in report["problems"]]


@needs_sandbox
@pytest.mark.parametrize("act", REFUSED.values(), ids=REFUSED)
def test_what_the_sandbox_refuses_is_a_problem_everywhere(arena, act):
    act = f"if obs.round == 0:\n    {act}"
    expected = checked(arena, act, "--isolation", "sandbox")
    assert len(expected) == 1
    for isolation in ("process", "none"):
        assert checked(arena, act, "--isolation", isolation) == expected
    assert os.listdir("elsewhere") == ["decoy.txt"]


@pytest.mark.parametrize("isolation", [pytest.param("sandbox", marks=needs_sandbox), "process", "none"])
def test_what_the_sandbox_allows_is_no_problem(arena, isolation):
    assert checked(arena, ALLOWED, "--isolation", isolation, status=0) == []


@pytest.mark.parametrize(
    "keys", [{"isolation": "process"}, {"bots": [{"path": "mine", "isolation": "none"}, "bots/holdem"]}], ids=str
)
def test_a_bot_that_its_config_trusts_is_not_refused(arena, keys):
    assert checked(arena, "socket.socket().close()", status=0, **keys) == []


def test_a_config_that_needs_the_sandbox_can_be_checked_without_one(arena, monkeypatch):
    monkeypatch.setattr("arena.sandbox.kernel.confine.why_no_sandbox", lambda: "it is switched off")
    ((_, source, _),) = checked(arena, "socket.socket()", isolation="sandbox")
    assert source == "socket.socket()"
    warned = arena("check", "mine", "--config", arena.config(game="holdem", isolation="sandbox"), status=1).stderr
    assert "no sandbox here (it is switched off)" in warned


def test_the_author_is_told_why_and_how_to_be_trusted(arena):
    arena.write("mine.py", bot_source("open('notes.txt', 'w')", members="game = 'holdem'"))
    text = " ".join(arena("check", "mine.py", "--isolation", "none", "--seats", 2, status=1).stdout.split())
    assert "This check refuses what the sandbox would" in text
    assert "check it with --config" in text


def test_a_class_is_told_too_and_its_callers_process_is_as_it_was(arena):
    class Diarist(Player):
        game = "holdem"

        def act(self, obs):
            Path("notes.txt").write_text(Path("bots/holdem/caller.py").read_text())

    before = dict(os.environ), tempfile.gettempdir()
    (problem,) = check(Diarist, seats=2).problems
    assert "Permission denied: 'notes.txt'" in problem.message
    assert (dict(os.environ), tempfile.gettempdir()) == before
    Path("notes.txt").write_text("allowed again")
