"""What a bot's pages and `arena matches` say of faults, forfeits and freezeouts."""

import re
from pathlib import Path

import pytest

from arena.referee.outcome import match_ending
from arena.site import bot_page
from arena.site.pages import Site
from arena.site.tournament import read_tournaments, slug
from arena.text import ordinal
from tests.support.tables import bot_source


def played(arena, **keys):
    arena("run", arena.config(**{"isolation": "none", "sets": 1} | keys))
    return read_tournaments([Path("out")])[0]


def with_a_crasher(arena, act, **keys):
    arena.write("crasher.py", bot_source(act))
    return played(arena, bots=["crasher.py", "bots/gofish/random.py"], **keys)


def freezeout(arena, **keys):
    bots = [f"bots/holdem/{name}.py" for name in ("caller", "raiser", "tight")]
    return played(arena, game="holdem", options={"format": "freezeout", "stack": 40}, bots=bots, seats=3, **keys)


def listed_matches(tournament, name):
    """The cells of each row of a bot's list."""
    page = Site([tournament]).get(f"bots/{slug(name)}-matches.html").decode()
    rows = re.findall(r"(?s)<tr><td>(.*?)(?=<tr>|<tbody|</table>)", page)
    return [[" ".join(re.sub("<.*?>", "", cell).split()) for cell in re.split("<td.*?>", row)] for row in rows]


def notable(tournament, name):
    context = bot_page.context(tournament, tournament.snapshot, name)
    return context["best"], context["worst"]


def test_rounds_with_a_fault_or_after_a_forfeit_are_neither_best_nor_worst(arena):
    tournament = with_a_crasher(arena, "assert obs.round not in (0, 2)", rounds=10, sets=2, limits={"faults": 2})
    best, worst = notable(tournament, "crasher")
    own = [
        tournament.log(one.match.id).rounds[1].payoffs[one.seat] for one in tournament.snapshot.appearances["crasher"]
    ]
    assert {one.round for one in best + worst} == {1}
    assert [one.payoff for one in best] == sorted(own, reverse=True)[:3]


def test_a_bot_that_never_finished_a_round_has_no_best_round(arena):
    tournament = with_a_crasher(arena, "1 / 0")
    assert notable(tournament, "crasher") == ([], [])
    assert b"None found" in Site([tournament]).get(f"bots/{slug('crasher')}.html")


def test_a_round_after_a_bot_went_out_is_not_its_best(arena):
    tournament = freezeout(arena, rounds=10)
    for name in ("caller", "raiser"):
        for one in notable(tournament, name)[0]:
            earlier = tournament.log(one.appearance.match.id).rounds[: one.round]
            assert 40 + sum(done.payoffs[one.appearance.seat] for done in earlier) > 0


def test_a_list_has_the_bots_own_faults(arena):
    tournament = with_a_crasher(arena, "assert obs.round")
    for name, faults in (("crasher", 1), ("random", 0)):
        assert [row[4] for row in listed_matches(tournament, name)] == [str(faults)] * 2
        assert [one["own_faults"] for one in arena.json("matches", "out", "--bot", name)] == [faults] * 2


def test_a_forfeit_is_listed_as_a_loss(arena):
    tournament = with_a_crasher(arena, "assert obs.round < 3 or obs.seat", limits={"faults": 1})
    for name, result in (("crasher", "lost by forfeit"), ("random", "won by forfeit")):
        assert listed_matches(tournament, name)[0][5] == result
        assert arena("matches", "out", "--bot", name).stdout.count(result) == 2
    assert arena("matches", "out").stdout.count("crasher forfeited") == 1


@pytest.mark.parametrize("game", ["gofish", "holdem"])
def test_the_listed_results_add_up_to_the_leaderboards(arena, game):
    tournament = played(
        arena,
        game=game,
        rounds=3,
        bots=[f"bots/{game}/random.py", "bots/" + {"gofish": "gofish/memory.py", "holdem": "holdem/tight.py"}[game]],
        sets=3,
    )
    for row in tournament.snapshot.standings.rows:
        text = " ".join(cells[5] for cells in listed_matches(tournament, row.name) if cells[5:])
        counts = [
            sum(int(n or 1) for n in re.findall(rf"{word}(?: (\d+))?", text)) for word in ("won", "dr[ae]w", "lost")
        ]
        assert counts == [row.wins, row.draws, row.losses]


def test_a_freezeouts_lists_have_the_finishing_order(arena):
    tournament = freezeout(arena, rounds=10)
    shown = arena("matches", "out").stdout
    for match_id, _, order, *_ in listed_matches(tournament, "tight"):
        log = tournament.log(match_id)
        ending = match_ending(log)
        places = sorted(zip(ending.places, log.bots, strict=True), key=lambda pair: pair[0])
        assert order == " ".join(f"{ordinal(place)} {name}" for place, name in places)
        assert f"{match_id}  {ending.order}" in shown


def test_statistics_that_lag_a_run_say_so(arena, monkeypatch):
    monkeypatch.setattr("arena.reports.charts.chart", lambda figure, form: b"")
    tournament = played(arena, rounds=1)
    tournament.count()
    played(arena, rounds=1, sets=2)
    tournament.refresh()
    assert b"from 3 sets, and it now has 6" in Site([tournament], live=True).get("stats.html")
    tournament.count()
    assert b"behind" not in Site([tournament], live=True).get("stats.html")
