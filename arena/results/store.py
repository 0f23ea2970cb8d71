"""Reading and writing a results folder. Only the parent process of a run writes here, and it deletes no set."""

import contextlib
import hashlib
import itertools
import math
import os
import sqlite3
import threading
import time
import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arena.botfiles.reading import BotFiles, content_hash
from arena.config import trust
from arena.errors import ArenaError, InputError
from arena.games import AnyGame
from arena.games.core.base import GameFile
from arena.games.core.catalog import load_game
from arena.referee.log import ID_LENGTH, GameRef, Log, unpack
from arena.results import database
from arena.results.database import Damage, sealed, unsealed
from arena.results.finals import EARLIER
from arena.results.migrations import RESULTS, name_bots
from arena.results.plan import Entrant, Keys, Plan, Progress, SetSpec, TableBots
from arena.results.tally import PlayedSet, Tally
from arena.text import listed

FILENAME = RESULTS.filename

_LOCK = ".run.lock"
_REST = 50  # a commit waits for the disk, so the next one comes only after this many times as long as the last took
_MOST_UNSAVED_SECONDS = 2.0
_LAST_WAIT_SECONDS = 3.0
_TRY_SECONDS = 0.2  # while a writer waits for readers, no new one can begin. So it rests as long between tries
# SQLite lets a thread join another's read, even while a writer waits. Long reads that overlap would keep it waiting.
_ONE_LONG_READ = threading.Lock()
_PLACES = "group_concat(place || ' ' || bot)"  # see `_seated`
_BOTS = f"(SELECT {_PLACES} FROM set_bots WHERE set_id = sets.id)"


class NoResults(InputError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"there are no results in {folder} yet; `arena run CONFIG` makes them")


class StoredSet(NamedTuple):
    spec: SetSpec
    attempt: int
    tally: Tally


class Counted(NamedTuple):
    """A plan and the sets that count under it, as they were at one moment."""

    plan: Plan
    progress: Progress
    rows: list[tuple[SetSpec, int, bytes]]  # with their tallies still encoded, which takes far less memory

    def sets(self) -> Iterator[StoredSet]:
        """In the order of the schedule."""
        return (StoredSet(spec, attempt, unsealed(data, Tally)) for spec, attempt, data in self.rows)


@contextlib.contextmanager
def reading(folder: Path) -> Iterator["Store"]:
    with database.for_reading(folder, RESULTS) as db:
        if db is None:
            raise NoResults(folder)
        database.check(db, "meta")
        yield Store(db, folder)


@contextlib.contextmanager
def writing(folder: Path) -> Iterator["Store"]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the results folder {folder} cannot be made: {error.strerror}") from None
    with database.for_writing(folder, RESULTS) as db, _only_run(folder):
        database.check(db)
        results = Store(db, folder)
        try:
            yield results
        except BaseException:
            db.rollback()  # Ctrl-C may have come just as a transaction began
            results.try_to_save(_LAST_WAIT_SECONDS)  # a reader must not keep Ctrl-C waiting
            raise
        results.save()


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


class Store:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db = db
        self.folder = folder
        self._path = folder / FILENAME
        self._sound: set[str] = set()
        self._unsaved: dict[bytes, tuple[PlayedSet, int | None]] = {}  # by identity
        self._amended: list[StoredSet] = []
        self._save_at = 0.0

    def secret(self) -> bytes | None:
        """The random secret behind the deals. A config's `seed` overrides it."""
        return self._meta("secret", bytes)  # type: ignore[no-any-return]

    def plan(self) -> Plan:
        """The latest run's plan."""
        if (plan := self.last_plan()) is None:
            raise NoResults(self.folder)
        if plan.terms.game_file:
            trust.require(plan.terms.game_file, self.folder)
        return plan

    def last_plan(self) -> Plan | None:
        """For what the latest run chose. Its game may not be trusted, so do not load that."""
        return self._meta("plan", Plan)  # type: ignore[no-any-return]

    def last_settled(self, keys: Keys) -> Counted | None:
        """What the latest run counted, if it had these keys and `settle`, and may have come to its end."""
        plan, progress = self.last_plan(), self._meta("progress", Progress)
        return self.counted() if plan and plan.keys == keys and progress.finished is not False else None

    def was_private(self) -> bool:
        return bool((plan := self.last_plan()) and plan.private)

    def config(self) -> Path | None:
        """The config of the latest run, if it is still where it was."""
        way = self._meta("config", bytes)
        path = Path(os.path.normpath(self.folder.resolve() / os.fsdecode(way or b"")))
        return path if way and os.path.isfile(path) else None

    def note_config(self, path: Path | None) -> None:
        """The way to it is relative, so that both can be moved together."""
        way = ""
        if path and path.is_file():
            with contextlib.suppress(ValueError):  # there is none between two drives
                way = os.path.relpath(path.resolve(), self.folder.resolve())
        with self._change():
            self._set_meta("config", os.fsencode(way))

    def game_files(self) -> list[GameFile]:
        """Every version that is whole."""
        rows = self._db.execute("SELECT digest, name, source FROM game_files WHERE typeof(source) = 'text'")
        return [file for digest, name, source in rows if (file := GameFile(str(name), source)).digest == digest]

    def set_aside(self) -> Path:
        """Copy everything, the secret included, to a results folder of its own inside this one."""
        folder = next(one for number in itertools.count(1) if not (one := self.folder / f"{EARLIER}{number}").exists())
        with writing(folder) as copy:
            self._db.backup(copy._db)
            copy.note_config(self.config())
        return folder

    def version(self) -> tuple[int, ...]:
        """A value that changes whenever a set is added or counted, or the plan or its progress changes."""
        checksum = "(SELECT substr(CAST(value AS BLOB), 1, 4) FROM meta WHERE key = ?)"
        query = f"SELECT (SELECT max(id) FROM sets), (SELECT count(*) FROM counted), {checksum}, {checksum}"
        sets, counted, *checksums = self._db.execute(query, ("plan", "progress")).fetchall()[0]
        return sets or 0, counted, *(int.from_bytes(one or b"") for one in checksums)

    def begin(self, plan: Plan, secret: bytes, bots: Iterable[BotFiles]) -> None:
        """Keep what a plan needs. It becomes the folder's plan with `count`."""
        with self._change():
            self._set_meta("secret", secret)
            if file := plan.terms.game_file:
                self._db.execute(
                    "INSERT OR IGNORE INTO game_files VALUES (?, ?, ?)", (file.digest, file.name, file.source)
                )
            for bot in bots:
                self._add_bot(bot)

    def count(self, plan: Plan, progress: Progress, sets: Mapping[int, tuple[bytes, int]], start: int = 0) -> None:
        """From position `start` on, these stored sets count, and no others.

        Each has a position, an identity and a number.
        """
        self.save()
        with self._change():
            self._set_meta("plan", plan)
            self._set_meta("progress", progress)
            self._db.execute("DELETE FROM counted WHERE position >= ?", (start,))
            self._db.executemany(
                "INSERT INTO counted SELECT ?, id, ? FROM sets WHERE identity = ? ORDER BY attempt DESC LIMIT 1",
                ((position, number, identity) for position, (identity, number) in sets.items()),
            )

    def add(self, played: PlayedSet, position: int | None = None) -> None:
        """With a `position` the set counts. It is on disk, whole, after the next `save`."""
        self._unsaved[played.spec.identity] = played, position

    def amend(self, stored: StoredSet) -> None:
        """Replace a tally with one that was worked out again from the same logs."""
        self._amended.append(stored)
        self.save_if_due()

    def save_if_due(self) -> None:
        """Play goes on if a reader is in the way."""
        if time.monotonic() >= self._save_at and not self.try_to_save(0):
            self._save_at = time.monotonic() + _MOST_UNSAVED_SECONDS

    def try_to_save(self, seconds: float) -> bool:
        if not (self._unsaved or self._amended):
            return True
        if not self._lock(seconds):
            return False
        start = time.monotonic()
        with self._db:
            for played, position in self._unsaved.values():
                self._add_set(played, position)
            rows = ((sealed(tally), spec.identity, attempt) for spec, attempt, tally in self._amended)
            self._db.executemany("UPDATE sets SET tally = ? WHERE identity = ? AND attempt = ?", rows)
        self._unsaved, self._amended = {}, []
        self._save_at = start + min(_REST * (time.monotonic() - start), _MOST_UNSAVED_SECONDS)
        return True

    def save(self) -> None:
        self.try_to_save(math.inf)

    def has_batches(self, keys: Keys) -> bool:
        """Whether any set with these deals and terms was played in a batch."""
        return keys.sets in (self._meta("batched", bytes) or b"")

    def note_batches(self, keys: Keys) -> None:
        if not self.has_batches(keys):
            with self._change():
                self._set_meta("batched", (self._meta("batched", bytes) or b"") + keys.sets)

    def counted(self) -> Counted:
        self.save()
        with _ONE_LONG_READ, self._db:
            self._check("sets", "bots", "set_bots", "counted")
            self._db.execute("BEGIN")  # a run may change all of these at once
            plan, progress = self.plan(), self._meta("progress", Progress)
            names = dict(self._db.execute("SELECT id, name FROM bots"))
            rows = self._db.execute(
                f"SELECT {_BOTS}, number, identity, attempt, tally FROM counted JOIN sets ON id = set_id"
                " ORDER BY position"
            ).fetchall()
        entrants = {one.name: one for one in plan.entrants}
        try:
            tables = {ids: tuple(map(entrants.__getitem__, _names(ids, names))) for ids in {row[0] for row in rows}}
        except (KeyError, AttributeError):
            raise Damage("a set that counts has other bots than the plan") from None
        sets = [(SetSpec(tables[ids], number, key), attempt, data) for ids, number, key, attempt, data in rows]
        return Counted(plan, progress, sets)

    def counted_matches(self) -> Iterator[str]:
        """The ids of the matches that count now, in the order of the schedule. It holds one set's tally at a time."""
        self.plan()  # there may be none, or its game may not be trusted
        with _ONE_LONG_READ:
            self._check("sets", "counted")
            query = "SELECT id FROM counted JOIN sets ON id = set_id ORDER BY position"
            sets = array("q", (row for (row,) in self._db.execute(query)))
        for row in sets:
            (data,) = self._db.execute("SELECT tally FROM sets WHERE id = ?", (row,)).fetchall()[0]
            yield from (match.id for match in unsealed(data, Tally).matches)

    def find(self, spec: SetSpec) -> StoredSet | None:
        """The latest attempt at a set."""
        if spec.identity in self._unsaved:
            self.save()
        self._check("sets")  # a damaged index would hide a set, or give another's tally
        query = "SELECT attempt, tally FROM sets WHERE identity = ? ORDER BY attempt DESC LIMIT 1"
        row = self._db.execute(query, (spec.identity,)).fetchone()
        return StoredSet(spec, row[0], unsealed(row[1], Tally)) if row else None

    def tables_played(self, entrants: Sequence[Entrant]) -> set[TableBots]:
        """The tables of these entrants that have any stored set, under whatever terms."""
        self.save()
        self._check("bots", "set_bots")
        places = {(one.name, one.digest): place for place, one in enumerate(entrants)}
        rows = self._db.execute("SELECT id, name, digest FROM bots").fetchall()
        known = {bot: places[name, digest] for bot, name, digest in rows if (name, digest) in places}
        tables = self._db.execute(f"SELECT DISTINCT {_PLACES} FROM set_bots GROUP BY set_id").fetchall()
        seated = (_seated(bots) for (bots,) in tables)
        return {tuple([known[bot] for bot in bots]) for bots in seated if all(bot in known for bot in bots)}

    def sets_of(self, name: str, digest: str) -> list[tuple[list[str], Tally]]:
        """Each set of one version of a bot, whether it counts or not, with the names at its table. Latest first."""
        query = (
            f"SELECT identity, {_BOTS}, tally FROM bots JOIN set_bots ON bot = bots.id JOIN sets ON sets.id = set_id"
            " WHERE name = ? AND digest = ? ORDER BY set_id"
        )
        with _ONE_LONG_READ:
            rows = self._db.execute(query, (name, digest)).fetchall()
        names = dict(self._db.execute("SELECT id, name FROM bots"))
        latest: dict[bytes, tuple[list[str], Tally]] = {}
        for identity, ids, data in rows:
            latest.pop(identity, None)  # an earlier attempt
            latest[identity] = _names(ids, names), unsealed(data, Tally)
        return list(reversed(latest.values()))

    def every_tally(self) -> Iterator[Tally]:
        """The tally of every stored set, including sets that no longer count."""
        self._check("sets")
        query, last = "SELECT id, tally FROM sets WHERE id > ? ORDER BY id LIMIT 500", 0
        while rows := self._db.execute(query, (last,)).fetchall():  # in short reads, so that a run need not wait
            last = rows[-1][0]
            yield from (unsealed(data, Tally) for _, data in rows)

    def has_match(self, match_id: str) -> bool:
        return self._db.execute("SELECT 1 FROM matches WHERE id = ?", (match_id,)).fetchone() is not None

    def is_first_of_its_set(self, match_id: str) -> bool:
        return self._db.execute("SELECT 1 FROM sets WHERE first_match = ?", (match_id,)).fetchone() is not None

    def log(self, match_id: str) -> Log:
        """The match with this id, or the only one whose id starts with it."""
        start = match_id.strip().lower().encode(errors="replace").decode()
        query = "SELECT id, log FROM matches WHERE id >= ? AND id < ? ORDER BY id LIMIT 3"
        rows = self._db.execute(query, (start, start + "~")).fetchall()
        if len(rows) != 1:
            self._check("matches")
        if not rows:
            if len(start) == ID_LENGTH and any(
                start == one.id for tally in self.every_tally() for one in tally.matches
            ):
                raise self._damaged(f"the log of match {start} is missing")
            some = [row[0] for row in self._db.execute("SELECT id FROM matches ORDER BY rowid LIMIT 3")]
            such = f", such as {listed(some)}" if some else ""
            raise InputError(f"there is no match {match_id!r} in {self.folder}; `arena matches` lists their ids{such}")
        if len(rows) > 1:
            raise InputError(f"more than one match id starts with {match_id!r}, such as {listed(r[0] for r in rows)}")
        if not isinstance(rows[0][1], bytes):
            raise self._damaged("a log is not stored as bytes")
        log = unpack(rows[0][1], f"match {rows[0][0]} in {self._path}", self._game)
        if log.id != rows[0][0]:  # checking the whole index would take too long
            raise self._damaged(f"the index of matches is wrong about match {log.id}")
        return log

    def _game(self, wanted: GameRef) -> AnyGame:
        row = self._db.execute("SELECT source FROM game_files WHERE digest = ?", (wanted.digest,)).fetchone()
        if not (row and isinstance(row[0], str) and (file := GameFile(wanted.name, row[0])).digest == wanted.digest):
            raise self._damaged(f"the game's file {wanted.name} is missing or changed")
        trust.require(file, self.folder)
        return load_game(file)

    def bot_files(self, digest: str) -> dict[str, bytes]:
        paths = self._db.execute("SELECT path, hash FROM bot_paths WHERE digest = ?", (digest,)).fetchall()
        files = {path: content for path, key in paths if (content := self._content(key)) is not None}
        if not all(isinstance(path, str) for path in files) or content_hash(files) != digest:
            raise Damage(f"the files of the bot with hash {digest[:12]} are missing or changed")
        return files

    def check_pages(self) -> None:
        database.check(self._db)

    def _change(self) -> sqlite3.Connection:
        """One transaction, for a `with`. It waits for readers, however long they take."""
        self._lock(math.inf)
        return self._db

    def _lock(self, seconds: float) -> bool:
        """Begin a transaction, unless readers are in the way for this long."""
        deadline = time.monotonic() + seconds
        while not database.begin_alone(self._db, _TRY_SECONDS):
            if time.monotonic() > deadline:
                return False
            time.sleep(_TRY_SECONDS)
        return True

    def _add_set(self, played: PlayedSet, position: int | None) -> None:
        spec, ids = played.spec, [match.id for match in played.tally.matches]
        row = self._db.execute(
            "INSERT OR IGNORE INTO sets (identity, attempt, first_match, tally) VALUES (?, ?, ?, ?)",
            (spec.identity, played.attempt, ids[0], sealed(played.tally)),
        )
        if not row.rowcount:  # Ctrl-C came just after it was saved
            return
        assert row.lastrowid
        name_bots(self._db, row.lastrowid, [(one.name, one.digest) for one in spec.table])
        self._db.executemany("INSERT INTO matches VALUES (?, ?)", zip(ids, played.logs, strict=True))
        if played.attempt:  # it counts if the attempt before it did
            earlier = "SELECT id FROM sets WHERE identity = ?"
            self._db.execute(
                f"UPDATE counted SET set_id = ? WHERE set_id IN ({earlier})", (row.lastrowid, spec.identity)
            )
        if position is not None:
            self._db.execute("INSERT OR REPLACE INTO counted VALUES (?, ?, ?)", (position, row.lastrowid, spec.number))

    def _add_bot(self, bot: BotFiles) -> None:
        """Each distinct file is stored once, compressed."""
        paths = self._db.execute("SELECT path FROM bot_paths WHERE digest = ?", (bot.digest,))
        if {path for (path,) in paths} == bot.files.keys():
            return
        for path, content in bot.files.items():
            key = hashlib.sha256(content).digest()
            if self._content(key) != content:  # a copy that is damaged must not spoil a new bot
                self._db.execute("INSERT OR REPLACE INTO contents VALUES (?, ?)", (key, zlib.compress(content, 1)))
            self._db.execute("INSERT OR REPLACE INTO bot_paths VALUES (?, ?, ?)", (bot.digest, path, key))

    def _content(self, key: bytes) -> bytes | None:
        """None if it is missing or cannot be read."""
        row = self._db.execute("SELECT CAST(compressed AS BLOB) FROM contents WHERE hash = ?", (key,)).fetchone()
        with contextlib.suppress(zlib.error):
            return zlib.decompress(row[0]) if row and row[0] else None
        return None

    def _damaged(self, detail: str) -> ArenaError:
        """For one log, since `verify` reports it and goes on to the next."""
        return database.explanation(Damage(detail), self._path)

    def _check(self, *tables: str) -> None:
        for table in tables:
            if table not in self._sound:
                database.check(self._db, table)
                self._sound.add(table)

    def _meta(self, key: str, kind: type) -> Any:
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return unsealed(row[0], kind) if row else None

    def _set_meta(self, key: str, value: object) -> None:
        self._db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, sealed(value)))


def _names(bots: str, names: Mapping[int, str]) -> list[str]:
    return [names[bot] for bot in _seated(bots)]


def _seated(bots: str) -> list[int]:
    """The ids of the bots at a table, from pairs of a place and an id."""
    return [bot for _, bot in sorted(tuple(map(int, pair.split())) for pair in bots.split(","))]
