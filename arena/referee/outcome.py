"""How a round and a match ended. Every screen and the record show this account, and work out nothing themselves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from arena.games import AnyGame, Round
from arena.games.core.base import parts_of
from arena.referee.log import Fault, Forfeit, Log, game_of
from arena.text import listed, one_line, ordinal


class RoundEnding(NamedTuple):
    payoffs: tuple[int, ...]
    winners: list[int]
    lines: list[str]  # who won what
    exits: list[str]  # who went out of the match, and in what place
    marks: list[tuple[int, str]]  # words to put beside seats


class MatchEnding(NamedTuple):
    places: list[int]  # by seat, from 1; seats that are level share a place
    scores: list[int]  # by seat: the total of its payoffs, or the chips that it holds
    verdict: str
    order: str  # the finishing order in words; empty if the verdict says it all

    @property
    def winners(self) -> list[int]:
        return [seat for seat, place in enumerate(self.places) if place == 1]


def offenders(number: int, faults: Sequence[Fault], forfeits: Sequence[Forfeit]) -> dict[int, str]:
    """The seats that lose this round whatever their payoffs, each with the reason in a word."""
    faulted = {fault.seat: "fault" for fault in faults if fault.round == number and fault.turn is not None}
    gone = (one.seat for one in forfeits if one.round < number or (one.round == number and one.seat in faulted))
    return faulted | dict.fromkeys(gone, "forfeit")


def round_ending(game: AnyGame, state: Round, names: Sequence[str], offenders: dict[int, str]) -> RoundEnding:
    scoring = parts_of(game).scoring
    winners = scoring.round_winners(state, [seat for seat in range(state.seats) if seat not in offenders])
    lines = scoring.awards(state, names)
    if not lines:
        lines = [f"{names[seat]} loses the round by a {why}" for seat, why in offenders.items()]
        lines.append(_who_won(winners, names, "the round"))
    exits = sorted(scoring.exits(state).items(), key=lambda item: -item[1])
    exit_lines = [one_line(f"{names[seat]} is out, {ordinal(place)}") for seat, place in exits]
    marks = [*offenders.items(), *((seat, f"out, {ordinal(place)}") for seat, place in exits)]
    return RoundEnding(state.payoffs, winners, list(map(one_line, lines)), exit_lines, marks)


def match_ending(log: Log) -> MatchEnding:
    """A seat that forfeited is last. So is one that faulted in the only round, if rounds are rated."""
    game, names = game_of(log), [one_line(name) for name in log.bots]
    scoring = parts_of(game).scoring
    results: Sequence[Any] = log.payoffs
    if game.rated_unit(log.options) == "match":
        results = scoring.finishing_order(log.options, [played.payoffs for played in log.rounds])
    forfeited = {one.seat for one in log.forfeits}
    faulted = offenders(0, log.faults, ()) if len(log.rounds) == 1 and game.rated_unit(log.options) == "round" else {}
    keys = [(seat not in forfeited, seat not in faulted, result) for seat, result in enumerate(results)]
    places = [1 + sum(other > key for other in keys) for key in keys]

    winners = [seat for seat, place in enumerate(places) if place == 1]
    sentences = [f"{names[seat]} forfeited" for seat in sorted(forfeited)]
    sentences += [f"{names[seat]} lost by a fault" for seat in faulted if seat not in forfeited]
    verdict = " ".join(f"{one}." for one in [_who_won(winners, names, ""), *sentences])
    scores = [scoring.first_score(log.options) + payoff for payoff in log.payoffs]
    return MatchEnding(places, scores, verdict, order_in_words(places, names) if len(names) > 2 else "")


def order_in_words(places: Sequence[int], names: Sequence[str]) -> str:
    """`1st tight, 2nd caller`, from the places and names by seat."""
    return ", ".join(f"{ordinal(place)} {name}" for place, name in sorted(zip(places, names, strict=True)))


def _who_won(winners: Sequence[int], names: Sequence[str], what: str) -> str:
    if not winners:
        return f"Nobody wins {what}".strip()
    if len(winners) == 1:
        return f"{names[winners[0]]} wins {what}".strip()
    if len(winners) == len(names):
        return f"{what.capitalize() or 'It'} is a draw"
    return f"{listed(names[seat] for seat in winners)} share {what or 'the win'}"
