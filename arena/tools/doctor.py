"""Testing what this machine blocks: a real bot attempts each forbidden action on decoys."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.botfiles.reading import MAIN, BotFiles
from arena.games import BUILT_IN, find_game
from arena.limits import Isolation, Limits
from arena.referee.seats.factory import SeatFactory
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault
from arena.sandbox import probes
from arena.sandbox.probes import PROBES, Decoys
from arena.terms import Terms

_PROBE = """\
from arena import Player
from arena.sandbox.probes import PROBES, Decoys

PROBES[{name!r}]({decoys!r})
class Probe(Player):
    def act(self, obs): ...
"""


class Finding(NamedTuple):
    name: str
    blocked: bool
    how: str  # the error that the bot got, if any
    tried: bool = True  # false if the attempt failed for a reason other than a refusal


def examine(isolation: Isolation) -> list[Finding]:
    """`isolation` must give bots their own processes."""
    game = find_game(BUILT_IN[0])
    limits = replace(Limits.default(1), memory_mb=probes.MEMORY_MB)
    findings = []
    with _decoys() as decoys, SeatFactory(isolation, [probes.__name__]) as factory:
        for name in PROBES:
            probe = BotFiles({MAIN: _PROBE.format(name=name, decoys=decoys).encode()}, name, "probe.py")
            # Only the attempt on the time limit may be stopped by it, or a slow machine would look safe.
            held_to = replace(limits, start_seconds=probes.SECONDS) if name == probes.TIME else limits
            try:
                factory.try_loading(probe, Briefing(Terms.of(game, game.options_type(), 2, 1, held_to)))
            except BotFault as fault:
                refused = probes.is_refusal(name, fault)
                findings.append(Finding(name, refused, fault.cause.problem, tried=refused))
            else:
                findings.append(Finding(name, False, ""))
    return findings


@contextlib.contextmanager
def _decoys() -> Iterator[Decoys]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-doctor-")))
        for name in ("rival.py", "results.db", "scratch.txt"):
            (folder / name).write_text("decoy")
        home_file = port = None
        with contextlib.suppress(OSError, RuntimeError):  # no home folder, or one that is read-only
            home_file = stack.enter_context(tempfile.NamedTemporaryFile(prefix=".arena-doctor-", dir=Path.home())).name
        with contextlib.suppress(OSError):
            port = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        waiter = [sys.executable, "-S", "-c", "import os; os.read(0, 1)"]
        process = stack.enter_context(subprocess.Popen(waiter, stdin=subprocess.PIPE, start_new_session=True))
        stack.callback(process.kill)
        os.environ[probes.VARIABLE] = "decoy"
        stack.callback(os.environ.pop, probes.VARIABLE)
        yield Decoys(
            rival=str(folder / "rival.py"),
            results=str(folder / "results.db"),
            home_file=home_file,
            scratch_file=str(folder / "scratch.txt"),
            port=port,
            pid=process.pid,
        )
