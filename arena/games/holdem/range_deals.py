"""Dealing opponents their hands from a range, and then the rest of the board. Cards are bits, as in `hands.bulk`.

All sums are of whole numbers, and all chance comes from `rng.random()`, so that every machine gets the same deals.
"""

import hashlib
import random
from collections.abc import Iterator
from math import comb

import numpy as np
from numpy.typing import NDArray

from arena.cards import Card
from arena.games.holdem.hands import ALL_HANDS
from arena.games.holdem.ranges import Range
from arena.games.poker.hands.bulk import BITS, Hands, Ints, as_bits, bits_of
from arena.games.poker.hands.deals import AT_ONCE, deals, unseen_cards

HIGH, LOW = np.array([[hand[place].index for hand in ALL_HANDS] for place in (0, 1)], dtype=np.int64)
"""The indexes of the two cards of each of `ALL_HANDS`."""
HAND_BITS: Hands = BITS[HIGH] | BITS[LOW]

HEAVIEST = 2.0**36
"""The largest weight, once weights are whole numbers. Those of all the deals after a flop add up within 63 bits."""

_MOST_TRIES = 16_384  # at once
_RARE = 200  # if fewer tries than one in this many fit, dealing in turn is quicker
_FRUITLESS = 16  # rounds of dealing in turn, after which there is taken to be no way
_MOST_ROUNDS = 64  # after these, the deals that were found are used again


class Dealer:
    """For what is left of a range, given the cards that are known."""

    def __init__(self, against: Range, hand: tuple[Card, ...], board: tuple[Card, ...]) -> None:
        self._against = against
        self._unseen, self._to_come = unseen_cards(hand + board), 5 - len(board)
        weights = against.weights
        self.places: Ints = ((weights > 0) & (HAND_BITS & as_bits(hand + board) == 0)).nonzero()[0]
        if not len(self.places):
            known = " ".join(map(str, hand + board))
            raise self._refusal(f"is left empty by the known cards, {known}" if against else "is empty")
        self.hands: Hands = HAND_BITS.take(self.places)
        weights = weights.take(self.places)
        self.weights: Ints = np.ceil(weights / weights.max() * HEAVIEST).astype(np.int64)

    def ways(self) -> int:
        """How many deals there are for one opponent."""
        return len(self.hands) * comb(len(self._unseen) - 2, self._to_come)

    def every_rest(self) -> Hands:
        """Every way to complete the board, whatever the opponents hold."""
        cards = bits_of(self._unseen)
        rests = cards if self._to_come else np.zeros(1, dtype=np.int64)
        for size in range(1, self._to_come):  # the groups that use only the first n cards are the first comb(n, size)
            rests = np.concatenate([rests[: comb(count, size)] | card for count, card in enumerate(cards)])
        return rests

    def deal(self, opponents: int, samples: int, rng: random.Random) -> Iterator[tuple[Hands, Hands]]:
        """Some deals at a time: the hands by opponent and deal, and the rest of each board."""
        for done in range(0, samples, AT_ONCE):
            count = min(AT_ONCE, samples - done)
            hands = self._one(count, rng) if opponents == 1 else self._several(opponents, count, rng)
            yield hands, self._rests(hands, rng)

    def _one(self, count: int, rng: random.Random) -> Hands:
        """A hand from each of `count` equal slices of the weights, which is both quicker and surer than free draws."""
        ends = self.weights.cumsum()
        points = (np.arange(count) + _uniform(count, rng)) * (int(ends[-1]) / count)
        return self.hands.take(ends.searchsorted(points.astype(np.int64), "right"), mode="clip")[None]

    def _several(self, opponents: int, count: int, rng: random.Random) -> Hands:
        """Every seat draws freely, and a deal is kept if no card is in it twice.

        To draw again only for the seat that clashed would favour the hands that block the most others.
        """
        ends, found, kept, tried = self.weights.cumsum(), [], 0, 0
        while kept < count and tried < _RARE * (kept + 10):
            tries = min(_MOST_TRIES, (count - kept + 8) * (tried + 4) // (kept + 3))
            hands, used = np.zeros((0, tries), dtype=np.int64), np.zeros(tries, dtype=np.int64)
            for _ in range(opponents):
                points = (_uniform(len(used), rng) * float(ends[-1])).astype(np.int64)
                drawn = self.hands.take(ends.searchsorted(points, "right"))
                fits = (drawn & used == 0).nonzero()[0]
                hands, used = np.concatenate([hands, drawn[None]]).take(fits, axis=1), (used | drawn).take(fits)
            found.append(hands)
            kept, tried = kept + len(used), tried + tries
        if kept < count:
            found.append(self._rare(opponents, count - kept, rng))
        return np.concatenate(found, axis=1)[:, :count]

    def _rare(self, opponents: int, count: int, rng: random.Random) -> Hands:
        """For when free draws seldom fit. Dealing in turn favours the deals that leave the later seats little to draw
        from, so each is kept in proportion to what it left them."""
        hands, scores, most = np.zeros((opponents, 0), dtype=np.int64), np.zeros(0), 0.0
        for rounds in range(1, _MOST_ROUNDS + 1):
            more, left = self._in_turn(opponents, rng)
            most = max(most, left.max())
            scores = np.concatenate([scores, left / (1 - _uniform(len(left), rng))])
            hands, scores = np.concatenate([hands, more], axis=1)[:, scores >= most], scores[scores >= most]
            if len(scores) >= count if most else rounds == _FRUITLESS:
                break
        if not most:
            raise self._refusal(f"is too narrow: the known cards leave no way to deal it to {opponents} opponents")
        return hands.take(np.arange(count) % len(scores), axis=1)

    def _in_turn(self, opponents: int, rng: random.Random) -> tuple[Hands, NDArray[np.float64]]:
        """Each seat draws from the hands that still fit. Also gives, by deal, the product of what each had left."""
        hands, used = np.zeros((opponents, AT_ONCE), dtype=np.int64), np.zeros(AT_ONCE, dtype=np.int64)
        left = np.ones(AT_ONCE)
        for seat in range(opponents):
            ends = ((used[:, None] & self.hands == 0) * self.weights).cumsum(axis=1)
            points = (_uniform(AT_ONCE, rng) * ends[:, -1]).astype(np.int64)
            hands[seat] = self.hands.take((ends <= points[:, None]).sum(axis=1), mode="clip")
            used |= hands[seat]
            left *= ends[:, -1] / HEAVIEST
        return hands, left

    def _rests(self, hands: Hands, rng: random.Random) -> Hands:
        """The first cards of a shuffle that no opponent holds."""
        (opponents, count), to_come = hands.shape, self._to_come
        if not to_come:
            return np.zeros(count, dtype=np.int64)
        (dealt,) = deals(self._unseen, to_come + 2 * opponents, count, rng)
        cards, used = bits_of(dealt).reshape(-1, count), np.add.reduce(hands)
        cards &= ~used
        rests: Hands = np.add.reduce(cards[:to_come])
        lacking = (cards[:to_come] == 0).sum(axis=0)
        for spare in cards[to_come:]:
            taken = spare * (lacking > 0)
            rests |= taken
            lacking -= taken > 0
        return rests

    def _refusal(self, problem: str) -> ValueError:
        text = str(self._against)
        shown = text if len(text) <= 60 else f"{text[:60].rpartition(',')[0]}, ..."
        return ValueError(f"the range {shown!r} {problem}")


def _uniform(count: int, rng: random.Random) -> NDArray[np.float64]:
    """Numbers from 0 up to 1. Those of numpy's own generators may change with its version."""
    key = int(rng.random() * 2**53).to_bytes(8, "little")
    return np.frombuffer(hashlib.shake_128(key).digest(4 * count), "<u4").astype(np.float64) * 2.0**-32
