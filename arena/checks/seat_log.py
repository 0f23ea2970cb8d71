"""A seat log: all that one bot was told in a match, and what it answered. It holds no deck, so it can be handed out."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from arena.checks.decisions import Decision, RoundOver, Step, steps
from arena.config.game_files import game_among
from arena.errors import InputError
from arena.files import read_utf8
from arena.games import AnyGame
from arena.games.core.plugins import game_error
from arena.games.core.schema import event_type, observation_fields, union
from arena.games.core.teams import Teams, flaw_in, in_words
from arena.limits import Limits
from arena.referee import log as logs
from arena.referee.log import Fault, Forfeit, GameRef, GameSource, Log, MatchLog, Restart, RoundLog, game_of
from arena.referee.narrator import event_lines
from arena.results.targets import require_id
from arena.terms import OwnTerms

FORMAT = 1

OptionsT = TypeVar("OptionsT")
EventT = TypeVar("EventT")
ObsT = TypeVar("ObsT")
ActionT = TypeVar("ActionT")


class _Turn(Struct, Generic[ObsT, ActionT]):
    turn: int
    told: int  # how many of the round's events came before it
    obs: ObsT
    action: ActionT


class _Round(Struct, Generic[EventT, ObsT, ActionT]):
    events: tuple[EventT, ...]
    decisions: list[_Turn[ObsT, ActionT]]


class _Seat(Struct, Generic[EventT, ObsT, ActionT]):
    seat: int
    digest: str
    seed: str
    own_terms: OwnTerms
    output: str
    faults: list[Fault]
    forfeits: list[Forfeit]
    restarts: list[Restart]
    rounds: list[_Round[EventT, ObsT, ActionT]]


class _Document(Struct, Generic[OptionsT, EventT, ObsT, ActionT]):
    seat_log: int
    id: str
    game: str
    game_file: GameRef | None
    rules_version: int
    options: OptionsT
    bots: list[str]
    teams: Teams
    planned_rounds: int
    limits: Limits | None
    payoffs: list[int]
    seats: list[_Seat[EventT, ObsT, ActionT]]


_AnySeat = _Seat[Any, Any, Any]
_AnyDocument = _Document[Any, Any, Any, Any]


class SeatLog(NamedTuple):
    outline: Log
    """The match without decks and actions. What belongs to the other seats is blank."""
    seats: dict[int, _AnySeat]
    """Several, where the bot played a team."""

    def require_seat(self, seat: int) -> None:
        if seat not in self.seats:
            raise InputError(f"this seat log holds only {in_words(list(self.seats))}, not seat {seat}")

    def steps(self, seat: int) -> Iterator[Step]:
        """As `decisions.steps` gives them from a whole log."""
        own, log = self.seats[seat], self.outline
        faults, observation = {(one.round, one.turn): one for one in own.faults}, game_of(log).observation_type
        for number, played in enumerate(own.rounds):
            for one in played.decisions:
                history, fields = played.events[: one.told], msgspec.structs.asdict(one.obs)
                obs = observation(history=history, options=log.options, **fields)
                yield Decision(number, one.turn, seat, obs, one.action, faults.get((number, one.turn)))
            yield RoundOver(played.events)


def as_json(log: Log, seats: Sequence[int]) -> str:
    document = _Document(
        seat_log=FORMAT,
        id=log.id,
        game=log.game,
        game_file=log.game_file,
        rules_version=log.rules_version,
        options=log.options,
        bots=log.bots,
        teams=log.teams,
        planned_rounds=log.planned_rounds,
        limits=log.limits,
        payoffs=log.payoffs,
        seats=[_seat(log, seat) for seat in seats],
    )
    return json.dumps(msgspec.to_builtins(document), separators=(",", ":")) + "\n"


def _seat(log: Log, seat: int) -> _AnySeat:
    fields = observation_fields(game_of(log))
    rounds: list[_Round[Any, Any, Any]] = []
    turns: list[_Turn[Any, Any]] = []
    for step in steps(log, seat):
        if isinstance(step, Decision):
            obs = {name: getattr(step.obs, name) for name in fields}
            turns.append(_Turn(step.turn, len(step.obs.history), obs, step.action))
        else:
            rounds.append(_Round(step.events, turns))
            turns = []
    return _Seat(
        seat=seat,
        digest=log.digests[seat],
        seed=log.seeds[seat],
        own_terms=log.own_terms[seat] if log.own_terms else OwnTerms(),
        output=log.output[seat],
        faults=[one for one in log.faults if one.seat == seat],
        forfeits=[one for one in log.forfeits if one.seat == seat],
        restarts=[one for one in log.restarts if one.seat == seat],
        rounds=rounds,
    )


def read_either(path: Path, match_id: str | None, game_files: Sequence[Path]) -> Log | SeatLog:
    """A file that holds an exported log or a seat log."""
    text, games = read_utf8(path, logs.MAX_BYTES, "a match log"), partial(game_among, game_files)
    version = logs.seat_log_format(text)
    found = logs.from_json(text, str(path), games) if version is None else _from_json(text, version, str(path), games)
    require_id(found.outline if isinstance(found, SeatLog) else found, match_id, path)
    return found


def _from_json(text: bytes, version: int, source: str, games: GameSource) -> SeatLog:
    if version != FORMAT:
        advice = "upgrade Card Arena to read it" if version > FORMAT else "it is damaged"
        raise InputError(f"{source} has seat log format {version}, and this version reads {FORMAT}; {advice}")
    try:
        game = logs.load_game(msgspec.json.decode(text, type=logs.Header), source, games)
        document: _AnyDocument = msgspec.json.decode(text, type=_document_type(game))
    except logs.UNREADABLE as error:
        raise InputError(f"{source} is damaged: {error}") from None
    if flaw := _flaw(document, game):
        raise InputError(f"{source} is damaged: {flaw}")
    return SeatLog(_outline(document), {one.seat: one for one in document.seats})


@cache
def _document_type(game: AnyGame) -> Any:
    obs = msgspec.defstruct("Obs", list(observation_fields(game).items()))
    return _Document[game.options_type, event_type(game), obs, union(game.action_types)]  # type: ignore[name-defined, misc]


def _flaw(document: _AnyDocument, game: AnyGame) -> str | None:
    seats = len(document.bots)
    if seats not in game.seats or len(document.payoffs) != seats:
        return f"`bots` and `payoffs` do not have one entry for each seat of {game.name}"
    if document.teams and (flaw := flaw_in(document.teams, seats)):
        return f"`teams` {flaw}"
    if not document.seats:
        return "`seats` is empty"
    rounds = len(document.seats[0].rounds)
    if not 1 <= rounds <= document.planned_rounds <= logs.MAX_ROUNDS:
        return f"it has {rounds} rounds of a planned {document.planned_rounds}"
    for own in document.seats:
        if not 0 <= own.seat < seats or len(own.rounds) != rounds:
            return f"seat {own.seat} does not exist, or does not have every round"
        if not all(fault.seat == own.seat and 0 <= fault.round < rounds for fault in own.faults):
            return "a fault names another seat, or a round that does not exist"
        for number, played in enumerate(own.rounds):
            if not all(0 <= one.told <= len(played.events) for one in played.decisions):
                return f"a decision in round {number} follows events that do not exist"
            try:
                event_lines(game, played.events, document.bots)
            except (LookupError, ValueError, TypeError) as error:  # no replay checks them, as it does a whole log's
                return f"the events of round {number} make no sense: {game_error(error) or error}"
    return None


def _outline(document: _AnyDocument) -> Log:
    seats = document.seats
    by_seat = [next((one for one in seats if one.seat == seat), None) for seat in range(len(document.bots))]
    return MatchLog(
        format=logs.FORMAT,
        id=document.id,
        game=document.game,
        game_file=document.game_file,
        rules_version=document.rules_version,
        options=document.options,
        bots=document.bots,
        digests=[one.digest if one else "" for one in by_seat],
        seeds=[one.seed if one else "" for one in by_seat],
        planned_rounds=document.planned_rounds,
        payoffs=document.payoffs,
        faults=[fault for one in seats for fault in one.faults],
        forfeits=[forfeit for one in seats for forfeit in one.forfeits],
        output=[one.output if one else "" for one in by_seat],
        rounds=[RoundLog(None, [], ())] * len(seats[0].rounds),
        limits=document.limits,
        own_terms=[one.own_terms if one else OwnTerms() for one in by_seat],
        restarts=[restart for one in seats for restart in one.restarts],
        teams=document.teams,
    )
