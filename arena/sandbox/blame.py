"""Turning a bot's exception into a fault that points at its author's own lines."""

import errno
import os
import signal
import traceback

from arena.sandbox.limits import BotFault, FaultKind
from arena.text import shorten

MAX_MESSAGE = 500
MAX_TRACEBACK = 4_000
_MAX_FRAMES = 12


def blame(error: BaseException, folder: str, main_label: str) -> BotFault:
    if isinstance(error, BotFault):
        return error
    if isinstance(error, KeyboardInterrupt) and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        raise error  # under `isolation: none` this is the user's Ctrl-C

    def tidy(text: str) -> str:
        text = text.replace(os.path.join(folder, "bot.py"), main_label).replace(folder + os.sep, "")
        return text.encode(errors="backslashreplace").decode()

    steps = [step for step in traceback.walk_tb(error.__traceback__) if step[0].f_code.co_filename.startswith(folder)]
    frames = traceback.StackSummary.extract(iter(steps[-_MAX_FRAMES:]))
    ending = traceback.format_exception_only(error)
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(folder):
        summary, place = f"{type(error).__name__}: {error.msg}", f" ({error.filename}, line {error.lineno})"
    else:
        summary = "".join(ending).strip()
        place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    if isinstance(error, PermissionError):
        place += "; in the sandbox a bot may only read its own files and libraries, with no sockets or processes"
    lines = ["Traceback (most recent call last):\n", *frames.format()] if frames else []
    return BotFault(
        _kind(error),
        shorten(tidy(summary), MAX_MESSAGE) + shorten(tidy(place), 300),
        shorten(tidy("".join([*lines, *ending])), MAX_TRACEBACK),
    )


def _kind(error: BaseException) -> FaultKind:
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return "memory"
    return "exit" if isinstance(error, SystemExit) else "error"
