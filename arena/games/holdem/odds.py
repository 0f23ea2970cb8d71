"""A hand's chances against unknown hands. This module loads numpy only when a question needs it."""

import random
import sys
from collections.abc import Iterable

from arena.cards import ALL_CARDS, Card
from arena.games.poker.hands.deals import POT, check_question, deals, rng_for, unseen_cards
from arena.games.poker.hands.evaluator import FLUSH_BITS, KEYS, NO_CARDS, UNSUITED, flush_strength

_FEW = 100  # a whole match of questions with so few samples takes about as long as loading numpy does


def equity(
    hand: Iterable[Card],
    board: Iterable[Card] = (),
    opponents: int = 1,
    samples: int = 1000,
    rng: random.Random | None = None,
) -> float:
    """The share of the pot, from 0 to 1, that `hand` takes on average at a showdown against random hands.

    A tie counts as its share. The standard error is at most 0.5 / sqrt(samples), and on the river against one
    opponent the answer is exact from 990 samples. With no `rng`, the same question always gets the same answer.
    """
    own, common = tuple(hand), tuple(board)
    check_question(2, own, common, opponents, samples)
    rng, samples = rng or rng_for(own, common), int(samples)
    if not opponents:
        return 1.0
    if samples <= _FEW and "numpy" not in sys.modules:
        return _without_numpy(own, common, opponents, samples, rng)
    import arena.games.holdem.showdowns as showdowns

    return showdowns.against_random(own, common, opponents, samples, rng)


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
