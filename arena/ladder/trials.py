"""Unrated matches that an author asks for, on throwaway deals."""

import contextlib
import json
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from arena.botfiles.reading import BotFiles
from arena.config.config_file import Config
from arena.config.entrants import Found, adapter_of, entered, find_bots
from arena.config.lineup import numbered, require_loading
from arena.errors import ArenaError, InputError
from arena.games import AnyGame, Round
from arena.games.core.teams import shared
from arena.hosts.factory import SeatFactory
from arena.ladder import submissions, tokens
from arena.ladder.ladder import Ladder
from arena.ladder.versions import Version, now
from arena.referee.log import ID_LENGTH, GameRef, Log, pack, unpack
from arena.referee.match import Stop, play_match
from arena.referee.seeds import Deals, derive
from arena.terms import Terms

KEPT = 20  # for each author
SECONDS = 30  # after this long, no new round is dealt
MOST_SECONDS = 120

_log = logging.getLogger("arena.ladder")


def references(ladder: Ladder, config: Config) -> dict[str, Found]:
    """The organiser's bots. One that is trusted with variables or weaker isolation may cost money, and is left out."""
    collection, authors = submissions.first_collection(config), tokens.authors(ladder.folder)
    found = (one for one in find_bots(config) if one.path.parent != collection and one.name not in authors)
    return {one.name: one for one in found if not (one.own.isolation or one.own.env)}


def read_reference(config: Config, found: Found) -> BotFiles:
    return entered(found.read(), found.own, adapter_of(config), config.player_class)


def loads(factory: SeatFactory, terms: Terms, name: str, reference: BotFiles) -> bool:
    """Only the organiser is told why it does not, since the reason can quote its code."""
    try:
        require_loading(factory, [(name, reference)], terms)
    except InputError as error:
        _log.warning("the reference bot %s", error)
        return False
    return True


@contextlib.contextmanager
def timed(ladder: Ladder) -> Iterator[tuple[SeatFactory, Callable[[], float]]]:
    """Gives seats, and a clock of the seconds since. After `MOST_SECONDS` it ends the bots, and hides the error.

    A match that ends later than that must not be used, as its bots may be blamed for the stop.
    """
    with ladder.sandbox(ladder.config) as factory:
        start, timer = time.monotonic(), threading.Timer(MOST_SECONDS, factory.abort)
        timer.start()
        try:
            yield factory, lambda: time.monotonic() - start
        except ArenaError:
            if time.monotonic() < start + MOST_SECONDS:
                raise
        finally:
            timer.cancel()


def too_slow() -> InputError:
    return InputError(f"it was stopped after {MOST_SECONDS} s")


def play(ladder: Ladder, terms: Terms, version: Version, own: BotFiles, name: str, other: BotFiles) -> dict[str, Any]:
    """Play a version against `other` in every other seat, store the match, and return its summary."""
    lineup = [(version.author, own), *numbered([(name, other)] * (terms.table_size - 1))]
    key, match_id = secrets.token_bytes(32), secrets.token_hex(ID_LENGTH // 2)

    def stop_if_late(_: Round) -> None:
        if elapsed() >= SECONDS:
            raise Stop

    with timed(ladder) as (factory, elapsed):
        is_theirs = name.startswith(f"{version.author}, version ")
        require_loading(factory, lineup[: 2 if is_theirs else 1], terms)
        if not (is_theirs or loads(factory, terms, name, other)):
            raise InputError(f"{name} does not load; tell the organiser")
        log = play_match(factory, terms, lineup, Deals(derive(key, "deals")), key, match_id, stop_if_late)
    if elapsed() >= MOST_SECONDS:
        raise too_slow()
    return _keep(ladder, version, name, log)


def _keep(ladder: Ladder, version: Version, against: str, log: Log) -> dict[str, Any]:
    seat, author = log.bots.index(version.author), version.author
    summary = {
        "id": log.id,
        "time": now(),
        "version": version.number,
        "against": against,
        "rounds": len(log.rounds),
        "payoff": shared(log.payoffs, log.teams)[seat],
        "faults": sum(log.bots[fault.seat] == author for fault in log.faults),
    }
    with ladder.versions.database() as database:
        database.execute("INSERT INTO trials VALUES (?, ?, ?, ?)", (log.id, author, json.dumps(summary), pack(log)))
        older = "SELECT rowid FROM trials WHERE author = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
        database.execute(f"DELETE FROM trials WHERE rowid IN ({older})", (author, KEPT))
    return summary


def summaries(ladder: Ladder, author: str) -> list[dict[str, Any]]:
    """Newest first."""
    with ladder.versions.database() as database:
        rows = database.execute("SELECT summary FROM trials WHERE author = ? ORDER BY rowid DESC", [author])
        return [json.loads(summary) for (summary,) in rows]


def log_of(ladder: Ladder, author: str, match_id: str) -> Log | None:
    def game(wanted: GameRef) -> AnyGame:
        if wanted.digest != ladder.config.terms.game.digest:
            raise InputError("the game's rules have changed since")
        return ladder.config.terms.game

    with ladder.versions.database() as database:
        row = database.execute("SELECT log FROM trials WHERE id = ? AND author = ?", (match_id, author)).fetchone()
    return unpack(row[0], f"trial {match_id}", game) if row else None
