"""A Python bot's side of the protocol in `wire.py`: load the bot, then answer the referee until it hangs up."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn, TypeVar

import msgspec
from msgspec.structs import replace

from arena.games import Event, Observation
from arena.runtime.base import Briefing, Ready
from arena.runtime.faults import BotFault, is_fatal
from arena.runtime.output import MARK
from arena.runtime.python.blame import Origin
from arena.runtime.python.generators import seed_globals
from arena.runtime.python.loader import Loader
from arena.runtime.python.runner import LoadedBot, SeatedPlayer
from arena.runtime.python.wire import (
    PICKS,
    REPLY_FD,
    REQUEST_FD,
    SLICE,
    Answers,
    Compile,
    Load,
    Sit,
    Together,
    Where,
    failed,
    frame,
    request_decoder,
)

T = TypeVar("T")

_SHORT_READ = 448  # small enough for Python's quickest allocator
_STDOUT = 1
_FIRST_REQUEST = msgspec.msgpack.Decoder(Load | Compile)


class Pipes(NamedTuple):
    read: Callable[[int], bytes] = partial(os.read, REQUEST_FD)
    write: Callable[[bytes], int] = partial(os.write, REPLY_FD)

    def receive(self, decode: Callable[[bytes], T], data: bytes = b"") -> T:
        """Read until a request is complete. Raises EOFError, or ValidationError if it does not fit the game's types."""
        while True:
            if not (more := self.read(65_536)):
                raise EOFError
            data += more
            try:
                return decode(data)
            except msgspec.ValidationError:
                raise
            except msgspec.DecodeError:
                pass

    def send(self, message: object) -> None:
        self.write(frame(message))


def serve(folder: str, trace: Callable[[], object], pipes: Pipes) -> None:
    load = pipes.receive(_FIRST_REQUEST.decode)
    if isinstance(load, Compile):
        pipes.send(Loader(Origin(folder)).compile())
        return
    load.compiled.serve_imports()
    briefing = load.briefing
    sys.path.insert(0, folder)
    sys.argv[:] = [load.main_label]
    if load.has_cells or (briefing and briefing.traced):
        trace()
    marks = os.dup(_STDOUT) if load.shared else _STDOUT  # the bot may send its standard output elsewhere
    try:
        seed_globals(briefing.seed if briefing else "")
        bot = LoadedBot(Origin(folder, load.main_label), briefing.terms if briefing else None, None, load.compiled)
        if load.shared:
            os.write(marks, MARK)
        player = bot.sit(briefing) if briefing else None
    except BotFault as fault:
        pipes.send(failed(fault))
        return
    loaded_at = time.process_time()
    pipes.send(Ready(bot.declared_game, bool(player and player.observe), sharing=bot.sharing, notes=bot.notes))
    if briefing and player:
        _Server(bot, briefing, {load.number: player}, loaded_at, marks).run(pipes)


class _Server:
    def __init__(
        self, bot: LoadedBot, briefing: Briefing, players: dict[int, SeatedPlayer], loaded_at: float, marks: int
    ) -> None:
        """`players` are by the number of their seat, and `marks` is the file descriptor for each `MARK`."""
        self._bot, self._briefing, self._players = bot, briefing, players
        self._loaded_at, self._marks = loaded_at, marks
        self._histories: dict[int, tuple[Event, ...]] = {}

    def run(self, pipes: Pipes) -> NoReturn:
        """The usual request is answered in the loop itself, where it costs no call."""
        terms, players, histories = self._briefing.terms, self._players, self._histories
        decode, observation, options = request_decoder(terms.game).decode, terms.game.observation_type, terms.options
        (read, write), now, shared = pipes, time.monotonic, self._marks != _STDOUT
        while True:
            data = read(_SHORT_READ)
            try:
                request = decode(data)
            except msgspec.ValidationError:
                raise
            except msgspec.DecodeError:
                request = pipes.receive(decode, data)
            if type(request) is not tuple:
                pipes.send(self._reply_to(request))
                continue
            answers: list[object] = []
            zero, until = self._loaded_at, now() + SLICE if shared else 0.0
            for number, earlier, told, news, fields, deadline in request:
                if answers:
                    if now() > until:
                        pipes.send(Answers(answers))
                        zero, until, answers = self._loaded_at + pipes.receive(decode).late, now() + SLICE, []
                    os.write(self._marks, MARK)
                player = players[number]
                player.clock.deadline = zero + deadline
                try:
                    if fields is None:
                        player.tell(earlier)
                        answers.append(None)
                        continue
                    histories[number] = history = histories[number] + news if told else news
                    if earlier is not None:
                        player.tell(earlier + news)
                    answers.append(player.ask(observation(history, options, *fields)))
                except BotFault as fault:
                    answers.append(failed(fault))
                    until = 0.0 if is_fatal(fault.kind) else until
            if len(answers) > 1:
                pipes.send(Answers(answers))
            else:
                answer = answers[0]
                write((type(answer) is int and PICKS.get(answer)) or frame(answer))

    def _reply_to(self, request: Sit | Together[Any] | Where) -> object:
        if isinstance(request, Together):
            return self._answer_together(request.turns)
        if isinstance(request, Where):
            return Ready(returned_at=self._players[request.number].returned_at)
        self._players.pop(request.number, None)
        try:
            player = self._bot.sit(replace(self._briefing, seat=request.seat, seed=request.seed))
        except BotFault as fault:
            return failed(fault)
        self._players[request.number] = player
        return Ready(observes=player.observe is not None)

    def _answer_together(self, turns: Sequence[Any]) -> Answers[Any]:
        terms, histories = self._briefing.terms, self._histories
        observation, options = terms.game.observation_type, terms.options
        players, seen = list[SeatedPlayer](), list[Observation]()
        for number, _, told, news, fields, deadline in turns:
            histories[number] = history = histories[number] + news if told else news
            players.append(player := self._players[number])
            player.clock.deadline = self._loaded_at + deadline
            seen.append(observation(history, options, *fields))
        answers = self._bot.ask_together(players, seen)
        return Answers([failed(answer) if isinstance(answer, BotFault) else answer for answer in answers])
