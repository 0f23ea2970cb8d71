"""A tournament as it is played and stored: the terms and the entrants, with no paths."""

from msgspec import Struct, field
from msgspec.structs import replace

from arena.botfiles.reading import BotFiles
from arena.config.config_file import RankBy, Settle
from arena.config.entrants import Excluded
from arena.errors import InputError
from arena.limits import BUILD_SECONDS, NO_LIMIT
from arena.referee.seeds import derive
from arena.terms import OwnTerms, Terms, identity_of
from arena.text import suggestion

SCORING = 2
"""Under version 1, a fault could pay what the referee won, and payoffs did not allow for a sample of tables."""


class Entrant(Struct, frozen=True, array_like=True):
    name: str
    digest: str
    own: OwnTerms = OwnTerms()

    @classmethod
    def of(cls, name: str, bot: BotFiles) -> "Entrant":
        return cls(name, bot.digest, bot.own)

    @property
    def identity(self) -> tuple[object, ...]:
        """What goes into the hashes of its sets and deals."""
        return (self.name, self.digest, self.own) if self.own else (self.name, self.digest)

    @property
    def strategy(self) -> tuple[str, str]:
        """Equal for entrants that are the same bot under different names."""
        return self.digest, repr(self.own) if self.own else ""


class Keys(Struct, frozen=True):
    deals: bytes  # with a table and a set number, this gives the deals of a set
    sets: bytes  # likewise gives the identity of a set, which depends on more of the terms
    same_deals: bool = False  # a table then starts with its entrant, who has no part in the deals

    @classmethod
    def of(cls, secret: bytes, terms: Terms, same_deals: bool = False) -> "Keys":
        deals = derive(secret, "same deals" if same_deals else "deals", terms.game_name, identity_of(terms.options))
        version = terms.game.digest or terms.version
        limits = replace(terms.limits, build_seconds=BUILD_SECONDS)  # it decides who enters, and no match
        if limits.faults == NO_LIMIT:  # which faults count matters to few sets, and `Work` plays just those again
            limits = replace(limits, faults=limits.crashes, crashes=NO_LIMIT)
        sets = derive(deals, "sets", terms.rounds, version, identity_of(limits), terms.isolation)
        return cls(deals, derive(sets, terms.teams) if terms.teams else sets, same_deals)

    def unbatched(self) -> "Keys":
        """For the same deals again, where sets that were played in batches must not count."""
        return replace(self, sets=derive(self.sets, "unbatched"))


class Plan(Struct, frozen=True):
    terms: Terms = field(name="settings")
    keys: Keys
    sets: int
    rank_by: RankBy
    entrants: list[Entrant]  # sorted by name
    excluded: list[Excluded]
    tables: int | None = None
    references: list[str] = []  # in a gauntlet, the entrants that all the others play against
    settle: Settle | None = None  # with this, `sets` is the most at a table
    title: str = ""
    private: bool = False  # kept here so that the folder is private without its config
    scoring: int = 1  # stored results keep their payoffs until they are run again
    notes: dict[str, list[str]] = {}  # by entrant: why what played may not be what its author meant

    def require_entrant(self, bot: str | None) -> None:
        names = [entrant.name for entrant in self.entrants]
        if bot is not None and bot not in names:
            reason = next((one.reason for one in self.excluded if one.name == bot), None)
            raise InputError(f"{bot} is excluded: {reason}" if reason else f"no bot {bot!r}; {suggestion(bot, names)}")

    @property
    def takes_a_sample_as_played(self) -> bool:
        return self.scoring == 1 and bool(self.tables) and not self.settle

    @property
    def ranking(self) -> RankBy:
        """A gauntlet's reference bots are never dropped, so there a runoff has the order of the payoffs."""
        return "payoff" if self.references and self.rank_by == "runoff" else self.rank_by


TableBots = tuple[int, ...]  # indexes of entrants, in order; with `same_deals`, the reference bots come last


class SetSpec(Struct, frozen=True):
    table: tuple[Entrant, ...]
    number: int
    identity: bytes

    @classmethod
    def of(cls, keys: Keys, table: tuple[Entrant, ...], number: int) -> "SetSpec":
        return cls(table, number, derive(keys.sets, [one.identity for one in table], number))

    @classmethod
    def at(cls, plan: Plan, table: TableBots, number: int) -> "SetSpec":
        return cls.of(plan.keys, tuple([plan.entrants[bot] for bot in table]), number)

    def deal_key(self, keys: Keys) -> bytes:
        if keys.same_deals:
            return derive(keys.deals, [one.name for one in self.table[1:]], self.number)
        return derive(keys.deals, [one.identity for one in self.table], self.number)


class Progress(Struct, frozen=True):
    """What the schedule has asked for so far. It is stored, so that a reader needs none of the schedule's rules."""

    tables: int
    sets: int = 0
    stage: int = 0  # of `settle`, from 1
    looks: int = 0  # how often it has looked at the results. Each look spends some of the risk of a wrong place
    finished: bool | None = False  # whether it will ask for no more; None for "if no place is in doubt"
    earlier_tables: int = 0  # those of the stages before this one
    # In a sample that grows: how likely each table was to be drawn before this stage, and with it.
    chances: list[tuple[TableBots, float, float]] = []
