"""Running a tournament: play the sets that the store lacks."""

import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from arena.errors import InputError, PreloadError
from arena.referee.seeds import new_secret, secret_from
from arena.sandbox.botfiles import BotFiles
from arena.sandbox.isolation import Isolation, choose
from arena.sandbox.readable import open_to_bots
from arena.text import counted, one_line
from arena.tournament import store
from arena.tournament.config import Config
from arena.tournament.entrants import Excluded, find_bots, read_entrants
from arena.tournament.jobs import Backend, LoadBot, PlaySet
from arena.tournament.plan import Entrant, Keys, Plan, Settings
from arena.tournament.pool import LocalPool
from arena.tournament.schedule import MAX_MATCHES, count_sets, schedule
from arena.tournament.scoring import scored_sets
from arena.tournament.standings import Standings, standings

PLAYING = "Playing matches"
"""The task that begins once the plan is stored."""

_FAIR_SET = 100


class Reporter(Protocol):
    """Hears how a run is going."""

    def warn(self, message: str) -> None: ...

    def begin(self, task: str, total: int) -> None: ...

    def advance(self, steps: int) -> None: ...


class Run(NamedTuple):
    standings: Standings
    played: int
    """In matches, like `reused`."""
    reused: int


def run_tournament(
    config: Config, reporter: Reporter, workers: int | None = None, redo_faults: bool = False, new_deals: bool = False
) -> Run:
    if new_deals and config.seed is not None:
        raise InputError(f"{config.places['seed']}: this seed fixes the deals; remove it to use --new-deals")
    seats = config.terms.seats
    bots, excluded = read_entrants(config)
    _check_size(config, len(bots), excluded)
    settings = Settings.of(config.terms, isolation_for(config, reporter), config.preload, config.score)
    if settings.isolation == "sandbox":
        _check_hidden(config)
    if config.terms.game.rated_unit(config.terms.options) == "set" and seats * config.terms.rounds < _FAIR_SET:
        reporter.warn(
            f"a set has only {seats * config.terms.rounds} hands; with fewer than {_FAIR_SET}, ratings favour a bot "
            "that often wins a little over one that wins more in the end. Raise `rounds`"
        )

    with LocalPool(settings, bots, workers) as backend:
        try:
            entrants, unloadable = _admit(bots, backend, reporter)
        except PreloadError as error:
            raise InputError(f"{config.places['preload']}: {error}") from None
        excluded = sorted(excluded + unloadable, key=lambda one: one.name)
        _check_size(config, len(entrants), excluded)
        with store.writing(config.out) as results:
            kept = None if new_deals else results.secret()
            drawn = None if config.seed is not None else kept or new_secret()
            keys = Keys.of(drawn or secret_from(config.seed or ""), settings)
            plan = Plan(settings, keys, config.sets, config.rank_by, entrants, excluded)
            missing = sum(1 for _ in _missing(plan, results, redo_faults))
            results.begin(plan, drawn, (bots[entrant.name] for entrant in entrants))

            reporter.begin(PLAYING, missing * seats)
            for played in backend.run(_missing(plan, results, redo_faults) if missing else ()):
                results.add(played)
                reporter.advance(seats)
            table = standings(plan, scored_sets(results, plan, keep=True))
    return Run(table, missing * seats, (table.sets_planned - missing) * seats)


def isolation_for(config: Config, reporter: Reporter) -> Isolation:
    try:
        isolation, warning = choose(config.isolation)
    except InputError as error:
        raise InputError(f"{config.places['isolation']}: {error}") from None
    if warning:
        reporter.warn(warning)
    return isolation


def _admit(bots: Mapping[str, BotFiles], backend: Backend, reporter: Reporter) -> tuple[list[Entrant], list[Excluded]]:
    """Load each bot once, as a match would."""
    entrants = [Entrant(name, files.digest) for name, files in bots.items()]
    reporter.begin("Loading bots", len(entrants))
    reasons = {}
    for name, reason in backend.run(map(LoadBot, entrants)):
        if reason is not None:
            reasons[name] = reason
        reporter.advance(1)
    admitted = [entrant for entrant in entrants if entrant.name not in reasons]
    return admitted, [Excluded(name, reason) for name, reason in reasons.items()]


def _missing(plan: Plan, results: store.Store, redo_faults: bool) -> Iterator[PlaySet]:
    for spec in schedule(plan):
        stored = results.find(spec)
        if stored is None or (redo_faults and stored.tally.has_faults):
            yield PlaySet(spec, spec.deal_key(plan.keys), stored.attempt + 1 if stored else 0)


def _check_hidden(config: Config) -> None:
    for path in (config.path, config.out, Path(tempfile.gettempdir()), *(bot.path for bot in find_bots(config))):
        if folder := open_to_bots(path):
            raise InputError(f"{path} lies in {folder}, whose libraries every bot may read; move it elsewhere")


def _check_size(config: Config, entrants: int, excluded: list[Excluded]) -> None:
    seats = config.terms.seats
    if entrants < seats:
        reasons = "".join(f"\n  {one_line(one.name)} is excluded: {one_line(one.reason)}" for one in excluded)
        raise InputError(
            f"{config.places['bots']}: too few bots: {seats} seats need at least {seats}, "
            f"and only {counted(entrants, 'bot')} can play{reasons}"
        )
    matches = count_sets(entrants, seats, config.sets) * seats
    if matches > MAX_MATCHES:
        raise InputError(
            f"{config.path}: {entrants:,} bots at {seats} seats make {matches:,} matches, and the limit is "
            f"{MAX_MATCHES:,}; use fewer seats or sets"
        )
