"""Errors that are shown to the user as one sentence, without a traceback."""


class ArenaError(Exception):
    """A problem that the user can fix. The message says what and where."""


class InputError(ArenaError):
    """A file, name or value that the user gave cannot be used."""


class Unclear(InputError):
    """There is no telling what an author meant to hand in. A grade is then left to the teacher."""


class MachineError(ArenaError):
    """The machine or the arena itself failed. This never counts as a bot's fault."""


class PreloadError(InputError):
    """A module under a config's `preload` cannot be imported."""


class GameError(InputError):
    """A plug-in game cannot be loaded, or its rules have a bug. This never counts as a bot's fault."""


def check_number(what: str, number: int | None, count: int) -> None:
    """Raise InputError, with the valid range, for a round, seat or turn that does not exist."""
    if number is not None and not 0 <= number < count:
        there = f"{what}s run from 0 to {count - 1}" if count > 1 else f"the only one is {what} 0"
        raise InputError(f"there is no {what} {number}: {there if count else 'there are none'}")


class Terminated(KeyboardInterrupt):
    """The command received SIGTERM or SIGHUP. It cleans up as it does after Ctrl-C."""
