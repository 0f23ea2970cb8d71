"""The review that an author asks a ladder for."""

import contextlib
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from arena.ladder.versions import Versions
from tests.support.hurry import hurried
from tests.support.machine import needs_sandbox
from tests.support.runs import wait_until
from tests.support.tables import ROOT, bot_source
from tests.support.teams import highs
from tests.support.web import Author, ladder

FOLDER = bot_source("return obs.legal[0]").encode()
HOLDEM = {"game": "holdem", "bots": ["entries", "bots/holdem/tight.py"], "rounds": 20, "sets": 1}


def on_a_ladder(test):
    return needs_sandbox(pytest.mark.slow(test))


@contextlib.contextmanager
def entered(config, tokens, source=FOLDER, **limits):
    """Gives both authors. The first has sent `source`."""
    with hurried(config, **limits) as server:
        ann, bob = (Author(server, token) for token in tokens.values())
        if source:
            ann.upload(source).raise_for_status()
        yield ann, bob


def page_of(author):
    return author.server.get("/author/", headers=author.headers | {"accept": "text/html"}).text


def at_the_prompt(file, flags):
    """What `arena debug` prints."""
    command = [sys.executable, "-m", "arena", "debug", file, *flags]
    return subprocess.run(command, input="continue\n", capture_output=True, text=True, check=True).stdout


def query(statement, path="out/versions.db"):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


@on_a_ladder
def test_a_review_names_the_leak_leads_to_its_rounds_and_outlives_the_server(arena):
    config, tokens = ladder(arena, **HOLDEM)
    with entered(config, tokens, seconds=3) as (ann, _):
        assert ann.get("review").status_code == 404
        review = ann.post("review").json()
    assert (review["version"], review["against"]) == (1, ["tight"]) and "folds" in review["findings"][0]["text"]
    with entered(config, tokens, None) as (ann, bob):
        assert ann.get("review").json() == review and bob.get("review").status_code == 404
        page = page_of(ann)
        linked = set(re.findall(r'href="matches/(\w+)\.html\?author=ann#round=', page))
        assert linked == set(review["matches"]) == {match for (match,) in query("SELECT id FROM review_matches")}
        for match in linked:
            assert ann.get(f"matches/{match}.html").is_success
            assert {bob.get(f"matches/{match}{end}").status_code for end in (".html", ".json", "-1.js")} == {404}
        _, _, file, *flags = re.sub("<.*?>", "", re.search("arena debug <a.*", page)[0]).split()
        Path(file).write_bytes(ann.get(f"matches/{file}").content)
    Path("bot.py").write_bytes(FOLDER)
    assert f"round {flags[flags.index('--round') + 1]}" in at_the_prompt(file, flags).lower()


@on_a_ladder
def test_a_review_replaces_the_last_keeps_the_trials_and_shares_their_limit(arena):
    with entered(*ladder(arena, **HOLDEM), kept_bytes=4_000) as (ann, bob):
        assert "Upload one first" in bob.post("review").json()["error"]
        assert bob.post("review", version=1).status_code == 404
        assert ann.post("review", against="Bö b").status_code == 400
        trials = [ann.post("trials", against="tight").json() for _ in range(3)]
        old, new = (ann.post("review", version=1).json() for _ in range(2))
        assert ann.post("review").status_code == ann.post("trials", against="tight").status_code == 429
        assert ann.get().json()["trials"] == trials[::-1] and ann.get("review").json() == new
        assert ann.get(f"matches/{old['matches'][0]}.html").status_code == 404
        assert set(re.findall(r"matches/(\w+)\.html\S*#", page_of(ann))) == set(new["matches"])
    assert 0 < query("SELECT sum(length(log)) FROM review_matches")[0][0] <= 4_000


@on_a_ladder
def test_an_author_reads_their_own_words_and_never_those_of_a_reference_bot(arena):
    def talker(word):
        return bot_source(f"print('{word}'); return obs.legal[1] if obs.round else int('{word}')")

    arena.write("talker.py", talker("hush"))
    arena.write("broken.py", "raise ValueError('hush')")
    config, tokens = ladder(arena, **HOLDEM | {"bots": ["entries", "talker.py", "broken.py"]})
    with entered(config, tokens, talker("my own").encode(), seconds=2) as (ann, _):
        review = ann.post("review").json()
        texts = [ann.get(f"matches/{match}{end}").text for match in review["matches"] for end in (".html", ".json")]
        assert review["against"] == ["talker"] and texts and all("my own" in text for text in texts)
        refusal = ann.post("trials", against="broken").text
        assert "broken does not load" in refusal
        texts += [ann.get(f"matches/{match}-1.js").text for match in review["matches"]]
        assert "hush" not in "".join([*texts, str(review), page_of(ann), refusal])
    assert "the reference bot broken does not load" in Path("out/ladder.log").read_text("utf-8")


@on_a_ladder
@pytest.mark.parametrize(
    "keys", [{"game": "gofish"}, {"game": "holdem", "seats": 6}, {"game": "holdem", "options": {"format": "freezeout"}}]
)
def test_with_no_reference_bot_it_plays_the_samples(arena, keys):
    with entered(*ladder(arena, **keys, bots=["entries"], rounds=10, sets=1), seconds=2) as (ann, bob):
        bob.upload(FOLDER).raise_for_status()
        review = ann.post("review").json()
        assert review["rounds"] and 'class="review"' in page_of(ann)
    assert set(review["against"]) <= {path.stem for path in (ROOT / "bots" / keys["game"]).glob("*.py")}


@on_a_ladder
def test_with_no_samples_either_it_is_refused(arena):
    with entered(*ladder(arena, game=highs(), bots=["entries"])) as (ann, _):
        answer = ann.post("review")
    assert answer.status_code == 409 and "A review needs a reference bot" in answer.json()["error"]


@on_a_ladder
def test_a_review_is_dropped_when_the_rules_change_or_it_cannot_be_read(arena):
    game = Path(highs())
    arena.write("plain.py", FOLDER.decode())
    config, tokens = ladder(arena, game=str(game), bots=["entries", "plain.py"], sets=1)
    with entered(config, tokens) as (ann, _):
        match = ann.post("review").json()["matches"][0]
        assert ann.get(f"matches/{match}.html").is_success
    game.write_text(game.read_text("utf-8") + "\nCHANGED = True\n", "utf-8")
    with entered(config, tokens, None) as (ann, _):
        assert ann.get("review").status_code == ann.get(f"matches/{match}.html").status_code == 404
        assert "Press Review" in page_of(ann) and ann.post("review").is_success
        query("UPDATE reviews SET review = substr(review, 2)")
        assert ann.get("review").status_code == 404 and "Press Review" in page_of(ann)


@on_a_ladder
def test_a_slow_bot_in_a_contest_of_long_matches_ends_in_time(arena):
    slow = bot_source("time.sleep(0.02); return obs.legal[0]", top="import time").encode()
    config, tokens = ladder(arena, **HOLDEM | {"rounds": 100_000})
    with entered(config, tokens, slow, seconds=3) as (ann, _), ThreadPoolExecutor() as pool:
        start, asked = time.monotonic(), pool.submit(ann.post, "review")
        wait_until(lambda: ann.get().json()["reviewing"] == 1)
        assert "Reviewing version 1" in page_of(ann) and ann.post("review").status_code == 409
        assert asked.result().json()["rounds"] > 10 and time.monotonic() - start < 20
        assert ann.get().json()["reviewing"] is None


@on_a_ladder
def test_a_bot_that_hangs_is_stopped(arena):
    arena.write("hangs.py", bot_source("time.sleep(999)", top="import time"))
    config, tokens = ladder(arena, **HOLDEM | {"bots": ["entries", "hangs.py"]}, limits={"move_seconds": 500})
    with entered(config, tokens, most_seconds=2) as (ann, _):
        for answer in (ann.post("review"), ann.post("trials", against="hangs")):
            assert answer.status_code == 422 and "stopped after 2 s" in answer.json()["error"]


def test_the_released_file_of_versions_opens_whole(tmp_path):
    path = shutil.copy(ROOT / "tests/fixtures/ladder-1/results/ladder/versions.db", tmp_path)
    before = {table: query(f"SELECT * FROM {table}", path) for table in ("versions", "trials")}
    assert query("PRAGMA user_version", path) == [(1,)] and all(before.values())
    Versions(tmp_path).recover()
    assert {table: query(f"SELECT * FROM {table}", path) for table in before} == before
    assert query("SELECT * FROM reviews", path) == query("SELECT * FROM review_matches", path) == []
