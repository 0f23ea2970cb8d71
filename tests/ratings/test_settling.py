"""Short versions of benchmarks/settling.py, and the estimates against plain arithmetic."""

import math
from itertools import combinations

import numpy as np
import pytest

from arena.ratings import estimates
from arena.ratings.doubt import Doubt
from arena.ratings.evidence import Evidence
from arena.ratings.fit import fit
from arena.ratings.looks import ERROR_RATE, z_against, z_at
from arena.ratings.noise import Scatter
from arena.ratings.runoff import runoff
from arena.ratings.stages import GROWTH, Stages
from arena.ratings.strengths import by_rating
from benchmarks.contest_field import ContestField
from benchmarks.settling import HANDS_TO_RULE_OUT, KINDS, RANKINGS, crowded_run, play_contest, tied_run
from benchmarks.settling_fields import Field
from benchmarks.settling_runs import Run


def repeated(bots, seats, times, seed=0):
    """Every table has its own result, which repeats exactly, as often as `times` says. Also returns those payoffs."""
    rng, tables = np.random.default_rng(seed), np.array(list(combinations(range(bots), seats)))
    payoffs, wins = rng.normal(size=tables.shape), rng.integers(1, 1000, (len(tables), math.comb(seats, 2)))
    payoffs -= payoffs.mean(axis=1, keepdims=True)
    table = np.repeat(np.arange(len(tables)), times(len(tables)))
    outcomes, totals = np.stack([wins, 0 * wins, 1000 - wins], axis=2)[table], payoffs[table]
    sets = table, totals, totals**2 / 10, np.ones(len(table)), outcomes, np.zeros((len(table), seats, 3), int)
    return Evidence(bots, tables, np.ones(len(tables)), *sets, 10, 0), payoffs


def uneven(tables):
    return np.random.default_rng(1).integers(1, 30, tables)


@pytest.mark.parametrize("seats", [2, 3, 5])
@pytest.mark.parametrize("seed", range(3))
def test_every_table_counts_equally_however_often_it_was_played(seats, seed):
    (some, payoffs), (even, _) = repeated(7, seats, uneven, seed), repeated(7, seats, lambda _: 30, seed)
    assert estimates.ratings(some).value == pytest.approx(fit(even.results).mu, abs=1e-3)
    assert fit(some.results).mu != pytest.approx(fit(even.results).mu, abs=0.1)
    means = [payoffs[some.tables == bot].mean() for bot in range(7)]
    assert estimates.payoffs(some, (1 - np.eye(7)) / 6).value == pytest.approx(means)

    left, order = set(range(7)), []
    while len(left) >= seats:
        rows = np.isin(some.tables, list(left)).all(axis=1)
        worst_first = sorted(left, key=lambda bot: payoffs[rows][some.tables[rows] == bot].mean())
        order += worst_first if len(left) == seats else worst_first[:1]
        left.remove(worst_first[0])
    rank, (best, worst), _ = runoff(some)
    assert rank[order].tolist() == best[order].tolist() == worst[order].tolist() == list(range(7, 0, -1))


@pytest.mark.parametrize("seats", [2, 3, 5])
@pytest.mark.parametrize("seed", range(3))
def test_rounding_is_not_taken_for_luck(seats, seed):
    """It differs between processors, and a few such errors would set the degrees of freedom of an interval."""
    some, _ = repeated(7, seats, lambda tables: uneven(tables) + 1, seed)
    scatter = Scatter(some, some.totals, np.ones(some.tables.shape), np.zeros(some.tables.shape), 1.0)
    assert not scatter.covariance().any() and not scatter.variance(some.tables, 7).doubt.any()
    assert (by_rating(some).noise.freedom == 1e6).all()


def test_all_looks_together_spend_the_error_rate_and_no_more():
    sets = np.ceil(GROWTH ** np.arange(22) * 100)
    luck = np.random.default_rng(0).normal(0, np.sqrt(np.diff(sets, prepend=0)), (100_000, 22)).cumsum(axis=1)
    wrong = (abs(luck) / np.sqrt(sets) > [z_at(look) for look in range(1, 23)]).any(axis=1)
    assert 0.9 * ERROR_RATE < wrong.mean() <= ERROR_RATE


def test_the_bar_for_a_crowd_is_that_of_dunnetts_table():
    assert [z_against(rivals) for rivals in (1, 2, 5, 9)] == pytest.approx([1.64, 1.92, 2.23, 2.42], abs=0.015)


@pytest.mark.slow
def test_playing_where_the_doubt_is_saves_most_of_the_sets():
    staged, even = (
        sum(Run(Field(30, seed), evenly=way).to_the_end().sets for seed in range(5)) for way in (False, True)
    )
    assert even > 4 * staged


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rank_by", RANKINGS)
def test_a_settled_place_is_right_and_the_intervals_hold(rank_by, kind):
    fields = (Field(3 + seed % 4, seed, kind, spread=(0.3, 0.02)[seed // 4 % 2]) for seed in range(24))
    endings = [Run(field, rank_by, most=1_000 if kind == "pots" else 100).to_the_end() for field in fields]
    assert sum(one.wrong for one in endings) <= 1 and sum(one.settled for one in endings) > 5
    assert np.concatenate([one.covered for one in endings]).mean() >= 0.92
    assert np.concatenate([one.in_range for one in endings]).mean() >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS[1:])
@pytest.mark.parametrize("rank_by", RANKINGS)
def test_an_odd_bot_that_is_worse_by_a_hair_is_seldom_settled_first(rank_by, kind):
    assert sum(tied_run(seed, rank_by, kind).to_the_end().wrong for seed in range(60)) <= 3


@pytest.mark.slow
@pytest.mark.parametrize("rank_by", RANKINGS)
def test_among_many_equals_none_is_out_and_the_ranges_hold(rank_by):
    endings = [crowded_run(seed, rank_by) for seed in range(4)]
    assert not any(one.wrong for one in endings) and np.mean([one.in_range for one in endings]) >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("rank_by", RANKINGS)
def test_a_field_that_starts_from_a_sample_ends_with_the_order_of_all_tables(rank_by, seats):
    endings = [Run(Field(12, seed, spread=0.4), rank_by, 1, seats, 4, 60).to_the_end() for seed in range(3)]
    assert not any(one.wrong for one in endings) and any(one.settled for one in endings)


@pytest.mark.slow
def test_in_a_contest_the_bots_that_are_far_behind_are_soon_out():
    found = [play_contest(ContestField(seed)) for seed in range(5)]
    assert np.median([one.hands_to_rule_out for one in found]) <= HANDS_TO_RULE_OUT
    assert not any(one.ending.wrong for one in found) and all(one.left < 62 for one in found)
    assert 0.93 <= np.mean([one.ending.covered for one in found]) <= 0.99


@pytest.mark.slow
def test_noisy_tables_get_more_sets_than_calm_ones():
    field = ContestField(0)
    evidence = next(look for look in Run(field, "payoff", tables=10).looks() if look.sets > 3_000).evidence
    sets = np.zeros((field.bots, field.bots))
    sets[tuple(evidence.tables.T)] = evidence.sets
    assert sets[:44, -7:].mean() > 3 * sets[:44, :44][np.triu_indices(44, 1)].mean()  # maniacs, and other copies


@pytest.mark.parametrize(("bots", "seats"), [(12, 2), (9, 4)])
@pytest.mark.slow
def test_a_tables_chance_is_how_often_it_is_drawn(bots, seats):
    every, rng = np.array(list(combinations(range(bots), seats))), np.random.default_rng(0)
    doubt = Doubt.total(bots)._replace(noise=lambda tables: np.where(tables[:, 0] == 0, 2.0, 0.9))
    played, chances = [], []
    for _ in range(150):
        first = list(map(tuple, rng.permutation(every)[: len(every) // 6].tolist()))
        stages = Stages(bots, first, 100, rng.integers(2**63, size=bots).tolist())
        assert stages.advance(doubt, 1, False) and stages.chances(every, 1) == pytest.approx(1 / 6)
        played.append([tuple(table) in stages.sets for table in every.tolist()])
        chances.append(stages.chances(every))
    for noisy in (True, False):
        these = (every[:, 0] == 0) == noisy
        assert np.mean(played, axis=0)[these].mean() == pytest.approx(np.mean(chances, axis=0)[these].mean(), abs=0.03)
