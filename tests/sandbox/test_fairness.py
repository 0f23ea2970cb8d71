"""A bot is charged only for what it did itself."""

import json
import os
import signal
import subprocess
import threading

import pytest

from arena.api import load_game
from arena.errors import MachineError
from arena.referee.log import Forfeit
from arena.referee.pace import ordinary_turns
from arena.sandbox.posix.fork_servers import ForkServers
from tests.support.games import kuhn
from tests.support.machine import OWN_PROCESS, needs_sandbox
from tests.support.nobody import installed_for_nobody
from tests.support.runs import wait_until
from tests.support.tables import BURN, bot, bot_source, kinds, play, terms

MIN_RAISER = bot("return obs.raise_to(0)")
RAISING_WAR = (
    ("(Fold(), Call()) if", "(Fold(), Call(), Bet())[: 3 if max(self.stakes) < 40 else 2] if"),
    ("self.stakes[seat] += 1", "self.stakes[seat] = self.stakes[other] + (action == Bet())"),
)


@pytest.fixture(params=OWN_PROCESS)
def factory(request, factories):
    return factories(request.param)


@pytest.fixture
def forked(monkeypatch):
    """The ids of the bots' processes, as they are started. One that only compiles a bot is told no game."""
    pids, launch = [], ForkServers.launch

    def record(self, output, game=None, packages=()):
        child = launch(self, output, game, packages)
        pids.extend([child.pid] if game else [])
        return child

    monkeypatch.setattr(ForkServers, "launch", record)
    return pids


def test_the_ordinary_number_of_turns_follows_the_game():
    games = ("holdem", 2), ("holdem", 9), ("gofish", 2), ("gofish", 6), ("crazy_eights", 2)
    assert [ordinary_turns(terms(game, seats)) for game, seats in games] == [4, 4, 27, 17, 19]


@pytest.mark.parametrize("think", ["burn(0.015)", "time.sleep(0.045)"])
def test_an_opponent_that_keeps_raising_cannot_make_a_bot_forfeit(factories, think):
    thinker = bot(f"{think}\nreturn obs.raise_to(0)", top=BURN)
    settings = {"game": "holdem", "options": {"stack": 300}, "rounds": 1, "match_seconds": 0.15}
    log = play(factories(OWN_PROCESS[-1]), thinker, MIN_RAISER, **settings)
    assert (log.faults, len(log.rounds[0].actions)) == ([], 30)


def test_nor_can_it_in_a_plug_in_game(factories, arena):
    raiser = "return obs.legal[-1]"
    thinker = bot(f"burn(0.015)\n{raiser}", top=BURN)
    settings = {"game": load_game(kuhn(*RAISING_WAR)), "rounds": 1, "match_seconds": 0.15}
    log = play(factories(OWN_PROCESS[-1]), thinker, bot(raiser), **settings)
    assert (log.faults, len(log.rounds[0].actions)) == ([], 40)


@pytest.mark.parametrize("when", ["obs.round == 1", "obs.to_call and obs.stacks[obs.seat] < 30"])
def test_the_time_of_extra_turns_cannot_be_saved_up(factories, when):
    saver = bot(f"if {when}: burn(0.5)\nreturn obs.raise_to(0)", top=BURN)
    settings = {"game": "holdem", "options": {"stack": 300}, "match_seconds": 0.2}
    log = play(factories(OWN_PROCESS[-1]), saver, MIN_RAISER, **settings)
    assert [fault.message for fault in log.faults] == ["it went over match_seconds (0.2 s)"]
    assert log.forfeits == [Forfeit(0, int(when == "obs.round == 1"))]


@pytest.mark.slow
def test_a_thinker_beats_a_bot_that_always_raises(arena):
    act = "burn(0.015)\nreturn obs.raise_to(0) if max(card.rank for card in obs.hand) >= 13 else obs.check_or_fold()"
    arena.write("field/thinker.py", bot_source(act, top=BURN))
    arena.write("field/raiser.py", bot_source("return obs.raise_to(0)"))
    limits = {"move_seconds": 0.1, "match_seconds": 3}  # a tenth of the defaults
    rows = arena.json("run", arena.config(game="holdem", bots=["field"], rounds=20, sets=1, limits=limits))["bots"]
    assert [(row["name"], row["faults"]) for row in rows] == [("thinker", 0), ("raiser", 0)]


def test_a_bot_that_is_stopped_from_outside_is_not_at_fault(factory, forked):
    thinker, done = bot("if obs.round == 0 and obs.street == 0: burn(0.05)\nreturn obs.check_or_call()", top=BURN), []
    calm = play(factory, thinker, thinker, game="holdem", move_seconds=0.2)
    forked.clear()

    def stop_each_once():
        while not done:
            while forked:
                os.kill(forked.pop(), signal.SIGSTOP)
            threading.Event().wait(0.02)

    stopper = threading.Thread(target=stop_each_once)
    stopper.start()
    try:
        assert play(factory, thinker, thinker, game="holdem", move_seconds=0.2) == calm
    finally:
        done.append(True)
        stopper.join()
    assert calm.faults == []


@needs_sandbox
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGQUIT, signal.SIGKILL])
def test_a_sandboxed_bot_that_is_killed_from_outside_is_a_failure_of_the_machine(factories, forked, number):
    timer = threading.Timer(0.2, lambda: wait_until(lambda: forked) and os.kill(forked[0], number))
    timer.start()
    with pytest.raises(MachineError):
        play(factories("sandbox"), bot("time.sleep(60)"), bot(), move_seconds=30)
    timer.join()


@pytest.mark.parametrize("name", ["SIGSTOP", "SIGTERM", "SIGQUIT", "SIGKILL", "SIGABRT"])
def test_a_bot_gains_no_second_try_by_signalling_itself(factory, name):
    act = f"while obs.round == 0: signal.raise_signal(signal.{name})"
    log = play(factory, bot(act, top="import signal"), bot(), move_seconds=0.1)
    assert [(seat, number) for seat, number, _ in kinds(log)] == [(0, 0)]


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize("hidepid", [1, 2])
def test_bots_play_and_are_held_to_their_limits_where_proc_hides_processes(hidepid):
    mount = ["unshare", "--mount", "sh", "-c", f'mount -t proc -o hidepid={hidepid} proc /proc && exec "$@"', "sh"]
    if subprocess.run([*mount, "true"], check=False).returncode:
        pytest.skip("this user cannot mount a /proc of its own")
    crowd = "for _ in range(300): threading.Thread(target=time.sleep, args=[9]).start()\ntime.sleep(9)"
    expected = {
        "burn(0.05)": [],
        "while True: pass": ["it went over move_seconds (1 s)"],
        "time.sleep(60)": ["it slept or waited for 3 times move_seconds (1 s)"],
        crowd: ["it started more than 256 threads"],
    }
    with installed_for_nobody() as (home, arena):
        for act, problems in expected.items():
            top = f"{BURN}\nimport threading\nthreading.stack_size(65536)"
            (home / "bot.py").write_text(bot_source(act, top=top))
            flags = ("--game", "holdem", "--rounds", 1, "--isolation", "sandbox", "--format", "json")
            log = json.loads(arena("match", "bot.py", "bot.py", *flags, inside=mount))
            assert [fault["cause"]["problem"] for fault in log["faults"]] == problems
