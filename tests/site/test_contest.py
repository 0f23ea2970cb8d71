"""A contest's pages follow its config, its final and its authors' choices."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from arena.errors import InputError
from arena.results.finals import note_final
from arena.site.pages import Site
from arena.site.tournament import read_tournaments, slug
from tests.support.private import stored_sets
from tests.support.web import serving

BOTS = [f"bots/gofish/{name}.py" for name in ("greedy", "memory", "random")]


def config(arena, path="small.yaml", **keys):
    return arena.config(path, **{"bots": BOTS, "rounds": 2, "isolation": "none"} | keys)


def site_of(*paths, **settings):
    return Site(read_tournaments([Path(path) for path in paths], **settings), live=True)


def after_a_change(site):
    site.tournaments[0].reread_config()
    site.tournaments[0].refresh()
    return site


def shows_a_second_match(site):
    return site.get(f"matches/{stored_sets()[0][1].id}.html") is not None


def test_only_an_explicit_false_opens_a_live_private_contest(arena):
    arena("run", config(arena))
    site = site_of("small.yaml")
    assert shows_a_second_match(site)
    config(arena, private=True)
    assert not shows_a_second_match(after_a_change(site))
    arena.write("small.yaml", "game: [")
    with pytest.raises(InputError):
        site.tournaments[0].reread_config()
    assert not shows_a_second_match(site)
    config(arena)
    assert not shows_a_second_match(after_a_change(site))
    config(arena, private=False)
    assert shows_a_second_match(after_a_change(site))


@pytest.mark.slow
def test_statistics_of_every_match_go_as_soon_as_the_contest_is_private(arena):
    arena("run", config(arena))
    site = site_of("small.yaml")
    site.tournaments[0].count()
    assert b"From all 12 rounds" in site.get("stats.html")
    assert site.get("charts/asks-that-succeed.csv")
    config(arena, private=True)
    assert after_a_change(site).get("charts/asks-that-succeed.csv") is None
    site.tournaments[0].count()
    assert b"a sample of 6 of 12 rounds" in site.get("stats.html")


def test_best_and_worst_rounds_come_from_shown_matches(arena):
    arena("run", config(arena, private=True))
    page = site_of("out").get(f"bots/{slug('memory')}.html").decode()
    own = [one for one in stored_sets() if "memory" in one[0].bots]
    assert [[log.id[:6] in page for log in one] for one in own] == [[True, False]] * 2


def test_a_bot_whose_chosen_version_has_not_played_is_marked_as_waiting(arena):
    site = site_of(config(arena))
    site.chosen = {"newcomer": "0" * 64}
    assert b"newcomer" in site.get("index.html")
    arena("run", "small.yaml")
    digests = {one.name: one.digest for one in after_a_change(site).tournaments[0].snapshot.standings.plan.entrants}
    site.chosen = digests | {"memory": "1" * 64, "newcomer": "0" * 64}
    page = site.get("index.html").decode()
    assert page.count(">waiting<") == 2
    assert "newcomer" in page.partition("Waiting to play")[2]
    assert [b">waiting<" in site.get(f"bots/{slug(name)}.html") for name in ("memory", "greedy")] == [True, False]


@pytest.mark.parametrize(("as_ladder", "folders"), [(False, ["author/", "final/"]), (True, ["author-1/", "final/"])])
def test_a_tournament_gives_up_its_folder_only_to_a_ladders_route(arena, as_ladder, folders):
    paths = [config(arena, f"{name}.yaml", out=name) for name in ("author", "final")]
    assert [one.folder_name for one in site_of(*paths, as_ladder=as_ladder).tournaments] == folders


@pytest.mark.slow
def test_an_open_page_takes_up_a_new_config_and_a_final(arena, visit):
    arena("run", config(arena))
    with serving("small.yaml", "--no-play") as server, visit(server.home) as page:
        config(arena, rank_by="payoff", title="Spring Cup")
        expect(page.locator("main")).to_contain_text("Ranked by payoff")
        expect(page.locator(".brand")).to_have_text("Spring Cup")
        assert page.title().endswith("Spring Cup")

        arena("run", config(arena, "final.yaml", seed=2, out="final"))
        note_final(Path("out"), Path("final"))
        page.get_by_role("link", name="Final", exact=True).click()
        page.get_by_role("link", name="memory").first.click()
        assert page.url == f"{server.home}final/bots/{slug('memory')}.html"


@pytest.mark.slow
def test_an_open_page_says_that_its_bot_is_withdrawn_and_that_the_server_is_away(arena, browser):
    arena("run", config(arena))
    with serving("small.yaml", "--no-play") as server, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server.home}bots/{slug('memory')}.html")
        arena("run", config(arena, bots=BOTS[::2]))
        expect(page.locator("main")).to_have_text(
            "memory is no longer in the standings. It has been withdrawn or excluded."
        )
        arena("run", config(arena))
        expect(page.locator("h1")).to_have_text("memory")

        page.route("**/api/version", lambda route: route.fulfill(status=502, body="Bad Gateway"))
        expect(page.locator("#away")).to_be_visible()
        page.unroute("**/api/version")
        expect(page.locator("#away")).to_have_count(0)
        server.process.terminate()
        expect(page.locator("#away")).to_contain_text("not answering")
