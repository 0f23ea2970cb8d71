"""From a config's `bots` entries to named bots, and the reasons why some cannot take part."""

import glob
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from arena.errors import InputError
from arena.files import missing
from arena.sandbox.botfiles import BotFiles, bot_name, is_litter, read_bot
from arena.text import listed
from arena.tournament.config import BotsEntry, Config, locate


class Excluded(Struct, frozen=True):
    name: str
    reason: str


class Found(NamedTuple):
    name: str
    path: Path


def find_bots(config: Config) -> list[Found]:
    """Every bot that the config lists, once each."""
    found = {}
    for entry in config.bots:
        for name, path in _expand(entry, config):
            found[name, os.path.realpath(path)] = Found(name, path)
    return list(found.values())


def read_entrants(config: Config) -> tuple[dict[str, BotFiles], list[Excluded]]:
    """The bots that can be read, by name in order, and the others."""
    paths = defaultdict(list)
    for name, path in find_bots(config):
        paths[name].append(path)
    entrants, excluded = {}, []
    for name, (path, *others) in sorted(paths.items()):
        try:
            if others:
                both = listed(sorted(f"{one.parent.name}/{one.name}" for one in (path, *others)))
                raise InputError(f"{both} have the same name; rename all but one")
            entrants[name] = read_bot(path)
        except InputError as error:
            excluded.append(Excluded(name, clean_name(str(error))))
    return entrants, excluded


def collections(config: Config) -> list[Path]:
    """The folders under `bots` whose children are bots."""
    paths = (locate(entry.folder, entry.path) for entry in config.bots if not entry.one_bot)
    return [path for path in paths if path.is_dir()]


def clean_name(name: str) -> str:
    """One spelling for a name, whichever file system it came from."""
    try:
        name.encode()
    except UnicodeEncodeError:  # bytes that are not UTF-8
        name = name.encode(errors="surrogateescape").decode("cp1252", "replace")
    return unicodedata.normalize("NFC", name)


def children(collection: Path) -> list[Found]:
    return [_named(child) for child in sorted(collection.iterdir()) if not is_furniture(child)]


def _expand(entry: BotsEntry, config: Config) -> Iterator[Found]:
    path = locate(entry.folder, entry.path)
    if os.path.exists(path):
        if entry.one_bot or not path.is_dir():
            yield Found(clean_name(entry.name), path) if entry.name else _named(path)
            return
        found = children(path)
    elif not entry.one_bot and glob.has_magic(entry.path):
        matches = glob.glob(os.path.expanduser(entry.path), root_dir=entry.folder, recursive=True)
        paths = [locate(entry.folder, match) for match in sorted(matches)]
        found = [_named(one) for one in paths if not is_furniture(one)]
        if not found:
            raise InputError(f"{entry.where}: nothing matches {entry.path}")
    else:
        raise InputError(f"{entry.where}: {missing(path)}")
    # With `bots: [.]` the tournament's own files lie among the bots.
    out = config.out.resolve()
    own = {config.path.resolve(), config.game_path and config.game_path.resolve(), out, *out.parents}
    yield from (one for one in found if Path(os.path.realpath(one.path)) not in own)


def _named(path: Path) -> Found:
    """A file that cannot be a bot keeps its suffix, so that `greedy.txt` does not clash with `greedy.py`."""
    return Found(clean_name(bot_name(path) if path.suffix.lower() in (".py", ".zip") else path.resolve().name), path)


def is_furniture(path: Path) -> bool:
    return is_litter(path.name) or path.name.lower() in ("__init__.py", "readme", "readme.md", "readme.txt")
