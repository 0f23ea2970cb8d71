"""Reviewing a bot's stored matches."""

from pathlib import Path

from arena.coach.document import Review
from arena.coach.material import met_by
from arena.coach.review import review
from arena.errors import InputError
from arena.results import store
from arena.results.targets import read_target
from arena.tournament.reporter import Reporter


def review_stored(name: str, path: Path, reporter: Reporter) -> tuple[Review, Path]:
    """Of the sets that count. It also gives their folder."""
    target = read_target(path)
    with store.reading(target.folder) as results:
        counted = target.counted(results)
        counted.plan.require_entrant(name)
        if not (sets := met_by(name, counted.sets())):
            raise InputError(f"{name} has not finished a set in {target.folder} yet")
        reporter.begin("Reviewing sets", len(sets))
        return review(name, sets, results.log, reporter.advance), target.folder
