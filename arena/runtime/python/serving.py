"""A Python bot's side of the protocol: load the bot, then answer the referee until the match ends."""

import os
import sys
from collections.abc import Callable
from typing import NoReturn

import msgspec

from arena.games import AnyGame, Event
from arena.player import Player
from arena.runtime.base import Briefing, Ready
from arena.runtime.faults import BotFault
from arena.runtime.python.answers import fields_of
from arena.runtime.python.blame import Origin
from arena.runtime.python.generators import seed_globals
from arena.runtime.python.pipes import receive, send
from arena.runtime.python.runner import Runner
from arena.runtime.python.serving_many import play_many
from arena.runtime.python.shared_wire import shared_decoder
from arena.runtime.python.wire import PICKS, REPLY_FD, REQUEST_FD, Load, encode, failed, frame, request_decoder
from arena.terms import Terms

_WARM = 10  # Python rewrites the code of a function in its first few calls
_LOAD = msgspec.msgpack.Decoder(Load)


def serve(folder: str, trace: Callable[[], object]) -> None:
    load = receive(_LOAD.decode)
    sys.path.insert(0, folder)
    sys.argv[:] = [load.main_label]
    if load.has_cells or (load.briefing and load.briefing.traced):
        trace()
    try:
        seed_globals(load.briefing.seed if load.briefing else "")
        runner = Runner(Origin(folder, load.main_label), load.briefing)
    except BotFault as fault:
        send(failed(fault))
        return
    runner.clock.start()
    send(Ready(runner.declared_game, runner.observe is not None, sharing=runner.sharing, notes=runner.notes))
    if load.briefing:
        (play_many if load.briefing.shared else _play)(runner, load.briefing)


def rehearse(game: AnyGame) -> None:
    """Fill the caches that seating a bot needs, so that each forked process need not fill its own."""

    class StandIn(Player):
        def act(self, obs: object) -> None: ...

    request_decoder(game)
    shared_decoder(game)
    for kind in game.action_types:
        fields_of(kind)
    load = _LOAD.decode(encode(Load("", Briefing(Terms.of(game, game.options_type(), game.seats[0], 1)))))
    for _ in range(_WARM):
        Runner(Origin(), load.briefing, StandIn)
        frame(Ready())


def _play(runner: Runner, briefing: Briefing) -> NoReturn:
    game, options = briefing.terms.game, briefing.terms.options
    decode, observation = request_decoder(game).decode, game.observation_type
    history: tuple[Event, ...] = ()
    read, write, ask, clock = os.read, os.write, runner.ask, runner.clock
    while True:
        data = read(REQUEST_FD, 448)
        try:
            earlier, told, news, fields, clock.deadline = decode(data)
        except msgspec.ValidationError:
            os._exit(1)
        except msgspec.DecodeError:
            earlier, told, news, fields, clock.deadline = receive(decode, data)
        try:
            if fields is None:
                runner.tell(earlier)
                send(Ready(returned_at=runner.returned_at))
                continue
            history = history + news if told else news
            if earlier is not None:
                runner.tell(earlier + news)
            answer = ask(observation(history, options, *fields))
            write(REPLY_FD, (type(answer) is int and PICKS.get(answer)) or frame(answer))
        except BotFault as fault:
            send(failed(fault))
