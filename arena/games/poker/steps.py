"""The steps that a hand of poker is made of: betting, cards for the board, and a variant's own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from arena.cards import Card
from arena.games import Action, Event, Round, Value
from arena.games.poker.types import AddedToBoard, Discarded, Drew, Exposed


class Bets(Value, frozen=True):
    """A round of betting, which is called a street. Both fields matter only with `betting: limit`."""

    size: int = 1
    """Of a bet, in big blinds; in a game without blinds, in antes."""
    cap: int = 4
    """The most bets and raises on this street. A big blind counts as the first."""


class Board(Value, frozen=True):
    """Shared cards come face up."""

    name: str
    cards: int = 1
    burn: int = 0
    """How many cards are put aside first, unseen."""


class Cards(Round, ABC):
    """Where the cards of a hand lie."""

    hands: list[tuple[Card, ...]]
    board: tuple[Card, ...]
    stock: tuple[Card, ...]  # in a variant with its own steps: what is left to draw, besides the board's cards
    exposed: tuple[Card, ...] = ()  # cards in hands that lie face up


class Turn:
    """One seat's turn in a variant's own step: what the seat knows, and what can be done with its cards."""

    def __init__(self, cards: Cards, seat: int) -> None:
        self._cards, self._seat = cards, seat

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def hand(self) -> tuple[Card, ...]:
        return self._cards.hands[self._seat]

    @property
    def board(self) -> tuple[Card, ...]:
        return self._cards.board

    @property
    def options(self) -> Any:
        return self._cards.options

    @property
    def history(self) -> tuple[Event, ...]:
        return self._cards.seen(self._seat)

    def discard(self, *cards: Card) -> None:
        """Put cards of the hand out of play. The other seats learn how many."""
        self._take(cards)
        face_up = tuple([card for card in cards if card in self._cards.exposed])
        self._cards.tell_one(
            self.seat, Discarded(self.seat, len(cards), cards), Discarded(self.seat, len(cards), face_up)
        )

    def draw(self, count: int = 1) -> None:
        """Add cards from the deck to the hand. The other seats learn how many."""
        table = self._cards
        if not 0 <= count <= len(table.stock):
            raise ValueError(
                f"a seat cannot draw {count} cards, with {len(table.stock)} left in the deck; "
                "give the game fewer `seats`, or let a seat draw fewer cards"
            )
        if count:
            cards, table.stock = table.stock[:count], table.stock[count:]
            table.hands[self.seat] += cards
            table.tell_one(self.seat, Drew(self.seat, count, cards), Drew(self.seat, count, ()))

    def expose(self, *cards: Card) -> None:
        """Turn cards of the hand face up. They stay in the hand."""
        self._check(cards)
        self._cards.exposed += cards
        self._cards.tell(Exposed(self.seat, cards))

    def add_to_board(self, *cards: Card) -> None:
        """Move cards from the hand to the board."""
        self._take(cards)
        self._cards.board += cards
        self._cards.tell(AddedToBoard(self.seat, cards))

    def tell(self, event: Event) -> None:
        """Tell every seat an event of the variant's own."""
        self._cards.tell(event)

    def _take(self, cards: tuple[Card, ...]) -> None:
        self._check(cards)
        self._cards.hands[self.seat] = tuple([card for card in self.hand if card not in cards])

    def _check(self, cards: tuple[Card, ...]) -> None:
        for card in cards:
            if not isinstance(card, Card):
                raise TypeError(f"{card!r} is not a Card; for several, write a star: turn.discard(*cards)")
            if card not in self.hand or cards.count(card) > 1:
                raise ValueError(f"{card} is not in the seat's hand, or is given twice")


class Step(ABC):
    """A variant's own step. Each seat that is still in takes a turn at it, from the left of the button.

    One object serves every hand, so it must keep no state.
    """

    def legal(self, turn: Turn) -> Sequence[Action]:
        """The seat's choices. With none, the seat is not asked, and `play` gets None."""
        return ()

    @abstractmethod
    def play(self, turn: Turn, action: Any) -> None:
        """Carry out the seat's choice."""
