"""A zip that is listed directly under `bots`: one bot, or a course site's download of a whole class."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from arena.errors import InputError
from arena.sandbox.botfiles import MAIN, BotFiles, defines_a_bot, from_file, from_members, skim
from arena.sandbox.members import Member, file_member, is_test, unwrapped, zip_members

T = TypeVar("T")

MAX_BYTES = 2**30
MAX_FILES = 50_000
_MAX_LISTING_BYTES = 16 * 2**20
_MAX_SKIMMED = 200


def uploads_in(path: Path) -> dict[str, Callable[[], BotFiles]] | None:
    """A way to read each upload, by its name in the zip, a folder's ending in `/`. None if the zip is one bot.

    Raises InputError if it cannot be used at all.
    """
    try:
        archive = file_member(path)
        if archive.size > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES >> 20:,} MB")
        members = unwrapped(zip_members(archive.read(), MAX_FILES, _MAX_LISTING_BYTES))
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror or error}") from None

    children: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        children["".join(member.path.partition("/")[:2])].append(member)
    if _is_one_bot(children):
        return None
    return {
        name: partial(from_members, own) if name.endswith("/") or len(own) > 1 else partial(from_file, own[0])
        for name, own in sorted(children.items())
    }


def _is_one_bot(children: dict[str, list[Member]]) -> bool:
    """Helpers, tests, and a base class that is imported do not count as further bots."""
    loose = {name: own[0] for name, own in children.items() if name.lower().endswith(".py")}
    texts = (_quietly(skim, member) for name, member in list(loose.items())[:_MAX_SKIMMED] if not is_test(name))
    imports = (line for text in texts if text for line in re.findall(r"(?m)^[ \t]{0,40}(?:from|import) .*", text))
    imported = {word for line in imports for word in re.findall(r"\w+", line)} - {"arena", "random"}

    bots = []
    for name, own in children.items():
        if not is_test(name) and (name.lower() == MAIN or Path(name).stem not in imported) and _holds_a_bot(own):
            bots.append(name)
        if len(bots) > 1:
            return False
    if any(name in loose for name in bots) or (not bots and MAIN in map(str.lower, loose)):
        return True
    # Documents may lie beside one bot's folder. Further folders or code are further uploads, even broken ones.
    return sum((name.endswith("/") or name in loose or name in bots) and not is_test(name) for name in children) < 2


def _holds_a_bot(members: list[Member]) -> bool:
    if any(member.path.lower().endswith(".zip") for member in members):
        return True
    code = [member for member in members if member.path.lower().endswith(".py")]
    return any(_quietly(defines_a_bot, member) for member in code[:_MAX_SKIMMED])


def _quietly(look: Callable[[Member], T], member: Member) -> T | None:
    """A file that cannot be read is reported when its bot is."""
    try:
        return look(member)
    except InputError:
        return None
