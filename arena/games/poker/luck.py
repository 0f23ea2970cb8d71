"""The luck of the board in a cash game.

When cards come to the board, a seat's luck is each pot times the change in its share of that pot, if the hands that
are still in went to a showdown. Before the cards come that change is zero on average, whatever the bots have done.

The hole cards' luck is left out. Over a set it is exactly zero, since every bot gets every hand with the same
blinds in the pot. So is the luck of any street before a variant's last own step: what a hand is worth there depends
on choices that are still to come.
"""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.cards import Card
from arena.games.core.parts import LuckMeter
from arena.games.poker.chips.pots import cut_pots
from arena.games.poker.chips.spots import BeforeBoard
from arena.games.poker.hands.bulk import Hands, Ints, Strengths, as_bits, bits_of, one_by_one, strengths
from arena.games.poker.rules import PokerRound
from arena.games.poker.variant import Variant

BOARDS = 32  # the minimum number of board completions for each estimate of the shares

_DEALS_AT_ONCE = 128  # few enough for the arrays to stay in the processor's cache

_Floats = NDArray[np.float64]


class _Deal(NamedTuple):
    """The cards of a hand, once no step can change them. The matches of a set often have the same."""

    hands: tuple[tuple[Card, ...], ...]
    added: tuple[Card, ...]  # to the board, by the seats
    rest: tuple[Card, ...]  # all that no seat has held, the board's cards first


class BoardLuck(LuckMeter):
    def __init__(self, variant: Variant, seats: int, rounds: int) -> None:
        self._variant, self._seats, self._rounds = variant, seats, rounds
        self._deals: dict[tuple[int, int], _Deal] = {}  # by round and rotation
        self._pots: list[int] = []  # flat rows of: rotation, round, street, chips, bit mask of eligible seats

    def watch(self, rotation: int, hand: PokerRound) -> None:
        variant = self._variant
        pots = _contested(hand.setup.stacks, hand.spot.before_boards, variant.lucky_streets)
        for pot in pots:
            self._pots += (rotation, hand.number, *pot)
        if pots and variant.has_own_steps:
            folded = hand.spot.before_boards[variant.lucky_streets[0] - 1][1]  # their hands may be unfinished
            hands = tuple([() if out else cards for cards, out in zip(hand.hands, folded, strict=True)])
            added = tuple([card for card in hand.board if card not in hand.undealt[: variant.set_aside]])
            self._deals[hand.number, rotation] = _Deal(hands, added, hand.undealt[: variant.set_aside] + hand.stock)
        elif pots and (hand.number, 0) not in self._deals:
            self._deals[hand.number, 0] = _Deal(tuple(hand.hands), (), hand.undealt)

    def luck(self, key: bytes) -> list[list[list[float]]]:
        variant, seats = self._variant, self._seats
        luck = np.zeros((seats, self._rounds, seats))
        pots = np.array(self._pots, dtype=np.int64).reshape(-1, 5)
        pots = pots[np.argsort(pots[:, 1], kind="stable")]
        deal_of_pot = pots[:, 1] * seats + (pots[:, 0] if variant.has_own_steps else 0)
        sizes = {variant.board_size(street - before) for street in variant.lucky_streets for before in (0, 1)}
        for start, batch in self._batches():
            deals = _Arrays([self._deals[one] for one in batch])
            codes = [number * seats + rotation for number, rotation in batch]
            ranked = {size: self._showdowns(deals, size, key + f"{start} {size}".encode()) for size in sizes}
            in_batch = np.isin(deal_of_pot, codes)
            for street in variant.lucky_streets:
                chosen = in_batch & (pots[:, 2] == street)
                rotation, number, _, chips, claimants = pots[chosen].T
                deal = np.searchsorted(codes, deal_of_pot[chosen])
                after, before = (
                    _shares(ranked[variant.board_size(one)], deal, claimants) for one in (street, street - 1)
                )
                np.add.at(luck, (rotation, number), (chips * (after - before)).T)
        return list(luck.transpose(0, 2, 1).tolist())

    def _batches(self) -> Iterator[tuple[int, list[tuple[int, int]]]]:
        """Groups of deals in which as many cards are left, each with a number of its own."""
        start, left = 0, {one: len(deal.rest) for one, deal in self._deals.items()}
        for _, group in groupby(sorted(sorted(left), key=left.__getitem__), key=left.__getitem__):
            while batch := list(islice(group, _DEALS_AT_ONCE)):
                yield start, batch
                start += len(batch)

    def _showdowns(self, cards: "_Arrays", size: int, key: bytes) -> Strengths:
        """Each hand's strength on some completions of a board of `size` cards, by seat, deal and completion."""
        variant = self._variant
        out = variant.board_places[:size]
        # The burnt cards and the rest of the true board stay among the unseen: nobody knew which they were.
        to_come = _completions(np.delete(cards.rest, out, axis=1), len(variant.board_places) - size, key)
        boards = cards.added[:, None] + cards.rest[:, out].sum(axis=1, keepdims=True) + to_come
        if variant.tuning.bulk:
            return variant.tuning.bulk(cards.hands, boards)  # type: ignore[no-any-return]
        if variant.plain_ranking and cards.most + len(variant.board_places) <= 7:
            return strengths(cards.hands[:, :, None] + boards)
        return one_by_one(variant.strength, cards.hands, boards)


class _Arrays:
    """Some deals, with each card as its bit."""

    def __init__(self, deals: list[_Deal]) -> None:
        hands = [as_bits(hand) for deal in deals for hand in deal.hands]
        self.hands: Hands = np.array(hands, dtype=np.int64).reshape(len(deals), -1).T
        self.added: Hands = np.array([as_bits(deal.added) if deal.added else 0 for deal in deals], dtype=np.int64)
        rest = bytes([card.index for deal in deals for card in deal.rest])  # far quicker to convert than a list
        self.rest: Hands = bits_of(rest).reshape(len(deals), -1)
        self.most = max(len(deal.added) + max(map(len, deal.hands)) for deal in deals)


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


def _completions(unseen: Hands, size: int, key: bytes) -> Hands:
    """Random groups of `size` unseen cards for each deal. One shuffle is cut into as many groups as it holds."""
    deals, count = unseen.shape
    if size < 2:  # so few that all are tried
        return unseen if size else np.zeros((deals, 1), dtype=np.int64)
    groups = count // size
    shuffles = -(-BOARDS // groups)
    noise = np.frombuffer(hashlib.shake_128(key).digest(4 * deals * shuffles * count), dtype="<u4")
    order = np.sort(noise.reshape(deals, shuffles, count) >> 6 << 6 | np.arange(count, dtype=np.uint32)) & 63
    drawn = np.take_along_axis(unseen, order[:, :, : groups * size].reshape(deals, -1), axis=1)
    return np.add.reduce([drawn[:, place::size] for place in range(size)], dtype=np.int64)  # type: ignore[no-any-return]


def _shares(ranked: Strengths, deal: Ints, claimants: Ints) -> _Floats:
    """Each seat's average share of some pots, by seat and pot."""
    may_win = claimants >> np.arange(len(ranked))[:, None] & 1 > 0
    claims = ranked[:, deal] * may_win[:, :, None]
    winners = claims == claims.max(axis=0)
    return np.asarray((winners / winners.sum(axis=0)).mean(axis=2), dtype=np.float64)
