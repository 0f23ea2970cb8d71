"""A match's replay, built for one audience. The page is given only what that audience may know, and never the log."""

import heapq
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from arena.games.core.spectator import SPECTATOR, Viewer
from arena.games.core.teams import sides, team_payoff
from arena.referee.log import Fault, Log, game_of
from arena.referee.names import members, seat_labels
from arena.referee.outcome import exit_rounds, match_ending
from arena.results.tally import MatchSummary
from arena.site.frames import CHUNK
from arena.text import listed, one_line

_FAULTS_LISTED = 50
_ROUNDS_LISTED = 200
_LARGEST = 5
_MOST_READ = 2_000  # rounds; the page of a longer match would be slow if they were all decoded


class Audience(NamedTuple):
    viewers: Sequence[Viewer]  # the views that it can choose from
    with_output: bool  # whether it gets the tracebacks and the prints of the seats that it can view
    is_author: bool = False

    @classmethod
    def public(cls, log: Log, private: bool, show_output: bool) -> "Audience":
        return cls([SPECTATOR], False) if private else cls([None, *range(len(log.bots))], show_output)

    def fault(self, fault: Fault) -> Fault:
        """Of another seat, only the kind and the moment: a message can name the cards in that seat's hand."""
        own = fault.seat in self.viewers
        details = (fault.message if own else "", fault.traceback if own and self.with_output else "")
        return Fault(fault.seat, fault.round, fault.turn, fault.kind, *details)


class ListedRound(NamedTuple):
    number: int
    name: str  # of the side with the best payoff; empty if several have it
    payoff: float
    lead: float  # over the mean payoff


def _largest_rounds(log: Log, summary: MatchSummary | None) -> list[ListedRound]:
    """The largest win first. Every viewer is told each round's payoffs."""
    numbers: Iterable[int] = range(len(log.rounds))
    if summary and len(log.rounds) > _MOST_READ:
        numbers = sorted({number for best, _, worst, _ in summary.extremes for number in (best, worst)})
    every = sides(log.teams, len(log.bots))
    names = [listed(members(log.bots, side)) for side in every]

    def listed_round(number: int) -> ListedRound:
        by_seat = log.rounds[number].payoffs
        payoffs = [team_payoff(by_seat, side) for side in every]
        best = max(payoffs)
        name = names[payoffs.index(best)] if payoffs.count(best) == 1 else ""
        return ListedRound(number, name, round(best, 2), best - sum(payoffs) / len(payoffs))

    return heapq.nlargest(_ROUNDS_LISTED, map(listed_round, numbers), key=lambda one: one.lead)


def context(
    log: Log, audience: Audience, first_chunk: dict[str, Any], summary: MatchSummary | None = None
) -> dict[str, Any]:
    game, labels, viewers = game_of(log), seat_labels(log.bots, log.teams), audience.viewers
    seats = [viewer if isinstance(viewer, int) else None for viewer in viewers]
    unit, printing = game.payoff_unit(log.options), seats if audience.with_output else []
    largest = _largest_rounds(log, summary)
    return {
        "id": log.id,
        "rounds": len(log.rounds),
        "listed": sorted(largest),
        "largest": [one for one in largest[:_LARGEST] if one.lead > 0] if len(log.rounds) > _LARGEST else [],
        "exits": exit_rounds(log),
        "viewers": viewers,
        "is_author": audience.is_author,
        "labels": labels,
        "sides": [members(log.bots, side) for side in sides(log.teams, len(log.bots))],
        "ending": match_ending(log),
        "heading": game.heading(log.options),
        "unit": unit,
        "faults": [audience.fault(fault) for fault in log.faults[:_FAULTS_LISTED]],
        "more_faults": max(0, len(log.faults) - _FAULTS_LISTED),
        "output": [(seat, log.output[seat]) for seat in printing if seat is not None and log.output[seat]],
        "data": {
            "id": log.id,
            "names": [one_line(label) for label in labels],
            "viewers": seats,
            "rounds": len(log.rounds),
            "unit": one_line(unit),
            "chunk": CHUNK,
            "first": first_chunk,
        },
    }
