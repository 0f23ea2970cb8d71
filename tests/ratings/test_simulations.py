"""Quick, seeded versions of the simulations in benchmarks/rankings.py."""

import statistics

import numpy as np
import pytest

from arena.ratings.noise import Variance
from arena.ratings.sequential import RunningMean
from benchmarks import fields, rankings, stopping


@pytest.mark.parametrize("name", fields.INDEPENDENT)
@pytest.mark.slow
def test_intervals_cover_the_truth(name):
    assert 0.93 <= fields.coverage(fields.INDEPENDENT[name], 400).mean() <= 0.97


@pytest.mark.parametrize("name", fields.DEPENDENT)
@pytest.mark.slow
def test_they_do_so_where_rounds_are_not_independent(name):
    assert fields.coverage(fields.DEPENDENT[name], 2, 100).mean() >= 0.92


@pytest.mark.slow
def test_without_widening_they_would_not(monkeypatch):
    monkeypatch.setattr(Variance, "student", np.zeros(1))  # the factor on all that the model does not expect
    assert fields.coverage(fields.DEPENDENT["2 of 8 bots forfeit 1 set in 10"], 1, 100).mean() < 0.8


@pytest.mark.parametrize("name", fields.INDEPENDENT)
@pytest.mark.slow
def test_intervals_of_payoffs_cover_the_truth(name):
    assert fields.payoff_coverage(fields.INDEPENDENT[name], 400) >= 0.93


def test_any_order_of_the_same_results_gives_the_same_figures():
    assert rankings.orders_that_differ(20) == 0


@pytest.mark.parametrize("name", stopping.EQUALS)
def test_equal_bots_seldom_get_a_verdict(name):
    assert stopping.verdict_rate(stopping.EQUALS[name], 200, 400) <= 0.05


def test_without_allowing_for_a_rare_swing_they_often_would():
    contest = stopping.EQUALS["one bot loses a stack in 1 set of 50"]._replace(swing=0)
    assert stopping.verdict_rate(contest, 100, 400) > 0.2


def test_a_better_bot_is_found_and_a_smaller_edge_takes_longer():
    runs = [stopping.trials(stopping.wins(rate), 50, 5000) for rate in (0.6, 0.55, 0.48)]
    assert [{estimate.verdict for estimate in run} for run in runs] == [{"first"}, {"first"}, {"second"}]
    sets = [statistics.median(estimate.count for estimate in run) for run in runs]
    assert sets == sorted(sets)


def test_no_verdict_comes_before_ten_sets_or_from_nothing_but_draws():
    for result, verdicts in ((1, ["undecided"] * 9 + ["first"]), (0, ["undecided"] * 10)):
        estimate = RunningMean()
        assert [estimate.add(result) or estimate.verdict for _ in range(10)] == verdicts
