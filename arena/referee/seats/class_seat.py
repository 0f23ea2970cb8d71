"""A bot that is a class of the caller's own, as in a notebook. It runs in this process, and no limit is enforced."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import NamedTuple

from arena.games.core.values import Action, Event, Observation
from arena.player import Player
from arena.referee.seats.base import BotSeat
from arena.referee.seeds import reseeded
from arena.runtime.briefing import Briefing
from arena.runtime.python.blame import Origin
from arena.runtime.python.in_process import stream_into
from arena.runtime.python.runner import Runner


class BotClass(NamedTuple):
    cls: type[Player]
    digest: str = ""
    """It has no files to hash."""


class ClassSeat(BotSeat):
    def __init__(self, bot: BotClass, briefing: Briefing | None) -> None:
        super().__init__()
        self._bot, self._briefing = bot, briefing
        self._stream = stream_into(self.output)

    def _start(self, restarts: int) -> bool:
        with self._keeping_output():
            self._runner = Runner(Origin(), self._briefing and reseeded(self._briefing, restarts), self._bot.cls)
        self.declared_game = self._runner.declared_game
        return self._runner.observe is not None

    def _ask(self, earlier: Sequence[Event] | None, told: int, obs: Observation) -> Action:
        with self._keeping_output():
            if earlier is not None:
                self._runner.tell([*earlier, *obs.history[told:]])
            answer = self._runner.ask(obs)
        return obs.legal[answer] if isinstance(answer, int) else answer

    def _tell(self, events: Sequence[Event], charged: bool) -> None:
        with self._keeping_output():
            self._runner.tell(events)

    def whereabouts(self) -> str:
        return self._runner.returned_at

    @contextmanager
    def _keeping_output(self) -> Iterator[None]:
        with redirect_stdout(self._stream), redirect_stderr(self._stream):
            yield
