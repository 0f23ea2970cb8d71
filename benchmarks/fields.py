"""Simulated fields of bots with known skills, for checking that the intervals cover the truth."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.ratings.estimates import payoffs, ratings
from arena.ratings.evidence import Evidence
from arena.ratings.fit import fit
from arena.ratings.model import BETA, Floats, draw_margin

_MARGIN = draw_margin(0.06)
_FORFEIT = 3 * BETA  # what it takes from a bot's performance in each round, for the payoffs


class Field(NamedTuple):
    bots: int
    seats: int
    sets: int
    rounds: int
    shared_luck: float = 0.0
    """The share of a performance's variance that comes with the cards, which a set deals to every bot in turn."""
    learners: int = 0
    """Bots that improve through a match, by an amount that differs from match to match."""
    forfeiters: int = 0
    """Bots that forfeit one set in ten."""


def play(field: Field, skill: Floats, rng: np.random.Generator) -> Evidence:
    seats = field.seats
    distinct = np.array(list(combinations(range(field.bots), seats)))
    tables = np.repeat(distinct, field.sets, axis=0)
    shape = (len(tables), seats, field.rounds, seats)  # set, rotation, round, place in the table
    cards = rng.standard_normal((len(tables), field.rounds, seats))
    luck = np.stack([np.roll(cards, rotation, axis=2) for rotation in range(seats)], axis=1)
    noise = field.shared_luck**0.5 * luck + (1 - field.shared_luck) ** 0.5 * rng.standard_normal(shape)
    learnt = (tables < field.learners)[:, None, :] * rng.exponential(BETA, (len(tables), seats, seats))
    ramp = np.linspace(0, 1, field.rounds)[:, None]
    performance = skill[tables][:, None, None, :] + BETA * noise + learnt[:, :, None, :] * ramp
    forfeited = (tables >= field.bots - field.forfeiters) & (rng.random(tables.shape) < 0.1)

    outcomes = []
    for a, b in combinations(range(seats), 2):
        gap = performance[..., a] - performance[..., b] + 1e6 * (1 * forfeited[:, b] - forfeited[:, a])[:, None, None]
        rated = ~(forfeited[:, a] & forfeited[:, b])
        counts = [outcome.sum(axis=(1, 2)) * rated for outcome in (gap > _MARGIN, abs(gap) <= _MARGIN, gap < -_MARGIN)]
        outcomes.append(np.column_stack(counts))
    by_deal = (performance - _FORFEIT * forfeited[:, None, None, :]).sum(axis=1)
    by_deal -= by_deal.mean(axis=2, keepdims=True)
    return Evidence(
        bots=field.bots,
        tables=distinct,
        chance=np.ones(len(distinct)),
        table=np.repeat(np.arange(len(distinct)), field.sets),
        totals=by_deal.sum(axis=1),
        squares=(by_deal**2).sum(axis=1),
        rounds=np.full(len(tables), float(seats * field.rounds)),
        outcomes=np.stack(outcomes, axis=1),
        places=np.zeros((len(tables), seats, 3), dtype=np.int64),
        deals=field.rounds,
        swing=0.0,
    )


def true_payoffs(field: Field, skill: Floats) -> Floats:
    """A round pays a bot its performance, less the table's mean."""
    bot = np.arange(field.bots)
    mean = skill + BETA / 2 * (bot < field.learners) - _FORFEIT / 10 * (bot >= field.bots - field.forfeiters)
    return np.asarray((mean - mean.mean()) * field.bots / (field.bots - 1) * (1 - 1 / field.seats), dtype=np.float64)


def coverage(field: Field, fields: int, repeats: int = 1) -> Floats:
    """For each bot, how often its 95% interval held the truth, over some fields that are each played `repeats` times.

    Where bots learn or forfeit, the truth is the rating that they would settle at: that of 100 times the play.
    """
    rng = np.random.default_rng(1)
    covered = []
    for _ in range(fields):
        truth = skill = rng.normal(25, 2, field.bots)
        if field.learners or field.forfeiters:
            truth = fit(play(field._replace(sets=100 * field.sets), skill, rng).results).mu
        for _ in range(repeats):
            found = ratings(play(field, skill, rng))
            covered.append(abs(found.value - found.value.mean() - truth + truth.mean()) <= found.margin)
    return np.asarray(np.mean(covered, axis=0), dtype=np.float64)


def payoff_coverage(field: Field, fields: int) -> float:
    rng, opponents = np.random.default_rng(1), (1 - np.eye(field.bots)) / (field.bots - 1)
    covered = []
    for _ in range(fields):
        skill = rng.normal(25, 2, field.bots)
        found = payoffs(play(field, skill, rng), opponents)
        covered.append(abs(found.value - true_payoffs(field, skill)) <= found.margin)
    return float(np.mean(covered))


INDEPENDENT = {
    "2 seats": Field(bots=8, seats=2, sets=2, rounds=20),
    "3 seats": Field(bots=7, seats=3, sets=1, rounds=10),
    "6 seats": Field(bots=8, seats=6, sets=1, rounds=5),
}
DEPENDENT = {
    "duplicate deals": Field(bots=8, seats=2, sets=5, rounds=40, shared_luck=0.5),
    "2 of 8 bots learn": Field(bots=8, seats=2, sets=5, rounds=40, learners=2),
    "2 of 8 bots forfeit 1 set in 10": Field(bots=8, seats=2, sets=5, rounds=40, forfeiters=2),
    "all three, 3 seats": Field(bots=6, seats=3, sets=3, rounds=20, shared_luck=0.5, learners=2, forfeiters=2),
}
