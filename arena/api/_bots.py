"""Bots that are passed to the API: paths, or Player classes."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from arena.config.lineup import Lineup, numbered, read_named
from arena.errors import InputError
from arena.limits import Isolation
from arena.player import Player
from arena.referee.seats.factory import SeatFactory
from arena.referee.seats.in_process import Bot, BotClass
from arena.sandbox.isolation import choose

PathLike = str | os.PathLike[str]
GivenBot = PathLike | type[Player]


def lineup_of(bots: Sequence[GivenBot]) -> Lineup:
    if isinstance(bots, str | os.PathLike | type):
        raise TypeError("give the bots as a list, one for each seat")
    return numbered([_named(bot) for bot in bots])


def factory_for(lineup: Lineup, wanted: Isolation | None) -> SeatFactory:
    if wanted not in (None, "sandbox", "process", "none"):
        raise InputError(f"isolation must be sandbox, process or none, not {wanted!r}")
    classes = [name for name, bot in lineup if isinstance(bot, BotClass)]
    if classes and wanted not in (None, "none"):
        raise InputError(f"{classes[0]} is a class, so it runs in this process; give its file to isolate it")
    isolation, warning = choose("none" if len(classes) == len(lineup) else wanted)
    if warning:
        warnings.warn(warning, stacklevel=3)
    return SeatFactory(isolation)


def _named(bot: GivenBot) -> tuple[str, Bot]:
    if isinstance(bot, type) and issubclass(bot, Player):
        return bot.__name__, BotClass(bot)
    if isinstance(bot, str | os.PathLike):
        return read_named(Path(bot))
    hint = f"; pass {type(bot).__name__} itself, with no parentheses" if isinstance(bot, Player) else ""
    raise TypeError(f"a bot is a path or a Player subclass, not {bot!r}{hint}")
