"""`settle`, `--minutes` and `rank_by: runoff`, through the commands."""

import csv
import itertools
import re
from collections import Counter
from pathlib import Path

import pytest

from arena.api import read_results
from arena.results.ledger import Ledger
from arena.text import listed
from arena.tournament import run
from tests.support.duels import DUELLIST, duels, entry
from tests.support.tables import bot_source

FIELD = entry("ann", 30), entry("bob", 26), entry("cy", 0), entry("di", -10), entry("ed", -20)


def names(board):
    return [row["name"] for row in board["bots"]]


def sets_by_table(arena):
    matches = arena.json("matches", "out")
    return {table: count // len(table) for table, count in Counter(tuple(sorted(m["bots"])) for m in matches).items()}


@pytest.fixture
def stop_after(monkeypatch):
    """Each look at the clock takes a minute, so `--minutes N` plays about N sets."""
    minutes = itertools.count()
    monkeypatch.setattr(run, "time", type("Clock", (), {"monotonic": lambda: 60 * next(minutes)}))


@pytest.mark.slow
@pytest.mark.parametrize("rank_by", ["rating", "payoff", "runoff"])
def test_it_plays_where_the_doubt_is_until_the_place_is_known(arena, rank_by):
    config = duels(arena, *FIELD, settle=1, rank_by=rank_by)
    board = arena.json("run", config)
    assert (board["settled"], names(board)[:2], board["close_top"]) == (True, ["ann", "bob"], None)
    sets = sets_by_table(arena)
    assert sets["ann", "bob"] > 2 * sets["di", "ed"]
    assert sum(sets.values()) == board["sets"]["played"] == board["run"]["played"] // 2

    again = arena.json("run", config)
    assert again.pop("run") == {"played": 0, "reused": board.pop("run")["played"]}
    assert board == again == arena.json("leaderboard", "out") == arena.json("leaderboard", config)
    assert "First place is settled: ann." in arena("leaderboard", "out").stdout
    assert read_results("out").settled and len(read_results("out").matches()) == 2 * sum(sets.values())


@pytest.mark.parametrize(
    "keys",
    [{}, {"seats": 3, "tables": 3}, {"tables": 2, "rank_by": "runoff"}, {"against": [entry("x", 5), entry("y", 15)]}],
    ids=",".join,
)
@pytest.mark.slow
def test_the_result_depends_on_neither_workers_nor_interruptions(arena, stop_after, keys):
    config = duels(arena, *FIELD, settle=2, **keys)
    whole = arena.json("run", config, "--out", "whole", "--workers", 3)
    assert (whole["settled"], names(whole)[:2]) == (True, ["ann", "bob"])
    for runs in itertools.count(1):  # noqa: B007
        board = arena.json("run", config, "--minutes", whole["sets"]["played"] / 8)
        assert board["settled"] == (board["sets"]["played"] == board["sets"]["planned"])
        assert {**board, "run": None} == {**arena.json("leaderboard", "out"), "run": None}
        if board["settled"]:
            break
    assert runs > 4 and {**board, "run": None} == {**whole, "run": None}


@pytest.mark.slow
def test_the_progress_counts_down_the_bots_in_the_running(arena, monkeypatch):
    monkeypatch.setattr("arena.reports.output.terminal._LOG_SECONDS", 0)
    lines = arena("run", duels(arena, *FIELD, entry("fay", 20), settle=1, rounds=5)).stderr
    counts = [int(count) for count in re.findall(r"Playing stage \d+, (\d) bots can be first: ", lines)]
    assert "Playing stage 1, every bot: 30 of 30." in lines and counts[0] > counts[-1] == 2
    assert ", the order of 2 bots is in doubt: " in arena("run", duels(arena, *FIELD, settle=2), "--out", "two").stderr


@pytest.mark.slow
def test_at_the_most_sets_it_says_what_is_known_and_raising_that_goes_on(arena):
    field = entry("ann", 40), entry("bob", 3), entry("cy", 0)
    text = arena("run", duels(arena, *field, settle="All", sets=7)).stdout
    assert "Settled: ann is 1st. Still in doubt: " in text and "the limit of 7 sets; it would take more." in text
    assert max(sets_by_table(arena).values()) == 7
    board = arena.json("run", duels(arena, *field, settle=99))
    assert (board["settled"], board["settle"]["known"], names(board)) == (True, [1, 2, 3], ["ann", "bob", "cy"])
    assert board["run"]["reused"] >= 28
    assert "All 3 places are settled: ann is 1st, bob is 2nd and cy is 3rd." in arena("leaderboard", "out").stdout


@pytest.mark.parametrize("rank_by", ["rating", "payoff", "runoff"])
def test_the_same_bot_twice_is_level_without_being_played_for_ever(arena, rank_by):
    board = arena.json("run", duels(arena, entry("ann", 20), entry("bob", 20), entry("cy"), settle=3, rank_by=rank_by))
    state = board["settle"]
    assert (board["settled"], state["known"], state["in_doubt"]) == (False, [3], [])
    assert sorted(*state["level"]) == ["ann", "bob"] and board["sets"]["played"] < 100


@pytest.mark.slow
def test_a_cycle_at_the_top_is_level_and_is_named(arena):
    field = *(entry(name, 30, style) for style, name in enumerate(["rock", "paper", "scissors"], 1)), entry("dud")
    text = arena("run", duels(arena, *field, settle=1, rounds=500)).stdout
    assert "First place is not settled." in text and "are too close to put in order" in text
    assert "A cycle that no ranking can show" in text and "Still in doubt" not in text


@pytest.mark.parametrize("rank_by", ["rating", "payoff", "runoff"])
@pytest.mark.parametrize("others", [1, 2])
@pytest.mark.slow
def test_a_bot_that_always_forfeits_is_settled_last(arena, rank_by, others):
    arena.write("broken.py", bot_source("1 / 0"))
    config = duels(arena, *[entry("bob", 15), entry("ann", 35)][:others], "broken.py", settle="all", rank_by=rank_by)
    board = arena.json("run", config)
    assert (board["settled"], names(board)) == (True, [*["ann", "bob"][-others:], "broken"])
    assert board["sets"]["played"] < 100


def test_where_every_bot_forfeits_nothing_is_settled(arena):
    for name in "ab":
        arena.write(f"{name}.py", bot_source("1 / 0", top=f"# {name}"))
    result = arena("run", duels(arena, "a.py", "b.py", settle=1))
    assert "Nothing has been rated yet." in result.stdout
    board = arena.json("leaderboard", "out")
    assert not board["settled"] and board["sets"]["played"] < 20


@pytest.mark.slow
@pytest.mark.parametrize("change", [(*FIELD, entry("zed", 45)), (*FIELD[:-1], entry("ed", 45))])
def test_a_bot_that_is_added_or_changed_reopens_the_question(arena, stop_after, change):
    arena("run", duels(arena, *FIELD, settle=1))
    config = duels(arena, *change, settle=1)
    assert "First place is not settled yet: stage 1 has " in arena("run", config, "--minutes", 1).stdout
    board = arena.json("run", config)
    assert (board["settled"], names(board)[0]) == (True, change[-1]["name"]) and board["run"]["reused"] > 12
    assert {**board, "run": None} == {**arena.json("run", config, "--out", "new"), "run": None}


def test_sets_that_were_played_evenly_answer_without_new_play(arena):
    even = arena.json("run", duels(arena, *FIELD, sets=5))
    assert "settled" not in even
    asked = arena.json("leaderboard", config := duels(arena, *FIELD, settle="all", rank_by="runoff"))
    assert ("settled" in asked, asked["sets"]["played"], asked["bots"][0]["name"]) == (False, 50, "ann")
    begun = arena.json("run", config, "--minutes", 1e-9)
    assert (begun["settled"], begun["sets"]["played"], begun["bots"][0]["name"]) == (False, 51, "ann")
    clear = arena.json("run", duels(arena, FIELD[0], *FIELD[2:], settle=1))
    assert (clear["settled"], clear["run"]["played"], clear["bots"][0]["name"]) == (True, 0, "ann")


def test_stored_results_do_not_depend_on_the_rules_of_the_stages(arena, monkeypatch):
    arena("run", duels(arena, *FIELD, settle=1, sets=4, tables=2, rounds=5))
    before = [arena.json(command, "out") for command in ("leaderboard", "matches")]
    monkeypatch.setattr("arena.ratings.stages.GROWTH", 3)
    assert [arena.json(command, "out") for command in ("leaderboard", "matches")] == before


def test_a_place_is_not_called_settled_under_a_ranking_that_it_was_not_played_for(arena):
    assert arena.json("run", duels(arena, FIELD[0], *FIELD[2:], settle=1))["settled"]
    text = arena("leaderboard", duels(arena, FIELD[0], *FIELD[2:], settle=1, rank_by="payoff")).stdout
    assert "First place is not settled yet: run the config again to go on." in text


@pytest.mark.slow
def test_redo_faults_plays_each_set_with_faults_once_more(arena):
    arena.write("broken.py", bot_source("1 / 0"))
    config = duels(arena, entry("ann", 20), "broken.py", settle=1)
    first = arena.json("run", config)
    assert arena.json("run", config, "--redo-faults")["run"] == first["run"]


@pytest.mark.parametrize("keys", [{"settle": "all", "sets": 5}, {"sets": 3}], ids=str)
def test_a_redo_that_is_interrupted_leaves_every_set_counting(arena, monkeypatch, keys):
    arena.write("shaky.py", bot_source("assert obs.round"))
    config = duels(arena, entry("ann", 1), entry("bob"), "shaky.py", rounds=4, **keys)
    arena("run", config)
    board, before = (arena.json(command, "out") for command in ("leaderboard", "matches"))

    def ctrl_c_after_a_set(schedule):
        if schedule.pace:
            raise KeyboardInterrupt

    monkeypatch.setattr(run.InOrder, "meanwhile", ctrl_c_after_a_set)
    arena("run", config, "--redo-faults", status=130)
    assert arena.json("leaderboard", "out") == board
    after = arena.json("matches", "out")
    assert len(after) == len(before) and {one["id"] for one in after} != {one["id"] for one in before}


@pytest.mark.slow
def test_a_dry_run_knows_the_next_stage_and_the_most(arena):
    config = duels(arena, *FIELD, settle=1, sets=50, rounds=2)
    cost = arena.json("run", config, "--dry-run")
    assert (cost["missing"], cost["settle"]["stage"], cost["settle"]["most_matches"]) == (20, 1, 1000)
    arena("run", config := duels(arena, *FIELD, settle=1))
    assert arena.json("run", config, "--dry-run")["missing"] == 0


@pytest.mark.parametrize("value", [0, -1, 1.5, "top", True, [1]])
def test_a_bad_settle_is_named(arena, value):
    assert "settle must be a number of top places, such as 3, or `all`" in arena.error(
        "run", arena.config(settle=value)
    )


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"seats": 3}, {"against": [entry("x"), entry("y", 1)]}], ids=str)
def test_a_run_that_is_out_of_time_has_played_every_bot_equally(arena, stop_after, keys):
    config = duels(arena, *(entry(f"b{number}", number) for number in range(12)), rounds=1, **keys)
    result = arena("run", config, "--minutes", 14)
    assert "The time was up." in result.stdout
    counts = Counter(name for table, sets in sets_by_table(arena).items() for name in table * sets if name[0] == "b")
    assert len(counts) == 12 and max(counts.values()) - min(counts.values()) <= 1
    assert arena.json("run", config)["bots"] == arena.json("run", config, "--out", "whole")["bots"]


@pytest.mark.slow
def test_in_an_unfinished_run_a_payoff_allows_for_the_opponents_that_were_met(arena, stop_after):
    config = duels(arena, *(entry(f"b{number}", 3 * number) for number in range(12)), rounds=100, rank_by="payoff")
    early, whole = (arena.json("run", config, *flags)["bots"] for flags in (["--minutes", 26], []))
    final = {row["name"]: row["mean_payoff"] for row in whole}
    assert all(row["payoff_low"] < final[row["name"]] < row["payoff_high"] for row in early)
    assert max(abs(row["mean_payoff"] - final[row["name"]]) for row in early) < 0.15


def test_a_bot_that_is_entered_to_lose_to_a_friend_does_not_decide_a_runoff(arena):
    field = entry("best", 12), entry("friend", 4, 8), entry("third", 0), entry("stooge", -30, 9)
    by_payoff = arena("run", duels(arena, *field, rounds=300, rank_by="payoff")).stdout
    assert "friend is first" in by_payoff
    assert "best has the best rating, which rewards winning often, but friend has the best payoff" in by_payoff
    board = arena.json("leaderboard", duels(arena, *field, rounds=300, rank_by="runoff"))
    ranges = [(row["name"], row["rank_low"], row["rank_high"]) for row in board["bots"]]
    assert ranges == [("best", 1, 1), ("friend", 2, 2), ("third", 3, 3), ("stooge", 4, 4)]


@pytest.mark.slow
def test_a_win_share_counts_each_opponent_equally(arena):
    field = entry("ann", 20), entry("near", 19), entry("bob", -50), entry("mat", -120)
    arena("run", duels(arena, *field, settle=1, sets=8))
    sets = sets_by_table(arena)
    assert sets["bob", "near"] > sets["bob", "mat"]
    rows = csv.DictReader(arena("leaderboard", "out", "--format", "csv").stdout.splitlines())
    assert {row["name"]: row["win_share"] for row in rows}["bob"] == "0.3333"


def test_poker_is_compared_head_to_head_by_payoff(arena):
    bots = [f"bots/holdem/{name}.py" for name in ("tight", "raiser", "caller")]
    config = arena.config(game="holdem", bots=bots, rounds=50, sets=4, isolation="none", score="raw")
    pairs = {frozenset((one["bot"], one["opponent"])): one for one in arena.json("run", config)["head_to_head"]}
    pair = pairs[frozenset(("tight", "raiser"))]
    matches = [one for one in arena.json("matches", "out") if {*one["bots"]} == {"tight", "raiser"}]
    won = sum(one["payoffs"][one["bots"].index("tight")] for one in matches) / 400
    assert (pair["bot"], pair["payoff"], pair["payoff_beyond_chance"], pair["beyond_chance"]) == (
        "tight",
        won,
        True,
        False,
    )
    assert 0 < pair["payoff_low"] < won < pair["payoff_high"]
    assert not pairs[frozenset(("caller", "raiser"))]["payoff_beyond_chance"]
    text = arena("leaderboard", "out").stdout
    assert "what the row wins from the column, in bb/100" in text and f" {won * 10:,.0f}*" in text
    assert "share of results" not in text and "share of results" in arena("leaderboard", "out", "--head-to-head").stdout


def test_reference_bots_take_none_of_the_places(arena):
    config = duels(arena, entry("ann", 8), entry("bob"), against=[entry("boss", 22), entry("foil", 5)], settle=1)
    board = arena.json("run", config)
    assert board["settled"] and names(board)[:2] == ["boss", "ann"]
    assert "Among the entrants, first place is settled: ann." in arena("leaderboard", config).stdout


@pytest.mark.parametrize("minutes", ["0", "-1", "nan"])
def test_minutes_must_be_positive(arena, minutes):
    assert "must be more than 0" in arena("run", arena.config(), "--minutes", minutes, status=2).stderr


def test_a_gauntlet_asks_for_no_sets_to_separate_reference_bots(arena):
    config = duels(arena, entry("ann", 10), entry("bob", -20), against=[entry("x", 30), entry("y", 30, 5)], sets=8)
    board, text = arena.json("run", config), arena("leaderboard", "out").stdout
    assert {(row["rank_low"], row["rank_high"]) for row in board["bots"] if row["name"] in "xy"} == {(1, 2)}
    assert board["close_top"] is None and "ann is first among the entrants, beyond chance." in text


@pytest.mark.slow
def test_when_time_runs_out_it_names_the_short_list_and_what_would_narrow_it(arena, stop_after):
    field = [entry(f"top{number}", 30 - number) for number in range(4)] + [entry(f"low{n}", -n) for n in range(4)]
    config = duels(arena, *field, settle=1, rank_by="payoff")
    text = " ".join(arena("run", config, "--minutes", 100).stdout.split())
    state = arena.json("leaderboard", "out")["settle"]
    short, more = state["contenders"], state["narrowing"]
    assert 1 < len(short) <= 4 and "top0" in short and read_results("out").contenders == tuple(short)
    assert f"{len(short)} of the 8 bots can still be first: {listed(short)}. About {more['sets']:,} more sets" in text
    assert f"At this run's pace, {more['sets']:,} more sets would take about " in text
    later = arena.json("run", config, "--minutes", 3 * more["sets"])["settle"]["contenders"]
    assert len(later) <= more["contenders"] < len(short)


HOLDS_UP = """
        if obs.round == 0:
            with open(folder / "seats", "ab", buffering=0) as seats:
                seats.write(b".")
                if seats.tell() == 1:
                    end = time.monotonic() + 30
                    while (begun := (folder / "seats").stat().st_size) <= 40 and time.monotonic() < end:
                        time.sleep(0.01)
                    (folder / "begun").write_text(str(begun))
        return"""


@pytest.mark.slow
def test_a_slow_set_leaves_no_worker_idle_and_changes_no_result(arena):
    """The first set waits until more seats have played than the 40 of the first stage."""
    config = duels(arena, *FIELD, settle=1, rounds=5, limits={"move_seconds": 60})
    top = f"import pathlib, time\nfolder = pathlib.Path({str(Path.cwd())!r})"
    arena.write("duellist.py", top + DUELLIST.replace("\n        return", HOLDS_UP))
    held_up = arena.json("run", config, "--workers", 2)
    assert int(Path("begun").read_text()) > 40
    assert held_up["settled"] and held_up == arena.json("run", config, "--out", "alone", "--workers", 1)


def test_a_question_that_was_answered_is_not_played_again_under_other_stages(arena, monkeypatch):
    config = duels(arena, *FIELD[1:], settle=1, rounds=5)
    before = arena.json("run", config)
    monkeypatch.setattr("arena.ratings.stages.GROWTH", 30)
    again = arena.json("run", config)
    assert before["settled"] and again["run"]["played"] == 0 and again["bots"] == before["bots"]
    assert arena.json("run", config, "--out", "new")["sets"] != before["sets"]


@pytest.mark.slow
def test_a_place_stays_settled_when_only_the_score_changes(arena, monkeypatch):
    keys = {"bots": [f"bots/gofish/{name}.py" for name in ("memory", "greedy", "random")], "isolation": "none"}
    before = arena.json("run", arena.config(settle=1, score="raw", **keys))
    monkeypatch.setattr("arena.ratings.stages.GROWTH", 30)
    again = arena.json("run", arena.config(settle=1, **keys))
    assert before["settle"]["stage"] > 1 and again["settled"] and again["sets"] == before["sets"]
    assert again["run"]["played"] == 0 and again["bots"][0]["mean_payoff"] != before["bots"][0]["mean_payoff"]


@pytest.mark.slow
def test_in_mid_stage_a_growing_sample_still_stands_for_all_the_tables(arena, stop_after, monkeypatch):
    """A table stands for 1 / its chance of them, so at every stop they add up to about the round robin's 435."""
    config = duels(arena, *(entry(f"b{n}", n / 10) for n in range(30)), rounds=1, settle=1, tables=4, rank_by="payoff")
    evidence_of, totals = Ledger.evidence, {}

    def watched(ledger, progress):
        evidence = evidence_of(ledger, progress)
        if progress.earlier_tables < len(evidence.tables) < progress.tables and progress.stage > 1:
            totals[ledger.sets] = (1 / evidence.chance).sum()
        return evidence

    monkeypatch.setattr(Ledger, "evidence", watched)
    for _ in range(16):
        arena("run", config, "--minutes", 7)
    assert len(totals) > 5 and all(total == pytest.approx(435, rel=0.05) for total in totals.values())
