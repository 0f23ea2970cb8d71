"""Searching a bot's folder. It is slow, and done only after the usual way to a file or a module has failed."""

import os
import re
import unicodedata
from pathlib import Path

from arena.botfiles.archives import is_test


def own_paths(folder: str) -> list[str]:
    """The bot's files and folders as relative paths, the shallowest first. An adapter is not among them."""
    paths = (path.relative_to(folder).as_posix() for path in Path(folder).rglob("*")) if folder else ()
    return sorted((path for path in paths if not path.startswith(".")), key=lambda path: (path.count("/"), path))


def text_of(*path: str) -> str:
    """A file's text, or an empty string if there is no such file."""
    if not os.path.isfile(name := os.path.join(*path)):
        return ""
    with open(name, encoding="utf-8", errors="replace") as file:
        return file.read()


def loose(name: str) -> str:
    """A form that is equal for all the names that Windows or macOS takes for the same file."""
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/")


def meant_by(path: str, folder: str) -> str | None:
    """The bot's file or folder that has the longest ending in common with `path`."""
    parts = loose(path).rstrip("/").split("/")[-20:]
    known = {own: f"/{loose(own)}" for own in own_paths(folder)}
    for start in range(len(parts)):
        ending = "/" + "/".join(parts[start:])
        if found := next((own for own, form in known.items() if form.endswith(ending)), None):
            return found
    return None


def defining(name: str, folder: str) -> list[str]:
    """The files that define a class or a function of this name at their top level. Tests come last."""
    definition = re.compile(rf"(?m)^(?:class|def) +{re.escape(name)}\b")
    sources = [path for path in own_paths(folder) if path.endswith(".py")]
    return sorted((path for path in sources if definition.search(text_of(folder, path))), key=is_test)


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
