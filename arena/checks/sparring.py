"""Simple ways to play any game, for trying out bots and rules."""

import random
from collections.abc import Callable, Sequence

from arena.games import Action, Event, Observation
from arena.hosts.host import Answer, BotClass, Host, HostedSeat
from arena.player import Player
from arena.runtime.base import Briefing

Style = Callable[[Sequence[Action], random.Random], Action]

STYLES: dict[str, Style] = {
    "random": lambda legal, rng: rng.choice(legal),
    # Poker lists its actions from fold to all in, so there these three call or bet small, go all in, and fold.
    "steady": lambda legal, rng: legal[min(1, len(legal) - 1)],
    "bold": lambda legal, rng: legal[-1],
    "meek": lambda legal, rng: legal[0],
}


class Sparring(Host):
    """It plays in one of the `STYLES`, and has no bot to load."""

    def __init__(self, style: str, seed: object) -> None:
        super().__init__(BotClass(Player))
        self._style, self._rng = STYLES[style], random.Random(repr(seed))

    def choose(self, obs: Observation) -> Action:
        return self._style(obs.legal, self._rng)

    def _load(self, seat: HostedSeat, briefing: Briefing | None) -> bool:
        return False

    def answer(self, seat: HostedSeat, obs: Observation | None, earlier: Sequence[Event] | None, told: int) -> Answer:
        return None if obs is None else self.choose(obs)

    def _unload(self) -> None:
        pass
