"""A forked process lets go of the fork server, and becomes a bot."""

import _signal  # type: ignore[import-not-found]
import faulthandler
import os
import select
import signal
from typing import NoReturn

from arena.runtime.programs.endings import CANNOT_RUN
from arena.runtime.python.wire import REPLY_FD, REQUEST_FD
from arena.sandbox.bot_startup import become_a_bot
from arena.sandbox.kernel import confine


def live(requests: int, replies: int, output: int, fork_server: int) -> NoReturn:
    """Become a bot's process. The descriptors are pipes to the referee; `fork_server` is the parent's pid."""
    try:
        os.setpgid(0, 0)  # not a session, which Linux would schedule as a group of its own, at a cost to every turn
        confine.die_with(fork_server)
        _signal.signal(_signal.SIGTERM, _signal.SIG_DFL)  # `signal` wraps this in slow conversions
        _keep_only({1: output, 2: output, REQUEST_FD: requests, REPLY_FD: replies})
        become_a_bot(lambda: faulthandler.register(signal.SIGUSR1, all_threads=False), confine.confine, _run)
    finally:
        os._exit(1)


def _run(command: tuple[str, ...]) -> NoReturn:
    select.select([REQUEST_FD], [], [])  # once its first line is there, the referee has read our last reply
    os.dup2(REQUEST_FD, 0)
    os.dup2(REPLY_FD, 1)
    try:
        os.execv(command[0], command[1:])
    except OSError as error:
        os.write(2, f"{error.strerror}\n".encode())
        os._exit(CANNOT_RUN)


def _keep_only(wanted: dict[int, int]) -> None:
    """Move descriptors to their wanted numbers. Close all others except standard input, which is empty."""
    spare = max(*wanted, *wanted.values()) + 1
    for offset, source in enumerate(wanted.values()):
        os.dup2(source, spare + offset)
    for offset, number in enumerate(wanted):
        os.dup2(spare + offset, number, inheritable=number <= 2)
    os.closerange(max(wanted) + 1, max(spare + len(wanted), 1024))
