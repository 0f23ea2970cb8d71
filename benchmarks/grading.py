"""Classes of 120, graded in a Go Fish gauntlet by one command: a plain zip, and then each course site's download."""

import argparse
import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from arena.config.samples import write_samples
from benchmarks.classroom import course_download, odd_uploads, slow_uploads
from benchmarks.course_sites import SITES, Pupil, Work, fate_of, pupils, read_csv, unaccounted
from benchmarks.harness import Report, timed, unpack

_CONFIG = """
game: Go Fish
against: [bots/gofish/random.py, bots/gofish/memory.py, bots/gofish/tracker.py]
"""
_WITH_A_ROSTER = """
roster: roster.csv
points: {0.3: 0, 0.6: 10}
"""
_SIZE = 120


@contextlib.contextmanager
def _with_samples() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        write_samples(Path(name))
        yield Path(name)


def _grade(folder: Path, download: str, more: str = "", source: Path | None = None) -> float:
    (folder / "class.yaml").write_text(f"{_CONFIG}bots: {download}{more}")
    return timed("grade", folder / "class.yaml", "--out", folder / "feedback", source=source)


def plain_zip(report: Report, revision: str | None) -> float:
    odd = [*odd_uploads(0), *slow_uploads(0)]
    download, fates = course_download(_SIZE, odd)
    with _with_samples() as folder:
        (folder / "class.zip").write_bytes(download)
        seconds = _grade(folder, "class.zip")
        rows = {row["name"].removeprefix("'"): row for row in read_csv(folder / "feedback/grades.csv")}
        folders = len(list(folder.glob("feedback/*/feedback.txt")))

    as_expected = sum(fate in fate_of(rows[name]) for name, fate in fates.items())
    report.note("Uploads that are odd or broken", str(len(odd)))
    report.check("Uploads with the expected row", as_expected, "d", least=_SIZE)
    report.check("Feedback folders", folders, "d", least=_SIZE, most=_SIZE)
    report.check("Seconds for arena grade", seconds, ".0f", most=300)
    if revision:
        with _with_samples() as folder, tempfile.TemporaryDirectory() as source:
            (folder / "class.zip").write_bytes(download)
            before = _grade(folder, "class.zip", "\nsame_deals: true", unpack(revision, source))
        report.check(f"Time, as a ratio to that of {revision} ({before:.0f} s)", seconds / before, ".2f", most=1)
    return seconds


def odd_class() -> list[Pupil]:
    """A quarter of it is odd. It has the plain zip's slow uploads among those, so that the times can be compared."""
    slow = slow_uploads(0)
    first = _SIZE // 4 - len(slow)
    class_ = pupils(_SIZE, first)
    for place, upload in enumerate(slow, first):
        files = {name.format("bot"): content for name, content in upload.files.items()}
        class_[place] = class_[place]._replace(work=Work(files, upload.fate))
    return class_


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", choices=SITES, action="append", help="by default, all four")
    parser.add_argument("commit", nargs="?", help="also time the plain zip at this commit")
    given, report = parser.parse_args(), Report()
    sites, plain, class_ = given.site or SITES, plain_zip(report, given.commit), odd_class()
    for site in sites:
        with _with_samples() as folder:
            seconds = _grade(folder, SITES[site](folder, class_), _WITH_A_ROSTER)
            report.check(
                f"{site}: students not accounted for", len(unaccounted(folder / "feedback", class_)), "d", most=0
            )
            report.check(f"{site}: time, as a ratio to the plain zip's", seconds / plain, ".2f", most=1)
    report.finish()


if __name__ == "__main__":
    main()
