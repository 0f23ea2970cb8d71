"""The API's arguments. A bot is a path, or a Player class."""

import os
import warnings
from collections.abc import Callable, Sequence
from numbers import Integral
from pathlib import Path

from arena.config.lineup import Lineup, numbered, read_named
from arena.config.setting import Setting
from arena.errors import InputError
from arena.hosts.factory import SeatFactory
from arena.hosts.host import Bot, BotClass
from arena.limits import Isolation
from arena.player import Player
from arena.sandbox.isolation import choose

MAX_WORKERS = 512

PathLike = str | os.PathLike[str]
GivenBot = PathLike | type[Player]
_Reader = Callable[[Path], tuple[str, Bot]]


def setting_of(config: PathLike | None, adapter: PathLike | None, isolation: Isolation | None) -> Setting:
    return Setting.of(None if config is None else Path(config), None if adapter is None else Path(adapter), isolation)


def lineup_of(bots: Sequence[GivenBot], read: _Reader = read_named) -> Lineup:
    if isinstance(bots, str | os.PathLike | type):
        raise TypeError("give the bots as a list, one for each seat")
    return numbered([named_bot(bot, read) for bot in bots])


def factory_for(
    lineup: Lineup, wanted: Isolation | None, setting: Setting | None = None, imitating: bool = False
) -> SeatFactory:
    if wanted not in (None, "sandbox", "process", "none"):
        raise InputError(f"isolation must be sandbox, process or none, not {wanted!r}")
    classes = [name for name, bot in lineup if isinstance(bot, BotClass)]
    if classes and wanted not in (None, "none"):
        raise InputError(f"{classes[0]} is a class, so it runs in this process; give its file to isolate it")
    for_files = setting.isolation if setting else wanted
    isolation, warning = choose("none" if len(classes) == len(lineup) else for_files)
    if warning:
        warnings.warn(warning, stacklevel=3)
    return SeatFactory(isolation, setting.preload if setting else (), imitating=imitating)


def count_of(name: str, value: object, most: int | None = None) -> int:
    """NumPy's whole numbers will do as well."""
    if isinstance(value, Integral) and 1 <= (count := int(value)) <= (most or count):
        return count
    span = f"from 1 to {most:,}" if most else "of at least 1"
    raise InputError(f"{name} must be a whole number {span}, not {value!r}")


def named_bot(bot: GivenBot, read: _Reader) -> tuple[str, Bot]:
    if isinstance(bot, type) and issubclass(bot, Player):
        return bot.__name__, BotClass(bot)
    if isinstance(bot, str | os.PathLike):
        return read(Path(bot))
    hint = f"; pass {type(bot).__name__} itself, with no parentheses" if isinstance(bot, Player) else ""
    raise TypeError(f"a bot is a path or a Player subclass, not {bot!r}{hint}")
