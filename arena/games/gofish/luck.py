"""The luck of the deal and of each draw.

The luck of a draw is the worth of the card, less the average worth of the cards in the stock. Nobody knows the order
of the stock, so that is zero on average, whatever the bots do and however wrong the worths are. Whether an ask hits is
never counted as luck, because its chance depends on the bots.

Every bot of a set gets every hand, so only the part of a deal's luck that all seats share is left to remove. In
`books` there is none: all 13 books go to someone.

Adjusted tallies are stored, and `arena verify` computes them again. So a change to any figure from here or from
`chances.py` is a change of format, and every machine must get the same figures: worths are whole numbers, and floats
are added one by one, since `sum` rounds differently from Python 3.12 on.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter, mul

from arena.games.core.parts import LuckMeter
from arena.games.gofish.chances import CLASSES, DEALS, Draw, DrawClass, deal_surprise, draws, stage
from arena.games.gofish.luck_weights import DEAL, LEAD, SHARED
from arena.games.gofish.rules import GoFishRound


class DrawLuck(LuckMeter):
    def __init__(self, seats: int, rounds: int) -> None:
        self._luck = [[array("d", [0]) * rounds for _ in range(seats)] for _ in range(seats)]

    def watch(self, rotation: int, finished: GoFishRound) -> None:
        for by_round, luck in zip(self._luck[rotation], round_luck(finished), strict=True):
            by_round[finished.number] = luck

    def luck(self, key: bytes) -> Sequence[Sequence[Sequence[float]]]:
        return self._luck


def round_luck(finished: GoFishRound) -> list[float]:
    """What the cards gave each seat, in books or pairs."""
    seats, rules = finished.seats, finished.options.rules
    leads, all_leads, shared = [0.0] * seats, 0.0, 0.0
    for draw in draws(finished):
        for_lead, for_all = _worths(rules, seats > 2, draw.stock, draw.hand, draw.other)
        lead = for_lead.surprise(draw)
        leads[draw.seat] += lead
        all_leads += lead
        if for_all is not None:
            shared += for_all.surprise(draw)
    dealt = _deal_luck(finished) if finished.pairs else 0.0
    # All seats pay equally for a lead, so leads add up to zero. A card matters less at a larger table.
    return [dealt + (lead - all_leads / seats + shared) / seats for lead in leads]


def _deal_luck(finished: GoFishRound) -> float:
    weights = DEAL[finished.seats]
    return sum(weights[kind] * surprise for kind, surprise in deal_surprise(finished).items()) / (100 * DEALS)


class _Worths(dict[int, int]):
    """By class: the worth of all a rank's cards in the stock. It is in hundredths, times the stage in thousandths."""

    def __init__(self, weights: dict[DrawClass, tuple[int, ...]], factors: tuple[int, ...]) -> None:
        self._weights, self._factors = weights, factors

    def __missing__(self, number: int) -> int:
        _, _, left, _ = kind = CLASSES[number]
        self[number] = worth = left and left * sum(map(mul, self._weights[kind], self._factors))
        return worth

    def surprise(self, draw: Draw) -> float:
        card = self[draw.drawn] // CLASSES[draw.drawn][2]
        return (draw.stock * card - sum(itemgetter(*draw.classes)(self))) / (100_000 * draw.stock)


@lru_cache(maxsize=8192)
def _worths(rules: str, many_seats: bool, stock: int, hand: int, other: int) -> tuple[_Worths, _Worths | None]:
    """For the drawer's lead, and for what all seats share."""
    factors, key = stage(rules == "pairs", stock, hand, other), (rules, many_seats)
    return _Worths(LEAD[key], factors), _Worths(SHARED[key], factors) if key in SHARED else None
