"""Running a bot's main file, or the adapter that it is played through, to get the class that plays."""

import ast
import builtins
import inspect
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from msgspec.structs import replace

from arena.botfiles.additions import ADAPTER, PLAYER_CLASS
from arena.botfiles.notebooks import has_cells
from arena.botfiles.reading import MAIN
from arena.botfiles.skimming import mentions_player
from arena.player import BatchPlayer, Player, acts_together
from arena.runtime.faults import BotFault
from arena.runtime.notebooks.running import Failure, Notebook, NotRun, is_main_guard
from arena.runtime.python import advice
from arena.runtime.python.attributes import defined
from arena.runtime.python.blame import IN_THE_ADAPTER, Origin, blame
from arena.runtime.python.choosing import Choice, chosen, main_file
from arena.runtime.python.compiled import Compiled, compile_all
from arena.runtime.python.home import Home, new_module
from arena.runtime.python.own_files import own_paths, text_of
from arena.text import shorten

ADAPTER_MODULE = "_adapter"  # never its file's name, which may be that of the package it adapts to


class Loader:
    """The caller has put the bot's folder on `sys.path`."""

    def __init__(self, origin: Origin, compiled: Compiled | None = None) -> None:
        self._origin, self._compiled = origin, compiled or Compiled()
        self._modules: list[ModuleType] = []  # the main file's, once it has run, then those that its cells write
        self._notebook: Notebook | None = None
        self._failures: list[Failure] = []
        self.notes: list[str] = []

    def load(self) -> type[Player]:
        folder, names = self._origin.folder, os.listdir(self._origin.folder)
        main, adapter = self._choose_files(names)
        self._home = Home(folder, names, main)
        if main != MAIN and MAIN in names:
            self.notes.append(f"{main} plays, as it has the config's `player_class`, and not {self._origin.main_label}")
        if adapter:
            choice = self._through_adapter(adapter)
        else:
            self._run_main()
            choice = self._choice(self._modules) or self._no_player(self._home.main)
        self.notes += [*choice.notes, *self._passed_over(), *self._left_out()]
        return choice.cls

    def compile(self) -> Compiled:
        """Raises BotFault or SyntaxError if the main file cannot be told."""
        return compile_all(self._origin.folder, *self._choose_files(os.listdir(self._origin.folder)))

    def _choose_files(self, names: list[str]) -> tuple[str, str]:
        """The name of the main file, and the path of the adapter if there is one."""
        folder = self._origin.folder
        adapter = self._origin.adapter() if ADAPTER.rstrip("/") in names else ""
        self._player_class = text_of(folder, PLAYER_CLASS) if PLAYER_CLASS in names else ""
        main = self._compiled.main_file or main_file(folder, names, self._player_class, adapter and text_of(adapter))
        return main, adapter

    def _run(self, module: ModuleType) -> None:
        exec(self._compiled.code_of(_source(module), str(module.__file__)), vars(module))

    def explain(self, fault: BotFault) -> BotFault:
        """A bot may fail to load for want of a cell that runs on its author's machine, and not here."""
        if first := next(self._passed_over(), None):
            hints = filter(None, (fault.cause.advice, f"before that, {first}"))
            fault.cause, fault.excused = replace(fault.cause, advice="; ".join(hints)), True
        return fault

    def _run_main(self) -> None:
        main = self._home.main
        if has_cells(text := text_of(str(main.__file__))):
            self._notebook = notebook = Notebook(main, self._home.offer)
            self._failures = notebook.failures
            notebook.run(text)
            self._modules = [main, *notebook.written_bots()]
        else:
            self._run(main)
            self._modules = [main]

    def _entrant(self) -> ModuleType:
        if not self._modules:
            self._run_main()
        return next((module for module in self._modules if f"{module.__name__}.py" == MAIN), self._home.main)

    def _choice(self, modules: list[ModuleType]) -> Choice | None:
        if not modules:
            return None
        label = self._origin.tidy(str(modules[0].__file__))
        if self._notebook and modules is self._modules:
            lost = [name for failure in self._failures for name in failure.players]
            return chosen(modules, self._notebook.statements, self._player_class, label, lost)
        statements = ast.parse(_source(modules[0])).body if "player" in vars(modules[0]) else []
        return chosen(modules, statements, self._player_class, label)

    def _through_adapter(self, path: str) -> Choice:
        """A bot that has a Player plays as it is. It runs when the adapter first imports it."""

        def importing(name: str, *arguments: Any, **keywords: Any) -> ModuleType:
            """For the bot's own code, `entrant` is a name like any other."""
            return self._entrant() if name == "entrant" else __import__(name, *arguments, **keywords)

        adapter = sys.modules[ADAPTER_MODULE] = new_module(ADAPTER_MODULE, path)
        vars(adapter)["__builtins__"] = vars(builtins) | {"__import__": importing}
        try:
            self._run(adapter)
        except Exception:
            if own := self._choice(self._modules):
                return own
            raise
        folder = self._origin.folder
        paths = () if self._modules else own_paths(folder)
        if any(mentions_player(text_of(folder, path).encode()) for path in paths if path.endswith(".py")):
            with suppress(Exception):  # it may need what the adapter sets up later
                self._run_main()
        return self._choice(self._modules) or self._choice([adapter]) or self._no_player(adapter)

    def _no_player(self, module: ModuleType) -> Choice:
        """Raises the reason why there is none."""
        path = str(module.__file__)
        for place, failure in reversed(list(enumerate(self._failures))):
            if failure.players and not isinstance(failure.error, NotRun):
                del self._failures[0 if isinstance(failure.error, SyntaxError) else place :]
                raise failure.error
        plain = [name for name, value in vars(module).items() if isinstance(value, type) and "act" in vars(value)]
        hint = f"write `class {next((name for name in plain if name != 'Player'), 'MyBot')}(Player):`"
        if other := advice.about_other_interface(text_of(path)):
            hint += f". Or, {other}"
        hint = IN_THE_ADAPTER if self._origin.adapts(path) else hint
        raise BotFault("error", f"{self._origin.tidy(path)} defines no Player subclass", advice=hint)

    def _passed_over(self) -> Iterator[str]:
        for code, line, error in self._failures:
            place = self._origin.place(code.path, error.lineno or line if isinstance(error, SyntaxError) else line)
            why = str(error) if isinstance(error, NotRun) else blame(error, self._origin, None, None).cause.problem
            yield f"{place} was passed over: {shorten(why, 200)}"

    def _left_out(self) -> Iterator[str]:
        """Jupyter runs such code, so it may be training."""
        for one in filter(is_main_guard, self._notebook.statements if self._notebook else ()):
            place = self._origin.place(str(self._home.main.__file__), one.lineno)
            yield f'{place} was left out: code under `if __name__ == "__main__":` does not run'


def _source(module: ModuleType) -> bytes:
    with open(str(module.__file__), "rb") as source:
        return source.read()


def require_methods(cls: type[Player], origin: Origin) -> None:
    if defined(cls, "act") in (Player.act, BatchPlayer.act) and not acts_together(cls):
        problem = f"{cls.__name__} has no method act(self, obs)"
        hint = IN_THE_ADAPTER if cls.__module__ == ADAPTER_MODULE else "check its name and its indentation"
        if hasattr(cls, "act_many") and not issubclass(cls, BatchPlayer):
            hint = "to use `act_many` in its place, extend BatchPlayer"
        raise BotFault("error", problem, advice=hint)
    for method, argument in (("act", "obs"), ("observe", "event")):
        function = defined(cls, method)
        if type(function) is FunctionType and not _takes_two(function):
            place = origin.place(function.__code__.co_filename, function.__code__.co_firstlineno)
            raise BotFault("error", f"write `def {method}(self, {argument}):`, with just those arguments", place)
    if acts_together(cls) and type(function := defined(cls, "act_many")) is FunctionType:
        place = origin.place(function.__code__.co_filename, function.__code__.co_firstlineno)
        raise BotFault("error", "write `@classmethod` above `def act_many(cls, players, observations):`", place)


def _takes_two(function: FunctionType) -> bool:
    code = function.__code__
    needed = code.co_argcount - len(function.__defaults__ or ())
    has_room = code.co_argcount >= 2 or bool(code.co_flags & inspect.CO_VARARGS)
    return needed <= 2 and has_room and code.co_kwonlyargcount == len(function.__kwdefaults__ or ())
