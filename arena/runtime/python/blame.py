"""Turning a bot's exception into a fault that points at its author's own lines."""

import contextlib
import os
import re
import signal
import sys
import traceback
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import arena
from arena.botfiles.additions import ADAPTER, ADAPTER_LABEL
from arena.botfiles.archives import file_member
from arena.botfiles.notebooks import HEADER, NOTEBOOK, Cell, cells_of, in_a_cell, script_of
from arena.errors import InputError, Terminated
from arena.games import AnyGame, Observation
from arena.runtime.faults import BotFault, FaultKind, Place
from arena.runtime.python import advice, portability_advice
from arena.runtime.python.own_files import text_of
from arena.text import near_miss, shorten

MAX_MESSAGE = 400
MAX_TRACEBACK = 4_000
IN_THE_ADAPTER = "the mistake is in the adapter, not in the bot"
_MAX_FRAMES = 12
_ADAPTER = os.sep + ADAPTER.replace("/", os.sep)
_LIBRARIES = (arena.__path__[0] + os.sep, os.path.dirname(os.__file__) + os.sep)


class Origin(NamedTuple):
    """Where a bot's own code is."""

    folder: str = ""  # empty for a bot that was given as a class
    main_label: str = ""

    def owns(self, filename: str) -> bool:
        if self.folder:
            return filename.startswith(self.folder) and not self.adapts(filename)
        return not filename.startswith((*_LIBRARIES, os.path.join(sys.prefix, "lib")))

    def adapts(self, filename: str) -> bool:
        """Whether this is the file of the bot's adapter."""
        return filename.startswith(self.folder + _ADAPTER)

    def adapter(self) -> str:
        """The path of the adapter, for a bot that has one."""
        return self.folder + _ADAPTER + os.listdir(self.folder + _ADAPTER)[0]

    def tidy(self, text: str) -> str:
        """Replace the paths in `text` with the file names that the author used."""
        if self.folder:
            if '", line ' in text or "(" in text:  # compiling the pattern would slow the start of every bot
                main = re.escape(self.folder + os.sep) + r'(?:bot\.py|[^"\n]{1,240}?\.ipynb)'
                text = re.sub(rf'(?:File ")?({main})(?:", line (\d{{1,9}})|\((\d{{1,9}})\))', self._by_cell, text)
            text = text.replace(self.folder + _ADAPTER, ADAPTER_LABEL)
            text = text.replace(os.path.join(self.folder, "bot.py"), self.main_label)
            for folder in (self.folder + os.sep, repr(self.folder + os.sep)[1:-1]):  # an error doubles backslashes
                text = text.replace(folder, "")
        return text.encode(errors="backslashreplace").decode()

    def place(self, filename: str, line: int | None) -> Place:
        cells = _cells(filename) if self.folder and filename.startswith(self.folder) else []
        name = self.tidy(filename).replace(os.sep, "/")  # as among the bot's files
        return Place(*in_a_cell(cells, shorten(name, 250), line or 0))

    def _by_cell(self, found: re.Match[str]) -> str:
        """A place in a notebook, as a traceback or `pdb` writes it."""
        if not _cells(found[1]):
            return found[0]
        return str(self.place(found[1], int(found[2] or found[3]))) + (", in " if found[3] else "")


@lru_cache(maxsize=64)
def _cells(path: str) -> list[Cell]:
    text = text_of(path)
    if path.lower().endswith(NOTEBOOK):  # one that `%run` runs
        with contextlib.suppress(InputError, OSError):
            text = script_of(file_member(Path(path)))
    return cells_of(text) if text.startswith(HEADER) else []


def blame(error: BaseException, origin: Origin, game: AnyGame | None, obs: Observation | None) -> BotFault:
    if isinstance(error, BotFault):
        return error
    ctrl_c_works = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if isinstance(error, Terminated) or (isinstance(error, KeyboardInterrupt) and ctrl_c_works):
        raise error  # under `isolation: none` this is the user's Ctrl-C

    shown = [step for step in traceback.walk_tb(error.__traceback__) if _is_shown(step[0].f_code.co_filename, origin)]
    own = [step for step in shown if origin.owns(step[0].f_code.co_filename)]
    frame, line = (own or shown)[-1] if shown else (None, 0)
    filename = frame.f_code.co_filename if frame else ""
    ending = traceback.format_exception_only(error)
    summary, hint = "".join(ending).strip(), ""
    if isinstance(error, SyntaxError) and error.filename and _is_shown(error.filename, origin):
        summary, filename, line = f"{type(error).__name__}: {error.msg}", error.filename, error.lineno or 0
    kind: FaultKind = "exit" if isinstance(error, SystemExit) else "error"
    with contextlib.suppress(Exception):  # advice looks at the bot's own objects, which can do anything
        if advice.is_out_of_memory(error):
            kind = "memory"
        elif frame and origin.folder:
            hint = portability_advice.about_error(error, origin.folder, frame, line)
    with contextlib.suppress(Exception):
        hint = hint or advice.about_error(error, frame, game, obs)
        if origin.adapts(filename) and kind != "memory":
            summary, hint = _about_entrant(error, origin) or (summary, _about_adapter(error, hint))
    frames = traceback.StackSummary.extract(iter(shown[-_MAX_FRAMES:]))
    lines = ["Traceback (most recent call last):\n", *frames.format()] if frames else []
    details = shorten(origin.tidy("".join([*lines, *ending])), MAX_TRACEBACK)
    place = origin.place(filename, line) if filename else None
    problem = shorten(origin.tidy(summary), MAX_MESSAGE)
    return BotFault(kind, problem, place, shorten(origin.tidy(hint), 300), traceback=details)


def _is_shown(filename: str, origin: Origin) -> bool:
    return origin.owns(filename) or origin.adapts(filename)


def _about_entrant(error: BaseException, origin: Origin) -> tuple[str, str] | None:
    """The problem and the advice, if the adapter wanted a name that the bot's file does not have."""
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        name, module = str(error.name), error.obj
    elif isinstance(error, ImportError) and (found := re.match(r"cannot import name '(\w+)'", str(error))):
        name, module = found[1], sys.modules[str(error.name)]
    else:
        return None
    if not origin.owns(path := getattr(module, "__file__", "")):
        return None
    near = near_miss(name, vars(module)).replace("did you mean", "should that be the name of your")
    return f"{path} does not define `{name}`, which the adapter needs", near or "define it at the top level of the file"


def _about_adapter(error: BaseException, hint: str) -> str:
    if isinstance(error, SyntaxError | NameError | ImportError):
        return f"{IN_THE_ADAPTER}; {hint}" if hint else IN_THE_ADAPTER
    return "this was raised in the adapter: either the bot does not have the form that it expects, or it has a mistake"
