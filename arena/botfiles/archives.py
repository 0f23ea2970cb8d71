"""Listing the files of a folder or a zip, without reading them. A zip's paths are never used to extract it."""

import io
import os
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from arena.errors import InputError

MAX_BYTES = 100 * 2**20
MAX_FILES = 2_000
TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
ARCHIVES = (".zip", *TARS)

_JUNK_NAMES = {"__pycache__", "__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_TEST = re.compile(r"(?i)(^|/)(tests?/|(test_[^/]*|[^/]*_tests?|tests?|conftest)\.py$)")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_UTF8_NAMES, _ENCRYPTED = 0x800, 0x1
_UNICODE_PATH = 0x7075


class Bounds(NamedTuple):
    """The limits on one archive."""

    files: int
    size: int
    listing_bytes: int  # the size of its list of files, with junk files and virtual environments


class Member(NamedTuple):
    path: str  # separated by `/`; a folder's path also ends in `/`
    size: int
    open: Callable[[], IO[bytes]]
    objection: str = ""  # why this file is not allowed in a bot
    executable: bool = False

    @property
    def suffix(self) -> str:
        return suffix_of(self.path)

    def read(self, most: int | None = None) -> bytes:
        if self.objection:
            raise InputError(self.objection)
        try:
            with self.open() as stream:  # reading past the end makes a zip check its checksum
                return stream.read(self.size + 1 if most is None else most)[: self.size]
        except _ZIP_ERRORS as error:
            raise damaged(error, "zip") from None


def suffix_of(name: str) -> str:
    """A file's extension in lower case. All of `.tar.gz` is one extension."""
    return next((suffix for suffix in TARS if name.lower().endswith(suffix)), os.path.splitext(name)[1].lower())


def is_junk(name: str) -> bool:
    """Whether a file or folder was left by a desktop, an editor or a tool."""
    return name.lower() in _JUNK_NAMES or name.startswith((".", "~$")) or name.endswith("~")


def is_test(path: str) -> bool:
    return bool(_TEST.search(path[-300:]))


def file_member(path: Path) -> Member:
    return Member(path.name, path.stat().st_size, partial(io.FileIO, path))


def in_memory(path: str, data: bytes) -> Member:
    return Member(path, len(data), partial(io.BytesIO, data))


def folder_members(folder: Path, prefix: str = "") -> Iterator[Member]:
    for child in sorted(folder.iterdir()):
        if is_junk(child.name) or os.path.isfile(child / "pyvenv.cfg"):
            continue
        info, path = child.lstat(), prefix + child.name
        if stat.S_ISDIR(info.st_mode):
            yield from folder_members(child, f"{checked_path(path)}/")
        else:  # a link could bring a rival's file, or the results, into a bot's snapshot
            objection = "" if stat.S_ISREG(info.st_mode) else not_plain(path, "a link or a device")
            yield Member(path, info.st_size, partial(io.FileIO, child), objection, bool(info.st_mode & stat.S_IXUSR))


def zip_members(data: bytes, bounds: Bounds) -> list[Member]:
    source = _Listing(data)
    source.limit = bounds.listing_bytes, _too_many(bounds)
    try:
        archive = zipfile.ZipFile(source)
        names = [_name(info) for info in archive.infolist()]
    except _ZIP_ERRORS as error:
        raise damaged(error, "zip") from None
    source.limit = None

    members = []
    for name, info in zip(names, archive.infolist(), strict=True):
        executable = bool(info.external_attr >> 16 & stat.S_IXUSR)
        members.append(Member(name, info.file_size, partial(archive.open, info), _objection(info, name), executable))
    return cleaned(members, bounds, "zip")


def cleaned(members: list[Member], bounds: Bounds, kind: str) -> list[Member]:
    """An archive's list, without junk files and virtual environments. A folder that has only junk is still listed."""
    names = [member.path for member in members]
    environments = tuple(name.removesuffix("pyvenv.cfg") for name in names if name.endswith("/pyvenv.cfg"))[:200]
    listing = []
    for name, member in zip(names, members, strict=True):
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match("/|[A-Za-z]:", name):
            raise InputError(f"{name} points outside the {kind}")
        kept = next((place for place, part in enumerate(parts) if is_junk(part)), len(parts))
        if kept and not name.startswith(environments):
            path = "/".join(parts[:kept])
            if kept < len(parts):
                listing.append(Member(f"{path}/", 0, io.BytesIO))
            else:
                listing.append(member._replace(path=f"{path}/" if name.endswith("/") else path))
    if sum(not member.path.endswith("/") for member in listing) > bounds.files:
        raise _too_many(bounds)
    return listing


def plain_name(name: str) -> str:
    """A path from an archive, with `/` between its parts."""
    name = name.partition("\0")[0].replace("\\", "/")
    if len(name) > 1_000:
        checked_path(name)
    return name


def within_limits(members: Iterable[Member]) -> list[Member]:
    listing, total = [], 0
    for member in members:
        if member.objection:
            raise InputError(member.objection)
        if not member.path.endswith(("/", ".pyc")):
            listing.append(member)
            total += member.size
        if len(listing) > MAX_FILES:
            raise InputError(f"it has more than {MAX_FILES:,} files")
        if total > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES >> 20} MB")
    return listing


def inside(folder: str, members: list[Member]) -> list[Member]:
    """What is in a folder, with paths that start there. `folder` ends in `/`, or is empty."""
    return [one._replace(path=one.path.removeprefix(folder)) for one in members if one.path.startswith(folder)]


def unwrapped(members: list[Member]) -> list[Member]:
    """Remove from the paths any outer folders that contain everything else."""
    while True:
        members = [member for member in members if member.path]
        tops = {member.path.partition("/")[:2] for member in members}
        if len(tops) != 1 or not tops.pop()[1]:
            return members
        members = [member._replace(path=member.path.partition("/")[2]) for member in members]


def checked_path(path: str) -> str:
    """Return the path in a form that any file system accepts, or raise InputError."""
    path = path.encode(errors="replace").decode()
    if len(path.encode()) > 240:
        raise InputError(f"the path {path[:40]}... is longer than 240 bytes")
    return path


class _Listing(io.BytesIO):
    """zipfile reads a zip's whole list of files at once, and makes an object of each. This refuses a long list."""

    limit: tuple[int, InputError] | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        if self.limit and size is not None and size > self.limit[0]:
            raise self.limit[1]
        return super().read(size)


def _name(info: zipfile.ZipInfo) -> str:
    """A member's path. `info.filename` is not used, because it differs between versions of Python."""
    stored = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_NAMES else "cp437")
    name = _unicode_path(info.extra, stored)
    if not name:
        try:
            name = stored.decode()  # many programs write UTF-8 without saying so
        except UnicodeError:
            name = info.orig_filename
    return plain_name(name)


def _unicode_path(extra: bytes, stored: bytes) -> str:
    """The path in UTF-8 that programs on Windows add beside the one in their own code page, or "".

    It carries a checksum of the stored path. If that differs, the file was renamed later and the field is out of date.
    """
    name, place = "", 0
    while place + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, place)
        place += 4 + size
        if kind == _UNICODE_PATH:
            if size < 5:
                raise zipfile.BadZipFile("a Unicode path is cut short")
            if struct.unpack_from("<BL", extra, place - size) == (1, zlib.crc32(stored)):
                name = extra[place - size + 5 : place].decode() or name
    return name


def _objection(info: zipfile.ZipInfo, name: str) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return not_plain(name, "a link")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others can expand without limit
        return "the zip uses an unusual compression; zip it again with the ordinary one (Deflate)"
    return "the zip needs a password; zip it again without one" if info.flag_bits & _ENCRYPTED else ""


def not_plain(path: str, what: str) -> str:
    return f"{path} is {what}; a bot may hold only plain files"


def damaged(error: Exception, kind: str) -> InputError:
    return InputError(f"the {kind} is damaged or of a kind that cannot be read ({error}); {kind} it again")


def _too_many(bounds: Bounds) -> InputError:
    return InputError(f"it has more than {bounds.files:,} files")
