"""An optional part of a game: the file formats that it shares with other programs, such as PHH for poker."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from arena.cards import Card


class BadHistory(Exception):
    """A hand history is malformed, or breaks the rules."""


class Unsupported(Exception):
    """A hand history may be valid, but uses something that these rules do not support."""


class History(ABC):
    """The hand history of one round, ready to be replayed."""

    game: Any  # a file may hold rounds of several games
    names: list[str]
    options: Any
    unknown: frozenset[Card]  # placeholders for cards that the history does not give; never show them
    remark: str  # a note for the reader; may be empty
    complete: bool  # whether the history reaches the end of the round; set by `play`

    @abstractmethod
    def play(self, watch: Callable[[Any], object] | None = None) -> Any:
        """Replay it, check its result and return the Round. Raises BadHistory or Unsupported."""


class NamedHistory(NamedTuple):
    key: str  # its name in the file; empty if the file has only one round
    read: Callable[[], History]  # raises BadHistory or Unsupported, so one bad round does not hide the others


class Notation(ABC):
    name: str  # the value of --format
    title: str
    holds_many_matches = False  # whether the text of one match may follow that of another in a file

    @abstractmethod
    def objection(self, options: Any) -> str | None:
        """Why rounds that are played with these options cannot be written; None if they can."""

    @abstractmethod
    def write(self, match_id: str, rounds: Iterable[Any], names: Sequence[str], viewer: int | None) -> Iterator[str]:
        """The lines of a file for finished rounds, with only the cards that `viewer` saw, or with all."""

    def written_names(self, names: Sequence[str]) -> Sequence[str]:
        """What `write` calls the seats, if the format cannot hold every name."""
        return names


class ReadableNotation(Notation):
    suffixes: tuple[str, ...]
    max_bytes: int

    @abstractmethod
    def read(self, text: str, source: str) -> list[NamedHistory]:
        """A file's rounds, in order. Raises InputError if the file as a whole cannot be read."""

    @abstractmethod
    def refuse_other_formats(self, text: str, source: str) -> None:
        """Raise InputError if the start of a file shows rounds of this game in a format that is not read."""
