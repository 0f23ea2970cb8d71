"""Ranks and their confidence intervals."""

import math

import numpy as np

from arena.ratings.model import Flags, Floats, Ints
from arena.ratings.pairs import closure
from arena.ratings.student import Z95

Ranges = tuple[Ints, Ints]  # by bot: the best and the worst rank

_CLEAR = 1.96 + 0.84  # a gap of this many standard errors passes a 95% test with 80% power


def relative(covariance: Floats, rated: Flags) -> Floats:
    """The covariance after subtracting the mean of the rated bots. Only differences in skill can be measured."""
    share = rated / max(1, rated.sum())
    rows = covariance @ share
    return np.asarray(covariance - rows[:, None] - rows[None, :] + rows @ share, dtype=np.float64)


def ranks(values: Floats) -> Ints:
    """1 for the greatest. Equal values share a rank."""
    return (len(values) + 1 - np.searchsorted(np.sort(values), values, side="right")).astype(np.int64)


def lowered(values: Floats, last: Flags | bool) -> Floats:
    """The values, with those of the bots that must come `last` moved below all others."""
    return np.asarray(values - last * (np.ptp(values) + 1), dtype=np.float64) if np.any(last) else values


def of_gaps(covariance: Floats) -> Floats:
    """By pair: the variance of the gap between the two."""
    own = np.diag(covariance)
    return np.asarray(np.maximum(own[:, None] + own - 2 * covariance, 0), dtype=np.float64)


def beyond_chance(values: Floats, margins: Floats, known: Flags, last: Flags | bool = False) -> Flags:
    """By pair: whether the row is above the column by more than their margin, or by a chain of such leads."""
    is_last, leads = np.broadcast_to(last, known.shape), values[:, None] - values > margins + 1e-9
    return closure(np.outer(known, known) & np.where(is_last[:, None] == is_last, leads, is_last))


def ranges_from(above: Flags, known: Flags) -> Ranges:
    return 1 + above.sum(axis=0), known.sum() - above.sum(axis=1)


def rank_ranges(mean: Floats, covariance: Floats, last: Flags | bool = False) -> Ranges:
    """A bot's range leaves out only those that are above or below it beyond chance.

    Draws from the joint distribution would give narrower ones, which among many near equals miss a quarter of the time.
    """
    known = np.ones(len(mean), dtype=np.bool_)
    return ranges_from(beyond_chance(mean, Z95 * np.sqrt(of_gaps(covariance)), known, last), known)


def play_needed(mean: Floats, covariance: Floats, leader: int, rivals: list[int]) -> float:
    """How many times as much play would separate the leader from its rivals (80% power), if the gaps stay."""
    gaps = mean[leader] - mean[rivals]
    if not gaps.all():
        return math.inf
    variances = covariance[leader, leader] + np.diag(covariance)[rivals] - 2 * covariance[leader, rivals]
    return float((_CLEAR**2 * variances / gaps**2).max())
