"""The seam between a game's rules and the rest of the arena."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar

from arena.cards import Card
from arena.games import words
from arena.games.luck import LuckMeter
from arena.games.notation import Notation
from arena.games.scene import Scene
from arena.games.values import Action, Dealt, Event, Observation, Options, RoundEnded, RoundStarted
from arena.text import listed

Shuffle = Callable[[tuple[Card, ...]], tuple[Card, ...]]
"""A round's only source of chance: it returns the given cards in a new order."""

RatedUnit = Literal["round", "match", "set"]


class IllegalAction(Exception):
    """The rules refuse an action. The message says what was legal, and the round is unchanged."""

    def __init__(self, action: Action, why: str, legal: str, advice: str = "") -> None:
        super().__init__(f"{action!r} is not legal: {why}{f'; {advice}' if advice else ''}. Legal: {legal}")
        self.why = why


class Round(ABC):
    """One deal being played out."""

    def __init__(self, seats: int, number: int) -> None:
        self.seats = seats
        self.number = number
        self.turn: int | None = None
        """The seat that must act; None once the round is over."""
        self.payoffs: tuple[int, ...] = ()
        self.told: list[tuple[Event, ...]] = [()] * (seats + 1)
        """What each seat was told up to the latest private event; last, what someone who sees every card was."""
        self.public: tuple[Event, ...] = (RoundStarted(number),)
        """What all have been told since. To tell everyone, add to it."""

    def seen(self, viewer: int | None) -> tuple[Event, ...]:
        """The events that a seat was told, or all of them. Nothing else reaches a bot but `observe()`."""
        return self.told[-1 if viewer is None else viewer] + self.public

    @abstractmethod
    def observe(self) -> Observation:
        """What the seat to act knows. Build it up from that; never copy the state and blank parts."""

    @abstractmethod
    def apply(self, action: Action) -> None:
        """Play the action of the seat to act, or raise IllegalAction."""

    @abstractmethod
    def scene(self, viewer: int | None) -> Scene:
        """The table as one seat sees it, or with every hand face up."""

    def default_action(self) -> Action:
        """What the referee plays for a seat that has faulted."""
        return self.observe().legal[0]

    def legal_text(self) -> str:
        """The legal actions, in words for a bot's author."""
        return listed(self.observe().legal, "or")

    def refusal(self, action: Action, why: str, advice: str = "") -> IllegalAction:
        """`why` is for anyone, and `advice` for a bot's author."""
        return IllegalAction(action, why, self.legal_text(), advice)

    def tell_one(self, seat: int, event: Event, others: Event) -> None:
        """Tell `event` to one seat, and `others` to the rest."""
        own, rest, told = (*self.public, event), (*self.public, others), self.told
        for viewer in range(self.seats):
            told[viewer] += own if viewer == seat else rest
        told[-1] += own
        self.public = ()

    def tell_hands(self, seats: Iterable[int], hands: Sequence[tuple[Card, ...]]) -> None:
        """Tell each of `seats` its own hand."""
        told, public, every = self.told, self.public, self.public
        for seat in range(self.seats):
            told[seat] += public
        for seat in seats:
            dealt = (Dealt(seat, hands[seat]),)
            told[seat] += dealt
            every += dealt
        told[-1] += every
        self.public = ()

    def end(self, payoffs: Sequence[int]) -> None:
        self.turn = None
        self.payoffs = tuple(payoffs)
        self.public += (RoundEnded(self.payoffs),)


OptionsT = TypeVar("OptionsT", bound=Options)
RoundT = TypeVar("RoundT", bound=Round)


class Game(ABC, Generic[OptionsT, RoundT]):
    """A game: its vocabulary, and a way to start a round."""

    name: str
    title: str
    rules_version: int
    """Raised whenever the same deck and actions could give another result."""
    seats: range
    options_type: type[OptionsT]
    observation_type: type[Observation]
    action_types: tuple[type[Action], ...]
    event_types: tuple[type[Event], ...]
    why_none: Mapping[str, str] = {}
    """For each field of the observation that can be None: when it is, and what a bot should do about it."""
    rare_options: Sequence[Mapping[str, Any]] = ()
    """Options that lead a bot into rare situations, for `arena check`."""

    @abstractmethod
    def start(self, options: OptionsT, seats: int, shuffle: Shuffle, previous: RoundT | None) -> RoundT | None:
        """Deal the round after `previous`, or return None if the match cannot go on."""

    @abstractmethod
    def describe(self, event: Event, earlier: Sequence[Event], names: Sequence[str]) -> str | None:
        """A line of commentary on the event that follows `earlier`, or None if it needs none."""

    def read_action(self, text: str, obs: Any, names: Sequence[str]) -> Action:
        """An action from what a person typed, for the rules to judge. Raises ValueError with a hint."""
        return words.read_action(text, self.action_types, obs)

    def rarities(self, obs: Any) -> list[str]:
        """What is unusual about a seat's situation."""
        return []

    def board_places(self, seats: int) -> Sequence[int]:
        """Where the board's cards lie in the deck, if the game has a board."""
        return ()

    def heading(self, options: OptionsT) -> str:
        """The title, with the options in a few words."""
        return self.title

    def payoff_unit(self, options: OptionsT) -> str:
        return "points"

    def payoff_rate(self, options: OptionsT) -> tuple[str, float]:
        """The unit in which players quote a mean payoff, and how many of it a payoff of 1 a round makes."""
        return f"{self.payoff_unit(options)}/round", 1.0

    def rare_swing(self, options: OptionsT) -> int:
        """The most that one round can cost, where that is far more than it usually does."""
        return 0

    def luck_meter(self, options: OptionsT, seats: int, rounds: int) -> LuckMeter | None:
        return None

    def rated_unit(self, options: OptionsT) -> RatedUnit:
        """What counts as one result for the ratings."""
        return "round"

    def notation(self) -> Notation | None:
        """A file format that the game shares with other programs."""
        return None

    def finishing_order(self, options: OptionsT, payoffs: Sequence[Sequence[int]]) -> Sequence[Any]:
        """Where matches are rated: from each round's payoffs, a value for each seat. Greater is better."""
        return [sum(column) for column in zip(*payoffs, strict=True)]


AnyGame = Game[Any, Any]
