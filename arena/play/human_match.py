"""A match with people in it. They are seats like any other, under the same referee."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from typing import Any

from msgspec.structs import replace

from arena.botfiles.reading import BotFiles
from arena.config.lineup import default_terms, numbered
from arena.config.typed_values import GivenOptions, read_options
from arena.errors import InputError
from arena.games.core.base import AnyGame, Round, parts_of
from arena.games.core.values import Dealt
from arena.referee.log import ID_LENGTH, Log
from arena.referee.match import Referee, Stop
from arena.referee.replay import Watcher
from arena.referee.seats.base import Seat
from arena.referee.seats.factory import SeatFactory
from arena.referee.seeds import Deals, derive, new_secret, secret_from
from arena.runtime.briefing import Briefing
from arena.terms import Terms
from arena.text import one_line

MAX_NAME = 24

Participant = tuple[str, BotFiles | None]
"""A name, and a bot's files or None for a person."""


def terms_for_people(game: AnyGame, given: GivenOptions, seats: int, rounds: int | None) -> Terms:
    options = read_options(given, game.options_type, parts_of(game).presenter.options)
    rounds = rounds or parts_of(game).presenter.rounds or (1 if game.rated_unit(options) == "round" else 10)
    return default_terms(game, {}, seats, rounds).changed(options=options)


def person_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= MAX_NAME or name != one_line(name):
        raise InputError(f"a name needs 1 to {MAX_NAME} plain characters")
    return name


class HumanMatch:
    def __init__(self, terms: Terms, participants: Sequence[Participant], seed: str | None = None) -> None:
        named = numbered(participants)
        self.terms, self.names = terms, [one_line(name) for name, _ in named]
        self._bots = [files for _, files in named]
        self.people = [seat for seat, files in enumerate(self._bots) if files is None]
        self._key = new_secret() if seed is None else derive(secret_from(seed), "people")
        self._seeds = [derive(self._key, "seat", seat).hex() for seat in range(terms.seats)]
        self._referee: Referee | None = None
        self._faults_told = 0
        self.last_round: Round | None = None
        """The latest that was finished."""
        self.cards_left = [0] * terms.seats
        """Summed over the finished rounds."""

    def play(self, factory: SeatFactory, people: Mapping[int, Seat], watch: Watcher) -> None:
        """Until the match ends, a person raises Stop, or no person is dealt in any more."""

        def watch_for_the_end(state: Round) -> None:
            dealt = {event.seat for event in state.seen(None) if isinstance(event, Dealt)}
            if self.last_round and dealt and dealt.isdisjoint(people):
                raise Stop
            watch(state)

        with ExitStack() as stack, suppress(Stop):
            seats = [
                people[seat]
                if files is None
                else stack.enter_context(closing(factory.seat(files, Briefing(self.terms, seat, seed))))
                for seat, (files, seed) in enumerate(zip(self._bots, self._seeds, strict=True))
            ]
            self._referee = Referee(self.terms, seats, Deals(derive(self._key, "deals")))
            self._referee.play(self._note_round, watch_for_the_end)

    def _note_round(self, state: Round) -> None:
        self.last_round = state
        for pile in state.scene(None).piles:
            if pile.label == "hand" and pile.seat is not None:
                self.cards_left[pile.seat] += len(pile.cards)

    def new_faults(self) -> list[str]:
        """A line for each since the last call. A fault's message is left out, for it can name the bot's cards."""
        faults = self._referee.faults[self._faults_told :] if self._referee else []
        self._faults_told += len(faults)
        return [f"{self.names[one.seat]} faults ({one.kind}), and the referee plays out its round" for one in faults]

    def log(self) -> Log | None:
        """Of the rounds that were finished; None if none was."""
        if not (self._referee and (count := len(self._referee.rounds))):
            return None
        bots = [(name, files.digest if files else "") for name, files in zip(self.names, self._bots, strict=True)]
        log = self._referee.log(new_secret().hex()[:ID_LENGTH], bots, self._seeds)
        faults, forfeits = ([one for one in marks if one.round < count] for marks in (log.faults, log.forfeits))
        return replace(log, stopped=count < log.planned_rounds, faults=faults, forfeits=forfeits)


def winners(log: Log, game: AnyGame) -> list[int]:
    """The seats that share first place."""
    places: Sequence[Any] = parts_of(game).scoring.finishing_order(
        log.options, [played.payoffs for played in log.rounds]
    )
    return [seat for seat, place in enumerate(places) if place == max(places)]


def verdict(log: Log, game: AnyGame) -> str:
    first = [log.bots[seat] for seat in winners(log, game)]
    if len(first) == 1:
        return f"{first[0]} wins."
    return "It is a draw." if len(first) == len(log.bots) else f"{' and '.join(first)} share the win."
