"""The one description of what is played."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, field

from arena.errors import GameError
from arena.games import AnyGame
from arena.games.core.base import GameFile, RatedUnit, parts_of
from arena.games.core.catalog import exact_game, load_game
from arena.games.core.parts import LuckMeter
from arena.games.core.teams import Teams, sides, teams_of
from arena.limits import Isolation, Limits

Score = Literal["adjusted", "raw"]
T = TypeVar("T")


class Terms(Struct, frozen=True, dict=True):
    """The fields are plain data, so the same value goes to workers, to bots' processes and into the store."""

    game_name: str = field(name="game")
    option_values: dict[str, Any] = field(name="options")
    seats: int
    rounds: int
    limits: Limits
    isolation: Isolation | None = None
    """None until the machine has been asked what it can give."""
    preload: tuple[str, ...] = ()
    score: Score = "adjusted"
    game_file: GameFile | None = None
    rules_version: int | None = None
    """None for the current rules."""
    teams: Teams = ()
    """Stored, and not read from the game, because a game that has teams may have been played without them."""

    @classmethod
    def of(cls, game: AnyGame, options: object, seats: int, rounds: int, limits: Limits | None = None) -> "Terms":
        _stated_swing(game, options)  # refused now, and not after the play
        values = msgspec.to_builtins(options)
        limits = limits or Limits.default(rounds, game.rated_unit(options) == "round")
        return cls(game.name, values, seats, rounds, limits, game_file=game.file, teams=teams_of(game, seats))

    def changed(self, **changes: Any) -> "Terms":
        if "options" in changes:
            changes["option_values"] = msgspec.to_builtins(changes.pop("options"))
        if "seats" in changes:
            changes["teams"] = teams_of(self.game, changes["seats"])
        return msgspec.structs.replace(self, **changes)

    def load_game(self) -> AnyGame:
        """The game. From now on, `arena.games.<name>` has the types of this version of its file."""
        return load_game(self.game_file) if self.game_file else exact_game(self.game_name, "", self.rules_version)

    game = cached_property(load_game)

    @cached_property
    def options(self) -> Any:
        return msgspec.convert(self.option_values, self.game.options_type)

    @property
    def version(self) -> int:
        """Of the rules, for logs and sets. Results keep counting where a newer version changed nothing for them."""
        return parts_of(self.game).rules_unchanged(self.options, self.seats) or self.game.rules_version

    @property
    def table_size(self) -> int:
        """How many entrants meet at a table, which is also the number of matches in a set."""
        return len(self.teams) or self.seats

    def seated(self, entrants: Sequence[T]) -> list[T]:
        """Who is in each seat, given one entrant for each team."""
        by_seat = {
            seat: one for one, side in zip(entrants, sides(self.teams, self.seats), strict=True) for seat in side
        }
        return [by_seat[seat] for seat in range(self.seats)]

    @property
    def heading(self) -> str:
        return self.game.heading(self.options)

    @property
    def rated_unit(self) -> RatedUnit:
        return self.game.rated_unit(self.options)

    @property
    def payoff_unit(self) -> str:
        return self.game.payoff_unit(self.options)

    @property
    def payoff_rate(self) -> tuple[str, float]:
        return parts_of(self.game).scoring.payoff_rate(self.options) or (f"{self.payoff_unit}/round", 1.0)

    @cached_property
    def largest_swing(self) -> float:
        """0 if the game states none."""
        return _stated_swing(self.game, self.options)

    def states_a_swing_of(self, seen: float) -> bool:
        """Whether the game's statement can be relied on. Where the match is one result, stakes may carry over."""
        return bool(self.largest_swing) and (seen <= self.largest_swing or self.rated_unit == "match")

    def luck_meter(self) -> LuckMeter | None:
        """A new meter for one set; None if payoffs count as they were played."""
        if self.score == "raw":
            return None
        return parts_of(self.game).luck_meter(self.options, self.seats, self.rounds)

    @cached_property
    def scored(self) -> Score:
        """How payoffs count in the end."""
        return "adjusted" if self.luck_meter() else "raw"


class OwnTerms(Struct, frozen=True, omit_defaults=True):
    """What a config gives to one bot alone."""

    params: dict[str, Any] = {}
    limits: Limits | None = None
    """None where they are the tournament's, like `isolation`."""
    isolation: Isolation | None = None
    env: tuple[str, ...] = ()
    """Only the names of the variables."""

    def __bool__(self) -> bool:
        return bool(self.params or self.limits or self.isolation or self.env)

    def applied_to(self, terms: Terms) -> Terms:
        if not (self.limits or self.isolation):
            return terms
        return terms.changed(limits=self.limits or terms.limits, isolation=self.isolation or terms.isolation)


def identity_of(value: Struct) -> dict[str, Any]:
    """Options or limits as they go into a hash.

    A field annotated `Annotated[..., "added later"]` is left out while it has its default. So adding one changes no
    deal, and every stored set still counts.
    """
    values: dict[str, Any] = msgspec.to_builtins(value)
    for one in msgspec.structs.fields(value):
        if "added later" in getattr(one.type, "__metadata__", ()) and getattr(value, one.name) == one.default:
            values.pop(one.encode_name, None)
    return values


def _stated_swing(game: AnyGame, options: object) -> float:
    swing = game.largest_swing(options)
    if swing is not None and (type(swing) not in (int, float) or not 0 < swing < math.inf):
        raise GameError(f"{game.name}: largest_swing must return a number above 0, or None, not {swing!r}")
    return swing or 0
