"""Playing the matches of one or more sets at a table."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from arena.botfiles.reading import BotFiles
from arena.hosts.factory import SeatFactory
from arena.referee.log import ID_LENGTH, Log
from arena.referee.match import Fixture, play_batch
from arena.referee.seeds import Deals, derive, permutation
from arena.results.plan import SetSpec
from arena.results.tally import Tally, tally_set
from arena.terms import Terms


class DueSet(Struct, frozen=True):
    spec: SetSpec
    deal_key: bytes
    attempt: int = 0  # how many times the set has been stored before


def play_sets(
    factory: SeatFactory, terms: Terms, bots: Sequence[tuple[str, BotFiles]], sets: Sequence[DueSet]
) -> list[tuple[list[Log], Tally]]:
    """The rotations of a set share its deals, so each rotation is played in new processes."""
    tables = [(job, Deals(job.deal_key, terms.rounds), _seatings(job, terms), terms.luck_meter()) for job in sets]
    rotations = []
    for rotation in range(terms.table_size):
        fixtures = [
            Fixture(
                orders[rotation],
                deals,
                derive(job.deal_key, "match", rotation),
                derive(job.spec.identity, job.attempt, rotation).hex()[:ID_LENGTH],
                partial(meter.watch, rotation) if meter else None,
            )
            for job, deals, orders, meter in tables
        ]
        rotations.append(play_batch(factory, terms, bots, fixtures))
    by_set = zip(map(list, zip(*rotations, strict=True)), tables, strict=True)
    return [(logs, tally_set(logs, orders, meter)) for logs, (_, _, orders, meter) in by_set]


def _seatings(job: DueSet, terms: Terms) -> list[list[int]]:
    return [terms.seated(order) for order in seatings(job.deal_key, terms.table_size)]


def seatings(deal_key: bytes, seats: int) -> list[list[int]]:
    """For each match of a set, who takes each seat, or each team, as places in the table.

    Every set draws its own order, because having the same neighbours each time favours some bots.
    """
    order = permutation(derive(deal_key, "seating"), seats)
    return [order[turn:] + order[:turn] for turn in range(seats)]
