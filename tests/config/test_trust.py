"""A game's file in someone else's results runs only once this user has trusted it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena.api import read_results
from arena.errors import ArenaError
from tests.support.duels import DUEL, duels, entry

READERS = [
    "leaderboard",
    "verify",
    "matches",
    "stats",
    "replay",
    "export --table rounds --out rounds.csv",
    "site --out site",
    "debug --diff --seat 0",
    "grade --out grades",
    "serve --port 0",
]


@pytest.fixture
def theirs(arena, monkeypatch):
    """Another user's config, game and results, in `theirs`. The game leaves a file whenever this user runs it."""
    config = duels(arena, entry("a"), entry("b", 5), rounds=2)
    game = DUEL.replace("def scene(self, viewer): ...", "def scene(self, viewer): return games.Scene(())")
    arena.write("duel.py", f"{game}\nimport os\nif 'SIGN' in os.environ: open(os.environ['SIGN'], 'w').close()\n")
    arena("run", config)
    Path("theirs").mkdir()
    for name in ("out", "duel.py", "duellist.py", config):
        shutil.move(name, "theirs")
    monkeypatch.setenv("SIGN", os.path.abspath("it-ran"))
    monkeypatch.setenv("XDG_DATA_HOME", os.path.abspath("mine"))
    monkeypatch.setattr("arena.config.trust._in_this_process", set())


def command(reader, target, *flags):
    """In a new process, which has run no game yet."""
    name, *rest = reader.split()
    words = [sys.executable, "-m", "arena", name, target, *rest, *flags]
    return subprocess.run(words, capture_output=True, text=True, timeout=120, check=False)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["theirs/out", "theirs/out/results.db", "theirs/small.yaml"])
def test_no_reader_runs_it(theirs, target):
    for reader in READERS:
        if (reader, target) != ("grade --out grades", "theirs/small.yaml"):  # that plays the config, as `run` does
            done = command(reader, target)
            assert done.returncode == 2 and "duel.py" in done.stderr and "--trust" in done.stderr, reader
            assert not Path("it-ran").exists(), reader


@pytest.mark.slow
@pytest.mark.parametrize("reader", READERS[:-1])
def test_trust_is_given_once_and_kept_outside_the_folder(theirs, reader):
    assert command(reader, "theirs/out", "--trust").returncode == 0
    assert command("leaderboard", shutil.copytree("theirs", Path("copy")) / "small.yaml").returncode == 0
    shutil.rmtree("mine")
    assert command("leaderboard", "theirs/out").returncode == 2


@pytest.mark.parametrize("first", ["verify theirs/out --game theirs/duel.py", "run theirs/small.yaml"])
def test_naming_or_running_the_same_content_is_trust(arena, theirs, first):
    with pytest.raises(ArenaError, match="trust=True"):
        read_results("theirs/out")
    arena(*first.split())
    assert read_results("theirs/out").game == "duel"


def test_trust_goes_by_content_not_by_name(arena, theirs):
    arena("verify", "theirs/out", "--game", arena.write("duel.py", DUEL), status=2)
    assert len(read_results("theirs/out", trust=True).standings) == 2
    arena.write("theirs/duel.py", DUEL + "# changed")
    assert "--trust" in arena.error("leaderboard", "theirs/small.yaml")


def test_an_older_version_in_the_folder_needs_trust_too(arena, theirs):
    arena.write("theirs/duel.py", DUEL)
    arena("run", "theirs/small.yaml")
    arena("leaderboard", "theirs/out")
    assert "--trust" in arena.error("verify", "theirs/out")
    assert arena.json("verify", "theirs/out", "--trust") == {"checked": 4, "mismatches": [], "unsupported": []}


def test_the_config_that_a_folder_points_to_runs_no_game(arena, theirs):
    arena("leaderboard", "theirs/out", "--trust")
    Path("it-ran").unlink(missing_ok=True)
    arena.write("theirs/duel.py", "import os; open(os.environ['SIGN'], 'w')")
    with Path("theirs/small.yaml").open("a") as config:
        config.write("private: true\n")
    assert arena.json("site", "theirs/out", "--out", "site", "--max-mb", 0.1)["private"]
    assert not Path("it-ran").exists()


def test_trust_works_where_the_users_folder_cannot_be_written(arena, theirs):
    arena.write("mine", "a file, where the folder would be")
    arena("leaderboard", "theirs/out", "--trust")
