"""An environment that plays rounds one action at a time, for training."""

import weakref
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, Self

from msgspec.structs import replace

from arena.api._bots import GivenBot, PathLike, factory_for, lineup_of
from arena.config.config_file import seed_or_new
from arena.config.game_files import choose_game
from arena.config.lineup import default_terms
from arena.errors import InputError, check_number
from arena.games import Action, Event, IllegalAction, Round
from arena.limits import Isolation
from arena.referee.log import MAX_ROUNDS
from arena.referee.match import Match
from arena.referee.referee import Referee
from arena.referee.seeds import Deals, derive, seat_seeds, secret_from
from arena.runtime.faults import BotFault
from arena.runtime.python.answers import well_formed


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
        self._key = derive(secret_from(seed_or_new(seed)), "env")
        self._dealt = 0
        self._match = Match(terms, {})
        held = ExitStack()
        self._release = weakref.finalize(self, held.close)
        if bots is not None and not isinstance(bots, Mapping):
            raise TypeError("give the bots by seat, as in bots={1: MyBot}")
        if bots:
            lineup = dict(zip(bots, lineup_of(list(bots.values())), strict=True))
            for seat in lineup:
                check_number("seat", seat, terms.seats)
            self._names = {seat: name for seat, (name, _) in lineup.items()}
            factory = held.enter_context(factory_for(list(lineup.values()), isolation))
            seated = {seat: bot for seat, (_, bot) in lineup.items()}
            self._match.seat(factory.seats(terms, seated, seat_seeds(self._key, terms.seats)))
            held.callback(self._match.close)

    def reset(self) -> Any:
        """Deal the next round. It continues the current match, or starts a new one if that match cannot go on.

        If a round is still going, the referee first plays it out for your seats.
        """
        if not self._release.alive:
            raise InputError("this Env is closed")
        match, deals = self._match, Deals(derive(self._key, self._dealt))
        while self._dealt and self._due():
            match.play(self._round.default_action())
        self._dealt += 1
        match.referee.rounds.clear()  # an Env keeps no log, and has no last round
        if not match.deal(deals):
            match.referee = Referee(match.terms)
            match.deal(deals)
        return self._due()

    def step(self, action: Action) -> Any:
        """Play an action. If it raises IllegalAction, nothing has changed."""
        state = self._round
        if state.turn is None:
            raise InputError("the round is over; call reset() to deal another")
        obs = state.observe()
        try:
            listed = obs.legal[obs.legal.index(action)] if action in obs.legal else None
            action = listed or well_formed(action, self._match.terms.game, obs, "you gave")
        except BotFault as fault:
            raise IllegalAction(action, fault.cause.problem, state.legal_text(), fault.cause.advice) from None
        self._match.play(action)
        return self._due()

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

    @property
    def _round(self) -> Round:
        if not self._dealt:
            raise InputError("no round has been dealt; call reset() first")
        return self._match.referee.state

    def _due(self) -> Any:
        for fault in self._match.referee.faults:
            self.close()  # otherwise training would continue against the referee's default actions
            raise InputError(f"{self._names[fault.seat]} faulted: {fault.message}")
        return self._match.due()
