"""The review on a bot's page and in feedback, and which sets it may be of."""

import re
from pathlib import Path

import pytest

from arena.results import store
from arena.site.slugs import slug
from arena.site.tournament import read_tournaments
from tests.support.tables import bot_source

pytestmark = pytest.mark.slow


def gauntlet(arena, **keys):
    arena.write("class/ann.py", bot_source())
    keys = {"bots": ["class"], "against": ["bots/gofish/memory.py"], "rounds": 80, "isolation": "none"} | keys
    return arena.config(**keys)


def page_of(arena, config, name):
    arena("site", config, "--out", "site")
    return Path(f"site/bots/{slug(name)}.html").read_text("utf-8")


def test_a_page_has_the_commands_findings_in_place_of_its_worst_rounds_and_each_link_opens(arena, visit):
    arena.write("field/meek.py", bot_source("return obs.check_or_fold()"))
    config = arena.config(game="holdem", bots=["field", "bots/holdem/tight.py"], rounds=100, sets=4, isolation="none")
    arena("run", config)
    text, found = page_of(arena, config, "meek"), arena.json("review", "meek", config)
    assert found["findings"][0]["text"] in text and "Worst rounds" not in text
    links = re.findall(r'href="\.\./(matches/\w+\.html)#round', text)
    assert len(links) > 100 and all(Path("site", link).exists() for link in links)

    page = visit(Path(f"site/bots/{slug('meek')}.html").absolute().as_uri())
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate(
        "[...document.querySelectorAll('html, .review section')].every(one => one.scrollWidth <= one.clientWidth)"
    )
    page.focus(".findings a")
    page.keyboard.press("Enter")
    page.wait_for_selector("#story li")
    assert page.input_value("#round") == str(found["findings"][0]["examples"][0]["round"])


def test_under_same_deals_feedback_and_pages_review_only_practice(arena):
    config = gauntlet(arena)
    arena("grade", config, "--out", "feedback")
    graded = {match["id"] for match in arena.json("matches", config)}
    review, summary = (Path(f"feedback/ann/{name}.txt").read_text("utf-8-sig") for name in ("review", "feedback"))
    assert "In 40 rounds" in review and "sure to hit" in review and "See replays/finding-1.txt" in summary
    assert not Path("feedback/ann/replays/worst-round.txt").exists()
    text = page_of(arena, config, "ann")
    assert "In 40 rounds" in text and "sure to hit" in text

    with store.reading(Path("out")) as results:
        secret = {one.deck for match in graded for one in results.log(match).rounds}
        shown = {
            *re.findall(r"matches/(\w+)\.html", text),
            arena.json("replay", "feedback/ann/replays/finding-1.json")["id"],
        }
        assert len(shown) > 1 and not secret & {one.deck for match in shown for one in results.log(match).rounds}


def test_a_private_contest_has_no_review_of_its_matches(arena):
    config = gauntlet(arena, same_deals=False, private=True)
    arena("grade", config, "--out", "feedback")
    assert not Path("feedback/ann/review.txt").exists() and Path("feedback/ann/replays/worst-round.txt").exists()
    text = page_of(arena, config, "ann")
    assert 'class="review"' not in text and "Worst rounds" in text


def test_a_review_calls_classmates_by_their_numbers(arena):
    arena("grade", arena.config(rounds=20, isolation="none"), "--out", "feedback")
    review = Path("feedback/greedy/review.txt").read_text("utf-8-sig")
    assert "classmate 1" in review and "classmate 2" in review and not re.search("memory|random", review)


def test_a_served_review_follows_the_results_and_goes_when_they_turn_private(arena):
    keys = {"rounds": 5, "isolation": "none"}
    arena("run", config := arena.config(**keys))
    (tournament,) = read_tournaments([config])
    rounds = []
    for changes in ({}, {"sets": 2}, {"sets": 2, "private": True}):
        arena("run", arena.config(**keys | changes))
        tournament.reread_config(), tournament.refresh()
        reviewed = tournament.review(tournament.snapshot, "greedy", on_demand=True)
        rounds.append(reviewed and reviewed.review.rounds)
    assert rounds == [20, 40, None]
