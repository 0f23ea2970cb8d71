"""Random deals of the unseen cards, for `equity`. A card is its `Card.index`, as a byte.

To draw each card takes far longer than to rank the hands. So one shuffle serves a thousand deals, each of which takes
its cards from fixed places in the deck. The shuffle alone makes every deal fair and all calls independent. The places
only decide how much the deals of one call are alike, and they are as unlike as independent deals, or more.

Only `rng.random()` is used, because Python keeps its numbers the same from version to version.
"""

import math
import random
from collections.abc import Iterable, Iterator
from functools import cache
from numbers import Integral

from arena.cards import Card
from arena.games.poker.hands.evaluator import distinct_cards

POT = math.lcm(*range(1, 24))
"""A pot that any number of seats can split. Whole numbers add up to the same in any order, and on any machine."""
AT_ONCE = 1024
"""The most deals from one shuffle."""

_DECK = bytes(range(52))
_BLOCKS = 24  # enough for AT_ONCE deals from the fewest unseen cards, which are Omaha's 43
_WHOLE = (int, Integral)  # the first is quick to test, and the second takes numpy's too


def check_question(size: int, hand: tuple[Card, ...], board: tuple[Card, ...], opponents: int, samples: int) -> None:
    """Check the arguments of `equity`, in a game whose hands have `size` cards."""
    distinct_cards(hand + board)
    if len(hand) != size or len(board) > 5:
        raise ValueError(
            f"equity needs a hand of {size} cards and a board of up to 5, not {len(hand)} and {len(board)}"
        )
    most = (len(_DECK) - 5) // size - 1
    if not (isinstance(opponents, _WHOLE) and isinstance(samples, _WHOLE)):
        hint = "; give a range as `against=`" if size == 2 and isinstance(opponents, Iterable) else ""
        raise TypeError(f"equity needs whole numbers for `opponents` and `samples`{hint}")
    if not 0 <= opponents <= most or samples < 1:
        raise ValueError(f"equity needs 0 to {most} opponents, and at least 1 sample")


def unseen_cards(known: tuple[Card, ...]) -> bytes:
    return _DECK.translate(None, bytes([card.index for card in known]))


def rng_for(hand: tuple[Card, ...], board: tuple[Card, ...]) -> random.Random:
    """For a caller that gave none. Other cards get other numbers, so their errors do not add up."""
    return random.Random(sum([1 << card.index for card in hand] + [1 << 52 + card.index for card in board]))


def deals(unseen: bytes, size: int, samples: int, rng: random.Random) -> Iterator[bytes]:
    """`samples` deals of `size` cards, some at a time: the first card of each deal, then the second, and so on."""
    columns = places(len(unseen))[:size]
    for done in range(0, samples, AT_ONCE):
        start = len(unseen) * int(_BLOCKS * rng.random())
        end = start + min(AT_ONCE, samples - done)
        yield b"".join([column[start:end] for column in columns]).translate(_shuffled(unseen, rng).ljust(256))


@cache
def places(count: int) -> tuple[bytes, ...]:
    """For a deck of `count` cards, where each deal takes its first card, its second, and so on.

    A block of deals lays the places in a ring, and turns it by one for each deal. So in a block each card comes first
    once, second once, and so on, which removes the luck of how often a card is drawn.
    """
    rng, blocks = random.Random(count), []
    for _ in range(_BLOCKS):
        ring = _shuffled(_DECK[:count], rng) * 2
        blocks.append([ring[start : start + count] for start in _shuffled(_DECK[:count], rng)])
    return tuple([b"".join(column) * 2 for column in zip(*blocks, strict=True)])  # twice, so any block can be first


def _shuffled(cards: bytes, rng: random.Random) -> bytes:
    uniform = rng.random
    return bytes(sorted(cards, key=lambda _: uniform()))
