"""Simulated fields whose true standings are known."""

from typing import Literal, NamedTuple, Protocol

import numpy as np

from arena.ratings.evidence import Results
from arena.ratings.fit import fit
from arena.ratings.model import Floats, Ints, cdf

Kind = Literal["plain", "learners", "forfeits", "pots"]

_STACK, _NOISE_OF_A_SET, _DEALS = 100.0, 20.0, 20


class Played(NamedTuple):
    """By set, for the first of two bots."""

    wins: Ints
    total: Floats
    squares: Floats  # of its deals


class AnyField(Protocol):
    bots: int
    rng: np.random.Generator
    results: int  # in a set, like `deals` and `rounds`
    deals: int
    rounds: int
    swing: float

    def truth(self) -> Floats:
        """By pair: the row's payoff for a round."""

    def play(self, first: Ints, second: Ints) -> Played:
        """A set for each pair."""


class Field:
    """Skills differ by about ten points of win rate, and styles make cycles. A quarter of the bots are odd:

    learners   vary from set to set far more than their rounds explain
    forfeits   lose one set in 10 to 50 whole
    pots       in a game that is rated by the set, win a little in each and lose a stack in one of 10 to 50

    No deal shows any of that.
    """

    deals = _DEALS

    def __init__(self, bots: int, seed: int, kind: Kind = "plain", results: int = 40, spread: float = 0.25) -> None:
        self.bots, self.kind, self.results = bots, kind, 1 if kind == "pots" else results
        self.rounds, self.swing = self.results, _STACK * (kind == "pots")
        self.rng = rng = np.random.default_rng([bots, seed])
        skill, (rock, paper) = rng.normal(0, spread, bots), rng.normal(0, spread, (2, bots))
        self.lead = skill[:, None] - skill + np.outer(rock, paper) - np.outer(paper, rock)
        odd = rng.random(bots) < 0.25
        self.wobble = 0.3 * odd * (kind == "learners")
        self.mishap = odd * rng.uniform(0.02, 0.1, bots) * (kind in ("forfeits", "pots"))

    def chances(self) -> Floats:
        """By pair: the row's chance to win a result."""
        mine, yours = self.mishap[:, None], self.mishap[None, :]
        if self.kind == "pots":
            cases = {0: mine * yours + (1 - mine) * (1 - yours), -1: mine * (1 - yours), 1: yours * (1 - mine)}
            usual = self.lead + _STACK / _NOISE_OF_A_SET * (mine - yours)
            return np.asarray(sum(share * cdf(usual + way * _STACK / _NOISE_OF_A_SET) for way, share in cases.items()))
        clean = cdf(self.lead / np.sqrt(1 + self.wobble[:, None] ** 2 + self.wobble**2))
        return np.asarray((1 - mine) * (1 - yours) * clean + yours * (1 - mine) + mine * yours / 2)

    def truth(self) -> Floats:
        return self.lead * _NOISE_OF_A_SET if self.kind == "pots" else 2 * self.chances() - 1

    def tie(self, place: int, by_payoff: bool) -> "Field":
        """Make bot 0 odd, and by a hair too weak for this place. No field makes a wrong verdict easier."""
        self.wobble[0] = 0.3 * (self.kind == "learners")
        self.mishap[0] = self.rng.uniform(0.02, 0.1) * (self.kind in ("forfeits", "pots"))
        lead, first, (weak, strong) = self.lead, np.eye(self.bots)[0], (-4.0, 4.0)
        for _ in range(20):
            self.lead = lead + (skill := (weak + strong) / 2) * (first[:, None] - first)
            scores = true_scores(self, by_payoff)
            weak, strong = (weak, skill) if scores[0] > np.sort(scores[1:])[-place] else (skill, strong)
        self.lead = lead + weak * (first[:, None] - first)
        return self

    def play(self, first: Ints, second: Ints) -> Played:
        rng, lead = self.rng, self.lead[first, second]
        side = (rng.random(len(lead)) < self.mishap[second]).astype(int) - (rng.random(len(lead)) < self.mishap[first])
        if self.kind == "pots":
            total = rng.normal(lead, 1) * _NOISE_OF_A_SET + _STACK * (side + self.mishap[first] - self.mishap[second])
            wins, usual = (total > 0).astype(np.int64), np.full(len(lead), _NOISE_OF_A_SET**2)
        else:
            chance = cdf(rng.normal(lead, np.hypot(self.wobble[first], self.wobble[second])))
            wins = rng.binomial(self.results, np.where(side == 0, chance, side > 0))
            total = 2.0 * wins - self.results
            usual = (self.results**2 - total**2) / (self.results - 1)
        return Played(wins, total, (total**2 + usual * rng.chisquare(_DEALS - 1, len(lead))) / _DEALS)


def true_scores(field: AnyField, by_payoff: bool) -> Floats:
    """The payoffs or the ratings of an endless round robin, with two seats."""
    if by_payoff:
        return np.asarray(field.truth().sum(axis=1) / (field.bots - 1), dtype=np.float64)
    assert isinstance(field, Field)
    first, second = np.triu_indices(field.bots, 1)
    wins = np.round(field.chances()[first, second] * 1e7).astype(np.int64)
    return fit(
        Results.from_rows(field.bots, 2, np.stack([0 * wins, first, second, wins, 0 * wins, 10**7 - wins], 1))
    ).mu
