"""Mean payoffs and their luck: a bot's own, or its lead over another."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arena.ratings.evidence import Evidence, divided
from arena.ratings.model import Floats, Ints
from arena.ratings.noise import MIN_FREEDOM, RARE_EVENTS, TRUST_IN_DEALS, Scatter, Variance, shows_luck, sums

MIN_DEAL_FREEDOM = 30  # more than for sets, because one deal's payoff is far from normal


class Luck(NamedTuple):
    """The luck in mean payoffs. Arrays are by mean, unless they say otherwise."""

    variance: Floats  # widened so that `Z95` standard errors give a 95% interval; NaN if there is too little play
    measured: Variance  # with no allowance for a rare swing, or for being an estimate
    in_sets: Floats  # by table and column: the part of the variance that the deals and a rare swing give
    scatter: Scatter


class Means:
    """Mean payoffs for a round, in which every table counts equally however often it was played."""

    def __init__(self, evidence: Evidence, totals: Floats, owner: Ints, owners: int) -> None:
        """`totals` are by set and column. `owner` says, by table and column, which mean they go into."""
        self._evidence, self._owner, self._owners = evidence, owner, owners
        of_set, worth = owner[evidence.table], evidence.worth[evidence.table, None]
        rounds = evidence.rounds[:, None]
        all_rounds = sums(of_set, rounds * worth, owners)
        self._length = divided(all_rounds, sums(of_set, worth, owners))  # the rounds in a set
        self.mean = divided(_exact_sums(of_set, totals * worth, owners), all_rounds)
        self.weight = sums(owner, evidence.weight[:, None], owners)
        # By set and column: the payoff for a round. Freezeouts differ in length.
        self.values = self.mean[of_set] + (totals - self.mean[of_set] * rounds) / self._length[of_set]

    def luck(
        self,
        predicted: Floats,
        unfitted: Floats | float,
        of_deals: Floats | None,
        unplayed: Floats,
        repeats: Floats | float = 1,
    ) -> Luck:
        """`predicted` is by table and column. `unplayed` is by table: the missing share of those that it stands for.

        A table's luck comes from its sets. Where it has one, its deals stand in if they can be trusted, and otherwise
        its miss. The miss is also all that shows the luck of which tables were played. A mean never has less luck than
        its deals show.

        The variance is as if a few more rounds had moved each total by the game's largest swing. Otherwise a bot that
        loses rarely but hugely would look certain until its first loss. `repeats` is by mean: at how many tables it has
        the same deal, and so may have the same swing.
        """
        evidence, owner, owners = self._evidence, self._owner, self._owners
        sets, share = evidence.sets[:, None], evidence.weight[:, None] / self.weight[owner]
        deal_freedom = sums(owner, sets * (0 if of_deals is None else evidence.deals - 1), owners)
        has_deals, of_a_set = deal_freedom >= MIN_DEAL_FREEDOM, self._of_a_set(of_deals)
        by_deals = of_a_set * share**2 / sets * has_deals[owner]
        overlooked = self._overlooked(
            of_a_set, divided((evidence.by_table(self.values) - predicted) ** 2, np.asarray(unfitted))
        )
        has_misses = shows_luck(evidence) & (np.asarray(unfitted) > 0)
        is_trusted = has_deals[owner] & (~has_misses | (overlooked is not None) & ~evidence.has_faults[:, None])
        by_miss = np.where(is_trusted | (sets > 1), unplayed[:, None], 1)

        misses = (self.values - predicted[evidence.table]) / self.weight[owner][evidence.table]
        scatter = Scatter(evidence, misses, 1 - by_miss, by_miss, unfitted)
        of_sets, least = scatter.variance(owner, owners), sums(owner, by_deals, owners)
        lone = sums(owner, by_deals * (sets == 1) * (1 - by_miss), owners) * (overlooked or 1)
        excess = np.maximum(of_sets.amount + lone - least, 0)
        freedom = of_sets.freedom + TRUST_IN_DEALS * has_deals
        doubt = divided(least**2, deal_freedom) + np.minimum(excess, of_sets.amount) ** 2 / freedom
        measured = Variance(least + excess, doubt)

        swing = RARE_EVENTS * (evidence.swing * divided(sums(owner, share**2 / sets, owners), self._length)) ** 2
        swing *= repeats
        is_enough = has_deals | (sums(owner, sets, owners) > MIN_FREEDOM)
        is_enough &= (sums(owner, by_miss, owners) == 0) | shows_luck(evidence)
        variance = np.where(is_enough, (measured.amount + swing) * measured.student, np.nan)
        return Luck(variance, measured, by_deals + swing[owner] * share, scatter)

    def _of_a_set(self, of_deals: Floats | None) -> Floats:
        """By table and column: the variance of a set's value, from its deals."""
        if of_deals is None:
            return np.zeros(self._owner.shape)
        return self._evidence.by_table(of_deals) / self._length[self._owner] ** 2

    def _overlooked(self, of_a_set: Floats, misses: Floats) -> float | None:
        """How many times as much luck a set has as its deals show. None if they are no guide.

        Repeated tables measure that. Without them, deals are a guide unless the squared `misses` speak against them.
        """
        evidence, freedom = self._evidence, self._evidence.sets[:, None] - 1
        if freedom.sum() >= MIN_FREEDOM:
            apart = self.values - evidence.by_table(self.values)[evidence.table]
            seen, explained = float((apart**2).sum()), float((of_a_set * freedom).sum())
            return None if explained < 1e-6 * seen else max(1.0, seen / explained) if explained else 1.0
        seen, by_table = float(misses.sum()), (of_a_set / (freedom + 1)).sum(axis=1)
        explained, error = float(by_table.sum()), math.sqrt(2 * (by_table**2).sum())
        is_few_tables = explained**2 < MIN_FREEDOM * error**2 / 2  # then one table's own luck would decide
        return 1.0 if is_few_tables or seen <= explained + error else None


def _exact_sums(owner: Ints, values: Floats, owners: int) -> Floats:
    """Equal results must give equal means, to the last digit and in any order."""
    ordered = values.ravel()[np.argsort(owner.ravel())].tolist()
    ends = np.bincount(owner.ravel(), minlength=owners).cumsum().tolist()
    return np.array([math.fsum(ordered[start:end]) for start, end in pairwise([0, *ends])])
