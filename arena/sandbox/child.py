"""The life of a bot's process, from the fork to its last answer."""

import faulthandler
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn, TypeVar

import msgspec

from arena.games.core.values import Event
from arena.limits import BotFault
from arena.runtime.briefing import Briefing
from arena.runtime.python.blame import Origin
from arena.runtime.python.generators import seed_globals
from arena.runtime.python.runner import Runner
from arena.runtime.python.wire import (
    PICKS,
    REPLY_FD,
    REQUEST_FD,
    Confinement,
    Failed,
    Load,
    Ready,
    frame,
    request_decoder,
)
from arena.sandbox.kernel import confine

T = TypeVar("T")

_CONFINEMENT, _LOAD = msgspec.msgpack.Decoder(Confinement), msgspec.msgpack.Decoder(Load)

# Made ahead, because there may be no room to make it when it is needed.
_OUT_OF_MEMORY = frame(Failed("memory", "MemoryError"))


def live(requests: int, replies: int, output: int, fork_server: int) -> NoReturn:
    """Become a bot's process. The descriptors are pipes to the referee; `fork_server` is the parent's pid."""
    try:
        os.setsid()
        confine.die_with(fork_server)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        _keep_only({1: output, 2: output, REQUEST_FD: requests, REPLY_FD: replies})
        confinement = _receive(_CONFINEMENT.decode)
        try:
            os.chdir(confinement.folder)
            confine.confine(confinement)
        except OSError as error:
            _send(Failed("error", str(error)))
        else:
            _send(Ready())
            _load(confinement.folder, _receive(_LOAD.decode))
    except MemoryError:
        os.write(REPLY_FD, _OUT_OF_MEMORY)
    finally:
        os._exit(1)


def _keep_only(wanted: dict[int, int]) -> None:
    """Move descriptors to their numbers, and close every other but standard input, which is empty."""
    spare = max(*wanted, *wanted.values()) + 1
    for offset, source in enumerate(wanted.values()):
        os.dup2(source, spare + offset)
    for offset, number in enumerate(wanted):
        os.dup2(spare + offset, number, inheritable=number <= 2)
    os.closerange(max(wanted) + 1, max(spare + len(wanted), 1024))


def _load(folder: str, load: Load) -> None:
    sys.path.insert(0, folder)
    sys.argv[:] = [load.main_label]
    if load.briefing and load.briefing.traced:
        faulthandler.register(signal.SIGUSR1, all_threads=False)  # so that it can be asked where it is stuck
    try:
        seed_globals(load.briefing.seed if load.briefing else "")
        runner = Runner(Origin(folder, load.main_label), load.briefing)
    except BotFault as fault:
        _send(_failed(fault))
        return
    _send(Ready(runner.declared_game, runner.observe is not None))
    if load.briefing:
        _play(runner, load.briefing)


def _play(runner: Runner, briefing: Briefing) -> NoReturn:
    game, options = briefing.terms.game, briefing.terms.options
    decode, observation = request_decoder(game).decode, game.observation_type
    history: tuple[Event, ...] = ()
    read, write, ask = os.read, os.write, runner.ask
    while True:
        data = read(REQUEST_FD, 448)
        try:
            earlier, told, news, fields = decode(data)
        except msgspec.DecodeError:
            earlier, told, news, fields = _receive(decode, data)
        try:
            if fields is None:
                runner.tell(earlier)
                _send(Ready(returned_at=runner.returned_at))
                continue
            history = history + news if told else news
            if earlier is not None:
                runner.tell(earlier + news)
            answer = ask(observation(history, options, *fields))
            write(REPLY_FD, (type(answer) is int and PICKS.get(answer)) or frame(answer))
        except BotFault as fault:
            _send(_failed(fault))


def _failed(fault: BotFault) -> Failed:
    return Failed(fault.kind, fault.message[:1_000], fault.traceback)  # type: ignore[arg-type]


def _receive(decode: Callable[[bytes], T], data: bytes = b"") -> T:
    """Read until a request is whole. One that breaks the game's own annotations ends the process."""
    while True:
        try:
            return decode(data)
        except msgspec.ValidationError:
            os._exit(1)
        except msgspec.DecodeError:
            data += os.read(REQUEST_FD, 65_536) or os._exit(0)


def _send(message: object) -> None:
    os.write(REPLY_FD, frame(message))
