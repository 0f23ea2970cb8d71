"""How the risk of a wrong verdict is shared among the looks that `settle` takes at the results."""

import math
from bisect import bisect_left
from functools import cache
from statistics import NormalDist

import numpy as np

from arena.ratings.model import cdf, pdf

ERROR_RATE = 0.05
WIDENING = 1.03  # of the intervals that are shown, since a bot stops playing sooner when luck has moved it

_PATIENCE = 4  # the first look has a fifth of the shares, and the first four have half
_OVERLAP = 1.9  # looks have most of their sets in common and so err together; the shares may add up to this


def z_at(look: int, places: int = 1) -> float:
    """How many standard errors make the top places safe, at this look and at every other.

    The order can be wrong just below each place. One more error is to put two equal bots in any order at all.
    """
    share = _OVERLAP * _PATIENCE / ((look + _PATIENCE - 1) * (look + _PATIENCE))
    return NormalDist().inv_cdf(1 - ERROR_RATE * share / (places + 1))


@cache
def z_against(rivals: int) -> float:
    """How many standard errors keep a bot in the running against the luckiest of so many equals: Dunnett's test."""
    own = np.linspace(-7, 7, 141)

    def is_safe(hundredths: int) -> bool:
        return bool(np.average(cdf(own + hundredths / 100 * math.sqrt(2)) ** rivals, weights=pdf(own)) > 1 - ERROR_RATE)

    return bisect_left(range(600), True, key=is_safe) / 100
