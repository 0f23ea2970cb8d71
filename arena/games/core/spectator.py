"""What a spectator sees of a round: only what every seat knows. So a game needs no code for it."""

from collections import Counter
from collections.abc import Sequence
from typing import Final, Literal

from msgspec.structs import astuple

from arena.games.core.base import Round, told_aloud
from arena.games.core.scene import Pile, Scene
from arena.games.core.values import Event

SPECTATOR: Final = "spectator"
Viewer = int | Literal["spectator"] | None
"""A seat, a spectator, or None for someone who sees every card."""


def events_for(state: Round, viewer: Viewer) -> Sequence[Event]:
    if viewer != SPECTATOR:
        return state.seen(viewer)
    events = []
    for told in told_aloud(state):
        if isinstance(told, Event):
            events.append(told)
        elif _is_part_of(told[1], told[0]):
            events.append(told[1])
    return events


def _is_part_of(others: Event, own: Event) -> bool:
    """Whether the other seats were told the same event with something left out. If not, it may be their secret."""
    return type(others) is type(own) and all(
        part in (None, whole) or (type(part) is type(whole) is tuple and all(one in whole for one in part))
        for part, whole in zip(astuple(others), astuple(own), strict=True)
    )


def scene_for(state: Round, viewer: Viewer) -> Scene:
    if viewer != SPECTATOR:
        return state.scene(viewer)
    scenes = [state.scene(seat) for seat in range(state.seats)]
    first, *others = (_by_outline(scene.piles) for scene in scenes)
    common = [key for key in first if all(key in one for one in others)]
    piles = [_common_pile(first[key], [one[key] for one in others]) for key in common]
    counters = [one for one in scenes[0].counters if all(one in scene.counters for scene in scenes)]
    marks = [one for one in scenes[0].marks if all(one in scene.marks for scene in scenes)]
    return Scene(tuple(piles), tuple(counters), tuple(marks))


def _by_outline(piles: Sequence[Pile]) -> dict[object, Pile]:
    """Each pile by its label, seat and size, and by how many such piles come before it."""
    found: dict[object, Pile] = {}
    earlier = Counter[object]()
    for pile in piles:
        outline = pile.label, pile.seat, len(pile.cards)
        found[outline, earlier[outline]] = pile
        earlier[outline] += 1
    return found


def _common_pile(pile: Pile, others: Sequence[Pile]) -> Pile:
    cards = [card if all(one.cards[at] == card for one in others) else None for at, card in enumerate(pile.cards)]
    return Pile(pile.label, pile.seat, tuple(cards))
