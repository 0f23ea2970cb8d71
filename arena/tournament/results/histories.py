"""Hand history files: rounds that were played elsewhere, in a game's own notation such as PHH."""

from pathlib import Path
from typing import NamedTuple

from arena.botfiles.archives import is_junk
from arena.files import read_text
from arena.games import BUILT_IN, AnyGame, find_game
from arena.games.core.base import parts_of
from arena.games.core.notation import Entry
from arena.tournament.results.database import FILENAME


class HistoryFile(NamedTuple):
    path: Path
    game: AnyGame
    entries: list[Entry]

    def id_of(self, entry: Entry) -> str:
        return f"{self.path}:{entry.key}" if entry.key else str(self.path)


def read_histories(path: Path) -> HistoryFile | None:
    """None if the path's suffix belongs to no game's notation."""
    for game in map(find_game, BUILT_IN):
        notation = parts_of(game).notation()
        if notation and path.name.lower().removesuffix(".txt").endswith(notation.suffixes) and not path.is_dir():
            text = read_text(path, notation.max_bytes, f"a {notation.name.upper()} file")
            return HistoryFile(path, game, notation.read(text, str(path)))
    return None


def history_files(folder: Path) -> list[Path]:
    """The hand history files in a folder. A results folder has none."""
    if not folder.is_dir() or (folder / FILENAME).exists():
        return []
    notations = filter(None, (parts_of(game).notation() for game in map(find_game, BUILT_IN)))
    suffixes = {suffix for notation in notations for suffix in notation.suffixes}
    return [path for path in sorted(folder.iterdir()) if path.suffix.lower() in suffixes and not is_junk(path.name)]
