"""What the standings say about the top places, in sentences."""

from collections.abc import Iterator

from arena.results.standings import Settlement, Standings
from arena.results.tables import is_sampled
from arena.terms import Terms
from arena.text import counted, listed, ordinal

_MAX_NAMES = 8
_MAX_CONTENDERS = 100


def verdict(standings: Standings) -> str:
    if standings.rows[0].rank is None:
        return "Nothing has been rated yet." if standings.sets_played else "No set has finished yet."
    state = standings.settlement
    said = [*_settlement(standings, state)] if state else [_first_place(standings)]
    if standings.plan.ranking != "rating" and standings.rows[0].rank_low:
        said += assumption(standings.plan.terms, standings.swing)
    return " ".join(said)


def assumption(terms: Terms, seen: float) -> Iterator[str]:
    """A sentence for a verdict by payoff, unless the game's `largest_swing` says what else could happen."""
    if not terms.states_a_swing_of(seen):
        stated = f"a `largest_swing` of {terms.largest_swing:,g}, but {seen:,g} has happened"
        why = f"the game states {stated if terms.largest_swing else 'no `largest_swing`'}"
        yield f"This assumes that there is no rarer, larger result than those seen so far: {why}."


def other_leader(standings: Standings) -> Iterator[str]:
    """A sentence, if the best rating and the best payoff are not the same bot's."""
    rows = [row for row in standings.rows if row.mu is not None and row.mean_payoff is not None]
    rows = [row for row in rows if row.name not in standings.failing]
    if rows:
        rated = max(rows, key=lambda row: (row.mu, row.mean_payoff))
        paid = max(rows, key=lambda row: (row.mean_payoff, row.mu))
        if rated is not paid and not any({rated.name, paid.name} <= {*names} for names in standings.identical):
            yield (
                f"{rated.name} has the best rating, which rewards winning often, but {paid.name} has the best payoff, "
                "which rewards winning much."
            )


def what_decided(standings: Standings) -> Iterator[str]:
    """Sentences on what the order owes to faults, or to a single opponent."""
    if decider := standings.decider:
        yield (
            f"One opponent decides first place: without {decider.opponent}, {decider.leader_without} would have a "
            f"better payoff than {standings.rows[0].name}. `rank_by: runoff` does not reward beating a weak bot."
        )
    if failing := standings.failing:
        its, ranks = ("its", "it ranks") if len(failing) == 1 else ("their", "they rank")
        yield f"{some(failing)} faulted in most of {its} rounds, so {ranks} below every bot that did not."


def _settlement(standings: Standings, state: Settlement) -> Iterator[str]:
    rows, places = [row for row in standings.rows if not row.reference], state.places
    top = "First place is" if places == 1 else f"The top {places} places are"
    if places == len(rows) > 1:
        top = f"{'All' if state.settled else 'The'} {places} places are"
    top = f"Among the entrants, {top.lower()}" if standings.plan.references else top
    known = [f"{rows[place - 1].name} is {ordinal(place)}" for place in state.known]
    if state.settled and places == 1:
        yield f"{top} settled: {rows[0].name}."
        return
    if state.settled:
        yield f"{top} settled: {named(known)}." if len(known) <= _MAX_NAMES else f"{top} settled."
        return
    if not state.finished and standings.sets_planned == standings.sets_played:
        yield f"{top} not settled yet: run the config again to go on."
    elif not state.finished:
        left = counted(standings.sets_planned - standings.sets_played, "set")
        yield f"{top} not settled yet: stage {state.stage} has {left} to go."
    elif known:
        yield f"Settled: {named(known) if len(known) <= _MAX_NAMES else f'{len(known)} of {places} places'}."
    else:
        yield f"{top} not settled."
    for group in state.level:
        gaps = "they are within about one point of win rate"
        gaps = gaps if len(group) == 2 else "each is within about one point of win rate of the next"
        yield f"{some(group)} are too close to put in order: against this field, {gaps}."
    if state.in_doubt:
        yield from _still_open(standings, state)


def _still_open(standings: Standings, state: Settlement) -> Iterator[str]:
    bots, left = len(standings.rows) - len(standings.plan.references), len(state.contenders)
    if left <= state.places:
        yield f"Still in doubt: {some(state.in_doubt)}."
    elif left == bots:
        yield f"Any of the {bots} bots can still be {in_the_top(state.places)}."
    else:
        names = named(state.contenders) if left <= _MAX_CONTENDERS else some(state.contenders)
        yield f"{left} of the {bots} bots can still be {in_the_top(state.places)}: {names}."
    if state.finished:
        yield f"Their tables have reached the limit of {counted(standings.plan.sets, 'set')}; it would take more."
    if more := state.narrowing:
        result = f"leave about {more.contenders}" if more.contenders > state.places else "settle it"
        yield f"About {counted(more.sets, 'more set')} would {result}, if the gaps hold."
    elif standings.rows[0].rank_low:
        yield "So far the gaps are too small to tell how many more sets would narrow that."


def in_the_top(places: int) -> str:
    return "first" if places == 1 else f"in the top {places}"


def _first_place(standings: Standings) -> str:
    rows, top = [row for row in standings.rows if not row.reference], standings.close_top
    among, leader = " among the entrants" if standings.plan.references else "", rows[0]
    if leader.rank_high is None:
        return "There are too few sets to say how much of this order is luck."
    if len(rows) == 1:
        return f"{leader.name} is the only entrant. Its range says how it compares with the reference bots."
    if top is None:
        return f"{leader.name} is first{among}, beyond chance" + (" within its group." if standings.groups else ".")
    close = rows[: len(top.bots)]
    plan = standings.plan
    sampled = is_sampled(len(plan.entrants), plan.terms.table_size, plan.tables)
    if plan.ranking == "runoff" or (plan.ranking == "payoff" and sampled):
        advice = "`settle: 1` in the config plays until it is known."
    elif top.more_sets:
        advice = f"About {counted(top.more_sets, 'more set')} at each table would settle it, if the gap holds."
    elif close[-1].rank == leader.rank:
        advice = "So far they are level, so there is no telling how many more sets would settle it."
    else:
        advice = "The gap at the top is too small to tell how many more sets would settle it."
    if all((row.rank_low or 0) <= (leader.rank or 0) for row in close):
        return f"{some(top.bots)} cannot be told apart for first place{among}. {advice}"
    # A bot with a wide range may still be first, although a steadier bot above it may not.
    return f"First place{among} is still open, and the order of {some(top.bots)} is not certain. {advice}"


def named(names: list[str]) -> str:
    """With semicolons if a name has a comma, as a roster's `Hopper, Grace` does."""
    if len(names) > 1 and any("," in name for name in names):
        return f"{'; '.join(names[:-1])}{';' if len(names) > 2 else ''} and {names[-1]}"
    return listed(names)


def some(names: list[str]) -> str:
    return named(names if len(names) <= _MAX_NAMES else [*names[:5], counted(len(names) - 5, "other")])
