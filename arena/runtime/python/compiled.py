"""A bot's files, compiled once for all its matches by a confined process that runs none of its code.

So the result cannot carry anything from one match to the next.
"""

import dis
import marshal
import os
import warnings
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from importlib.util import source_hash
from itertools import pairwise
from types import CodeType
from typing import Any

from msgspec import Struct

from arena.runtime.python.own_files import own_paths

MOST_BYTES = 2**20


class Compiled(Struct, frozen=True, array_like=True, tag="_compiled"):
    main_file: str = ""  # empty if it is not known
    code: dict[bytes, bytes] = {}  # by the hash of a file's path and text
    imports: bool = False  # whether the main file is not the only one

    def code_of(self, source: bytes, path: str) -> CodeType:
        known = self.code.get(_key(source, path))
        return marshal.loads(known) if known else _compile(source, path)

    def serve_imports(self) -> None:
        """For a bot's own process, in which Python would compile each module that it imports."""
        usual = SourceFileLoader.source_to_code

        def source_to_code(loader: Any, data: Any, path: Any = "<string>", *more: Any, **named: Any) -> Any:
            known = type(data) is bytes and type(path) is str and self.code.get(_key(data, path))
            return marshal.loads(known) if known else usual(loader, data, path, *more, **named)

        if self.imports:
            SourceFileLoader.source_to_code = source_to_code  # type: ignore[assignment, method-assign]


def compile_all(folder: str, main_file: str, adapter: str) -> Compiled:
    """A file with a mistake or a warning is left out, so that each match reports it."""
    code, room = dict[bytes, bytes](), MOST_BYTES
    names = [name for name in dict.fromkeys([main_file, adapter, *own_paths(folder)]) if name.endswith(".py")]
    for name in names:
        path = os.path.join(folder, name.replace("/", os.sep))
        if os.path.isfile(path) and os.path.getsize(path) < room:
            with open(path, "rb") as file, suppress(Exception), warnings.catch_warnings(action="error"):
                source = file.read()
                dumped = marshal.dumps(made := _compile(source, path))
                if len(dumped) < room and not _keeps_a_set(made):
                    code[_key(source, path)] = dumped
                room -= max(len(source), len(dumped))
    return Compiled(main_file, code, len(names) > 1)


def _keeps_a_set(code: CodeType) -> bool:
    """A constant set comes back from `marshal` in another order. That matters unless it only follows an `in`."""
    if frozenset in map(type, code.co_consts):
        for step, following in pairwise(dis.get_instructions(code)):
            if type(step.argval) is frozenset and following.opname != "CONTAINS_OP":
                return True
    return any(_keeps_a_set(inner) for inner in code.co_consts if type(inner) is CodeType)


def _key(source: bytes, path: str) -> bytes:
    return source_hash(os.fsencode(path) + source)


@lru_cache(maxsize=64)
def _compile(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)
