"""The standard 52 cards, and a deck of them."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from enum import Enum, EnumType, IntEnum
from functools import total_ordering
from typing import Any, NoReturn

__all__ = ["Card", "Deck", "Rank", "Suit", "same_rank", "same_suit"]


class Rank(IntEnum):
    """A card's rank. It compares and computes like the integers 2 to 14."""

    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14

    @classmethod
    def parse(cls, text: str) -> Rank:
        """Read `J`, `10`, `T`, `queen` or `sixes`, in any letter case."""
        try:
            return _RANK_WORDS[text.strip().lower()]
        except KeyError:
            raise ValueError(f"{text!r} is not a rank: write 2 to 10, J, Q, K or A") from None

    @property
    def letter(self) -> str:
        """`2` to `9`, `T`, `J`, `Q`, `K` or `A`."""
        return "23456789TJQKA"[self - 2]

    @property
    def plural(self) -> str:
        """`twos`, `sixes`, `aces`."""
        return self.name.lower() + ("es" if self is Rank.SIX else "s")

    def __str__(self) -> str:
        return self.name.lower()

    def __repr__(self) -> str:
        return f"Rank.{self.name}"


class Suit(IntEnum):
    """A card's suit. Suits sort alphabetically; no game lets that order decide anything."""

    CLUBS = 1
    DIAMONDS = 2
    HEARTS = 3
    SPADES = 4

    @classmethod
    def parse(cls, text: str) -> Suit:
        """Read `s`, `♠`, `spade` or `spades`, in any letter case."""
        try:
            return _SUIT_WORDS[text.strip().lower()]
        except KeyError:
            raise ValueError(f"{text!r} is not a suit: write c, d, h or s") from None

    @property
    def letter(self) -> str:
        """`c`, `d`, `h` or `s`."""
        return "cdhs"[self - 1]

    @property
    def symbol(self) -> str:
        """`♣`, `♦`, `♥` or `♠`."""
        return "♣♦♥♠"[self - 1]

    def __str__(self) -> str:
        return self.name.lower()

    def __repr__(self) -> str:
        return f"Suit.{self.name}"


_RANK_WORDS = {word: r for r in Rank for word in (r.letter.lower(), str(r), r.plural)}
_RANK_WORDS |= {str(r.value): r for r in Rank if r <= Rank.TEN}
_SUIT_WORDS = {word: s for s in Suit for word in (s.letter, s.symbol, "♧♢♡♤"[s - 1], str(s), str(s)[:-1])}


class _CardType(EnumType):
    def __call__(cls, rank: Any, suit: Any = None) -> Any:  # type: ignore[override]
        return Card.parse(rank) if suit is None else ALL_CARDS[(Rank(rank) - 2) * 4 + Suit(suit) - 1]


@total_ordering
class Card(Enum, metaclass=_CardType):
    """One card: `Card(Rank.ACE, Suit.SPADES)` or `Card.parse("As")`. Cards sort by rank, then suit."""

    # As an enumeration, a card compares by identity and is serialised without calling Python code.
    _ignore_ = "_rank _suit"
    for _rank in Rank:
        for _suit in Suit:
            vars()[_rank.letter + _suit.letter] = _rank, _suit
    __match_args__ = ("rank", "suit")

    _value_: str
    rank: Rank
    suit: Suit
    index: int
    """The card's place in a new deck: 0 for `2c`, 1 for `2d`, up to 51 for `As`."""

    def __new__(cls, rank: Rank | int, suit: Suit | int) -> Card:
        card = object.__new__(cls)
        card.rank, card.suit, card.index = Rank(rank), Suit(suit), (rank - 2) * 4 + suit - 1
        card._value_ = card.rank.letter + card.suit.letter
        return card

    @staticmethod
    def parse(text: str) -> Card:
        """Read `As`, `10d`, `A♠` or `Ace of Spades`, in any letter case."""
        if card := _BY_TEXT.get(text):
            return card
        words = text.lower().replace("\ufe0f", "").split()  # phones add U+FE0F to a suit's symbol
        if len(words) == 3 and words[1] == "of":
            del words[1]
        elif len(words) == 1:
            words = [words[0][:-1], words[0][-1]]
        if len(words) == 2 and words[0] in _RANK_WORDS and words[1] in _SUIT_WORDS:
            return Card(_RANK_WORDS[words[0]], _SUIT_WORDS[words[1]])
        raise ValueError(f"{text!r} is not a card: write it like 'As', '10d', 'A♠' or 'Ace of Spades'")

    @property
    def name(self) -> str:
        """`Ace of Spades`."""
        return f"{self.rank.name.title()} of {self.suit.name.title()}"

    @property
    def symbol(self) -> str:
        """`A♠` or `10♦`."""
        return ("10" if self.rank is Rank.TEN else self.rank.letter) + self.suit.symbol

    def __repr__(self) -> str:
        return self._value_

    __str__ = __repr__

    def __hash__(self) -> int:
        return self.index

    def __lt__(self, other: Card) -> bool:
        return self.index < other.index if isinstance(other, Card) else NotImplemented

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("rank", "suit", "index") and hasattr(self, name):
            raise AttributeError("a Card cannot be changed")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Card cannot be changed")


ALL_CARDS: tuple[Card, ...] = tuple(Card)
_BY_TEXT = {str(card): card for card in ALL_CARDS}


def same_rank(*cards: Card) -> bool:
    """Whether all the cards have the same rank."""
    return len({card.rank for card in cards}) <= 1


def same_suit(*cards: Card) -> bool:
    """Whether all the cards have the same suit."""
    return len({card.suit for card in cards}) <= 1


class Deck:
    """Cards to deal from, top first: all 52 in order (`2c`, `2d`, ... `As`) unless others are given."""

    def __init__(self, cards: Iterable[Card] = ALL_CARDS) -> None:
        self._cards = list(cards)

    def shuffle(self, rng: random.Random) -> None:
        """Shuffle the cards that are left."""
        rng.shuffle(self._cards)

    def deal(self) -> Card:
        """Take the top card."""
        return self.deal_hand(1)[0]

    def deal_random(self, rng: random.Random) -> Card:
        """Take a card from anywhere in the deck."""
        self._require(1)
        return self._cards.pop(rng.randrange(len(self._cards)))

    def deal_hand(self, size: int) -> tuple[Card, ...]:
        """Take the top `size` cards."""
        self._require(size)
        hand = tuple(self._cards[:size])
        del self._cards[:size]
        return hand

    def deal_hands(self, hands: int, size: int) -> tuple[tuple[Card, ...], ...]:
        """Deal `hands` hands of `size` cards, one card at a time around the table."""
        if hands < 0 or size < 0:
            raise ValueError(f"cannot deal {hands} hands of {size} cards")
        cards = self.deal_hand(hands * size)
        return tuple(cards[first::hands] for first in range(hands))

    def _require(self, count: int) -> None:
        if not 0 <= count <= len(self._cards):
            wanted = "1 card" if count == 1 else f"{count} cards"
            raise ValueError(f"cannot deal {wanted}: the deck has {len(self._cards)} left")

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards)

    def __repr__(self) -> str:
        return f"Deck({self._cards})"
