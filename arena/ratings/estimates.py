"""The ratings and payoffs that an endless round robin would give, however evenly the tables were played.

Skill is not transitive. If a table counted by how often it was played, the answer would depend on the schedule.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.ratings.evidence import Evidence, divided
from arena.ratings.fit import Fit, fit
from arena.ratings.means import Means
from arena.ratings.model import SIGMA, SPREAD, Flags, Floats, after_draw, after_win, cdf
from arena.ratings.noise import Scatter, Variance, between_deals, unfitted_share, with_variances, zero_sum
from arena.ratings.ranks import relative
from arena.ratings.student import Z95


class Estimate(NamedTuple):
    """All by bot."""

    known: Flags  # whether it has a result
    value: Floats
    covariance: Floats  # widened so that `Z95` standard errors give a 95% interval; NaN if there is too little play
    measured: Floats  # the covariance that the results show, with no allowance for what they do not
    freedom: Floats  # of `measured`

    @property
    def margin(self) -> Floats:
        """Half the width of the interval."""
        return Z95 * np.sqrt(np.diag(self.covariance))

    def widened(self, factor: Floats) -> "Estimate":
        return self._replace(covariance=self.covariance * np.outer(factor, factor))


def ratings(evidence: Evidence) -> Estimate:
    """The model's own doubt, and more where results vary more than it expects. It is relative to the mean rating."""
    fitted, worth = fit(evidence.results, evidence.worth[evidence.table]), evidence.worth[:, None]
    pulls, information = _pulls(evidence, fitted)
    by_miss = np.where(evidence.sets > 1, 1 - evidence.chance, 1)[:, None]
    scatter = Scatter(evidence, pulls * evidence.depth, 1 - by_miss, by_miss, unfitted_share(evidence))
    own = scatter.variance(evidence.tables, evidence.bots, alike=True)  # a win counts the same at every table

    def moved_by(of_pulls: Floats) -> Floats:
        return relative(fitted.covariance @ of_pulls @ fitted.covariance, fitted.rated)

    seen, of_pulls = moved_by(scatter.covariance()), _of_gaps(evidence, information * worth**2)
    # The fit takes a set that counts several times for as many sets, and so is too sure.
    model = relative(fitted.covariance, fitted.rated) + moved_by(_of_gaps(evidence, information * worth * (worth - 1)))
    expected = np.diag(moved_by(of_pulls))
    # A bot may have missed, by luck, the extreme sets that its opponents give others. Half of the field's excess is
    # what bots cause, and half is what they suffer, so every bot is given at least that half.
    field = Variance(own.amount.sum(keepdims=True), own.doubt.sum(keepdims=True) * evidence.seats)
    least = np.maximum(divided(field.amount, np.trace(of_pulls)) - 1, 0) * field.student / 2 * expected
    excess = np.maximum((np.diag(seen) - expected) * own.student, least)
    variances = np.clip(np.diag(model) + excess, 0, SIGMA**2)
    freedom = scatter.freedom(evidence.tables, evidence.bots)
    return Estimate(fitted.rated, fitted.mu, with_variances(model + seen, variances), seen, freedom)


def _pulls(evidence: Evidence, fitted: Fit) -> tuple[Floats, Floats]:
    """By set and seat, how its results pull on the bot's rating.

    Also, by table and pair of seats, the variance of the pull on their gap if results are independent.
    """
    pulls, information = np.zeros(evidence.totals.shape), []
    for pair, (first, second) in enumerate(combinations(range(evidence.seats), 2)):
        lead = (fitted.mu[evidence.tables[:, first]] - fitted.mu[evidence.tables[:, second]]) / SPREAD
        edge = np.full(len(lead), fitted.margin / SPREAD)
        by_outcome = np.stack([after_win(lead, edge)[0], after_draw(lead, edge)[0], -after_win(-lead, edge)[0]], axis=1)
        counts = evidence.outcomes[:, pair] * evidence.results.weight
        pull = (counts * by_outcome[evidence.table]).sum(axis=1) / SPREAD
        pulls[:, first] += pull
        pulls[:, second] -= pull
        win, loss = cdf(lead - edge), cdf(-lead - edge)
        of_one = (np.stack([win, np.abs(1 - win - loss), loss], axis=1) * by_outcome**2).sum(axis=1) / SPREAD**2
        information.append(of_one * np.bincount(evidence.table, counts.sum(axis=1), len(lead)))
    return pulls, np.stack(information, axis=1)


def _of_gaps(evidence: Evidence, variances: Floats) -> Floats:
    """The covariance by bot that follows from these variances of gaps, which are by table and pair of seats."""
    links = np.bincount(evidence.pairs.ravel(), variances.ravel(), evidence.bots**2).reshape(evidence.bots, -1)
    links = links + links.T
    return np.asarray(np.diag(links.sum(axis=1)) - links, dtype=np.float64)


def payoffs(evidence: Evidence, opponents: Floats, repeats: Floats | float = 1) -> Estimate:
    """Mean payoffs for a round. `opponents` gives each bot's share of each other's company in the whole schedule.

    Where tables are missing, a bot's mean is corrected for the strength of the opponents that it happened to meet.
    """
    means = Means(evidence, evidence.totals, evidence.tables, evidence.bots)
    strength, predicted = additive(evidence, means.values)
    correction = (company(evidence) - opponents).round(12)  # exactly 0 where no table is missing
    luck = means.luck(predicted, unfitted_share(evidence), between_deals(evidence), 1 - evidence.chance, repeats)

    # The deals do not show who lost what a bot won, so its table's other seats are taken to share the loss.
    shape = zero_sum(evidence, luck.in_sets) + luck.scatter.covariance()
    of_correction = correction**2 @ luck.measured.amount  # the opponents' strengths are estimates too
    return Estimate(
        known=means.weight > 0,
        value=means.mean + correction @ strength,
        covariance=with_variances(shape, luck.variance + of_correction * luck.measured.student),
        measured=with_variances(shape, luck.measured.amount + of_correction),
        freedom=luck.measured.freedom,
    )


def payoffs_without(evidence: Evidence) -> Floats:
    """A bot-by-bot matrix: the row's mean payoff if the column had not entered. NaN where there is no telling."""
    values = Means(evidence, evidence.totals, evidence.tables, evidence.bots).values
    strength, predicted = additive(evidence, values)
    weights, ones = np.broadcast_to(evidence.weight[:, None], predicted.shape), np.ones(predicted.shape)
    missed, met = (
        evidence.products(evidence.tables, one * weights, ones) for one in (evidence.by_table(values) - predicted, ones)
    )
    left = np.diag(met)[:, None] - met
    others = (strength.sum() - strength[:, None] - strength) / max(1, evidence.bots - 2)
    means = strength[:, None] - others + divided(np.diag(missed)[:, None] - missed, left)
    return np.where(left > 0.5, means, np.nan)


def company(evidence: Evidence) -> Floats:
    """For each bot, each other's share of the seats beside it."""
    weights = np.broadcast_to(evidence.weight[:, None], evidence.tables.shape)
    met = evidence.products(evidence.tables, weights, np.ones(weights.shape))
    np.fill_diagonal(met, 0)
    return divided(met, met.sum(axis=1, keepdims=True))


def additive(evidence: Evidence, values: Floats) -> tuple[Floats, Floats]:
    """Fit each value as a constant, plus the bot's strength, less the mean strength of its opponents.

    Returns the strengths, and the fitted values by table and seat.
    """
    means, seats = evidence.by_table(values), evidence.seats
    weights = np.broadcast_to(evidence.weight[:, None], means.shape)
    constant = float((means * weights).sum() / max(weights.sum(), 1))
    scale = seats / (seats - 1)
    met = evidence.products(evidence.tables, weights, np.ones(means.shape))
    links = np.diag(evidence.by_bot(evidence.weight)) - met / seats
    leads = evidence.by_bot((means - means.mean(axis=1, keepdims=True)) * weights)
    strength = np.linalg.solve(scale * links + 1e-6 * np.eye(evidence.bots), leads).astype(np.float64)
    seated = strength[evidence.tables]
    return strength, constant + scale * (seated - seated.mean(axis=1, keepdims=True))
