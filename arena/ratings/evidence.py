"""Sets grouped by table, for estimates in which every table counts equally however often it was played."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.ratings.model import Flags, Floats, Ints


class Results(NamedTuple):
    """Rated results as counts: one row for each pair of bots in each set. Bots and sets are numbered from 0."""

    bots: int
    seats: int
    set: Ints
    first: Ints
    second: Ints
    wins: Ints  # how often `first` placed above `second`
    draws: Ints
    losses: Ints

    @classmethod
    def from_rows(cls, bots: int, seats: int, rows: Sequence[int] | Sequence[Sequence[int]] | Ints) -> "Results":
        """From rows of (set, first, second, wins, draws, losses), nested or flat."""
        table = np.asarray(rows, dtype=np.int64).reshape(-1, 6)
        table = table[table[:, 3:].sum(axis=1) > 0]
        flip = table[:, 1] > table[:, 2]
        table[flip] = table[flip][:, [0, 2, 1, 5, 4, 3]]
        return cls(bots, seats, *table.T)

    @property
    def weight(self) -> float:
        """The pairs within one result are not independent, so with more than two seats each counts for less."""
        return 3 / (self.seats + 1)

    def totals(self, worth: Floats | None = None) -> tuple[Floats, Floats]:
        """Two bot-by-bot matrices: how often the row beat the column, and how often they drew."""
        pairs, times = self.first * self.bots + self.second, 1 if worth is None else worth[self.set]
        won, drew, lost = (
            np.bincount(pairs, counts * times, self.bots**2).astype(np.float64).reshape(self.bots, self.bots)
            for counts in (self.wins, self.draws, self.losses)
        )
        return won + lost.T, drew + drew.T


@dataclass(frozen=True)
class Evidence:
    """Every table here has at least one set. Arrays by seat follow the order of the table's bots."""

    bots: int
    tables: Ints  # by table and seat: the bot
    chance: Floats  # by table: how likely it was to be among those played; under 1 only in a sample
    table: Ints  # by set
    totals: Floats  # by set and seat: the payoff
    squares: Floats  # likewise: the sum over deals of the squared payoff
    rounds: Floats  # by set
    outcomes: Ints  # by set and pair of seats: wins, draws and losses
    places: Ints  # by set and seat: results in which it was first alone, shared first, or was lower
    deals: int  # in a set; 0 if one deal's payoff depends on those before it
    swing: float  # the game's largest; 0 if it states none
    faulted: Floats | float = 0.0  # by set and seat: the rounds that it lost by a fault or a forfeit

    @property
    def seats(self) -> int:
        return int(self.tables.shape[1])

    @cached_property
    def sets(self) -> Ints:
        """By table."""
        return np.bincount(self.table, minlength=len(self.tables))

    @cached_property
    def weight(self) -> Floats:
        """By table: how many tables it stands for."""
        return 1 / self.chance

    @cached_property
    def depth(self) -> float:
        """The most sets that were played for each table that they stand for."""
        return float((self.sets * self.chance).max(initial=0))

    @cached_property
    def worth(self) -> Floats:
        """By table: how many times each of its sets counts. Under even play that is once."""
        return self.depth / (self.sets * self.chance)

    @cached_property
    def pairs(self) -> Ints:
        """By table and pair of seats: the place of the two bots in a flattened bot-by-bot matrix."""
        first, second = np.triu_indices(self.seats, 1)
        return self.tables[:, first] * self.bots + self.tables[:, second]

    @cached_property
    def results(self) -> Results:
        seated = self.tables[self.table][:, list(combinations(range(self.seats), 2))]
        numbers = np.broadcast_to(np.arange(len(self.table))[:, None, None], (*seated.shape[:2], 1))
        return Results.from_rows(self.bots, self.seats, np.concatenate([numbers, seated, self.outcomes], axis=2))

    @cached_property
    def even_sets(self) -> Floats:
        """By bot: the number of sets that, spread evenly over its tables, would be as good as those that it played."""
        return divided(self.by_bot(self.weight) ** 2, self.by_bot(self.weight**2 / self.sets))

    @cached_property
    def win_shares(self) -> Floats:
        """By bot: its share of first places. A shared one counts half."""
        alone, shared, lower = self.places.transpose(2, 0, 1).astype(np.float64)
        return divided(self.mean(alone + shared / 2), self.mean(alone + shared + lower))

    @cached_property
    def results_in_a_set(self) -> float:
        return max(1.0, float(self.outcomes.sum(axis=2).max(axis=1).mean()))

    @cached_property
    def has_faults(self) -> Flags:
        """By table."""
        found: Flags = self.by_table(np.broadcast_to(self.faulted, self.totals.shape)).max(axis=1) > 0
        return found

    @cached_property
    def failing(self) -> Flags:
        """By bot: whether it faulted in most of its rounds. Every ranking puts such a bot below all the others."""
        lost, rounds = (np.broadcast_to(one, self.totals.shape) for one in (self.faulted, self.rounds[:, None]))
        return self.mean(2 * lost - rounds) > 1e-9

    def by_table(self, values: Floats) -> Floats:
        """From values by set and seat, their means by table and seat."""
        sums = [np.bincount(self.table, column, len(self.tables)) for column in values.T]
        return np.asarray(np.stack(sums, axis=1) / self.sets[:, None], dtype=np.float64)

    def by_bot(self, values: Floats) -> Floats:
        """From values by table, or by table and seat, their sums by bot."""
        spread = np.broadcast_to(values if values.ndim == 2 else values[:, None], self.tables.shape)
        return np.bincount(self.tables.ravel(), spread.ravel(), self.bots).astype(np.float64)

    def mean(self, values: Floats) -> Floats:
        """From values by set and seat, each bot's mean over its tables."""
        return divided(self.by_bot(self.by_table(values) * self.weight[:, None]), self.by_bot(self.weight))

    def products(self, seated: Ints, left: Floats, right: Floats) -> Floats:
        """A bot-by-bot matrix: over the rows that seat both, the sum of one's `left` times the other's `right`."""
        total = np.zeros(self.bots**2)
        for seat in range(self.seats):
            places = seated[:, seat, None] * self.bots + seated
            total += np.bincount(places.ravel(), (left[:, seat, None] * right).ravel(), len(total))
        return total.reshape(self.bots, self.bots)


def divided(above: Floats, below: Floats | Ints) -> Floats:
    """0 where there is nothing to divide by."""
    return np.divide(above, below, out=np.zeros(np.broadcast(above, below).shape), where=below > 0)
