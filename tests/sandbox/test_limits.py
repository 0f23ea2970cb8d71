"""The limits of a bot in its own process."""

import os

import pytest

from arena.hosts.factory import SeatFactory
from arena.referee.log import Forfeit
from arena.referee.seeds import Deals, derive
from arena.sandbox import meter, monitor, process
from tests.support.machine import OWN_PROCESS
from tests.support.tables import BURN, bot, kinds, play


@pytest.fixture(params=OWN_PROCESS)
def factory(request, factories):
    return factories(request.param)


def test_a_bot_that_never_returns_from_its_second_move_is_timed_out(factory):
    act = "self.moves = getattr(self, 'moves', 0) + 1\nwhile self.moves == 2 and obs.round == 0: pass"
    log = play(factory, bot(act), bot(), move_seconds=0.2)
    assert kinds(log) == [(0, 0, "timeout")]
    assert log.faults[0].message == "it went over move_seconds (0.2 s)"


@pytest.mark.slow
def test_loading_has_its_own_limit(factory):
    slow = bot(top=BURN + "\nburn(0.5)")
    assert play(factory, slow, bot(), move_seconds=0.1).faults == []
    log = play(factory, slow, bot(), rounds=1, start_seconds=0.2)
    assert kinds(log) == [(0, 0, "timeout")]
    assert log.faults[0].message == (
        "it went over start_seconds (0.2 s); do less before the first turn, or ask the organiser to raise it"
    )


def test_going_over_match_seconds_forfeits_at_once(factory):
    log = play(factory, bot("burn(0.05)", top=BURN), bot(), match_seconds=0.2)
    assert [(fault.kind, fault.message) for fault in log.faults] == [("timeout", "it went over match_seconds (0.2 s)")]
    assert log.forfeits == [Forfeit(0, 0)]


def test_napping_on_every_move_cannot_hold_up_a_run(factory):
    log = play(factory, bot("time.sleep(0.2)"), bot(), match_seconds=0.2)
    assert (kinds(log), len(log.forfeits)) == ([(0, 0, "timeout")], 1)


def test_memory_is_limited(factory):
    hungry = bot("if obs.round == 0: self.hoard = bytes(100 << 20)")
    assert play(factory, hungry, bot(), memory_mb=256).faults == []
    log = play(factory, hungry, bot(), memory_mb=64)
    assert kinds(log) == [(0, 0, "memory")]
    assert "memory_mb (64 MB)" in log.faults[0].message


@pytest.mark.parametrize(
    ("act", "kind"),
    [("os._exit(7)", "exit"), ("os.write(4, b'junk')", "protocol"), ("time.sleep(60)", "timeout")],
)
def test_a_lost_process_is_replaced_for_the_next_round(factory, act, kind):
    log = play(factory, bot(f"if obs.round == 0: {act}\nprint('back')"), bot(), move_seconds=0.1)
    assert kinds(log) == [(0, 0, kind)]
    assert log.output[0].endswith("back\n")


@pytest.mark.parametrize("preload", [[], ["numpy"]])
@pytest.mark.slow
def test_the_global_generators_are_seeded_apart_and_repeat(preload):
    top = "import random, numpy\nprint(random.random(), numpy.random.random(), hash('text'))"
    gambler = bot(top=top, members="def __init__(self): print(self.rng.random())")
    with SeatFactory(OWN_PROCESS[-1], preload) as factory:
        first, again, other = [play(factory, gambler, gambler, rounds=1, key=key).output for key in (b"a", b"a", b"b")]
    assert first == again
    assert len(set(" ".join(first + other).split())) == 4 * 3 + 1


def test_nothing_that_a_bot_receives_holds_the_secret(factory, monkeypatch):
    received, write = [], os.write
    monkeypatch.setattr(os, "write", lambda fd, data: received.append(data) or write(fd, data))
    key = derive(b"", "secret")
    spy = bot("print(vars(self), os.environ, sys.argv)")
    log = play(factory, spy, spy, key=key)
    everything = b"".join(received) + repr(log).encode()
    assert log.seeds[0].encode() in b"".join(received)
    assert key not in everything
    assert key.hex().encode() not in everything
    assert b"bot1" not in b"".join(received)


def test_twin_rounds_put_the_same_bytes_on_a_real_wire(factory, monkeypatch):

    shuffle, sent, send = Deals.shuffle, [], process.BotProcess.send

    def swap_the_second_hand(self, *arguments):
        return tuple((*row[:2], *row[-2:], *row[4:-2], *row[2:4]) for row in shuffle(self, *arguments))

    def record(self, request):
        sent[-1].setdefault(self, []).append(request)
        return send(self, request)

    bots = bot("return obs.raise_to(0)", members="def observe(self, event): pass"), bot("return obs.check_or_fold()")
    for _ in range(2):  # from then on, each is sent its compiled code
        play(factory, *bots, game="holdem", rounds=1)
    monkeypatch.setattr(process.BotProcess, "send", record)
    for dealer in (shuffle, swap_the_second_hand):
        monkeypatch.setattr(Deals, "shuffle", dealer)
        sent.append({})
        play(factory, *bots, game="holdem", rounds=6)
    (first, second), (twin_first, twin_second) = ([requests[1:] for requests in one.values()] for one in sent)
    assert first == twin_first
    assert second != twin_second


def test_the_meter_for_macos_catches_spinning_sleeping_and_memory(factories, monkeypatch):
    monkeypatch.setattr(monitor, "meter_for", meter.PortableMeter)
    exchange = process.BotProcess.exchange

    def with_the_kernels_limit_too_high(self, *arguments):
        self.monitor._memory_mb = 16
        return exchange(self, *arguments)

    monkeypatch.setattr(process.BotProcess, "exchange", with_the_kernels_limit_too_high)
    log = play(factories("process"), bot("while obs.round == 0: pass\ntime.sleep(60)"), bot(), move_seconds=0.1)
    assert [fault.kind for fault in log.faults] == ["timeout", "timeout"]
    log = play(factories("process"), bot("x = b'x' * (24 << 20)\ntime.sleep(60)"), bot(), rounds=1, move_seconds=9)
    assert [fault.kind for fault in log.faults] == ["memory"]


@pytest.mark.slow
def test_opponents_cannot_time_a_bot_out_with_a_flood_of_events(factory):
    listener = bot("return obs.check_or_fold()", top=BURN, members="def observe(self, event): burn(0.001)")
    raiser = bot("return obs.raise_to(0)")
    limits = {"move_seconds": 0.4, "match_seconds": 0.9}
    log = play(factory, listener, raiser, raiser, game="holdem", options={"stack": 6000}, **limits)
    assert (log.faults, len(log.rounds[0].actions) > 500) == ([], True)


def test_a_timeout_on_a_first_turn_comes_with_advice_to_warm_up(factory):
    (fault,) = play(factory, bot("burn(9)", top=BURN), bot(), rounds=1, move_seconds=0.05).faults
    assert "do that once in __init__, which has start_seconds (10 s)" in fault.message
