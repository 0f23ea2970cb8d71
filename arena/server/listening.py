"""The socket that the server listens on."""

import contextlib
import errno
import ipaddress
import socket
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.errors import InputError

BACKLOG = 2_048  # connections that the kernel holds until they are accepted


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
        server = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, UnicodeError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; stop what is using it, or choose another with --port") from None
        raise InputError(f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}") from None
    with server:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # otherwise each response waits 40 ms for an ACK
        yield ListeningSocket(server)
