"""Mean payoffs, and which evidence their intervals rest on."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from arena.ratings.estimates import company, payoffs
from arena.ratings.evidence import Evidence
from arena.ratings.leads import payoff_leads
from arena.ratings.strengths import by_payoff


def heads_up(sets):
    """From sets such as ((0, 1), what the first bot won in each deal). A deal is two rounds."""
    tables, table = np.unique([pair for pair, _ in sets], axis=0, return_inverse=True)
    won = np.array([deals for _, deals in sets], dtype=float)
    return Evidence(
        bots=tables.max() + 1,
        tables=tables,
        chance=np.ones(len(tables)),
        table=table.ravel(),
        totals=np.outer(won.sum(axis=1), [1, -1]),
        squares=np.outer((won**2).sum(axis=1), [1, 1]),
        rounds=np.full(len(won), 2.0 * won.shape[1]),
        outcomes=np.ones((len(won), 1, 3), dtype=int),
        places=np.zeros((len(won), 2, 3), dtype=int),
        deals=won.shape[1],
        swing=0,
    )


def paid(sets):
    evidence = heads_up(sets)
    return payoffs(evidence, company(evidence))


def test_differences_between_opponents_do_not_widen_a_payoffs_interval():
    found = paid([((0, 1 + table), [2 * (table * 1000 + noise)]) for table in (0, 1) for noise in (-1, 1) * 3])
    assert (found.value[0], found.margin[0]) == pytest.approx((500, 2.228 * (1.2 / 12) ** 0.5), rel=1e-3)


def test_too_little_play_gives_no_interval():
    found = paid([((0, 1), [2, 4])])
    assert found.value[0] == 1.5 and np.isnan(found.margin).all()


@pytest.mark.parametrize(("sets", "deals"), [(6, 20), (1, 100), (1, 1)], ids=["sets", "deals", "tables"])
@pytest.mark.slow
def test_payoff_intervals_cover_the_truth(sets, deals):
    rng, covered = np.random.default_rng(1), []
    for _ in range(600):
        found = paid(
            [
                (pair, won)
                for pair in combinations(range(9), 2)
                for won in rng.normal(2 * (pair[0] == 0), 10 if pair == (0, 1) and deals > 1 else 1, (sets, deals))
            ]
        )
        covered.append(abs(found.value[0] - 1) <= found.margin[0])
    assert 0.92 <= np.mean(covered) <= 0.98


def settling(gift=0, wobble=0):
    """Bots 0 and 1 have played 20 sets, which differ by `wobble`. Other tables have one; bot 3 gives bot 2 a `gift`."""
    deals = np.tile([1.0, -1.0], 25)
    once = [(pair, deals + gift * (pair == (2, 3))) for pair in combinations(range(5), 2) if pair != (0, 1)]
    return once + [((0, 1), deals + wobble * sign) for sign in (1, -1) * 10]


def test_what_one_opponent_gives_away_in_a_single_set_is_not_taken_for_luck():
    assert paid(settling(gift=100)).margin == pytest.approx(paid(settling()).margin)


def test_a_single_set_is_taken_to_have_the_luck_that_deals_overlook_elsewhere():
    calm, wild = settling(), settling(wobble=1)
    assert paid(wild).margin[4] > 5 * paid(calm).margin[4]
    assert payoff_leads(heads_up(wild)).margin[3, 4] > 5 * payoff_leads(heads_up(calm)).margin[3, 4]


def test_deals_count_towards_a_verdict_only_where_other_evidence_agrees_with_them():
    confirmed, alone = heads_up(settling(gift=100)), heads_up(settling(gift=100)[:10])
    assert by_payoff(confirmed, company(confirmed)).noise.covariance[2, 2] < 0.01
    assert by_payoff(alone, company(alone)).noise.covariance[2, 2] > 1


def test_a_lone_set_with_a_forfeit_is_not_taken_for_skill():
    clean = heads_up(settling(gift=100))
    faulted = replace(clean, faulted=np.outer(clean.totals[:, 0] > 1_000, [0.0, 40.0]))
    assert payoffs(faulted, company(clean)).margin[2] > 10 * payoffs(clean, company(clean)).margin[2]
