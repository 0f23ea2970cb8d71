"""How a round and a match ended. Every screen and the record show this account, and work out nothing themselves."""

from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

from arena.games import AnyGame, Round
from arena.games.core.base import parts_of
from arena.games.core.teams import Teams, shared, sides, team_of, team_payoff
from arena.referee.log import Fault, Forfeit, Log, game_of
from arena.referee.names import members, seat_labels
from arena.referee.replay import replay
from arena.referee.rounds import payoffs_by_seat
from arena.text import counted, listed, one_line, ordinal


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
    """The seats that lose this round for their teams whatever the payoffs, each with the reason in a word."""
    faulted = {fault.seat: "fault" for fault in faults if fault.round == number and fault.turn is not None}
    gone = (one.seat for one in forfeits if one.round < number or (one.round == number and one.seat in faulted))
    return faulted | dict.fromkeys(gone, "forfeit")


def lost_rounds(log: Log) -> list[set[int]]:
    """By seat: the rounds in which it or a partner is one of the `offenders`."""
    lost: list[set[int]] = [set() for _ in log.payoffs]
    if not (log.faults or log.forfeits):
        return lost
    for fault in log.faults:
        if fault.turn is not None:
            lost[fault.seat].add(fault.round)
    for forfeit in log.forfeits:
        lost[forfeit.seat].update(range(forfeit.round + 1, len(log.rounds)))
    return [set[int]().union(*(lost[one] for one in team_of(log.teams, seat))) for seat in range(len(lost))]


def played_payoffs(log: Log) -> Sequence[Sequence[float]]:
    """By seat and round. Partners both have their team's."""
    by_seat = payoffs_by_seat(log.rounds)
    if not log.teams:
        return by_seat
    every = sides(log.teams, len(by_seat))
    by_team = {team: [team_payoff(row, team) for row in zip(*by_seat, strict=True)] for team in every}
    return [by_team[team_of(log.teams, seat)] for seat in range(len(by_seat))]


def counted_payoffs(log: Log) -> Sequence[Sequence[float]]:
    """The `played_payoffs`, but a fault lowers its seat's, and raises nobody's."""
    played = played_payoffs(log)
    if not log.faults:
        return played
    by_round = list(zip(*played, strict=True))
    lowered = parts_of(game_of(log)).scoring.faulted_payoffs(log.options, by_round, replay(log))
    return [
        [lowered[number][seat] if number in lost else payoff for number, payoff in enumerate(own)] if lost else own
        for seat, (own, lost) in enumerate(zip(played, lost_rounds(log), strict=True))
    ]


def round_winners(game: AnyGame, state: Round, teams: Teams, seats: Sequence[int], losers: Container[int]) -> list[int]:
    """Those of `seats` that won a finished round. `losers` are its offenders."""
    clean = [seat for seat in seats if not any(one in losers for one in team_of(teams, seat))]
    if not teams:
        return parts_of(game).scoring.round_winners(state, clean)
    payoffs = shared(state.payoffs, teams)
    return [seat for seat in clean if payoffs[seat] == max(payoffs[other] for other in clean)]


def match_results(log: Log) -> Sequence[Any]:
    """A value for each seat that ranks it in the match, forfeits aside. Greater is better."""
    game = game_of(log)
    if game.rated_unit(log.options) == "match" and not log.teams:
        return parts_of(game).scoring.finishing_order(log.options, list(zip(*counted_payoffs(log), strict=True)))
    return list(map(sum, counted_payoffs(log))) if log.faults else shared(log.payoffs, log.teams)


def exit_rounds(log: Log) -> dict[int, int]:
    """The seats that went out of the match, each with the round in which it did."""
    game = game_of(log)
    if game.rated_unit(log.options) != "match":
        return {}
    return parts_of(game).scoring.exit_rounds(log.options, list(zip(*payoffs_by_seat(log.rounds), strict=True)))


def places_after_forfeits(log: Log) -> dict[int, int]:
    """Each seat's finishing place, if a forfeit may have changed the places in which seats went out."""
    changed = log.forfeits and game_of(log).rated_unit(log.options) == "match"
    return dict(enumerate(match_ending(log).places)) if changed else {}


def round_ending(
    game: AnyGame,
    state: Round,
    names: Sequence[str],
    offenders: dict[int, str],
    teams: Teams = (),
    places: Mapping[int, int] | None = None,
) -> RoundEnding:
    """In a match with a forfeit, seats go out in the `places` that they finish in. Until it ends, none is known."""
    scoring, labels = parts_of(game).scoring, seat_labels(names, teams)
    winners = round_winners(game, state, teams, range(state.seats), offenders)
    lines = scoring.awards(state, labels)
    if not lines:
        lines = [f"{labels[seat]} loses the round by a {why}" for seat, why in offenders.items()]
        lines.append(_who_won(winners, names, teams, "the round"))
    exits = sorted(scoring.exits(state).items(), key=lambda item: -item[1])
    exit_lines, marks = [], list(offenders.items())
    for seat, by_the_rules in exits:
        place = by_the_rules if places is None else places.get(seat)
        out = f"out, {ordinal(place)}" if place else "out"
        why = "" if place in (None, by_the_rules) else " after a forfeit"
        exit_lines.append(one_line(f"{labels[seat]} is {out}{why}"))
        marks.append((seat, out))
    return RoundEnding(state.payoffs, winners, list(map(one_line, lines)), exit_lines, marks)


def match_ending(log: Log) -> MatchEnding:
    """A seat or team that forfeited is last. So is one that faulted in most rounds, if rounds are rated."""
    game, names = game_of(log), [one_line(name) for name in log.bots]
    results, labels, every = match_results(log), seat_labels(names, log.teams), sides(log.teams, len(names))
    forfeited = {one.seat for one in log.forfeits}
    lost, by_round = lost_rounds(log), game.rated_unit(log.options) == "round"
    faulted = {one.seat for one in log.faults if by_round and one.turn is not None}
    failing = {seat for seat in faulted if 2 * len(lost[seat]) > len(log.rounds)}
    keys = {side: (forfeited.isdisjoint(side), failing.isdisjoint(side), results[side[0]]) for side in every}
    place_of = {seat: 1 + sum(other > keys[side] for other in keys.values()) for side in every for seat in side}
    places = [place_of[seat] for seat in range(len(names))]

    winners = [seat for seat, place in enumerate(places) if place == 1]
    sentences = [f"{labels[seat]} forfeited" for seat in sorted(forfeited)]
    for seat in sorted(faulted - forfeited):
        how_many = f" {counted(len(lost[seat]), 'round')}" if len(log.rounds) > 1 else ""
        sentences.append(f"{labels[seat]} lost{how_many} by a fault")
    verdict = " ".join(f"{one}." for one in [_who_won(winners, names, log.teams, ""), *sentences])
    scores = [parts_of(game).scoring.first_score(log.options) + payoff for payoff in log.payoffs]
    return MatchEnding(places, scores, verdict, order_in_words(places, names) if len(every) > 2 else "")


def order_in_words(places: Sequence[int], names: Sequence[str]) -> str:
    """`1st tight, 2nd caller`, from the places and names by seat."""
    return ", ".join(f"{ordinal(place)} {name}" for place, name in sorted({*zip(places, names, strict=True)}))


def _who_won(winners: Sequence[int], names: Sequence[str], teams: Teams, what: str) -> str:
    if not winners:
        return f"Nobody wins {what}".strip()
    who = members(names, winners)
    if len(winners) == len(team_of(teams, winners[0])):
        return f"{listed(who)} {'wins' if len(who) == 1 else 'win'} {what}".strip()
    if len(winners) == len(names):
        return f"{what.capitalize() or 'It'} is a draw"
    return f"{listed(who)} share {what or 'the win'}"
