"""Rounds as the browser draws them: a frame after the deal and each action, for each viewer.

A frame is `[turn, lines, size, changes]`. The scene is a list of `size` parts, and `changes` has pairs of a place in
that list and the part that is now there. Parts and lines are numbers in a table that several rounds share.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.games import Counter, Pile, Round, Scene
from arena.games.core.base import parts_of
from arena.games.core.scene import face
from arena.games.core.spectator import Viewer, scene_for
from arena.referee.log import Log, game_of
from arena.referee.narrator import Line, Narrator
from arena.referee.outcome import places_after_forfeits
from arena.referee.replay import Bookmarks, moments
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


def closing_lines(narrator: Narrator) -> list[str | tuple[str, str]]:
    """What a finished round adds to the story."""
    return [*map(story_line, narrator.after_the_round()), *(("exit", line) for line in narrator.ending().exits)]


class _Camera:
    """Builds the frames for one viewer."""

    def __init__(self, log: Log, viewer: Viewer, hears_faults: bool, places: dict[int, int]) -> None:
        self._viewer = viewer
        self.narrator = Narrator(
            game_of(log), log.bots, viewer, log.faults, log.forfeits, hears_faults, log.teams, places
        )
        self._parts: list[Part] = []
        self.frames: list[list[Any]] = []  # the frames of the latest round

    def shoot(self, state: Round, numbers: dict[object, int]) -> None:
        news = self.narrator.news(state)
        if self.narrator.turns == 0:
            self._parts, self.frames = [], []
        story = [*map(story_line, news), *(closing_lines(self.narrator) if state.turn is None else ())]
        lines = [numbers.setdefault(line, len(numbers)) for line in story]
        before, parts, changes = self._parts, scene_parts(scene_for(state, self._viewer)), []
        for place, part in enumerate(parts):
            if place >= len(before) or part != before[place]:
                changes += [place, numbers.setdefault(drawn(part), len(numbers))]
        self._parts = parts
        self.frames.append([state.turn, lines, len(parts), changes])


def chunks(
    log: Log, first: int = 0, viewers: Sequence[Viewer] | None = None, bookmarks: Bookmarks | None = None
) -> Iterator[dict[str, Any]]:
    """The match in pieces of CHUNK rounds, from piece `first` on. By default: with all cards, and for each seat."""
    viewers = (None, *range(len(log.bots))) if viewers is None else viewers
    start = parts_of(game_of(log)).scoring.first_score(log.options)
    totals = [start + total for total in totals_before(log.rounds, first * CHUNK, len(log.bots))]
    numbers: dict[object, int] = {}
    rounds: list[dict[str, Any]] = []
    places = places_after_forfeits(log)
    # Where no view shows everything, each tells the kinds of all faults.
    cameras = [_Camera(log, viewer, hears_faults=None not in viewers, places=places) for viewer in viewers]
    for state, _ in moments(log, first * CHUNK, bookmarks=bookmarks):
        for camera in cameras:
            camera.shoot(state, numbers)
        if state.turn is not None:
            continue
        ending = cameras[0].narrator.ending()._asdict()
        rounds.append({"before": totals, "ending": ending, "views": [one.frames for one in cameras]})
        totals = [total + payoff for total, payoff in zip(totals, state.payoffs, strict=True)]
        if len(rounds) == CHUNK or state.number == len(log.rounds) - 1:
            yield {"table": list(numbers), "rounds": rounds}
            rounds, numbers = [], {}
