"""Running a notebook's cells in order, as a bot's main module."""

import __future__

import ast
import importlib
import inspect
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from arena.botfiles.archives import file_member
from arena.botfiles.notebooks import NOTEBOOK, Cell, run_by, script_of, written_by
from arena.botfiles.reading import MAIN
from arena.errors import Terminated
from arena.runtime.notebooks.cells import Code, cells_in

RUNNING_CELLS = ContextVar("RUNNING_CELLS", default=False)
_RUN_THEIR_CODE = ("time", "capture", "prun")


class NotRun(BaseException):
    """Why a cell cannot run here. It is no `Exception`, so that a loop which asks until it gets an answer ends."""


class Failure(NamedTuple):
    code: Code
    line: int  # of the statement that failed, in the whole file
    error: BaseException

    @property
    def players(self) -> list[str]:
        """The names of the Player classes that its cell was to define."""
        return re.findall(r"(?m)^class +(\w+) *\([^()]*Player\b", self.code.cell.text)


class Notebook:
    """Also what `get_ipython()` gives: IPython and nbconvert turn magics and shell lines into calls of its methods."""

    def __init__(self, main: ModuleType, offer: Callable[[ModuleSpec], None]) -> None:
        """`offer` makes a module importable."""
        self._main, self._offer, self._folder = main, offer, os.path.dirname(str(main.__file__))
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._open: list[str] = []
        self._given = {"get_ipython": lambda: self, "display": _display}
        self.statements: list[ast.stmt] = []  # those of the notebook's own file
        self.failures: list[Failure] = []
        self.written: dict[str, list[Code]] = {}  # by the name of the module that `%%writefile` writes

    def run(self, text: str) -> None:
        names = vars(self._main)
        names.update(self._given, input=_no_input)
        with _unattended():
            self._run_cells(str(self._main.__file__), text)
        if names.get("input") is _no_input:
            del names["input"]

    def written_bots(self) -> Iterator[ModuleType]:
        """A file that a cell writes may hold the bot, though no cell imports it."""
        for name, parts in list(self.written.items()):
            if f"{name}.py" == MAIN:
                yield importlib.import_module(name)
            elif any(re.search(r"(?m)^class \w+\(", one.cell.text) for one in parts):
                try:
                    yield importlib.import_module(name)
                except Exception as error:
                    self.failures.append(Failure(parts[0], parts[0].cell.start, error))

    def _run_cells(self, path: str, text: str) -> None:
        self._open.append(path)
        for cell in cells_in(text):
            self._run_cell(Code(path, cell))
        self._open.pop()

    def _run_cell(self, code: Code) -> None:
        line = code.cell.start + 1
        try:
            magic, body = code.cell.magic()
            if magic:
                self._cell_magic(magic, code._replace(cell=body))
                return
            statements = code.statements()
            self.statements += statements if code.path == self._main.__file__ else []
            for statement in statements:
                line = statement.lineno
                try:
                    self._execute(statement, code.path, vars(self._main))
                except ImportError as error:
                    # Notebooks keep all their imports in one cell, and the bot seldom needs them all.
                    if not isinstance(statement, ast.Import | ast.ImportFrom):
                        raise
                    self.failures.append(Failure(code, line, error))
        except (KeyboardInterrupt, Terminated):
            raise
        except BaseException as error:
            self.failures.append(Failure(code, line, error))

    def _execute(self, statement: ast.stmt, path: str, names: dict[str, Any], local: Any = None) -> object:
        """Returns the value of an expression."""
        names["get_ipython"] = self._given["get_ipython"]  # a cell may have imported IPython's own, which gives None
        if isinstance(statement, ast.Expr):
            compiled = compile(ast.Expression(statement.value), path, "eval", self._flags, dont_inherit=True)
        else:
            compiled = compile(ast.Module([statement], []), path, "exec", self._flags, dont_inherit=True)
        self._flags |= compiled.co_flags & __future__.annotations.compiler_flag
        value = eval(compiled, names, local)
        if compiled.co_flags & inspect.CO_COROUTINE:
            import asyncio

            return asyncio.run(value)
        return value

    def _cell_magic(self, magic: str, code: Code) -> None:
        name, appends = written_by(magic)
        if magic.split()[0] in _RUN_THEIR_CODE:
            self._run_cell(code)
        elif name.endswith(".py"):
            module = name.removesuffix(".py")
            self.written[module] = [*(self.written.get(module, []) if appends else []), code]
            spec = ModuleSpec(module, self, origin=code.path)  # type: ignore[arg-type]
            spec.has_location = True
            self._offer(spec)
        elif not os.path.isfile(os.path.join(self._folder, name)):  # intake has made a notebook's data files
            raise NotRun(f"%%{magic.split()[0]} does not run here")

    def run_cell_magic(self, name: str, arguments: str, text: str) -> None:
        self._cell_magic(f"{name} {arguments}", _at(sys._getframe(1), text))

    def run_line_magic(self, name: str, arguments: str) -> object:
        caller, value = sys._getframe(1), None
        code = _at(caller, arguments)
        if name == "run":
            if any(map(is_main_guard, self._run_file(arguments))):
                self._pass_over(caller, f"the main guard of {run_by(arguments)} does not run here")
        elif name in ("timeit", "store"):
            self._pass_over(caller, f"%{name} does not run here")
        elif name in _RUN_THEIR_CODE:
            for statement in code.statements():
                value = self._execute(statement, code.path, caller.f_globals, caller.f_locals)
        return value

    def system(self, command: str) -> list[str]:
        if re.search(r"\.py\b", command):  # it may be training
            self._pass_over(sys._getframe(1), "a shell line does not run here")
        return []

    getoutput = magic = system

    def _pass_over(self, caller: FrameType, why: str) -> None:
        self.failures.append(Failure(_at(caller, ""), caller.f_lineno, NotRun(why)))

    def _run_file(self, arguments: str) -> list[ast.stmt]:
        """As in Jupyter, a notebook shares the names of the cells. A script has its own, and hands them over.

        Returns a script's statements.
        """
        wanted, names, statements = run_by(arguments), vars(self._main), []
        own = names if "-i" in arguments.split() else {"__name__": self._main.__name__, **self._given}
        if (module := wanted.removesuffix(".py")) in self.written:
            self._run_written(module, own)
            statements = [one for code in self.written[module] for one in code.statements()]
        elif not (file := self._file(wanted)):
            raise NotRun(f"%run finds no {wanted} among the bot's files")
        elif file.suffix.lower() != NOTEBOOK:
            own.setdefault("__file__", str(file))
            statements = (tree := ast.parse(file.read_bytes(), file)).body
            exec(compile(tree, file, "exec", dont_inherit=True), own)
        elif str(file) not in self._open:
            text = script_of(file_member(file))
            linecache.cache[str(file)] = (len(text), None, text.splitlines(keepends=True), str(file))
            self._run_cells(str(file), text)
            return []
        names.update({name: value for name, value in own.items() if not name.startswith("__")})
        return statements

    def _file(self, name: str) -> Path | None:
        files = (path for path in Path(self._folder).rglob("*") if path.name in (name, f"{name}.py", name + NOTEBOOK))
        return min(filter(Path.is_file, files), key=lambda path: (len(path.parts), path), default=None)

    def _run_written(self, module: str, names: dict[str, Any]) -> None:
        for code in self.written[module]:
            for statement in code.statements():
                self._execute(statement, code.path, names)
                self.statements += [] if is_main_guard(statement) else [statement]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        """Imports a module that `%%writefile` wrote. It runs whole, as any imported file does."""
        self._run_written(module.__name__, vars(module))


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"


def _at(caller: FrameType, text: str) -> Code:
    return Code(caller.f_code.co_filename, Cell(caller.f_lineno - 1, text), on_one_line=True)


def _display(*values: object, **_: object) -> None:
    print(*values, sep="\n")


def _no_input(prompt: object = "") -> str:
    raise NotRun("it asks for input")


@contextmanager
def _unattended() -> Iterator[None]:
    """A plot must not open a window, and wait for someone to close it."""
    backend, token = os.environ.get("MPLBACKEND"), RUNNING_CELLS.set(True)
    os.environ["MPLBACKEND"] = "agg"
    try:
        yield
    finally:
        RUNNING_CELLS.reset(token)
        os.environ.pop("MPLBACKEND", None)
        os.environ.update({} if backend is None else {"MPLBACKEND": backend})
