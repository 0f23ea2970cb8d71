"""Reading and writing users' files, with errors that name the file."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from arena.errors import InputError, MachineError
from arena.text import decode, near_miss

LIST = ".arena-files"  # lists the hash and name of each file that a command wrote to its folder


def data_folder() -> Path:
    """Where the arena keeps what belongs to this user and to no tournament."""
    from platformdirs import PlatformDirs  # bots' processes import this module, and need none of it
    from platformdirs.unix import Unix

    # Unix is the class that follows XDG_DATA_HOME, which is honoured on Windows and macOS too.
    system = Unix if os.path.isabs(os.environ.get("XDG_DATA_HOME", "")) else PlatformDirs
    return system("card-arena", appauthor=False).user_data_path


def missing(path: Path) -> str:
    """The message for a path that does not exist. It suggests a similar name if there is one."""
    try:
        hint = near_miss(path.name, os.listdir(path.parent))
    except (OSError, ValueError):
        hint = ""
    return f"{path} does not exist" + (f"; {hint}" if hint else "")


def read_text(path: Path, max_bytes: int, what: str) -> str:
    return decode(_read(path, max_bytes, what))


def read_utf8(path: Path, max_bytes: int, what: str) -> bytes:
    """The text, for a parser that takes bytes. A large file is then held only once."""
    data = _read(path, max_bytes, what)
    return data if data.isascii() else decode(data).encode()


def _read(path: Path, max_bytes: int, what: str) -> bytes:
    try:
        too_large = path.stat().st_size > max_bytes
        with path.open("rb") as stream:
            data = b"" if too_large else stream.read(max_bytes + 1)  # a pipe has no size, so it is measured as read
    except FileNotFoundError:
        raise InputError(missing(path)) from None
    except OSError as error:
        if os.path.isdir(path):  # Windows calls that a lack of permission
            raise InputError(f"{path} is a folder, not {what}") from None
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    if too_large or len(data) > max_bytes:
        raise InputError(f"{path} is larger than {max_bytes >> 20} MB, the limit for {what}")
    return data


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Replace a file atomically: after a failure, the old file is unchanged."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as stream:
            yield stream
        draft.replace(path)
    except OSError as error:
        raise MachineError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def make_private(path: Path) -> None:
    """Make an empty file that only its owner can open, unless there is a file."""
    with contextlib.suppress(OSError):  # whoever opens it next says what is wrong
        path.touch(0o600, exist_ok=False)


def keep_private(path: Path) -> None:
    """If every user may open a file or a folder, leave that to its owner. Access for a group alone is a choice."""
    with contextlib.suppress(OSError):  # it may be absent, or another user's
        if (mode := path.stat().st_mode) & 0o007:
            path.chmod(mode & 0o700)


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is on disk."""
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
