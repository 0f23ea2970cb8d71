"""An optional part of a game: what a review of a bot knows about its rules.

A judge watches rounds being replayed, and gives *marks* for a few thousand at a time. A mark has a code, which says
what it is about, and a value. `arena.coach` adds up the marks of each code, and decides what is beyond chance.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

OWN, OTHER, NEITHER = 0, 1, 2
"""Whose a seat is: the reviewed bot's, an opponent's, or the referee's because of a fault."""
NO_TURN = -1
_FEW = 10


class Watched(NamedTuple):
    """The rounds that a judge has watched since it last gave marks."""

    sides: Ints  # by round and seat
    payoffs: Floats  # by round and seat
    for_findings: Bools  # by round


class Marks(NamedTuple):
    """Columns of equal length."""

    round: Ints  # a place in `Watched`
    seat: Ints
    turn: Ints
    code: Ints
    value: Floats
    times: Floats  # how many cases the value is the sum of

    @classmethod
    def of(cls, round: Any, seat: Any, turn: Any, code: Any, value: Any, times: Any = 1) -> "Marks":
        """From arrays, or from single numbers that hold for every mark."""
        *whole, value, times = np.broadcast_arrays(round, seat, turn, code, value, times)
        round, seat, turn, code = (column.astype(np.int64) for column in whole)
        return cls(round, seat, turn, code, value.astype(np.float64), times.astype(np.float64))

    @classmethod
    def from_rows(cls, rows: Sequence[tuple[float, ...]]) -> "Marks":
        return cls.of(*np.array(rows, np.float64).reshape(-1, len(cls._fields)).T)

    @classmethod
    def joined(cls, several: Sequence["Marks"]) -> "Marks":
        return cls._make(map(np.concatenate, zip(*several, strict=True)))

    def only(self, chosen: Bools) -> "Marks":
        return Marks._make([column[chosen] for column in self])


NO_MARKS = Marks.from_rows([])


class Verdicts(NamedTuple):
    costs: Marks = NO_MARKS  # what a decision lost against another, in the game's unit
    differences: Marks = NO_MARKS  # like those of `coach.differences`, in the game's own terms
    habits: Marks = NO_MARKS  # codes are places in `Judge.habits`; the value is how often a seat did it
    tables: Mapping[str, Marks] = {}  # codes are places in `Judge.tables`; the value is a payoff
    first_actions: Marks = NO_MARKS  # codes are places in `Judge.chart`, with its actions as the last axis


class Habit(NamedTuple):
    key: str
    title: str
    meaning: str


class Chart(NamedTuple):
    """What a seat does first with each starting hand."""

    hands: Sequence[Sequence[str]] = ()
    actions: Sequence[str] = ()


class Wording(NamedTuple):
    text: str
    where: dict[str, str]
    stands_out: bool = True  # whether the bot does it notably more often than its opponents


class Often(NamedTuple):
    """How often each side did something, and how often it could have."""

    own: float
    others: float
    own_chances: float
    others_chances: float

    @property
    def stands_out(self) -> bool:
        if self.others_chances < _FEW:
            return False
        own, others = self.own / self.own_chances, self.others / self.others_chances
        return own > min(2 * others, others + 0.15)

    def __str__(self) -> str:
        theirs = f" (its opponents: {self.others / self.others_chances:.0%})" if self.others_chances >= _FEW else ""
        return f"{self.own / self.own_chances:.0%} of the time{theirs}"


class Groups(NamedTuple):
    """Groups of like decisions, any of which may become a finding. They may overlap. The plainest come first."""

    codes: Ints
    members: Bools  # by group and place in `codes`
    words: Callable[[int, Floats], Wording]  # from a group's place, and how many marks it has for each side
    are_blunders: bool = False  # wrong against anyone. So few groups are that they are tested apart, and show sooner


class Judge:
    """One for each review. This one knows nothing."""

    every_turn = False  # whether it watches every turn, or only the end of each round
    gives_costs = False
    is_zero_sum = False
    habits: Sequence[Habit] = ()
    tables: Mapping[str, Sequence[str]] = {}  # the names of the rows of each table of winnings
    chart = Chart()

    def watch(self, state: Any) -> None:
        """The rounds of one deal come one after another."""

    def verdicts(self, watched: Watched) -> Verdicts:
        return Verdicts()

    def groups(self, codes: Ints) -> Iterator[Groups]:
        """`codes` are those of all the costs so far."""
        return iter(())

    def decisions(self, codes: Ints) -> Ints:
        """Codes that are about the same decisions get the same number, so that no decision is in two findings."""
        return codes
