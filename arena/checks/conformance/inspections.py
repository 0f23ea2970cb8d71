"""Checks that a game's values can be sent to a bot, drawn, rated and logged. Each check raises Flaw."""

import itertools
import time
from collections.abc import Sequence

import msgspec
from msgspec.structs import astuple, replace

from arena.checks.conformance.rehearsal import Flaw
from arena.checks.sparring import Sparring
from arena.games import AnyGame, Counter, Observation, Pile, Round, Scene
from arena.referee import log as logs
from arena.referee.match import Match
from arena.referee.replay import mismatch_in
from arena.referee.seeds import Deals
from arena.runtime.python import wire
from arena.terms import Terms

_MATCH_SECONDS = 1.0


def check_wire(game: AnyGame, obs: Observation) -> None:
    if why := wire.unsendable(game, (), obs):
        raise Flaw("types", why)
    ((_, _, _, history, fields, _),) = wire.request_decoder(game).decode(
        wire.encode([wire.turn_request(0, obs, (), 0)])
    )
    for name, sent, read in zip(obs.__struct_fields__, astuple(obs), (history, obs.options, *fields), strict=True):
        if sent != read:
            raise Flaw("types", f"obs.{name} is {sent!r}, but a bot reads {read!r}; use tuples, and check annotations")


def check_drawing(game: AnyGame, state: Round, whole: bool) -> None:
    owners = (None, *range(state.seats))
    viewers = owners if whole else (None, state.turn)
    for viewer in viewers:
        scene = state.scene(viewer)
        if not (
            isinstance(scene, Scene)
            and all(isinstance(pile, Pile) and isinstance(pile.cards, tuple | list) for pile in scene.piles)
            and all(isinstance(counter, Counter) and isinstance(counter.value, int) for counter in scene.counters)
        ):
            raise Flaw("scene", "`scene` must return Scene(piles, counters), and a Counter's value is a whole number")
        for part in itertools.chain[Pile | Counter](scene.piles, scene.counters):
            if part.seat not in owners or not isinstance(part.label, str):
                raise Flaw("scene", f"{part!r} needs a label, and a seat that exists or None")
        if not all(seat in owners[1:] and isinstance(word, str) for seat, word in scene.marks):
            raise Flaw("scene", "each of a scene's marks is a seat and a word")
        if whole:
            events, names = state.seen(viewer), [f"seat {seat}" for seat in range(state.seats)]
            if why := wire.unsendable(game, events, None):
                raise Flaw("types", why)
            for place, event in enumerate(events):
                if not isinstance(game.describe(event, events[:place], names), str | None):
                    raise Flaw("scene", f"`describe` must return text or None for {event!r}")


def check_swing(terms: Terms, payoffs: Sequence[int]) -> None:
    if terms.largest_swing and not terms.states_a_swing_of(max(max(payoffs) / (terms.seats - 1), -min(payoffs))):
        raise Flaw("swing", f"`largest_swing` is {terms.largest_swing:,g}, but a round paid {list(payoffs)}")


def check_log(terms: Terms) -> None:
    """Check that a log replays. Rules may depend on the round's number, so play a whole match unless it is slow."""
    seats, deadline = range(terms.seats), time.process_time() + _MATCH_SECONDS
    match, deals = Match(terms), Deals(b"log")
    match.seat_bots({seat: Sparring("random", seat) for seat in seats}, b"log")
    while match.deal(deals) and time.process_time() < deadline:
        pass
    log = match.log("conformance", [f"seat {seat}" for seat in seats])
    text = msgspec.json.encode(replace(log, rounds=list(log.rounds))).decode()
    read = logs.from_json(text, "the log", lambda _: terms.game)
    if why := mismatch_in(read):
        raise Flaw("log", f"a log does not replay: {why}. Each kind of card needs a str() of its own")
