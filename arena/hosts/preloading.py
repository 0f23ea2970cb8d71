"""The packages that are imported for a bot before its process is forked, so that no match has to import them.

They are imported outside the sandbox. So a bot's files only pick among the names that are written here.
"""

import re
import sys
from collections.abc import Iterator

from arena.botfiles.additions import ADAPTER, ALL_CELLS
from arena.botfiles.archives import is_test
from arena.botfiles.reading import MAIN, BotFiles

_NUMPY = ("numpy", "arena.games.warm")  # together, so that most bots share one fork server
_PACKAGES = {
    "numpy": _NUMPY,
    "arena.rl": _NUMPY,
    "pandas": (*_NUMPY, "pandas"),
    "scipy": (*_NUMPY, "scipy.stats"),
    "sklearn": (*_NUMPY, "scipy.stats", "sklearn"),
    "torch": (*_NUMPY, "torch"),
    "stable_baselines3": (*_NUMPY, "pandas", "torch"),
    "sb3_contrib": (*_NUMPY, "pandas", "torch"),
}
"""By the name in an import line. Each is safe to fork after, and has no generator that `seed_globals` leaves out."""
_SAVED = (".pkl", ".pickle", ".joblib")
_MAGICS = "IPython.core.inputtransformer2"

_IMPORT = re.compile(
    rb"(?m)(?:^|[;:])[ \t]*+(?:from +([\w.]{1,200}+) +import +(\([^)]{0,2000}+|[^;\n]*+)|import +([^;\n]*+))"
)
_ODDS = re.compile(rb"\b(?:equity|equities|Range)\b")
_MAGIC = re.compile(rb"(?m)^[ \t]*+[!%]")
_MOST_FILES, _MOST_BYTES = 200, 2**18


def packages_for(bot: BotFiles) -> tuple[str, ...]:
    """One that is missed is imported in each match, within the bot's limits."""
    own = {path.partition("/")[0].removesuffix(".py") for path in bot.files}
    nested = {part.removesuffix(".py") for path in bot.files if path.endswith(".py") for part in path.split("/")[1:]}
    found: set[str] = set()
    for source, names in _imported(bot):
        if b"sys.path" in source and nested & (sys.stdlib_module_names | _PACKAGES.keys()):
            return ()  # what a package has imported would take the place of such a module
        for name in names & _PACKAGES.keys() - own:
            found.update(_PACKAGES[name])
        if not {"arena.games.holdem", "arena.games.omaha"}.isdisjoint(names) and _ODDS.search(source):
            found.update(_NUMPY)
        if ALL_CELLS in bot.files and _MAGIC.search(source):
            found.add(_MAGICS)
    if any(path.endswith(_SAVED) and b"sklearn." in data[:1_000] for path, data in bot.files.items()):
        found.update(_PACKAGES["sklearn"])  # loading a model imports it, with no line that says so
    return tuple(sorted(found))


def _imported(bot: BotFiles) -> Iterator[tuple[bytes, set[str]]]:
    """The text and the imports of the files that may play. A script that only trains the bot is not among them."""
    sources = [path for path in bot.files if path.endswith(".py") and not is_test(path)]
    parts = {path: path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2] for path in sources}
    reached = [MAIN] if MAIN in bot.files else [path for path in sources if "/" not in path]
    reached += [path for path in sources if path.startswith(ADAPTER)]
    for count, path in enumerate(reached):
        if count == _MOST_FILES:
            return
        source = bot.files[path][:_MOST_BYTES]
        names = set(_names(source))
        yield source, names
        words = {name.rpartition(".")[2] for name in names}
        reached += sorted({other for other in sources if parts[other] in words}.difference(reached))


def _names(source: bytes) -> Iterator[str]:
    """Each module that an import line may mean, and the packages above it."""
    for package, taken, listed in _IMPORT.findall(source):
        for name in re.findall(rb"(?:^\(?|,)\s*+([\w.]{1,200}+)", re.sub(rb"#.*", b"", taken or listed)) or [b""]:
            parts = (package + b"." + name if package else name).decode().split(".")
            yield from (".".join(parts[:end]) for end in range(1, min(len(parts), 10) + 1))
