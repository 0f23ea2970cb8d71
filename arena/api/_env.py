"""An environment that plays rounds one action at a time, for training."""

import copy
import weakref
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any, Self

from msgspec.structs import replace

from arena.api._bots import GivenBot, PathLike, factory_for, lineup_of
from arena.config.config_file import seed_or_new
from arena.config.game_files import choose_game
from arena.config.lineup import default_terms
from arena.errors import InputError, check_number
from arena.games import Action, Event, IllegalAction, Round
from arena.hosts.factory import SeatFactory
from arena.hosts.host import Bot, Host
from arena.hosts.in_process import InProcessHost
from arena.limits import Isolation
from arena.referee.log import MAX_ROUNDS
from arena.referee.match import Match
from arena.referee.referee import Referee
from arena.referee.seeds import Deals, derive, secret_from
from arena.runtime.faults import BotFault
from arena.runtime.python.answers import well_formed


class _SharedFactory:
    """Stays open until the last of an Env and its copies is closed."""

    def __init__(self, factory: SeatFactory) -> None:
        self.factory, self._users = factory, 0

    def __enter__(self) -> None:
        self._users += 1

    def __exit__(self, *_: object) -> None:
        self._users -= 1
        if not self._users:
            self.factory.close()


class Env:
    """Rounds of a game under the real rules. You act for every seat but those given in `bots`.

    `reset` and `step` return the observation of your next seat to act, or None once the round is over.
    """

    def __init__(
        self,
        game: PathLike,
        *,
        seats: int | None = None,
        options: Mapping[str, object] | None = None,
        seed: int | str | None = None,
        bots: Mapping[int, GivenBot] | None = None,
        isolation: Isolation | None = None,
    ) -> None:
        terms = default_terms(choose_game(game), options or {}, seats, MAX_ROUNDS)
        terms = terms.changed(limits=replace(terms.limits, match_seconds=1e6))
        if bots is not None and not isinstance(bots, Mapping):
            raise TypeError("give the bots by seat, as in bots={1: MyBot}")
        lineup = lineup_of(list(bots.values())) if bots else []
        self._bots: dict[int, tuple[str, Bot]] = dict(zip(bots or (), lineup, strict=True))
        for seat in self._bots:
            check_number("seat", seat, terms.seats)
        self._match = Match(terms)
        self._shared = _SharedFactory(factory_for(lineup, isolation)) if lineup else None
        self._hold()
        self._begin(seed)

    def reset(self, *, seed: int | str | None = None) -> Any:
        """Deal the next round. It continues the current match, or starts a new one if that match cannot go on.

        If a round is still going, it is dropped, and a new match starts.
        With a `seed`, everything starts again instead, the bots too, as in a new Env with that seed.
        """
        if not self._release.alive:
            raise InputError("this Env is closed")
        if seed is not None:
            self._begin(seed)
        match, deals = self._match, Deals(derive(self._key, self._dealt))
        dropped = self._dealt and self._round.turn is not None
        if dropped:
            match.tell_the_ending()
        leaving = dropped or (self._dealt and self._leaves_the_match())
        self._dealt += 1
        match.referee.rounds = []  # an Env keeps no log, and has no last round
        if leaving or not match.deal(deals):
            match.referee = Referee(match.terms)
            match.deal(deals)
        return self._due()

    def step(self, action: Action) -> Any:
        """Play an action. If it raises IllegalAction, nothing has changed."""
        state = self._round
        if state.turn is None:
            raise InputError("the round is over; call reset() to deal another")
        obs = self._match.due()
        try:
            listed = obs.legal[obs.legal.index(action)] if action in obs.legal else None
            action = listed or well_formed(action, self._match.terms.game, obs, "you gave")
        except BotFault as fault:
            raise IllegalAction(action, fault.cause.problem, state.legal_text(), fault.cause.advice) from None
        return self._play(action)

    @property
    def payoffs(self) -> tuple[int, ...]:
        """Each seat's payoff. Empty until the round is over."""
        return self._round.payoffs

    def events(self, seat: int | None = None) -> tuple[Event, ...]:
        """The round so far as one seat saw it, or with nothing hidden."""
        check_number("seat", seat, self._match.terms.seats)
        return self._round.seen(seat)

    def close(self) -> None:
        """End the bots' processes."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """An independent Env at the same point, with the same deals to come.

        A bot in this process is copied with it. A process cannot be copied, so any other bot starts anew.
        """
        terms, seats = self._match.terms, self._match.seats
        twin = memo[id(self)] = object.__new__(type(self))
        memo |= {id(one): one for one in (terms, terms.game, self._bots, self._shared, self._release)}
        elsewhere = [number for number, seat in seats.items() if not isinstance(seat.host, InProcessHost)]
        key = derive(self._key, "copy", self._dealt)
        for number, new in self._match.seats_for(self._new_hosts(elsewhere), key).items():
            memo[id(seats[number])] = new
        for number, seat in seats.items():
            if isinstance(seat.host, InProcessHost):
                try:
                    memo[id(seat)] = seat.host.copy_of(seat)
                except Exception as error:
                    problem = f"{self._bots[number][0]} cannot be copied ({type(error).__name__}: {error})"
                    raise InputError(f"{problem}; keep such an object outside `self`, as a global") from error
        vars(twin).update(copy.deepcopy(vars(self), memo))
        if self._release.alive:
            twin._hold()
        return twin

    def __getstate__(self) -> dict[str, Any]:
        if self._bots:
            raise InputError("an Env with bots cannot be pickled; make one in each process")
        return vars(self) | {"_release": self._release.alive}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._hold()
        if not state["_release"]:
            self.close()

    def _hold(self) -> None:
        held = ExitStack()
        self._release = weakref.finalize(self, held.close)
        if self._shared:
            held.enter_context(self._shared)
            held.callback(self._match.close)

    def _begin(self, seed: int | str | None) -> None:
        self._key, self._dealt = derive(secret_from(seed_or_new(seed)), "env"), 0
        self._match.close()
        self._match.referee = Referee(self._match.terms)
        self._match.seat_bots(self._new_hosts(self._bots), self._key)

    def _new_hosts(self, numbers: Iterable[int]) -> dict[int, Host]:
        bots = {number: self._bots[number][1] for number in numbers}
        return self._shared.factory.hosts(bots) if self._shared else {}

    def _play(self, action: Action) -> Any:
        if self._bots and not self._release.alive:
            raise InputError("this Env is closed")
        self._match.play(action)
        return self._due()

    def _leaves_the_match(self) -> bool:
        """Whether a new match follows the round that has ended, although the old one could go on."""
        return False

    @property
    def _round(self) -> Round:
        if not self._dealt:
            raise InputError("no round has been dealt; call reset() first")
        return self._match.referee.state

    def _due(self) -> Any:
        for fault in self._match.referee.faults:
            self.close()  # otherwise training would continue against the referee's default actions
            raise InputError(f"{self._bots[fault.seat][0]} faulted: {fault.message}")
        return self._match.due()
