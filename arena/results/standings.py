"""Computing the leaderboard from the finished sets of a plan."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from arena.ratings.doubt import Doubt, Narrowing, agreeing, among_strengths, in_a_runoff, narrowing
from arena.ratings.estimates import Estimate, company, payoffs, payoffs_without, ratings
from arena.ratings.evidence import Evidence
from arena.ratings.leads import Leads, payoff_leads
from arena.ratings.looks import WIDENING
from arena.ratings.model import SIGMA, Flags, Floats, Ints
from arena.ratings.pairs import HeadToHead, cycles, groups, head_to_head
from arena.ratings.ranks import Ranges, lowered, play_needed, rank_ranges, ranks
from arena.ratings.runoff import runoff
from arena.ratings.strengths import by_payoff, by_rating
from arena.ratings.student import Z95
from arena.results.ledger import Ledger, opponents_in
from arena.results.plan import Plan, Progress
from arena.results.store import StoredSet
from arena.results.tables import is_sampled

OUT_OF_REACH = 1_000
"""If settling a gap needs this many times the play so far, no estimate is given."""


class Row(Struct):
    """One bot's row of the leaderboard. Unknown values are None."""

    name: str
    rank: int | None = None
    rank_low: int | None = None
    rank_high: int | None = None
    mu: float | None = None
    sigma: float | None = None
    wins: int = 0
    draws: int = 0
    losses: int = 0
    mean_payoff: float | None = None
    payoff_low: float | None = None
    payoff_high: float | None = None
    faults: int = 0
    forfeits: int = 0
    reference: bool = False  # one of a gauntlet's reference bots


class CloseTop(Struct):
    """The top of the table, down to the last bot that could still be first. It has no reference bots."""

    bots: list[str]
    more_sets: int | None  # estimated extra sets per table to settle it; None if the gap is too small


class Decider(Struct):
    """An opponent without which another bot would have the best payoff."""

    opponent: str
    leader_without: str


class Settlement(Struct):
    """How far `settle` has come."""

    places: int
    known: list[int]  # those of the places that are certain
    level: list[list[str]]  # groups in which neighbours are too close for their order to matter
    in_doubt: list[str]
    stage: int
    finished: bool  # whether the last stage has been played
    contenders: list[str]  # those that can still be in the top places, best first
    narrowing: Narrowing | None  # None if no place is in doubt, or the gaps are too small to tell

    @property
    def settled(self) -> bool:
        return len(self.known) == self.places


class Standings(Struct):
    plan: Plan
    rows: list[Row]  # best first, like the rows and columns of `pairs` and `leads`
    pairs: HeadToHead
    leads: Leads | None  # where a game is rated by the set
    win_shares: dict[str, float]  # by name; every table counts equally
    sets_played: int
    sets_planned: int
    close_top: CloseTop | None
    cycles: list[list[str]]
    groups: list[list[str]]  # groups of bots that never met each other; empty if all are connected
    identical: list[list[str]]  # groups of bots whose files are the same
    failing: list[str]  # the bots that faulted in most of their rounds
    decider: Decider | None
    settlement: Settlement | None = None
    swing: float = 0  # the largest that was seen


def standings_of(plan: Plan, progress: Progress, sets: Iterable[StoredSet]) -> Standings:
    ledger = Ledger(plan)
    for stored in sets:
        ledger.add(stored)
    evidence = ledger.evidence(progress)
    rows, close_top = _rows(ledger, evidence), None
    doubt = Doubt.total(evidence.bots)
    widening = WIDENING if plan.settle else 1.0
    if ledger.sets:
        opponents = company(evidence) if plan.takes_a_sample_as_played else opponents_in(plan)
        repeats = _repeats_of_a_deal(plan, rows)
        fitted, paid = ratings(evidence), payoffs(evidence, opponents, repeats)
        rated, paid = (one.widened(widening * np.sqrt(repeats)) for one in (fitted, paid))
        _show(rows, rated, paid)
        deciding = rated if plan.ranking == "rating" else paid
        rank, ranges = _ranked(plan, evidence, rows, deciding)
        if plan.settle:
            doubt = doubt_in(plan, evidence, progress.looks, fitted)
            of_all = doubt_in(plan, evidence, progress.looks, fitted, True) if plan.references else doubt
            rank, ranges = of_all.rank, agreeing(ranges, of_all, doubt, places_to_settle(plan))
        _place(rows, rank, ranges)
        close_top = _close_top(plan, rows, deciding, evidence, ledger.sets / max(progress.tables, 1))

    order = sorted(range(len(rows)), key=lambda bot: rows[bot].rank or math.inf)
    grid, names = np.ix_(order, order), [rows[bot].name for bot in order]
    pairs, leads = HeadToHead._make(table[grid] for table in head_to_head(evidence.results, widening)), None
    rings, linked = cycles(pairs.beats), groups(pairs.met)
    if plan.terms.rated_unit == "set":
        leads = Leads._make(table[grid] for table in payoff_leads(evidence, widening))
        rings += [ring for ring in cycles(leads.beats) if ring not in rings]
    return Standings(
        plan=plan,
        rows=[rows[bot] for bot in order],
        pairs=pairs,
        leads=leads,
        win_shares={row.name: float(evidence.win_shares[bot]) for bot, row in enumerate(rows) if row.mu is not None},
        sets_played=ledger.sets,
        sets_planned=progress.sets,
        close_top=close_top,
        cycles=[[names[place] for place in ring] for ring in rings],
        groups=[[names[place] for place in group] for group in linked] if len(linked) > 1 else [],
        identical=_identical(plan),
        failing=[rows[bot].name for bot in order if evidence.failing[bot]],
        decider=_decider(plan, rows, evidence, order[0]),
        settlement=_settlement(plan, progress, evidence, doubt, order) if plan.settle else None,
        swing=ledger.swing,
    )


def places_to_settle(plan: Plan) -> int:
    """Reference bots take none of them."""
    most = len(plan.entrants) - len(plan.references)
    return min(plan.settle, most) if isinstance(plan.settle, int) else most


def doubt_in(
    plan: Plan, evidence: Evidence, looks: int, rated: Estimate | None = None, with_references: bool = False
) -> Doubt:
    """Which of the places to settle are known. `rated` is for a caller that has the ratings already."""
    if not len(evidence.table):
        return Doubt.total(evidence.bots)
    kinds: dict[object, int] = {}
    competes = np.array([one.name not in plan.references for one in plan.entrants])
    kind = np.array(
        [kinds.setdefault((one.strategy, one.name in plan.references), len(kinds)) for one in plan.entrants]
    )
    looking = places_to_settle(plan), looks, (kind[:, None] == kind) & ~np.eye(len(kind), dtype=np.bool_)
    if plan.ranking == "runoff":
        return in_a_runoff(evidence, *looking)
    found = by_rating(evidence, rated) if plan.ranking == "rating" else by_payoff(evidence, opponents_in(plan))
    found = found._replace(known=found.known & (competes | with_references))
    return among_strengths(found, *looking, evidence.failing)


def best_first(plan: Plan, doubt: Doubt, bots: Flags) -> list[str]:
    found = sorted(np.flatnonzero(bots), key=lambda bot: doubt.rank[bot] or math.inf)
    return [plan.entrants[bot].name for bot in found if plan.entrants[bot].name not in plan.references]


def _rows(ledger: Ledger, evidence: Evidence) -> list[Row]:
    """With the counts, which are as they were played."""
    counts = np.zeros((evidence.bots, 3), dtype=np.int64)
    np.add.at(counts, evidence.tables[evidence.table], evidence.places)
    rows = [Row(one.name, reference=one.name in ledger.plan.references) for one in ledger.plan.entrants]
    for row, own, faults, forfeits in zip(rows, counts.tolist(), ledger.faults, ledger.forfeits, strict=True):
        row.wins, row.draws, row.losses, row.faults, row.forfeits = *own, faults, forfeits
    return rows


def _repeats_of_a_deal(plan: Plan, rows: list[Row]) -> Floats:
    """With `same_deals` a reference bot plays each deal once for every entrant. At worst, that is worth only once."""
    entrants = len(plan.entrants) - len(plan.references)
    return np.array([entrants if plan.keys.same_deals and row.reference else 1 for row in rows], dtype=np.float64)


def _show(rows: list[Row], rated: Estimate, paid: Estimate) -> None:
    columns = rated.known, rated.value.tolist(), (rated.margin / Z95).tolist()
    for row, known, mu, sigma in zip(rows, *columns, strict=True):
        if known:
            row.mu, row.sigma = round(mu, 4), round(min(sigma, SIGMA), 4)
    for row, known, mean, margin in zip(rows, paid.known, paid.value.tolist(), paid.margin.tolist(), strict=True):
        if known:
            row.mean_payoff = _tidy(mean)
        if known and not math.isnan(margin):
            row.payoff_low, row.payoff_high = _tidy(mean - margin), _tidy(mean + margin)


def _ranked(
    plan: Plan, evidence: Evidence, rows: list[Row], deciding: Estimate, among: Flags | bool = True
) -> tuple[Ints, Ranges | None]:
    """By bot: its rank, or 0 if it has none; and its best and worst, if there is enough play to tell."""
    if plan.ranking == "runoff":
        return runoff(evidence)[:2]
    bots, (rank, best, worst) = np.flatnonzero(deciding.known & among), np.zeros((3, len(rows)), dtype=np.int64)
    values, covariance = _as_shown(plan, rows)[bots], deciding.covariance[np.ix_(bots, bots)]
    rank[bots] = ranks(lowered(values, evidence.failing[bots]))
    if not len(bots) or np.isnan(covariance).any():
        return rank, None
    best[bots], worst[bots] = rank_ranges(values, covariance, evidence.failing[bots])
    return rank, (best, worst)


def _as_shown(plan: Plan, rows: list[Row]) -> Floats:
    """What the bots are ranked by. Two that show the same figure must share a rank."""
    return np.array([(row.mu if plan.ranking == "rating" else row.mean_payoff) or 0.0 for row in rows])


def _place(rows: list[Row], rank: Ints, ranges: Ranges | None) -> None:
    for bot in np.flatnonzero(rank):
        rows[bot].rank = int(rank[bot])
        if ranges:
            rows[bot].rank_low, rows[bot].rank_high = int(ranges[0][bot]), int(ranges[1][bot])


def _close_top(
    plan: Plan, rows: list[Row], deciding: Estimate, evidence: Evidence, sets_per_table: float
) -> CloseTop | None:
    rank = {bot: row.rank for bot, row in enumerate(rows) if row.rank and row.rank_low and not row.reference}
    if len(rank) < 2:
        return None
    best, worst = [row.rank_low for row in rows], [row.rank_high for row in rows]
    if plan.references and (ranges := _ranked(plan, evidence, rows, deciding, np.isin(range(len(rows)), [*rank]))[1]):
        best, worst = ranges[0].tolist(), ranges[1].tolist()
    leader, *others = sorted(rank, key=rank.__getitem__)
    rivals = [bot for bot in others if best[bot] == 1]
    if worst[leader] == 1 and not rivals:
        return None
    rivals, more = rivals or others[:1], None
    # In a sample, more sets at the same tables would leave the luck of the draw in the payoffs.
    is_sample = is_sampled(len(rows), plan.terms.table_size, plan.tables)
    if not plan.settle and (plan.ranking == "rating" or (plan.ranking == "payoff" and not is_sample)):
        factor = play_needed(lowered(_as_shown(plan, rows), evidence.failing), deciding.covariance, leader, rivals)
        more = math.ceil(float(f"{max(factor - 1, 0.5) * sets_per_table:.2g}")) if factor < OUT_OF_REACH else None
    return CloseTop([rows[bot].name for bot in (leader, *others) if rank[bot] <= rank[rivals[-1]]], more)


def _settlement(plan: Plan, progress: Progress, evidence: Evidence, doubt: Doubt, order: list[int]) -> Settlement:
    """`order` has the bots best first."""
    places = places_to_settle(plan)
    in_doubt = best_first(plan, doubt, doubt.doubtful)
    close = [sorted(group, key=order.index) for group in groups(doubt.level)]
    close.sort(key=lambda group: order.index(group[0]))
    named = ([plan.entrants[bot].name for bot in group] for group in close)
    level = [group for group in named if not {*group} & {*in_doubt}]
    finished = not in_doubt if progress.finished is None else progress.finished
    # In mid-stage, this is a look that the error rate does not allow for.
    ranges = zip(doubt.rank, *doubt.ranges, strict=True) if doubt.ranges and finished else ()
    known = sorted(int(best) for rank, best, worst in ranges if rank and best == worst <= places)
    contenders, more = best_first(plan, doubt, doubt.running | (doubt.rank == 0)), narrowing(doubt, places, evidence)
    return Settlement(places, known, level, in_doubt, progress.stage, finished, contenders, more)


def _decider(plan: Plan, rows: list[Row], evidence: Evidence, leader: int) -> Decider | None:
    """A gauntlet's opponents are the organiser's choice. A rival that may be first anyway is no news."""
    if plan.ranking != "payoff" or plan.references or not len(evidence.table):
        return None
    without = payoffs_without(evidence)
    rivals = np.array([row.rank != 1 and row.rank_low != 1 for row in rows]) & ~evidence.failing
    ahead = np.nan_to_num(without - without[leader]) * rivals[:, None]
    rival, opponent = np.unravel_index(ahead.argmax(), ahead.shape)
    return Decider(rows[opponent].name, rows[rival].name) if ahead[rival, opponent] > 1e-4 else None


def _identical(plan: Plan) -> list[list[str]]:
    names = defaultdict(list)
    for entrant in plan.entrants:
        names[entrant.strategy].append(entrant.name)
    return [group for group in names.values() if len(group) > 1]


def _tidy(value: float) -> float:
    """Round off the last digits, which differ between machines, and turn -0.0 into 0.0."""
    return round(value, 6) + 0.0
