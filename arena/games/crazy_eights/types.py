"""The actions, events and observation of Crazy Eights."""

from arena import games
from arena.cards import Card, Rank, Suit


def points(card: Card) -> int:
    """What a card costs if it is still in hand at the end."""
    return {Rank.EIGHT: 50, Rank.ACE: 1}.get(card.rank, min(int(card.rank), 10))


class Play(games.Action, frozen=True):
    """Play a card. An eight names the next suit, and no other card does."""

    card: Card
    suit: Suit | None = None


class Draw(games.Action, frozen=True):
    """Draw one card. You may then play that card, or pass."""


class Pass(games.Action, frozen=True):
    """End your turn: after a draw, or when there is no stock and you cannot play."""


class TurnedUp(games.Event, frozen=True):
    """A card was turned up to start the pile. An eight goes under the stock, and another card follows."""

    card: Card


class Played(games.Event, frozen=True):
    """`seat` played a card, and `suit` is now the one to follow."""

    seat: int
    card: Card
    suit: Suit


class Drew(games.Event, frozen=True):
    """`seat` drew from the stock. Other seats see None."""

    seat: int
    card: Card | None


class Passed(games.Event, frozen=True):
    """`seat` ended its turn without playing."""

    seat: int


class Observation(games.Observation, frozen=True):
    """Everything that a seat knows on its turn. `hand` is sorted."""

    legal: tuple[Play | Draw | Pass, ...]
    top: Card
    """The top card of the pile."""
    suit: Suit
    """The suit to follow."""
    hand_sizes: tuple[int, ...]
    stock: int
    """How many cards are left to draw."""
