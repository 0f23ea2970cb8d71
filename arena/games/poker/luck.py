"""The luck of the board in a cash game.

When cards come to the board, a seat's luck is each pot times the change in its share of that pot, if the hands that
are still in went to a showdown. Before the cards come that change is zero on average, whatever the bots have done.

The hole cards' luck is left out. Over a set it is exactly zero, since every bot gets every hand with the same
blinds in the pot. So is the luck of any street before a variant's last own step: what a hand is worth there depends
on choices that are still to come.
"""

import struct
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from arena.cards import Card
from arena.games.core.parts import LuckMeter
from arena.games.poker.chips.pots import cut_pots
from arena.games.poker.chips.spots import BeforeBoard
from arena.games.poker.hands.bulk import Ints, as_bits, bits_of
from arena.games.poker.rules import PokerRound
from arena.games.poker.showdowns import Deals, shares, showdowns
from arena.games.poker.variant import Variant

_DEALS_AT_ONCE = 128  # few enough for the arrays to stay in the processor's cache

_POT = np.dtype([("deal", "<i4"), ("rotation", "u1"), ("street", "u1"), ("claimants", "<u2"), ("chips", "<i8")])
"""`claimants` has a bit for each seat that may win it."""
_PACK_POT = struct.Struct("<iBBHq").pack


class BoardLuck(LuckMeter):
    """It keeps plain arrays, because a match may have a great many rounds."""

    def __init__(self, variant: Variant, seats: int, rounds: int) -> None:
        self._variant, self._seats, self._rounds = variant, seats, rounds
        self._pots = bytearray()
        self._deals = array("i")  # flat rows of: deal, how many cards are left, and `most`
        self._hands, self._rests = array("q"), bytearray()
        self._kept = bytearray(rounds * seats)  # by deal. The matches of a set have the same, unless steps change them

    def watch(self, rotation: int, hand: PokerRound) -> None:
        variant = self._variant
        deal = hand.number * self._seats + (rotation if variant.has_own_steps else 0)
        pots = _contested(hand.setup.stacks, hand.spot.before_boards, variant.lucky_streets)
        for street, chips, claimants in pots:
            self._pots += _PACK_POT(deal, rotation, street, claimants, chips)
        if pots and variant.has_own_steps:
            folded = hand.spot.before_boards[variant.lucky_streets[0] - 1][1]  # their hands may be unfinished
            hands = [() if out else cards for cards, out in zip(hand.hands, folded, strict=True)]
            added = tuple([card for card in hand.board if card not in hand.undealt[: variant.set_aside]])
            self._keep(deal, hands, added, hand.undealt[: variant.set_aside] + hand.stock)
        elif pots and not self._kept[deal]:
            self._keep(deal, hand.hands, (), hand.undealt)

    def _keep(self, deal: int, hands: list[tuple[Card, ...]], added: tuple[Card, ...], rest: tuple[Card, ...]) -> None:
        self._kept[deal] = True
        self._deals.extend((deal, len(rest), len(added) + max(map(len, hands))))
        self._hands.extend(map(as_bits, (*hands, added)))
        self._rests += bytes([card.index for card in rest]).ljust(len(self._variant.deck))

    def luck(self, key: bytes) -> list[list[Sequence[float]]]:
        variant, seats = self._variant, self._seats
        luck = np.zeros((seats, self._rounds, seats))
        pots = np.frombuffer(self._pots, _POT)
        by_deal = np.argsort(pots["deal"], kind="stable")
        in_order = pots["deal"][by_deal]
        sizes = {variant.board_size(street - before) for street in variant.lucky_streets for before in (0, 1)}
        for start, numbers, deals in self._batches():
            ranked = {size: showdowns(variant, deals, size, key + f"{start} {size}".encode()) for size in sizes}
            first, last = np.searchsorted(in_order, numbers[0]), np.searchsorted(in_order, numbers[-1], "right")
            in_batch = pots[by_deal[first:last][np.isin(in_order[first:last], numbers)]]
            for street in variant.lucky_streets:
                chosen = in_batch[in_batch["street"] == street]
                number, rotation, _, claimants, chips = (chosen[name].astype(np.int64) for name in _POT.names or ())
                deal = np.searchsorted(numbers, number)
                after, before = (
                    shares(ranked[variant.board_size(one)], deal, claimants) for one in (street, street - 1)
                )
                np.add.at(luck, (rotation, number // seats), (chips * (after - before)).T)
        return [[array("d", by_round.tobytes()) for by_round in by_seat] for by_seat in luck.transpose(0, 2, 1)]

    def _batches(self) -> Iterator[tuple[int, Ints, Deals]]:
        """Groups of deals in which as many cards are left, each with a number of its own and those of its deals."""
        numbers, left, most = np.asarray(self._deals).reshape(-1, 3).T
        hands = np.asarray(self._hands).reshape(-1, self._seats + 1)
        rests = np.asarray(self._rests).reshape(-1, len(self._variant.deck))
        order, start = np.argsort(numbers), 0
        for count in sorted({*left.tolist()}):
            group = order[left[order] == count]
            for first in range(0, len(group), _DEALS_AT_ONCE):
                batch = group[first : first + _DEALS_AT_ONCE]
                rest = bits_of(rests[batch, :count].tobytes()).reshape(len(batch), -1)
                yield start, numbers[batch], Deals(hands[batch, :-1].T, hands[batch, -1], rest, most[batch].max())
                start += len(batch)


@lru_cache(maxsize=4096)
def _contested(
    start: tuple[int, ...], before_boards: tuple[BeforeBoard, ...], streets: tuple[int, ...]
) -> list[tuple[int, int, int]]:
    found = []
    for street, (stacks, folded) in enumerate(before_boards, 1):
        stakes = [before - now for before, now in zip(start, stacks, strict=True)]
        pots = cut_pots(stakes, [seat for seat, out in enumerate(folded) if not out])
        found += [(street, pot.chips, sum(1 << seat for seat in pot.seats)) for pot in pots if len(pot.seats) > 1]
    return [pot for pot in found if pot[0] in streets]
