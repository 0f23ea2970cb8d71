"""The socket that the server listens on."""

import contextlib
import errno
import ipaddress
import socket
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import uvicorn
from starlette.types import ASGIApp

from arena.errors import InputError

_MAX_CONNECTIONS = 1_000


class ListeningSocket(NamedTuple):
    socket: socket.socket

    @property
    def url(self) -> str:
        address, port = self.socket.getsockname()[:2]
        if ipaddress.ip_address(address).is_unspecified:
            address = socket.gethostname()
        return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"

    @property
    def private(self) -> bool:
        return ipaddress.ip_address(self.socket.getsockname()[0]).is_loopback

    def host_names(self, further: Sequence[str]) -> frozenset[str] | None:
        """The names that requests may be addressed to; None for any.

        On loopback they are restricted, because otherwise a web site could read the pages by DNS rebinding.
        """
        address = self.socket.getsockname()[0]
        if not further and not self.private:
            return None
        return frozenset({"localhost", "127.0.0.1", "::1", address, *(name.lower() for name in further)})


@contextlib.contextmanager
def listen(host: str, port: int) -> Iterator[ListeningSocket]:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        server = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, UnicodeError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; stop what is using it, or choose another with --port") from None
        raise InputError(f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}") from None
    with server:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # otherwise each response waits 40 ms for an ACK
        yield ListeningSocket(server)


def run(app: ASGIApp, listener: ListeningSocket, on_shutdown: Sequence[Callable[[], object]]) -> None:
    """Serve until stopped. Then call the `on_shutdown` callbacks first, while browsers can still be answered."""

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            for callback in on_shutdown:
                callback()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        server_header=False,
        lifespan="off",
        limit_concurrency=_MAX_CONNECTIONS,
        timeout_keep_alive=30,
        timeout_graceful_shutdown=1,
    )
    Server(config).run([listener.socket])
