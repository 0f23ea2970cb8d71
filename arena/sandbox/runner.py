"""Calling a bot's code. Every isolation goes through here, which is why they give the same results."""

import hashlib
import inspect
import numbers
import random
import re
import reprlib
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from arena.errors import InputError
from arena.games import find_game
from arena.games.base import AnyGame
from arena.games.values import Action, Event, Observation
from arena.player import Player
from arena.sandbox.blame import blame
from arena.sandbox.limits import BotFault
from arena.sandbox.loader import load_class
from arena.text import shorten


class Briefing(Struct, frozen=True, array_like=True):
    """All that a bot is told before a match."""

    game: str
    options: dict[str, Any]
    seat: int
    seats: int
    rounds: int
    seed: str
    """A one-way derivation for this seat alone."""


def generator_seed(seed: str, generator: str) -> int:
    """A separate seed for each of a seat's generators."""
    return int.from_bytes(hashlib.blake2b(f"{generator}:{seed}".encode(), digest_size=16).digest())


class Runner:
    """One bot in one match. Each method raises BotFault for whatever the bot does wrong."""

    def __init__(self, folder: str, main_label: str) -> None:
        self._folder, self._main_label = folder, main_label
        self._observe: Callable[[Event], object] | None = None
        try:
            self._class = load_class(folder, main_label)
            self.declared_game = _declared_game(self._class)
        except BaseException as error:
            raise self._blame(error) from None

    @property
    def observes(self) -> bool:
        return self._observe is not None

    def sit(self, briefing: Briefing) -> None:
        """Make the match's Player."""
        game = find_game(briefing.game)
        if self.declared_game not in (game.name, "any"):
            raise BotFault("error", f"it plays {self.declared_game}, not {game.name}")
        self._game, cls = game, self._class
        self._action_types = frozenset(game.action_types)
        given = {
            "seat": briefing.seat,
            "seats": briefing.seats,
            "rounds": briefing.rounds,
            "options": msgspec.convert(briefing.options, game.options_type),
            "rng": random.Random(generator_seed(briefing.seed, "rng")),
        }
        try:
            player = cls.__new__(cls)
            # A name that the class uses for something else stays the class's.
            vars(player).update({k: v for k, v in given.items() if inspect.getattr_static(cls, k, None) is None})
            cls.__init__(player)
            self._act = player.act
            if inspect.getattr_static(player, "observe") is not Player.observe and callable(player.observe):
                self._observe = player.observe
        except BaseException as error:
            raise self._blame(error) from None

    def tell(self, events: Sequence[Event]) -> None:
        """Deliver every event, even after one of them raised, so that the bot's picture stays whole."""
        if self._observe is None:
            return
        first = None
        for event in events:
            try:
                self._observe(event)
            except BaseException as error:
                if first is None or not isinstance(error, Exception):
                    first = self._blame(error)
                    if first.fatal:
                        break
        if first:
            raise first

    def ask(self, obs: Observation) -> int | Action:
        """The bot's action: its place in `obs.legal`, or else a well-formed action for the rules to judge."""
        try:
            answer = self._act(obs)
            if type(answer) in self._action_types:
                try:
                    return obs.legal.index(answer)
                except ValueError:
                    pass
            return _well_formed(answer, self._game)
        except BaseException as error:
            raise self._blame(error) from None

    def _blame(self, error: BaseException) -> BotFault:
        return blame(error, self._folder, self._main_label)


def _declared_game(cls: type[Player]) -> str:
    if not isinstance(cls.game, str):
        raise BotFault("error", f'{cls.__name__}.game must be a name such as "gofish", or "any"')
    if cls.game.lower() == "any":
        return "any"
    try:
        return find_game(shorten(cls.game, 60)).name
    except InputError as error:
        raise BotFault("error", f"{cls.__name__}.game: {error}") from None


def _well_formed(answer: object, game: AnyGame) -> Action:
    """The answer with whole numbers of any type as integers. Nothing else is repaired."""
    if not isinstance(answer, game.action_types):
        raise BotFault("illegal", f"act returned {_show(answer)}, which is not an action of {game.title}")
    kind = next(kind for kind in game.action_types if isinstance(answer, kind))
    values = []
    for field, value in zip(msgspec.structs.fields(kind), astuple(answer), strict=False):
        try:
            values.append(msgspec.convert(_whole(value), field.type))
        except msgspec.ValidationError:
            wanted = "a whole number" if field.type is int else f"a {getattr(field.type, '__name__', field.type)}"
            raise BotFault("illegal", f"act returned {_show(answer)}, whose {field.name} is not {wanted}") from None
        if isinstance(values[-1], int) and abs(values[-1]) >= 2**63:
            raise BotFault("illegal", f"act returned a {kind.__name__} whose {field.name} is far out of range")
    return kind(*values)


def _whole(value: Any) -> Any:
    if isinstance(value, numbers.Number):
        try:
            if (whole := int(value)) == value:  # type: ignore[call-overload]
                return whole
        except (TypeError, ValueError, OverflowError):
            pass
    return value


def _show(value: object) -> str:
    brief = reprlib.Repr()
    brief.maxother, brief.maxstring = 200, 80
    try:
        text = brief.repr(value)
    except ValueError:  # an integer too long to print
        text = f"a huge {type(value).__name__}"
    return shorten(re.sub(r" at 0x[0-9a-f]+", "", text), 200).encode(errors="backslashreplace").decode()
