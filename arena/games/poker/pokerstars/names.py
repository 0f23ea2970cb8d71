"""Bots' names as screen names. The text has no quoting, so a name must not look like anything else in it."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

_LONGEST = 30  # fpdb keeps 32 characters, and a name that is repeated at a table gains two
_TAG_BYTES = 3
_UNSAFE = re.compile(r"[^A-Za-z0-9_.-]+")
_LINE_STARTS = {"PokerStars", "Table", "Seat", "Dealt", "Uncalled", "Total", "Board"}


def screen_names(names: Sequence[str]) -> list[str]:
    """A different one for each seat."""
    own = list(map(_screen_name, names))
    return [f"{name}~{own[:seat].count(name) + 1}" if name in own[:seat] else name for seat, name in enumerate(own)]


def _screen_name(name: str) -> str:
    """A tracker knows a player by name alone. So it must not depend on who else is at the table."""
    if 0 < len(name) <= _LONGEST and not _UNSAFE.search(name) and name not in _LINE_STARTS:
        return name
    unaccented = "".join(one for one in unicodedata.normalize("NFKD", name) if not unicodedata.combining(one))
    tag = hashlib.blake2b(name.encode(errors="surrogatepass"), digest_size=_TAG_BYTES).hexdigest()
    stem = _UNSAFE.sub("_", unaccented).strip("_") or "bot"
    return f"{stem[: _LONGEST - len(tag) - 1]}~{tag}"
