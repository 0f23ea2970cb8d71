"""Readers that come back to a log for each round do not play the match again each time."""

import pickle
import random
from pathlib import Path

import pytest

from arena import api
from arena.referee import outcome, rounds
from arena.referee.referee import Referee
from arena.referee.replay import replay
from arena.reports.commentary import narrate
from arena.results import statistics
from arena.site.frames import CHUNK
from arena.site.pages import Site
from arena.site.tournament import read_tournaments
from tests.support.counting import calls_to
from tests.support.duels import duels, entry
from tests.support.tables import bot_source, play, sample

LENGTH = 400

# Each round takes over the list of the round before, and changes it.
RUNNING_TOTAL = """
from arena import games

class Go(games.Action, frozen=True): ...
class Sum(games.Event, frozen=True):
    total: int

class Step(games.Round):
    def observe(self):
        return games.Observation(**self.basics(), hand=(), legal=(Go(),))
    def play(self, action):
        self.tell(Sum(sum(self.drawn)))
        self.end([sum(self.drawn) % 7, 0])
    def scene(self, viewer): ...

class Running(games.Game):
    name, seats, round_type = "running", range(2, 3), Step
    def start(self, options, seats, shuffle, previous):
        step = Step(options, seats, previous.number + 1 if previous else 0)
        step.drawn, step.turn, step.held = previous.drawn if previous else [], 0, HELD
        step.drawn.append(shuffle(range(9))[0])
        return step
"""


@pytest.fixture(scope="module")
def log(factories):
    options = {"format": "freezeout", "stack": 5_000}
    return play(factories("none"), *[sample("holdem/caller")] * 2, game="holdem", rounds=LENGTH, options=options)


def test_events_in_order_play_each_round_once(log, monkeypatch):
    expected = [state.seen(seat) for state in replay(log) for seat in (0, 1, None)]
    match, deals = api.Match(log), calls_to(monkeypatch, Referee, "deal")
    assert [match.events(number, seat) for number in range(LENGTH) for seat in (0, 1, None)] == expected
    assert len(deals) == LENGTH
    assert pickle.loads(pickle.dumps(match)).events(7, 0) == expected[21]


@pytest.mark.parametrize("order", [range(LENGTH)[::-5], random.Random(0).sample(range(LENGTH), 80)])
def test_events_in_any_order_play_only_a_few_rounds_each(log, monkeypatch, order):
    expected = [state.seen(None) for state in replay(log)]
    match, deals = api.Match(log), calls_to(monkeypatch, Referee, "deal")
    assert [match.events(number) for number in order] == [expected[number] for number in order]
    assert len(deals) < LENGTH + 10 * len(order)


def test_commentary_round_by_round_plays_and_adds_up_the_match_once(log, monkeypatch):
    expected = "\n".join(narrate(log, 77, 1))
    match, deals = api.Match(log), calls_to(monkeypatch, Referee, "deal")
    sums = calls_to(monkeypatch, outcome, "played_payoffs")
    assert [match.commentary(number, 1) for number in range(100)][77] == expected
    assert (len(deals), len(sums)) == (100, 1)


@pytest.mark.parametrize("held", ["None", "(one for one in ())"], ids=["can be copied", "cannot"])
def test_a_game_may_change_the_previous_round(arena, held):
    game = arena.write("running.py", RUNNING_TOTAL.replace("HELD", held))
    bot = arena.write("first.py", bot_source("pass"))
    match = api.play_match([bot, bot], game=game, rounds=130, isolation="none")
    expected = [state.seen(None) for state in replay(match._log)]
    order = [129, 60, 61, 60, 50, 50, 49, 100, 0, 101]
    assert [match.events(number) for number in order] == [expected[number] for number in order]


@pytest.mark.slow
def test_the_server_goes_on_from_near_the_last_piece_of_a_replay(arena, monkeypatch):
    bots = ["bots/holdem/caller.py", "bots/holdem/random.py"]
    arena("run", config := arena.config(game="holdem", bots=bots, rounds=LENGTH, sets=1, isolation="none"))
    site, match = Site(read_tournaments([Path(config)])), arena.json("matches", config)[0]["id"]
    (tournament,) = site.tournaments
    _, *pieces = site.replay_files(tournament, tournament.log(match))
    deals = calls_to(monkeypatch, Referee, "deal")
    assert [(path, site.get(path)) for path, _ in pieces] == pieces and len(pieces) == LENGTH // CHUNK - 1
    assert len(deals) <= 2 * LENGTH


def test_verify_plays_each_round_once(arena, monkeypatch):
    bots = ["bots/holdem/caller.py", "bots/holdem/random.py"]
    arena("run", config := arena.config(game="holdem", bots=bots, rounds=50, sets=1, isolation="none"))
    deals = calls_to(monkeypatch, Referee, "deal")
    arena("verify", config)
    assert len(deals) == 2 * 50


def test_statistics_look_at_each_fault_once(arena, monkeypatch):
    arena.write("shaky.py", bot_source("assert obs.round % 2"))
    arena("run", config := duels(arena, entry("ann"), "shaky.py", rounds=40, sets=1))
    asked = calls_to(monkeypatch, statistics, "offenders")
    arena("stats", config)
    assert sum(len(faults) for _, faults, _ in asked) == 40


def test_the_score_before_each_round_needs_only_its_own_block(monkeypatch):
    played = [rounds.RoundLog(None, [], (number, -1)) for number in range(4 * rounds.BLOCK)]
    lazy = rounds.LazyRounds(range(len(played)), 2, lambda number, _: played[number])
    assert rounds.totals_before(lazy, 1_700, 2) == [sum(range(1_700)), -1_700]
    decoded = calls_to(monkeypatch, lazy, "_decode")
    assert rounds.totals_before(lazy, 1_503, 2) == [sum(range(1_503)), -1_503] and len(decoded) == 3
