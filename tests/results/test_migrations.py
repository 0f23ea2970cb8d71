"""Stores of older formats. `tests/test_fixtures.py` shows that they give what they gave."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arena.results import store
from tests.support.duels import duels, entry
from tests.support.tables import ROOT

STORE = Path("old/results/gofish/results.db")
# Runs a command, and dies as SQLite starts a statement with the given words.
KILLED = """
import os, signal, sqlite3, sys
from arena.cli import main

def connect(*arguments, real=sqlite3.connect, **options):
    connection = real(*arguments, **options)
    connection.set_trace_callback(lambda sql: sys.argv[1] in sql and os.kill(os.getpid(), signal.SIGKILL))
    return connection

sqlite3.connect = connect
main(sys.argv[2:])
"""


@pytest.fixture
def released(arena):
    """The files of each bot in a store of format 1, by digest."""
    shutil.copytree(ROOT / "tests/fixtures/format-1", "old")
    bots = {}
    for digest, path, content in query("SELECT * FROM bot_files"):
        bots.setdefault(digest, {})[path] = content
    return bots


def query(sql, *values, path=STORE):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql, values).fetchall()


def stored(digests, folder=STORE.parent):
    with store.reading(Path(folder)) as results:
        return {digest: results.bot_files(digest) for digest in digests}


@pytest.mark.parametrize("command", ["leaderboard", "matches", "replay", "verify", "run"])
def test_any_command_migrates_a_store_and_keeps_every_bot(arena, released, command):
    arena(command, "old/gofish.yaml")
    assert query("PRAGMA user_version") == [(3,)]
    assert stored(released) == released
    before = STORE.read_bytes()
    arena("leaderboard", STORE.parent)
    arena("run", "old/gofish.yaml", "--dry-run")
    assert STORE.read_bytes() == before


def test_a_migration_gives_back_the_space_of_the_copies(arena, released):
    for version in "abcd":
        query("INSERT INTO bot_files VALUES (?, 'weights.bin', ?)", version, random.Random(1).randbytes(500_000))
    arena("run", "old/gofish.yaml")
    assert STORE.stat().st_size < 700_000


@pytest.mark.parametrize("logs", [1, 2, 1000])
def test_damaged_logs_do_not_change_the_leaderboard_and_verify_names_them(arena, released, logs):
    board = arena.json("leaderboard", shutil.copytree(STORE.parent, "copy"))
    query("UPDATE matches SET log = x'00' WHERE rowid <= ?", logs)
    assert arena.json("leaderboard", STORE.parent) == board
    assert len(arena.json("verify", STORE.parent, status=1)["mismatches"]) == min(
        logs, 2 * len(query("SELECT * FROM sets"))
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "statement",
    ["INTO bot_paths", "DROP TABLE bot_files", "INTO set_bots", "INTO counted", "user_version = 3", "freelist_count"],
)
def test_a_kill_in_a_migration_leaves_the_old_data_or_the_new(arena, released, statement):
    board = arena.json("leaderboard", shutil.copytree(STORE.parent, "copy"))
    # More than SQLite's cache holds, so that half of the migration is on disk.
    query("INSERT INTO bot_files VALUES ('large', 'weights.bin', ?)", random.Random(1).randbytes(5_000_000))
    old = list(dump())
    killed = subprocess.run([sys.executable, "-c", KILLED, statement, "leaderboard", STORE.parent], check=False)
    assert killed.returncode == -9
    assert query("PRAGMA user_version") == [(3,)] if statement == "freelist_count" else list(dump()) == old
    assert (stored(released), arena.json("leaderboard", STORE.parent)) == (released, board)
    assert arena.json("run", "old/gofish.yaml")["run"]["played"] == 0


def dump():
    with closing(sqlite3.connect(STORE)) as database:
        yield from database.iterdump()


def as_format_2(path):
    """Takes from a store all that format 3 added."""
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""
            ALTER TABLE sets RENAME TO named;
            CREATE TABLE sets (identity BLOB, attempt INTEGER, tally BLOB NOT NULL, PRIMARY KEY (identity, attempt));
            INSERT INTO sets SELECT identity, attempt, tally FROM named;
            DROP TABLE named; DROP TABLE bots; DROP TABLE set_bots; DROP TABLE counted;
            DELETE FROM meta WHERE key = 'progress';
            PRAGMA user_version = 2;
        """)


FIELD = [entry(name, skill) for name, skill in {"ann": 30, "bob": 22, "cy": 0, "di": -10, "ed": -20}.items()]
GAUNTLET = {"against": [entry("x", 5), entry("y", 15)]}
OTHER_FORMATS = [{"seats": 3}, {"tables": 2}, GAUNTLET, GAUNTLET | {"same_deals": False}]


@pytest.mark.parametrize("keys", [{}, *(pytest.param(keys, marks=pytest.mark.slow) for keys in OTHER_FORMATS)], ids=str)
def test_the_sets_that_counted_still_count_and_no_others(arena, keys):
    arena("run", duels(arena, *FIELD[:-1], entry("ed", 9), *GAUNTLET["against"], sets=3, rounds=2))
    for sets in (3, 2):
        arena("run", duels(arena, *FIELD, sets=sets, rounds=2, **keys))
    before = [arena.json(command, "out") for command in ("leaderboard", "matches")]
    as_format_2("out/results.db")
    assert [arena.json(command, "out") for command in ("leaderboard", "matches")] == before


def test_a_stage_that_was_cut_short_settles_nothing(arena):
    arena("run", duels(arena, *FIELD, settle=1), "--minutes", 1e-9)
    as_format_2("out/results.db")
    assert "not settled yet: stage 1 has 9 sets to go" in arena("leaderboard", "out").stdout


def test_a_run_that_stopped_between_two_stages_is_not_called_finished(arena):
    for _ in range(2):
        arena("run", duels(arena, entry("ann", 1), entry("bob"), settle=1, sets=8), "--minutes", 1e-9)
    as_format_2("out/results.db")
    assert "not settled yet: run the config again" in arena("leaderboard", "out").stdout
