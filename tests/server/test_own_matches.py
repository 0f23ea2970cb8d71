"""An author's results, replays and logs."""

from functools import partial
from pathlib import Path

import httpx
import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from arena.referee.log import from_json
from arena.results.finals import note_final
from arena.server.app import make_app
from arena.server.contest.authors import COOKIE, Authors
from arena.server.contest.matches import match_routes
from arena.site.pages import Site
from arena.site.tournament import read_tournaments
from tests.support.private import TELLTALE, contest, stored_sets
from tests.support.web import serving


def get(path, trial=lambda author, match_id: None, **request):
    """Ask the routes in this process, which is far quicker than starting a server."""
    site = Site(read_tournaments([Path("small.yaml")]), live=True)
    app = make_app(site, match_routes(site, Authors(Path("out")), lambda author: [], trial), None, print)
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
    with start_blocking_portal() as portal:
        return portal.call(partial(client.get, path, **request))


def digest_of(name):
    return next(log.digests[log.bots.index(name)] for log, _ in reversed(stored_sets()) if name in log.bots)


@pytest.fixture
def authors(arena):
    return contest(arena, isolation="none")


def results(authors, name="ann", digest=None, **query):
    return get(f"/author/results/{digest or digest_of(name)}", headers=authors[name], params=query)


def test_a_match_that_is_not_shown_gives_only_totals_and_the_kinds_of_faults(authors):
    matches = results(authors).json()["matches"]
    assert [bool(one["replay"]) for one in matches] == [bool(one["log"]) for one in matches] == [True, False] * 2
    assert any(one["fault_kinds"] == {"error": 1} for one in matches[1::2])
    assert [one["faults"] for one in matches[1::2]] == [[], []]
    assert any("I hold" in fault["message"] for one in matches[::2] for fault in one["faults"])


def test_every_own_match_is_shown_if_the_contest_is_not_private(arena):
    authors = contest(arena, isolation="none", private=False)
    logs = [one["log"].replace("..", "/author") for one in results(authors).json()["matches"]]
    assert [get(path, headers=authors["ann"]).status_code for path in logs] == [200] * 4


@pytest.mark.slow
def test_a_replaced_version_keeps_its_matches_against_replaced_opponents(arena, authors):
    old, before = digest_of("ann"), results(authors).json()
    for name in ("ann", "bob"):
        arena.write(f"entries/{name}.py", TELLTALE.format(fault_in=5))
    arena("run", "small.yaml")
    assert results(authors, digest=old).json() == before
    assert get(before["matches"][0]["replay"].replace("..", "/author"), headers=authors["ann"]).is_success


@pytest.mark.slow
def test_the_final_comes_first_and_is_private_because_its_ladder_is(arena, authors):
    keys = {"game": "holdem", "bots": ["entries"], "sets": 1, "seed": 2, "isolation": "none", "out": "final"}
    arena("run", arena.config("final.yaml", **keys))
    note_final(Path("out"), Path("final"))
    matches = results(authors).json()["matches"]
    assert [one["stage"] for one in matches] == ["final"] * 4 + ["ladder"] * 4
    answers = [get(f"/author/matches/{one['id']}.html", headers=authors["ann"]) for one in matches[:2]]
    assert [one.status_code for one in answers] == [200, 403]


def test_a_long_list_comes_in_pages(authors, monkeypatch):
    whole = results(authors).json()["matches"]
    monkeypatch.setattr("arena.site.results_page.PAGE", 3)
    assert [one for page in (1, 2, 3) for one in results(authors, page=page).json()["matches"]] == whole
    assert results(authors, page="x").status_code == 400


def test_what_is_not_the_authors_is_refused(authors):
    own, hidden = next(one for one in stored_sets() if "ann" in one[0].bots)
    others, _ = next(one for one in stored_sets() if "ann" not in one[0].bots)
    for name, status, words in [
        (others.id, 403, "did not play"),
        (hidden.id, 403, "private"),
        (own.id[:8], 404, "no such match"),
        ("0" * 14, 404, "no such match"),
    ]:
        for ending in (".html", ".json", "-1.js"):
            answer = get(f"/author/matches/{name}{ending}", headers=authors["ann"])
            assert (answer.status_code, words in answer.json()["error"]) == (status, True)
    assert get(f"/author/matches/{own.id}.html").status_code == 401
    assert results(authors, digest=digest_of("bob")).status_code == 404


def test_no_cache_may_keep_an_authors_answer(authors):
    assert results(authors).headers["cache-control"] == "no-store"


def test_a_trial_is_served_from_the_authors_seat(arena, authors):
    text = arena("match", "entries/bob.py", "entries/ann.py", "--game", "holdem", "--rounds", 2, "--format", "json")
    log = from_json(text.stdout, "the trial")

    def trial(author, match_id):
        return log if (author, match_id) == ("ann", log.id) else None

    anns, bobs = (get(f"/author/matches/{log.id}.json", trial, headers=authors[name]) for name in ("ann", "bob"))
    assert [one["seat"] for one in anns.json()["seats"]] == [1]
    assert bobs.status_code == 404


@pytest.mark.slow
def test_an_author_goes_from_a_fault_to_its_replay_and_downloads_a_log_to_debug(arena, visit):
    authors = contest(arena, rounds=11)
    with serving("small.yaml", "--ladder", "--no-play") as server, visit(server.home) as page:
        cookie = {"name": COOKIE, "value": authors["ann"]["authorization"].split()[1], "url": server.home}
        page.context.add_cookies([cookie])
        page.goto(f"{server.home}author/results/{digest_of('ann')}")
        page.get_by_role("link", name="Round 0").first.click()
        expect(page.locator("#view option")).to_have_text(["what ann saw"])
        expect(page.locator("#faults")).to_contain_text("I hold")
        expect(page.get_by_role("heading", name="Printed by")).to_have_text(["Printed by ann"])
        page.wait_for_load_state()  # a click does not wait for the script that takes the keys
        for _ in range(10):
            page.keyboard.press("n")
        expect(page.locator("#round")).to_have_value("10")
        expect(page.locator(".seat.near [data-face]")).to_have_count(2)
        expect(page.locator(".seat:not(.near) [data-face]")).to_have_count(0)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download your log").click()
        download.value.save_as("own.json")
    assert arena.json("debug", "own.json", "--bot", "entries/ann.py", "--diff")["differences"] == []


def test_a_browser_is_refused_with_a_page(authors):
    page = get(f"/author/results/{digest_of('ann')}", headers={"accept": "text/html"})
    assert page.status_code == 401 and "<h1>" in page.text and "This needs your token" in page.text
