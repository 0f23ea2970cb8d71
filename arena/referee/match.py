"""The referee: plays a match between seats, and deals with their faults."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

import msgspec

from arena.cards import Card
from arena.games.base import AnyGame, IllegalAction, Round
from arena.games.values import Action, Options
from arena.referee.host import Bot, Host
from arena.referee.log import FORMAT, Fault, Forfeit, Log, MatchLog, RoundLog
from arena.referee.seat import Seat
from arena.referee.seeds import Deals, derive
from arena.sandbox.limits import BotFault, Limits
from arena.sandbox.runner import Briefing


class Terms(NamedTuple):
    """What is played, and under which limits."""

    game: AnyGame
    options: Options
    seats: int
    rounds: int
    limits: Limits

    def briefing(self, seat: int, seed: str, traced: bool = False) -> Briefing:
        options = msgspec.to_builtins(self.options)
        return Briefing(self.game.name, options, seat, self.seats, self.rounds, seed, traced)


def play_match(
    host: Host,
    terms: Terms,
    bots: Sequence[tuple[str, Bot]],
    deals: Deals,
    key: bytes,
    match_id: str,
    on_round: Callable[[Round], object] | None = None,
) -> Log:
    """Seat the named bots in order and play. `key` is the match's own; it seeds their generators."""
    seeds = [derive(key, "seat", seat).hex() for seat in range(terms.seats)]
    with ExitStack() as stack:
        seats = [
            stack.enter_context(closing(host.seat(files, terms.briefing(seat, seeds[seat]), terms.limits)))
            for seat, (_, files) in enumerate(bots)
        ]
        referee = Referee(terms, seats, deals)
        referee.play(on_round)
    return MatchLog(
        format=FORMAT,
        id=match_id,
        game=terms.game.name,
        rules_version=terms.game.rules_version,
        options=terms.options,
        bots=[name for name, _ in bots],
        digests=[files.digest for _, files in bots],
        seeds=seeds,
        planned_rounds=terms.rounds,
        payoffs=[sum(column) for column in zip(*[played.payoffs for played in referee.rounds], strict=True)],
        faults=referee.faults,
        forfeits=referee.forfeits,
        output=[seat.output.text() for seat in seats],
        rounds=referee.rounds,
    )


class Referee:
    def __init__(self, terms: Terms, seats: Sequence[Seat], deals: Deals) -> None:
        self._terms, self._seats, self._deals = terms, seats, deals
        self._playing = dict(enumerate(seats))
        """The seats that have not forfeited."""
        self._fault_counts = [0] * len(seats)
        self._shuffles: list[tuple[str, ...]] = []
        self.rounds: list[RoundLog[Any]] = []
        self.faults: list[Fault] = []
        self.forfeits: list[Forfeit] = []

    def play(self, on_round: Callable[[Round], object] | None = None) -> None:
        game, options, seats, rounds, _ = self._terms
        state, shuffles = None, self._shuffles
        for _ in range(rounds):
            self._shuffles.clear()
            state = game.start(options, seats, self._shuffle, state)
            if state is None:
                break
            actions = self._play_round(state)
            self.rounds.append(RoundLog(shuffles[0], actions, state.payoffs, tuple(shuffles[1:])))
            for number, seat in self._playing.items():
                seat.round_ended(state.seen(number))
            if on_round:
                on_round(state)
        for number, seat in list(self._playing.items()):
            try:
                seat.finish()
            except BotFault as fault:
                self._charge(number, len(self.rounds) - 1, None, fault)

    def _shuffle(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        shuffled, names = self._deals.shuffle(len(self.rounds), len(self._shuffles), cards)
        self._shuffles.append(names)
        return shuffled

    def _play_round(self, state: Round) -> list[Action]:
        actions: list[Action] = []
        acting = self._playing.copy()
        while (turn := state.turn) is not None:
            if turn in acting:
                try:
                    action = acting[turn].act(state.observe())
                    state.apply(action)
                except (BotFault, IllegalAction) as error:
                    del acting[turn]
                    self._charge(turn, state.number, len(actions), _as_fault(error, state))
                    continue
            else:
                action = state.default_action()
                state.apply(action)
            actions.append(action)
        return actions

    def _charge(self, seat: int, round_number: int, turn: int | None, fault: BotFault) -> None:
        self.faults.append(Fault(seat, round_number, turn, fault.kind, fault.message, fault.traceback))
        self._fault_counts[seat] += 1
        if self._fault_counts[seat] >= self._terms.limits.faults or self._seats[seat].out_of_time():
            self.forfeits.append(Forfeit(seat, round_number))
            self._playing.pop(seat).close()


def _as_fault(error: BotFault | IllegalAction, state: Round) -> BotFault:
    if isinstance(error, IllegalAction):
        return BotFault("illegal", str(error))
    if error.kind == "illegal":
        return BotFault("illegal", f"{error.message}. Legal: {state.legal_text()}")
    return error
