"""A review that an author asks for: a trial of whole sets against the reference bots, and what it shows.

No figure comes from the ladder's own matches, since most of their cards are secret.
"""

import logging
import secrets
import time
from collections.abc import Iterator
from itertools import cycle
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import Struct

from arena.botfiles.reading import BotFiles
from arena.coach.document import Review
from arena.coach.material import Met
from arena.coach.review import review
from arena.coach.sparring import is_strong_sample, opponents_for, samples_of, usual_rounds
from arena.config.config_file import Config
from arena.config.lineup import require_loading
from arena.errors import InputError
from arena.games import Round
from arena.hosts.factory import SeatFactory
from arena.ladder import trials
from arena.ladder.ladder import Ladder
from arena.ladder.versions import Version, now
from arena.referee.log import Log, pack, unpack, without_others_words
from arena.referee.match import Stop, play_match
from arena.referee.seeds import Deals, derive
from arena.results.database import Damage, sealed, unsealed
from arena.results.plan import Entrant, SetSpec
from arena.terms import Terms
from arena.tournament.rotations import DueSet, play_sets

KEPT_BYTES = 10 * 2**20  # of each author's logs
_HELD_BYTES = 100 * 2**20  # of all logs, while it plays
_LONGEST_MATCH = 250  # rounds
_SET_SECONDS, _MOST_SET_SECONDS = 1.0, 10.0
_PACING_SECONDS = 0.1
_FAVOUR = 3  # the strongest samples get this many times as many sets

_log = logging.getLogger("arena.ladder")
_Table = list[tuple[str, BotFiles]]  # the author's bot first


class Opponents(NamedTuple):
    bots: list[tuple[str, BotFiles]]
    are_samples: bool


class Reviewed(Struct, frozen=True):
    id: str
    time: str
    version: int
    against: list[str]
    matches: list[str]  # those of its examples that were kept
    review: Review


def opponents(ladder: Ladder, config: Config) -> Opponents | None:
    """The organiser's bots, or else the game's samples. None if there are neither."""
    bots = []
    for name, found in trials.references(ladder, config).items():
        try:
            bots.append((name, trials.read_reference(config, found)))
        except InputError as error:
            _log.warning("a review leaves out %s: %s", name, error)
    try:
        return Opponents(bots or samples_of(config.terms.game), are_samples=not bots)
    except InputError:
        return None


def play(ladder: Ladder, terms: Terms, version: Version, own: BotFiles, others: Opponents) -> Reviewed:
    """Play and review a version, and store that in place of its author's last review."""
    author, sets, packed = version.author, list[Met](), dict[str, bytes]()
    rounds_left, bytes_left = usual_rounds(terms), _HELD_BYTES
    with trials.timed(ladder) as (factory, elapsed):
        require_loading(factory, [(author, own)], terms)
        for met, logs in _sets(factory, terms, _tables(factory, terms, author, own, others)):
            if elapsed() >= trials.MOST_SECONDS:
                break
            sets.append(met)
            for log in logs:
                # The author is shown every seat, so what a reference bot printed or raised is never stored.
                own_seats = [seat for seat, bot in enumerate(log.bots) if bot == author]
                packed[log.id] = pack(without_others_words(log, own_seats))
                rounds_left, bytes_left = rounds_left - len(log.rounds), bytes_left - len(packed[log.id])
            if elapsed() >= trials.SECONDS or rounds_left <= 0 or bytes_left <= 0:
                break
    if not sets:
        raise trials.too_slow()
    found = review(author, sets, lambda match: unpack(packed[match], f"match {match}", lambda _: terms.game))
    against = sorted({name for one in sets for name in one.opponents})
    reviewed = Reviewed(secrets.token_hex(4), now(), version.number, against, _worth_keeping(found, packed), found)
    with ladder.versions.database() as database:
        database.execute("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)", (author, _rules(terms), sealed(reviewed)))
        database.execute("DELETE FROM review_matches WHERE author = ?", [author])
        rows = ((author, match, packed[match]) for match in reviewed.matches)
        database.executemany("INSERT INTO review_matches VALUES (?, ?, ?)", rows)
    return reviewed


def _tables(factory: SeatFactory, terms: Terms, author: str, own: BotFiles, others: Opponents) -> list[_Table]:
    """One turn round the opponents. Each has its first set before any has a second."""
    loaded = [one for one in others.bots if trials.loads(factory, terms, *one)]
    if not loaded:
        raise InputError("no reference bot loads; tell the organiser")
    named, size = opponents_for(author, loaded, terms.table_size), terms.table_size - 1
    starts = range(len(named) if len(named) > size else 1)
    tables = [[(author, own), *(named * 2)[start : start + size]] for start in starts]
    if others.are_samples and size == 1:
        tables += [one for one in tables if is_strong_sample(one[1][0])] * (_FAVOUR - 1)
    return tables


def _sets(factory: SeatFactory, terms: Terms, tables: list[_Table]) -> Iterator[tuple[Met, list[Log]]]:
    """Without end."""
    key, lengths = secrets.token_bytes(32), dict[tuple[str, ...], int]()
    for number, table in enumerate(cycle(tables)):
        names = tuple(name for name, _ in table)
        if names not in lengths:
            lengths[names] = _match_length(factory, terms, table)
        spec = SetSpec(tuple(Entrant.of(*one) for one in table), number, derive(key, "set", number))
        due = DueSet(spec, derive(key, "deals", number))
        [(logs, tally)] = play_sets(factory, terms.changed(rounds=lengths[names]), table, [due])
        yield Met.of(names[0], names, tally), logs


def _match_length(factory: SeatFactory, terms: Terms, table: _Table) -> int:
    """A set cannot be broken off, so a few rounds are timed first, to find how many make a short one."""
    key, longest, times = secrets.token_bytes(32), min(terms.rounds, _LONGEST_MATCH), [time.monotonic()]

    def stop_once_timed(_: Round) -> None:
        times.append(time.monotonic())
        if times[-1] - times[1] > _PACING_SECONDS or times[-1] - times[0] > _MOST_SET_SECONDS:
            raise Stop

    play_match(factory, terms.changed(rounds=longest), table, Deals(derive(key, "deals")), key, "", stop_once_timed)
    first, later = times[1] - times[0], len(times) - 2  # the first round includes the start of the bots
    pace = (times[-1] - times[1]) / later if later else first
    seconds = min(max(_SET_SECONDS / len(table), 2 * first), _MOST_SET_SECONDS / len(table))
    return longest if pace * longest <= seconds else max(1, int(seconds / pace))


def _worth_keeping(found: Review, packed: dict[str, bytes]) -> list[str]:
    kept, room = [], KEPT_BYTES
    for match in dict.fromkeys(example.match for example in found.examples):
        if len(packed[match]) <= room:
            kept.append(match)
            room -= len(packed[match])
    return kept


def _rules(terms: Terms) -> str:
    return f"{terms.game_name} {terms.version} {terms.game.digest}"


def _stored(database: Connection, terms: Terms, author: str) -> Reviewed | None:
    query = "SELECT review FROM reviews WHERE author = ? AND rules = ?"
    row = database.execute(query, (author, _rules(terms))).fetchone()
    try:
        return unsealed(row[0], Reviewed) if row else None
    except Damage:  # or it has the fields of another release; asking again replaces it
        return None


def latest(ladder: Ladder, author: str) -> Reviewed | None:
    """None too if the game's rules have changed since."""
    with ladder.versions.database() as database:
        return _stored(database, ladder.config.terms, author)


def log_of(ladder: Ladder, author: str, match_id: str) -> Log | None:
    terms, query = ladder.config.terms, "SELECT log FROM review_matches WHERE author = ? AND id = ?"
    with ladder.versions.database() as database:
        row = database.execute(query, (author, match_id)).fetchone()
        if not (row and _stored(database, terms, author)):
            return None
    return unpack(row[0], f"match {match_id} of a review", lambda _: terms.game)
