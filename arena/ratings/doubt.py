"""Which of the top places are known, at a look that may be one of many."""

import math
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.ratings.estimates import Estimate, payoffs, ratings
from arena.ratings.evidence import Evidence, divided
from arena.ratings.model import SPREAD, Flags, Floats, Ints, cdf, pdf
from arena.ratings.noise import BAD_SET, ODD_SET, RARE_EVENTS, Variance, shows_luck
from arena.ratings.pairs import closure
from arena.ratings.ranks import lowered, ranks
from arena.ratings.runoff import runoff
from arena.ratings.student import Z95, widened

ERROR_RATE = 0.05
LEVEL = 0.025
"""A gap of this many standard deviations of one result is one point of win rate. A smaller one counts as none."""

_PATIENCE = 4  # the first look spends a fifth of the error rate, the first four half, and all of them the whole


class Noise(NamedTuple):
    covariance: Floats
    freedom: Floats  # by bot
    fall: Floats  # by bot: more variance, that can only lower it

    def widened(self, z: float) -> Floats:
        """The covariance, with each bot's standard error replaced by its margin at `z`."""
        factor = widened(z, self.freedom)
        return self.covariance * np.outer(factor, factor)


class Strengths(NamedTuple):
    """An estimate as a look sees it. All by bot; `noise` is None if there are too few sets to tell."""

    known: Flags
    value: Floats
    score: Floats  # in the order of `value`, on the scale on which bots are compared
    noise: Noise | None  # of `score`
    level: Floats  # the gap in `score` that counts as none


class Doubt(NamedTuple):
    """Arrays are by bot. A bot with no result has rank 0."""

    rank: Ints
    ranges: tuple[Ints, Ints] | None  # the best and the worst rank; None if there are too few sets to tell
    open: Flags  # by pair: the order of the two is needed for a top place, and is not known
    level: Flags  # by pair: it is needed, but the two are known to be too close for that to matter
    variance: Floats | None  # of its estimate; None if that does not say where play would help


def z_at(look: int, claims: int = 1) -> float:
    """How many standard errors make each of `claims` statements safe, at this look and at every other."""
    share = _PATIENCE / ((look + _PATIENCE - 1) * (look + _PATIENCE))
    return NormalDist().inv_cdf(1 - ERROR_RATE * share / claims / 2)


def widening_at(look: int) -> float:
    """For the intervals that are shown. Looks share most of their sets, and few of them end on any one estimate."""
    return NormalDist().inv_cdf(1 - ERROR_RATE / math.sqrt(look) / 2) / Z95


def with_an_odd_set(evidence: Evidence, paid: Estimate) -> Estimate:
    """For the payoffs that are shown. Play may end before a bot's sets have shown the luck that its deals overlook."""
    odd = np.full(evidence.bots, ODD_SET**2 * _variance_of_a_set(evidence, paid.measured))
    return paid._replace(covariance=paid.covariance + np.diag(divided(odd, evidence.even_sets**2)))


def by_rating(evidence: Evidence, rated: Estimate | None = None) -> Strengths:
    """Bots are compared by their expected share of wins against the field.

    That has the order of the ratings, but stays finite for a bot that wins or loses everything. `rated` saves
    fitting them again.
    """
    rated = rated or ratings(evidence)
    leads, field = (rated.value[:, None] - rated.value) / SPREAD, rated.known / max(1, rated.known.sum())
    score, slopes = cdf(leads) @ field, pdf(leads) * field / SPREAD
    slope = np.maximum(slopes.sum(axis=1), 1e-12)
    change = np.diag(slope) - slopes
    noise = _with_unseen(evidence, change @ rated.measured @ change.T, rated.freedom, np.zeros(evidence.bots))
    noise = noise._replace(fall=RARE_EVENTS * divided(_shares_of_pairs(evidence), evidence.even_sets) ** 2)
    return Strengths(rated.known, rated.value, score, noise if shows_luck(evidence) else None, LEVEL * SPREAD * slope)


def by_payoff(evidence: Evidence, opponents: Floats) -> Strengths:
    """The deals of a set are no ground for ending the play: they overlook what moves a whole set."""
    paid = payoffs(evidence, opponents, trust_deals=False)
    length = evidence.mean(np.broadcast_to(evidence.rounds[:, None], evidence.totals.shape))
    swing = divided(np.full(evidence.bots, evidence.rare_swing), length)
    noise = _with_unseen(evidence, paid.measured, paid.freedom, swing)
    results = max(1.0, evidence.outcomes.sum(axis=2).max(axis=1).mean())
    level = np.full(evidence.bots, LEVEL * math.sqrt(_variance_of_a_set(evidence, noise.covariance) * results))
    return Strengths(paid.known, paid.value, paid.value, noise if shows_luck(evidence) else None, level)


def among_strengths(found: Strengths, places: int, look: int, twins: Flags, last: Flags | bool = False) -> Doubt:
    """`twins` are the pairs that are the same bot. The bots in `last` are below all others, whatever their results."""
    known = found.known
    pairs = np.outer(known, known) & ~np.eye(len(known), dtype=np.bool_)
    rank = np.zeros(len(known), dtype=np.int64)
    rank[known] = ranks(lowered(np.round(found.value, 7), last)[known])
    if found.noise is None:
        everyone = ~np.eye(len(known), dtype=np.bool_)
        return Doubt(rank, None, everyone, everyone & False, None)

    z = _z(look, places, int(known.sum()))
    covariance, fall = found.noise.widened(z), z**2 * found.noise.fall
    own = np.diag(covariance)
    gaps, spread = found.score[:, None] - found.score, np.maximum(own[:, None] + own - 2 * covariance, 0)
    margins = np.sqrt(spread + fall[:, None])
    is_last = np.broadcast_to(last, known.shape)
    above = closure(pairs & np.where(is_last[:, None] == is_last, ~twins & (gaps > margins + 1e-9), is_last))
    best, worst = 1 + above.sum(axis=0), known.sum() - above.sum(axis=1)
    needed = pairs & ~above & ~above.T & np.outer(best <= places, best <= places)
    close = margins * z_at(look) / z - gaps <= np.minimum.outer(found.level, found.level) + 1e-9
    level = needed & (twins | (close & close.T))
    return Doubt(rank, (best, worst), needed & ~level, level, own + fall * (gaps * needed > 0).any(axis=1))


def in_a_runoff(evidence: Evidence, places: int, look: int, twins: Flags) -> Doubt:
    rank, ranges = runoff(evidence, _z(look, places, evidence.bots))
    others = ~np.eye(evidence.bots, dtype=np.bool_)
    if ranges is None:
        return Doubt(rank, None, others, others & False, None)
    best, worst = ranges
    overlap = np.maximum.outer(best, best) <= np.minimum(np.minimum.outer(worst, worst), places)
    unsure = (best <= places) & (best < worst)
    needed = others & (overlap & np.outer(unsure, unsure))
    # A range can be wide because of many bots that each reach into it too rarely to show.
    needed |= np.diag(unsure & ~needed.any(axis=1))
    return Doubt(rank, ranges, needed & ~twins, needed & twins, None)


def _z(look: int, places: int, bots: int) -> float:
    return z_at(look, max(1, min(places, bots - 1)))


def _with_unseen(evidence: Evidence, covariance: Floats, freedom: Floats, swing: Floats) -> Noise:
    """Add what has not happened yet to what was measured."""
    one_set = divided(np.ones(evidence.bots), evidence.even_sets**2)
    usual, measured = _variance_of_a_set(evidence, covariance) * one_set, np.abs(np.diag(covariance))
    unseen = ODD_SET**2 * usual + RARE_EVENTS * swing**2 * one_set
    # With a few bots, `usual` is itself an estimate from few sets.
    doubt = measured**2 / freedom + (ODD_SET**2 * usual) ** 2 / max(1, len(evidence.table) - evidence.bots + 1)
    freedom = Variance(measured + unseen, doubt).freedom
    return Noise(covariance + np.diag(unseen), freedom, RARE_EVENTS * BAD_SET**2 * usual)


def _variance_of_a_set(evidence: Evidence, covariance: Floats) -> float:
    return float(np.abs(np.diag(covariance)) @ evidence.even_sets / max(1, int(np.count_nonzero(evidence.even_sets))))


def _shares_of_pairs(evidence: Evidence) -> Floats:
    """By bot: its share of the comparisons with each other bot at its tables. A draw counts half."""
    won, met = np.zeros(evidence.totals.shape), np.zeros(evidence.totals.shape)
    for pair, (first, second) in enumerate(combinations(range(evidence.seats), 2)):
        wins, draws, losses = evidence.outcomes[:, pair].T
        won[:, first] += wins + draws / 2
        won[:, second] += losses + draws / 2
        met[:, [first, second]] += (wins + draws + losses)[:, None]
    return divided(evidence.mean(won), evidence.mean(met))
