"""Hold'em's options, actions, events and observation."""

from enum import IntEnum
from typing import Annotated, Literal, SupportsFloat

from msgspec import Meta

from arena import games
from arena.cards import Card

MAX_CHIPS = 10**12  # keeps a long match's totals exact in every number type that they pass through

_Chips = Annotated[int, Meta(ge=0, le=MAX_CHIPS)]


class Options(games.Options, frozen=True):
    betting: Literal["no-limit", "limit"] = "no-limit"
    format: Literal["cash", "freezeout"] = "cash"
    """In `cash` stacks reset every hand; in `freezeout` they carry over."""
    stack: Annotated[int, Meta(ge=1, le=MAX_CHIPS)] = 1000
    blinds: tuple[_Chips, _Chips] = (5, 10)
    """The small blind and the big blind."""
    ante: _Chips = 0

    def __post_init__(self) -> None:
        small, big = self.blinds
        if big < max(small, 1):
            raise ValueError("blinds are [small, big], and the big blind is at least 1 and no less than the small")


class Street(IntEnum):
    """A stage of betting."""

    PREFLOP = 0
    FLOP = 1
    TURN = 2
    RIVER = 3

    def __str__(self) -> str:
        return self.name.lower()

    def __repr__(self) -> str:
        return f"Street.{self.name}"


class Fold(games.Action, frozen=True):
    """Give up the hand. Always legal."""


class Check(games.Action, frozen=True):
    """Stay in when there is nothing to call."""


class Call(games.Action, frozen=True):
    """Pay `to_call`. There must be something to call."""


class RaiseTo(games.Action, frozen=True):
    """Bet or raise, so that your total for this street is `amount`."""

    amount: int


FOLD, CHECK, CALL = Fold(), Check(), Call()


class Posted(games.Event, frozen=True):
    """`seat` paid an ante or a blind."""

    seat: int
    amount: int


class Acted(games.Event, frozen=True):
    """`seat` took its turn, which cost it `paid` chips."""

    seat: int
    street: Street
    action: Fold | Check | Call | RaiseTo
    paid: int


class BoardDealt(games.Event, frozen=True):
    """The flop, turn or river was dealt. `cards` are the new ones."""

    street: Street
    cards: tuple[Card, ...]


class Shown(games.Event, frozen=True):
    """`seat` showed its hand at the showdown."""

    seat: int
    cards: tuple[Card, ...]


class Returned(games.Event, frozen=True):
    """`seat` took back the part of its bet that nobody called."""

    seat: int
    amount: int


class Won(games.Event, frozen=True):
    """`seat` took a pot or its share of one, including the chips that it put in."""

    seat: int
    amount: int


class Observation(games.Observation, frozen=True):
    """Everything that a seat knows on its turn.

    `legal` lists the smallest and the largest raise. Any raise between them is legal too, and so is a fold
    where a check is free.
    """

    options: Options
    legal: tuple[Fold | Check | Call | RaiseTo, ...]
    board: tuple[Card, ...]
    street: Street
    pot: int
    """All the chips put in so far, this street's bets included."""
    stacks: tuple[int, ...]
    """The chips that each seat has left, not counting its bet."""
    bets: tuple[int, ...]
    """What each seat has bet on this street."""
    folded: tuple[bool, ...]
    """Which seats are out of this hand, including seats knocked out of a freezeout."""
    button: int
    to_call: int
    """What a call costs, capped at your stack."""
    min_raise_to: int | None
    """The smallest legal `RaiseTo` amount; None when no raise is open."""
    max_raise_to: int | None
    """The largest legal `RaiseTo` amount; None when no raise is open."""

    def check_or_call(self) -> Check | Call:
        return CALL if self.to_call else CHECK

    def check_or_fold(self) -> Check | Fold:
        return FOLD if self.to_call else CHECK

    def raise_to(self, amount: SupportsFloat) -> RaiseTo | Check | Call:
        """The legal raise nearest to `amount`, or `check_or_call()` when no raise is open."""
        if self.min_raise_to is None or self.max_raise_to is None:
            return self.check_or_call()
        try:
            wanted = float(amount)
        except OverflowError:
            return RaiseTo(self.max_raise_to if amount > 0 else self.min_raise_to)  # type: ignore[operator]
        # In this order of arguments, NaN gives the smallest raise.
        return RaiseTo(round(min(self.max_raise_to, max(self.min_raise_to, wanted))))
