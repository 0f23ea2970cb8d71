"""Hand history files: rounds that were played elsewhere, in a game's own notation such as PHH."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from arena.botfiles.archives import is_junk
from arena.errors import InputError
from arena.files import read_text
from arena.games import BUILT_IN
from arena.games.core.base import parts_of
from arena.games.core.catalog import built_in
from arena.games.core.notation import NamedHistory, Notation, ReadableNotation
from arena.results.store import FILENAME


class HistoryFile(NamedTuple):
    path: Path
    notation: ReadableNotation
    entries: list[NamedHistory]

    def id_of(self, entry: NamedHistory) -> str:
        return f"{self.path}:{entry.key}" if entry.key else str(self.path)


def notation_of(path: Path) -> ReadableNotation | None:
    if path.is_dir() or path.suffix.lower() in (".yaml", ".yml", ".json"):  # asking the games means importing them all
        return None
    return next((one for one in _notations() if _has_suffix(path.name, one.suffixes)), None)


def read_histories(path: Path) -> HistoryFile | None:
    """None if the path's suffix belongs to no game's notation."""
    if (notation := notation_of(path)) is None:
        return None
    text = read_text(path, notation.max_bytes, f"a {notation.title} file")
    return HistoryFile(path, notation, notation.read(text, str(path)))


def refuse_other_histories(path: Path, start: str) -> None:
    """Raise InputError if a file starts like hand histories in a format that is not read."""
    for notation in _notations():
        notation.refuse_other_formats(start, str(path))


def history_files(folder: Path, unreadable: Callable[[InputError], object]) -> list[Path]:
    """The hand history files in a folder and its subfolders, in order of name. A results folder has none."""
    if not folder.is_dir() or os.path.exists(folder / FILENAME):
        return []
    suffixes = tuple(suffix for notation in _notations() for suffix in notation.suffixes)

    def report(error: OSError) -> None:
        unreadable(InputError(f"{error.filename} cannot be read: {error.strerror}"))

    found, visited = [], set()
    for parent, folders, names in os.walk(folder, onerror=report, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:  # a link led back to it
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not is_junk(name))
        found += [Path(parent, name) for name in names if _has_suffix(name, suffixes) and not is_junk(name)]
    return sorted(found)


def built_in_notations() -> Iterator[Notation]:
    return (one for name in BUILT_IN for one in parts_of(built_in(name)).notations())


def _notations() -> Iterator[ReadableNotation]:
    return (one for one in built_in_notations() if isinstance(one, ReadableNotation))


def _has_suffix(name: str, suffixes: tuple[str, ...]) -> bool:
    return name.lower().removesuffix(".txt").endswith(suffixes)
