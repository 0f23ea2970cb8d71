"""Dropping connections whose clients are silent or slow, so that they cannot keep others out."""

import asyncio
import contextlib
import math
import sys
import time
from typing import Any

from starlette.requests import Request
from uvicorn.protocols.http.h11_impl import H11Protocol

REQUEST_SECONDS = 10  # for a request's header, and then again for its body
_BYTES_A_SECOND = 10_000  # receiving this much earns one more second
_READING_SECONDS = 120  # for a client to take a response

_MAX_CONNECTIONS = 1_000
_FILES_WANTED = 4_096


def connection_limit() -> int:
    """Ask for enough open files, and give a third of them to connections. Bots and results need the rest."""
    if sys.platform == "win32":
        return _MAX_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files, most = (_FILES_WANTED if limit == resource.RLIM_INFINITY else limit for limit in (soft, hard))
    if files < (wanted := min(most, _FILES_WANTED)):
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            files = wanted
    return min(_MAX_CONNECTIONS, files // 3)


def wait_for_body(request: Request) -> None:
    """Never drop this request while its body arrives. The route must trust the sender, and set its own time limit."""
    request.state.own_deadline = True


class Connection(H11Protocol):
    """uvicorn has a time limit only for the silence after a response, and a single byte ends that."""

    def __init__(self, *arguments: Any, limit: int, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._limit, self._waiting_since = limit, time.monotonic()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        if len(self.connections) >= self._limit:
            first = min((other for other in self.connections if isinstance(other, Connection)), key=Connection._due)
            if first._due() < math.inf:
                first.drop()
        super().connection_made(transport)
        self._watch()

    def data_received(self, data: bytes) -> None:
        self._waiting_since = min(time.monotonic(), self._waiting_since + len(data) / _BYTES_A_SECOND)
        request = self.cycle
        super().data_received(data)
        if self.cycle is not request:
            self._waiting_since = time.monotonic()

    def on_response_complete(self) -> None:
        self._waiting_since = time.monotonic()
        super().on_response_complete()

    def drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()

    def _due(self) -> float:
        """When to drop it. That is never while the client waits for us, as in a long poll."""
        if self.transport.get_write_buffer_size():
            return self._waiting_since + _READING_SECONDS
        request = self.cycle
        answering = request is not None and not request.response_complete
        if answering and (not request.more_body or "own_deadline" in request.scope["state"]):
            return math.inf
        return self._waiting_since + REQUEST_SECONDS

    def _watch(self) -> None:
        if self in self.connections:
            if time.monotonic() > self._due():
                self.drop()
            else:
                self.loop.call_later(1, self._watch)
