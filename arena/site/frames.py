"""Rounds as the browser draws them: a frame after the deal and each action, with all cards and for each seat.

A frame is `[turn, lines, size, changes]`. The scene is a list of `size` parts, and `changes` has pairs of a place in
that list and the part that is now there. Parts and lines are numbers in a table that several rounds share.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from arena.games.core.base import AnyGame, Round
from arena.games.core.scene import Counter, Pile, Scene, face
from arena.referee.log import Fault, Log, game_of
from arena.referee.replay import moments, trusting
from arena.text import one_line

CHUNK = 10
"""Rounds in each file of a replay."""

Part = Pile | Counter | tuple[int, str]


def scene_parts(scene: Scene) -> list[Part]:
    return [*scene.piles, *scene.counters, *scene.marks]


def drawn(part: Part) -> tuple[Any, ...]:
    """`[kind, label, seat, content]`. A pile that is all face down is given as its size."""
    if isinstance(part, Pile):
        if part.cards.count(None) == len(part.cards):
            return "pile", one_line(part.label), part.seat, len(part.cards)
        faces = tuple([None if card is None else one_line(face(card)) for card in part.cards])
        return "pile", one_line(part.label), part.seat, faces
    if isinstance(part, Counter):
        return "counter", one_line(part.label), part.seat, part.value
    return "mark", one_line(part[1]), part[0], None


def as_script_data(value: object) -> str:
    """JSON that cannot end the script element that it is in."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")


class _Numbering(dict[object, int]):
    def __missing__(self, value: object) -> int:
        self[value] = len(self)
        return self[value]


class _Camera:
    """Films one round for one viewer."""

    def __init__(self, game: AnyGame, names: Sequence[str], viewer: int | None, numbers: _Numbering) -> None:
        self._game, self._names, self._viewer, self._numbers = game, names, viewer, numbers
        self._told = 0
        self._parts: list[Part] = []
        self.frames: list[list[Any]] = []

    def shoot(self, state: Round, faults: Sequence[Fault]) -> None:
        numbers, events = self._numbers, state.seen(self._viewer)
        # Another seat's fault can name the cards in its hand.
        lines = [
            numbers["fault", one_line(f"{self._names[fault.seat]} faults ({fault.kind}): {fault.message}")]
            for fault in faults
            if self._viewer in (None, fault.seat)
        ]
        for place in range(self._told, len(events)):
            if text := self._game.describe(events[place], events[:place], self._names):
                lines.append(numbers[one_line(text)])
        before, parts, changes = self._parts, scene_parts(state.scene(self._viewer)), []
        for place, part in enumerate(parts):
            if place >= len(before) or part != before[place]:
                changes += [place, numbers[drawn(part)]]
        self._told, self._parts = len(events), parts
        self.frames.append([state.turn, lines, len(parts), changes])


def chunks(log: Log, first: int = 0) -> Iterator[dict[str, Any]]:
    """The match in pieces of CHUNK rounds, from piece `first` on."""
    game, names = game_of(log), [one_line(name) for name in log.bots]
    faults: dict[tuple[int, int], list[Fault]] = {}
    for fault in log.faults:
        shown_after = len(log.rounds[fault.round].actions) if fault.turn is None else fault.turn + 1
        faults.setdefault((fault.round, shown_after), []).append(fault)
    totals, numbers = [0] * len(names), _Numbering()
    rounds: list[dict[str, Any]] = []
    cameras: list[_Camera] = []
    with trusting(log):
        for state, turn in moments(log):
            if state.number >= first * CHUNK:
                cameras = (
                    cameras
                    if turn
                    else [_Camera(game, names, viewer, numbers) for viewer in (None, *range(len(names)))]
                )
                for camera in cameras:
                    camera.shoot(state, faults.get((state.number, turn), ()))
            if state.turn is not None:
                continue
            if cameras:
                rounds.append({"before": totals, "payoffs": state.payoffs, "views": [one.frames for one in cameras]})
            totals = [total + payoff for total, payoff in zip(totals, state.payoffs, strict=True)]
            if rounds and (len(rounds) == CHUNK or state.number == len(log.rounds) - 1):
                yield {"table": list(numbers), "rounds": rounds}
                rounds, numbers = [], _Numbering()
