"""From the costs of decisions to a few findings.

A group of decisions is a finding if its cost is above zero, and the opponents do not make it just as the bot does, both
beyond chance. A habit that all share explains no loss. Many groups are tried, and the tests allow for their number.
"""

from collections.abc import Callable, Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.coach.document import Finding
from arena.coach.ledger import Ledger, mean_and_error
from arena.games.core.judging import OTHER, OWN, Floats, Groups, Ints, Judge, Wording
from arena.ratings.student import t_quantile, widened

_RISK = 0.02  # of any finding for a bot that plays just as its opponents do
_FEWEST_SLICES, _FEWEST_TIMES = 8, 10
_MOST_FINDINGS = 4
_SMALLEST = 0.1  # of the first finding's cost
_USUAL = 2  # a habit that the opponents have nearly as often is named only if it costs this many times any other
_CORE = 0.9  # a part of a group is named in its place if it has this much of the cost


class Account(NamedTuple):
    judge: Judge
    ledger: Ledger
    nets: bool = False  # whether a cost counts only as far as it is above the opponents'


class _Candidate(NamedTuple):
    cost: float
    error: float
    times: Floats  # by side
    decisions: frozenset[tuple[int, int]]  # each with its account's place
    codes: Ints
    ledger: Ledger
    wording: Wording


def findings_in(
    accounts: Sequence[Account],
    rounds: Floats,
    rivals: int,
    ids: Sequence[str],
    in_words: Callable[[float, float, float], str],
) -> list[Finding]:
    """`rounds` are by slice. The bot has `rivals` at each table. `in_words` takes a cost and its interval."""
    freedom = np.count_nonzero(rounds) - 1.0
    accounts = [one for one in accounts if len(one.ledger.codes)]
    if freedom + 1 < _FEWEST_SLICES:
        return []
    left = [
        one
        for place, account in enumerate(accounts)
        for one in _candidates(place, account, rounds, rivals, _RISK / len(accounts))
    ]
    bar = _USUAL * max([one.cost for one in left if one.wording.stands_out], default=0)
    left = [one for one in left if one.wording.stands_out or one.cost > bar]
    chosen: list[_Candidate] = []
    while left and len(chosen) < _MOST_FINDINGS:
        widest = max(left, key=lambda one: one.cost)
        if chosen and widest.cost < _SMALLEST * chosen[0].cost:
            break
        cores = (one for one in left if one.decisions <= widest.decisions and one.cost >= _CORE * widest.cost)
        chosen.append(core := min(cores, key=lambda one: (one.times[OWN], -one.cost)))
        left = [one for one in left if one.decisions.isdisjoint(core.decisions)]

    found = []
    for one in sorted(chosen, key=lambda one: -one.cost):
        (text, where, _), margin = one.wording, t_quantile(freedom) * one.error
        cost, low, high = (round(float(value), 6) for value in (one.cost, one.cost - margin, one.cost + margin))
        examples = one.ledger.highest.of(one.codes, ids, 3)
        found.append(
            Finding(f"{text} {in_words(cost, low, high)}", cost, low, high, round(one.times[OWN]), where, examples)
        )
    return found


def _candidates(number: int, account: Account, rounds: Floats, rivals: int, risk: float) -> Iterator[_Candidate]:
    judge, ledger, nets = account
    every = [(groups, _distinct(groups, ledger)) for groups in judge.groups(ledger.codes)]
    tests = 4 * sum(len(places) for _, places in every)  # two ways to differ, each on either side
    bar = widened(-NormalDist().inv_cdf(risk / max(1, tests)), np.array(np.count_nonzero(rounds) - 1.0))
    for groups, places in every:
        at = np.searchsorted(ledger.codes, groups.codes)
        values, times, members = ledger.values[at], ledger.times[at], groups.members[places].astype(np.float64)
        more_cost, more_times = (sums[:, OWN] - sums[:, OTHER] / rivals for sums in (values, times))
        cost, error = mean_and_error(members @ (more_cost if nets else values[:, OWN]), rounds)
        costly = np.flatnonzero(cost > bar * error)
        gaps = [mean_and_error(members[costly] @ sums, rounds) for sums in (more_cost, more_times)]
        (by_cost, cost_error), (by_times, times_error) = gaps
        differs = by_times > bar * times_error
        if not nets:
            differs |= (-by_times > bar * times_error) | (np.abs(by_cost) > bar * cost_error + 1e-9)
        for row in costly[differs].tolist():
            codes = groups.codes[groups.members[places[row]]]
            decisions = frozenset([(number, one) for one in judge.decisions(codes).tolist()])
            count = members[row] @ times.sum(axis=2)
            yield _Candidate(cost[row], error[row], count, decisions, codes, ledger, groups.words(places[row], count))


def _distinct(groups: Groups, ledger: Ledger) -> Ints:
    """The places of the groups that have enough of the bot's decisions. Of those that have the same, the first."""
    times = ledger.times[np.searchsorted(ledger.codes, groups.codes), OWN].sum(axis=1)
    enough = np.flatnonzero(groups.members @ times >= _FEWEST_TIMES)
    firsts = {
        row.tobytes(): place
        for place, row in zip(
            enough[::-1], np.packbits(groups.members[enough[::-1]] & (times > 0), axis=1), strict=True
        )
    }
    return np.array(sorted(firsts.values()), np.int64)
