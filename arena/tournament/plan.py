"""A tournament as it is played and stored: the terms and the entrants, with no paths."""

from msgspec import Struct, field

from arena.config.config_file import RankBy
from arena.config.entrants import Excluded
from arena.referee.seeds import derive
from arena.terms import Terms, identity_of


class Entrant(Struct, frozen=True, array_like=True):
    name: str
    digest: str


class Keys(Struct, frozen=True):
    deals: bytes  # with a table and a set number, this gives the deals of a set
    sets: bytes  # likewise gives the identity of a set, which depends on more of the terms

    @classmethod
    def of(cls, secret: bytes, terms: Terms) -> "Keys":
        deals = derive(secret, "deals", terms.game_name, identity_of(terms.options))
        version = terms.game.digest or terms.game.rules_version
        return cls(deals, derive(deals, "sets", terms.rounds, version, identity_of(terms.limits), terms.isolation))


class Plan(Struct, frozen=True):
    terms: Terms = field(name="settings")
    keys: Keys
    sets: int
    rank_by: RankBy
    entrants: list[Entrant]  # sorted by name
    excluded: list[Excluded]
    tables: int | None = None
    references: list[str] = []  # in a gauntlet, the entrants that all the others play against
