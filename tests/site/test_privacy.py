"""Which sites are private when nobody has said, or has said so late."""

import shutil
from pathlib import Path

import pytest

from arena.site.tournament import read_tournaments
from tests.support.machine import needs_sandbox
from tests.support.private import TELLTALE, cards_in, contest, crawl, known, stored_sets
from tests.support.tables import ROOT
from tests.support.web import serving

QUICK = {"bots": ["bots/gofish/random.py", "bots/gofish/greedy.py"], "rounds": 1, "seed": None, "isolation": "none"}


def is_private(target):
    (tournament,) = read_tournaments([Path(target)])
    assert tournament.snapshot.private == tournament.private
    return tournament.private


def test_site_heeds_a_line_that_was_added_after_the_run_and_says_what_it_wrote(arena):
    arena("run", arena.config(**QUICK))
    assert "are public: they show every card" in arena("site", "out", "--out", "site").stdout
    replays = len(list(Path("site/matches").glob("*.html")))
    arena.config(**QUICK, private=True)
    assert "are private" in arena("site", "out", "--out", "site").stdout
    assert (replays, len(list(Path("site/matches").glob("*.html")))) == (2, 1)


def test_a_folder_finds_its_config_when_both_are_moved_and_remembers_when_it_is_alone(arena):
    arena("run", arena.config(**QUICK))
    Path("moved").mkdir()
    for name in ("out", arena.config(**QUICK, private=True)):
        shutil.move(name, "moved")
    assert is_private("moved/out")
    arena("run", arena.config(**QUICK, private=True))
    assert is_private(shutil.copytree("out", "far/away"))


def test_only_private_false_opens_a_folder_that_was_private(arena):
    arena("run", arena.config(**QUICK, private=True))
    arena("run", arena.config(**QUICK), "--new-deals")
    assert all(map(is_private, ["small.yaml", "out", "out/earlier-1"]))
    arena.config(**QUICK, private=False)
    assert not any(map(is_private, ["small.yaml", "out", "out/earlier-1"]))


def test_a_config_that_cannot_be_read_publishes_nothing(arena):
    arena("run", arena.config(**QUICK))
    arena.config(**QUICK, privat=True)
    assert "may be private" in arena.error("site", "out", "--out", "site")
    assert not Path("site").exists()


def test_a_ladders_folder_and_its_final_are_private_until_the_config_says_false(arena):
    arena.write("entries/ann.py", TELLTALE.format(fault_in=None))
    keys = QUICK | {"bots": ["entries", *QUICK["bots"]]}
    arena("run", config := arena.config(**keys))
    arena("token", "issue", "bob", config)
    arena("final", config, "--out", "final", "--sets", 1)
    assert all(map(is_private, [config, "out", "final", shutil.copytree("final", "far/away")]))
    assert read_tournaments([config])[0].final.private
    arena.config(**keys, private=False)
    assert not any(map(is_private, [config, "out", "final"]))
    assert not read_tournaments([config])[0].final.private


def test_a_released_ladder_is_private_and_so_are_its_copies(arena):
    shutil.copytree(ROOT / "tests/fixtures/format-2", "old")
    assert is_private("old/results/gofish")
    arena("run", "old/gofish.yaml", "--new-deals")
    arena("run", "old/gofish.yaml", "--out", "rehearsal")
    assert is_private("old/results/gofish/earlier-1") and is_private("rehearsal")


def test_a_config_that_has_moved_on_does_not_open_its_old_folder(arena):
    arena("run", arena.config(**QUICK, private=True))
    arena.config(**QUICK, private=False, out="next")
    assert is_private("out")


@needs_sandbox
@pytest.mark.slow
def test_a_ladder_with_no_such_line_shows_a_visitor_no_folded_hand(arena):
    contest(arena, private=None)
    Path("out/tokens.db").unlink()  # so that only the flag makes it a ladder
    with serving("small.yaml", "--ladder", "--no-play") as server:
        pages = crawl(server, ["/"], {})
    assert not any(Path("out", name).stat().st_mode & 0o077 for name in ("results.db", "versions.db", "uploads"))
    logs = [log for one in stored_sets() for log in one]
    shown = [(log, text) for log in logs for path, text in pages.items() if log.id in path]
    assert shown and len({log.id for log, _ in shown}) == len(logs) // 2
    assert all(cards_in(text) <= known(log, "a visitor") for log, text in shown)
    assert "Others see only what a spectator would see" in pages["/start"]
