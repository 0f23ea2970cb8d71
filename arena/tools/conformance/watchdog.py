"""Interrupting code in this process that never returns."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator


class Stuck(BaseException):
    """The code has used too much CPU time."""


@contextlib.contextmanager
def watchdog(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise Stuck

    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, interrupt)
    outer, _ = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, outer)
        signal.signal(signal.SIGVTALRM, handler)
