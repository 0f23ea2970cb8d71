"""Files of rounds that were played elsewhere, in a game's own notation."""

from pathlib import Path
from typing import NamedTuple

from arena.files import read_text
from arena.games import BUILT_IN, find_game
from arena.games.base import AnyGame
from arena.games.notation import Entry


class RecordFile(NamedTuple):
    path: Path
    game: AnyGame
    entries: list[Entry]

    def id_of(self, entry: Entry) -> str:
        return f"{self.path}:{entry.key}" if entry.key else str(self.path)


def read_records(path: Path) -> RecordFile | None:
    """None if the path's suffix belongs to no game's notation."""
    for game in map(find_game, BUILT_IN):
        notation = game.notation()
        if notation and path.suffix.lower() in notation.suffixes and not path.is_dir():
            text = read_text(path, notation.max_bytes, f"a {notation.name.upper()} file")
            return RecordFile(path, game, notation.read(text, str(path)))
    return None
