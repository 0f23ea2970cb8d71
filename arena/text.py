"""Small helpers for wording messages, and for reading and showing other people's text."""

import re
import shlex
import sys
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest

# Control characters (except tab and newline), line separators, lone surrogates, and marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ENCODINGS = ["utf_16", "cp1252", "latin_1"]
"""Latin-1 is Windows-1252 without its five gaps, so any bytes are some text: a comment in Shift JIS excludes no bot."""


def printable(text: str) -> str:
    """Escape every character that could control a terminal."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Like `printable`, for a place where a line break could forge a row."""
    return text if text.isprintable() else printable(text).replace("\n", "\\n").replace("\t", "\\t")


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def short_names(names: Iterable[str], room: int) -> dict[str, str]:
    """A label of at most `room` characters for each name. Different names get different labels.

    The card table does the same, in table.js.
    """
    tail = room // 3
    labels = {name: name if len(name) <= room else f"{name[: room - tail - 1]}…{name[-tail:]}" for name in names}
    for group in _alike(labels):
        for name in (name for name in group if len(name) > room):
            # Show the word in which it parts from the name that is most like it.
            parting = max(_parting(name, other) for other in group if other != name)
            start = max(parting - room // 2, len(re.sub(r"[^\W_]*$", "", name[:parting])))
            rest = name[start:]
            labels[name] = ("…" if start else "") + (rest if len(rest) < room else f"{rest[: room - 2]}…")
    if _alike(labels):  # as a last resort, the names that were cut are numbered
        for number, name in enumerate(labels, 1):
            if len(name) > room:
                labels[name] = f"{labels[name][: room - len(str(number)) - 1]}#{number}"
    return labels


def _parting(name: str, other: str) -> int:
    return next(at for at, (own, theirs) in enumerate(zip_longest(name, other)) if own != theirs)


def _alike(labels: dict[str, str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for name, label in labels.items():
        groups.setdefault(label, []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def wrapped(text: str, width: int, lead: str = "", indent: str | None = None) -> list[str]:
    """Wrap text without splitting words. The first line starts with `lead`, the rest with `indent` (or `lead`)."""
    margins = {"initial_indent": lead, "subsequent_indent": lead if indent is None else indent}
    return textwrap.wrap(one_line(text), width, break_long_words=False, break_on_hyphens=False, **margins)  # type: ignore[arg-type]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 set`, `1,200 sets`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def in_units(number: int, unit: str) -> str:
    """`1 book`, `-1 chip`, `2 books`: for a game's unit, which is given in the plural."""
    if abs(number) == 1:
        unit = re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<![sui])s$", "", re.sub(r"(?<=\w\w)ies$", "y", unit))
    return f"{number:,} {unit}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def span(numbers: Sequence[int]) -> str:
    """`2 to 6`, `2`, or `2 or 4`."""
    unbroken = len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1
    return f"{numbers[0]} to {numbers[-1]}" if unbroken else listed(numbers, "or")


def shell_words(words: Iterable[object]) -> str:
    """A command to paste into this system's shell. Double quotes suit both cmd.exe and PowerShell."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    return " ".join(text if re.fullmatch(r"[\w./\\:+-]+", text) else f'"{text}"' for text in map(str, words))


def near_miss(wrong: str, choices: Iterable[str]) -> str:
    """`did you mean 'rounds'?`, or nothing if no choice is near."""
    import difflib

    nearest = difflib.get_close_matches(wrong[:100], choices, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else ""


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    """The end of a message about a wrong word: the closest valid one, or else the choices."""
    known = list(choices)
    if hint := near_miss(wrong, known):
        return hint
    if len(known) > 20:
        return f"the choices are {', '.join(known[:20])} and {len(known) - 20:,} more"
    return f"the choices are {listed(known)}" if known else "there are none"


def decode(data: bytes) -> str:
    """The text of a file, however an editor saved it, with plain line ends.

    It is in the encoding that its byte-order mark names, or else in the first that fits all of it.
    """
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes  # slow to import, and seldom needed

        # Given a sample, the library judges which reading looks most like a language, and gets short files wrong. With
        # none, the bytes alone decide, as they must for a text that is hashed.
        text = str(from_bytes(data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False)[0])
    return text.replace("\r\n", "\n").replace("\r", "\n")


def rounded_above(value: float, limit: float) -> str:
    """A value that is over a limit, with two significant digits, or as many more as show that it is over."""
    digits = next((digits for digits in range(2, 10) if float(f"{value:.{digits}g}") > limit), 10)
    return f"{float(f'{value:.{digits}g}'):,.10g}"


def figures(values: Sequence[float], margin: float = 0) -> list[str]:
    """All with the same decimals: enough for two digits of the largest, and for one of their `margin` of error."""
    sizes = [size for size in (max(map(abs, values), default=0) / 10, margin) if size > 0]
    decimals = next((decimals for decimals in range(4) if min(sizes, default=1) * 10**decimals >= 1), 4)
    return [f"{value:z,.{decimals}f}" for value in values]


def ordinal(number: int) -> str:
    """1st, 2nd, 3rd, 4th."""
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
