"""Making room for a bot in the referee's own process, as `isolation: none` does."""

import io
import os
import sys
from types import ModuleType
from typing import TYPE_CHECKING, TextIO

from arena.sandbox.output import Output

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class OwnFolder:
    """While entered, the bot's folder is the working directory and its modules are the importable ones.

    Two bots may each have a `helpers.py`, and each must get its own.
    """

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._modules: dict[str, ModuleType] = {}

    def __enter__(self) -> None:
        self._outside = os.getcwd(), sys.dont_write_bytecode
        os.chdir(self._folder)
        sys.dont_write_bytecode = True
        sys.path.insert(0, self._folder)
        sys.modules.update(self._modules)
        self._count = len(sys.modules)

    def __exit__(self, *_: object) -> None:
        for name in list(sys.modules)[self._count :] if len(sys.modules) > self._count else ():
            attributes = getattr(sys.modules[name], "__dict__", {})
            places = [attributes.get("__file__") or "", *attributes.get("__path__", ())]
            if any(str(place).startswith(self._folder) for place in places):
                self._modules[name] = sys.modules[name]
        for name in self._modules:
            sys.modules.pop(name, None)
        if self._folder in sys.path:
            sys.path.remove(self._folder)
        directory, sys.dont_write_bytecode = self._outside
        os.chdir(directory)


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
    """A stand-in for standard output."""
    return io.TextIOWrapper(_Sink(output), "utf-8", "backslashreplace", newline="\n", write_through=True)


def breakpoint_on_terminal(*_: object, **__: object) -> None:
    """A `sys.breakpointhook` that talks to the user although the bot's output is being kept."""
    import pdb

    pdb.Pdb(stdout=sys.__stdout__).set_trace(sys._getframe(1))
