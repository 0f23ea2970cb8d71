"""A hand's chances against unknown hands. This module loads numpy only when a question needs it."""

import math
import random
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress
from operator import index
from typing import TYPE_CHECKING, Any

from arena.cards import ALL_CARDS, Card
from arena.games.holdem.hands import ALL_HANDS, Hand
from arena.games.holdem.ranges import Against, as_range, places_named
from arena.games.poker.hands.deals import POT, check_question, deals, rng_for, unseen_cards
from arena.games.poker.hands.evaluator import FLUSH_BITS, KEYS, NO_CARDS, UNSUITED, distinct_cards, flush_strength

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_FEW = 100  # a whole match of questions with so few samples takes about as long as loading numpy does


def equity(
    hand: Iterable[Card],
    board: Iterable[Card] = (),
    opponents: int = 1,
    samples: int = 1000,
    rng: random.Random | None = None,
    against: Against | None = None,
) -> float:
    """The share of the pot, from 0 to 1, that `hand` takes on average at a showdown. A tie counts as its share.

    Each opponent holds a hand from `against`, which is a `Range`, its text, or two cards; by default, any hand.
    The standard error is at most 0.5 / sqrt(samples). Against one opponent, the answer is exact if there are no more
    possible deals than samples. With no `rng`, the same question always gets the same answer.
    """
    own, common = tuple(hand), tuple(board)
    check_question(2, own, common, opponents, samples)
    theirs = None if against is None else as_range(against)
    rng, opponents, samples = rng or rng_for(own, common), int(opponents), int(samples)
    if not opponents:
        return 1.0
    if theirs is None and samples <= _FEW and "numpy" not in sys.modules:
        return _without_numpy(own, common, opponents, samples, rng)
    import arena.games.holdem.showdowns as showdowns

    if theirs is None:
        return showdowns.against_random(own, common, opponents, samples, rng)
    return showdowns.against_range(own, common, opponents, samples, rng, theirs)


def equities(
    board: Iterable[Card] = (), against: Against | None = None, *, samples: int = 1000, rng: random.Random | None = None
) -> "Equities":
    """The `equity` of every hand against one opponent.

    It is exact on the turn and the river. Before them, each hand's standard error is at most 0.5 / sqrt(samples).
    """
    import arena.games.holdem.every_hand as every_hand

    common = distinct_cards(board)
    if len(common) > 5:
        raise ValueError(f"equities needs a board of up to 5 cards, not {len(common)}")
    if index(samples) < 1:
        raise ValueError("equities needs at least 1 sample")
    theirs = as_range("any" if against is None else against)
    return Equities(every_hand.equities(common, theirs, int(samples), rng or rng_for((), common)))


class Equities(Mapping[Hand, float]):
    """Look up two cards in either order, or text: `AhKh`, or `AKs` for the mean of such hands.

    A hand is left out if it shares a card with the board, or with every hand that the opponent may hold.
    """

    def __init__(self, array: "NDArray[np.float64]") -> None:
        self.array = array
        """The equity of each of `ALL_HANDS`, with `nan` for those that are left out."""

    def __getitem__(self, hand: Iterable[Card] | str) -> float:
        found = [value for value in map(self.array.item, places_named(hand)) if not math.isnan(value)]
        if not found:
            raise KeyError(f"{hand} cannot be held: the board or the opponent has one of its cards")
        return math.fsum(found) / len(found)

    def __iter__(self) -> Iterator[Hand]:
        return compress(ALL_HANDS, (self.array >= 0).tolist())

    def __len__(self) -> int:
        return int((self.array >= 0).sum())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> "NDArray[Any]":
        return self.array.astype(dtype or self.array.dtype, copy=bool(copy))

    def __repr__(self) -> str:
        return f"<Equities of {len(self):,} hands>"


def _without_numpy(
    hand: tuple[Card, ...], board: tuple[Card, ...], opponents: int, samples: int, rng: random.Random
) -> float:
    """Exactly what `showdowns.against_random` gives, one deal at a time."""
    to_come = 5 - len(board)
    size = to_come + 2 * opponents
    (dealt,) = deals(unseen_cards(hand + board), size, samples, rng)
    board_key = NO_CARDS + sum([KEYS[card.index] for card in board])
    hand_key = KEYS[hand[0].index] + KEYS[hand[1].index]
    seats, won = range(to_come, size, 2), 0
    for number in range(samples):
        deal, table = dealt[number::samples], board_key
        rest = deal[:to_come]
        for card in rest:
            table += KEYS[card]
        key = table + hand_key
        mine = _flush(key, hand + board, rest) if key & FLUSH_BITS else UNSUITED[key >> 16]
        sharing = 1
        for seat in seats:
            key = table + KEYS[deal[seat]] + KEYS[deal[seat + 1]]
            theirs = _flush(key, board, rest + deal[seat : seat + 2]) if key & FLUSH_BITS else UNSUITED[key >> 16]
            if theirs > mine:
                break
            sharing += theirs == mine
        else:
            won += POT // sharing
    return won / (POT * samples)


def _flush(key: int, known: tuple[Card, ...], dealt: bytes) -> int:
    return flush_strength(key, [*known, *map(ALL_CARDS.__getitem__, dealt)])
