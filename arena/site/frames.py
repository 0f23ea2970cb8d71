"""Rounds as the browser draws them: a frame after the deal and each action, with all cards and for each seat.

A frame is `[turn, lines, size, changes]`. The scene is a list of `size` parts, and `changes` has pairs of a place in
that list and the part that is now there. Parts and lines are numbers in a table that several rounds share.
"""

from collections.abc import Iterator
from typing import Any

from arena.games import Counter, Pile, Round, Scene
from arena.games.core.scene import face
from arena.referee.log import Log, game_of
from arena.referee.narrator import Line, Narrator
from arena.referee.replay import moments
from arena.referee.rounds import totals_before
from arena.text import one_line

CHUNK = 10  # rounds in each file of a replay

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


def story_line(line: Line) -> str | tuple[str, str]:
    return line.text if line.event else ("fault", line.text)


class _Camera:
    """Builds the frames for one viewer."""

    def __init__(self, log: Log, viewer: int | None) -> None:
        self._log, self._viewer = log, viewer
        self._narrator = Narrator(game_of(log), log.bots, viewer, log.faults)
        self._parts: list[Part] = []
        self.frames: list[list[Any]] = []  # the frames of the latest round

    def shoot(self, state: Round, numbers: dict[object, int]) -> None:
        news = self._narrator.news(state)
        if self._narrator.turns == 0:
            self._parts, self.frames = [], []
        if state.turn is None:
            news += self._narrator.after_the_round(self._log.forfeits)
        lines = [numbers.setdefault(story_line(line), len(numbers)) for line in news]
        before, parts, changes = self._parts, scene_parts(state.scene(self._viewer)), []
        for place, part in enumerate(parts):
            if place >= len(before) or part != before[place]:
                changes += [place, numbers.setdefault(drawn(part), len(numbers))]
        self._parts = parts
        self.frames.append([state.turn, lines, len(parts), changes])


def chunks(log: Log, first: int = 0) -> Iterator[dict[str, Any]]:
    """The match in pieces of CHUNK rounds, from piece `first` on."""
    totals = totals_before(log.rounds, first * CHUNK, len(log.bots))
    numbers: dict[object, int] = {}
    rounds: list[dict[str, Any]] = []
    cameras = [_Camera(log, viewer) for viewer in (None, *range(len(log.bots)))]
    for state, _ in moments(log, first * CHUNK):
        for camera in cameras:
            camera.shoot(state, numbers)
        if state.turn is not None:
            continue
        rounds.append({"before": totals, "payoffs": state.payoffs, "views": [one.frames for one in cameras]})
        totals = [total + payoff for total, payoff in zip(totals, state.payoffs, strict=True)]
        if len(rounds) == CHUNK or state.number == len(log.rounds) - 1:
            yield {"table": list(numbers), "rounds": rounds}
            rounds, numbers = [], {}
