"""Turning a bot's exception into a fault that points at its author's own lines."""

import contextlib
import errno
import os
import signal
import sys
import traceback
from typing import NamedTuple

import arena
from arena.errors import Terminated
from arena.games import AnyGame, Observation
from arena.runtime.faults import BotFault, FaultKind, Place
from arena.runtime.python import advice
from arena.text import shorten

MAX_MESSAGE = 400
MAX_TRACEBACK = 4_000
_MAX_FRAMES = 12
_LIBRARIES = (arena.__path__[0] + os.sep, os.path.dirname(os.__file__) + os.sep)


class Origin(NamedTuple):
    """Where a bot's own code is."""

    folder: str = ""  # empty for a bot that was given as a class
    main_label: str = ""

    def owns(self, filename: str) -> bool:
        if self.folder:
            return filename.startswith(self.folder)
        return not filename.startswith((*_LIBRARIES, os.path.join(sys.prefix, "lib")))

    def tidy(self, text: str) -> str:
        """Replace the paths in `text` with the file names that the author used."""
        if self.folder:
            text = text.replace(os.path.join(self.folder, "bot.py"), self.main_label).replace(self.folder + os.sep, "")
        return text.encode(errors="backslashreplace").decode()

    def place(self, filename: str, line: int | None) -> Place:
        return Place(shorten(self.tidy(filename), 250), line or 0)


def blame(error: BaseException, origin: Origin, game: AnyGame | None, obs: Observation | None) -> BotFault:
    if isinstance(error, BotFault):
        return error
    ctrl_c_works = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if isinstance(error, Terminated) or (isinstance(error, KeyboardInterrupt) and ctrl_c_works):
        raise error  # under `isolation: none` this is the user's Ctrl-C

    steps = [step for step in traceback.walk_tb(error.__traceback__) if origin.owns(step[0].f_code.co_filename)]
    frames = traceback.StackSummary.extract(iter(steps[-_MAX_FRAMES:]))
    ending = traceback.format_exception_only(error)
    place: Place | None
    if isinstance(error, SyntaxError) and error.filename and origin.owns(error.filename):
        summary, place = f"{type(error).__name__}: {error.msg}", origin.place(error.filename, error.lineno)
    else:
        summary = "".join(ending).strip()
        place = origin.place(frames[-1].filename, frames[-1].lineno) if frames else None
    hint = ""
    with contextlib.suppress(Exception):  # advice looks at the bot's own objects, which can do anything
        hint = shorten(origin.tidy(advice.about_error(error, steps[-1][0] if steps else None, game, obs)), 300)
    lines = ["Traceback (most recent call last):\n", *frames.format()] if frames else []
    details = shorten(origin.tidy("".join([*lines, *ending])), MAX_TRACEBACK)
    return BotFault(_kind(error), shorten(origin.tidy(summary), MAX_MESSAGE), place, hint, traceback=details)


def _kind(error: BaseException) -> FaultKind:
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return "memory"
    return "exit" if isinstance(error, SystemExit) else "error"
