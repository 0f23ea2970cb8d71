"""The sets that a plan calls for."""

import math
from collections.abc import Iterator
from itertools import combinations

from msgspec import Struct

from arena.referee.seeds import derive, permutation
from arena.tournament.plan import Entrant, Keys, Plan

MAX_MATCHES = 5_000_000


class SetSpec(Struct, frozen=True):
    """One set, described by what goes into it."""

    table: tuple[Entrant, ...]
    number: int
    identity: bytes

    @classmethod
    def of(cls, keys: Keys, table: tuple[Entrant, ...], number: int) -> "SetSpec":
        return cls(table, number, derive(keys.sets, table, number))

    def deal_key(self, keys: Keys) -> bytes:
        return derive(keys.deals, self.table, self.number)


def seatings(deal_key: bytes, seats: int) -> list[list[int]]:
    """For each match of a set, who sits in each seat, as places in the table.

    Every set draws its own order, because having the same neighbours each time favours some bots.
    """
    order = permutation(derive(deal_key, "seating"), seats)
    return [order[turn:] + order[:turn] for turn in range(seats)]


def schedule(plan: Plan) -> Iterator[SetSpec]:
    """Every table's first set comes before any second one, so that an unfinished run is still even."""
    for number in range(plan.sets):
        for table in combinations(plan.entrants, plan.settings.seats):
            yield SetSpec.of(plan.keys, table, number)


def count_sets(entrants: int, seats: int, sets: int) -> int:
    return math.comb(entrants, seats) * sets
