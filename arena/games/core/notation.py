"""An optional part of a game: a file format that it shares with other programs, such as PHH for Hold'em."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.cards import Card

if TYPE_CHECKING:
    from arena.games.core.base import Round


class BadHistory(Exception):
    """A recorded round is malformed, or the rules contradict it."""


class Unsupported(Exception):
    """A recorded round may be sound, but it is not one that these rules can judge."""


class History(ABC):
    """One recorded round, ready to be played."""

    names: list[str]
    options: Any
    unknown: frozenset[Card]
    """Cards that stand in for those that the record does not give. They must not be shown."""
    remark: str
    """What a reader should know in order to follow it; may be empty."""
    complete: bool
    """Whether the record reaches the end of the round. It is known once `play` has returned."""

    @abstractmethod
    def play(self, watch: "Callable[[Round], object] | None" = None) -> "Round":
        """Run the round through the rules and check its result. Raises BadRecord or Unsupported."""


class Entry(NamedTuple):
    key: str
    """Its name within the file; empty if the file holds just this one."""
    read: Callable[[], History]
    """Raises BadRecord or Unsupported, so that one bad round does not hide the others."""


class Notation(ABC):
    name: str
    suffixes: tuple[str, ...]
    max_bytes: int

    @abstractmethod
    def read(self, text: str, source: str) -> list[Entry]:
        """A file's rounds, in order. Raises InputError if the file as a whole cannot be read."""

    @abstractmethod
    def write(self, rounds: Iterable[Any], names: Sequence[str], viewer: int | None) -> Iterator[str]:
        """The lines of a file for finished rounds, with only the cards that `viewer` saw, or with all."""
