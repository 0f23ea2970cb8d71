"""An optional part of a game: how it is put to a person who plays it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.games.core import words
from arena.games.core.values import Event
from arena.text import listed


class Slider(NamedTuple):
    """A range of actions, each of which is typed as the word and a number."""

    word: str
    label: str
    low: int
    high: int
    presets: Sequence[tuple[str, int]] = ()


class Presenter:
    """This one suits any game."""

    options: Mapping[str, Any] = {}
    """Defaults for people, where they differ from a tournament's."""
    rounds: int | None = None
    how_to_play = "Type one of the moves that are offered. The start of its name is enough, if that leaves no doubt."
    waits_for_bots = False
    """Whether a person at a screen says when a bot may take its turn."""

    def offer(self, obs: Any, names: Sequence[str]) -> str:
        """What can be typed now."""
        moves = [words.label(action) for action in obs.legal]
        return listed([*moves[:24], "others"] if len(moves) > 25 else moves, "or")

    def label(self, action: Any, obs: Any, names: Sequence[str]) -> str | None:
        """For the action's button; None if the slider stands for it."""
        text = words.label(action)
        return text[0].upper() + text[1:]

    def slider(self, obs: Any) -> Slider | None:
        return None

    def pile_to_click(self, event: Event, seat: int) -> str | None:
        """The pile that the person in `seat` clicks, to make this event happen on the screen."""
        return None
