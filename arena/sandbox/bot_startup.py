"""A new process takes the referee's orders, and becomes a bot."""

import os
import shutil
import tempfile
from collections.abc import Callable
from typing import NoReturn

import msgspec

from arena.runtime.base import Ready
from arena.runtime.python.serving import Pipes, serve
from arena.runtime.python.wire import REPLY_FD, Failed, frame
from arena.sandbox.imitation import Imitation
from arena.sandbox.launching import Confinement

_PIPES = Pipes()
_CONFINEMENT = msgspec.msgpack.Decoder(Confinement)
# Made in advance, because there may be no memory left when it is needed.
_OUT_OF_MEMORY = frame(Failed("memory", "MemoryError"))


def become_a_bot(
    trace: Callable[[], object],
    confine: Callable[[Confinement], object] = id,
    run: Callable[[tuple[str, ...]], object] = id,
) -> NoReturn:
    """`trace` lets the referee ask where the process is stuck, and `run` replaces it with a program."""
    try:
        confinement = _PIPES.receive(_CONFINEMENT.decode)
        try:
            os.chdir(confinement.folder)
            for name, value in confinement.variables.items():
                os.environ[name] = value
            confine(confinement)
        except OSError as error:
            _PIPES.send(Failed("error", str(error)))
        else:
            _PIPES.send(Ready())
            if confinement.command:
                run(confinement.command)
            tempfile.tempdir = confinement.temporary  # a preloaded module may have looked for one already
            if confinement.sandbox:  # permissions and times cannot be set there, which would make `shutil.copy` fail
                shutil.copymode = shutil.copystat = lambda *_, **__: None
            if confinement.imitated:
                Imitation(confinement.folder, confinement.temporary).enter()
            serve(confinement.folder, trace, _PIPES)
    except EOFError:
        os._exit(0)
    except MemoryError:
        os.write(REPLY_FD, _OUT_OF_MEMORY)
    finally:
        os._exit(1)
