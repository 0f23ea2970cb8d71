"""The result of `arena compare`, in words and as JSON."""

from collections.abc import Iterator
from typing import Any

from arena.ratings.sequential import MIN_SETS
from arena.reports.leaderboard import with_interval
from arena.reports.verdicts import assumption
from arena.text import counted, one_line, short_names
from arena.tournament.compare import Comparison, Duel


def document(comparison: Comparison, duel: Duel) -> dict[str, Any]:
    terms = duel.terms
    played = {"bots": duel.names, "game": terms.game.name, "rounds": terms.rounds, "seed": duel.seed}
    found = {key: getattr(comparison, key) for key in ("verdict", "sets", "mean", "low", "high", "faults")}
    return (
        found
        | played
        | {"score": terms.scored, "assumes_no_larger_swing": not terms.states_a_swing_of(comparison.swing)}
    )


def estimate(comparison: Comparison, duel: Duel) -> str:
    names, (rate, factor) = duel.names, duel.terms.payoff_rate
    short = short_names(map(one_line, names), 16)
    first, second = (short[one_line(name)] for name in names)
    if comparison.zero_sum:  # the difference would count every chip twice
        winner, loser = (first, second) if comparison.mean >= 0 else (second, first)
        won = abs(comparison.mean) / 2
        high = None if comparison.high is None else won + (comparison.high - comparison.mean) / 2
        return f"{winner} wins {with_interval(won, high, factor)} {rate} from {loser}"
    return f"{first} minus {second}: {with_interval(comparison.mean, comparison.high, factor, '+')} {rate}"


def lines(comparison: Comparison, duel: Duel, in_python: bool = False) -> Iterator[str]:
    terms, (first, second) = duel.terms, map(one_line, duel.names)
    max_sets, rounds = ("max_sets", "rounds") if in_python else ("--max-sets", "--rounds")
    match = "play_match" if in_python else "arena match"
    played = f"{counted(comparison.sets, 'set')} ({counted(2 * comparison.sets * terms.rounds, 'round')})"
    if comparison.verdict == "undecided":
        yield f"Undecided after {played}."
    else:
        better, worse = (first, second) if comparison.verdict == "first" else (second, first)
        yield f"{better} is better than {worse}. That took {played}."
        if comparison.by_faults:
            yield f"{worse} faulted in most of its rounds, so it is the worse whatever the payoffs."
    yield f"{estimate(comparison, duel)} (95% interval)"
    if comparison.verdict != "undecided" and not comparison.by_faults:
        yield from assumption(terms, comparison.swing)
    if terms.scored == "adjusted":
        yield "Payoffs have the luck of the cards taken out."

    if duel.identical:
        yield f"The two are {'the same class' if duel.has_a_class else 'identical files'}, so any difference is luck."
    elif comparison.sets < MIN_SETS:
        yield f"A verdict needs at least {MIN_SETS} sets."
    elif comparison.verdict == "undecided":
        yield f"Raise {max_sets} to narrow it. If a bot learns within a match, raise {rounds} too."
    for name, faults in zip((first, second), comparison.faults, strict=True):
        if faults:
            yield f"{name} had {counted(faults, 'fault')}. Faults count against it; `{match}` shows why."
