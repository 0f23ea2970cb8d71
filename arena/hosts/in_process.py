"""A bot in the referee's own process. No limit is enforced."""

import copy
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from functools import partial
from typing import TextIO

from arena.botfiles.reading import MAIN, BotFiles
from arena.botfiles.snapshots import Snapshots
from arena.errors import MachineError
from arena.games import Event, Observation
from arena.hosts.host import Answer, Bot, BotClass, Host, HostedSeat, Turn
from arena.hosts.seat import Seat
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault, Place
from arena.runtime.output import MARK
from arena.runtime.python.blame import Origin
from arena.runtime.python.in_process import OwnFolder, forget_bot_modules, stream_into
from arena.runtime.python.runner import LoadedBot, SeatedPlayer
from arena.sandbox.imitation import Imitation
from arena.sandbox.launching import Protection

_SYS = vars(sys)  # the streams are swapped on every turn, and this is the quickest way
_UNPICKLERS = (b"pickle", b"dill", b"joblib", b"torch")


class InProcessHost(Host):
    def __init__(self, bot: Bot, place: int, snapshots: Snapshots, protection: Protection = None) -> None:
        """`place` tells it from the other hosts of its match."""
        super().__init__(bot)
        self._place, self._snapshots = place, snapshots
        self._aborted, self._protection = False, protection
        self._folder: OwnFolder | None = None
        self._imitation: Imitation | None = None
        self._enter: Callable[[], None] | None = None
        self._leave: Callable[[], None] | None = None
        self._players: dict[int, SeatedPlayer] = {}  # by the number of their seat
        self._untimed: dict[int, SeatedPlayer] = {}

    def abort(self) -> None:
        self._aborted = True

    def copy_of(self, seat: Seat) -> Seat:
        """Its only seat, with a deep copy of the Player. The bot's modules, its folder and its output are shared."""
        host = copy.copy(self)
        twin = seat.copy_to(host)
        host._players, host._untimed, host._seated = {}, {}, []
        host._printed = copy.copy(self._printed)
        if seat.running:
            shared = {id(one): one for one in (self._loaded, self._loaded.game)}
            host._use(twin, copy.deepcopy(self._untimed[seat.number], shared))
            host._seated.append(twin)
        return twin

    def _load(self, seat: HostedSeat, briefing: Briefing | None) -> bool:
        bot, origin, self._enter, self._leave = self.bot, Origin(), None, None
        if isinstance(bot, BotFiles):
            origin = Origin(self._snapshots.folder(bot, self._place), bot.main_label)
            self._folder = OwnFolder(origin.folder, bot.main_label)
        if self._protection:
            self._imitation = Imitation(origin.folder, self._snapshots.empty_folder())
        self._stream: TextIO = stream_into(self._printed)
        cls = bot.cls if isinstance(bot, BotClass) else None
        with self._as_the_bot():
            self._loaded = loaded = LoadedBot(origin, briefing.terms if briefing else None, cls)
            if self.shared:
                self._printed.add(MARK)
            player = loaded.sit(briefing) if briefing else None
        # Timing a turn takes a good part of a quick one, so it is done only for a bot that may look.
        self._timed = isinstance(bot, BotClass) or any(
            b"time_left" in bot.files[one] for one in bot.files if one.endswith(".py")
        )
        if self._folder and isinstance(bot, BotFiles):
            # A bot of one file has nothing of its own to import or open, so its turns skip the change of folder,
            # unless it may unpickle something that names `__main__`.
            at_home = len(bot.files) > 1 or any(word in bot.files.get(MAIN, b"") for word in _UNPICKLERS)
            self._enter = self._folder.enter if at_home else self._folder.shortcut()
            self._leave = self._folder.leave if at_home else None
        if self._imitation:
            self._enter = partial(_call_each, self._enter, self._imitation.enter)
            self._leave = partial(_call_each, self._imitation.leave, self._leave)
        self.declared_game, self.sharing = loaded.declared_game, loaded.sharing
        self.notes = [seat.output.hidden(note) for note in loaded.notes]
        return player is not None and self._use(seat, player)

    def _add_player(self, seat: HostedSeat, briefing: Briefing) -> bool:
        with self._as_the_bot():
            return self._use(seat, self._loaded.sit(briefing))

    def _use(self, seat: HostedSeat, player: SeatedPlayer) -> bool:
        """Says whether the Player has an `observe`."""
        self._players[seat.number] = self._untimed[seat.number] = player
        if self._timed:
            # Timing wraps the Player's methods in closures, which a deep copy would leave tied to the old Player.
            self._untimed[seat.number] = copy.copy(player)
            player.keep_own_time()
        return player.observe is not None

    def answer(self, seat: HostedSeat, obs: Observation | None, earlier: Sequence[Event] | None, told: int) -> Answer:
        if self._aborted:
            raise MachineError("the run was stopped")
        if self.shared:
            self._printed.deal_to([[seat.output]])
        player = self._players[seat.number]
        out, err = _SYS["stdout"], _SYS["stderr"]
        _SYS["stdout"] = _SYS["stderr"] = self._stream
        if enter := self._enter:
            enter()
        try:
            if earlier is not None:
                player.tell(earlier if obs is None else [*earlier, *obs.history[told:]])
            if obs is None:
                return None
            answer = player.ask(obs)
            return obs.legal[answer] if type(answer) is int else answer  # type: ignore[return-value]
        except BotFault as error:
            fault = error
        finally:
            _SYS["stdout"], _SYS["stderr"] = out, err
            if self._leave:
                self._leave()
        self.fail({seat: fault})
        return fault

    def _decide_together(self, turns: Sequence[Turn]) -> list[Answer]:
        seen = [obs for _, obs, _, _ in turns if obs is not None]
        self._printed.deal_to([[turn[0].output for turn in turns]])
        with self._as_the_bot():
            answers = self._loaded.ask_together([self._players[turn[0].number] for turn in turns], seen)
        self.fail({turn[0]: one for turn, one in zip(turns, answers, strict=True) if isinstance(one, BotFault)})
        return [obs.legal[one] if isinstance(one, int) else one for one, obs in zip(answers, seen, strict=True)]

    def whereabouts(self, seat: HostedSeat) -> Place | None:
        return self._players[seat.number].returned_at

    @contextmanager
    def _as_the_bot(self) -> Iterator[None]:
        at_home, imitation = self._folder or nullcontext(), self._imitation or nullcontext()
        with redirect_stdout(self._stream), redirect_stderr(self._stream), at_home, imitation:
            yield

    def _unload(self) -> None:
        if self._folder:
            forget_bot_modules()


def _call_each(*steps: Callable[[], None] | None) -> None:
    for step in filter(None, steps):
        step()
