"""The failures that a user is told about in a sentence, with no traceback."""


class ArenaError(Exception):
    """Something that the user can put right. The message says what and where."""


class InputError(ArenaError):
    """A file, name or value that the user gave cannot be used."""


class MachineError(ArenaError):
    """The machine or the arena itself failed. It is never charged to a bot."""


class PreloadError(InputError):
    """A module under a config's `preload` cannot be imported."""
