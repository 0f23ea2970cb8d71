"""The game files that this user has chosen to run. A game's file is code, and runs outside the sandbox.

The list is in the user's own folder and goes by content, so nothing in a results folder can add to it.
"""

import contextlib
from pathlib import Path

from arena.errors import InputError
from arena.files import data_folder
from arena.games.core.base import GameFile
from arena.text import one_line, shorten

_in_this_process: set[str] = set()  # the user's folder may be read-only


def remember(file: GameFile) -> None:
    _in_this_process.add(file.digest)
    with contextlib.suppress(OSError):
        _mark(file).parent.mkdir(parents=True, exist_ok=True)
        _mark(file).touch()


def require(file: GameFile, source: object) -> None:
    """`source` is the config or the results folder that asks for the file to be run."""
    if file.digest not in _in_this_process and not _mark(file).exists():
        raise InputError(
            f"{source} needs a version of the game's file {shorten(one_line(file.name), 80)} that you have not run "
            "before. It is Python code, and would run outside the sandbox, where it can read and change your files. "
            "If you trust whoever wrote it, add --trust (in Python, trust=True). Once is enough"
        )


def _mark(file: GameFile) -> Path:
    return data_folder() / "trusted" / file.digest
