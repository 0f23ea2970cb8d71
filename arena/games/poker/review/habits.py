"""The statistics that poker players use, counted as their trackers do."""

from collections.abc import Iterator, Sequence

from arena.games.core.judging import NO_TURN, Habit
from arena.games.poker.chips.spots import Spot
from arena.games.poker.types import Acted, Check, Fold, RaiseTo

HABITS = (
    Habit("vpip", "VPIP", "calls or raises in the first round of betting, of the hands in which it has a turn there"),
    Habit("pfr", "PFR", "raises in the first round of betting, of the same hands"),
    Habit("three_bet", "3-bet", "raises again when it faces the first raise of a hand"),
    Habit("fold_to_three_bet", "Fold to 3-bet", "folds when its first raise of a hand is raised again"),
    Habit("continuation_bet", "Continuation bet", "opens the second round of betting, having raised last in the first"),
    Habit("fold_to_continuation_bet", "Fold to it", "folds when it faces a continuation bet"),
    Habit("aggression", "Aggression", "bets or raises after the first round, of all its actions there but checks"),
    Habit(
        "went_to_showdown",
        "Went to showdown",
        "reaches the showdown, of the hands that it stays in past the first round",
    ),
    Habit("won_at_showdown", "Won at showdown", "takes some of the pot, of its showdowns"),
)
_VPIP, _PFR, _THREE_BET, _FOLD_TO_THREE_BET, _CONTINUATION, _FOLD_TO_CONTINUATION, _AGGRESSION = range(7)
_WENT_TO_SHOWDOWN, WON_AT_SHOWDOWN = 7, 8


def chances(turns: Sequence[tuple[int, Spot, Acted]], end: Spot) -> Iterator[tuple[int, int, int, int]]:
    """Each chance in a hand to show a habit: the seat, the turn, the habit, and whether it did.

    Only turns count, so the streets that are dealt after an all-in are no checks.
    """
    raisers: list[int] = []  # in the first round
    first_turns: dict[int, int] = {}
    payers: set[int] = set()
    flop_raisers: list[int] = []
    for turn, spot, acted in turns:
        seat, kind = acted.seat, type(acted.action)
        raises, folds = kind is RaiseTo, kind is Fold
        if spot.street == 0:
            first_turns.setdefault(seat, turn)
            payers |= {seat} if acted.paid else set()
            if len(raisers) == 1 and spot.bounds:
                yield seat, turn, _THREE_BET, raises
            if len(raisers) == 2 and seat == raisers[0]:
                yield seat, turn, _FOLD_TO_THREE_BET, folds
            raisers += [seat] * raises
            continue
        if spot.street == 1 and raisers:
            if not flop_raisers and seat == raisers[-1] and spot.bounds:
                yield seat, turn, _CONTINUATION, raises
            if flop_raisers == raisers[-1:]:
                yield seat, turn, _FOLD_TO_CONTINUATION, folds
            flop_raisers += [seat] * raises
        if kind is not Check:
            yield seat, turn, _AGGRESSION, raises
    for seat, turn in first_turns.items():
        yield seat, turn, _VPIP, seat in payers
        yield seat, turn, _PFR, seat in raisers
    for seat, folded in enumerate(end.before_boards[0][1] if end.before_boards else ()):
        if not folded:
            yield seat, NO_TURN, _WENT_TO_SHOWDOWN, end.betting.live > 1 and not end.betting.folded[seat]
