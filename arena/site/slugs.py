"""Names of files and folders, made from the names of bots and tournaments."""

import hashlib
import re
import unicodedata
from functools import cache


@cache
def slug(name: str) -> str:
    """A file name for a bot that is safe anywhere, and differs between names that differ only in case."""
    return f"{plain_name(name)}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def plain_name(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40] or "x"
