"""The verify command."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import PATH, format_option, game_files_option, print_json, remark, say
from arena.errors import ArenaError
from arena.text import counted, one_line

if TYPE_CHECKING:
    from arena.tournament.results.verify import Checked


@click.command()
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@game_files_option
@format_option("text", "json")
def verify(paths: tuple[Path, ...], game_files: tuple[Path, ...], form: str) -> None:
    """Replay results through the rules, and check each one.

    A PATH is a config, a results folder, an exported log, or .phh and .phhs files or a folder of them. The exit status
    is 1 if a result is wrong, and 2 if a PATH cannot be read; the others are still checked.
    """
    from arena.tournament.results.histories import history_files

    checked, unreadable = 0, False
    mismatches: list[dict[str, str]] = []
    unsupported: list[dict[str, str]] = []
    for path in (one for given in paths for one in history_files(given) or [given]):
        try:
            for check in _checks(path, game_files):
                checked += check.supported
                if check.reason:
                    (mismatches if check.supported else unsupported).append({"id": check.id, "reason": check.reason})
        except ArenaError as error:
            remark(f"Error: {error}")
            unreadable = True

    if form == "json":
        print_json({"checked": checked, "mismatches": mismatches, "unsupported": unsupported})
    elif checked or unsupported or not unreadable:
        for entry in (*mismatches, *unsupported):
            say(one_line(f"{entry['id']}: {entry['reason']}"))
        skipped = f" Not checked, being unsupported: {len(unsupported):,}." if unsupported else ""
        say(f"Checked {checked:,}: {counted(len(mismatches), 'mismatch', 'mismatches')}.{skipped}")
    click.get_current_context().exit(2 if unreadable else 1 if mismatches else 0)


def _checks(path: Path, game_files: tuple[Path, ...]) -> "Iterator[Checked]":
    from arena.referee.replay import mismatch_in
    from arena.tournament.results import store
    from arena.tournament.results.histories import read_histories
    from arena.tournament.results.targets import is_log, read_log, results_folder
    from arena.tournament.results.verify import Checked, verify_histories, verify_store

    if recorded := read_histories(path):
        yield from verify_histories(recorded)
    elif is_log(path):
        log = read_log(path, game_files)
        yield Checked(log.id, mismatch_in(log))
    else:
        with store.reading(results_folder(path)) as results:
            yield from verify_store(results)
