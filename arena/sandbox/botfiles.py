"""Reading a bot's file, folder or zip into memory, and naming it by its content."""

import hashlib
import io
import os
import re
import stat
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
_NAMES_ITS_ENCODING = re.compile(rb"(?:[^\r\n]{0,200}\r?\n)?[ \t]{0,20}#[^\r\n]{0,200}coding[:=] *+(?!utf)", re.I)
_MAX_ZIP_ENTRIES = 50_000
"""Litter and virtual environments included."""
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)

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
        deeper = next((f"; move {name} up" for name in files if name.endswith(".py")), "")
        raise InputError(f"it has no .py file at its top level{deeper}")
    label = MAIN
    if len(files) == 1:
        label, source = files.popitem()
        files = {MAIN: source}
    return BotFiles(files, content_hash(files), label)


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
    data = path.read_bytes()
    if data.count(b"PK\x01\x02") > _MAX_ZIP_ENTRIES:  # counted first, because zipfile would read them all
        raise InputError(f"it has more than {MAX_FILES:,} files")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(_zip_members(archive))
    except _ZIP_ERRORS as error:
        raise InputError(f"the zip is damaged or of a kind that cannot be read ({error})") from None


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    names = [info.filename.replace("\\", "/") for info in archive.infolist()]
    environments = tuple(name.removesuffix("pyvenv.cfg") for name in names if name.endswith("/pyvenv.cfg"))[:10]
    for name, info in zip(names, archive.infolist(), strict=True):
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if name.startswith("/") or ".." in parts or ":" in name:
            raise InputError(f"{name} points outside the zip")
        if not parts or name.endswith("/") or name.startswith(environments) or any(map(is_litter, parts)):
            continue
        if stat.S_ISLNK(info.external_attr >> 16):
            raise InputError(f"{name} is a link; a bot may hold only plain files")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others inflate without bound
            raise InputError("the zip uses an unusual compression; zip it again with the ordinary one (Deflate)")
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
    # An encoding that the file names is left to the bot's own process: some codecs take hours over hostile input.
    if b"\0" in data[:4] or not _NAMES_ITS_ENCODING.match(data):
        return decode(data).encode()
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def content_hash(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(f"{name}\0{len(files[name])}\0".encode())
        digest.update(files[name])
    return digest.hexdigest()
