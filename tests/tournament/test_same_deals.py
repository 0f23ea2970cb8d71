"""A gauntlet in which identical work gets identical results, and feedback shows none of its deals."""

import csv
import html
import json
import re
from pathlib import Path

import pytest

from arena.results import store
from arena.site.pages import Site
from arena.site.tournament import read_tournaments, slug
from tests.support.machine import needs_sandbox
from tests.support.tables import bot_source
from tests.support.teams import highs

# Their names sort before, between and after those of the reference bots.
TWINS = ("ann", "nina", "zed")

DICE = """
import random
from arena import BatchPlayer

class Dice(BatchPlayer):
    def act(self, obs):
        if self.rng.random() < 0.01:
            raise ValueError
        return obs.legal[(random.randrange(99) + self.rng.randrange(99) + hash("a")) % len(obs.legal)]
"""

SPY = "print('saw', sorted(map(str, obs.hand)))\nif obs.round == 2: raise ValueError(sorted(map(str, obs.hand)))"


def config(arena, **keys):
    for name in ("milo", "rex"):
        arena.write(f"references/{name}.py", DICE + f"# {name}")
    usual = {"bots": "class", "against": "references", "isolation": "process"}
    return arena.config(**usual | keys)


def enter(arena, *names, source=DICE):
    for name in names:
        arena.write(f"class/{name}.py", source + f"\n# by {name}")


def grades(arena, path):
    arena("grade", path, "--out", "feedback")
    with Path("feedback/grades.csv").open(encoding="utf-8-sig") as file:
        return {row.pop("name"): row for row in csv.DictReader(file)}


def graded(name, folder="out"):
    """The logs of an entrant's matches that count."""
    with store.reading(Path(folder)) as results:
        sets = results.counted().sets()
        logs = [results.log(match.id) for one in sets for match in one.tally.matches]
    return [log for log in logs if name in log.bots]


def play(name, folder="out"):
    """All that happened in an entrant's matches."""
    return [(log.bots.index(name), log.seeds, list(log.rounds)) for log in graded(name, folder)]


def decks(name, folder="out"):
    return {played.deck for log in graded(name, folder) for played in log.rounds}


def feedback(name):
    return {path.name: path.read_text("utf-8-sig") for path in Path("feedback", name).rglob("*.*")}


@pytest.mark.parametrize(
    "keys",
    [
        {},
        pytest.param({"seats": 3}, marks=pytest.mark.slow),
        pytest.param(
            {"game": "holdem", "sets": 3, "rounds": 12, "batch": True, "same_deals": True}, marks=pytest.mark.slow
        ),
        pytest.param(
            {"game": "holdem", "options": {"format": "freezeout"}, "sets": 2, "seats": 3}, marks=pytest.mark.slow
        ),
        pytest.param({"game": "highs.py", "sets": 2}, marks=pytest.mark.slow),
    ],
    ids=["two seats", "three seats", "batch", "freezeout", "teams"],
)
def test_identical_work_gets_identical_results(arena, keys):
    highs()
    enter(arena, *TWINS)
    rows = grades(arena, config(arena, **keys))
    assert rows["ann"]["win_share"]
    assert [set(TWINS) - {*rows[name].pop("plays_like").split("; ")} for name in TWINS] == [{name} for name in TWINS]
    assert rows["ann"] == rows["nina"] == rows["zed"]
    assert play("ann") == play("nina") == play("zed")
    arena("verify", "out")


def test_no_two_sets_of_an_entrant_share_a_deal(arena):
    enter(arena, "ann")
    arena("run", config(arena, sets=2))
    assert len(decks("ann")) == 2 * 2 * 4


@pytest.mark.slow
def test_a_late_upload_gets_the_same_results_and_changes_no_grade(arena):
    enter(arena, "zed")
    path = config(arena, seed=None)
    before = grades(arena, path)["zed"]["win_share"]
    enter(arena, "ann")
    outlook = arena.json("run", path, "--dry-run")
    assert arena.json("run", path)["run"] == {"played": 4, "reused": 4}
    assert (outlook["missing"], outlook["run"]["reused"]) == (4, 4)
    rows = grades(arena, path)
    assert rows["ann"]["win_share"] == rows["zed"]["win_share"] == before
    assert play("ann") == play("zed")
    assert feedback("ann")["best-round.txt"].count("ann") == feedback("zed")["best-round.txt"].count("zed") > 0


@pytest.mark.slow
def test_turning_it_on_or_off_mixes_no_sets(arena):
    enter(arena, "ann")
    without = arena.json("run", config(arena, same_deals=False))
    shown = decks("ann")
    assert arena.json("run", config(arena, same_deals=True))["run"] == {"played": 4, "reused": 0}
    assert not decks("ann") & shown
    assert arena.json("run", config(arena, same_deals=False)) == without | {"run": {"played": 0, "reused": 4}}


@pytest.mark.slow
def test_an_entrant_and_a_reference_bot_that_change_places_play_again(arena):
    enter(arena, "ann", "zed")
    arena("run", config(arena, bots="class/ann.py", against="class/zed.py"))
    assert arena.json("run", config(arena, bots="class/zed.py", against="class/ann.py"))["run"]["reused"] == 0


@pytest.mark.slow
def test_a_final_has_new_deals_that_are_the_same_for_all(arena):
    enter(arena, "ann", "zed")
    arena("run", path := config(arena))
    assert arena.json("final", path, "--out", "final")["sets"] == {"played": 4, "planned": 4}
    assert play("ann", "final") == play("zed", "final")
    assert not decks("ann", "final") & decks("ann")


@pytest.mark.slow
def test_more_copies_of_an_entrant_make_a_reference_bot_no_more_certain(arena):
    def widths():
        rows = arena.json("run", config(arena, against="references/milo.py", rounds=40))["bots"]
        milo = next(row for row in rows if row["reference"])
        return milo["sigma"], milo["payoff_high"] - milo["payoff_low"]

    enter(arena, "a", source=bot_source())
    sigma, payoff = widths()
    enter(arena, *"bcdefghi", source=bot_source())
    assert widths()[0] >= sigma
    assert widths()[1] == pytest.approx(payoff, rel=0.05)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"against": None}, "`same_deals` is for a gauntlet"),
        ({"against": []}, "`same_deals` is for a gauntlet"),
        ({"settle": 3}, "`settle` gives some of them more"),
        ({"same_deals": "sometimes"}, "same_deals must be true or false"),
    ],
)
def test_a_config_that_cannot_keep_the_promise_is_refused(arena, keys, message):
    assert message in arena.error("run", config(arena, **{"same_deals": True} | keys))


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ({"seed": 2026}, "whoever guesses this seed"),
        ({"batch": True}, "no sets are batched"),
        ({"isolation": "none"}, "only `self.rng` is seeded"),
    ],
)
def test_a_setting_that_weakens_it_or_has_no_effect_is_named(arena, keys, warning):
    enter(arena, "ann")
    usual = {"seed": "8c1d0e6f5b2a49d7a3e1", "rounds": 1}
    assert warning not in " ".join(arena("run", config(arena, **usual)).stderr.split())
    assert warning in " ".join(arena("run", config(arena, **usual | keys)).stderr.split())


@pytest.mark.slow
@pytest.mark.parametrize("private", [None, True])
def test_a_site_shows_only_practice_sets(arena, private):
    enter(arena, "spy", source=bot_source(SPY))
    arena("grade", config(arena, private=private), "--out", "feedback")
    assert "only practice sets" in arena("site", "out", "--out", "site", "--show-output").stdout
    shown = {path.stem for path in Path("site/matches").glob("*.html")}
    assert len(shown) in ([1] if private else range(3, 7))  # the short set, and those with the review's examples
    assert not shown & {log.id for log in graded("spy")}
    pages = {path: html.unescape(path.read_text("utf-8")) for path in Path("site").rglob("*.*")}
    assert not leaks("spy", pages)
    assert ("ValueError" in pages[Path(f"site/bots/{slug('spy')}.html")]) != bool(private)
    live = Site(read_tournaments([Path("out")]), live=True)
    assert not any(live.get(f"matches/{log.id}.html") for log in graded("spy"))


def mode(folder="out"):
    with store.reading(Path(folder)) as results:
        return results.plan().keys.same_deals


@pytest.mark.parametrize(
    ("keys", "expected"),
    [({}, True), ({"settle": 1, "sets": 1}, False), ({"batch": True}, False), ({"against": None}, False)],
)
@pytest.mark.slow
def test_it_is_a_new_gauntlets_default_and_a_folder_keeps_its_mode(arena, keys, expected):
    enter(arena, "ann", "bob")
    arena("run", config(arena, **keys))
    assert mode() == expected
    if "against" not in keys:
        assert arena.json("run", config(arena))["run"]["played"] == 0 and mode() == expected


@pytest.mark.slow
def test_a_folder_with_the_same_deals_cannot_turn_to_settle_in_silence(arena):
    enter(arena, "ann", "bob")
    arena("run", config(arena))
    assert "add `same_deals: false`" in arena.error("run", config(arena, settle=1))


@pytest.mark.slow
def test_a_ladder_and_its_final_do_not_get_it_by_default(arena):
    enter(arena, "ann", "bob")
    arena("token", "issue", "cy", path := config(arena))
    arena("run", path)
    arena("final", path, "--out", "final", "--sets", 1)
    assert not (mode() or mode("final"))


@needs_sandbox
def test_a_ladder_is_refused(arena):
    enter(arena, "ann")
    message = arena.error("serve", config(arena, isolation=None, same_deals=True), "--ladder", "--port", 0)
    assert "their next upload would know the cards" in message


def leaks(name, files=None):
    """The kinds of thing from its graded matches that are in these files, or in the author's folder."""
    files, logs = files or feedback(name), graded(name)
    text = "".join("".join(files.values()).split())
    lines = (line for log in logs for line in log.output[log.bots.index(name)].splitlines())
    secrets = {
        "hands": [line.removeprefix("saw") for line in lines if line.count(",") >= 6],
        "messages": [fault.cause.problem for log in logs for fault in log.faults if log.bots[fault.seat] == name],
        "decks": [json.dumps(deck) for deck in decks(name)],
        "seeds": [seed for log in logs for seed in log.seeds],
        "matches": [log.id for log in logs],
    }
    assert all(secrets.values())
    return {kind for kind, found in secrets.items() if any("".join(one.split()) in text for one in found)}


def test_a_bot_that_prints_and_raises_all_that_it_sees_learns_no_graded_deal(arena, monkeypatch):
    enter(arena, "spy", source=bot_source(SPY))
    grades(arena, config(arena))
    assert not leaks("spy")
    own = feedback("spy")
    assert "error, 4 times: it raised an exception." in own["feedback.txt"]
    assert "raise ValueError(sorted" in own["feedback.txt"]
    assert "saw [" in own["printed.txt"]
    assert arena.json("debug", "feedback/spy/replays/first-fault.json", "--bot", "class/spy.py", "--diff")["decisions"]

    monkeypatch.setattr("arena.reports.feedback.open_sets", lambda _, __, sets: sets)
    grades(arena, "out")
    assert leaks("spy") == {"hands", "messages", "decks", "seeds", "matches"}


def test_practice_has_none_of_the_graded_decks(arena):
    enter(arena, "ann")
    arena("run", config(arena))
    with store.reading(Path("out")) as results:
        logs = [results.log(match.id) for tally in results.every_tally() for match in tally.matches]
    assert len({played.deck for log in logs for played in log.rounds} - decks("ann")) == 4


@pytest.mark.slow
def test_only_a_fault_that_the_short_set_misses_gets_longer_practice(arena):
    enter(arena, "clean", source=bot_source())
    enter(arena, "early", source=bot_source("assert obs.round != 1"))
    enter(arena, "late", source=bot_source("assert obs.round != 11"))
    grades(arena, config(arena, rounds=12, against="bots/gofish/random.py"))
    texts = {name: feedback(name)["feedback.txt"] for name in ("clean", "early", "late")}
    assert "It had no faults." in texts["clean"]
    assert "In 20 rounds of practice it had 2 faults." in texts["early"]
    assert "In 44 rounds of practice it had 2 faults." in texts["late"]
    assert "assert obs.round != 11" in texts["late"]
    with store.reading(Path("out")) as results:
        assert (
            len(list(results.every_tally())) == 3 + 4 + 3 + 1
        )  # then for reviews, and the reference bot as an entrant


@pytest.mark.slow
def test_practice_needs_only_one_crash_a_match_and_is_played_once(arena):
    enter(arena, "ann", source=bot_source("os._exit(1)"))
    grades(arena, path := config(arena, against="bots/gofish/random.py"))
    text = feedback("ann")["feedback.txt"]
    assert "exit, 6 times" in text and "In 8 rounds of practice it had 2 faults." in text
    assert "practice_sets" not in arena.json("run", path, "--dry-run")


@pytest.mark.slow
def test_a_fault_that_practice_never_meets_is_told_by_its_kind_alone(arena):
    enter(arena, "ann", source=bot_source("print(sorted(map(str, obs.hand)))"))
    arena("run", path := config(arena, against="bots/gofish/random.py"))
    log = graded("ann")[0]
    hand = log.output[log.bots.index("ann")].splitlines()[0]
    enter(arena, "ann", source=bot_source(f"assert sorted(map(str, obs.hand)) != {hand}"))
    grades(arena, path)
    text = feedback("ann")["feedback.txt"]
    assert "error, 1 time: it raised an exception." in text
    assert "In 32 rounds of practice it had no fault." in text
    assert not re.search(r"line \d|Assertion|in round", text)


@pytest.mark.slow
def test_redo_faults_plays_practice_again(arena):
    needed = Path("needed").resolve()
    enter(arena, "ann", source=bot_source(f"open({str(needed)!r}).close()"))
    grades(arena, path := config(arena, against="bots/gofish/random.py"))
    assert "FileNotFoundError" in feedback("ann")["feedback.txt"]
    needed.touch()
    arena("run", path, "--redo-faults")
    grades(arena, "out")
    assert "FileNotFoundError" not in feedback("ann")["feedback.txt"]


def test_a_run_that_stopped_early_shows_no_graded_deal_either(arena):
    enter(arena, "spy", source=bot_source(SPY))
    arena("run", config(arena, sets=5), "--minutes", 1e-9)
    grades(arena, "out")
    assert list(feedback("spy")) == ["feedback.txt"]
    assert not leaks("spy")


@pytest.mark.slow
def test_a_dry_run_counts_the_practice_sets_that_are_due(arena):
    for name in ("ann", "bob"):
        arena.write(f"class/{name}.py", bot_source())
    config = arena.config(bots="class", against="bots/gofish/random.py", same_deals=True, isolation="none")
    assert "Not counted above: 2 practice sets" in arena("run", config, "--dry-run").stdout
    arena("run", config)
    assert "practice" not in arena("run", config, "--dry-run").stdout
    arena.write("class/late.py", bot_source())
    assert arena.json("run", config, "--dry-run")["practice_sets"] == 1
