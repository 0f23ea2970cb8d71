"""What the referee needs of a system in order to run bots in processes. `posix/` and `windows/` provide it."""

from collections.abc import Callable
from typing import Literal, Protocol

from msgspec import Struct

from arena.games import AnyGame
from arena.runtime.faults import BotFault
from arena.runtime.output import Output

READ_SIZE = 65_536
START_SECONDS = 600  # for Python to start and import what `preload` names
EXIT_SECONDS = 1.0  # for a process to end once it has closed its pipes

Protection = Literal["sandbox", "imitation", None]
"""What keeps a bot from the machine's files, its network and its other processes."""


class Confinement(Struct, array_like=True):
    """The first request to a new process. No code of the bot has run yet."""

    folder: str
    memory_mb: int
    sandbox: bool
    temporary: str  # in the sandbox, where its temporary folder is mounted
    variables: dict[str, str]
    command: tuple[str, ...] = ()  # for a program: the file to run, and then its arguments, starting with its name
    tools: tuple[str, ...] = ()  # what else a program may read
    imitated: bool = False  # whether Python is to refuse what the sandbox would


class Child(Protocol):
    """A new process and its pipes. Only the methods that are given a time wait for it."""

    pid: int
    write: Callable[[bytes], int]
    """Returns how much was taken. Raises BlockingIOError or BrokenPipeError."""
    read: Callable[[int], bytes | None]
    """A part of its reply; None if there is none yet, and empty if none can come."""
    await_reply: Callable[[int], object]
    """Wait for up to this many milliseconds. True if `read` has something to say."""

    def listen(self, milliseconds: int) -> bool:
        """Like `await_reply`, but what it prints is kept, and also ends the wait."""

    def printed(self) -> bytes:
        """What it has printed since the last look. That is not kept."""

    def end_input(self) -> None: ...

    def ask_for_stack(self) -> None:
        """Have a traced bot print where it is."""

    def await_exit(self) -> int | None:
        """The exit code of a process that went silent, or None if it was still alive and had to be killed."""

    def blame(self, code: int, sandbox: bool) -> BotFault:
        """What an exit code means. Raises MachineError if the bot cannot have caused it."""

    def close(self) -> None:
        """End the process and all that it started, and keep its last words."""


class Launcher(Protocol):
    scratch: str

    def launch(self, output: Output, game: AnyGame | None = None, packages: tuple[str, ...] = ()) -> Child:
        """Raises GameError if no bot could load the `game`. The `packages` are imported ahead, where that pays."""

    def hang_up(self) -> None:
        """From another thread: end every process, and start no more."""

    def close(self) -> None: ...
