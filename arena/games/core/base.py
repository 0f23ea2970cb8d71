"""The seam between a game's rules and the rest of the arena."""

import hashlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from arena.cards import Card
from arena.games.core import words
from arena.games.core.parts import Parts
from arena.games.core.scene import Scene
from arena.games.core.values import Action, Dealt, Event, Observation, Options, RoundEnded, RoundStarted
from arena.text import listed

Shuffle = Callable[[Iterable[Any]], tuple[Any, ...]]
"""A round's only source of chance: it returns the given cards in a new order, and may be called at any time."""

RatedUnit = Literal["round", "match", "set"]
ENDLESS = sys.maxsize


class IllegalAction(Exception):
    """The rules refuse an action. The message says what was legal, and the round is unchanged."""

    def __init__(self, action: Action, why: str, legal: str, advice: str = "") -> None:
        self.action, self.why, self.problem, self.advice = action, why, f"{action!r} is not legal: {why}", advice
        super().__init__(f"{self.problem}{f'; {advice}' if advice else ''}. Legal: {legal}")


class Round(ABC):
    """One deal being played out. A game's `__init__` deals, and sets `turn`."""

    options: Any
    seats: int
    number: int
    turn: int | None
    """The seat that must act; None once the round is over."""
    payoffs: tuple[int, ...] = ()
    cards_given_away: tuple[Any, ...] = ()

    def __init__(self, options: Any, seats: int, number: int) -> None:
        self.options, self.seats, self.number = options, seats, number
        self.turn = None
        self._told: list[tuple[Event, ...]] = [()] * seats
        """What each seat was told up to the latest private event."""
        self._public: tuple[Event, ...] = (RoundStarted(number),)
        """What all have been told since."""
        self._earlier: tuple[tuple[tuple[Event, ...], tuple[Event, ...], Event | None], ...] = ()
        """For each private telling: the public events before it, its own events, and what the other seats heard."""

    # What a game writes.

    @abstractmethod
    def observe(self) -> Observation:
        """What the seat to act knows. Build it up from that; never copy the state and blank parts."""

    @abstractmethod
    def play(self, action: Any) -> None:
        """Carry out a legal action of the seat to act. Then set `turn`, or call `end`."""

    @abstractmethod
    def scene(self, viewer: int | None) -> Scene:
        """The table as one seat sees it, or with every hand face up."""

    def objection(self, action: Any) -> str | None:
        """Why the seat to act may not do this; None if it may. Override it to allow actions that are not listed."""
        return None if action in self.observe().legal else "the rules do not allow it now"

    def default_action(self) -> Action:
        """What the referee plays for a seat that has faulted."""
        return self.observe().legal[0]

    def legal_text(self) -> str:
        """The legal actions, in words for a bot's author."""
        legal = self.observe().legal
        return listed([*legal[:12], "others"] if len(legal) > 13 else legal, "or")

    def advice(self, action: Any) -> str:
        """For the author of a bot whose action was refused."""
        return "choose from obs.legal"

    # What a game calls.

    def basics(self) -> dict[str, Any]:
        """The fields of an observation that are the same in every game."""
        return {"history": self.seen(self.turn), "options": self.options, "seat": self.turn, "round": self.number}

    def tell(self, event: Event) -> None:
        """Tell every seat."""
        self._public += (event,)

    def tell_one(self, seat: int, event: Event, others: Event | None = None) -> None:
        """Tell `event` to one seat, and `others`, if given, to the rest."""
        public, told, secret = self._public, self._told, (event,)
        rest = public if others is None else public + (others,)  # noqa: RUF005
        for viewer in range(self.seats):
            told[viewer] += public + secret if viewer == seat else rest
        self._earlier += ((public, secret, others),)
        self._public = ()

    def tell_hands(self, hands: Sequence[Iterable[Any]], seats: Iterable[int] | None = None) -> None:
        """Tell each seat, or each of `seats`, its own hand."""
        public, secrets = self._public, ()
        self._told = told = [before + public for before in self._told]
        for seat in range(self.seats) if seats is None else seats:
            dealt = (Dealt(seat, tuple(hands[seat])),)
            told[seat] += dealt
            secrets += dealt  # type: ignore[assignment]
        self._earlier += ((public, secrets, None),)
        self._public = ()

    def reveal(self, cards: Iterable[Any]) -> None:
        """Declare that the rules give these cards away, or something about them, though scenes keep them face down."""
        self.cards_given_away += tuple(cards)

    def end(self, payoffs: Iterable[int]) -> None:
        """End the round, with a whole number for each seat. Greater is better."""
        self.turn = None
        self.payoffs = tuple(payoffs)
        self._public += (RoundEnded(self.payoffs),)

    # What the arena calls.

    def seen(self, viewer: int | None) -> tuple[Event, ...]:
        """The events that a seat was told, or all of them. Nothing else reaches a bot but `observe()`."""
        if viewer is not None:
            return self._told[viewer] + self._public
        events: list[Event] = []
        for public, secrets, _ in self._earlier:
            events += public + secrets
        return (*events, *self._public)

    def apply(self, action: Action) -> None:
        """Play the action of the seat to act, or raise IllegalAction."""
        if why := self.objection(action):
            raise self.refusal(action, why)
        self.play(action)

    def refusal(self, action: Action, why: str) -> IllegalAction:
        return IllegalAction(action, why, self.legal_text(), self.advice(action))


class GameFile(Struct, frozen=True):
    name: str
    """Without its folder."""
    source: str

    @property
    def digest(self) -> str:
        return _digest(self.source)


@lru_cache(maxsize=64)
def _digest(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()


OptionsT = TypeVar("OptionsT", bound=Options)
RoundT = TypeVar("RoundT", bound=Round)


def shallow_copy(state: RoundT) -> RoundT:
    """A round with its own record of events. The caller copies whatever else the game changes in place."""
    twin = object.__new__(type(state))
    twin.__dict__ = state.__dict__.copy()
    twin._told = state._told.copy()
    return twin


def frozen_parts(state: Round) -> tuple[object, ...]:
    """The parts of any round that never change, so that a deep copy can share them."""
    return (state.options, state._public, state._earlier, *state._told)


def told_aloud(state: Round) -> Iterator[Event | tuple[Event, Event]]:
    """Each event that all seats were told. Where one seat was told apart: its event, and that of the others."""
    for public, secrets, others in state._earlier:
        yield from public
        if others is not None:
            yield secrets[0], others
    yield from state._public


class Game(Generic[OptionsT, RoundT]):
    """A game. It needs a `name` and `seats`; in a plug-in, the types are found in the same module."""

    name: str
    seats: range
    teams: Any = None
    """Optional: the seats that are partners, such as `((0, 2), (1, 3))`. Read it with `teams_of`."""
    sample_world: Any = None
    """Optional: a method with the arguments `obs` and `shuffle`, which gives a round that agrees with `obs`."""
    encoding: Any = None
    """Optional: an instance of an `arena.rl.Encoding` subclass."""
    title: str = ""
    rules_version: int = 1
    """Raised whenever the same deck and actions could give another result."""
    card_type: Any = Card
    max_turns: int = 10_000
    """A round that lasts longer is taken never to end."""

    round_type: Callable[[OptionsT, int, int, Shuffle], RoundT]
    options_type: type[OptionsT] = Options  # type: ignore[assignment]
    observation_type: type[Observation] = Observation
    action_types: tuple[type[Action], ...] = ()
    event_types: tuple[type[Event], ...] = ()

    def start(self, options: OptionsT, seats: int, shuffle: Shuffle, previous: RoundT | None) -> RoundT | None:
        """Deal the round after `previous`, or return None if the match cannot go on."""
        return self.round_type(options, seats, previous.number + 1 if previous else 0, shuffle)

    def describe(self, event: Event, earlier: Sequence[Event], names: Sequence[str]) -> str | None:
        """A line of commentary on the event that follows `earlier`, or None if it needs none."""
        return words.describe(event, names, self.event_types)

    def read_action(self, text: str, obs: Any, names: Sequence[str]) -> Action:
        """An action from what a person typed, for the rules to judge. Raises ValueError with a hint."""
        all_listed = getattr(getattr(self, "round_type", None), "objection", None) is Round.objection
        return words.read_action(text, self.action_types, obs, all_listed)

    def heading(self, options: OptionsT) -> str:
        """The title, with the options in a few words."""
        chosen = ", ".join(f"{name} {words.word(getattr(options, name))}" for name in options.__struct_fields__)
        return f"{self.title} ({chosen})" if chosen else self.title

    def payoff_unit(self, options: OptionsT) -> str:
        return "points"

    def rated_unit(self, options: OptionsT) -> RatedUnit:
        """What counts as one result for the ratings."""
        return "round"

    def largest_swing(self, options: OptionsT) -> float | None:
        """The most that a seat can lose in a round, or win from each other seat. Verdicts allow for it."""
        return None

    # The rest serves the built-in games and the arena, and may change in any release.

    plug_in: bool = False
    file: GameFile | None = None
    _parts: Parts = Parts()
    """Read it with `parts_of`."""

    @property
    def digest(self) -> str:
        """Of its file; empty if it has none."""
        return self.file.digest if self.file else ""


AnyGame = Game[Any, Any]


def parts_of(game: AnyGame) -> Parts:
    """A game's optional parts. They are private, so that a plug-in's author never meets them."""
    return game._parts
