"""Putting a bot into a config's collection, and taking it out."""

import os
import tempfile
import zipfile
from pathlib import Path
from typing import IO

from arena.botfiles.archives import suffix_of
from arena.botfiles.names import require_plain_name
from arena.botfiles.notebooks import NOTEBOOK, as_notebook
from arena.botfiles.reading import MAIN, BotFiles, with_modes, write_files
from arena.config.config_file import Config, locate
from arena.config.entrants import children, collections, find_bots, is_ignored
from arena.errors import InputError
from arena.files import sync
from arena.ladder.versions import Versions
from arena.text import suggestion

ATTIC = ".withdrawn"
"""Replaced and withdrawn bots are moved here, inside their collection. Hidden folders are never entrants."""
_RENAME = "choose another name"


def first_collection(config: Config) -> Path:
    folders = collections(config)
    if not folders:
        raise InputError(f"{config.places['bots']}: `bots` lists no folder that a bot could be copied into")
    return folders[0]


def require_no_trust_in_uploads(config: Config) -> None:
    """An upload must not become a bot with its own isolation or variables, nor the adapter of other bots."""
    collection = first_collection(config)
    for entry in (*config.bots, *config.against):
        if (entry.own.isolation or entry.own.env) and _overlaps(locate(entry.folder, entry.path), collection):
            raise InputError(
                f"{entry.where}: a ladder cannot give `isolation` or `env` to {entry.path}, because an upload could "
                f"replace its files; move that bot out of {collection}"
            )
    if config.adapter and _overlaps(config.adapter, collection):
        raise InputError(
            f"{config.places['adapter']}: an upload could replace the adapter; move it out of {collection}"
        )


def _overlaps(path: Path, collection: Path) -> bool:
    """Whether the path holds the collection, or leads through it, by its own name or by way of links."""
    inside, own = Path(os.path.realpath(collection)), Path(os.path.realpath(path))
    pending, seen = [Path(os.path.abspath(path))], set[Path]()
    while pending:
        step = pending.pop()
        for part in {step, *step.parents} - seen:
            seen.add(part)
            if Path(os.path.realpath(part)).is_relative_to(inside):
                return True
            if part.is_symlink():
                pending.append(Path(os.path.realpath(part.parent), os.readlink(part)))
    return inside.is_relative_to(own)


def check_room(config: Config, name: str, suffix: str, replace: bool) -> Path:
    """Return the path for a submission, or raise InputError if it is not allowed. A folder has no `suffix`."""
    require_plain_name(name)
    target = first_collection(config) / (name + suffix)
    if is_ignored(target.name):
        raise InputError(f"{target.name} would be ignored in a folder of bots; {_RENAME}")
    references = find_bots(config, config.against)
    for other in (*references, *find_bots(config, config.bots)):
        if other.name == name and (other.path.parent != target.parent or other in references):
            raise InputError(f"{other.path} is already entered as {name!r}; {_RENAME}")
        if (other.name == name or other.path == target) and not replace:
            raise InputError(f"{other.path} is already there; add --replace to replace it, or use --name")
    return target


def store(config: Config, name: str, suffix: str, files: BotFiles, keep_old: bool = True) -> Path:
    """Write a bot as a .py file, a notebook, a .zip or a folder, atomically, replacing any bot with the same name.

    Without `keep_old`, one rename replaces a file of the same name, so a crash leaves the old bot or the new.
    """
    if suffix == ".py" and files.cells:
        suffix = NOTEBOOK
    target = check_room(config, name, suffix, replace=True)
    with tempfile.TemporaryDirectory(prefix=".incoming-", dir=target.parent) as scratch:
        draft = Path(scratch, "draft")
        if suffix == ".zip":
            write_zip(files, draft)
        elif suffix:
            draft.write_bytes(_main_file(files, suffix))
        else:
            write_files(_as_named(files), draft)
        sync(draft)
        for other in children(target.parent):
            replaced = other.path == target
            if (replaced and keep_old) or (other.name == name and not replaced):
                _put_away(other.path)
        draft.replace(target)
    sync(target.parent)
    return target


def write_zip(files: BotFiles, target: Path | IO[bytes]) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content, mode in with_modes(_as_named(files)):
            archive.writestr(path, content)
            archive.getinfo(path).external_attr = (mode & 0o755) << 16


def _as_named(files: BotFiles) -> dict[str, bytes]:
    named = {files.main_label if path == MAIN else path: content for path, content in files.files.items()}
    return named | ({files.main_label: _main_file(files, suffix_of(files.main_label))} if MAIN in files.files else {})


def _main_file(files: BotFiles, suffix: str) -> bytes:
    return as_notebook(files.files[MAIN]) if suffix == NOTEBOOK else files.files[MAIN]


def withdraw(config: Config, name: str) -> list[Path]:
    """Move a bot out of its collection, and return its new paths."""
    found = find_bots(config)
    paths = [bot.path for bot in found if bot.name == name]
    if not paths:
        raise InputError(f"{config.path} has no bot named {name!r}; {suggestion(name, [bot.name for bot in found])}")
    inside = {bot.path for folder in collections(config) for bot in children(folder) if bot.name == name}
    named = {os.path.realpath(entry.folder / entry.path) for entry in config.bots}
    for path in paths:
        if path not in inside or os.path.realpath(path) in named:
            raise InputError(
                f"{config.places['bots']}: {path} is listed by its own entry, a glob or an archive; edit `bots`"
            )
    Versions(config.out).refuse_unchecked(name, "The organiser withdrew your bot before this one's check ended.")
    return [_put_away(path) for path in paths]


def _put_away(path: Path) -> Path:
    attic = path.parent / ATTIC
    attic.mkdir(exist_ok=True)
    place, number = attic / path.name, 1
    dot = len(path.name) - len(suffix_of(path.name))
    while os.path.lexists(place):
        number += 1
        place = attic / f"{path.name[:dot]}-{number}{path.name[dot:]}"
    return path.rename(place)
