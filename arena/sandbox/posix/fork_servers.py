"""A fork server for each set of packages that bots use, so that a bot never pays for another's."""

import tempfile
import threading
from collections.abc import Sequence

from arena.errors import MachineError
from arena.games import AnyGame
from arena.runtime.output import Output
from arena.sandbox.posix.fork_client import ForkClient
from arena.sandbox.posix.forked import Forked

MOST_KEPT = 4  # of those with packages. One with torch takes hundreds of MB


class ForkServers:
    def __init__(self, scratch: str, preload: Sequence[str]) -> None:
        self.scratch, self._preload = scratch, preload
        self.plain = ForkClient(scratch, preload)
        self._others: dict[tuple[str, ...], ForkClient] = {}  # the one that was used last comes last
        self._broken: set[tuple[str, ...]] = set()
        self._lock, self._hung_up = threading.Lock(), False
        try:
            self.plain.await_start()
        except BaseException:
            self.plain.close()
            raise

    def launch(self, output: Output, game: AnyGame | None = None, packages: tuple[str, ...] = ()) -> Forked:
        with self._lock:
            server = self._with(packages) if packages else self.plain
            if game:
                server.load_game(game)
            return Forked(server, output)

    def _with(self, packages: tuple[str, ...]) -> ForkClient:
        if self._hung_up or packages in self._broken:
            return self.plain
        if server := self._others.pop(packages, None):
            self._others[packages] = server
            return server
        idle = [names for names, other in self._others.items() if not other.bots]
        for names in idle[: max(0, len(self._others) + 1 - MOST_KEPT)]:
            self._others.pop(names).close()
        server = self._others[packages] = ForkClient(tempfile.mkdtemp(dir=self.scratch), self._preload, packages)
        try:
            server.await_start()
        except MachineError:  # the bot imports them itself, and so learns what is wrong with them
            self._others.pop(packages).close()
            self._broken.add(packages)
            return self.plain
        return server

    def hang_up(self) -> None:
        self._hung_up = True
        for server in (self.plain, *self._others.copy().values()):
            server.hang_up()

    def close(self) -> None:
        for server in (*self._others.values(), self.plain):
            server.close()
