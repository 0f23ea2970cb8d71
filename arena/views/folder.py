"""Writing a folder of generated files. It lists them there, and replaces or deletes no file that is not listed."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from arena.errors import InputError
from arena.files import LIST, read_text, write_text
from arena.tournament.database import FILENAME

_MAX_LIST_BYTES = 256 * 2**20


def require_room(folder: Path, paths: Iterable[str]) -> set[str]:
    """The files that were written here before. Raises InputError if one of `paths` would replace another file."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")
    if (folder / FILENAME).exists():
        raise InputError(
            f"{folder} holds {FILENAME}, which has the secret and every bot's source; choose another --out"
        )
    listed = read_text(folder / LIST, _MAX_LIST_BYTES, "a list of files") if (folder / LIST).exists() else ""
    root = folder.resolve()
    own = {path for path in listed.split("\n") if path and "\0" not in path and _lies_at(root, path)}
    for path in paths:
        if path not in own and (os.path.lexists(folder / path) or not _lies_at(root, path)):
            raise InputError(
                f"{folder / path} is in the way, and was not written by this command; choose another --out"
            )
    return own


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    own = require_room(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    write_text(folder / LIST, "\n".join(sorted({*own, *files})))  # first, so that an interruption leaves no stray
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    for path in own - files.keys():
        with contextlib.suppress(OSError):
            (folder / path).unlink()
            for parent in Path(path).parents[:-1]:
                (folder / parent).rmdir()
    write_text(folder / LIST, "\n".join(sorted(files)))


def _lies_at(root: Path, path: str) -> bool:
    """Whether a path leads where it seems to: through no link, and not out of the folder."""
    return os.path.realpath(root / path) == f"{root}{os.sep}{path.replace('/', os.sep)}"
