"""The fork server plays a stand-in for a few turns, so that Python fills its caches before any bot is forked.

A child that had to fill them would copy each page of memory that it wrote to.
"""

import os
import random
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from arena.botfiles.reading import MAIN
from arena.games import AnyGame
from arena.runtime.base import Briefing
from arena.runtime.python.answers import fields_of
from arena.runtime.python.compiled import compile_all
from arena.runtime.python.in_process import OwnFolder
from arena.runtime.python.serving import Pipes, serve
from arena.runtime.python.wire import Load, encode, turn_request
from arena.terms import Terms

_TIMES = 12  # Python rewrites the code of a function in its first few calls
_TURNS, _SECONDS = 4, 2
_STAND_IN = """\
from arena import Player

class StandIn(Player):
    def act(self, obs):
        return self.rng.choice(obs.legal)

    def observe(self, event):
        pass
"""


def rehearse(game: AnyGame) -> None:
    folder, finders = tempfile.mkdtemp(dir=os.getcwd()), sys.meta_path.copy()
    with open(os.path.join(folder, MAIN), "w", encoding="utf-8") as file:
        file.write(_STAND_IN)
    with suppress(Exception), _deadline():  # a mistake in a game's rules is for the referee to report
        for kind in game.action_types:
            fields_of(kind)
        requests = [*_requests(game, folder)]
        for _ in range(_TIMES):
            unread = iter([*requests, b""])
            with OwnFolder(folder, MAIN), suppress(EOFError):
                serve(folder, tuple, Pipes(lambda size, unread=unread: next(unread), len))  # type: ignore[misc]
    sys.meta_path[:] = finders
    shutil.rmtree(folder)


@contextmanager
def _deadline() -> Iterator[None]:
    """Rules that never return must not hold up this process, which is the one that cleans up."""

    def stop(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, stop)
    signal.alarm(_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _shuffled(cards: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted(cards, key=lambda _: random.random()))


def _requests(game: AnyGame, folder: str) -> Iterator[bytes]:
    terms = Terms.of(game, game.options_type(), game.seats[0], 1)
    yield encode(Load(MAIN, Briefing(terms), compiled=compile_all(folder, MAIN, "")))
    state = game.start(terms.options, terms.seats, _shuffled, None)
    for _ in range(_TURNS):
        if state and state.turn is not None:
            obs = state.observe()
            yield encode([turn_request(0, obs, (), 0)])
            state.apply(obs.legal[-1])
