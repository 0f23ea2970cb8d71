"""Measuring luck, for estimates that are weighted sums over tables. There are three kinds of evidence for it:

- Between the sets of a table. That is the best, but it takes many sets.
- Between the deals of a set. That overlooks what moves a whole set, such as learning or a forfeit.
- A table's miss from what a model predicts. That also counts what is no luck, since skill is not transitive.
"""

from typing import NamedTuple

import numpy as np

from arena.ratings.evidence import Evidence, divided
from arena.ratings.model import Floats, Ints
from arena.ratings.student import Z95, t_quantile

MIN_FREEDOM = 5  # the fewest degrees of freedom for estimating a variance
TRUST_IN_DEALS = 3  # the variance between deals counts as much as this many sets do for the variance between sets

RARE_EVENTS = 2.5
"""What has not happened yet cannot be measured. So variances include the game's largest swing this many times.

With fewer, a bot that wins a little and rarely loses that much would be called better more than one time in twenty.
"""


class Variance(NamedTuple):
    """Estimated variances, with how well they are known."""

    amount: Floats
    doubt: Floats  # over the independent parts of `amount`: the sum of each one's square over its degrees of freedom

    @property
    def freedom(self) -> Floats:
        """Welch-Satterthwaite: if one table gives most of the variance, the estimate rests on that table alone."""
        return np.where(self.doubt > 0, divided(self.amount**2, self.doubt), 1e6)

    @property
    def student(self) -> Floats:
        """The factor by which it must grow for a 95% interval, because it is only an estimate."""
        return (t_quantile(np.maximum(self.freedom, 2.0)) / Z95) ** 2


class Scatter:
    """The luck in a weighted sum of tables' means, as far as sets show it. A column is a seat, or a pair of seats."""

    def __init__(
        self, evidence: Evidence, misses: Floats, by_sets: Floats, by_miss: Floats, unfitted: Floats | float
    ) -> None:
        """`misses` are by set and column: the result, less what a model predicts.

        The others are by table and column. `by_sets` and `by_miss` are the shares of the table's variance to take from
        between its sets and from its whole miss. `unfitted` is the share of a miss's variance that the model leaves.
        """
        means, sets, weight = evidence.by_table(misses), evidence.sets[:, None], evidence.weight[:, None]
        self._evidence, self._freedom = evidence, (sets - 1) * (by_sets > 0) + unfitted * (by_miss > 0)
        # Equal results differ from their mean by rounding, which depends on the processor and would set the freedom.
        usual, rounding = means[evidence.table], 1e-9 * np.abs(misses).max(initial=0)
        apart, means = (np.where(np.abs(one) > rounding, one, 0) for one in (misses - usual, means))
        # Both are scaled so that their squares add up to the variance.
        self._apart = apart * (np.sqrt(divided(by_sets, sets * (sets - 1))) * weight)[evidence.table]
        self._missed = means * np.sqrt(divided(by_miss, np.asarray(unfitted))) * weight

    def covariance(self) -> Floats:
        """By bot, where the columns are seats."""
        evidence, rows = self._evidence, np.concatenate([self._apart, self._missed])
        return evidence.products(np.concatenate([evidence.tables[evidence.table], evidence.tables]), rows, rows)

    def variance(self, owner: Ints, owners: int, alike: bool = False) -> Variance:
        """`owner` says, by table and column, which sum each goes into.

        With `alike`, the tables are taken to be about equally noisy, so that only sets that stand out add to the doubt.
        """
        evidence = self._evidence
        sets, apart, missed = evidence.sets[:, None], self._apart**2, self._missed**2
        within = evidence.by_table(apart) * sets
        # A lone square is taken to have two degrees of freedom: with one, squaring it again would overstate the doubt.
        doubts = evidence.by_table(apart**2) * sets / 2 if alike else divided(within**2, sets - 1)
        amount, doubt = sums(owner, within + missed, owners), sums(owner, doubts + missed**2 / 2, owners)
        return Variance(amount, np.maximum(doubt, amount**2 / self.freedom(owner, owners)))

    def freedom(self, owner: Ints, owners: int) -> Floats:
        """If all tables were equally noisy."""
        return np.maximum(sums(owner, self._freedom, owners), 1e-9)


def between_deals(evidence: Evidence) -> Floats | None:
    """By set and seat: the variance of the total if deals are independent. None if the deals cannot tell."""
    if evidence.deals < 2:
        return None
    return np.maximum(evidence.squares - evidence.totals**2 / evidence.deals, 0) / (1 - 1 / evidence.deals)


def set_variance(evidence: Evidence) -> Floats | None:
    """By table and seat: the variance of a set's total, from both its sets and its deals. None if neither can tell."""
    totals, freedom = evidence.totals, (evidence.sets - 1)[:, None]
    squares = evidence.by_table((totals - evidence.by_table(totals)[evidence.table]) ** 2) * evidence.sets[:, None]
    if (of_deals := between_deals(evidence)) is not None and evidence.deals >= MIN_FREEDOM:
        guess = evidence.by_table(of_deals)
    elif freedom.sum() >= MIN_FREEDOM:
        guess = np.full(squares.shape, squares.sum() / freedom.sum() / evidence.seats)
    else:
        return None
    return np.asarray((squares + TRUST_IN_DEALS * guess) / (freedom + TRUST_IN_DEALS), dtype=np.float64)


def zero_sum(evidence: Evidence, variances: Floats) -> Floats:
    """The covariance by bot of errors with these variances by table and seat, if one's gain is the others' loss."""
    errors = np.sqrt(np.broadcast_to(variances, evidence.tables.shape))
    together = evidence.products(evidence.tables, errors, errors)
    return np.asarray((evidence.seats * np.diag(np.diag(together)) - together) / (evidence.seats - 1), dtype=np.float64)


def unfitted_share(evidence: Evidence) -> float:
    """How much of the variance between tables is left after fitting one strength for each bot."""
    fitted = np.count_nonzero(evidence.even_sets) - 1
    return max(0.0, 1 - int(fitted) / max(1, len(evidence.tables) * (evidence.seats - 1)))


def shows_luck(evidence: Evidence) -> bool:
    """Whether there are enough sets to measure the luck between them."""
    unfitted, repeated = unfitted_share(evidence), evidence.sets > 1
    is_complete = bool((repeated & (evidence.chance == 1)).all())
    return np.where(repeated, evidence.sets - 1, unfitted).sum() >= MIN_FREEDOM and (is_complete or unfitted > 0)


def sums(owner: Ints, values: Floats | Ints, owners: int) -> Floats:
    return np.bincount(owner.ravel(), np.broadcast_to(values, owner.shape).ravel(), owners).astype(np.float64)


def with_variances(covariance: Floats, variances: Floats) -> Floats:
    """The same correlations, with other variances."""
    scale = np.sqrt(divided(variances, np.diag(covariance)))
    scaled: Floats = covariance * np.outer(scale, scale)
    np.fill_diagonal(scaled, variances)
    return scaled
