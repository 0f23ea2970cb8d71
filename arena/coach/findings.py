"""From the costs of decisions to a few findings.

A group of decisions is a finding if its cost is above zero, and the opponents do not make it just as the bot does, both
beyond chance. A habit that all share explains no loss. Many groups are tried, and the tests allow for their number.
"""

from collections import Counter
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
_MATTERS = 0.2
_USUAL = 3
"""A habit that does not stand out is named only if its `excess` is this many times any other cost.

A mistake that follows it can show twice in that: as the bot's loss, and as the opponents' gain.
"""
_CORE = 0.9  # a part of a group is named in its place if it has this much of the cost


class Account(NamedTuple):
    judge: Judge
    ledger: Ledger
    nets: bool = False  # whether a cost counts only as far as it is above the opponents'


class _Candidate(NamedTuple):
    cost: float
    error: float
    excess: float  # over what the same decisions cost the opponents
    times: Floats  # by side
    decisions: frozenset[tuple[int, int]]  # each with its account's place
    codes: Ints
    ledger: Ledger
    wording: Wording


def findings_in(
    accounts: Sequence[Account],
    rounds: Floats,
    rivals: int,
    least: float,
    ids: Sequence[str],
    in_words: Callable[[float, float, float], str],
) -> list[Finding]:
    """`rounds` are by slice. The bot has `rivals` at each table. A cost of under `least` is worth no finding.

    `in_words` takes a cost and the ends of its interval.
    """
    freedom = np.count_nonzero(rounds) - 1.0
    accounts = [one for one in accounts if len(one.ledger.codes)]
    if freedom + 1 < _FEWEST_SLICES:
        return []
    left = [
        one
        for place, account in enumerate(accounts)
        for one in _candidates(place, account, rounds, rivals, least, _RISK / len(accounts))
    ]
    bar = _USUAL * max([one.cost for one in left if one.wording.stands_out], default=0)
    left = [one for one in left if one.wording.stands_out or one.excess > bar]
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


def _candidates(
    number: int, account: Account, rounds: Floats, rivals: int, least: float, risk: float
) -> Iterator[_Candidate]:
    judge, ledger, nets = account
    every = [(groups, _distinct(groups, ledger)) for groups in judge.groups(ledger.codes)]
    tests = Counter[bool]()
    for groups, places in every:
        tests[groups.are_blunders] += 4 * len(places)  # two ways to differ, each on either side
    for groups, places in every:
        each = risk / len(tests) / max(1, tests[groups.are_blunders])
        bar = widened(-NormalDist().inv_cdf(each), np.array(np.count_nonzero(rounds) - 1.0))
        at = np.searchsorted(ledger.codes, groups.codes)
        values, times, members = ledger.values[at], ledger.times[at], groups.members[places].astype(np.float64)
        more_cost, more_times = (sums[:, OWN] - sums[:, OTHER] / rivals for sums in (values, times))
        cost, error = mean_and_error(members @ (more_cost if nets else values[:, OWN]), rounds)
        costly = np.flatnonzero(cost > np.maximum(bar * error, 0 if groups.are_blunders else least))
        how_often = members[costly] @ times[:, OWN].sum(axis=1) / rounds.sum()
        more_often = _lead(members[costly] @ more_times, rounds, bar, how_often)
        differs = more_often > 0
        if not nets:
            differs = (more_often != 0) | (_lead(members[costly] @ more_cost, rounds, bar, cost[costly]) != 0)
        for row in costly[differs].tolist():
            codes = groups.codes[groups.members[places[row]]]
            decisions = frozenset([(number, one) for one in judge.decisions(codes).tolist()])
            count = members[row] @ times.sum(axis=2)
            wording = groups.words(places[row], count)
            wording = wording._replace(stands_out=wording.stands_out or groups.are_blunders)
            excess = members[row] @ more_cost.sum(axis=1) / rounds.sum()
            yield _Candidate(cost[row], error[row], excess, count, decisions, codes, ledger, wording)


def _lead(sums: Floats, rounds: Floats, bar: Floats, own: Floats) -> Floats:
    """Over the opponents. It is 0 unless it is beyond chance, and matters beside the bot's `own` figure."""
    mean, error = mean_and_error(sums, rounds)
    return np.where(np.abs(mean) > np.maximum(bar * error, _MATTERS * own), mean, 0)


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
