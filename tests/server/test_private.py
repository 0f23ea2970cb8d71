"""Nobody can get a card from a private contest that they should not know."""

import json
import re
import shutil
from pathlib import Path

import pytest

from arena.results.finals import note_final
from tests.support.hurry import hurried
from tests.support.machine import needs_sandbox
from tests.support.private import cards_in, contest, crawl, known, leaks, stored_sets
from tests.support.runs import wait_until
from tests.support.tables import ROOT
from tests.support.teams import highs
from tests.support.web import serving

pytestmark = pytest.mark.slow


def everything(server, sets, headers):
    """It follows every link, and also asks for each stored match by its id."""
    logs = [log for one in sets for log in one]
    starts = ["/", "/api/version"]
    for folder in ("", "/final", "/author"):
        starts += [f"{folder}/matches/{log.id}{end}" for log in logs for end in (".html", ".json", "-1.js")]
    starts += {f"/author/results/{digest}" for log in logs for digest in log.digests}
    files = crawl(server, starts, headers)
    pages = crawl(server, [path for path in files if "/results/" in path], headers | {"accept": "text/html"})
    return files | {f"{path}#page": text for path, text in pages.items() if "/results/" in path}


def static_site(arena, target):
    arena("site", target, "--out", "site", "--show-output")
    paths = [path for path in Path("site").rglob("[!.]*.*") if path.parent.name != "assets"]
    return {f"/{path.relative_to('site')}": path.read_text("utf-8") for path in paths}


def play_final(arena, **keys):
    keys = {"game": "holdem", "bots": ["entries"], "rounds": 2, "sets": 1, "seed": 2, "out": "final"} | keys
    arena("run", arena.config("final.yaml", **keys))
    note_final(Path("out"), Path("final"))


@pytest.mark.parametrize("private", [True, False])
def test_a_visitor_and_an_author_find_hidden_cards_only_if_the_contest_is_not_private(arena, private):
    arena.write("entries/broken.py", "raise ValueError('A♠ K♠')")
    authors = contest(arena, private=private)
    play_final(arena, private=private)
    sets = stored_sets() + stored_sets("final")
    with serving("small.yaml", "--ladder", "--no-play", "--show-output") as server:
        wait_until(lambda: all("charts/" in server.get(path).text for path in ("/stats.html", "/final/stats.html")))
        public, anns = everything(server, sets, {}), everything(server, sets, authors["ann"])

    assert any("I hold" in text for path, text in anns.items() if path.startswith("/author/matches/"))
    assert not any(path.startswith("/author/") for path in public)
    for found in (leaks(public, sets), leaks(anns, sets, "ann"), leaks(static_site(arena, "small.yaml"), sets)):
        if private:
            assert found == {}
        else:
            assert {path.split("/")[1] for path in found if "/" in path} >= {"matches", "bots", "final", "index.html"}
            assert "several matches of set 0" in found
    if private:
        assert sum("/matches/" in path for path in public) == len(sets)


@needs_sandbox
def test_a_review_gives_away_nothing_of_the_ladder_and_nothing_to_others(arena):
    authors = contest(arena)
    sets = stored_sets()
    with hurried("small.yaml") as server:
        server.post("/upload", content=Path("entries/ann.py").read_bytes(), headers=authors["ann"]).raise_for_status()
        review = server.post("/author/review", json={}, headers=authors["ann"]).json()
        starts = ["/", "/author/", "/author/review"]
        for folder in ("", "/author"):
            starts += [f"{folder}/matches/{match}.{end}" for match in review["matches"] for end in ("html", "json")]
        public, anns, bobs = (
            crawl(server, starts, headers | {"accept": "text/html"}) for headers in ({}, authors["ann"], authors["bob"])
        )
    assert review["matches"] and not {"bob", "cy"} & set(review["against"])
    assert not any(log.id in json.dumps(review) for one in sets for log in one)
    for match in review["matches"]:
        assert cards_in(anns[f"/author/matches/{match}.html"])
        assert not any(match in path + text for path, text in (public | bobs).items())
    assert "/author/review" not in public | bobs


def test_both_seats_of_a_team_in_a_plug_in_are_its_authors_and_no_others_are(arena):
    authors = contest(arena, game=highs())
    sets = stored_sets()
    with serving("small.yaml", "--ladder", "--no-play") as server:
        anns = everything(server, sets, authors["ann"])
    assert leaks(anns, sets, "ann") == {}
    log = next(log for log, _ in sets if "ann" in log.bots)
    for ending in ("html", "json"):
        assert cards_in(anns[f"/author/matches/{log.id}.{ending}"]) == known(log, "ann")


def test_the_results_folder_is_private_without_its_config(arena):
    shutil.copy(ROOT / "examples/pineapple/pineapple.py", ".")
    contest(arena, game="pineapple.py", seats=3, title="Spring <Cup>")
    Path("small.yaml").unlink()
    files = static_site(arena, "out")
    assert leaks(files, stored_sets()) == {}
    assert "· Spring &lt;Cup&gt;</title>" in files["/index.html"]


def test_a_site_that_is_written_again_as_private_keeps_no_old_replay(arena):
    contest(arena, private=False)
    assert leaks(static_site(arena, "small.yaml"), stored_sets())
    Path("small.yaml").write_text(
        Path("small.yaml").read_text().replace("private: false\n", "") + "private: true\ntitle: Cup\n"
    )
    assert leaks(static_site(arena, "small.yaml"), stored_sets()) == {}
    assert arena.json("run", "small.yaml")["run"]["played"] == 0


def test_later_rounds_of_a_replay_hide_the_same_cards(arena):
    authors = contest(arena, rounds=11)
    log = next(log for log, _ in stored_sets() if "ann" in log.bots)
    with serving("small.yaml", "--ladder", "--no-play") as server:
        for folder, name in (("", None), ("/author", "ann")):
            script = server.get(f"{folder}/matches/{log.id}-1.js", headers=authors["ann"]).text
            assert len(json.loads(re.fullmatch(r"arenaChunk\(1,(.*)\);\n", script)[1])["rounds"]) == 1
            assert cards_in(script) == known(log, name, only_round=10)
