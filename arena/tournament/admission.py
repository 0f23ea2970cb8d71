"""Preparing a run: starting its workers, and finding out which bots load."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from arena.botfiles.archives import ARCHIVES, suffix_of
from arena.botfiles.names import name_from
from arena.botfiles.reading import BotFiles
from arena.config.config_file import Config
from arena.config.entrants import Entrants, Excluded, read_entrants
from arena.config.lineup import Lineup
from arena.config.one_bot_folders import explained
from arena.errors import InputError, PreloadError
from arena.hosts.host import BotClass
from arena.results.plan import Entrant, Plan
from arena.results.yardsticks import STARTER
from arena.terms import Terms
from arena.text import listed, one_line, shorten
from arena.tournament.batching import Batcher
from arena.tournament.loading import Capacity, LoadBot, Loaded
from arena.tournament.loop import Each, Pool, play
from arena.tournament.planning import Field, check_size, terms_to_play
from arena.tournament.pools.cluster import Cluster
from arena.tournament.pools.local import LocalPool
from arena.tournament.pools.this_process import ThisProcess
from arena.tournament.reporter import Reporter


class Admitted(NamedTuple):
    field: Field
    pool: Pool  # its workers have the bots
    batcher: Batcher


class EntryRules(NamedTuple):
    """Who may take part."""

    tries: int = 1  # a bot is excluded if it fails to load this many times
    as_in: Plan | None = None  # with this, the entrants and the exclusions must be that plan's
    starter: BotFiles | None = None  # in a gauntlet, it plays like an entrant but is not ranked


@contextlib.contextmanager
def admit(
    config: Config, reporter: Reporter, workers: int | None, scheduler: str | None, entry: EntryRules
) -> Iterator[Admitted]:
    found = read_entrants(config)
    bots, references, excluded = _as_in(entry.as_in, found, config.out) if entry.as_in else found
    entrants, paths = bots.keys() - references, [Path(one.path) for one in config.bots if not one.one_bot]
    if len(paths) == 1 and suffix_of(paths[0].name) in ARCHIVES and entrants == {name_from(paths[0].name)}:
        reporter.warn(f"{paths[0]} was read as one bot; if it holds a class, unpack it and list the folder")
    check_size(config, len(bots), len(references), explained(config, excluded))
    terms = terms_to_play(config, reporter, any(bot.is_program for bot in bots.values()), scheduler)
    bots = under(terms, bots)
    batch = False if config.same_deals else config.batch  # timing groups the sets, and they share a process's seeds
    starter = entry.starter if references else None
    every = bots | {STARTER: starter} if starter else bots
    pool = Cluster(scheduler, terms, every, reporter.warn) if scheduler else LocalPool(terms, every, workers)
    with contextlib.closing(pool):
        try:
            tried = _load_each(bots, pool, reporter, batch, entry.tries)
        except PreloadError as error:
            raise InputError(f"{config.places['preload']}: {error}") from None
        if entry.as_in is None:
            bots, _, excluded = without_failures(config, Entrants(bots, references, excluded), tried)
        elif failed := next((one for one in tried if one.error is not None), None):
            raise InputError(f"{failed.name} loaded when {config.out} was begun, and does not now: {failed.error}")
        check_size(config, len(bots), len(references), excluded)
        batcher = Batcher(pool, {one.name: one.room for one in tried})
        notes = {one.name: own for one in tried if one.name in bots and (own := [*bots[one.name].notes, *one.notes])}
        yield Admitted(Field(bots, references, excluded, notes, starter), pool, batcher)


@contextlib.contextmanager
def pool_for(terms: Terms, lineup: Lineup, workers: int | None, batch: bool | None) -> Iterator[tuple[Pool, Batcher]]:
    """For bots that were named in a command or a call, and are known to load. A class plays in this process."""
    bots: dict[str, Any] = dict(lineup)
    has_a_class, capacities = any(isinstance(bot, BotClass) for bot in bots.values()), dict.fromkeys(bots, Capacity())
    with contextlib.closing(ThisProcess(terms, bots) if has_a_class else LocalPool(terms, bots, workers)) as pool:
        if not has_a_class:
            loads = [LoadBot(Entrant.of(name, bot), batch) for name, bot in bots.items()]
            play(Each(loads, lambda loaded: capacities.update({loaded.name: loaded.room})), pool)
        yield pool, Batcher(pool, capacities)


def _as_in(plan: Plan, found: Entrants, folder: Path) -> Entrants:
    left_out = {one.name for one in plan.excluded}
    bots = {name: files for name, files in found.bots.items() if name not in left_out}
    different = {(one.name, one.digest) for one in plan.entrants} ^ {(name, bot.digest) for name, bot in bots.items()}
    if names := sorted({one_line(name) for name, _ in different}):
        raise InputError(
            f"the entrants have changed since {folder} was begun: {shorten(listed(names), 200)}. "
            "Put them back as they were, or give --out a new folder to start again on new deals"
        )
    return Entrants(bots, found.references, plan.excluded)


def under(terms: Terms, bots: Mapping[str, BotFiles]) -> dict[str, BotFiles]:
    """A bot that asks for the isolation that the others have anyway is one of them."""
    return {
        name: _without_isolation(bot) if bot.own.isolation == terms.isolation else bot for name, bot in bots.items()
    }


def without_failures(config: Config, entrants: Entrants, tried: Iterable[Loaded]) -> Entrants:
    """The same entrants, with those that did not load excluded."""
    bots, references, excluded = entrants
    failed = {}
    for one in tried:
        if one.error is not None:
            notes = bots[one.name].notes  # with any, what failed may not be what its author meant
            failed[one.name] = Excluded(one.name, "; ".join([one.error, *notes]), one.excused or bool(notes))
    for name in references:
        if name in failed:  # going on without it would change every grade
            reason = failed[name].reason
            raise InputError(f"{config.places['against']}: the reference bot {name} does not load: {reason}")
    excluded = sorted([*excluded, *failed.values()], key=lambda one: one.name)
    loaded = {name: files for name, files in bots.items() if name not in failed}
    return Entrants(loaded, references, explained(config, excluded))


def _without_isolation(bot: BotFiles) -> BotFiles:
    return replace(bot, own=replace(bot.own, isolation=None))


def _load_each(
    bots: Mapping[str, BotFiles], pool: Pool, reporter: Reporter, batch: bool | None, tries: int
) -> list[Loaded]:
    tried, names = dict[str, Loaded](), list(bots)

    def take(one: Loaded) -> None:
        tried[one.name] = one
        reporter.advance(1)

    while names and tries:
        reporter.begin("Loading bots", len(names))
        play(Each([LoadBot(Entrant.of(name, bots[name]), batch) for name in names], take), pool)
        names, tries = [name for name in names if tried[name].error is not None], tries - 1
    return [tried[name] for name in sorted(tried)]
