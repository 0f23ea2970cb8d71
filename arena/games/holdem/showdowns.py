"""One hand's showdowns on many deals at once, for `equity`."""

import random
from math import comb

import numpy as np

from arena.cards import Card
from arena.games.poker.hands.bulk import as_bits, bits_of, first_seat_wins, strengths
from arena.games.poker.hands.deals import POT, deals, unseen_cards


def against_random(
    hand: tuple[Card, ...], board: tuple[Card, ...], opponents: int, samples: int, rng: random.Random
) -> float:
    unseen, to_come = unseen_cards(hand + board), 5 - len(board)
    own, common, size, won = as_bits(hand), as_bits(board), to_come + 2 * opponents, 0
    if size == 2 and samples >= comb(len(unseen), 2):
        first, second = np.triu_indices(len(unseen), 1)
        theirs = bits_of(unseen)[first] | bits_of(unseen)[second]
        return first_seat_wins(strengths(np.stack([np.full_like(theirs, own), theirs]) | common)) / (POT * len(first))
    for dealt in deals(unseen, size, samples, rng):
        cards = bits_of(dealt).reshape(size, -1)
        hands = np.empty((1 + opponents, cards.shape[1]), np.int64)
        hands[0] = own
        np.add(cards[to_come::2], cards[to_come + 1 :: 2], out=hands[1:])
        hands += np.add.reduce(cards[:to_come], initial=common)
        won += first_seat_wins(strengths(hands))
    return won / (POT * samples)
