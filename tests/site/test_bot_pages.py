"""What a bot's pages and `arena matches` say of faults, forfeits and freezeouts."""

import re
from pathlib import Path

import pytest

from arena.referee.outcome import match_ending
from arena.site import bot_page, match_lists
from arena.site.building import build
from arena.site.pages import Site
from arena.site.tournament import read_tournaments, slug
from arena.text import ordinal
from arena.tournament.reporter import Reporter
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
    return tournament.notable_rounds(tournament.snapshot.shown_appearances(name))


def test_rounds_with_a_fault_or_after_a_forfeit_are_neither_best_nor_worst(arena):
    tournament = with_a_crasher(arena, "assert obs.round not in (0, 2)", rounds=10, sets=2, limits={"faults": 2})
    best, worst = notable(tournament, "crasher")
    own = [
        tournament.log(one.match.id).rounds[1].payoffs[one.seat] for one in tournament.snapshot.appearances["crasher"]
    ]
    assert {one.round for one in best + worst} == {1}
    assert [one.payoff for one in best] == sorted(own, reverse=True)[:3]


@pytest.mark.parametrize("act", ["pass", "assert obs.round < 6 or obs.seat", "assert obs.round % 3"])
def test_the_best_and_worst_rounds_are_the_true_ones(arena, act):
    arena.write("wild.py", bot_source(f"{act}\nreturn self.rng.choice(obs.legal)"))
    limits = {"faults": 9 if "%" in act else 1}
    tournament = played(arena, bots=["wild.py", "bots/gofish/memory.py"], rounds=8, limits=limits)
    own = {}
    for one in tournament.snapshot.appearances["wild"]:
        log = tournament.log(one.match.id)
        stop = min([8, *(forfeit.round for forfeit in log.forfeits)])
        for number in set(range(stop)) - {fault.round for fault in log.faults}:
            own[log.id, number] = log.rounds[number].payoffs[one.seat]
    for found, is_best in zip(notable(tournament, "wild"), (True, False), strict=True):
        by_round = {(one.appearance.match.id, one.round): one.payoff for one in found}
        assert list(by_round.values()) == sorted(own.values(), reverse=is_best)[:3]
        assert by_round.items() <= own.items()


def test_the_log_of_a_faulty_match_is_read_for_its_rounds_only_once(arena, monkeypatch):
    tournament = with_a_crasher(arena, "assert obs.round", rounds=3)
    first = tournament.notable_rounds(tournament.snapshot.appearances["crasher"])
    monkeypatch.setattr("arena.results.store.Store.log", None)
    assert tournament.notable_rounds(tournament.snapshot.appearances["crasher"]) == first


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


def text_of(tournament, path):
    return Site([tournament]).get(path).decode()


def test_at_a_table_of_many_each_opponent_has_its_own_payoff_or_none(arena):
    bots = [f"bots/holdem/{name}.py" for name in ("caller", "raiser", "tight")]
    tournament = played(arena, game="holdem", bots=bots, seats=3, rounds=5)
    standings = tournament.snapshot.standings
    rows = bot_page.context(tournament, tournament.snapshot, standings.rows[0].name, False, False)["opponents"]
    figures = [payoff[0] for *_, payoff in rows]
    assert figures == [f"{10 * lead:z,.0f}" for lead in standings.leads.mean[0, 1:]]
    assert figures[0] != figures[1]
    assert "bb/100" not in text_of(freezeout(arena), f"bots/{slug('tight')}.html").partition("By opponent")[2]


@pytest.mark.parametrize("private", [False, True])
def test_a_set_has_the_totals_that_decided_it_unless_they_come_from_hidden_cards(arena, private):
    bots = ["bots/holdem/caller.py", "bots/holdem/random.py"]
    tournament = played(arena, game="holdem", bots=bots, rounds=5, private=private)
    (stored,) = tournament.snapshot.sets
    own, theirs = stored.tally.adjusted.totals
    assert stored.spec.table[0].name == "caller"
    assert round(own) != stored.tally.raw.totals[0]
    result, totals = "won" if own > theirs else "lost", f"{own:+,.0f} against {theirs:+,.0f} "
    assert listed_matches(tournament, "caller")[0][5] == f"{result} {'' if private else totals}with luck taken out"
    assert f"{result}: {totals}with luck taken out" in arena("matches", "out", "--bot", "caller").stdout


@pytest.fixture
def many_tables(arena, monkeypatch):
    """Each of four bots sits at three tables of three, and has 18 matches on three pages."""
    monkeypatch.setattr(match_lists, "PAGE", 7)
    bots = [{"path": "bots/holdem/caller.py", "name": name} for name in "abcd"]
    return played(arena, game="holdem", bots=bots, seats=3, rounds=1, sets=2, score="raw")


def test_the_pages_of_a_list_have_every_match_once(many_tables):
    path, found = f"{slug('a')}-matches.html", []
    for _ in range(3):
        page = text_of(many_tables, f"bots/{path}")
        found += re.findall(r"matches/(\w+)\.html", page)
        path = next(iter(re.findall(r'href="([^"]*)" rel="next"', page)), None)
    assert path is None
    assert sorted(found) == sorted(one.match.id for one in many_tables.snapshot.appearances["a"])
    assert [Site([many_tables]).get(f"bots/{slug('a')}-matches-{page}.html") for page in (0, 1, 4)] == [None] * 3


def test_links_lead_from_the_heat_map_to_each_table_with_that_opponent(many_tables):
    cells = re.findall(r'href="bots/([^"]*)" title="a against (\w):', text_of(many_tables, "index.html"))
    assert len(cells) == 3
    for first, other in cells:
        address, tables = first, []
        while address:
            path, _, anchor = address.partition("#")
            sections = text_of(many_tables, f"bots/{path}").split("<section ")
            (section,) = [one for one in sections if f'id="{anchor}"' in one]
            tables.append(set(re.findall("<bdi>(.)</bdi>", section.partition("</h2>")[0])))
            address = next(iter(re.findall(f'href="([^"]*#table-.)"><bdi>{other}<', section)), None)
        assert sorted(map(sorted, tables)) == sorted(sorted([other, one]) for one in set("bcd") - {other})


def test_a_small_site_shortens_its_lists_but_keeps_every_opponent(many_tables, monkeypatch):
    monkeypatch.setattr(many_tables, "count", lambda: False)
    with pytest.warns(UserWarning, match="the pages alone"):
        files = build([many_tables], 1, False, Reporter()).files
    page = files[f"bots/{slug('a')}-matches.html"].decode()
    assert "room for 2 of its 6 sets" in page
    assert all(f'id="{slug(other)}"' in page for other in "bcd")
    assert not any(re.search(r"-matches-\d", path) or b"-matches-" in text for path, text in files.items())


@pytest.mark.slow
@pytest.mark.parametrize("rank_by", ["payoff", "rating"])
def test_a_heat_map_that_disagrees_with_the_ranks_says_why(arena, rank_by):
    arena.write(
        "folder.py", bot_source("return Fold() if obs.to_call else Check()", "from arena.games.holdem import *")
    )
    bots = ["folder.py", *({"path": "bots/holdem/raiser.py", "name": name} for name in "abc")]
    options = {"format": "freezeout", "stack": 100}
    tournament = played(arena, game="holdem", options=options, bots=bots, seats=4, rounds=60, sets=25, rank_by=rank_by)
    for text in (text_of(tournament, "index.html"), arena("leaderboard", "out").stdout):
        assert ("folder is 4th, yet ahead of 3 of the 3 bots above it" in text) == (rank_by == "payoff")
        assert ("The ranks go by how much it wins, in bb/100." in text) == (rank_by == "payoff")


def test_statistics_that_lag_a_run_say_so(arena, monkeypatch):
    monkeypatch.setattr("arena.reports.charts.chart", lambda figure, form: b"")
    tournament = played(arena, rounds=1)
    tournament.count()
    played(arena, rounds=1, sets=2)
    tournament.refresh()
    assert b"from 3 sets, and it now has 6" in Site([tournament], live=True).get("stats.html")
    tournament.count()
    assert b"behind" not in Site([tournament], live=True).get("stats.html")
