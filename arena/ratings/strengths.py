"""Ratings and payoffs as a look sees them: with an allowance for what has not happened yet."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.ratings.estimates import Estimate, payoffs, ratings
from arena.ratings.evidence import Evidence, divided
from arena.ratings.model import SPREAD, Flags, Floats, cdf, pdf
from arena.ratings.noise import RARE_EVENTS, Variance, shows_luck, with_variances, zero_sum
from arena.ratings.student import widened
from arena.ratings.table_noise import TableNoise, of_payoffs, of_results

LEVEL = 0.025
"""A gap of this many standard deviations of one result is one point of win rate. A smaller one counts as none."""

_BAD_SET = 3  # a set that is lost whole is at least this many standard deviations below the usual


class Noise(NamedTuple):
    covariance: Floats
    freedom: Floats  # by bot
    fall: Floats  # by bot: more variance, that can only lower it, for a set that is lost whole as by a forfeit

    def widened(self, z: float) -> Floats:
        """The covariance, with each bot's standard error replaced by its margin at `z`."""
        factor = widened(z, self.freedom)
        return self.covariance * np.outer(factor, factor)


class Strengths(NamedTuple):
    """Arrays are by bot. `noise` is None if there are too few sets to tell."""

    known: Flags
    value: Floats
    score: Floats  # in the order of `value`, on the scale on which bots are compared
    noise: Noise | None  # of `score`
    level: Floats  # the gap in `score` that counts as none
    sets: Floats
    of_tables: TableNoise

    def after(self, play: float, bots: Flags) -> "Strengths":
        """What to expect after so many times the play for these bots. The part of their gaps that is luck shrinks."""
        assert self.noise
        covariance, scores, scale = self.noise.covariance, self.score[bots], np.where(bots, 1 / play, 1)
        among = covariance[np.ix_(bots, bots)]
        luck = (np.diag(among).mean() - among.mean()) * len(scores) / max(1, len(scores) - 1)
        by_luck = min(1.0, luck / max(float(scores.var(ddof=len(scores) > 1)), 1e-300))
        score = scores.mean() + (self.score - scores.mean()) * np.sqrt(1 - by_luck * (1 - scale))
        covariance = covariance * np.sqrt(np.outer(scale, scale))
        return self._replace(
            score=score, noise=Noise(covariance, self.noise.freedom / scale, self.noise.fall * scale**2)
        )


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
    seen = _with_unseen(evidence, change @ rated.measured @ change.T, rated.freedom, np.zeros(evidence.bots))
    noise = Noise(*seen, fall=divided(_shares_of_pairs(evidence), evidence.even_sets) ** 2)
    return Strengths(
        known=rated.known,
        value=rated.value,
        score=score,
        noise=noise if shows_luck(evidence) else None,
        level=LEVEL * SPREAD * slope,
        sets=evidence.by_bot(evidence.sets.astype(np.float64)),
        of_tables=of_results(rated.value),
    )


def by_payoff(evidence: Evidence, opponents: Floats) -> Strengths:
    paid = payoffs(evidence, opponents)
    length = evidence.mean(np.broadcast_to(evidence.rounds[:, None], evidence.totals.shape))
    swing = divided(np.full(evidence.bots, evidence.swing), length)
    results = evidence.results_in_a_set
    # To lose every result of a set costs about the standard deviation of one result.
    usual = divided(np.full(evidence.bots, _variance_of_a_set(evidence, paid.measured)), evidence.even_sets**2)
    noise = Noise(*_with_unseen(evidence, paid.measured, paid.freedom, swing), fall=max(_BAD_SET**2, results) * usual)
    return Strengths(
        known=paid.known,
        value=paid.value,
        score=paid.value,
        noise=noise if shows_luck(evidence) else None,
        level=np.full(evidence.bots, LEVEL * math.sqrt(_variance_of_a_set(evidence, noise.covariance) * results)),
        sets=evidence.by_bot(evidence.sets.astype(np.float64)),
        of_tables=of_payoffs(evidence),
    )


def _with_unseen(evidence: Evidence, covariance: Floats, freedom: Floats, swing: Floats) -> tuple[Floats, Floats]:
    """The same, with one more set of the field's usual luck, and with the game's largest swing."""
    one_set = divided(np.ones(evidence.bots), evidence.even_sets**2)
    usual, measured = _variance_of_a_set(evidence, covariance) * one_set, np.abs(np.diag(covariance))
    unseen = usual + RARE_EVENTS * swing**2 * one_set
    # With a few bots, `usual` is itself an estimate from few sets.
    doubt = measured**2 / freedom + usual**2 / max(1, len(evidence.table) - evidence.bots + 1)
    shape = zero_sum(evidence, (evidence.weight**2 / evidence.sets)[:, None])
    return covariance + with_variances(shape, unseen), Variance(measured + unseen, doubt).freedom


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
