"""The tables of every SQLite file that we write, as the steps that make them.

To change a file's format, add a step. Never edit one that has been released: a stored file's tables are compared with
these statements, letter for letter. No step may run a game's file, since the user may not trust it.
"""

import hashlib
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, takewhile
from sqlite3 import Connection
from typing import Any

from msgspec.structs import replace

from arena.referee.log import players_in
from arena.results.database import Layout, sealed, unsealed
from arena.results.plan import Plan, Progress, SetSpec, TableBots
from arena.results.tables import chosen_tables, count_tables, in_turns, is_sampled, tables_of
from arena.results.tally import Tally

_LONGEST_GAP = 1_000  # an interrupted run leaves gaps in a table's set numbers, but none nearly so long
_GROWTH = 1.4  # of a doubtful bot's sets, at each stage of `settle` as it was under formats 1 and 2


def _results_1(db: Connection) -> None:
    db.execute("CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB NOT NULL)")
    db.execute("CREATE TABLE game_files (digest TEXT PRIMARY KEY, name TEXT NOT NULL, source TEXT NOT NULL)")
    db.execute(
        "CREATE TABLE sets (identity BLOB, attempt INTEGER, tally BLOB NOT NULL, PRIMARY KEY (identity, attempt))"
    )
    db.execute("CREATE TABLE matches (id TEXT PRIMARY KEY, log BLOB NOT NULL)")
    db.execute("CREATE TABLE bot_files (digest TEXT, path TEXT, content BLOB NOT NULL, PRIMARY KEY (digest, path))")


def _results_2(db: Connection) -> None:
    """Each distinct file of the bots is stored once, compressed."""
    db.execute("CREATE TABLE bot_paths (digest TEXT, path TEXT, hash BLOB NOT NULL, PRIMARY KEY (digest, path))")
    db.execute("CREATE TABLE contents (hash BLOB PRIMARY KEY, compressed BLOB NOT NULL)")
    for digest, path, content in db.execute("SELECT digest, path, CAST(content AS BLOB) FROM bot_files"):
        key = hashlib.sha256(content).digest()
        db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (key, zlib.compress(content, 1)))
        db.execute("INSERT INTO bot_paths VALUES (?, ?, ?)", (digest, path, key))
    db.execute("DROP TABLE bot_files")


def _results_3(db: Connection) -> None:
    """The store names each set's bots, and says which sets count.

    Every column that has no checksum is in an index, so that SQLite's own check finds damage in it.
    """
    db.execute("ALTER TABLE sets RENAME TO unnamed_sets")
    db.execute(
        "CREATE TABLE sets (id INTEGER PRIMARY KEY, identity BLOB, attempt INTEGER, first_match TEXT UNIQUE,"
        " tally BLOB NOT NULL, UNIQUE (identity, attempt))"
    )
    db.execute("CREATE TABLE bots (id INTEGER PRIMARY KEY, name TEXT, digest TEXT, UNIQUE (name, digest))")
    db.execute(
        "CREATE TABLE set_bots (set_id INTEGER, place INTEGER, bot INTEGER, PRIMARY KEY (set_id, place),"
        " UNIQUE (bot, set_id, place)) WITHOUT ROWID"
    )
    db.execute(
        "CREATE TABLE counted (position INTEGER PRIMARY KEY, set_id INTEGER, number INTEGER, UNIQUE (set_id, number))"
    )
    by_table = defaultdict[tuple[str, ...], dict[bytes, int]](dict)
    for row, identity, attempt, data in db.execute("SELECT rowid, * FROM unnamed_sets ORDER BY rowid"):
        tally = unsealed(data, Tally)
        bots = _bots_in_logs(db, tally)
        db.execute("INSERT INTO sets VALUES (?, ?, ?, ?, ?)", (row, identity, attempt, tally.matches[0].id, data))
        name_bots(db, row, bots)
        by_table[tuple(name for name, _ in bots)][identity] = row  # in place of an earlier attempt
    db.execute("DROP TABLE unnamed_sets")
    for (data,) in db.execute("SELECT value FROM meta WHERE key = 'plan'").fetchall():
        plan = _with_its_score(unsealed(data, Plan), unsealed(data, dict))
        db.execute("UPDATE meta SET value = ? WHERE key = 'plan'", [sealed(plan)])
        unnamed = by_table.pop((), {})
        found = dict(_sets_of_plan(plan, by_table.items()))
        for (number, table), row in _sets_of_plan(plan, _at_any_table(plan, unnamed)):
            name_bots(db, row, [(plan.entrants[bot].name, plan.entrants[bot].digest) for bot in table])
            found[number, table] = row
        order, progress = _settling(plan, found) if plan.settle else _even_play(plan, found)
        db.executemany("INSERT INTO counted (set_id, number) VALUES (?, ?)", [(found[one], one[0]) for one in order])
        db.execute("INSERT INTO meta VALUES ('progress', ?)", [sealed(progress)])


_Set = tuple[int, TableBots]  # its number, and its table
_Candidates = tuple[tuple[str, ...], dict[bytes, int]]
"""The names at a table, and the rows that may be its sets, by identity."""


def _with_its_score(plan: Plan, fields: dict[str, Any]) -> Plan:
    """In Go Fish, `adjusted` meant `raw` unless the config had the line."""
    if plan.terms.game_name == "gofish" and not fields["settings"].get("score_given"):
        return replace(plan, terms=plan.terms.changed(score="raw"))
    return plan


def _bots_in_logs(db: Connection, tally: Tally) -> list[tuple[str, str]]:
    """The name and the digest at each place of a set's table. None at all, if every log of it is damaged."""
    for match in tally.matches:
        for (log,) in db.execute("SELECT CAST(log AS BLOB) FROM matches WHERE id = ?", [match.id]).fetchall():
            if players := players_in(log):
                return [player for _, player in sorted(dict(zip(match.seating, players, strict=True)).items())]
    return []


def name_bots(db: Connection, row: int, bots: list[tuple[str, str]]) -> None:
    """Note who is at each place of a set's table. The store does so for new sets too."""
    db.executemany("INSERT OR IGNORE INTO bots (name, digest) VALUES (?, ?)", bots)
    db.executemany(
        "INSERT INTO set_bots SELECT ?, ?, id FROM bots WHERE name = ? AND digest = ?",
        [(row, place, *bot) for place, bot in enumerate(bots)],
    )


def _at_any_table(plan: Plan, rows: dict[bytes, int]) -> Iterator[_Candidates]:
    """Sets whose logs do not name their bots can still be known by their identities."""
    every = combinations(range(len(plan.entrants)), plan.terms.table_size)
    for table in takewhile(lambda _: rows, _allowed_tables(plan) or every):
        yield tuple(plan.entrants[bot].name for bot in table), rows


def _allowed_tables(plan: Plan) -> list[TableBots] | None:
    """None for all of them. `settle` adds tables to a sample."""
    return None if plan.settle and not plan.references else chosen_tables(plan)


def _sets_of_plan(plan: Plan, candidates: Iterable[_Candidates]) -> Iterator[tuple[_Set, int]]:
    """The stored sets that have the plan's entrants and terms, each with its row."""
    index = {one.name: bot for bot, one in enumerate(plan.entrants)}
    allowed = set(_allowed_tables(plan) or ())
    for names, rows in candidates:
        table = tuple(index[name] for name in names if name in index)
        is_allowed = table in allowed if allowed else list(table) == sorted(set(table))
        if not (is_allowed and len(table) == len(names) == plan.terms.table_size):
            continue
        last_found = 0
        for number in range(plan.sets):
            if not rows or number > last_found + _LONGEST_GAP:
                break
            if row := rows.pop(SetSpec.at(plan, table, number).identity, None):
                last_found = number
                yield (number, table), row


def _even_play(plan: Plan, found: dict[_Set, int]) -> tuple[list[_Set], Progress]:
    place, tables = {table: place for place, table in enumerate(chosen_tables(plan) or ())}, count_tables(plan)
    order = sorted(found, key=lambda one: (one[0], place.get(one[1], 0), one[1]))
    return order, Progress(tables=tables, sets=plan.sets * tables)


def _settling(plan: Plan, found: dict[_Set, int]) -> tuple[list[_Set], Progress]:
    """No stage was stored, so they are read from how deep the play went. Every set that was played counts."""
    sets, first, waves = Counter(table for _, table in found), set(tables_of(plan)), defaultdict(list)
    for number, table in found:
        waves[number, number == 0 and table not in first].append(table)
    order = [(number, table) for (number, _), tables in sorted(waves.items()) for table in in_turns(plan, tables)]

    # A bot's depth is its sets at each of its tables. Under 1, it is the share of its tables that it has played.
    bots, size = len(plan.entrants), plan.terms.table_size
    is_sample = is_sampled(bots, size, plan.tables)
    depths = [len(first) / math.comb(bots, size) if is_sample else 1.0]
    met = {bot: count / math.comb(bots - 1, size - 1) for bot, count in Counter(chain(*sets)).items()}
    deepest: float = max(sets.values(), default=0)
    if deepest == 1 and is_sample:
        deepest = max(met.values()) if sets.keys() - first else 0
    while (depth := depths[-1]) < deepest:
        depths.append(min(_GROWTH * depth, 1) if depth < 1 else min(math.ceil(_GROWTH * depth), plan.sets))
    chances = [(table, 0.0, max(depths[0], *map(met.__getitem__, table))) for table in sets] if is_sample else []

    # A table that is between two depths, or lacks its first set, was in a stage that did not end.
    wanted = {table: next((one for one in depths if one >= count), count) for table, count in sets.items()}
    wanted = dict.fromkeys(first, 1.0) | wanted
    planned, stage = round(sum(wanted.values())), len(depths)
    finished = planned == len(found) and (deepest >= plan.sets or None)  # or it stopped just between two stages
    return order, Progress(len(wanted), planned, stage=stage, looks=stage, finished=finished, chances=chances)


def _tokens_1(db: Connection) -> None:
    db.execute("CREATE TABLE tokens (name TEXT PRIMARY KEY, hash TEXT UNIQUE, issued TEXT)")


def _versions_1(db: Connection) -> None:
    db.execute(
        "CREATE TABLE versions (author TEXT, number INTEGER, time TEXT, filename TEXT, state TEXT, digest TEXT,"
        " entrant TEXT, turn INTEGER, report TEXT, results TEXT, PRIMARY KEY (author, number))"
    )
    db.execute("CREATE TABLE trials (id TEXT PRIMARY KEY, author TEXT, summary TEXT, log BLOB)")


def _versions_2(db: Connection) -> None:
    """Each author's latest review, and the matches of its examples."""
    db.execute("CREATE TABLE reviews (author TEXT PRIMARY KEY, rules TEXT, review BLOB)")
    db.execute("CREATE TABLE review_matches (author TEXT, id TEXT, log BLOB, PRIMARY KEY (author, id))")


RESULTS = Layout("results.db", (_results_1, _results_2, _results_3), int.from_bytes(b"CArn"))
TOKENS = Layout("tokens.db", (_tokens_1,))
VERSIONS = Layout("versions.db", (_versions_1, _versions_2))
