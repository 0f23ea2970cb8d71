"""What PokerStars calls a hand at the showdown."""

from arena.cards import Rank
from arena.games.poker.hands.evaluator import Category

_WORDS = {int(rank): (str(rank).title(), rank.plural.title()) for rank in Rank} | {2: ("Deuce", "Deuces")}
_PHRASES = {
    Category.HIGH_CARD: "high card {0[0]}",
    Category.PAIR: "a pair of {0[1]}",
    Category.TWO_PAIR: "two pair, {0[1]} and {2[1]}",
    Category.THREE_OF_A_KIND: "three of a kind, {0[1]}",
    Category.STRAIGHT: "a straight, {4[0]} to {0[0]}",
    Category.FLUSH: "a flush, {0[0]} high",
    Category.FULL_HOUSE: "a full house, {0[1]} full of {3[1]}",
    Category.FOUR_OF_A_KIND: "four of a kind, {0[1]}",
    Category.STRAIGHT_FLUSH: "a straight flush, {4[0]} to {0[0]}",
    Category.ROYAL_FLUSH: "a Royal Flush",
}


def hand_name(strength: int) -> str:
    """`strength` is the category, then five ranks of four bits each."""
    ranks = [_WORDS[strength >> shift & 15] for shift in (16, 12, 8, 4, 0)]
    return _PHRASES[Category(strength >> 20)].format(*ranks)
