"""Importing this loads numpy and builds every table that `equity`, `equities` and `Range` use.

It is for a process that bots are forked from, so that they inherit the tables. It changes no answer.
"""

from arena.cards import ALL_CARDS
from arena.games import holdem, omaha

# Real questions, because Python and numpy too have work that they do only on the first calls.
for _size in range(6):
    _board = ALL_CARDS[4::9][:_size]
    for _opponents in (1, 2):
        holdem.equity(ALL_CARDS[:2], _board, _opponents)
        holdem.equity(ALL_CARDS[:2], _board, _opponents, samples=10, against=holdem.Range.top(0.5))
        omaha.equity(ALL_CARDS[:4], _board, _opponents, samples=10)
    holdem.equities(_board, samples=1)["AKs"]
