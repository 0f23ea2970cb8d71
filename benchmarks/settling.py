"""`settle` on seeded, simulated fields: the play that it needs, and how often it is wrong. It takes about an hour.

Name `contest`, `savings` or `accuracy` to run only that part.
"""

import sys
from typing import NamedTuple

import numpy as np

from arena.config.config_file import RankBy
from arena.ratings.doubt import narrowing
from benchmarks.contest_field import ContestField
from benchmarks.harness import Report
from benchmarks.settling_fields import Field, Kind, true_scores
from benchmarks.settling_runs import Ending, Run

RANKINGS: tuple[RankBy, ...] = ("rating", "payoff", "runoff")
KINDS: tuple[Kind, ...] = ("plain", "learners", "forfeits", "pots")

HANDS = 237_000  # what the real field played in an hour on two cores
FAR_BELOW = 0.6  # 60 bb/100
HANDS_TO_RULE_OUT = 400_000  # a quarter of the median on these fields with the stages of commit b9f2273


class Contest(NamedTuple):
    left: float  # the bots in the running after `HANDS`
    cpu_minutes: float  # for those hands
    hands_to_rule_out: int  # every bot that is `FAR_BELOW` third place
    ending: Ending  # at the first look after `HANDS`
    foresight: float  # the hands that `narrowing` expected to need from there, over those that it took


def play_contest(field: ContestField, foresee: bool = False) -> Contest:
    run, truth = Run(field, "payoff", tables=10), true_scores(field, by_payoff=True)
    far, looks = truth <= np.sort(truth)[-3] - FAR_BELOW, run.looks()
    seen = [next(looks)]
    while seen[-1].sets * field.rounds < HANDS or (seen[-1].doubt.running & far).any():
        seen.append(next(looks))
    hands = np.array([look.sets * field.rounds for look in seen])
    seconds = [field.seconds[evidence.tables[evidence.table]].sum() for evidence, _ in seen]
    then, foresight = seen[int(np.searchsorted(hands, HANDS))], np.nan
    if foresee and (found := narrowing(then.doubt, run.places, then.evidence)):
        took = next(look for look in (*seen, *looks) if look.doubt.running.sum() <= found.contenders)
        foresight = found.sets / (took.sets - then.sets)
    return Contest(
        left=float(np.interp(HANDS, hands, [look.doubt.running.sum() for look in seen])),
        cpu_minutes=float(np.interp(HANDS, hands, seconds)) / 60,
        hands_to_rule_out=int(hands[[(look.doubt.running & far).any() for look in seen].index(False)]),
        ending=run.judged(then),
        foresight=foresight,
    )


def contest(report: Report) -> None:
    for name, spread in (("Like the real field", 3), ("With copies that differ by 13 bb/100", 13)):
        found = [play_contest(ContestField(seed, spread), foresee=seed < 20) for seed in range(200)]
        left, minutes, hands = np.median([one[:3] for one in found], axis=0)
        report.check(f"{name}: in the running, of 85", left, ".0f", most=30)
        report.note("  CPU minutes for those hands", f"{minutes:.0f}")
        report.check("  hands to rule out all that are far below third place", hands, ",.0f", most=HANDS_TO_RULE_OUT)
        foresight = np.nanpercentile([one.foresight for one in found], [10, 50, 90])
        report.note(
            "  play foreseen to halve the list / needed: 10, 50 and 90%", ", ".join(map("{:.2f}".format, foresight))
        )
        judge(report, "  wrong", [one.ending for one in found], equals=True)


def savings(report: Report) -> None:
    for bots, fields, least in ((8, 100, None), (30, 60, 4), (100, 20, 6)):
        staged, even = (
            np.mean([Run(Field(bots, seed), evenly=evenly).to_the_end().sets for seed in range(fields)])
            for evenly in (False, True)
        )
        report.note(
            f"{bots} bots: mean sets to settle the top three, and with even play", f"{staged:,.0f}, {even:,.0f}"
        )
        report.check("Times fewer", float(even / staged), ".1f", least=least)


def judge(report: Report, name: str, endings: list[Ending], intervals: bool = True, equals: bool = False) -> None:
    """Among many `equals`, the top places go to the luckiest, so their intervals are too high."""
    report.check(name, float(np.mean([one.wrong for one in endings])), ".1%", most=0.05)
    if intervals:
        covered, at_top, in_range = (float(np.concatenate(flags).mean()) for flags in [*zip(*endings, strict=True)][3:])
        report.check("  coverage of the intervals", covered, ".1%", least=0.93, most=0.98)
        if equals:
            report.note("  the same for the top places", f"{at_top:.1%}")
        else:
            report.check("  the same for the top places", at_top, ".1%", least=0.92)
        report.check("  coverage of the ranges of ranks", in_range, ".1%", least=0.93)


def usual_run(seed: int, rank_by: RankBy, kind: Kind, most: int = 200) -> Run:
    """Half of these fields are very even. With `pots` a set is one result, and few sets would settle little."""
    field = Field(3 + seed % 8, seed, kind, spread=(0.25, 0.02)[seed // 8 % 2])
    return Run(field, rank_by, most=most * (5 if kind == "pots" else 1))


def tied_run(seed: int, rank_by: RankBy, kind: Kind) -> Run:
    """In a runoff, only the last two are sure to be as close as they can be."""
    bots = 2 if rank_by == "runoff" else (2, 3, 5, 8)[seed % 4]
    return Run(Field(bots, seed, kind).tie(1, rank_by != "rating"), rank_by, places=1, most=200)


def crowded_run(seed: int, rank_by: RankBy) -> Ending:
    """Time runs out among many equals."""
    run = Run(Field(24, seed, spread=0.001), rank_by, places=(1, 3)[seed % 2], most=4)
    return run.to_the_end()


def accuracy(report: Report) -> None:
    for rank_by in RANKINGS:
        for kind in KINDS:
            usual = [usual_run(seed, rank_by, kind).to_the_end() for seed in range(160)]
            judge(report, f"{rank_by}, {kind}: fields with a wrong verdict", usual)
            tied = [tied_run(seed, rank_by, kind).to_the_end() for seed in range(400)]
            judge(report, "  wrong, where the best two differ by a hair", tied, intervals=False)
        crowded = [crowded_run(seed, rank_by) for seed in range(100)]
        judge(report, f"{rank_by}, 24 equals, stopped at 4 sets: wrong", crowded, equals=True)
        larger = [
            Run(Field(24, seed, KINDS[seed % 4]), rank_by, 3, 2 + seed // 4 % 2 * 2, 8, 100) for seed in range(24)
        ]
        judge(report, f"{rank_by}, 24 bots from a sample, 2 and 4 seats: wrong", [run.to_the_end() for run in larger])


def main() -> None:
    report, parts = Report(), {part.__name__: part for part in (contest, savings, accuracy)}
    for name in sys.argv[1:] or parts:
        parts[name](report)
    report.finish()


if __name__ == "__main__":
    main()
