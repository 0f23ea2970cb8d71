"""An optional part of a game: what is worth counting in a finished round, for `arena stats`."""

from typing import NamedTuple


class Rate(NamedTuple):
    """Summed for each bot, and shown as `amount / chances`."""

    title: str
    series: str
    seat: int
    amount: int
    chances: int = 1
    share: bool = True
    """Whether it is shown as a percentage."""


class Occurrence(NamedTuple):
    """Shown as how often each value occurs. The value may be a member of an IntEnum."""

    title: str
    axis: str
    value: int


Measure = Rate | Occurrence
