"""Calling a bot's code. Every isolation goes through here, which is why they give the same results."""

import hashlib
import inspect
import random
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

from arena.errors import InputError
from arena.games import Action, AnyGame, Event, Observation, find_game
from arena.player import Player
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault, Place, is_fatal
from arena.runtime.python.advice import NAME_THE_FILE
from arena.runtime.python.answers import well_formed
from arena.runtime.python.blame import Origin, blame
from arena.runtime.python.loader import load_class, require_methods
from arena.text import shorten

_IN_A_FILE = f"and for a game in a file, {NAME_THE_FILE}"

Method = Callable[[Any], Any]


def generator_seed(seed: str, generator: str) -> int:
    """A separate seed for each of a seat's generators."""
    return int.from_bytes(hashlib.blake2b(f"{generator}:{seed}".encode(), digest_size=16).digest())


def new_player(cls: type[Player], briefing: Briefing) -> Player:
    terms, game = briefing.terms, briefing.terms.game
    if (declared := _declared_game(cls)) not in (game.name, "any"):
        raise BotFault(
            "error",
            f"it plays {declared}, not {game.name}",
            advice=f"enter it in a {declared} tournament, "
            f'or set `game = "{game.name}"` in its class if that is the game it was written for',
        )
    given = {
        "seat": briefing.seat,
        "seats": terms.seats,
        "rounds": terms.rounds,
        "options": terms.options,
        "rng": random.Random(generator_seed(briefing.seed, "rng")),
    }
    player = cls.__new__(cls)
    # A name that the class uses for something else is not overwritten.
    vars(player).update({k: v for k, v in given.items() if inspect.getattr_static(cls, k, None) is None})
    cls.__init__(player)
    return player


class Runner:
    """One bot in one match. Each method raises BotFault for whatever the bot does wrong."""

    def __init__(self, origin: Origin, briefing: Briefing | None, cls: type[Player] | None = None) -> None:
        """Without `cls`, the bot is loaded from its folder. With a briefing, the match's Player is made too."""
        self.origin = origin
        self.observe: Method | None = None
        self._game = briefing.terms.load_game() if briefing else None  # first, because the bot imports its types
        self._frame: FrameType | None = None
        try:
            self._class = cls or load_class(origin.folder, origin.main_label)
            require_methods(self._class, origin)
            self.declared_game = _declared_game(self._class)
        except BaseException as error:
            raise self._blame(error) from None
        if briefing and self._game:
            self._sit(briefing, self._game)

    def _sit(self, briefing: Briefing, game: AnyGame) -> None:
        self._action_types = frozenset(game.action_types)
        try:
            player = new_player(self._class, briefing)
            self.act: Method = self._traced(player.act) if briefing.traced else player.act
            if inspect.getattr_static(player, "observe") is not Player.observe and callable(player.observe):
                self.observe = player.observe
        except BaseException as error:
            raise self._blame(error) from None

    def tell(self, events: Sequence[Event]) -> None:
        """Deliver every event, even after one of them raised, so that the bot misses nothing."""
        if self.observe is None:
            return
        first = None
        for event in events:
            try:
                self.observe(event)
            except BaseException as error:
                if first is None or not isinstance(error, Exception):
                    first = self._blame(error)
                    if is_fatal(first.kind):
                        break
        if first:
            raise first

    def ask(self, obs: Observation) -> int | Action:
        """The bot's action: its index in `obs.legal`, or else a well-formed action for the rules to judge."""
        try:
            answer = self.act(obs)
            if type(answer) in self._action_types:
                try:
                    return obs.legal.index(answer)
                except ValueError:
                    pass
            assert self._game
            return well_formed(answer, self._game, obs)
        except BaseException as error:
            raise self._blame(error, obs) from None

    @property
    def returned_at(self) -> Place | None:
        """The file and line at which `act` last returned, if it is traced."""
        return self.origin.place(self._frame.f_code.co_filename, self._frame.f_lineno) if self._frame else None

    def _traced(self, act: Method) -> Method:
        """A finished frame remembers its last line, so the profiler is needed only to get hold of the frame."""

        def catch(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and self.origin.owns(frame.f_code.co_filename):
                self._frame = frame
                sys.setprofile(None)

        def traced(obs: Observation) -> object:
            sys.setprofile(catch)
            try:
                return act(obs)
            finally:
                sys.setprofile(None)

        return traced

    def _blame(self, error: BaseException, obs: Observation | None = None) -> BotFault:
        return blame(error, self.origin, self._game, obs)


def _declared_game(cls: type[Player]) -> str:
    if not isinstance(cls.game, str):
        raise BotFault("error", f'{cls.__name__}.game must be a name such as "gofish", or "any"')
    if cls.game.lower() == "any":
        return "any"
    try:
        return find_game(shorten(cls.game, 60), _IN_A_FILE).name
    except InputError as error:
        raise BotFault("error", f"{cls.__name__}.game: {error}") from None
