"""A moment of a round, described so that a view can draw it without knowing the game."""

from collections.abc import Iterable
from enum import Enum

from arena.cards import Card
from arena.games.values import Value


class Pile(Value, frozen=True):
    """Cards that lie together. A card that the viewer cannot see is None."""

    label: str
    seat: int | None
    """Whose pile it is; None for the middle of the table."""
    cards: tuple[Card | None, ...]


class Counter(Value, frozen=True):
    label: str
    seat: int | None
    value: int


class Scene(Value, frozen=True):
    piles: tuple[Pile, ...]
    counters: tuple[Counter, ...]


def pile(label: str, seat: int | None, cards: Iterable[Card], *, face_up: bool) -> Pile:
    return Pile(label, seat, tuple(card if face_up else None for card in cards))


def spell(cards: Iterable[object]) -> str:
    """Cards as they appear in a line of commentary."""
    return " ".join(map(face, cards))


def face(card: object) -> str:
    """What is printed on a card of any kind."""
    if isinstance(card, Card):
        return card.symbol
    text = str(card)
    return card.name.lower() if isinstance(card, Enum) and text == f"{type(card).__name__}.{card.name}" else text
