"""Go Fish's options, action, events and observation."""

from typing import Literal

from arena import games
from arena.cards import Card, Rank


class Options(games.Options, frozen=True):
    rules: Literal["books", "pairs"] = "books"
    """Whether four of a rank are laid down, or two."""


class Ask(games.Action, frozen=True):
    """Ask another seat that holds cards for a rank that you hold."""

    target: int
    rank: Rank


class Asked(games.Event, frozen=True):
    """`seat` asked `target` for a rank and was handed `cards`: none on a miss."""

    seat: int
    target: int
    rank: Rank
    cards: tuple[Card, ...]


class Drew(games.Event, frozen=True):
    """`seat` drew from the stock. Other seats see None, unless it is the rank that was asked for."""

    seat: int
    card: Card | None


class Laid(games.Event, frozen=True):
    """`seat` laid down a book or a pair."""

    seat: int
    rank: Rank


class Observation(games.Observation, frozen=True):
    """Everything that a seat knows on its turn. `hand` is sorted."""

    options: Options
    legal: tuple[Ask, ...]
    hand_sizes: tuple[int, ...]
    """How many cards each seat holds."""
    stock: int
    """How many cards are left to draw."""
    books: tuple[tuple[Rank, ...], ...]
    """The ranks that each seat has laid down, in order."""
