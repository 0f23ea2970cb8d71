"""A class of 120 uploads, graded in a Go Fish gauntlet by one command."""

import csv
import tempfile
from pathlib import Path

from arena.config.samples import write_samples
from benchmarks.classroom import course_download, odd_uploads, slow_uploads
from benchmarks.harness import Report, timed

_CONFIG = """
game: Go Fish
bots: class.zip
against: [bots/gofish/random.py, bots/gofish/memory.py, bots/gofish/tracker.py]
"""


def main() -> None:
    report = Report()
    odd = [*odd_uploads(0), *slow_uploads(0)]
    download, fates = course_download(120, odd)
    with tempfile.TemporaryDirectory() as name:
        write_samples(folder := Path(name))
        (folder / "class.zip").write_bytes(download)
        (folder / "class.yaml").write_text(_CONFIG)
        seconds = timed("grade", folder / "class.yaml", "--out", folder / "feedback")
        with (folder / "feedback/grades.csv").open(encoding="utf-8-sig") as grades:
            rows = {row["name"].removeprefix("'"): row for row in csv.DictReader(grades)}
        folders = len(list(folder.glob("feedback/*/feedback.txt")))

    def as_expected(name: str, fate: str) -> bool:
        row = rows[name]
        return fate in (row["excluded"] or ("ranked" if row["faults"] == "0" else "faults"))

    report.note("Uploads that are odd or broken", str(len(odd)))
    report.check("Uploads with the expected row", sum(map(as_expected, fates, fates.values())), "d", least=120)
    report.check("Feedback folders", folders, "d", least=120, most=120)
    report.check("Seconds for arena grade", seconds, ".0f", most=300)
    report.finish()


if __name__ == "__main__":
    main()
