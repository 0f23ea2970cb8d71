from itertools import chain
from pathlib import Path

import click

from arena.cli.common import PATH, command_line, format_option, game_files_option, remark, trust_option
from arena.errors import InputError


@click.command()
@click.argument("target", type=PATH)
@click.argument("match_id", metavar="[MATCH]", required=False)
@click.option("--round", "only_round", type=int, metavar="N", help="Only this round, counted from 0.")
@click.option("--seat", type=int, metavar="N", help="Only what this seat knew, counted from 0.")
@game_files_option
@trust_option
@format_option("text", "json", "phh", "pokerstars")
def replay(
    target: Path,
    match_id: str | None,
    only_round: int | None,
    seat: int | None,
    game_files: tuple[Path, ...],
    trust: bool,
    form: str,
) -> None:
    """Replay a match, or export its log with --format json.

    TARGET is a config, a results folder or an exported log. MATCH is an id from `arena matches`, or the start
    of one; without it, the first match is shown, and --format pokerstars writes every match that counts.
    TARGET may also be a PHH file, and MATCH a hand's name in it. A seat log from a ladder is shown as text.
    """
    from arena.checks.seat_log import SeatLog, read_either
    from arena.cli.showing import print_histories, print_match, print_matches, print_seat_log, require_format
    from arena.referee.log import game_of
    from arena.results import store
    from arena.results.histories import read_histories
    from arena.results.targets import is_log, results_folder, trust_games

    trust_games([target], trust, game_files)
    if histories := read_histories(target):
        print_histories(histories, match_id, form, only_round, seat)
        return
    if is_log(target):
        found = read_either(target, match_id, game_files)
        if isinstance(found, SeatLog):
            print_seat_log(found, form, only_round, seat)
        else:
            print_match(found, form, only_round, seat)
        return
    with store.reading(results_folder(target)) as results:
        ids = iter([match_id]) if match_id else results.counted_matches()
        if (first := next(ids, None)) is None:
            raise InputError(f"no match has been played yet in {results.folder}")
        log = results.log(first)
        if (notation := require_format(game_of(log), log.options, form)) and notation.holds_many_matches:
            print_matches(notation, chain([log], map(results.log, ids)), only_round, seat)
            return
    print_match(log, form, only_round, seat)
    if not match_id and form == "text":
        remark(f"\nThat was the first match. To list the others: {command_line('matches', target)}")
