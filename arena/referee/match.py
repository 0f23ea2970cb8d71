"""The referee: plays a match between seats, and deals with their faults."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from itertools import repeat
from typing import Any

from arena.errors import ArenaError, GameError
from arena.games.core.base import AnyGame, IllegalAction, Round
from arena.games.core.plugins import game_error
from arena.games.core.values import Action
from arena.limits import BotFault
from arena.referee.log import FORMAT, Fault, Forfeit, GameRef, Log, MatchLog, RoundLog
from arena.referee.replay import Watcher
from arena.referee.seats.base import Seat
from arena.referee.seats.factory import Bot, SeatFactory
from arena.referee.seeds import Deals, derive
from arena.runtime.briefing import Briefing
from arena.terms import Terms

_MAX_PAYOFF = 10**13


def play_match(
    factory: SeatFactory,
    terms: Terms,
    bots: Sequence[tuple[str, Bot]],
    deals: Deals,
    key: bytes,
    match_id: str,
    on_round: Watcher | None = None,
) -> Log:
    """Seat the named bots in order and play. `key` is the match's own; it seeds their generators."""
    seeds = [derive(key, "seat", seat).hex() for seat in range(terms.seats)]
    with ExitStack() as stack:
        seats = [
            stack.enter_context(closing(factory.seat(files, Briefing(terms, seat, seeds[seat]))))
            for seat, (_, files) in enumerate(bots)
        ]
        referee = Referee(terms, seats, deals)
        referee.play(on_round)
    return referee.log(match_id, [(name, bot.digest) for name, bot in bots], seeds)


class Stop(Exception):
    """Raised by a seat, to break off the match."""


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

    def play(self, on_round: Watcher | None = None, watch: Watcher | None = None) -> None:
        """`on_round` sees each finished round. `watch` sees the round after the deal and after each action."""
        game = self._terms.game
        try:
            self._play(on_round, watch)
        except (ArenaError, Stop):
            raise
        except Exception as error:
            if game.plug_in and (own := game_error(error)):
                raise own from None
            if game.plug_in and not isinstance(error, OSError):
                raise _bug(game, f"{type(error).__name__}: {error}") from error
            raise

    def log(self, match_id: str, bots: Sequence[tuple[str, str]], seeds: Sequence[str]) -> Log:
        """`bots` are names and digests."""
        game = self._terms.game
        return MatchLog(
            format=FORMAT,
            id=match_id,
            game=game.name,
            game_file=GameRef(game.file.name, game.digest) if game.file else None,
            rules_version=game.rules_version,
            options=self._terms.options,
            bots=[name for name, _ in bots],
            digests=[digest for _, digest in bots],
            seeds=list(seeds),
            planned_rounds=self._terms.rounds,
            payoffs=[sum(column) for column in zip(*[played.payoffs for played in self.rounds], strict=True)],
            faults=self.faults,
            forfeits=self.forfeits,
            output=[seat.output.text() for seat in self._seats],
            rounds=self.rounds,
            limits=self._terms.limits,
        )

    def _play(self, on_round: Watcher | None, watch: Watcher | None) -> None:
        game, options, seats, rounds = self._terms.game, self._terms.options, self._terms.seats, self._terms.rounds
        state, shuffles = None, self._shuffles
        for _ in range(rounds):
            shuffles.clear()
            state = game.start(options, seats, self._shuffle, state)
            if state is None:
                break
            actions = self._play_round(state, watch)
            if game.plug_in:
                require_sound_ending(game, state, len(self.rounds))
            self.rounds.append(RoundLog(shuffles[0] if shuffles else None, actions, state.payoffs, tuple(shuffles[1:])))
            for number, seat in self._playing.items():
                seat.round_ended(state.seen(number))
            if on_round:
                on_round(state)
        if not self.rounds:
            raise _bug(game, "`start` gave no first round")
        for number, seat in list(self._playing.items()):
            try:
                seat.finish()
            except BotFault as fault:
                self._charge(number, len(self.rounds) - 1, None, fault)

    def _shuffle(self, cards: Iterable[Any]) -> tuple[Any, ...]:
        shuffled, names = self._deals.shuffle(len(self.rounds), len(self._shuffles), cards)
        self._shuffles.append(names)
        return shuffled

    def _play_round(self, state: Round, watch: Watcher | None) -> list[Action]:
        actions: list[Action] = []
        acting = self._playing.copy()
        for _ in repeat(None, self._terms.game.max_turns):
            if watch:
                watch(state)
            if (turn := state.turn) is None:
                return actions
            while turn in acting:
                try:
                    action = acting[turn].act(state.observe())
                    state.apply(action)
                    break
                except (BotFault, IllegalAction) as error:
                    if isinstance(error, IllegalAction):
                        if error.action in state.observe().legal:
                            raise _bug(self._terms.game, f"it listed an action and then refused it: {error}") from None
                        if acting[turn].reconsiders(error):
                            continue
                    del acting[turn]
                    self._charge(turn, state.number, len(actions), _as_fault(error, state))
            else:
                if turn not in range(state.seats):
                    raise _bug(self._terms.game, f"it gave the turn to seat {turn!r}")
                action = state.default_action()
                state.apply(action)
            actions.append(action)
        raise _bug(self._terms.game, f"a round is still going after {len(actions):,} turns (see `max_turns`)")

    def _charge(self, seat: int, round_number: int, turn: int | None, fault: BotFault) -> None:
        self.faults.append(Fault(seat, round_number, turn, fault.kind, fault.message, fault.traceback))
        self._fault_counts[seat] += 1
        if self._fault_counts[seat] >= self._terms.limits.faults or self._seats[seat].out_of_time():
            self.forfeits.append(Forfeit(seat, round_number))
            self._playing.pop(seat).close()


def require_sound_ending(game: AnyGame, state: Round, number: int) -> None:
    payoffs = state.payoffs
    if len(payoffs) != state.seats or not all(type(one) is int and abs(one) <= _MAX_PAYOFF for one in payoffs):
        raise _bug(game, f"a round must set `turn`, or `end` with one int for each seat, but its payoffs are {payoffs}")
    if state.number != number:
        raise _bug(game, f"round {number} gives its number as {state.number}")


def _bug(game: AnyGame, what: str) -> GameError:
    return GameError(f"{game.title} has a bug, which is no bot's fault: {what}")


def _as_fault(error: BotFault | IllegalAction, state: Round) -> BotFault:
    if isinstance(error, IllegalAction):
        return BotFault("illegal", str(error))
    if error.kind == "illegal":
        return BotFault("illegal", f"{error.message}. Legal: {state.legal_text()}")
    return error
