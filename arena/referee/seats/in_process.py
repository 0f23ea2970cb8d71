"""A bot in the referee's own process. No limit is enforced."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO

from arena.botfiles.reading import BotFiles
from arena.errors import MachineError
from arena.games.core.values import Action, Event, Observation
from arena.referee.seats.base import BotSeat
from arena.referee.seeds import reseeded
from arena.runtime.briefing import Briefing
from arena.runtime.python.blame import Origin
from arena.runtime.python.in_process import OwnFolder, forget_bot_modules, stream_into
from arena.runtime.python.runner import Runner

_SYS = vars(sys)  # the streams are swapped on every turn, and this is the quickest way


class InProcessSeat(BotSeat):
    def __init__(self, bot: BotFiles, snapshot: Callable[[], str], briefing: Briefing | None) -> None:
        super().__init__()
        self._bot, self._snapshot, self._briefing = bot, snapshot, briefing
        self._aborted = False

    def abort(self) -> None:
        self._aborted = True

    def _start(self, restarts: int) -> bool:
        folder = self._snapshot()
        self._folder = OwnFolder(folder)
        self._stream: TextIO = stream_into(self.output)
        with self._as_the_bot():
            briefing = self._briefing and reseeded(self._briefing, restarts)
            self._runner = Runner(Origin(folder, self._bot.main_label), briefing)
        self.declared_game = self._runner.declared_game
        # A bot of one file has nothing of its own to import or open, so its turns are spared the change of folder.
        several = len(self._bot.files) > 1
        self._enter = self._folder.enter if several else self._folder.shortcut()
        self._leave = self._folder.leave if several else None
        return self._runner.observe is not None

    def _ask(self, earlier: Sequence[Event] | None, told: int, obs: Observation) -> Action:
        if self._aborted:
            raise MachineError("the run was stopped")
        out, err = _SYS["stdout"], _SYS["stderr"]
        _SYS["stdout"] = _SYS["stderr"] = self._stream
        self._enter()
        try:
            if earlier is not None:
                self._runner.tell([*earlier, *obs.history[told:]])
            answer = self._runner.ask(obs)
        finally:
            _SYS["stdout"], _SYS["stderr"] = out, err
            if self._leave:
                self._leave()
        return obs.legal[answer] if isinstance(answer, int) else answer

    def _tell(self, events: Sequence[Event], charged: bool) -> None:
        with self._as_the_bot():
            self._runner.tell(events)

    def whereabouts(self) -> str:
        return self._runner.returned_at

    @contextmanager
    def _as_the_bot(self) -> Iterator[None]:
        with redirect_stdout(self._stream), redirect_stderr(self._stream):
            self._folder.enter()
            try:
                yield
            finally:
                self._folder.leave()

    def close(self) -> None:
        forget_bot_modules()
