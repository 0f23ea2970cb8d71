"""What `--config` and `--adapter` add to the bots that are named on a command line."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from arena.botfiles.names import bot_name, clean_name
from arena.botfiles.reading import BotFiles
from arena.config.config_file import BotsEntry, Config, limits_for, locate, read_config
from arena.config.entrants import adapter_of, entered, read_adapter
from arena.config.lineup import Lineup, match_length, numbered, read_named, require_loading, seats_for, terms_for
from arena.config.typed_values import GivenOptions
from arena.errors import InputError
from arena.hosts.factory import SeatFactory
from arena.limits import Isolation
from arena.sandbox.isolation import why_not
from arena.terms import OwnTerms, Terms


class Setting(NamedTuple):
    config: Config | None
    adapter: BotFiles | None
    chosen_isolation: Isolation | None  # by a flag, which overrides the config

    @classmethod
    def of(cls, config_path: Path | None, adapter: Path | None, isolation: Isolation | None) -> "Setting":
        config = read_config(config_path) if config_path else None
        return cls(config, read_adapter(adapter) if adapter else adapter_of(config) if config else None, isolation)

    @property
    def isolation(self) -> Isolation | None:
        return self.chosen_isolation or (self.config.terms.isolation if self.config else None)

    @property
    def trusts_bots(self) -> bool:
        """Whether the config's own matches are played outside the sandbox."""
        return self.config is not None and self.config.terms.isolation in ("process", "none")

    def at_home(self) -> "Setting":
        """An author can check a bot against a config that needs the sandbox. With none here, the default holds."""
        if self.config and self.config.terms.isolation == "sandbox" and why_not("sandbox"):
            return self._replace(config=replace(self.config, terms=self.config.terms.changed(isolation=None)))
        return self

    @property
    def preload(self) -> tuple[str, ...]:
        return self.config.terms.preload if self.config else ()

    @property
    def batch(self) -> bool | None:
        """None leaves it to the bots."""
        return self.config.batch if self.config and "batch" in self.config.places else None

    def bot(self, path: Path) -> tuple[str, BotFiles]:
        """The path or the name of one of the config's entries brings that entry's own terms."""
        entries = [entry for entry in (*self.config.bots, *self.config.against) if entry.one_bot] if self.config else []
        if os.path.exists(path):
            meant = [entry for entry in entries if os.path.realpath(_path(entry)) == os.path.realpath(path)]
            name, files = read_named(path)
        else:
            meant = [entry for entry in entries if _name(entry) == clean_name(str(path))]
            name, files = str(path), read_named(_path(meant[0]) if meant else path)[1]
        own = meant[0].own if len(meant) == 1 else OwnTerms()
        own = replace(own, isolation=None) if self.chosen_isolation else own
        return name, entered(files, own, self.adapter, self.config.player_class if self.config else "")

    def lineup(self, paths: Sequence[Path]) -> list[tuple[str, BotFiles]]:
        return numbered([self.bot(path) for path in paths])

    def terms(
        self,
        factory: SeatFactory,
        lineup: Lineup,
        game_name: str | None,
        given: GivenOptions,
        rounds: int | None,
        usual_rounds: int,
    ) -> Terms:
        """As `terms_for`. A limit that the config leaves out has its default for a match of this length."""
        if self.config is None:
            return terms_for(factory, lineup, game_name, given, rounds, usual_rounds)
        if game_name or given:
            raise InputError("--config gives the game and its options; leave out --game and -o")
        terms = self.config.terms
        seats = terms.seats if len(lineup) == terms.table_size else seats_for(terms.game, len(lineup))
        rounds = rounds or match_length(terms, usual_rounds)
        written = {key: value for key, value in asdict(terms.limits).items() if key in self.config.places}
        terms = terms.changed(seats=seats, rounds=rounds, isolation=factory.isolation)
        terms = terms.changed(limits=limits_for(terms, written))
        require_loading(factory, lineup, terms)
        return terms


def as_entrant(config: Config, name: str, bot: BotFiles) -> BotFiles:
    """A submission as it will play under this name. While it is only being checked, it is trusted with nothing."""
    own = next((entry.own for entry in config.bots if entry.one_bot and _name(entry) == name), OwnTerms())
    return entered(bot, OwnTerms(own.params, own.limits), adapter_of(config), config.player_class)


def _name(entry: BotsEntry) -> str:
    return clean_name(entry.name or bot_name(_path(entry)))


def _path(entry: BotsEntry) -> Path:
    return locate(entry.folder, entry.path)
