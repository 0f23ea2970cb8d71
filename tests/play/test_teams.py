"""Who won, in words, where there are teams."""

import json
import os

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from arena.api import Env, play_match
from arena.cli import main
from tests.support.playing import choose, play_on, sit_down
from tests.support.teams import highs
from tests.support.web import serving

FIRST_TEAM_WINS = "[1, 2, 5, 2]"


def commentary(*bots, payoffs=FIRST_TEAM_WINS, rounds=1, **game):
    files = [f"{bot}.py" for bot in bots]
    return play_match(files, game=highs(payoffs=payoffs, **game), rounds=rounds, isolation="none").commentary()


def test_an_entrant_wins_as_one(arena):
    assert commentary("high", "low").endswith("Final score, in points: high 3, low 2\nhigh wins.")


def test_commentary_tells_an_entrants_seats_apart(arena):
    assert "high (2) is dealt" in commentary("high", "low")


def test_different_partners_win_together(arena):
    assert "high and middle win the round" in commentary("high", "low", "middle", "low")


def test_level_teams_draw(arena):
    assert commentary("high", "low", payoffs="[1, 2, 3, 2]").endswith("It is a draw.")


def test_three_teams_finish_in_three_places(arena):
    game = {"teams": "teams = ((0, 3), (1, 4), (2, 5))", "seats": range(6, 7), "payoffs": "[3, 2, 1] * 2"}
    assert commentary("high", "middle", "low", **game).endswith("Finishing order: 1st high, 2nd middle, 3rd low")


@pytest.mark.parametrize(("rounds", "why"), [(1, "lost by a fault"), (9, "lost 9 rounds by a fault")])
def test_a_partners_offence_loses_the_match(arena, rounds, why):
    assert f"\nlow wins. late (2) {why}." in commentary("late", "low", rounds=rounds)


def test_a_log_with_impossible_teams_is_damaged(arena):
    log = arena.json("match", "high.py", "low.py", "--game", highs(), "--isolation", "none")
    path = arena.write("log.json", json.dumps(log | {"teams": [[0, 2], [1, 7]]}))
    assert "is damaged: `teams` has seat 7" in arena.error("replay", path, "--game", "highs.py")


def test_a_person_wins_with_their_partner(arena):
    game = highs(payoffs=FIRST_TEAM_WINS)
    flags = ["play", game, "low.py", "high.py", "middle.py", "--name", "Ann", "--isolation", "none", "--seed", "1"]
    hand = CliRunner().invoke(main, flags, input="quit\n").stdout.split("You can ")[1]
    shown = CliRunner().invoke(main, flags, input=hand.split(",")[0] + "\n").stdout
    assert "with Ann and high against low and middle" in shown
    assert "Ann and high win.\nAfter 1 round, in points: Ann and high 3, low and middle 2" in shown
    (line,) = arena.json("record")["totals"]
    assert (line["wins"], line["draws"], line["opponents"]) == (1, 0, ["low", "middle"])


def test_an_env_pays_each_seat_its_own(arena):
    with Env(highs(payoffs=FIRST_TEAM_WINS), bots={1: "low.py", 2: "high.py", 3: "low.py"}, isolation="none") as env:
        assert env.step(env.reset().legal[0]) is None
        assert env.payoffs == (1, 2, 5, 2)


@pytest.mark.slow
def test_in_a_browser_a_person_is_told_who_their_partner_is_and_wins_with_them(arena, visit):
    with (
        serving("--game", highs(payoffs=FIRST_TEAM_WINS), XDG_DATA_HOME=os.environ["XDG_DATA_HOME"]) as server,
        visit(server.home) as page,
    ):
        choose(page.get_by_label("Game"), "Highs")
        expect(page.locator("#others label")).to_contain_text(["Opponent 1", "Partner", "Opponent 2"])
        sit_down(page, "Highs", "Computer", 1)
        expect(page.locator("#story")).to_contain_text("Player and Computer-2 against Computer-1 and Computer-3")
        expect(page.locator(".plate", has_text="partner")).to_have_text("Computer-2partner")
        play_on(page)
        expect(page.locator("body")).to_contain_text("Player and Computer-2 win.")
