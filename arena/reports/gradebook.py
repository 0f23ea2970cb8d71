"""A class's grades: whose each entrant is, and a file for the course site to import."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from arena.config.config_file import Config
from arena.config.course.collections import roster_of, typed_in
from arena.config.course.roster import Roster, Student
from arena.config.entrants import find_bots
from arena.config.points import Points
from arena.errors import InputError
from arena.reports.grades import plain, win_shares
from arena.reports.output.escaping import csv_cell
from arena.text import counted, listed, one_line
from arena.tournament.results.standings import Standings

GRADEBOOK = "gradebook.csv"


class _Column(NamedTuple):
    title: str
    points: Points
    is_new: bool


def _column_for(config: Config, roster: Roster) -> _Column:
    """An existing assignment is filled only if `title` names it. A worksheet is for one assignment anyway."""
    wanted = config.title or config.path.stem
    if roster.site == "Moodle worksheet":
        found = list(roster.assignments)
    else:
        names = {title: (title.casefold(), re.sub(r" \(\d+\)$", "", title).casefold()) for title in roster.assignments}
        found = [title for title in names if config.title.casefold() in names[title]]
    if len(found) > 1:
        raise InputError(f"{config.places['title']}: that title fits {listed(found)}; write one of them in full")
    most = roster.assignments[found[0]] if found else None
    points = config.points or Points([(0, 0), (1, most or 100)])
    if roster.site == "Moodle worksheet" and most and points.most > most:
        raise InputError(
            f"{config.places['points']}: points go up to {points.most:g}, but Moodle takes {most:g} at most"
        )
    return _Column(found[0] if found else wanted, points, not found)


class Account(NamedTuple):
    """What the teacher should look at before importing."""

    late: list[str]
    unmatched: dict[str, str]  # by entrant
    only_text: list[str]
    nothing: list[str]

    def lines(self) -> Iterator[str]:
        groups = {
            "Late, with no points taken off": self.late,
            "Not matched, so enter these by hand or rename them": [
                f"{name} {why}" for name, why in self.unmatched.items()
            ],
            "Handed in only text, and left blank": self.only_text,
            f"Handed in nothing{' that was matched' if self.unmatched else ''}, and left blank": self.nothing,
        }
        for title, names in groups.items():
            if names:
                yield f"{title} ({len(names):,}):"
                yield from (one_line(f"  {name}") for name in names)


class Gradebook:
    def __init__(self, config: Config) -> None:
        self._roster, self._path = roster_of(config), config.roster
        self._column, self._typed = _column_for(config, self._roster), typed_in(config)
        references = {one.name for one in find_bots(config, config.against)}
        self.owners = {one.name: one.owners for one in find_bots(config, config.bots) if one.name not in references}

    @property
    def points(self) -> Points:
        return self._column.points

    @property
    def most(self) -> float | None:
        """The assignment's maximum, if the roster has it."""
        return self._roster.assignments.get(self._column.title)

    def mismatch(self) -> str:
        matched = sum(bool(own.students) for own in self.owners.values())
        if not 0 < matched < len(self.owners) / 2:
            return ""
        return (
            f"only {matched:,} of {len(self.owners):,} uploads match a student in {self._path}; is it another course's?"
        )

    def as_csv(self, standings: Standings) -> str:
        """Other assignments and feedback are left out, so that an import cannot change them."""
        roster, column, scores = self._roster, self._column, self._scores(standings)
        rows: list[list[object]] = [[*roster.header, column.title]]
        if roster.site == "Canvas":
            most = roster.assignments.get(column.title) or column.points.most
            rows.append(["    Points Possible", *[""] * (len(roster.header) - 1), plain(most)])
        rows += [[*one.cells, scores.get(one, "")] for one in roster.students]
        text = io.StringIO()
        csv.writer(text).writerows([cell if cell == "-" else csv_cell(cell) for cell in row] for row in rows)
        return text.getvalue()

    def account(self, standings: Standings) -> Account:
        known = {*self._scores(standings), *(one for own in self.owners.values() for one in own.perhaps)}
        blank = [one for one in self._roster.students if one.is_real and one not in known]
        return Account(
            sorted(name for name, own in self.owners.items() if own.late),
            {name: own.doubt for name, own in sorted(self.owners.items()) if own.doubt},
            [one.label for one in blank if one in self._typed],
            [one.label for one in blank if one not in self._typed],
        )

    def summary(self, standings: Standings) -> str:
        title = one_line(self._column.title)
        students = {one for one in self._roster.students if one.is_real}
        graded = f"It grades {len(students & self._scores(standings).keys()):,} of {counted(len(students), 'student')}"
        if self._roster.site == "Canvas" and self._column.is_new:
            return f"{graded}, as a new assignment '{title}'. To fill an existing one, give its name as `title`."
        top, most = self._column.points.most, self._roster.assignments.get(self._column.title)
        scale = f" That is out of {most:g}, but `points` goes up to {top:g}." if most and most != top else ""
        return f"{graded}, under '{title}'.{scale}"

    def _scores(self, standings: Standings) -> dict[Student, float]:
        points = {name: plain(self._column.points.of(share)) for name, share in win_shares(standings).items()}
        return {one: points[name] for name, own in self.owners.items() if name in points for one in own.students}
