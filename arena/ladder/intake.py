"""The uploads that wait for their check. Each is on disk first, so one that a stop cuts short is checked again."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from arena.files import read_text, sync, write_text
from arena.ladder.versions import Version, Versions

_CHECKS_AT_ONCE = 8
_MAX_CRASHES = 3
_NOT_STORED = "It could not be checked or stored. Send it again."
_log = logging.getLogger("arena.ladder")

Answer = dict[str, Any]


class Stopped(Exception):
    """The ladder was stopped before it could finish with a request."""


class Intake:
    def __init__(self, versions: Versions, judge: Callable[[Version], Answer], stopped: threading.Event) -> None:
        """`judge` checks a version, stores what becomes of it, and gives the answer for its sender."""
        self._versions, self._judge, self._stopped = versions, judge, stopped
        self._lines = defaultdict[str, ThreadPoolExecutor](lambda: ThreadPoolExecutor(1))  # to keep an author's order
        self._checks = threading.Semaphore(_CHECKS_AT_ONCE)
        self._alone = threading.Lock()  # so that an upload that crashes the server does not get others refused

    def check(self, version: Version) -> Future[Answer]:
        return self._lines[version.author].submit(self._check, version)

    def resume(self) -> None:
        """Call it when the server starts, before any upload can arrive."""
        for version in self._versions.unchecked():
            self._lines[version.author].submit(self._check_again, version)

    def close(self) -> None:
        for line in list(self._lines.values()):
            line.shutdown(cancel_futures=True)

    def _check(self, version: Version) -> Answer:
        try:
            with self._checks:
                return self._judge(version)
        except Stopped:
            _log.info("%s: version %d will be checked at the next start", version.author, version.number)
            raise
        except Exception:
            self._versions.refuse_unchecked(version.author, _NOT_STORED, version.number)
            raise

    def _check_again(self, version: Version) -> None:
        """Only a crash leaves the file of tries behind."""
        author, number, tries = version.author, version.number, self._versions.path(version).with_suffix(".tries")
        with self._alone:
            if self._stopped.is_set():
                return
            try:
                crashes = len(read_text(tries, 100, "a count of tries")) if tries.exists() else 0
                if crashes >= _MAX_CRASHES:
                    reason = f"The server went down {crashes} times while it was checked again. Tell the organiser."
                    self._versions.refuse_unchecked(author, reason, number)
                    _log.error("%s: version %d refused: %s", author, number, reason)
                    return
                tries.parent.mkdir(parents=True, exist_ok=True)  # the organiser may have removed it
                write_text(tries, "." * (crashes + 1))
                sync(tries)
                _log.info("%s: version %d is checked again", author, number)
                self._check(version)
            except Stopped:
                pass
            except Exception as error:  # no request is there to report it
                self._versions.refuse_unchecked(author, _NOT_STORED, number)
                _log.warning("%s: version %d refused: %s", author, number, error)
            finally:
                tries.unlink(missing_ok=True)
