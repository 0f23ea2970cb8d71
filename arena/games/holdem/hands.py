"""The 1,326 hands of two cards, in the order of every array that is by hand."""

from collections.abc import Iterable
from itertools import combinations

from arena.cards import ALL_CARDS, Card
from arena.games.poker.hands.evaluator import distinct_cards

Hand = tuple[Card, Card]

ALL_HANDS: tuple[Hand, ...] = tuple(combinations(ALL_CARDS[::-1], 2))
"""From `(As, Ah)` and `(As, Ad)` down to `(2d, 2c)`, each with its higher card first."""


def place_of(hand: Iterable[Card]) -> int:
    """Where two cards are in `ALL_HANDS`, whichever comes first."""
    cards = distinct_cards(hand)
    if len(cards) != 2:
        raise ValueError(f"a hand has 2 cards, not {len(cards)}")
    return place_of_indexes(cards[0].index, cards[1].index)


def place_of_indexes(one: int, other: int) -> int:
    high, low = (one, other) if one > other else (other, one)
    return len(ALL_HANDS) - 1 - high * (high - 1) // 2 - low
