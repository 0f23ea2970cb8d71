"""The bot that `arena new` writes."""

import keyword
import re
import shlex
from importlib.resources import files
from pathlib import Path

from arena.errors import InputError
from arena.games.base import AnyGame
from arena.sandbox.botfiles import is_litter
from arena.text import one_line


def write_starter(name: Path, game: AnyGame) -> Path:
    """Returns the new file. One that exists is never touched."""
    stem = re.sub(r"(?i)\.py$", "", name.name)
    if not stem.strip() or is_litter(stem) or stem != one_line(stem):
        raise InputError(f"{str(name)!r} cannot be a bot's name: it must do as a plain, visible file name")
    path = name.with_name(f"{stem}.py")
    text = _starter(game)
    imported = re.findall(r"\w+", " ".join(re.findall(r"(?m)^from .*", text)))
    mention = shlex.quote(path.name).replace("\\", "\\\\").replace('"', '\\"')
    text = text.replace("MyBot", _class_name(stem, imported)).replace("my_bot.py", mention)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except FileExistsError:
        raise InputError(f"{path} is already there, and was left as it is; choose another name") from None
    return path


def _starter(game: AnyGame) -> str:
    return (files(f"arena.games.{game.name}") / "starter.py").read_text("utf-8")


def _class_name(stem: str, taken: list[str]) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", stem))
    return name if name.isidentifier() and not keyword.iskeyword(name) and name not in taken else "MyBot"
