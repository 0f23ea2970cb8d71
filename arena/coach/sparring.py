"""Playing a bot against some opponents, and keeping the matches in a results folder, for a review."""

import math
import re
import time
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from arena.botfiles.reading import BotFiles
from arena.botfiles.samples import STRONGEST, sample_paths
from arena.config.config_file import seed_or_new
from arena.config.lineup import Lineup, default_terms, game_for, numbered, read_named, require_loading
from arena.config.setting import Setting
from arena.config.typed_values import GivenOptions
from arena.errors import InputError
from arena.games import AnyGame
from arena.hosts.factory import SeatFactory
from arena.hosts.host import Bot, BotClass
from arena.referee.seeds import derive, new_secret, secret_from
from arena.results import store
from arena.results.plan import SCORING, Entrant, Keys, Plan, Progress, SetSpec
from arena.results.tables import tables_of
from arena.terms import Terms
from arena.tournament.admission import pool_for
from arena.tournament.formats.stage import Stage
from arena.tournament.loop import play
from arena.tournament.reporter import Reporter
from arena.tournament.run import InOrder
from arena.tournament.work import Work

MINUTES = 1.0
MOST_ROUNDS = 10_000_000
_ROUNDS = 4_000  # where each round is rated; elsewhere a round tells less
_HANDS = 40_000
_FAVOUR = 7
_MOST_TABLES = 1_000
_BotT = TypeVar("_BotT", bound=Bot)
_TITLE = "Review of "


class Sparring(NamedTuple):
    lineup: Lineup  # the bot, and then its opponents
    terms: Terms
    sets: int  # at each table
    favoured: list[str]  # opponents that get `_FAVOUR` times as many
    minutes: float | None
    seed: str
    batch: bool | None

    @classmethod
    def of(
        cls,
        setting: Setting,
        factory: SeatFactory,
        named: Lineup,
        *,
        game_name: str | None,
        given: GivenOptions,
        seats: int | None,
        rounds: int | None,
        minutes: float | None,
        seed: object,
    ) -> "Sparring":
        """`named` has the bot, and then any opponents that the user chose."""
        usual = setting.config.terms if setting.config else None
        game = usual.game if usual else game_for(factory, named, game_name)
        size = default_terms(game, {}, seats or (usual.seats if usual else None)).table_size
        lineup = [named[0], *opponents_for(named[0][0], named[1:] or samples_of(game), size)]
        if (tables := math.comb(len(lineup) - 1, size - 1)) > _MOST_TABLES:
            raise InputError(f"these opponents make {tables:,} tables, and the limit is {_MOST_TABLES:,}; name fewer")

        def terms_of(length: int | None) -> Terms:
            return setting.terms(factory, lineup[:size], game_name or (None if usual else game.name), given, length, 10)

        terms, is_choice = terms_of(None), len(named) == 1 and size == 2
        favoured = [name for name, _ in lineup[1:] if is_choice and is_strong_sample(name)]
        shares = tables + (_FAVOUR - 1) * len(favoured)
        deals = math.ceil((rounds or usual_rounds(terms)) / (shares * size))
        sets = math.ceil(deals / (usual or terms).rounds)
        if (length := math.ceil(deals / sets)) != terms.rounds:
            terms = terms_of(length)
        for one in lineup[size:]:
            require_loading(factory, [one], terms)
        minutes = minutes or (None if rounds else MINUTES)
        return cls(lineup, terms, sets, favoured, minutes, seed_or_new(seed), setting.batch)

    @property
    def name(self) -> str:
        return self.lineup[0][0]

    def usual_folder(self, path: Path | None) -> Path:
        """Never inside the bot, which it would change."""
        is_inside = path is not None and Path.cwd().is_relative_to(path.resolve())
        return Path(
            path.resolve().parent if path and is_inside else "", "reviews", re.sub(r"^\.|[^\w.-]", "_", self.name)
        )

    def play(self, out: Path, workers: int | None, reporter: Reporter) -> bool:
        """Returns whether all was played in time. Earlier reviews in the folder keep their matches."""
        secret, bots = secret_from(self.seed), dict(self.lineup)
        keys = Keys.of(secret, self.terms)
        if any(isinstance(bot, BotClass) for bot in bots.values()):  # nothing tells whether it has changed
            keys = replace(keys, sets=derive(keys.sets, new_secret()))
        plan = Plan(
            terms=self.terms,
            keys=keys,
            sets=self.sets * (_FAVOUR if self.favoured else 1),
            rank_by="payoff",
            entrants=[Entrant(name, bots[name].digest, bots[name].own) for name in sorted(bots)],
            excluded=[],
            references=sorted(bots.keys() - {self.name}),
            title=_TITLE + self.name,
            scoring=SCORING,
        )
        deadline = time.monotonic() + 60 * self.minutes if self.minutes else None
        with pool_for(self.terms, self.lineup, workers, self.batch) as (pool, batcher), store.writing(out) as results:
            if (before := results.last_plan()) and not (before.title.startswith(_TITLE) and results.config() is None):
                raise InputError(f"{out} has the results of a tournament; choose another folder for the review")
            results.begin(plan, secret, [bot for bot in bots.values() if isinstance(bot, BotFiles)])
            work = Work(plan, results)
            work.follow(iter([self._stage(plan)]))
            play(InOrder(work, pool, batcher, results, reporter, deadline), pool)
        return work.stage is None

    def _stage(self, plan: Plan) -> Stage:
        """Wherever it is cut short, each table has had its share."""
        tables, due = tables_of(plan), []
        for table in tables:
            count = self.sets * (_FAVOUR if any(plan.entrants[bot].name in self.favoured for bot in table) else 1)
            due += [(number / count, table, number) for number in range(count)]
        specs = [SetSpec.at(plan, table, number) for _, table, number in sorted(due)]
        return Stage("matches", len(specs), partial(enumerate, specs), Progress(tables=len(tables)))


def usual_rounds(terms: Terms) -> int:
    return _ROUNDS if terms.rated_unit == "round" else _HANDS


def is_strong_sample(name: str) -> bool:
    return name.removeprefix("other ") in STRONGEST


def samples_of(game: AnyGame) -> list[tuple[str, BotFiles]]:
    if game.plug_in or not (paths := sample_paths(game.name)):
        raise InputError(f"{game.title} has no sample bots; name an opponent with --against, or against= in Python")
    return [read_named(path) for path in paths]


def opponents_for(name: str, opponents: Sequence[tuple[str, _BotT]], table_size: int) -> list[tuple[str, _BotT]]:
    """Enough for a table, with copies if need be, and each with a name of its own that is not `name`."""
    enough = list(islice(cycle(opponents), max(len(opponents), table_size - 1)))
    return numbered([(f"other {name}" if other == name else other, bot) for other, bot in enough])
