"""Bots named on a command line, and a single match between them."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from arena.botfiles.names import bot_name
from arena.botfiles.reading import BotFiles, read_bot
from arena.config.config_file import DEFAULT_ROUNDS
from arena.config.game_files import choose_game
from arena.config.typed_values import GivenOptions, read_options
from arena.errors import InputError
from arena.files import missing
from arena.games import BUILT_IN, AnyGame, find_game
from arena.games.core.teams import teams_of
from arena.hosts.factory import SeatFactory
from arena.hosts.host import Bot
from arena.referee.log import ID_LENGTH, Log
from arena.referee.match import play_match
from arena.referee.seeds import Deals, derive, secret_from
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault
from arena.runtime.notebooks.running import RUNNING_CELLS
from arena.terms import Terms, identity_of
from arena.text import listed, span

Lineup = Sequence[tuple[str, Bot]]
T = TypeVar("T")


def read_named(path: Path) -> tuple[str, BotFiles]:
    if RUNNING_CELLS.get():  # the file may be this very notebook, which would load itself without end
        raise InputError("a notebook that is being loaded as a bot can play classes, and not files")
    if not os.path.exists(path):
        raise InputError(missing(path))
    try:
        return bot_name(path), read_bot(path)
    except InputError as error:
        raise InputError(f"{path} cannot be used as a bot: {error}") from None


def numbered(named: Sequence[tuple[str, T]]) -> list[tuple[str, T]]:
    """Add a number to each name that occurs more than once."""
    repeats = Counter(name for name, _ in named)
    taken, lineup = set(repeats), []
    for name, bot in named:
        number = 1
        while repeats[name] > 1 and f"{name}-{number}" in taken:
            number += 1
        lineup.append((f"{name}-{number}" if repeats[name] > 1 else name, bot))
        taken.add(lineup[-1][0])
    return lineup


def declared_game(factory: SeatFactory, lineup: Lineup) -> AnyGame | None:
    """The game that the bots name; None if they all play any."""
    games = {name: _load(factory, name, files, None) for name, files in lineup}
    named = set(games.values()) - {"any"}
    if len(named) > 1:
        raise InputError(f"the bots play different games: {listed(f'{n} plays {g}' for n, g in games.items())}")
    return find_game(named.pop()) if named else None


def game_for(factory: SeatFactory, lineup: Lineup, game_name: str | None) -> AnyGame:
    game = choose_game(game_name) if game_name else declared_game(factory, lineup)
    if game is None:
        raise InputError(
            f"these bots play any game; choose one with --game, or game= in Python ({listed(BUILT_IN, 'or')})"
        )
    return game


def terms_for(
    factory: SeatFactory,
    lineup: Lineup,
    game_name: str | None,
    given: GivenOptions,
    rounds: int | None,
    usual_rounds: int,
) -> Terms:
    """Build terms from a command's flags, and check that every bot loads under them."""
    game = game_for(factory, lineup, game_name)
    seats = seats_for(game, len(lineup))
    rounds = rounds or match_length(default_terms(game, given, seats), usual_rounds)
    terms = default_terms(game, given, seats, rounds).changed(isolation=factory.isolation)
    require_loading(factory, lineup, terms)
    return terms


def match_length(terms: Terms, usual_rounds: int) -> int:
    """Where single rounds are not rated, a round tells less, so ten times as many are played."""
    return usual_rounds * (1 if terms.rated_unit == "round" else 10)


def default_terms(game: AnyGame, given: GivenOptions, seats: int | None, rounds: int = DEFAULT_ROUNDS) -> Terms:
    """Terms with these options and seats, and a config's defaults for everything else."""
    seats = game.seats[0] if seats is None else seats
    if seats not in game.seats:
        raise InputError(f"{game.title} takes {span(game.seats)} seats, not {seats!r}")
    return Terms.of(game, read_options(given, game.options_type), seats, rounds)


def seats_for(game: AnyGame, bots: int) -> int:
    """The size of the table, where there is a bot for each seat or for each team."""
    if bots in game.seats:
        return bots
    teams = teams_of(game, game.seats[-1])
    if teams and bots == len(teams):
        return game.seats[-1]
    if teams:
        choices = f"{len(teams)} bots, one for each team, or {span(game.seats)}, one for each seat"
        raise InputError(f"{game.title} takes {choices}, not {bots}")
    raise InputError(f"{game.title} takes {span(game.seats)} bots, not {bots}")


def require_loading(factory: SeatFactory, lineup: Lineup, terms: Terms) -> None:
    for seat, (name, files) in enumerate(lineup):
        _load(factory, name, files, Briefing(terms, seat))


def single_match(factory: SeatFactory, lineup: Lineup, terms: Terms, seed: str) -> Log:
    """The deals depend on the seed and the options alone, so that an author can edit a bot and try again."""
    key = derive(secret_from(seed), "single match", terms.game_name, identity_of(terms.options))
    bots = [(name, bot.digest, bot.own) if bot.own else (name, bot.digest) for name, bot in lineup]
    match_id = derive(key, bots, terms.rounds).hex()[:ID_LENGTH]
    return play_match(factory, terms, lineup, Deals(derive(key, "deals")), key, match_id)


def _load(factory: SeatFactory, name: str, files: Bot, briefing: Briefing | None) -> str:
    try:
        return factory.try_loading(files, briefing)
    except BotFault as fault:
        raise InputError(f"{name} does not load: {fault}") from None
