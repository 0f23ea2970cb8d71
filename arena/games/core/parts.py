"""The optional parts of a game. Each part is a small object, and its default works for any game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from arena.games.core.notation import Notation
from arena.games.core.presenter import Presenter


class LuckMeter(ABC):
    """Measures how much of one set's payoffs was the luck of the cards."""

    @abstractmethod
    def watch(self, rotation: int, finished_round: Any) -> None:
        """Record a finished round from one of the set's matches."""

    @abstractmethod
    def luck(self, key: bytes) -> Sequence[Sequence[Sequence[float]]]:
        """What to subtract from the payoffs, by rotation, seat and round. `key` seeds any sampling.

        Its expected value must be zero whatever the bots do, or it would favour some way of playing.
        """


class Rate(NamedTuple):
    """A statistic that is summed for each bot, and shown as `amount / chances`."""

    title: str
    caption: str  # what the chart counts, in whole sentences
    series: str
    seat: int
    amount: int
    chances: int = 1
    share: bool = True  # whether it is shown as a percentage


class Scoring:
    """How payoffs add up to a result."""

    def payoff_rate(self, options: Any) -> tuple[str, float] | None:
        """The unit in which players quote a mean payoff, such as bb/100, and the factor from payoff per round."""
        return None

    def faulted_payoffs(
        self, options: Any, payoffs: Sequence[Sequence[float]], finished: Iterator[Any]
    ) -> Sequence[Sequence[float]]:
        """By round and seat: what counts if the referee played for that seat. Reading `finished` replays the rounds."""
        return [[min(row)] * len(row) for row in payoffs]

    def finishing_order(self, options: Any, payoffs: Sequence[Sequence[float]]) -> Sequence[Any]:
        """From each round's payoffs, a value for each seat that ranks it in the match. Greater is better."""
        return [sum(column) for column in zip(*payoffs, strict=True)]

    def first_score(self, options: Any) -> int:
        """What each seat's score starts from, such as the chips that it holds."""
        return 0

    def round_winners(self, finished: Any, seats: Sequence[int]) -> list[int]:
        """Those of `seats` that won a finished round."""
        return [seat for seat in seats if finished.payoffs[seat] == max(finished.payoffs[other] for other in seats)]

    def awards(self, finished: Any, names: Sequence[str]) -> list[str]:
        """A line for each prize in a finished round, such as a pot. Empty if the payoffs say it all."""
        return []

    def exits(self, finished: Any) -> dict[int, int]:
        """The seats that went out of the match in this round, each with its finishing place."""
        return {}

    def exit_rounds(self, options: Any, payoffs: Sequence[Sequence[float]]) -> dict[int, int]:
        """From each round's payoffs: the seats that went out of the match, each with the round in which it did."""
        return {}


class Situations(NamedTuple):
    """What `arena check`, `arena.testing` and the advice to authors know about a game."""

    rare_options: Sequence[Mapping[str, Any]] = ()  # options that lead a bot into rare situations
    rarities: Callable[[Any], Mapping[str, object]] = lambda obs: {}  # by rare situation: whether the seat is in it
    why_none: Mapping[str, str] = {}  # by observation field: when it is None, and what a bot should do then
    board_places: Callable[[int], Sequence[int]] = lambda seats: ()  # the positions of the board's cards in the deck
    burnt_places: Callable[[int], Sequence[int]] = lambda seats: ()  # and of the cards that nobody gets

    def met_in(self, obs: Any) -> list[str]:
        return [name for name, holds in self.rarities(obs).items() if holds]


class Parts(NamedTuple):
    presenter: Presenter = Presenter()
    scoring: Scoring = Scoring()
    situations: Situations = Situations()
    measures: Callable[[Any], Iterable[Rate]] = lambda finished_round: ()
    luck_meter: Callable[[Any, int, int], LuckMeter | None] = lambda options, seats, rounds: None
    notations: Callable[[], Sequence[Notation]] = lambda: ()
    sample_world: Callable[[Any, Random], Any] | None = None  # from an observation, a round that agrees with it
    encoding: Callable[[], Any] = lambda: None  # for `arena.rl`
    judge: Callable[[], Any] = lambda: None  # a new `judging.Judge`, for a review
    shared_types: Sequence[type] = ()  # options, actions and events that a plug-in has without defining them
    # For options and seats that the current rules play just as an older version did: that version.
    rules_unchanged: Callable[[Any, int], int | None] = lambda options, seats: None
