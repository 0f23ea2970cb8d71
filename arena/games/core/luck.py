"""An optional part of a game: measuring how much of a set's payoffs was the luck of the cards."""

from abc import ABC, abstractmethod
from typing import Any


class LuckMeter(ABC):
    """One for each set."""

    @abstractmethod
    def watch(self, rotation: int, finished_round: Any) -> None:
        """Take note of a round of one of the set's matches."""

    @abstractmethod
    def luck(self, key: bytes) -> list[list[list[float]]]:
        """What to subtract from the payoffs, by rotation, seat and round. `key` seeds any sampling.

        Its expected value must be zero whatever the bots do, or it would favour some way of playing.
        """
