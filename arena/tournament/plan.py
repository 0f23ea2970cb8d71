"""A tournament as it is played and stored: the settings and the field, with no paths."""

from typing import Any

import msgspec
from msgspec import Struct

from arena.config.config_file import RankBy, Score
from arena.config.entrants import Excluded
from arena.games.core.base import GameFile
from arena.games.core.catalog import exact_game, load_game
from arena.games.core.luck import LuckMeter
from arena.limits import Limits
from arena.referee.match import Terms
from arena.referee.seeds import derive
from arena.sandbox.isolation import Isolation


class Entrant(Struct, frozen=True, array_like=True):
    name: str
    digest: str


class Settings(Struct, frozen=True):
    """All that a worker must know to play any set."""

    game: str
    options: dict[str, Any]
    seats: int
    rounds: int
    limits: Limits
    isolation: Isolation
    preload: list[str]
    score: Score
    game_file: GameFile | None = None

    @classmethod
    def of(cls, terms: Terms, isolation: Isolation, preload: list[str], score: Score) -> "Settings":
        options = msgspec.to_builtins(terms.options)
        game, _, seats, rounds, limits = terms
        return cls(game.name, options, seats, rounds, limits, isolation, preload, score, game.file)

    def terms(self) -> Terms:
        game = load_game(self.game_file) if self.game_file else exact_game(self.game, "")
        return Terms(game, msgspec.convert(self.options, game.options_type), self.seats, self.rounds, self.limits)

    def luck_meter(self) -> LuckMeter | None:
        """A new meter for one set; None if payoffs are to be taken as they are."""
        game, options, seats, rounds, _ = self.terms()
        return game.luck_meter(options, seats, rounds) if self.score == "adjusted" else None


class Keys(Struct, frozen=True):
    deals: bytes
    """With a table and a set's number, this gives the set's deals."""
    sets: bytes
    """The same for the set's identity, which more settings go into."""

    @classmethod
    def of(cls, secret: bytes, settings: Settings) -> "Keys":
        deals = derive(secret, "deals", settings.game, settings.options)
        game = settings.terms().game
        version = game.digest or game.rules_version
        return cls(deals, derive(deals, "sets", settings.rounds, version, settings.limits, settings.isolation))


class Plan(Struct, frozen=True):
    settings: Settings
    keys: Keys
    sets: int
    rank_by: RankBy
    entrants: list[Entrant]
    """In order of name."""
    excluded: list[Excluded]
    tables: int | None = None
    references: list[str] = []
    """In a gauntlet, the entrants that all the others meet."""
