"""Running a bot in the referee's own process, as `isolation: none` does."""

import io
import os
import sys
import threading
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING, TextIO

from arena.runtime.output import Output
from arena.runtime.python.loader import PACKAGE, importable_names

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

IN_PROCESS_LOCK = threading.Lock()  # threads take turns, because a bot takes over the process's output and folder

_MAIN_MODULES = (PACKAGE, f"{PACKAGE}.bot")


class OwnFolder:
    """While entered, the bot's folder is the working directory and its modules are the importable ones.

    Two bots may each have a `helpers.py`, and each must get its own.
    """

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._names = importable_names(folder)
        self._modules: dict[str, ModuleType] = {}
        self._displaced: list[str] = []  # modules of this process that the bot replaces with its own

    def enter(self) -> None:
        forget_bot_modules()
        self._outside = os.getcwd(), sys.dont_write_bytecode
        self._outer_modules = {name: sys.modules[name] for name in self._names if name in sys.modules}
        os.chdir(self._folder)
        sys.dont_write_bytecode = True
        sys.path.insert(0, self._folder)
        for name in self._displaced:
            sys.modules.pop(name, None)
        sys.modules.update(self._modules)
        self._count = len(sys.modules)
        self._before = None if self._modules else sys.modules.keys() - self._names

    def leave(self, *_: object) -> None:
        if self._before is not None:  # loading also takes modules out, so the new ones may not come last
            new = list(sys.modules.keys() - self._before)
        else:
            new = list(sys.modules)[self._count :] if len(sys.modules) > self._count else []
        for name in new:
            attributes = getattr(sys.modules[name], "__dict__", {})
            if str(attributes.get("__file__") or attributes.get("__path__")).count(self._folder):
                self._modules[name] = sys.modules[name]
        self._displaced = [name for name, module in self._outer_modules.items() if sys.modules.get(name) is not module]
        for name in self._modules:
            sys.modules.pop(name, None)
        sys.modules.update(self._outer_modules)
        if self._folder in sys.path:
            sys.path.remove(self._folder)
        directory, sys.dont_write_bytecode = self._outside
        os.chdir(directory)

    __enter__, __exit__ = enter, leave

    def shortcut(self) -> Callable[[], None]:
        """A fast replacement for `enter` that needs no `leave`. It only lets pickle find the main file's classes."""
        main_modules = {name: self._modules[name] for name in _MAIN_MODULES if name in self._modules}
        return partial(sys.modules.update, main_modules)


def forget_bot_modules() -> None:
    for name in _MAIN_MODULES:
        sys.modules.pop(name, None)


class _Sink(io.RawIOBase):
    name = "<stdout>"

    def __init__(self, output: Output) -> None:
        self._output = output

    def writable(self) -> bool:
        return True

    def write(self, data: "ReadableBuffer") -> int:
        chunk = bytes(data)
        self._output.add(chunk)
        return len(chunk)


def stream_into(output: Output) -> TextIO:
    """A replacement for standard output that writes to `output`."""
    return io.TextIOWrapper(_Sink(output), "utf-8", "backslashreplace", newline="\n", write_through=True)


def breakpoint_on_terminal(*_: object, **__: object) -> None:
    """A `sys.breakpointhook` that talks to the user although the bot's output is being captured."""
    import pdb

    pdb.Pdb(stdout=sys.__stdout__).set_trace(sys._getframe(1))
