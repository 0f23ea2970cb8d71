"""Commands that play: run and match."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import (
    PATH,
    ROUNDS,
    chosen_isolation,
    command_line,
    format_option,
    no_config_options,
    print_json,
    remark,
    say,
    workers_option,
)
from arena.text import counted

if TYPE_CHECKING:
    from arena.sandbox.isolation import Isolation


@click.command()
@click.argument("config_path", metavar="CONFIG", type=PATH)
@workers_option
@click.option("--out", type=PATH, metavar="DIR", help="The results folder, in place of the config's.")
@click.option("--redo-faults", is_flag=True, help="Play again the sets that had faults.")
@click.option("--new-deals", is_flag=True, help="Draw a new secret, and so play every set afresh.")
@format_option("table", "json")
def run(
    config_path: Path, workers: int | None, out: Path | None, redo_faults: bool, new_deals: bool, form: str
) -> None:
    """Play what a tournament still lacks, and show its leaderboard."""
    begun = False
    try:
        from arena.files import write_text
        from arena.tournament.config import read_config
        from arena.tournament.run import PLAYING, run_tournament
        from arena.views import leaderboard
        from arena.views.terminal import ProgressReporter

        config = read_config(config_path)
        config = config._replace(out=out or config.out)
        with ProgressReporter() as reporter:
            try:
                standings, played, reused = run_tournament(config, reporter, workers, redo_faults, new_deals)
            finally:
                begun = reporter.task == PLAYING
        page = config.out / "leaderboard.md"
        write_text(page, leaderboard.as_markdown(standings))
    except KeyboardInterrupt:
        flags = ["--out", out] * bool(out) + ["--redo-faults"] * redo_faults
        flags += ["--new-deals"] * (new_deals and not begun)  # a second new secret would discard what was played
        remark(f"\nStopped. The finished sets are kept. To go on: {command_line('run', config_path, *flags)}")
        raise

    if form == "json":
        print_json(leaderboard.document(standings) | {"run": {"played": played, "reused": reused}})
        return
    leaderboard.show(standings)
    say(f"\nPlayed {counted(played, 'match', 'matches')} and reused {reused:,}. The leaderboard is kept in {page}")
    target = out or config_path
    if any(row.faults for row in standings.rows):
        say(f"Next, to see the faults: {command_line('matches', target, '--faults')}")
    else:
        say(f"Next, to watch a round: {command_line('replay', target, '--round', 0)}")


@click.command()
@click.argument("bots", metavar="BOT BOT...", type=PATH, nargs=-1, required=True)
@click.option("--rounds", type=ROUNDS, metavar="N", help="Default: 1 in Go Fish, 10 in Hold'em.")
@no_config_options
@format_option("text", "json", "phh")
def match(
    bots: tuple[Path, ...],
    rounds: int | None,
    game_name: str | None,
    assignments: tuple[str, ...],
    seed: str | None,
    isolation: "Isolation | None",
    form: str,
) -> None:
    """Play one match, with seats in the order given. No config is needed."""
    from arena.cli.showing import print_match, require_format
    from arena.referee.host import Host
    from arena.referee.seeds import new_secret
    from arena.tournament.config import plain_seed
    from arena.tournament.lineup import read_lineup, single_match, terms_for

    lineup = read_lineup(bots)
    chosen_seed = new_secret().hex() if seed is None else seed
    with Host(chosen_isolation(isolation)) as host:
        terms = terms_for(host, lineup, game_name, assignments, rounds, usual_rounds=1)
        require_format(terms.game, form)
        log = single_match(host, lineup, terms, plain_seed(chosen_seed))
    print_match(log, form)
    if seed is None and form == "text":
        remark(f"\nTo play these deals again, add: --seed {chosen_seed}")
