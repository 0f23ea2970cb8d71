"""Files as they really arrive."""

import csv
import io
import zipfile
from pathlib import Path

import pytest

from arena.tournament.config import read_config
from arena.tournament.entrants import read_entrants
from benchmarks.classroom import course_download, odd_uploads, zipped
from tests.support.machine import needs_sandbox
from tests.support.tables import bot_source

BOT = bot_source().encode()
HELPED = bot_source(top="import base, lib.tools").encode()


def found(arena, data):
    Path("all.zip").write_bytes(data)
    entrants = read_entrants(read_config(arena.config(bots="all.zip")))
    return list(entrants.bots), {one.name: one.reason for one in entrants.excluded}


@needs_sandbox
def test_every_upload_of_a_class_is_accounted_for(arena):
    download, fates = course_download(27, odd_uploads(0))
    Path("class.zip").write_bytes(download)
    config = arena.config(bots="class.zip", against="bots/gofish/random.py", rounds=2)
    assert (
        "27 entrants: 15 ranked (3 with faults), and 12 excluded." in arena("grade", config, "--out", "grades").stdout
    )

    data = Path("grades/grades.csv").read_bytes()
    assert data == arena("leaderboard", config, "--format", "csv").stdout_bytes
    assert data.startswith(b"\xef\xbb\xbf")
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}
    assert rows.pop("random")["reference"] == "yes"
    rows["=sum"] = rows.pop("'=sum")
    assert rows.keys() == fates.keys()
    for name, row in rows.items():
        assert fates[name] in (row["excluded"] or ("ranked" if row["faults"] == "0" else "faults")), name
        feedback = " ".join(Path("grades", name, "feedback.txt").read_text("utf-8-sig").split())
        assert row["excluded"] in feedback
    assert not Path("grades/random").exists()
    assert not list(Path.cwd().parent.rglob("evil.py"))


@pytest.mark.parametrize(
    ("files", "bots", "excluded"),
    [
        ({"mine.py": BOT}, ["all"], []),
        ({"wrap/bot.py": HELPED, "wrap/base.py": BOT, "wrap/lib/tools.py": BOT, "wrap/test_bot.py": BOT}, ["all"], []),
        ({"mine.py": BOT, "helper.py": b"", "data/table.csv": b""}, ["all"], []),
        ({"ann/bot.py": BOT, "report.pdf": b""}, ["all"], []),
        ({"ann.py": BOT, "bob.py": BOT, "README.md": b""}, ["ann", "bob"], []),
        ({"ann.py": BOT, "bot.py": BOT}, ["ann", "bot"], []),
        ({"ann/bot.py": BOT, "bob/bot.py": b"broken("}, ["ann", "bob"], []),
        ({"ann/bot.py": BOT, "bob/.DS_Store": b"", "cy.pyc": b""}, ["ann"], ["bob", "cy.pyc"]),
        ({"ann.zip": zipped({"a.py": BOT, "b.py": BOT}), "bob.zip": zipped({"bot.py": BOT})}, ["ann", "bob"], []),
        ({"ann.py": BOT, "ann/bot.py": BOT, "bob.py": BOT}, ["bob"], ["ann"]),
        ({"ann.py": BOT, "../bob.py": BOT}, [], ["all"]),
    ],
)
def test_a_listed_zip_is_a_collection_unless_it_holds_one_bot(arena, files, bots, excluded):
    names, reasons = found(arena, zipped(files))
    assert (names, list(reasons)) == (bots, excluded)


def test_a_zip_in_a_collection_is_always_one_bot(arena):
    Path("bots/gofish/pair.zip").write_bytes(zipped({"a.py": BOT, "b.py": BOT}))
    (excluded,) = arena.json("run", arena.config(isolation="none"))["excluded"]
    assert excluded == {
        "name": "pair",
        "reason": "a.py and b.py each define a Player subclass; name the bot's file bot.py",
    }


def test_names_in_utf8_that_a_zip_does_not_declare_are_read_rightly(arena):
    data = zipped({"ZoXXX.py": BOT, "bob.py": BOT}).replace(b"ZoXXX", "Zoe\u0308".encode())
    assert found(arena, data) == (["Zoë", "bob"], {})


def test_a_zip_with_a_huge_list_of_files_is_refused_before_the_list_is_read(arena, monkeypatch):
    data = zipped({f"{number}/{'x' * 900}": b"" for number in range(18_000)})
    monkeypatch.delattr(zipfile, "ZipInfo")
    assert found(arena, data) == ([], {"all": "it has more than 50,000 files"})
