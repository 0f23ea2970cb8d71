"""Ranking Omaha hands: exactly two of the four hole cards, with exactly three cards of the board."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from arena.cards import Card
from arena.games.poker.hands.evaluator import KEYS, SUITED, UNSUITED, Evaluation, distinct_cards
from arena.games.poker.hands.evaluator import evaluate as evaluate_five
from arena.games.poker.hands.evaluator import strength as strength_of_five

_RANK_KEYS = tuple(key >> 16 for key in KEYS)


def evaluate(hand: Iterable[Card], board: Iterable[Card]) -> Evaluation:
    """Rank the best five cards that two of `hand` make with three of `board`."""
    own, common = tuple(hand), tuple(board)
    distinct_cards(own + common)
    if len(own) != 4 or not 3 <= len(common) <= 5:
        raise ValueError(f"evaluate needs a hand of 4 cards and a board of 3 to 5, not {len(own)} and {len(common)}")
    best = strength(own, common)
    fives = (two + three for two in combinations(own, 2) for three in combinations(common, 3))
    return evaluate_five(next(five for five in fives if strength_of_five(five) == best))


def strength(hand: Sequence[Card], board: Sequence[Card]) -> int:
    """`evaluate(hand, board).strength` with no checks."""
    triples = {a + b + c for a, b, c in combinations([_RANK_KEYS[card.index] for card in board], 3)}
    pairs = [a + b for a, b in combinations([_RANK_KEYS[card.index] for card in hand], 2)]
    values = [UNSUITED[pair + triple] for pair in pairs for triple in triples]
    suit = sorted([card.suit for card in board])[len(board) // 2]  # three or more of one suit must cover the middle
    if suited := [a + b + c for a, b, c in combinations([1 << card.rank for card in board if card.suit is suit], 3)]:
        for a, b in combinations([1 << card.rank for card in hand if card.suit is suit], 2):
            values += [SUITED[a + b + triple] for triple in suited]
    return max(values)
