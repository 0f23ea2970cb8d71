"""Findings that need no knowledge of the rules: in a set, an opponent held the same cards in the same seat."""

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import astuple

from arena.cards import Card, Rank
from arena.games import Action, Dealt, Round
from arena.games.core.judging import NO_TURN, OWN, Floats, Groups, Ints, Judge, Marks, Wording
from arena.games.core.words import spaced, word
from arena.text import counted, one_line

_MOST_KINDS = 2_000


class Played(NamedTuple):
    """One match's round of a deal."""

    place: int  # among the rounds that are being watched
    finished: Round
    actions: Sequence[Action]
    actors: Sequence[int]  # by turn
    own_seats: Sequence[int]
    payoffs: Sequence[float]
    offenders: Sequence[int]


class _Rows(Judge):
    def __init__(self) -> None:
        self._rows: list[tuple[float, ...]] = []

    def costs(self) -> Marks:
        """Since the last call."""
        rows, self._rows = self._rows, []
        return Marks.from_rows(rows)


class Faults(_Rows):
    """A round that is lost by a fault costs what the others made of the same cards."""

    def see(self, deal: Sequence[Played]) -> None:
        for one in deal:
            for seat in one.offenders:
                # With a fault in every match, the others' payoffs come from its faults too, and would count them twice.
                clean = [other.payoffs[seat] for other in deal if not other.offenders]
                usual = fmean(clean or [other.payoffs[seat] for other in deal])
                self._rows.append((one.place, seat, NO_TURN, 0, usual - one.payoffs[seat], 1))

    def groups(self, codes: Ints) -> Iterator[Groups]:
        def words(_: int, times: Floats) -> Wording:
            rounds = counted(round(times[OWN]), "round")
            return Wording(f"It lost {rounds} by a fault or a forfeit.", {"mistake": "fault"})

        yield Groups(codes, np.ones((1, len(codes)), np.bool_), words)


class _Move(NamedTuple):
    """An action, less what is too fine to count."""

    name: str
    detail: str  # its card's rank, or else its first value
    size: int | None  # of that, if it has an order


class _Difference(NamedTuple):
    holding: str  # where a seat is dealt one card
    after: str  # the name of the action before
    chosen: _Move
    instead: _Move


class Differences(_Rows):
    """The gap between two results on a deal goes to the first decision at which the two bots parted.

    Each difference is marked twice: for the bot as it happened, and for the opponent the other way round. So two
    bots that part only by chance cancel out.
    """

    def __init__(self) -> None:
        super().__init__()
        self._codes: dict[_Difference, int] = {}

    def see(self, deal: Sequence[Played]) -> None:
        for one in deal:
            for other in deal:
                if other is one or one.offenders or other.offenders or one.actions == other.actions:
                    continue
                turn = next(
                    turn
                    for turn, pair in enumerate(zip(one.actions, other.actions, strict=False))
                    if pair[0] != pair[1]
                )
                if (seat := one.actors[turn]) not in one.own_seats:
                    continue
                mine, theirs = _move(one.actions[turn]), _move(other.actions[turn])
                setting = _holding(one.finished, seat), _move(one.actions[turn - 1]).name if turn else ""
                gap = (_lead(other.payoffs, seat) - _lead(one.payoffs, seat)) / (len(deal) - 1)
                ways = [_Difference(*setting, mine, theirs), _Difference(*setting, theirs, mine)]
                if mine != theirs and (ways[0] in self._codes or len(self._codes) < _MOST_KINDS):
                    codes = [self._codes.setdefault(way, len(self._codes)) for way in ways]
                    rivals = len(deal) - 1  # the opponents' sums are divided by their number
                    self._rows.append((one.place, seat, turn, codes[0], gap, 1))
                    self._rows.append((other.place, seat, turn, codes[1], -gap * rivals, rivals))

    def groups(self, codes: Ints) -> Iterator[Groups]:
        kinds = list(self._codes)
        members: dict[tuple[str, str, str, str], list[int]] = {}
        for place, code in enumerate(codes.tolist()):
            holding, after, chosen, instead = kinds[code]
            for held, before in dict.fromkeys((held, before) for held in ("", holding) for before in ("", after)):
                for deed in _deeds(chosen, instead):
                    members.setdefault((held, before, chosen.name, deed), []).append(place)
        names = sorted(members, key=lambda name: (bool(name[0]) + bool(name[1]), len(name[3])))
        table = np.zeros((len(names), len(codes)), np.bool_)
        for row, name in zip(table, names, strict=True):
            row[members[name]] = True

        def words(place: int, _: Floats) -> Wording:
            held, before, action, deed = names[place]
            parts = [held and f"when it is dealt {held}", before and f'after "{before}"', f"it {deed}"]
            text = ", ".join(filter(None, parts))
            where = {"hand": held, "after": before, "action": action}
            text = f"{text[0].upper()}{text[1:]}. On these deals, that was the first thing that it did differently."
            return Wording(text, {key: value for key, value in where.items() if value})

        yield Groups(codes, table, words)


def _lead(payoffs: Sequence[float], seat: int) -> float:
    return payoffs[seat] - sum(payoffs) / len(payoffs)


def _deeds(chosen: _Move, instead: _Move) -> Iterator[str]:
    """The ways to say how one move differs from another."""
    mine, theirs = (f'"{move.name} {move.detail}"' for move in (chosen, instead))
    if chosen.name != instead.name:
        yield f'chooses "{chosen.name}" where an opponent chose "{instead.name}"'
    elif chosen.size is not None and instead.size is not None:
        yield f'chooses a {"higher" if chosen.size > instead.size else "lower"} "{chosen.name}" than an opponent did'
    if chosen.detail:
        yield f"chooses {mine} where an opponent did not"
    if instead.detail:
        yield f'chooses {"another " * (chosen.name == instead.name)}"{chosen.name}" where an opponent chose {theirs}'


@lru_cache(maxsize=4096)
def _move(action: Action) -> _Move:
    values: tuple[Any, ...] = astuple(action)
    value = next((one.rank for one in values if isinstance(one, Card)), values[0] if values else None)
    has_order = isinstance(value, Rank) or type(value) is int
    detail = _text(value) if isinstance(value, Enum | int | str) else ""
    return _Move(spaced(type(action).__name__), detail, value if has_order else None)


def _holding(finished: Round, seat: int) -> str:
    cards = next((event.cards for event in finished.seen(seat) if type(event) is Dealt), ())
    return _text(cards[0].rank if isinstance(cards[0], Card) else cards[0]) if len(cards) == 1 else ""


def _text(value: object) -> str:
    return value.name.lower() if isinstance(value, Rank) else one_line(word(value))
