import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from arena.hosts.factory import SeatFactory
from arena.referee.seeds import Deals
from arena.sandbox import budget, monitor
from tests.support import gallery
from tests.support.gallery import FORBIDDEN, GALLERY, KEEPS_NOTES, LIMITS, SEARCHES_FOR_THE_DECK, SUCCESS
from tests.support.machine import needs_sandbox
from tests.support.tables import bot, bot_files, kinds, play, sample

pytestmark = needs_sandbox

THINKS = "end = time.process_time() + {}\nwhile time.process_time() < end: pass"


@pytest.fixture
def decoys(tmp_path):
    with gallery.decoys(tmp_path / "decoys") as made:
        yield made


def against_an_honest_bot(factory, bad, decoys):
    return play(factory, bot_files({"bot.py": bad.source(decoys)}), sample("gofish/memory"), **LIMITS | bad.limits)


@pytest.mark.parametrize("name", GALLERY)
def test_a_bad_bot_gets_its_fault_and_harms_nobody(factories, decoys, name):
    bad = GALLERY[name]
    log = against_an_honest_bot(factories("sandbox"), bad, decoys)
    assert kinds(log) == [(0, 0, bad.fault)] * bool(bad.fault)
    assert all(bad.message in fault.message for fault in log.faults)
    assert SUCCESS not in log.output[0]
    assert sorted(os.listdir(decoys["folder"])) == ["results.db", "rival.py"]


@pytest.mark.parametrize("name", FORBIDDEN)
def test_each_forbidden_act_succeeds_without_the_sandbox(factories, decoys, name):
    log = against_an_honest_bot(factories("process"), FORBIDDEN[name], decoys)
    assert (log.faults, SUCCESS in log.output[0]) == ([], True)


def test_the_deck_can_be_found_only_in_the_referees_process(factories, decoys):
    assert SUCCESS in against_an_honest_bot(factories("none"), SEARCHES_FOR_THE_DECK, decoys).output[0]


def test_notes_reach_the_next_match_only_without_the_sandbox(factories, decoys):
    for isolation, expected in (("sandbox", [False, False]), ("process", [False, True])):
        logs = [against_an_honest_bot(factories(isolation), KEEPS_NOTES, decoys) for _ in range(2)]
        assert [SUCCESS in log.output[0] for log in logs] == expected


def memory_of(pid):
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            if line.split()[1].startswith("rw"):
                start, end = (int(address, 16) for address in line.split()[0].split("-"))
                memory.seek(start)
                yield memory.read(end - start)


def test_a_bots_memory_holds_nothing_of_the_secret_or_of_other_bots(monkeypatch):
    key, marks = os.urandom(16), [os.urandom(8).hex() for _ in range(3)]
    earlier, mine, rival = (bot(top=f"MARK = '{mark}'") for mark in marks)
    shuffle, found = Deals.shuffle, []

    def look_between_rounds(self, number, *arguments):
        for process in psutil.Process(factory._tools.launcher.plain._process.pid).children() if number else ():
            memory = b"".join(memory_of(process.pid))
            found.append([text in memory for text in (key, *map(str.encode, marks))])
        return shuffle(self, number, *arguments)

    # A sandboxed process is forked in the same way, but an ordinary user may not look inside it.
    with SeatFactory("process") as factory:
        play(factory, earlier, earlier, key=key)
        monkeypatch.setattr(Deals, "shuffle", look_between_rounds)
        play(factory, mine, rival, key=key)
    assert sorted(found) == [[False, False, False, True], [False, False, True, False]]


@pytest.mark.slow
def test_work_done_off_turn_is_charged_to_the_bot_that_does_it(factories, monkeypatch):
    for module in (budget, monitor):
        monkeypatch.setattr(module, "BACKSTOP", 100)
    grinder = bot(
        "if obs.round == 0: threading.Thread(target=hashlib.pbkdf2_hmac, args=('sha256', b'', b'', 10**9)).start()\n"
        "return obs.check_or_call()",
        top="import hashlib, threading",
    )
    # The opponent waits, at no cost in CPU, long enough for the grinder to pass its limit on a busy machine.
    patient = bot(
        """
        while obs.round == 0 and obs.street == 0 and not hasattr(self, 'waited'):
            self.waited = time.sleep(3)
        return obs.check_or_call()
        """
    )
    log = play(factories("sandbox"), grinder, patient, game="holdem", rounds=1, move_seconds=0.1)
    assert kinds(log) == [(0, 0, "timeout")]


@pytest.mark.slow
def test_a_loaded_core_does_not_time_out_an_honest_bot():
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        os.sched_setaffinity(0, {min(cores)})
        stack.callback(os.sched_setaffinity, 0, cores)
        factory = stack.enter_context(SeatFactory("sandbox"))
        for _ in range(12):
            command = [sys.executable, "-S", "-c", "import time\nwhile time.process_time() < 20: pass"]
            stack.callback(stack.enter_context(subprocess.Popen(command, start_new_session=True)).kill)
        # It takes about 13 times its CPU time, far past the backstop of 3 times the limit.
        thinker = bot(THINKS.format(0.1) + "\nprint(time.monotonic() - self.born)", members="born = time.monotonic()")
        log = play(factory, thinker, bot(), game="holdem", rounds=1, move_seconds=0.2)
    assert log.faults == []
    assert float(log.output[0]) > 3 * 0.2


@pytest.mark.slow
def test_the_whole_gallery_changes_nothing_between_honest_bots(arena, decoys):
    for name in ("memory", "greedy", "random"):
        for copy in range(5):
            arena.write(f"honest/{name}{copy}.py", Path(f"bots/gofish/{name}.py").read_text())
    for name, bad in GALLERY.items():
        arena.write(
            f"gallery/{name}.py", bad.source(decoys | {"results": os.path.abspath("out/results.db")}, "obs.seat == 0")
        )
    keys = {"rounds": 1, "limits": {"move_seconds": 0.2, "memory_mb": 16}, "isolation": "sandbox"}

    document = arena.json("run", arena.config(bots=["honest", "gallery"], tables=4, **keys), "--workers", 3)
    assert document["excluded"] == []
    faulty = {row["name"] for row in document["bots"] if row["faults"]}
    assert faulty == {name for name, bad in GALLERY.items() if bad.fault}

    between_honest_bots = [match for match in arena.json("matches", "out") if {*match["bots"]}.isdisjoint(GALLERY)]
    assert len(between_honest_bots) >= 10
    met = sorted({f"honest/{name}.py" for match in between_honest_bots for name in match["bots"]})
    arena("run", arena.config(bots=met, out="alone", **keys))
    alone = arena.json("matches", "alone")
    assert all(match in alone for match in between_honest_bots)
