"""What a seat does for every kind of host, shown with a host that only keeps notes."""

import math

import pytest

from arena.games import find_game
from arena.hosts.host import BotClass, Host
from arena.hosts.seat import MOST_EVENTS, Seat
from arena.player import Player
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault
from tests.support.tables import terms


class Scripted(Host):
    has_own_process = True

    def __init__(self):
        super().__init__(BotClass(Player))
        self.seeds, self.heard, self.free, self.loads, self.loaded = [], [], [], 0, False
        self.faults = {}  # the next fault of a seat, by its number

    def _load(self, seat, briefing):
        self.loads, self.loaded = self.loads + 1, True
        return self._add_player(seat, briefing)

    def _add_player(self, seat, briefing):
        self.seeds.append(briefing.seed)
        return True

    def answer(self, seat, obs, earlier, told):
        self.heard.append([*(earlier or ()), *(obs.history[told:] if obs and earlier is not None else ())])
        self.free.append(seat.budget.free)
        if fault := self.faults.pop(seat.number, None):
            self.fail({seat: fault})
        return fault or (obs and obs.legal[0])

    def _unload(self):
        self.loaded = False


@pytest.fixture
def obs():
    game = find_game("holdem")
    return game.start(game.options_type(), 2, tuple, None).observe()


def seat_at(host, seed="seed", ordinary_turns=4):
    return Seat(host, Briefing(terms("holdem", rounds=2, match_seconds=10), 0, seed), ordinary_turns)


def test_a_bot_hears_each_event_once_and_in_order(obs):
    seat = seat_at(host := Scripted())
    seat.round_ended(["earlier"])
    assert seat.ask(obs) == obs.legal[0]
    seat.round_ended([*obs.history, "last"])
    seat.finish()
    assert host.heard == [["earlier", *obs.history], ["last"]]


def test_a_flood_of_events_comes_in_loads_and_only_the_last_is_charged(obs):
    seat = seat_at(host := Scripted())
    seat.round_ended(range(2 * MOST_EVENTS))
    seat.ask(obs)
    assert list(map(len, host.heard)) == [MOST_EVENTS, MOST_EVENTS, len(obs.history), 0]
    assert host.free == [math.inf, math.inf, 0.0, 0.0]


def test_each_turn_beyond_the_ordinary_brings_a_rounds_time(obs):
    seat = seat_at(host := Scripted(), ordinary_turns=2)
    for _ in range(3):
        seat.ask(obs)
    seat.round_ended(obs.history)
    seat.ask(obs)
    assert host.free == [0.0, 0.0, 5.0, 0.0]


@pytest.mark.parametrize(("kind", "seeds"), [("error", ["seed"]), ("exit", ["seed", "seed+1"])])
def test_only_a_fatal_fault_brings_a_new_player_with_new_generators(obs, kind, seeds):
    seat = seat_at(host := Scripted())
    host.faults[0] = fault = BotFault(kind, "oops")
    assert seat.ask(obs) is fault
    seat.round_ended(obs.history)
    seat.ask(obs)
    assert (host.seeds, host.loads) == (seeds, len(seeds))


def test_the_bot_is_loaded_once_for_all_its_seats_and_unloaded_with_the_last(obs):
    host = Scripted()
    first, second = seat_at(host), seat_at(host)
    assert (first.ask(obs), second.ask(obs), host.heard) == (None, None, [])
    assert host.decide_waiting() == [(first, obs.legal[0]), (second, obs.legal[0])]
    first.close()
    assert (host.loads, host.loaded) == (1, True)
    second.close()
    assert not host.loaded


def test_a_waiting_turn_whose_player_was_lost_is_asked_again_of_a_new_one(obs):
    host, restarts = Scripted(), []
    waiting, crashing = seat_at(host, "waiting"), seat_at(host, "crashing")
    waiting.on_restart = lambda: restarts.append("waiting")
    crashing.on_restart = lambda: restarts.append("crashing")
    waiting.ask(obs)
    crashing.start()
    crashing.round_ended(["last"])
    host.faults[crashing.number] = BotFault("exit", "oops")
    with pytest.raises(BotFault):
        crashing.finish()
    assert host.decide_waiting() == [(waiting, None)]
    waiting.ask(obs)
    crashing.start()
    assert host.decide_waiting() == [(waiting, obs.legal[0])]
    assert (restarts, host.heard[-1]) == (["waiting"], list(obs.history))
    assert host.seeds == ["waiting", "crashing", "waiting+1", "crashing+1"]
