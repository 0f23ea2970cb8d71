"""Finding the missing sets takes work in proportion to those that are stored, however many are planned."""

import itertools

import pytest
from msgspec.structs import replace

from arena.ratings import estimates
from arena.results import plan as plans
from arena.results import store, tables
from arena.results.plan import Entrant, Keys, Plan
from arena.tournament import dry_run, run
from arena.tournament.formats import stages_of
from arena.tournament.work import Work
from tests.support.counting import calls_to
from tests.support.duels import duels, entry
from tests.support.tables import bot_source, terms


def plan(bots, seats, **more):
    settings = terms("holdem", seats)
    entrants = [Entrant(f"bot{number:02}", "") for number in range(bots)]
    return replace(Plan(settings, Keys.of(b"secret", settings), 5, "rating", entrants, []), **more)


@pytest.mark.parametrize(("settle", "evenly", "sets"), [(1, False, 1), (None, False, 5), (None, True, 5)])
def test_the_first_job_comes_before_any_other_set_is_looked_at(tmp_path, monkeypatch, settle, evenly, sets):
    planned, hashed = plan(14, 6, settle=settle), calls_to(monkeypatch, plans, "derive")
    with store.writing(tmp_path) as results:
        work = Work(planned, results)
        hashed.clear()
        work.follow(stages_of(planned, work.find, evenly))
        assert next(work.jobs()) and work.missing == 3003 * sets
    assert len(hashed) == 2  # its identity, and its deals


@pytest.mark.parametrize("references", [[], ["bot00", "bot03"]])
def test_filling_a_few_turns_at_a_time_gives_the_same_order(monkeypatch, references):
    planned, every = plan(13, 4, references=references), list(itertools.combinations(range(13), 4))
    in_steps = list(tables.in_turns(planned, every))
    monkeypatch.setattr(tables, "_FIRST_TURNS", len(every))
    assert in_steps == list(tables.in_turns(planned, every)) and sorted(in_steps) == every


@pytest.fixture
def level_field(arena):
    return duels(arena, entry("ann"), entry("bob", 1), entry("cy", 2), rounds=2, settle="all", sets=40)


def test_a_stage_does_not_write_the_earlier_ones_again(arena, monkeypatch, level_field):
    counts, finds = calls_to(monkeypatch, store.Store, "count"), calls_to(monkeypatch, store.Store, "find")
    played = arena.json("run", level_field)["sets"]["played"]
    assert len(counts) > 8
    assert sum(len(sets) for _, _, _, sets, *_ in counts) < played
    assert len(finds) < 2.5 * played  # once before it is played, and once for its result


def test_a_settled_leaderboard_fits_the_ratings_once(arena, monkeypatch, level_field):
    arena("run", level_field)
    fits = calls_to(monkeypatch, estimates, "fit")
    arena("leaderboard", "out")
    assert len(fits) == 1


def test_a_redo_also_counts_the_sets_that_it_plays_for_the_first_time(arena, monkeypatch):
    arena.write("shaky.py", bot_source("assert obs.round"))
    config = duels(arena, entry("ann"), "shaky.py", rounds=4, sets=3)
    with monkeypatch.context() as patch:
        patch.setattr(run.InOrder, "over", property(lambda schedule: schedule.pace, lambda schedule, value: None))
        assert arena.json("run", config, "--workers", 1)["sets"]["played"] == 1
    assert arena.json("run", config, "--redo-faults")["sets"]["played"] == 3


def test_a_dry_run_samples_every_bot_from_the_first_few_sets(arena, monkeypatch):
    config = duels(arena, *(entry(f"bot{number}") for number in range(12)), seats=3, rounds=1, sets=50)
    monkeypatch.setattr(dry_run, "_SAMPLED_FROM", 8, raising=False)
    made = calls_to(monkeypatch, plans.SetSpec, "deal_key")
    assert arena.json("run", config, "--dry-run")["missing"] == 220 * 50 * 3
    assert len(made) == 8 and len({one.name for spec, _ in made for one in spec.table}) == 12
