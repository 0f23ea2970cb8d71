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
from arena.games.core.notation import NamedHistory, Notation
from arena.results.store import FILENAME


class HistoryFile(NamedTuple):
    path: Path
    entries: list[NamedHistory]

    def id_of(self, entry: NamedHistory) -> str:
        return f"{self.path}:{entry.key}" if entry.key else str(self.path)


def notation_of(path: Path) -> Notation | None:
    if path.is_dir() or path.suffix.lower() in (".yaml", ".yml", ".json"):  # asking the games means importing them all
        return None
    return next((one for one in _notations() if _has_suffix(path.name, one.suffixes)), None)


def read_histories(path: Path) -> HistoryFile | None:
    """None if the path's suffix belongs to no game's notation."""
    if (notation := notation_of(path)) is None:
        return None
    text = read_text(path, notation.max_bytes, f"a {notation.name.upper()} file")
    return HistoryFile(path, notation.read(text, str(path)))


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


def _notations() -> Iterator[Notation]:
    return filter(None, (parts_of(built_in(name)).notation() for name in BUILT_IN))


def _has_suffix(name: str, suffixes: tuple[str, ...]) -> bool:
    return name.lower().removesuffix(".txt").endswith(suffixes)
