from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import PATH, command_line, format_option, print_json, remark, say, show, workers_option
from arena.text import counted

if TYPE_CHECKING:
    from arena.tournament.run import Run

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Play on the Dask cluster that has this scheduler."
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Say what is missing, and estimate its time and disk. Store nothing."
)
minutes_option = click.option(
    "--minutes",
    type=float,
    metavar="N",
    help="Stop after about this long, with the leaderboard so far. The next run carries on.",
)


@click.command()
@click.argument("config_path", metavar="CONFIG", type=PATH)
@workers_option
@click.option("--out", type=PATH, metavar="DIR", help="The results folder, in place of the config's.")
@click.option("--seed", metavar="SEED", help="As the config's `seed`. Whoever can guess it knows every card.")
@scheduler_option
@dry_run_option
@minutes_option
@click.option("--redo-faults", is_flag=True, help="Play the sets that had faults again.")
@click.option("--new-deals", is_flag=True, help="Play every set again on new deals. The old results are kept.")
@format_option("table", "json")
def run(
    config_path: Path,
    workers: int | None,
    out: Path | None,
    seed: str | None,
    scheduler: str | None,
    dry_run: bool,
    minutes: float | None,
    redo_faults: bool,
    new_deals: bool,
    form: str,
) -> None:
    """Play a tournament's missing matches, and show the standings."""
    begun = False
    try:
        from arena.config.config_file import read_config
        from arena.reports import dry_run as dry_run_view
        from arena.reports.output.terminal import ProgressReporter
        from arena.tournament.dry_run import estimate
        from arena.tournament.planning import elsewhere
        from arena.tournament.run import PLAYING, Flags, run_tournament

        config, flags = read_config(config_path), Flags(workers, scheduler, redo_faults, new_deals, minutes)
        config = elsewhere(config, out).with_seed(seed)
        if dry_run:
            with ProgressReporter() as reporter:
                cost = estimate(config, reporter, flags)
            show(form, dry_run_view.document(cost), dry_run_view.lines(cost))
            return
        with ProgressReporter() as reporter:
            try:
                result = run_tournament(config, reporter, flags)
            finally:
                begun = reporter.task.startswith(PLAYING)
        show_run(result, config.out, out or config_path, form)
    except KeyboardInterrupt:
        if not dry_run:
            again = ["--out", str(out)] if out else []
            if seed is not None:
                again += ["--seed", seed]
            if scheduler:
                again += ["--scheduler", scheduler]
            if redo_faults:
                again.append("--redo-faults")
            if new_deals and not begun:  # a second new secret would start again
                again.append("--new-deals")
            remark(f"\nStopped. The finished sets are kept. To go on: {command_line('run', config_path, *again)}")
        raise


def show_run(result: "Run", folder: Path, target: Path, form: str) -> None:
    from arena.reports import leaderboard
    from arena.reports.dry_run import duration
    from arena.reports.feedback import is_program
    from arena.results import store

    standings, _, played, reused, earlier, pace = result
    more = standings.settlement.narrowing if standings.settlement else None
    seconds = more.sets * pace if more and pace else None
    page = leaderboard.keep(standings, folder)
    if form == "json":
        kept = {"earlier": str(earlier)} if earlier else {}
        ran = {"played": played, "reused": reused} | ({"narrowing_seconds": round(seconds)} if seconds else {})
        print_json(leaderboard.document(standings) | {"run": ran} | kept)
        return
    leaderboard.show(standings)
    say(f"\nPlayed {counted(played, 'match', 'matches')} and reused {reused:,}.\nThe leaderboard is kept in {page}")
    if earlier:
        say(f"The results on the old deals are kept in {earlier}")
    if standings.sets_played < standings.sets_planned:
        say("The time was up. Run it again to go on.")
    if more and seconds:
        say(f"At this run's pace, {counted(more.sets, 'more set')} would take about {duration(seconds)}.")
    if any(row.faults for row in standings.rows):
        say(f"Next, to see the faults: {command_line('matches', target, '--faults')}")
        with store.reading(folder) as results:  # pdb stops only Python
            if not any(is_program(results, standings, row.name) for row in standings.rows if row.faults):
                say(f"To stop in a debugger at the first: {command_line('debug', target)}")
    else:
        say(f"Next, to watch a round: {command_line('replay', target, '--round', 0)}")
