from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import PATH, format_option, print_json, remark, say, trust_option, workers_option
from arena.errors import InputError
from arena.text import counted, one_line

if TYPE_CHECKING:
    from arena.config.config_file import Config


@click.command()
@click.argument("target", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="The folder to write.")
@workers_option
@trust_option
@format_option("text", "json")
def grade(target: Path, out: Path, workers: int | None, trust: bool, form: str) -> None:
    """Write a spreadsheet of grades, and feedback for each author.

    TARGET is a config, whose missing matches are played first, or a results folder. If the config has a `roster`,
    a gradebook is written too, for the course site to import.
    """
    from arena.config.course.collections import submitters
    from arena.reports import leaderboard
    from arena.reports.feedback import GRADES, feedback_files
    from arena.reports.gradebook import GRADEBOOK, Gradebook
    from arena.reports.grades import more_columns
    from arena.reports.output.folder import require_room, write_folder
    from arena.reports.output.terminal import ProgressReporter
    from arena.tournament.results import store
    from arena.tournament.results.targets import read_target, trust_games
    from arena.tournament.running.run import Flags, run_tournament

    trust_games([target], trust)
    source = read_target(target, to_play=True)
    config = source.config
    _require_roster_outside(config, out)
    book = Gradebook(config) if config and config.roster else None
    owners = book.owners if book else submitters(config) if config else {}
    points = config.points if config else None
    written = require_room(out, [GRADES, GRADEBOOK] if book else [GRADES])
    if config is None and GRADEBOOK in written:
        raise InputError(
            f"a results folder holds no roster, so {out / GRADEBOOK} would be lost; "
            "grade the config instead, or choose another --out"
        )
    with ProgressReporter() as reporter:
        if book and (warning := book.mismatch()):
            reporter.warn(warning)
        if config:
            played = run_tournament(config._replace(has_strangers=True), reporter, Flags(workers))
            leaderboard.keep(played.standings, source.folder)
        with store.reading(source.folder) as results:
            standings, sets = source.read(results)
            ranked, excluded = [row for row in standings.rows if not row.reference], standings.plan.excluded
            if standings.sets_played < standings.sets_planned:
                reporter.warn(f"only {standings.sets_played:,} of {standings.sets_planned:,} sets have been played")
            reporter.begin("Writing feedback", len(ranked) + len(excluded))
            files = feedback_files(results, standings, sets, book.points if book else points, reporter.advance)
    more = more_columns(standings, owners, points)
    files[GRADES] = leaderboard.as_csv(standings, more=more).encode("utf-8-sig")
    if book:
        files[GRADEBOOK] = book.as_csv(standings).encode("utf-8-sig")
    write_folder(out, files)

    if form == "json":
        of_book = {"gradebook": str(out / GRADEBOOK), **book.account(standings)._asdict()} if book else {}
        print_json(leaderboard.document(standings) | {"grades": str(out / GRADES)} | of_book)
        return
    troubled = sum(row.faults > 0 for row in ranked)
    uploads = counted(len(ranked) + len(excluded), "entrant")
    say(f"{uploads}: {len(ranked):,} ranked ({troubled:,} with faults), and {len(excluded):,} excluded.")
    for one in excluded:
        say(one_line(f"  {one.name}: {one.reason}"))
    for names in standings.identical:
        say(one_line("Identical files: " + ("; " if "," in "".join(names) else ", ").join(names)))
    for line in book.account(standings).lines() if book else ():
        say(line)
    say(f"\nThe grades are in {out / GRADES}, and each author has a folder beside it.")
    if book:
        say(f"{out / GRADEBOOK} is for the course site. {book.summary(standings)}")
    if config is None:
        remark("A results folder holds no `roster` or `points`. To use those, grade its config.")


def _require_roster_outside(config: "Config | None", out: Path) -> None:
    """Any file that was written there once is replaced or removed the next time."""
    from arena.reports.output.folder import require_room

    if (
        config
        and config.roster
        and config.roster.resolve() in {(out / path).resolve() for path in require_room(out, [])}
    ):
        raise InputError(f"{config.roster} is the roster, and would be replaced; move it, or choose another --out")
