"""The one turn loop. The referee gives the decision that is due, and takes an action or a fault. It never waits."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, Protocol

from msgspec.structs import replace

from arena.games import Action, AnyGame, IllegalAction, Observation, Round
from arena.games.core.plugins import rules_bug
from arena.limits import Limits
from arena.referee.log import Fault, Forfeit, Restart, RoundLog, no_rounds_yet
from arena.referee.seeds import Shuffled
from arena.runtime.faults import BotFault, is_fatal
from arena.terms import Terms
from arena.text import counted

_MAX_PAYOFF = 10**13

Watcher = Callable[[Round], object]


class Dealer(Protocol):
    def shuffle(self, round_number: int, count: int, given: Iterable[Any]) -> Shuffled:
        """The shuffle of a round that has had `count` shuffles already."""


class Referee:
    state: Round
    """The latest round that was dealt."""
    due: Callable[[], Any]
    """Gives the observation of the seat that must decide. Call it only while the round is going."""
    _apply: Callable[[Action], None]
    _due: Observation | None

    def __init__(self, terms: Terms, watch: Watcher | None = None) -> None:
        """`watch` sees the round after the deal and after each action."""
        self.terms, self._game, self._watch = terms, terms.game, watch
        self._max_turns = terms.game.max_turns
        self._previous: Round | None = None
        self._fault_counts, self._crash_counts = [0] * terms.seats, [0] * terms.seats
        self.playing = set(range(terms.seats))
        """The seats that have not forfeited."""
        self.rounds = no_rounds_yet(terms)
        self.faults: list[Fault] = []
        self.forfeits: list[Forfeit] = []
        self.restarts: list[Restart] = []

    def deal(self, dealer: Dealer) -> bool:
        """Start the next round. Returns False if the match is over."""
        terms = self.terms
        self._number = len(self.rounds)
        if self._number == terms.rounds:
            return False
        self._dealer = dealer
        self._shuffles: tuple[tuple[str, ...], ...] = ()
        self._actions: list[Action] = []
        state = self._game.start(terms.options, terms.seats, self._shuffle, self._previous)
        if state is None:
            if self._previous is None:
                raise rules_bug(self._game, "`start` gave no first round")
            return False
        self.state, self._deciding = state, self.playing.copy()
        if _judges_by_the_list(type(state)):  # type: ignore[arg-type]
            self.due, self._apply, self._due = self._observe_once, self._apply_as_observed, None
        else:
            self.due, self._apply = state.observe, state.apply
        if self._watch or state.turn not in self._deciding:
            self._move_on()
        return True

    def play(self, action: Action) -> None:
        """Take the decision that is due. If this raises IllegalAction, nothing has changed."""
        state, actions, apply = self.state, self._actions, self._apply
        try:
            apply(action)
        except IllegalAction as error:
            if action in state.observe().legal:
                raise rules_bug(self._game, f"it listed an action and then refused it: {error}") from None
            raise
        actions.append(action)
        if self._watch or state.turn not in self._deciding or len(actions) == self._max_turns:
            self._move_on()

    def charge(self, seat: int, fault: BotFault, out_of_time: bool = False, limits: Limits | None = None) -> None:
        """Take a fault in place of the decision that is due, or after the match. The seat loses the round.

        `limits` are the seat's own, if it has any.
        """
        state, cause = self.state, fault.cause
        turn = None if state.turn is None else len(self._actions)
        if fault.kind == "illegal" and turn is not None:
            cause = replace(cause, legal=state.legal_text())
        self.faults.append(Fault(seat, state.number, turn, fault.kind, str(cause), fault.traceback, cause))
        self._fault_counts[seat] += 1
        self._crash_counts[seat] += is_fatal(fault.kind)
        limits = limits or self.terms.limits
        if out_of_time or self._fault_counts[seat] >= limits.faults or self._crash_counts[seat] >= limits.crashes:
            self.forfeits.append(Forfeit(seat, state.number))
            self.playing.remove(seat)
        if turn is not None:
            self._deciding.remove(seat)
            self._play_for_the_seat()
            self._move_on()

    def note_restart(self, seat: int) -> None:
        self.restarts.append(Restart(seat, self.state.number, len(self._actions)))

    def _observe_once(self) -> Observation:
        if self._due is None:
            self._due = self.state.observe()
        return self._due

    def _apply_as_observed(self, action: Action) -> None:
        """The usual `objection` would build the observation again, only to look for the action in it."""
        state, due, self._due = self.state, self._due, None
        if due is not None and type(due.legal) is tuple and action in due.legal:  # a bot could change a list
            state.play(action)
        else:
            state.apply(action)

    def _move_on(self) -> None:
        """Play for the seats that have faulted, until another must decide or the round is over."""
        state = self.state
        while True:
            if self._watch:
                self._watch(state)
            if state.turn is None:
                return self._end_round()
            if len(self._actions) >= self._max_turns:
                turns = counted(self._max_turns, "turn")
                raise rules_bug(self._game, f"a round is still going after {turns} (see `max_turns`)")
            if state.turn in self._deciding:
                return None
            self._play_for_the_seat()

    def _play_for_the_seat(self) -> None:
        state = self.state
        if state.turn not in range(state.seats):
            raise rules_bug(self._game, f"it gave the turn to seat {state.turn!r}")
        self._actions.append(action := state.default_action())
        try:
            self._apply(action)
        except IllegalAction as error:
            raise rules_bug(self._game, f"it refused its own `default_action`: {error}") from None

    def _end_round(self) -> None:
        state, shuffles = self.state, self._shuffles
        if self._game.plug_in:
            require_valid_ending(self._game, state, self._previous.number + 1 if self._previous else 0)
        self.rounds.append(RoundLog(shuffles[0] if shuffles else None, self._actions, state.payoffs, shuffles[1:]))
        self._previous = state

    def _shuffle(self, cards: Iterable[Any]) -> tuple[Any, ...]:
        shuffled, names = self._dealer.shuffle(self._number, len(self._shuffles), cards)
        self._shuffles += (names,)
        return shuffled


@cache
def _judges_by_the_list(kind: type[Round]) -> bool:
    return kind.objection is Round.objection and kind.apply is Round.apply


def require_valid_ending(game: AnyGame, state: Round, number: int) -> None:
    payoffs = state.payoffs
    if len(payoffs) != state.seats or not all(type(one) is int and abs(one) <= _MAX_PAYOFF for one in payoffs):
        raise rules_bug(
            game, f"a round must set `turn`, or `end` with one int for each seat, but its payoffs are {payoffs}"
        )
    if state.number != number:
        raise rules_bug(game, f"round {number} gives its number as {state.number}")
