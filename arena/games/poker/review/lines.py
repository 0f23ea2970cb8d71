"""All that a review needs from the betting of one hand, as rows of numbers. Hands with the same betting share them.

A result is reckoned as if nobody bet after this street: the seat takes its share of a pot, and loses a stake.
"""

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from arena.games.poker.chips.spots import Opening, Spot
from arena.games.poker.review.habits import chances
from arena.games.poker.types import Acted, Call, Check, Fold, RaiseTo

POSITIONS = ("early", "middle", "cutoff", "button", "small blind", "big blind")
NO_BET, BET, LARGE_BET, RAISE, LARGE_RAISE = range(5)
"""What a seat faces. A large one is more than the pot. In the first round, the blinds are no bet."""
FOLDS, CHECKS, CALLS, BETS_LITTLE, BETS, BETS_MUCH = range(6)
NO_ACTION = -1
KINDS = ("fold", "check", "call", "raise")
"""By action, once every size of bet counts as the smallest."""

USUAL_BET = 0.7  # of the pot after a call
_LITTLE, _MUCH = 0.45, 2.2  # of the usual bet: about a third of the pot, and one and a half pots
_PLAIN = {Fold: FOLDS, Check: CHECKS, Call: CALLS}


class Decision(NamedTuple):
    """A row, or with arrays the columns of many. Sets of seats are bits."""

    turn: Any
    seat: Any
    street: Any
    position: Any
    facing: Any
    action: Any
    stake: Any  # what it has put in so far
    # If it checks or calls:
    staying_rivals: Any
    staying_pot: Any
    staying_stake: Any
    is_last: Any  # whether the betting is then over
    # The usual bet would add this much for it and for its rival. With several rivals, or no raise open, it is 0.
    usual_bet: Any
    rival: Any
    # As the street really ended. If it folded, the pot is 0.
    final_rivals: Any
    final_pot: Any
    final_stake: Any


class Part(NamedTuple):
    """One seat's part in a hand."""

    seat: Any
    position: Any
    last_street: Any  # one more than the last for a showdown
    stake: Any
    first_action: Any  # in the first round
    first_turn: Any


class Line(NamedTuple):
    """Flat rows of 64-bit numbers."""

    decisions: bytes
    parts: bytes
    habits: bytes


def line_of(spots: Sequence[Spot]) -> Line:
    """`spots` are the hand's after the deal and after each action. A variant's own step leaves the spot as it is."""
    end, root = spots[-1], spots[-1].root
    turns: list[tuple[int, Spot, Acted]] = [
        (turn, spots[turn], after.events[0])  # type: ignore[misc]
        for turn, after in enumerate(spots[1:])
        if after is not spots[turn]
    ]
    positions, decisions = _positions(root), []
    street = raises = 0
    for turn, spot, acted in turns:
        if spot.street != street:
            street, raises = spot.street, 0
        decisions.append(_decision(turn, spot, acted, raises, positions[acted.seat], end))
        raises += type(acted.action) is RaiseTo

    stakes, parts = _stakes(root, end.betting.stacks), []
    for seat in root.order:
        own = [one for one in decisions if one.seat == seat]
        last = len(root.setup.streets.numbers) if end.betting.live > 1 else end.street
        last = own[-1].street if end.betting.folded[seat] else last
        first = (own[0].action, own[0].turn) if own and own[0].street == 0 else (NO_ACTION, 0)
        parts.append(Part(seat, positions[seat], last, _pot_and_stake(stakes, seat)[1], *first))
    return Line(*(array("q", chain.from_iterable(rows)).tobytes() for rows in (decisions, parts, chances(turns, end))))


def _decision(turn: int, spot: Spot, acted: Acted, raises: int, position: int, end: Spot) -> Decision:
    seat, street, current = acted.seat, spot.street, max(spot.bets)
    at_the_end = end.betting.stacks, end.betting.folded
    final_stacks, final_folded = end.before_boards[street] if street < len(end.before_boards) else at_the_end
    stakes = _stakes(spot.root, spot.stacks)
    stake, rivals, final_rivals = stakes[seat], [], 0
    for other, (bet, stack) in enumerate(zip(spot.bets, spot.stacks, strict=True)):
        if other != seat and not spot.folded[other]:
            final_rivals |= (not final_folded[other]) << other
            # A seat that has yet to pay is taken to stay only if it really did.
            if bet == current or not stack or not final_folded[other]:
                rivals.append(other)
                stakes[other] += min(stack, current - bet)
    stakes[seat] += spot.to_call

    usual = 0
    if spot.bounds:
        usual = min(
            max(round(USUAL_BET * (spot.pot + spot.to_call)), spot.bounds[0] - current), spot.bounds[1] - current
        )
    if type(action := acted.action) is RaiseTo:
        size = action.amount - current
        did = BETS_LITTLE if size < _LITTLE * usual else BETS_MUCH if size > _MUCH * usual else BETS
    else:
        did = _PLAIN[type(action)]
    behind = max([spot.stacks[other] + spot.bets[other] - current for other in rivals], default=0)
    is_last = street + 1 == len(spot.root.setup.streets.numbers) or behind <= 0 or spot.to_call == spot.stacks[seat]
    final_pot, final_stake = _pot_and_stake(_stakes(spot.root, final_stacks), seat)
    return Decision(
        turn,
        seat,
        street,
        position,
        raises and (BET if raises == 1 else RAISE) + (2 * spot.to_call > spot.pot),
        did,
        stake,
        sum([1 << other for other in rivals]),
        *_pot_and_stake(stakes, seat),
        is_last,
        max(0, min(usual, behind)) if len(rivals) == 1 else 0,
        rivals[0] if rivals else seat,
        final_rivals,
        0 if final_folded[seat] else final_pot,
        final_stake,
    )  # fmt: skip


def _stakes(root: Opening, stacks: Sequence[int]) -> list[int]:
    return [start - left for start, left in zip(root.setup.stacks, stacks, strict=True)]


def _pot_and_stake(stakes: list[int], seat: int) -> tuple[int, int]:
    """What a seat can win, and what it can lose. Chips that nobody matched are in neither."""
    stake = min(stakes[seat], sorted(stakes)[-2])
    return sum([min(one, stake) for one in stakes]), stake


def _positions(root: Opening) -> dict[int, int]:
    """With two seats, the small blind is called the button."""
    setup, found = root.setup, {}
    if setup.blinds[1]:
        small, big = setup.blind_seats()
        found = {big: "big blind"} | ({small: "small blind"} if len(root.order) > 2 else {})
    others = [seat for seat in reversed(root.order) if seat not in found]
    names = ["button", "cutoff", *["middle"] * ((len(others) - 2) // 2), *["early"] * len(others)]
    return {seat: POSITIONS.index(name) for seat, name in (found | dict(zip(others, names, strict=False))).items()}
