"""Stepping through rounds from outside, as training needs."""

import itertools
import weakref
from collections.abc import Mapping
from contextlib import ExitStack, closing
from typing import Any, Self

from msgspec.structs import replace

from arena.api._bots import GivenBot, PathLike, factory_for, lineup_of
from arena.config.config_file import seed_or_new
from arena.config.game_files import choose_game
from arena.config.lineup import default_terms
from arena.errors import InputError, check_number
from arena.games.core.base import IllegalAction, Round
from arena.games.core.values import Action, Event
from arena.limits import BotFault, Isolation
from arena.referee.log import MAX_ROUNDS
from arena.referee.seats.base import BotSeat
from arena.referee.seeds import Deals, derive, secret_from
from arena.runtime.briefing import Briefing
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
        self._terms = terms = terms.changed(limits=replace(terms.limits, match_seconds=1e6))
        self._key = derive(secret_from(seed_or_new(seed)), "env")
        self._deals = itertools.count()
        self._state: Round | None = None
        self._bots: dict[int, tuple[str, BotSeat]] = {}
        held = ExitStack()
        self._release = weakref.finalize(self, held.close)
        if bots is not None and not isinstance(bots, Mapping):
            raise TypeError("give the bots by seat, as in bots={1: MyBot}")
        if bots:
            lineup = lineup_of(list(bots.values()))
            factory = held.enter_context(factory_for(lineup, isolation))
            for seat, (name, bot) in zip(bots, lineup, strict=True):
                check_number("seat", seat, terms.seats)
                briefing = Briefing(terms, seat, derive(self._key, "seat", seat).hex())
                seated = factory.seat(bot, briefing)
                self._bots[seat] = name, held.enter_context(closing(seated))

    def reset(self) -> Any:
        """Deal the next round. It follows on from the last, as in a match, until a match could go no further."""
        if not self._release.alive:
            raise InputError("this Env is closed")
        game, options, seats = self._terms.game, self._terms.options, self._terms.seats
        deals, shuffles = Deals(derive(self._key, next(self._deals))), itertools.count()

        def shuffle(cards: Any) -> Any:
            return deals.shuffle(0, next(shuffles), cards)[0]

        last = self._state
        for seat, (_, bot) in self._bots.items() if last else ():
            bot.round_ended(self._round.seen(seat))
        following = game.start(options, seats, shuffle, last) if last and last.turn is None else None
        self._state = following or game.start(options, seats, shuffle, None)
        return self._next()

    def step(self, action: Action) -> Any:
        """Play an action. If it raises IllegalAction, nothing has changed."""
        state = self._round
        if state.turn is None:
            raise InputError("the round is over; call reset() to deal another")
        obs = state.observe()
        try:
            listed = obs.legal[obs.legal.index(action)] if action in obs.legal else None
            state.apply(listed or well_formed(action, self._terms.game, obs))
        except BotFault as fault:
            raise IllegalAction(action, fault.message.removeprefix("act returned "), state.legal_text()) from None
        return self._next()

    @property
    def payoffs(self) -> tuple[int, ...]:
        """By seat, once the round is over; until then, empty."""
        return self._round.payoffs

    def events(self, seat: int | None = None) -> tuple[Event, ...]:
        """The round so far as one seat saw it, or with nothing hidden."""
        check_number("seat", seat, self._terms.seats)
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
        if self._state is None:
            raise InputError("no round has been dealt; call reset() first")
        return self._state

    def _next(self) -> Any:
        state = self._round
        while state.turn is not None and state.turn in self._bots:
            name, bot = self._bots[state.turn]
            try:
                state.apply(bot.act(state.observe()))
            except (BotFault, IllegalAction) as error:
                self.close()  # or a learner could go on against an opponent that the referee plays for
                raise InputError(f"{name} faulted: {error}") from None
        return None if state.turn is None else state.observe()
