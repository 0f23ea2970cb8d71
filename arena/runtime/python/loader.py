"""Finding and importing the one Player class of a bot."""

import ast
import importlib.util
import inspect
import os
import sys
from functools import lru_cache
from importlib.machinery import ModuleSpec
from types import CodeType, FunctionType

from arena.botfiles.archives import is_test
from arena.player import Player
from arena.runtime.faults import BotFault
from arena.runtime.python.blame import Origin
from arena.text import listed

PACKAGE = "_bot"
"""The bot's folder is imported as this package, so that `from . import helper` works like `import helper`."""


def load_class(folder: str, main_label: str) -> type[Player]:
    """Run the bot's main file. The caller has put `folder` on `sys.path`."""
    filename = _main_file(folder)
    stem, path = filename.removesuffix(".py"), os.path.join(folder, filename)
    package = importlib.util.module_from_spec(ModuleSpec(PACKAGE, None, is_package=True))
    package.__path__ = [folder]
    module = importlib.util.module_from_spec(ModuleSpec(f"{PACKAGE}.{stem.replace('.', '_')}", None, origin=path))
    module.__file__ = path
    for helper in importable_names(folder) - {stem}:
        sys.modules.pop(helper, None)  # a helper called token.py is the bot's `token`, as it is for a script
    sys.modules.update({PACKAGE: package, module.__name__: module})
    if stem not in sys.stdlib_module_names:
        sys.modules.setdefault(stem, module)  # for a helper that imports the main file
    with open(path, "rb") as source:
        code = _compile(source.read(), path)
    exec(code, vars(module))

    own = dict.fromkeys(
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Player) and value.__module__ == module.__name__
    )
    leaves = [cls for cls in own if not any(other is not cls and issubclass(other, cls) for other in own)]
    label = main_label if filename == "bot.py" else filename
    if not leaves:
        plain = [name for name, value in vars(module).items() if isinstance(value, type) and "act" in vars(value)]
        name = next((name for name in plain if name != "Player"), "MyBot")
        raise BotFault("error", f"{label} defines no Player subclass", advice=f"write `class {name}(Player):`")
    if len(leaves) > 1:
        names = listed(cls.__name__ for cls in leaves)
        problem = f"{label} defines more than one Player subclass ({names})"
        raise BotFault("error", problem, advice="keep one, and move each of the others to its own file")
    return leaves[0]


def require_methods(cls: type[Player], origin: Origin) -> None:
    if inspect.getattr_static(cls, "act") is Player.act:
        problem = f"{cls.__name__} has no method act(self, obs)"
        raise BotFault("error", problem, advice="check its name and its indentation")
    for method, argument in (("act", "obs"), ("observe", "event")):
        function = inspect.getattr_static(cls, method)
        if inspect.isfunction(function) and not _takes_two(function):
            place = origin.place(function.__code__.co_filename, function.__code__.co_firstlineno)
            raise BotFault("error", f"write `def {method}(self, {argument}):`, with just those arguments", place)


def _takes_two(function: FunctionType) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(None, None)
    except TypeError:
        return False
    return True


def importable_names(folder: str) -> set[str]:
    stems = {name.removesuffix(".py") for name in os.listdir(folder) if name.endswith(".py")}
    return stems - {"arena", *sys.builtin_module_names}


@lru_cache(maxsize=64)
def _compile(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def _main_file(folder: str) -> str:
    """`bot.py`, or else the only file with a Player subclass that no other class extends. Tests are ignored."""
    names = sorted(name for name in os.listdir(folder) if name.endswith(".py"))
    if "bot.py" in names:
        return "bot.py"
    names = [name for name in names if not is_test(name)] or names
    if len(names) == 1:
        return names[0]

    classes: list[tuple[str, str, set[str]]] = []
    broken = None
    for name in names:
        try:
            classes += [(name, cls, bases) for cls, bases in _classes(os.path.join(folder, name))]
        except SyntaxError as error:
            broken = error
    players = {"Player"}
    while more := {cls for _, cls, bases in classes if bases & players} - players:
        players |= more
    extended = {base for _, cls, bases in classes for base in bases if base != cls}
    found = sorted({name for name, cls, bases in classes if bases & players and cls not in extended})
    if len(found) == 1:
        return found[0]
    if found:
        raise BotFault("error", f"{listed(found)} each define a Player subclass", advice="name the bot's file bot.py")
    raise broken or BotFault("error", f"no Player subclass is defined in {listed(names, 'or')}")


def _classes(path: str) -> list[tuple[str, set[str]]]:
    """The classes at the top of a file and the names of their bases, found without running it."""
    with open(path, "rb") as source:
        tree = ast.parse(source.read(), path)
    renamed = {node.asname: node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    found = []
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            bases = [ast.unparse(base).rpartition(".")[2] for base in node.bases]
            found.append((node.name, {renamed.get(base, base) for base in bases}))
    return found
