"""The record of a match, and its two encodings: JSON for people, compressed MessagePack for the store."""

import zlib
from collections.abc import Callable, Container, Sequence
from functools import cache, partial
from types import ModuleType
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType
from msgspec.structs import replace

from arena.errors import InputError
from arena.games import AnyGame
from arena.games.core.catalog import exact_game
from arena.games.core.schema import union
from arena.games.core.teams import Teams, flaw_in
from arena.limits import Limits
from arena.referee.rounds import BLOCK, Blocks, GrowingRounds, LazyRounds
from arena.referee.rounds import RoundLog as RoundLog
from arena.runtime.faults import Cause, FaultKind
from arena.terms import OwnTerms, Terms

FORMAT = 2
ID_LENGTH = 14
MAX_ROUNDS = 100_000
MAX_BYTES = 512 * 2**20

_IN_BLOCKS = b"B"  # starts a long packed log; zlib never starts with it
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)

OptionsT = TypeVar("OptionsT")
RoundT = TypeVar("RoundT")


class Fault(Struct, frozen=True):
    seat: int
    round: int
    turn: int | None
    """The round's turn, from 0, at which it took effect. None if the seat had no decision left in the match."""
    kind: FaultKind
    message: str
    traceback: str = ""
    cause: Cause | UnsetType = UNSET
    """The parts that `message` is made of. Format 1 has none."""


class Forfeit(Struct, frozen=True):
    seat: int
    round: int


class Restart(Struct, frozen=True):
    """A seat got a new Player for this turn, because another match of its batch had ended their process."""

    seat: int
    round: int
    turn: int


class GameRef(Struct, frozen=True):
    """The file that a game came from. A log names it, and never holds its code."""

    name: str
    digest: str


GameSource = Callable[[GameRef], AnyGame]
"""Loads the file that a log names. Raises InputError."""


class MatchLog(Struct, Generic[OptionsT, RoundT], frozen=True, omit_defaults=True):
    format: int
    id: str
    game: str
    game_file: GameRef | None
    rules_version: int
    options: OptionsT
    bots: list[str]
    digests: list[str]
    seeds: list[str]
    planned_rounds: int
    payoffs: list[int]
    faults: list[Fault]
    forfeits: list[Forfeit]
    output: list[str]
    rounds: Sequence[RoundT]
    limits: Limits | None = None
    """Format 1 has none."""
    stopped: bool = False
    """Whether people left before the match was over."""
    own_terms: list[OwnTerms] = []
    """By seat; empty if no bot had any."""
    restarts: list[Restart] = []
    teams: Teams = ()


Log = MatchLog[Any, RoundLog[Any]]


class _Version(Struct):
    format: int


class _Players(Struct):
    bots: list[str]
    digests: list[str]


class _SeatLogVersion(Struct):
    seat_log: int


class Header(Struct):
    """What must be known before the rest of a log, or of a seat log, can be decoded."""

    game: str
    rules_version: int
    game_file: GameRef | None = None
    excerpt: bool = False


def game_of(log: Log) -> AnyGame:
    return exact_game(log.game, log.game_file.digest if log.game_file else "", log.rules_version)


def terms_of(log: Log) -> Terms:
    game, options, rounds = game_of(log), msgspec.to_builtins(log.options), log.planned_rounds
    terms = Terms(game.name, options, len(log.bots), rounds, log.limits or Limits.default(rounds), game_file=game.file)
    return terms.changed(rules_version=log.rules_version, teams=log.teams)


def without_others_words(log: Log, seats: Container[int]) -> Log:
    """With the output and the fault messages of these seats alone."""
    faults = [one if one.seat in seats else Fault(one.seat, one.round, one.turn, one.kind, "") for one in log.faults]
    return replace(log, faults=faults, output=[text if seat in seats else "" for seat, text in enumerate(log.output)])


def _no_file(wanted: GameRef) -> AnyGame:
    raise InputError(f"it needs the game's file {wanted.name}")


def no_rounds_yet(terms: Terms) -> list[RoundLog[Any]] | GrowingRounds:
    """Where a referee keeps the rounds of a match."""
    return [] if terms.rounds <= BLOCK else GrowingRounds(terms.seats, partial(_played_round, terms.game))


def _played_round(game: AnyGame, encoded: Raw) -> RoundLog[Any]:
    return _round_decoder(game, msgspec.msgpack)(encoded)


def pack(log: Log) -> bytes:
    if len(log.rounds) <= BLOCK:
        return zlib.compress(msgspec.msgpack.encode(replace(log, rounds=log.rounds[:])), 1)
    body = msgspec.msgpack.encode((pack(replace(log, rounds=[])), Blocks.of(log.rounds)))
    return _IN_BLOCKS + zlib.crc32(body).to_bytes(4) + body


def unpack(data: bytes, source: str, games: GameSource = _no_file) -> Log:
    blocks, body = None, memoryview(data)[5:]
    if data.startswith(_IN_BLOCKS) and zlib.crc32(body).to_bytes(4) == data[1:5]:
        data, blocks = msgspec.msgpack.decode(body, type=tuple[bytes, Blocks])
    try:
        return _decode(zlib.decompress(data), msgspec.msgpack, source, games, blocks)
    except zlib.error:
        raise InputError(f"{source} is damaged: its checksum is wrong") from None


def from_json(text: str | bytes, source: str, games: GameSource = _no_file) -> Log:
    return _decode(text, msgspec.json, source, games)


def seat_log_format(text: str | bytes) -> int | None:
    """None if it is not a seat log."""
    try:
        return msgspec.json.decode(text, type=_SeatLogVersion).seat_log
    except UNREADABLE:
        return None


def players_in(data: bytes) -> list[tuple[str, str]] | None:
    """Each seat's name and digest in a packed log, far sooner than `unpack` gives them. None if it is damaged."""
    try:
        if data.startswith(_IN_BLOCKS):
            data, _ = msgspec.msgpack.decode(memoryview(data)[5:], type=tuple[bytes, Raw])
        players = msgspec.msgpack.decode(zlib.decompress(data), type=_Players)
    except (*UNREADABLE, zlib.error):
        return None
    return list(zip(players.bots, players.digests, strict=False))


def _decode(
    data: bytes | str, encoding: ModuleType, source: str, games: GameSource, blocks: Blocks | None = None
) -> Log:
    decode = encoding.decode
    try:
        version = decode(data, type=_Version).format
        if not 1 <= version <= FORMAT:
            advice = "upgrade Card Arena to read it" if version > FORMAT else "it is damaged"
            raise InputError(f"{source} has log format {version}, and this version reads 1 to {FORMAT}; {advice}")
        header = decode(data, type=Header)
        if header.excerpt:
            raise InputError(f"{source} is an excerpt made with --round or --seat; export the whole match")
        game = load_game(header, source, games)
        outline = decode(data, type=_outline_type(game))
    except UNREADABLE as error:
        if encoding is msgspec.json and seat_log_format(data) is not None:
            raise InputError(
                f"{source} is a seat log, which holds only what one bot was told; "
                "`arena debug` and `arena replay` read it, but this needs the log of a whole match"
            ) from None
        raise InputError(f"{source} is damaged, or is not a match log: {error}") from None

    seats, read_round = len(outline.bots), _round_decoder(game, encoding)

    def decode_round(number: int, encoded: Raw) -> RoundLog[Any]:
        try:
            played = read_round(encoded)
        except UNREADABLE as error:
            raise InputError(f"{source} is damaged: round {number}: {error}") from None
        if len(played.payoffs) != seats:
            raise InputError(f"{source} is damaged: round {number} does not have one payoff for each seat")
        return played

    log: Log = replace(outline, rounds=LazyRounds(blocks or outline.rounds, seats, decode_round))
    if flaw := _flaw(log):
        raise InputError(f"{source} is damaged: {flaw}")
    return log if len(log.rounds) > BLOCK else replace(log, rounds=log.rounds[:])


def load_game(header: Header, source: str, games: GameSource) -> AnyGame:
    try:
        digest = games(header.game_file).digest if header.game_file else ""
        game = exact_game(header.game, digest, header.rules_version)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if game.name != header.game:
        raise InputError(f"{source} is damaged: it calls {game.name} {header.game!r}")
    return game


@cache
def _outline_type(game: AnyGame) -> Any:
    """Of a log whose rounds are still encoded."""
    return MatchLog[game.options_type, Raw]  # type: ignore[name-defined]


@cache
def _round_decoder(game: AnyGame, encoding: ModuleType) -> Callable[[Raw], RoundLog[Any]]:
    """One for all rounds. Reading the type for each is slow, and msgspec drops a Ctrl-C that comes meanwhile."""
    return encoding.Decoder(RoundLog[union(game.action_types)]).decode  # type: ignore[no-any-return, misc]


def _flaw(log: Log) -> str | None:
    """What is wrong with a log's shape, beyond its types."""
    seats = len(log.bots)
    if seats not in game_of(log).seats:
        return f"{log.game} cannot be played by {seats} seats"
    for name in ("digests", "seeds", "payoffs", "output"):
        if len(getattr(log, name)) != seats:
            return f"`{name}` does not have one entry for each seat"
    if len(log.own_terms) not in (0, seats):
        return "`own_terms` does not have one entry for each seat"
    if log.teams and (flaw := flaw_in(log.teams, seats)):
        return f"`teams` {flaw}"
    if not 1 <= len(log.rounds) <= log.planned_rounds <= MAX_ROUNDS:
        return f"it has {len(log.rounds)} rounds of a planned {log.planned_rounds}"
    marks: list[Fault | Forfeit] = [*log.faults, *log.forfeits]
    if not all(0 <= mark.seat < seats and 0 <= mark.round < len(log.rounds) for mark in marks):
        return "a fault or forfeit names a seat or round that does not exist"
    if not all(fault.turn is None or 0 <= fault.turn < len(log.rounds[fault.round].actions) for fault in log.faults):
        return "a fault names a turn that does not exist"
    return None
