import csv
from collections import Counter
from pathlib import Path

import pytest

from arena.api import read_results
from arena.games.gofish import Asked
from tests.support.tables import bot_source


def figures(document):
    return {figure["key"]: figure["rows"] for figure in document["figures"]}


def test_go_fish_figures_are_those_of_the_logs(arena):
    arena("run", arena.config(options={"rules": "pairs"}, rounds=10, isolation="none", score="raw"))
    found, results = figures(arena.json("stats", "out")), read_results("out")
    matches = [results.match(entry.id) for entry in results.matches()]
    asks, starts = Counter(), 0
    for match in matches:
        for number, played in enumerate(match.rounds):
            first, second = played.payoffs[number % 2], played.payoffs[1 - number % 2]
            starts += (first > second) + (first == second) / 2
            asks.update((match.bots[e.seat], bool(e.cards)) for e in match.events(number) if isinstance(e, Asked))
    assert found["wins-by-starting-seat"][0]["rounds won"] == pytest.approx(starts / 60, abs=1e-6)
    assert list(found) == ["wins-by-bot", "wins-by-starting-seat", "pairs-won", "asks-that-succeed"]
    for row in found["asks-that-succeed"]:
        hits, misses = asks[row["bot"], True], asks[row["bot"], False]
        assert row["asks"] == pytest.approx(hits / (hits + misses), abs=1e-6)
    assert [row["pairs a round"] for row in found["pairs-won"]] == [row.mean_payoff for row in results.standings]
    sample = arena.json("stats", "out", "--rounds", 30)
    assert (sample["examined"], sample["rounds"]) == (40, 60)


@pytest.mark.slow
def test_holdem_figures_and_their_files(arena):
    bots = [{"path": "bots/holdem/raiser.py", "name": "=raiser"}, "bots/holdem/caller.py"]
    standings = arena.json("run", arena.config(game="holdem", bots=bots, rounds=20, sets=2, isolation="none"))["bots"]
    found = figures(arena.json("stats", "small.yaml", "--out", "charts"))
    habits = {row.pop("bot"): row for row in found["how-often-each-bot-plays"]}
    assert habits == {
        "=raiser": {"plays": 1, "raises": 1, "shows down": 1},
        "caller": {"plays": 1, "raises": 0, "shows down": 1},
    }
    ends = {row["bot"]: row["chips"] / 80 for row in found["winnings-over-time-adjusted"]}
    assert ends == pytest.approx({row["name"]: row["mean_payoff"] for row in standings}, abs=1e-3)

    assert {path.name for path in Path("charts").iterdir()} == {
        f"{key}.{end}" for key in found for end in ("png", "csv")
    }
    assert Path("charts/wins-by-bot.png").read_bytes().startswith(b"\x89PNG")
    with Path("charts/wins-by-bot.csv").open(encoding="utf-8-sig") as table:
        assert {row["bot"] for row in csv.DictReader(table)} == {"'=raiser", "caller"}


def test_a_bot_can_play_itself(arena):
    flags = ("--rounds", 90, "--seats", 3, "--seed", 1, "--isolation", "none")
    shown = arena("stats", "bots/gofish/memory.py", *flags).stdout
    assert "From all 90 rounds." in shown
    assert "acts third" in shown
    assert "memory-3" in shown
    assert "for a bot that plays itself" in arena.error("stats", arena.config(), "--seats", 3)


def test_a_freezeout_counts_only_the_seats_that_were_dealt_in(arena):
    bots = [f"bots/holdem/{name}.py" for name in ("caller", "raiser", "tight")]
    options = {"format": "freezeout", "stack": 100}
    arena("run", arena.config(game="holdem", options=options, bots=bots, seats=3, rounds=30, sets=2, isolation="none"))
    found, results = figures(arena.json("stats", "out")), read_results("out")
    three_handed, rounds = 0, 0
    for entry in results.matches():
        stacks = [100] * 3
        for played in results.match(entry.id).rounds:
            rounds, three_handed = rounds + 1, three_handed + all(stacks)
            stacks = [stack + payoff for stack, payoff in zip(stacks, played.payoffs, strict=True)]
    assert found["wins-by-starting-seat"][2]["rounds won"] <= three_handed / rounds < 0.5


@pytest.mark.parametrize(
    ("game", "options", "counted"),
    [("gofish", {}, "rounds"), ("holdem", {}, "sets"), ("holdem", {"format": "freezeout"}, "matches")],
)
def test_every_figure_says_what_it_counts(arena, game, options, counted):
    bots = [{"path": f"bots/{game}/random.py", "name": name} for name in "ab"]
    arena("run", arena.config(game=game, options=options, bots=bots, isolation="none"))
    captions = [figure["caption"] for figure in arena.json("stats", "out")["figures"]]
    assert captions[0].startswith(f"The share of its {counted} that each bot won")
    shown = arena("stats", "out").stdout
    assert all(caption.endswith(".") and caption in shown for caption in captions)


def test_a_bot_that_bets_only_after_the_flop_does_not_raise_more_often_than_it_plays(arena):
    act = "return RaiseTo(obs.min_raise_to) if obs.board and obs.min_raise_to else obs.check_or_call()"
    arena.write("late.py", "from arena.games.holdem import RaiseTo\n" + bot_source(act))
    arena("run", arena.config(game="holdem", bots=["late.py", "bots/holdem/caller.py"], isolation="none"))
    habits = {row.pop("bot"): row for row in figures(arena.json("stats", "out"))["how-often-each-bot-plays"]}
    assert habits["late"] == {"plays": 0.5, "raises": 0, "shows down": 1}
