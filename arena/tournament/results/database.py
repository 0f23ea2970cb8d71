"""Opening a results folder's SQLite file: its schema, its version, and who may write."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from arena.errors import ArenaError, InputError, MachineError

FILENAME = "results.db"
FORMAT = 1

_APPLICATION_ID = int.from_bytes(b"CArn")
_LOCK = ".run.lock"
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE bot_files (digest TEXT, path TEXT, content BLOB NOT NULL, PRIMARY KEY (digest, path));
CREATE TABLE game_files (digest TEXT PRIMARY KEY, name TEXT NOT NULL, source TEXT NOT NULL);
CREATE TABLE sets (identity BLOB, attempt INTEGER, tally BLOB NOT NULL, PRIMARY KEY (identity, attempt));
CREATE TABLE matches (id TEXT PRIMARY KEY, log BLOB NOT NULL);
COMMIT;
"""


class NoResults(InputError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"there are no results in {folder} yet; `arena run CONFIG` makes them")


@contextlib.contextmanager
def for_reading(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / FILENAME
    if not path.is_file():
        raise NoResults(folder)
    # Opened for writing where allowed, because only then can SQLite recover from a run that was killed.
    with explained(path), contextlib.closing(_connect(path, "rw")) as connection:
        connection.execute("PRAGMA query_only = ON")
        if _is_blank(connection, path):
            raise NoResults(folder)
        yield connection


@contextlib.contextmanager
def for_writing(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / FILENAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the results folder {folder} cannot be made: {error.strerror}") from None
    with explained(path), contextlib.closing(_connect(path, "rwc")) as connection:
        _is_blank(connection, path)  # refuse a foreign or newer database before creating any file
        with _only_run(folder):
            if _is_blank(connection, path):
                connection.executescript(_SCHEMA)
            elif (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise damaged(path, verdict.splitlines()[-1])
            # A write-ahead log lets readers work during a run. Between runs the store is one plain file.
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
            try:
                yield connection
            finally:
                with contextlib.suppress(sqlite3.Error):
                    connection.execute("PRAGMA busy_timeout = 0")
                    connection.execute("PRAGMA journal_mode = DELETE")


def damaged(path: Path, detail: object) -> InputError:
    return InputError(f"{path} is damaged ({detail}). It was left as it is; restore a copy, or move it away")


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True, timeout=60)


def _is_blank(connection: sqlite3.Connection, path: Path) -> bool:
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application, version, tables) == (0, 0, 0):
        return True
    if application != _APPLICATION_ID:
        raise InputError(f"{path} is not a Card Arena store")
    if version > FORMAT:
        raise InputError(
            f"{path} was written by a newer Card Arena (store format {version}; this version reads {FORMAT}). "
            "Upgrade to open it"
        )
    for table in re.findall(r"CREATE TABLE (\w+)", _SCHEMA):
        connection.execute(f"SELECT 1 FROM {table} LIMIT 0")
    return False


@contextlib.contextmanager
def _only_run(folder: Path) -> Iterator[None]:
    """Allow one run at a time. SQLite's lock works on every system, ends with the process, and is not inherited."""
    with contextlib.closing(sqlite3.connect(folder / _LOCK, timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise InputError(f"another run is using {folder}; wait for it to end") from None
        yield


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explain(error, path) from None


def _explain(error: sqlite3.DatabaseError, path: Path) -> ArenaError:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
        return damaged(path, error)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return MachineError(
            f"{path} cannot be written: {error}. The finished sets are safe; free some space and run again"
        )
    return MachineError(f"{path} cannot be used: {error}")
