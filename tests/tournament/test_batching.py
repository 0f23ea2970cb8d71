"""Which sets share a process, through the commands."""

import os
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest

from arena.api import read_results
from arena.games import find_game
from arena.games.gofish import Options
from arena.results.plan import Entrant, Keys, SetSpec
from arena.terms import Terms
from arena.tournament.batching import Batcher
from arena.tournament.jobs import Done, SetJob
from arena.tournament.loading import Capacity
from tests.support.machine import needs_sandbox
from tests.support.tables import bot_source

SIGNS = {
    "top": "PROCESS = os.urandom(8).hex()",
    "act": "print(PROCESS, obs.history[1].cards if obs.round == 0 else '')",
}


def write(arena, name, base="BatchPlayer", **parts):
    return str(arena.write(f"{name}.py", bot_source(**SIGNS | parts).replace("Player", base)))


def processes(arena, out="out"):
    """By bot and process: the first deck of each match that it served."""
    found = defaultdict(lambda: defaultdict(list))
    for match in arena.json("matches", out):
        log = arena.json("replay", out, match["id"])
        for name, printed in zip(log["bots"], log["output"], strict=True):
            found[name][printed.split()[0]].append(str(log["rounds"][0]["deck"]))
    return found


def largest(arena, name, out="out"):
    return max(map(len, processes(arena, out)[name].values()))


@needs_sandbox
def test_no_process_serves_two_matches_with_the_same_deals(arena):
    arena("run", arena.config(bots=[write(arena, name) for name in "abc"], seats=3, sets=4, rounds=1, batch=True))
    served = [decks for by_process in processes(arena).values() for decks in by_process.values()]
    assert sorted(map(len, served)) == [1] * 9 + [3] * 9, "a bot's first set is played alone"
    assert all(len(set(decks)) == len(decks) for decks in served)


@pytest.mark.parametrize(
    ("base", "batch", "expected"),
    [("BatchPlayer", None, 1), ("BatchPlayer", True, 3), ("Player", None, 1), ("Player", True, 3)],
)
def test_a_table_is_batched_only_if_the_config_says_so(arena, base, batch, expected):
    bots = [write(arena, "a"), write(arena, "b", base)]
    arena("run", arena.config(bots=bots, sets=4, rounds=1, batch=batch, isolation="none"))
    assert largest(arena, "a") == largest(arena, "b") == expected


@pytest.mark.parametrize(("batch", "expected"), [(None, 1), (True, 3)])
def test_in_grading_only_the_config_turns_it_on(arena, batch, expected):
    config = arena.config(bots=[write(arena, name) for name in "ab"], sets=4, rounds=1, batch=batch, isolation="none")
    arena("grade", config, "--out", "grades")
    assert largest(arena, "a") == expected


@pytest.mark.slow
def test_the_key_changes_no_result_of_bots_that_keep_their_promise(arena):
    keys = {"bots": ["bots/gofish/memory.py", "bots/gofish/greedy.py"], "sets": 6, "score": "adjusted", "rounds": 2}
    batched = arena.json("run", arena.config(**keys, batch=True))
    assert arena.json("run", arena.config(**keys), "--out", "alone") == batched
    assert arena.json("run", arena.config(**keys, batch=True), "--out", "alone")["run"]["played"] == 0
    assert read_results("alone").matches() == read_results("out").matches()
    assert arena.json("verify", "out")["mismatches"] == []


@needs_sandbox
@pytest.mark.slow
def test_players_that_need_much_memory_come_in_smaller_batches(arena):
    big = write(arena, "big", members="def __init__(self): self.table = bytearray(20 << 20)")
    config = arena.config(bots=[big, write(arena, "b")], sets=8, rounds=1, limits={"memory_mb": 80}, batch=True)
    assert not any(row["faults"] for row in arena.json("run", config)["bots"])
    assert largest(arena, "big") == 2


def test_slow_bots_come_in_smaller_batches(arena, monkeypatch):
    monkeypatch.setattr("arena.tournament.batching._SECONDS", 0)
    bots = [write(arena, "a"), write(arena, "b")]
    arena("run", arena.config(bots=bots, sets=6, rounds=1, isolation="none", batch=True))
    assert largest(arena, "a") == 1


@pytest.mark.parametrize(
    ("together", "seconds", "sizes"),
    [
        (True, lambda sets: 60, [1, 4, 15, 44]),
        (True, lambda sets: 60 * sets, [1, *[4] * 15, 3]),
        (False, lambda sets: 60, [1] * 64),
    ],
)
def test_batches_grow_only_while_act_many_is_no_slower_for_many(together, seconds, sizes):
    terms, table = Terms.of(find_game("gofish"), Options(), 2, 1), (Entrant("a", "1"), Entrant("b", "2"))
    jobs = [SetJob(SetSpec.of(Keys.of(b"", terms), table, number), b"") for number in range(64)]
    batcher, found = Batcher(SimpleNamespace(size=1, terms=terms), dict.fromkeys("ab", Capacity(64, together))), []
    for batch in batcher.batches(jobs, 64):
        batcher.time(Done(batch.entrants, seconds(len(batch.sets)), batch.sets))
        found.append(len(batch.sets))
    assert found == sizes


def test_with_batches_off_the_sets_that_were_played_in_them_are_played_again(arena):
    keys = {"bots": [write(arena, name) for name in "ab"], "sets": 3, "rounds": 1, "isolation": "none"}
    for seed in (1, 2):
        arena("run", arena.config(**keys, batch=True, seed=seed))
    assert arena.json("run", arena.config(**keys), "--dry-run")["missing"] == 6
    arena("run", arena.config(**keys, batch=True))
    said = arena("run", arena.config(**keys))
    assert "Played 6 matches and reused 0" in said.stdout and "played in batches" in said.stderr
    assert largest(arena, "a") == 1
    for batch in (None, True):
        assert arena.json("run", arena.config(**keys, batch=batch))["run"]["played"] == 0


@pytest.mark.parametrize("command", ["compare a.py b.py", "compare a.py b.py --config small.yaml", "stats a.py"])
@pytest.mark.slow
def test_compare_and_stats_batch_as_the_bots_declare(arena, command):
    many = """
        game = "gofish"
        @classmethod
        def act_many(cls, players, observations):
            open(SIZES, "a").write(f"{len(players)} ")
            return [obs.legal[0] for obs in observations]
        """
    many = many.replace("SIZES", repr(os.path.abspath("sizes")))
    for name in "ab":
        arena.write(f"{name}.py", f"from arena import BatchPlayer\nclass {name}(BatchPlayer):" + many)
    arena.config()
    short = ["--max-sets", 4, "--rounds", 1] if "compare" in command else ["--rounds", 300]
    arena(*command.split(), "--isolation", "none", *short)
    assert max(map(int, Path("sizes").read_text().split())) > 1


@pytest.mark.slow
@needs_sandbox
def test_a_player_that_is_lost_to_another_match_is_in_the_log_and_debug_repeats_it(arena):
    members = "def __init__(self): self.heard = 0\ndef observe(self, event): self.heard += 1"
    act = "if self.rng.random() < 0.02: os._exit(1)\nreturn obs.legal[(self.heard + self.rng.randrange(2)) % 2]"
    bots = [write(arena, "a", members=members, act=act, top=""), "bots/holdem/caller.py"]
    arena("run", arena.config(game="holdem", bots=bots, sets=6, rounds=12, batch=True))
    logs = [arena.json("replay", "out", match["id"]) for match in arena.json("matches", "out")]
    restarted = [log for log in logs if log.get("restarts")]
    assert len(restarted) >= 4 and "a started anew at turn" in arena("replay", "out", restarted[0]["id"]).stdout
    for log in restarted[:4]:
        assert arena.json("debug", "out", log["id"], "--seat", log["bots"].index("a"), "--diff")["differences"] == []


def test_a_run_that_is_out_of_time_has_not_favoured_a_table(arena, monkeypatch):
    minutes = iter(range(0, 10**6, 60))
    monkeypatch.setattr("arena.tournament.run.time", type("Clock", (), {"monotonic": lambda: next(minutes)}))
    config = arena.config(bots=[write(arena, name) for name in "abc"], sets=50, rounds=1, isolation="none", batch=True)
    arena("run", config, "--minutes", 11)
    played = [len(read_results("out").matches(name)) for name in "abc"]
    assert 8 <= min(played) <= max(played) <= 2 * min(played) < 100


def test_compare_gives_the_same_verdict_in_batches(arena):
    bots = "bots/holdem/tight.py", "bots/holdem/raiser.py"
    configs = [arena.config(f"{n}.yaml", game="holdem", isolation="none", rounds=20, batch=n) for n in (None, False)]
    first, second = (arena.json("compare", *bots, "--config", one, "--seed", 1, "--max-sets", 12) for one in configs)
    assert first == second and first["sets"] >= 10
