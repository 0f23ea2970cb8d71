"""`arena export`, and the same tables in the API."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from pyarrow import parquet

from arena import Player
from arena.api import ArenaError, play_match, read_log, read_results, run_tournament
from arena.reports.output.table_files import write_table
from tests.support.games import AUCTION, KUHN
from tests.support.tables import ROOT

FIXTURES = ROOT / "tests/fixtures"
FOUR = [f"bots/holdem/{name}.py" for name in ("caller", "raiser", "random", "shover")]


class AtRandom(Player):
    def act(self, obs):
        return self.rng.choice(obs.legal)


class Caller(Player):
    def act(self, obs):
        return obs.check_or_call()


def frame(source, name):
    return pd.DataFrame(source.table(name))


def stored(version, game):
    return read_results(shutil.copytree(FIXTURES / version / "results" / game, f"{version}-{game}"), trust=True)


def played(game, **keys):
    keys = {"rounds": 4, "sets": 1, "seed": 1, "out": "out", "isolation": "none"} | keys
    return run_tournament({"game": game, "bots": [f"bots/{game}"]} | keys)


def assert_adds_up(results):
    totals = frame(results, "rounds").groupby("bot")
    for row in results.standings:
        own = totals.get_group(row.name)
        assert own.adjusted_payoff.mean() == pytest.approx(row.mean_payoff, abs=1e-6)
        assert (own.faults.sum(), own[own.forfeited].match.nunique()) == (row.faults, row.forfeits)


@pytest.mark.parametrize("version", ["format-1", "format-2"])
@pytest.mark.parametrize("game", ["gofish", "holdem", "crazy_eights", "kuhn"])
def test_a_released_store_adds_up_to_its_leaderboard(arena, version, game):
    assert_adds_up(stored(version, game))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "keys"),
    [
        ("holdem", {"seats": 4, "rounds": 25, "bots": FOUR}),
        ("holdem", {"rounds": 501, "bots": ["bots/holdem/caller.py", "bots/holdem/raiser.py"]}),
        ("omaha", {"rounds": 50}),
        ("gofish", {"score": "adjusted", "seats": 3, "options": {"rules": "pairs"}}),
    ],
)
def test_adjusted_payoffs_differ_from_raw_ones_and_add_up(arena, game, keys):
    assert_adds_up(results := played(game, **keys))
    rounds = frame(results, "rounds")
    assert (rounds.adjusted_payoff != rounds.payoff).any()


def test_a_config_decides_how_stored_sets_are_scored(arena):
    keys = {"game": "holdem", "bots": ["bots/holdem/caller.py", "bots/holdem/raiser.py"], "isolation": "none"}
    arena("run", arena.config(sets=1, score="raw", **keys))
    raw = frame(read_results("out"), "rounds")
    assert list(raw.adjusted_payoff) == list(raw.payoff)
    arena("export", config := arena.config(sets=1, score="adjusted", **keys), "--table", "rounds", "--out", "a.csv")
    means = pd.read_csv("a.csv").groupby("bot").adjusted_payoff.mean()
    assert means.to_dict() == pytest.approx({row.name: row.mean_payoff for row in read_results(config).standings})
    assert means["caller"] != raw[raw.bot == "caller"].payoff.mean()


@pytest.mark.parametrize("name", ["rounds", "decisions"])
def test_a_tournaments_match_has_the_rows_that_it_has_in_the_whole_table(arena, name):
    results = stored("format-2", "holdem")
    last = results.matches()[-1].id
    expected = [row for row in results.table(name) if row["match"] == last]
    assert list(results.match(last).table(name)) == expected != []
    assert arena.json("export", results.folder, last[:8], "--table", name, "--out", "a.csv")["rows"] == len(expected)


def test_a_match_that_no_longer_counts_still_has_a_table(arena):
    two = ["bots/gofish/random.py", "bots/gofish/greedy.py"]
    old = played("gofish", bots=two, rounds=1).matches()[0].id
    results = played("gofish", bots=two, rounds=2)
    assert old not in set(frame(results, "rounds").match)
    assert list(frame(results.match(old), "rounds").match) == [old, old]


def test_an_exported_log_has_the_table_of_its_match(arena):
    match = play_match([Caller, Caller], game="holdem", rounds=3, seed=1)
    match.save("log.json")
    arena("export", "log.json", "--table", "rounds", "--out", "a.parquet")
    assert_frame_equal(rounds := pd.read_parquet("a.parquet"), frame(match, "rounds"))
    assert tuple(rounds.groupby("seat").payoff.sum()) == match.payoffs
    assert (rounds.adjusted_payoff != rounds.payoff).any()


@pytest.mark.parametrize("game", ["gofish", "holdem", "crazy_eights", "kuhn"])
def test_decisions_are_those_of_the_matches(arena, game):
    results = stored("format-1", game)
    match = results.match(results.matches()[0].id)
    for row, made in zip(match.table("decisions"), match.decisions(), strict=True):
        assert (row["round"], row["turn"], row["bot"]) == (made.round, made.turn, match.bots[made.seat])
        assert (row["hand"].split(), row["action"]) == (list(map(str, made.obs.hand)), type(made.action).__name__)
        assert row["payoff"] == match.rounds[made.round].payoffs[made.seat]


def test_a_decision_in_full():
    class Raiser(Player):
        def act(self, obs):
            return obs.raise_to(30) if obs.pot == 15 else obs.check_or_fold()

    match = play_match([Raiser, Raiser], game="holdem", rounds=1, seed=1)
    raised, folded = match.table("decisions")
    hand = " ".join(map(str, next(match.decisions()).obs.hand))
    who = {"set": 0, "match": match.id, "round": 0, "turn": 0, "seat": 0, "bot": "Raiser-1", "position": 0}
    cards = {"hand": hand, "board": "", "street": "preflop", "folded": (False, False), "button": 0}
    chips = {"pot": 15, "stacks": (995, 990), "bets": (5, 10), "to_call": 5, "min_raise_to": 20, "max_raise_to": 1000}
    assert raised == who | cards | chips | {"action": "RaiseTo", "action_amount": 30, "payoff": 10, "fault": "none"}
    assert (folded["action"], folded["action_amount"], folded["payoff"]) == ("Fold", None, -10)


def test_positions_follow_the_button():
    match = play_match([Caller] * 6, game="holdem", rounds=6)
    decisions = frame(match, "decisions")
    assert set(decisions[decisions.seat == decisions.button].position) == {3}
    assert set(frame(match, "rounds").groupby("bot").position.nunique()) == {6}


def test_a_seat_that_is_out_has_no_position():
    match = play_match([AtRandom] * 4, game="holdem", rounds=30, seed=2, options={"format": "freezeout"})
    stacks, out = [1000] * 4, 0
    for _, seats in frame(match, "rounds").groupby("round"):
        assert list(seats.position.isna()) == [stack == 0 for stack in stacks]
        assert sorted(seats.position.dropna()) == list(range(4 - stacks.count(0)))
        out += stacks.count(0)
        stacks = [stack + payoff for stack, payoff in zip(stacks, seats.payoff, strict=True)]
    assert out


def test_a_round_with_no_turn_has_no_positions():
    match = play_match([Caller] * 2, game="holdem", rounds=1, options={"stack": 1})
    assert [row["position"] for row in match.table("rounds")] == [None, None]


def test_faults_and_a_forfeit_show_and_the_referees_turns_do_not(arena):
    arena.write("late.py", "from arena import Player\nclass B(Player):\n  def act(s, o): return o.legal[o.round * 999]")
    results = played("gofish", bots=["late.py", "bots/gofish/random.py"], rounds=5, limits={"faults": 2})
    assert_adds_up(results)
    match = results.match(results.matches()[0].id)
    rounds, decisions = (frame(match, name).query("bot == 'late'") for name in ("rounds", "decisions"))
    assert list(rounds.fault) == ["none", "error", "error", "none", "none"]
    assert list(rounds.forfeited) == [False, False, True, True, True]
    assert decisions.query("round > 0")[["round", "fault"]].values.tolist() == [[1, "error"], [2, "error"]]


def test_a_fault_after_the_last_decision_is_in_the_rounds():
    class SoreLoser(Caller):
        def observe(self, event):
            assert not hasattr(event, "payoffs")

    match = play_match([SoreLoser, Caller], game="holdem", rounds=1)
    assert [row["fault"] for row in match.table("rounds")] == ["error", "none"]
    assert {row["fault"] for row in match.table("decisions")} == {"none"}


def kuhn_with(arena, fields, values):
    source = KUHN.replace("    pot: int\n", "".join(f"    {field}\n" for field in ["pot: int", *fields]), 1)
    source = source.replace("pot=sum(self.stakes),", f"pot=sum(self.stakes), {values},", 1)
    source = source.replace("DECK =", "import enum\nMood = enum.Enum('Mood', 'CALM WILD')\nDECK =", 1)
    return play_match([AtRandom, AtRandom], game=arena.write("odd.py", source), rounds=1)


def test_a_plug_ins_fields_get_types_from_their_annotations_and_never_hide_a_column(arena):
    fields = ["payoff: float", "obs_payoff: Literal[1, 2]", "mood: Mood", "bid: bool | None", "talk: str | int"]
    fields += ["piles: tuple[tuple[Card, ...], ...]", "range: tuple[int, int]", "last: Check | Bet"]
    fields += ["said: tuple[str, ...]"]
    values = "payoff=1, obs_payoff=2, mood=Mood.WILD, bid=None, talk='=1+1', piles=(tuple(DECK[:2]), (), (DECK[2],))"
    table = kuhn_with(arena, fields, f"{values}, range=(-1, 2), last=Bet(), said=('go on', 'no')").table("decisions")
    expected = {"obs_obs_payoff": 1.0, "obs_payoff": 2, "mood": "wild", "bid": None, "talk": "=1+1"}
    expected |= {"piles": "Js Qs||Ks", "range": (-1, 2), "last": "bet", "said": "go_on no"}
    assert next(iter(table)).items() >= expected.items()
    assert [table.columns[name] for name in expected] == [float, int, str, bool, str, str, tuple[int, ...], str, str]
    table.save("a.csv")
    assert pd.read_csv("a.csv").loc[0, ["talk", "range"]].tolist() == ["'=1+1", "-1 2"]


def test_a_plug_ins_own_cards_are_one_word_each(arena):
    match = play_match([AtRandom] * 3, game=arena.write("auction.py", AUCTION), rounds=2)
    match.table("decisions").save("a.parquet")
    hands = pd.read_parquet("a.parquet").hand
    assert [len(hand.split()) for hand in hands] == [len(made.obs.hand) for made in match.decisions()]


def test_a_value_that_parquet_cannot_hold_is_named(arena):
    with pytest.raises(ArenaError, match="the column mask has a value that Parquet cannot hold"):
        kuhn_with(arena, ["mask: int"], "mask=2**63").table("decisions").save("a.parquet")
    assert not list(Path().glob("*a.parquet*"))


def test_a_plug_ins_log_needs_its_file(arena):
    play_match([AtRandom, AtRandom], game=arena.write("kuhn.py", KUHN), rounds=2).save("log.json")
    command = ["export", "log.json", "--table", "rounds", "--out", "a.csv"]
    assert "give that file with --game" in arena.error(*command)
    assert arena(*command, "--game", "kuhn.py").stdout == "Wrote 4 rows to a.csv.\n"


def test_the_three_ways_into_pandas_agree(arena):
    match = play_match([AtRandom, Caller, Caller], game="holdem", rounds=10, seed=1)
    match.save("log.json")
    for ending in ("csv", "PARQUET"):
        arena("export", "log.json", "--table", "decisions", "--out", f"a.{ending}")
    from_api, lists = frame(match, "decisions"), ["stacks", "bets", "folded"]
    from_csv, from_parquet = pd.read_csv("a.csv").fillna({"board": ""}), pd.read_parquet("a.PARQUET")
    assert_frame_equal(from_parquet.drop(columns=lists), from_api.drop(columns=lists))
    assert_frame_equal(from_csv.drop(columns=lists), from_api.drop(columns=lists))
    assert list(map(tuple, from_parquet.stacks)) == list(from_api.stacks)
    assert [tuple(map(int, cell.split())) for cell in from_csv.stacks] == list(from_api.stacks)


def test_a_column_that_starts_empty_keeps_its_type(tmp_path):
    rows = [(None, None)] * 70_000 + [(3, "x")]
    assert write_table(tmp_path / "a.parquet", {"amount": int, "card": str}, iter(rows), True) == len(rows)
    file = parquet.ParquetFile(tmp_path / "a.parquet")
    assert (list(map(str, file.schema_arrow.types)), file.num_row_groups) == (["int64", "string"], 2)
    assert file.read().to_pylist()[-1] == {"amount": 3, "card": "x"}


@pytest.mark.parametrize(("name", "read"), [("a.csv", pd.read_csv), ("a.parquet", pd.read_parquet)])
def test_a_table_with_no_rows_has_its_columns(arena, name, read):
    table = play_match([Caller] * 2, game="holdem", rounds=1, options={"stack": 1}).table("decisions")
    assert table.save(name) == 0
    assert list(read(name)) == list(table.columns)


def test_names_stay_text_in_a_spreadsheet_and_a_notebook(arena):
    names = ['=HYPERLINK("x"),<b>', "zoë"]
    match = play_match([type(name, (Caller,), {}) for name in names], game="holdem", rounds=6)
    table = match.table("rounds")
    table.save("a.csv")
    table.save("a.parquet")
    assert Path("a.csv").read_bytes().startswith(b"\xef\xbb\xbfset,")
    with open("a.csv", encoding="utf-8-sig", newline="") as lines:
        assert [row["bot"] for row in csv.DictReader(lines)][:2] == [f"'{names[0]}", "zoë"]
    assert list(pd.read_parquet("a.parquet").bot[:2]) == names
    assert "&lt;b&gt;" in table._repr_html_() and "the first 10 rows" in table._repr_html_()


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_a_failure_part_of_the_way_leaves_the_earlier_file(arena, name):
    play_match([Caller] * 2, game="holdem", rounds=140).save("log.json")
    log = json.loads(Path("log.json").read_text())
    log["rounds"][-1]["payoffs"] = [7, -7]
    Path("log.json").write_text(json.dumps(log))
    out = arena.write(f"tables/{name}", "earlier")
    assert "round 139: the rules give" in arena.error("export", "log.json", "--table", "decisions", "--out", out)
    assert (os.listdir("tables"), out.read_text()) == ([name], "earlier")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "stop", "status"), [("a.csv", signal.SIGINT, 130), ("a.parquet", signal.SIGTERM, -signal.SIGTERM)]
)
def test_an_interruption_leaves_the_earlier_file(arena, name, stop, status):
    play_match([Caller] * 2, game="holdem", rounds=6_000).save("log.json")
    out = arena.write(f"tables/{name}", "earlier")
    command = [sys.executable, "-m", "arena", "export", "log.json", "--table", "decisions", "--out", out]
    with subprocess.Popen(command) as export:
        while export.poll() is None and not any(draft.stat().st_size for draft in out.parent.glob(".*")):
            time.sleep(0.005)
        export.send_signal(stop)
    assert (export.returncode, os.listdir("tables"), out.read_text()) == (status, [name], "earlier")


@pytest.mark.parametrize(
    ("target", "out", "message"),
    [
        ("log.json", "log.json", "log.json must end in .csv or .parquet"),
        ("log.json", "folder.csv", "folder.csv is a folder"),
        ("log.json", "none/a.csv", "a.csv cannot be written: No such file or directory"),
        ("bots", "a.csv", "there are no results in bots yet"),
        ("log.jsn", "a.csv", "did you mean 'log.json'?"),
    ],
)
def test_bad_arguments_are_named(arena, target, out, message):
    shutil.copy(FIXTURES / "format-1/log.json", "log.json")
    Path("folder.csv").mkdir()
    assert message in arena.error("export", target, "--table", "rounds", "--out", out)


def test_an_unknown_table_is_named():
    with pytest.raises(ArenaError, match="no table 'round'; did you mean 'rounds'"):
        read_log(FIXTURES / "format-1/log.json").table("round")


def test_parquet_names_its_extra_and_csv_needs_none(arena, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    command = ["export", FIXTURES / "format-1/log.json", "--table", "rounds", "--out"]
    assert 'pip install -e ".[parquet]"' in arena.error(*command, "a.parquet")
    arena(*command, "a.csv")
    assert [path.name for path in Path().glob("*a.*")] == ["a.csv"]
