"""One hand's showdowns on many deals at once, for `equity`."""

import random
from math import comb
from operator import mul

import numpy as np

from arena.cards import Card
from arena.games.holdem.range_deals import HAND_BITS, Dealer
from arena.games.holdem.ranges import Range
from arena.games.poker.hands.bulk import Hands, as_bits, bits_of, first_seat_wins, strengths
from arena.games.poker.hands.deals import POT, deals, unseen_cards

_HANDS_AT_ONCE = 8192  # few enough for the arrays to stay in the processor's cache


def against_random(
    hand: tuple[Card, ...], board: tuple[Card, ...], opponents: int, samples: int, rng: random.Random
) -> float:
    unseen, to_come = unseen_cards(hand + board), 5 - len(board)
    own, common, size, won = as_bits(hand), as_bits(board), to_come + 2 * opponents, 0
    if size == 2 and samples >= comb(len(unseen), 2):
        theirs = HAND_BITS[HAND_BITS & (own | common) == 0]
        return _won(own, theirs[None], common) / (POT * len(theirs))
    for dealt in deals(unseen, size, samples, rng):
        cards = bits_of(dealt).reshape(size, -1)
        hands = np.empty((1 + opponents, cards.shape[1]), np.int64)
        hands[0] = own
        np.add(cards[to_come::2], cards[to_come + 1 :: 2], out=hands[1:])
        hands += np.add.reduce(cards[:to_come], initial=common)
        won += first_seat_wins(strengths(hands))
    return won / (POT * samples)


def against_range(
    hand: tuple[Card, ...], board: tuple[Card, ...], opponents: int, samples: int, rng: random.Random, against: Range
) -> float:
    dealer, own, common = Dealer(against, hand, board), as_bits(hand), as_bits(board)
    if opponents == 1 and (len(board) == 5 or samples >= dealer.ways()):
        return _exact(own, common, dealer)
    won = sum([_won(own, hands, rests | common) for hands, rests in dealer.deal(opponents, samples, rng)])
    return won / (POT * samples)


def _won(own: int, theirs: Hands, boards: Hands | int) -> int:
    hands = np.empty((1 + len(theirs), theirs.shape[1]), np.int64)
    hands[0], hands[1:] = own, theirs
    hands |= boards
    return first_seat_wins(strengths(hands))


def _exact(own: int, common: int, dealer: Dealer) -> float:
    rests, theirs = dealer.every_rest(), dealer.hands[:, None]
    hands, halves = np.concatenate([np.array([[own]], np.int64), theirs]) | common, np.zeros(len(theirs), np.int64)
    step = _HANDS_AT_ONCE // len(hands)
    for start in range(0, len(rests), step):
        some = rests[start : start + step]
        ranked = strengths(hands | some)
        halves += ((np.sign(ranked[0] - ranked[1:]) + 1) * (theirs & some == 0)).sum(axis=1)
    boards = dealer.ways() // len(theirs)
    won: int = sum(map(mul, halves.tolist(), dealer.weights.tolist()))  # it may not fit in 64 bits
    return won / (2 * boards * int(dealer.weights.sum()))
