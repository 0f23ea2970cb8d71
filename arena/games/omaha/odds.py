"""An Omaha hand's chances against unknown hands."""

import random
from collections.abc import Iterable
from itertools import combinations
from math import comb

from arena.cards import Card
from arena.games.poker.hands.deals import AT_ONCE, POT, check_question, deals, rng_for, unseen_cards


def equity(
    hand: Iterable[Card],
    board: Iterable[Card] = (),
    opponents: int = 1,
    samples: int = 1000,
    rng: random.Random | None = None,
) -> float:
    """The share of the pot, from 0 to 1, that four cards take on average at a showdown against random hands.

    A tie counts as its share. The standard error is at most 0.5 / sqrt(samples). With no `rng`, the same question
    always gets the same answer.
    """
    import arena.games.omaha.bulk as bulk  # it needs numpy, which a bot's process should not have to import

    own, common = tuple(hand), tuple(board)
    check_question(4, own, common, opponents, samples)
    if not opponents:
        return 1.0
    unseen, size = unseen_cards(own + common), 5 - len(common) + 4 * opponents
    if size == 4 and samples >= comb(len(unseen), 4):
        every = list(combinations(unseen, 4))
        parts = (zip(*every[start : start + AT_ONCE], strict=True) for start in range(0, len(every), AT_ONCE))
        dealt: Iterable[bytes] = (b"".join(map(bytes, part)) for part in parts)
        samples = len(every)
    else:
        dealt = deals(unseen, size, samples, rng or rng_for(own, common))
    return sum([bulk.won(own, common, opponents, some) for some in dealt]) / (POT * int(samples))
