import random
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

from arena.cards import ALL_CARDS
from arena.games.poker.hands.bulk import as_bits, strengths
from arena.games.poker.hands.evaluator import strength


def require_the_referees_strengths(hands):
    assert strengths(np.array(list(map(as_bits, hands)))).tolist() == list(map(strength, hands))


@pytest.mark.parametrize("size", [5, 6, 7])
def test_every_group_of_ranks(size):
    groups = [ranks for ranks in combinations_with_replacement(range(13), size) if max(map(ranks.count, ranks)) < 5]
    require_the_referees_strengths([[ALL_CARDS[4 * rank + n % 4] for n, rank in enumerate(ranks)] for ranks in groups])


@pytest.mark.parametrize("size", [5, 6, 7])
def test_every_flush(size):
    rng, suit = random.Random(size), ALL_CARDS[size % 4 :: 4]
    others = [card for card in ALL_CARDS if card not in suit]
    require_the_referees_strengths([[*cards, *rng.sample(others, 7 - size)] for cards in combinations(suit, size)])
