import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from arena.site import replay_page
from arena.site.tournament import Tournament
from arena.text import counted
from tests.support.games import AUCTION, BIDDER
from tests.support.tables import bot_source
from tests.support.web import serving

HOSTILE = "<img src=x onerror=alert(1)>\"'&{{7*7}}$\\alpha$"


@pytest.fixture
def no_charts(monkeypatch):
    """They take most of the time, and one test below has them."""
    monkeypatch.setattr(Tournament, "count", lambda self: False)


def published(arena, **keys):
    arena("run", arena.config(isolation="none", sets=1, **keys))
    arena("site", "out", "--out", "deep/in side")
    return Path("deep/in side/index.html").resolve().as_uri()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("game", ["gofish", "holdem", "omaha", "crazy_eights", "auction.py"])
@pytest.mark.slow
def test_from_the_leaderboard_to_a_matchs_logged_payoffs(arena, visit, no_charts, game):
    arena.write("auction.py", AUCTION)
    for name in "ab":
        arena.write(f"bots/auction.py/{name}.py", BIDDER)
    page = visit(published(arena, game=game, rounds=11, **{"tables": 1} if game == "holdem" else {}))
    page.locator(".heat td a").first.click()
    page.locator(":target a[href^='../matches']").first.click()
    page.wait_for_load_state()
    log = arena.json("replay", "out", re.search(r"(\w+)\.html", page.url)[1])

    page.get_by_label("Round", exact=True).click(click_count=3, position={"x": 15, "y": 15})
    page.keyboard.type("9\n")
    for number in (9, 10):  # the second is in a file of its own
        played = log["rounds"][number]
        expect(page.locator("#where")).to_have_text(f"0 of {counted(len(played['actions']), 'turn')}")
        for key in ["ArrowRight"] * len(played["actions"]) if number == 10 else ["End"]:
            page.keyboard.press(key)
        for seat, payoff in enumerate(played["payoffs"]):
            expect(page.locator(f"[data-seat='{seat}'] .payoff")).to_have_text(f"{payoff:+,}" if payoff else "0")
        page.get_by_label("Step forward").click()
    expect(page.locator(".so-far")).to_have_text([f"{total:,}" for total in log["payoffs"]])


@pytest.mark.slow
def test_a_link_leads_to_a_turn_in_one_seats_view_and_nine_seats_fit_a_phone(arena, visit, no_charts):
    home = published(
        arena, game="holdem", seats=9, bots=[{"path": "bots/holdem/caller.py", "name": n} for n in "abcdefghi"]
    )
    match = arena.json("matches", "out")[0]["id"]
    page = visit(
        home.replace("index.html", f"matches/{match}.html#round=1&turn=9&seat=4"),
        viewport={"width": 360, "height": 700},
    )
    deck = arena.json("replay", "out", match)["rounds"][1]["deck"]
    expect(page.locator(".seat [data-face]")).to_have_count(2)
    assert page.locator(".near [data-face]").first.get_attribute("data-face")[0] == deck[8][0].replace("T", "1")
    expect(page.locator(".middle [data-face]")).to_have_count(3)
    assert page.locator("#story").inner_text().count("is dealt") == 1
    assert fits(page)

    page.locator("#view").focus()
    page.keyboard.press("a")
    expect(page.locator(".seat [data-face]")).to_have_count(18)
    for _ in range(6):
        page.get_by_label("Turn", exact=True).press("ArrowDown")
    expect(page).to_have_url(re.compile("#round=1&turn=3$"))
    page.locator("#speed").press("ArrowDown")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#story li")).not_to_have_count(14)
    page.get_by_role("button", name="Pause").click()


@pytest.mark.slow
@pytest.mark.parametrize("is_long", [False, True])
def test_the_largest_win_is_one_click_away_and_skipping_keeps_the_address(
    arena, visit, no_charts, monkeypatch, is_long
):
    if is_long:
        monkeypatch.setattr(replay_page, "_MOST_READ", 10)
    home = published(arena, game="holdem", rounds=25, bots=["bots/holdem/random.py", "bots/holdem/caller.py"])
    match = arena.json("matches", "out")[0]["id"]
    wins = [max(played["payoffs"]) for played in arena.json("replay", "out", match)["rounds"]]
    page = visit(home.replace("index.html", f"matches/{match}.html#round=3&turn=1&seat=1"))
    expect(page.locator("#rounds a")).to_have_count(2 if is_long else 25)
    for link, part in (("Skip to content", "main"), ("25 rounds", "#rounds")):
        page.get_by_role("link", name=link).press("Enter")
        expect(page.locator(part)).to_be_focused()
        assert page.url.endswith("#round=3&turn=1&seat=1")

    page.locator("#largest a").first.click()
    expect(page.locator(".payoff.best")).to_have_text(f"+{max(wins):,}")
    assert re.search(f"#round={wins.index(max(wins))}&turn=end&seat=1$", page.url)
    expect(page.locator("#rounds [aria-current] b")).to_have_text(str(wins.index(max(wins))))


@pytest.mark.slow
def test_the_finishing_order_leads_to_each_exit(arena, visit, no_charts):
    arena.write("broken.py", bot_source("1 / 0"))
    bots = ["broken.py", *({"path": "bots/holdem/raiser.py", "name": name} for name in "abc")]
    keys = {"options": {"format": "freezeout", "stack": 100}, "rounds": 200, "limits": {"faults": 1}}
    home = published(arena, game="holdem", bots=bots, seats=4, **keys)
    page = visit(home.replace("index.html", f"matches/{arena.json('matches', 'out')[0]['id']}.html"))
    expect(page.locator("#order li").last).to_contain_text("4th broken")
    expect(page.locator("#order a")).to_have_count(3)
    for row in page.locator("#order li:has(a)").all():
        place, name = row.locator("span").inner_text().split()
        row.locator("a").click()
        expect(page.locator(".outcome")).to_contain_text(f"{name} is out, {place}")


@pytest.mark.slow
@pytest.mark.parametrize("rank_by", ["rating", "payoff"])
def test_a_phone_has_the_payoff_with_its_unit_and_says_that_the_heat_map_scrolls(arena, visit, no_charts, rank_by):
    bots = [{"path": "bots/holdem/caller.py", "name": name} for name in "abcdefgh"]
    page = visit(published(arena, game="holdem", rounds=1, bots=bots, rank_by=rank_by))
    assert page.locator(".more").bounding_box()["width"] == 0
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.locator(".more").bounding_box()["width"] > 250
    assert re.search(r"0\.0 ± \S+\sbb/100", page.locator(".standings tbody tr").first.inner_text())
    page.locator(".standings .name a").first.click()
    expect(page.locator(".scrolls").get_by_role("columnheader", name="bb/100")).to_be_visible()
    assert fits(page)


@pytest.mark.slow
def test_names_and_messages_stay_text_on_every_page(arena, visit):
    arena.write("evil.py", bot_source("print('</pre><script>alert(2)</script>')\nraise ValueError('</script><!--')"))
    arena.write("<b>.py", "raise ValueError('<script>alert(3)</script>')")
    bots = [{"path": "evil.py", "name": HOSTILE}, {"path": "bots/holdem/caller.py", "name": "../_up"}, "<b>.py"]
    arena("run", arena.config(game="holdem", bots=bots, isolation="none", sets=2))
    arena("site", "out", "--out", "site", "--show-output")
    files = [path.relative_to("site").as_posix() for path in Path("site").rglob("*")]
    assert all(re.fullmatch(r"[a-z0-9/.-]+", path) for path in files)

    page = visit(Path("site/index.html").resolve().as_uri(), viewport={"width": 360, "height": 700})
    for path in Path("site").resolve().rglob("*.html"):
        page.goto(path.as_uri() + "#round=0&turn=end")
        assert HOSTILE in page.locator("main").text_content()
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert fits(page), path


@pytest.mark.slow
def test_a_served_page_fills_in_while_a_run_goes_on(arena, visit):
    config = arena.config(isolation="none")
    with serving(config) as server, visit(server.home) as page:
        expect(page.locator("main")).to_contain_text("No results yet")
        arena("run", config)
        expect(page.locator(".standings tbody tr")).to_have_count(3, timeout=60_000)
        page.get_by_role("link", name="Statistics").click()
        expect(page.locator("figure").first).to_contain_text("Wins by bot", timeout=60_000)


@pytest.mark.slow
def test_an_open_traceback_stays_open_when_a_served_page_updates(arena, visit):
    arena.write("bots/gofish/broken.py", bot_source("assert obs.round"))
    arena("run", arena.config(isolation="none", sets=1))
    with serving("small.yaml", "--show-output") as server, visit(server.home) as page:
        page.locator(".standings").get_by_role("link", name="broken").click()
        page.locator("summary").first.click()
        before = page.locator(".facts").inner_text()
        arena("run", arena.config(isolation="none", sets=2))
        expect(page.locator(".facts")).not_to_have_text(before, use_inner_text=True)
        expect(page.locator("details[open] pre")).to_contain_text("AssertionError")
        expect(page.locator("details[open] summary")).to_be_focused()
