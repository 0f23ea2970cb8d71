"""A bot in the referee's own process. No limit is enforced."""

import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from arena.games.values import Action, Event, Observation
from arena.referee.seat import BotSeat
from arena.referee.seeds import reseeded
from arena.sandbox.botfiles import BotFiles
from arena.sandbox.guest import OwnFolder, stream_into
from arena.sandbox.runner import Briefing, Runner

T = TypeVar("T")


class LocalSeat(BotSeat):
    def __init__(self, bot: BotFiles, snapshot: Callable[[], str], briefing: Briefing | None) -> None:
        super().__init__()
        self._bot, self._snapshot, self._briefing = bot, snapshot, briefing
        self._one_file = len(bot.files) == 1

    def _start(self, restarts: int) -> bool:
        folder = self._snapshot()
        self._folder = OwnFolder(folder)
        self._stream = stream_into(self.output)
        self._runner = runner = self._as_the_bot(lambda: Runner(folder, self._bot.main_label))
        self.declared_game = runner.declared_game
        if briefing := self._briefing:
            self._as_the_bot(lambda: runner.sit(reseeded(briefing, restarts)))
        return runner.observes

    def _ask(self, earlier: Sequence[Event], told: int, obs: Observation) -> Action:
        if self._observes:
            self._tell([*earlier, *obs.history[told:]])
        if self._one_file:  # it has nothing of its own to import or open, so it is spared the change of folder
            out, err = sys.stdout, sys.stderr
            sys.stdout = sys.stderr = self._stream
            try:
                answer = self._runner.ask(obs)
            finally:
                sys.stdout, sys.stderr = out, err
        else:
            answer = self._as_the_bot(lambda: self._runner.ask(obs))
        return obs.legal[answer] if isinstance(answer, int) else answer

    def _tell(self, events: Sequence[Event]) -> None:
        self._as_the_bot(lambda: self._runner.tell(events), in_folder=not self._one_file)

    def _as_the_bot(self, call: Callable[[], T], in_folder: bool = True) -> T:
        out, err = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = self._stream
        try:
            if not in_folder:
                return call()
            with self._folder:
                return call()
        finally:
            sys.stdout, sys.stderr = out, err

    def close(self) -> None:
        pass
