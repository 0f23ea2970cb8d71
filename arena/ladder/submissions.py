"""Putting a bot into a config's collection, and taking it out."""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from arena.botfiles.archives import is_litter
from arena.botfiles.reading import MAIN, BotFiles
from arena.config.config_file import Config
from arena.config.entrants import children, collections, find_bots, is_furniture
from arena.errors import InputError
from arena.text import one_line, suggestion

ATTIC = ".withdrawn"
"""Replaced and withdrawn bots are moved here, inside their collection. Hidden folders are never entrants."""
_RENAME = "choose another name"


def first_collection(config: Config) -> Path:
    folders = collections(config)
    if not folders:
        raise InputError(f"{config.places['bots']}: `bots` lists no folder that a bot could be copied into")
    return folders[0]


def check_room(config: Config, name: str, suffix: str, replace: bool) -> Path:
    """The path that a submission will take; a folder has no `suffix`. Raises InputError if it may not."""
    if is_litter(name) or name != one_line(name).strip() or not 0 < len(name.encode()) <= 200 or {*name} & {*"/\\"}:
        raise InputError(f"{name!r} cannot be a bot's name: it must do as a plain, visible file name; {_RENAME}")
    target = first_collection(config) / (name + suffix)
    if is_furniture(target.name):
        raise InputError(f"{target.name} would be passed over in a collection; {_RENAME}")
    references = find_bots(config, config.against)
    for other in (*references, *find_bots(config, config.bots)):
        if other.name == name and (other.path.parent != target.parent or other in references):
            raise InputError(f"{other.path} is already entered as {name!r}; {_RENAME}")
        if (other.name == name or other.path == target) and not replace:
            raise InputError(f"{other.path} is already there; add --replace to replace it, or use --name")
    return target


def submit(source: Path, files: BotFiles, name: str, target: Path) -> None:
    """Copy the bot in whole, or not at all."""
    with tempfile.TemporaryDirectory(prefix=".incoming-", dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        if source.is_dir():
            for path, content in files.files.items():
                copy = draft / (files.main_label if path == MAIN else path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(content)
        else:
            shutil.copyfile(source, draft)
        for other in children(target.parent):
            if other.name == name or other.path == target:
                _put_away(other.path)
        draft.rename(target)


def store_upload(config: Config, name: str, files: BotFiles) -> None:
    """Always as NAME.zip, so that one rename replaces the last upload: a crash leaves the one or the other."""
    target = check_room(config, name, ".zip", replace=True)
    with tempfile.TemporaryDirectory(prefix=".incoming-", dir=target.parent) as scratch:
        draft = Path(scratch, "draft")
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in files.files.items():
                archive.writestr(files.main_label if path == MAIN else path, content)
        _sync(draft)
        for other in children(target.parent):
            if other.name == name and other.path != target:
                _put_away(other.path)
        draft.replace(target)
    _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def withdraw(config: Config, name: str) -> list[Path]:
    """Take a bot out, and say where it was put."""
    found = find_bots(config)
    paths = [bot.path for bot in found if bot.name == name]
    if not paths:
        raise InputError(f"{config.path} has no bot named {name!r}; {suggestion(name, [bot.name for bot in found])}")
    inside = {bot.path for folder in collections(config) for bot in children(folder) if bot.name == name}
    named = {os.path.realpath(entry.folder / entry.path) for entry in config.bots}
    for path in paths:
        if path not in inside or os.path.realpath(path) in named:
            raise InputError(
                f"{config.places['bots']}: {path} is listed by its own entry, a glob or a zip; edit `bots`"
            )
    return [_put_away(path) for path in paths]


def _put_away(path: Path) -> Path:
    attic = path.parent / ATTIC
    attic.mkdir(exist_ok=True)
    place, number = attic / path.name, 1
    while os.path.lexists(place):
        number += 1
        place = attic / f"{path.stem}-{number}{path.suffix}"
    return path.rename(place)
