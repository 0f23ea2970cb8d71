"""The one rule for a bot's name."""

import os
import re
import unicodedata
from pathlib import Path

from arena.botfiles.archives import is_litter
from arena.errors import InputError
from arena.text import one_line


def bot_name(path: Path) -> str:
    path = Path(os.path.abspath(path))
    return name_from(f"{path.name}/" if path.is_dir() else path.name)


def name_from(filename: str) -> str:
    """A folder's name, which is given with a final `/`, or a file's name without its ending.

    A file that cannot be a bot keeps its ending, so that `greedy.txt` does not clash with `greedy.py`.
    """
    return clean_name(re.sub(r"(?i)(?<=.)(/|\.py|\.py\.txt|\.zip)$", "", filename, count=1))


def clean_name(name: str) -> str:
    """One spelling for a name, whichever file system it came from."""
    try:
        name.encode()
    except UnicodeEncodeError:  # bytes that are not UTF-8
        name = name.encode(errors="surrogateescape").decode("cp1252", "replace")
    return unicodedata.normalize("NFC", name)


def require_plain_name(name: str) -> None:
    if is_litter(name) or name != one_line(name).strip() or not 0 < len(name.encode()) <= 200 or {*name} & {*"/\\"}:
        raise InputError(f"{name!r} cannot be a bot's name; choose one that works as a plain, visible file name")
