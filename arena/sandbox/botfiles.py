"""Reading a bot's file, folder or zip into memory, and naming it by its content."""

import codecs
import hashlib
import io
import lzma
import os
import stat
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

from arena.errors import InputError
from arena.text import decode

MAX_BYTES = 100 * 2**20
MAX_FILES = 2_000
MAIN = "bot.py"

_LITTER = {"__pycache__", "__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError)

_Member = tuple[str, int, Callable[[], IO[bytes]]]
"""A file's path within the bot, its size, and a way to open it."""


class BotFiles(Struct, frozen=True):
    files: dict[str, bytes]
    """By relative path. A bot of one file is kept as `bot.py`, so that its name can shadow no module."""
    digest: str
    main_label: str
    """What the author called `bot.py`, for tracebacks."""


def is_litter(name: str) -> bool:
    """Whether a file or folder was left by a desktop, an editor or a tool."""
    return name.lower() in _LITTER or name.startswith((".", "~$")) or name.endswith((".pyc", "~"))


def bot_name(path: Path) -> str:
    """A file's stem or a folder's name."""
    path = Path(os.path.abspath(path))
    return path.name if path.is_dir() else path.stem


def read_bot(path: Path) -> BotFiles:
    """Raises InputError with a reason that the bot's author can act on."""
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            files = _read(_folder_members(path, ""))
        elif path.suffix.lower() == ".zip" and path.is_file():
            files = _read_zip(path)
        elif path.suffix.lower() == ".py" and path.is_file():
            files = _read(iter([(path.name, path.stat().st_size, partial(io.FileIO, path))]))
        else:
            raise InputError("it is not a .py file, a folder or a .zip")
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror or error}") from None

    while len({name.split("/")[0] for name in files}) == 1 and all("/" in name for name in files):
        files = {name.split("/", 1)[1]: data for name, data in files.items()}  # a wrapping folder
    if not any(name.endswith(".py") and "/" not in name for name in files):
        raise InputError("it has no .py file at its top level")
    label = MAIN
    if len(files) == 1:
        label, source = files.popitem()
        files = {MAIN: source}
    return BotFiles(files, _digest(files), label)


def _folder_members(folder: Path, prefix: str) -> Iterator[_Member]:
    for child in sorted(folder.iterdir()):
        if is_litter(child.name) or os.path.isfile(child / "pyvenv.cfg"):
            continue
        info = child.lstat()
        if stat.S_ISDIR(info.st_mode):
            yield from _folder_members(child, f"{_checked(prefix + child.name)}/")
        elif stat.S_ISREG(info.st_mode):
            yield prefix + child.name, info.st_size, partial(io.FileIO, child)
        else:  # a link could bring a rival's file, or the results, into this bot's snapshot
            raise InputError(f"{prefix}{child.name} is a link or a device; a bot may hold only plain files")


def _read_zip(path: Path) -> dict[str, bytes]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES >> 20} MB")
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(_zip_members(archive))
    except _ZIP_ERRORS as error:
        raise InputError(f"the zip is damaged or of a kind that cannot be read ({error})") from None


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if name.startswith("/") or ".." in parts or ":" in name:
            raise InputError(f"{name} points outside the zip")
        if not parts or name.endswith("/") or any(map(is_litter, parts)):
            continue
        if stat.S_ISLNK(info.external_attr >> 16):
            raise InputError(f"{name} is a link; a bot may hold only plain files")
        if info.flag_bits & 1:
            raise InputError("the zip needs a password; zip it again without one")
        yield "/".join(parts), info.file_size, partial(archive.open, info)


def _read(members: Iterator[_Member]) -> dict[str, bytes]:
    """Check the limits on the listing alone, and only then read."""
    listing: list[_Member] = []
    total = 0
    for member in members:
        listing.append(member)
        total += member[1]
        if len(listing) > MAX_FILES:
            raise InputError(f"it has more than {MAX_FILES:,} files")
        if total > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES >> 20} MB")

    files = {}
    for path, size, open_member in listing:
        with open_member() as stream:
            data = stream.read(size + 1)[:size]  # reading past the end makes a zip check its checksum
        name = _checked(path)
        if name.lower().endswith(".py"):
            name, data = name[:-3] + ".py", _source(data)
        if name in files:
            raise InputError(f"it has two files called {name}")
        files[name] = data
    for name in files:
        if clash := next((str(folder) for folder in Path(name).parents if folder.as_posix() in files), None):
            raise InputError(f"{clash} is both a file and a folder")
    return files


def _checked(path: str) -> str:
    """A path that any file system can hold."""
    path = path.encode(errors="replace").decode()
    if len(path.encode()) > 240:
        raise InputError(f"the path {path[:40]}... is longer than 240 bytes")
    return path


def _source(data: bytes) -> bytes:
    """Source that Python can read, and that hashes alike however an editor saved it."""
    try:
        if b"\0" not in data[:4]:
            data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
            return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    except (SyntaxError, ValueError, LookupError):
        pass
    return decode(data).encode()


def _digest(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(f"{name}\0{len(files[name])}\0".encode())
        digest.update(files[name])
    return digest.hexdigest()
