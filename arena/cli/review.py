from pathlib import Path

import click

from arena.cli.common import (
    PATH,
    Amount,
    adapter_option,
    command_line,
    config_option,
    format_option,
    no_config_options,
    remark,
    seat_factory,
    show,
    trust_option,
    workers_option,
)
from arena.errors import InputError
from arena.limits import Isolation

_FOR_PLAY = "against rounds minutes seats out workers game_name assignments seed isolation config_path adapter"


@click.command()
@click.argument("bot")
@click.argument("target", type=PATH, required=False)
@click.option("--against", type=PATH, multiple=True, metavar="BOT", help="An opponent. Default: the game's samples.")
@click.option(
    "--rounds",
    type=click.IntRange(1, 10_000_000),
    metavar="N",
    help="About how many rounds to play in all. Default: 40,000 in poker and 4,000 in other games, within a minute.",
)
@click.option("--minutes", type=Amount(0, 100_000, min_open=True), metavar="N", help="Start no set after this long.")
@click.option("--seats", type=click.IntRange(1), metavar="N", help="Default: the config's, or the fewest.")
@click.option("--out", type=PATH, metavar="DIR", help="Where to keep the matches. Default: reviews/NAME.")
@workers_option
@no_config_options
@config_option
@adapter_option
@trust_option
@format_option("text", "json")
@click.pass_context
def review(
    context: click.Context,
    bot: str,
    target: Path | None,
    against: tuple[Path, ...],
    rounds: int | None,
    minutes: float | None,
    seats: int | None,
    out: Path | None,
    workers: int | None,
    game_name: str | None,
    assignments: tuple[str, ...],
    seed: str | None,
    isolation: Isolation | None,
    config_path: Path | None,
    adapter: Path | None,
    trust: bool,
    form: str,
) -> None:
    """Find out why a bot loses.

    Given a bot's file, it plays new rounds. Given a bot's name and a TARGET, which is a config or a results folder,
    it reads the matches that count.
    """
    from arena.coach.stored import review_stored
    from arena.reports import review as view
    from arena.reports.output.terminal import ProgressReporter
    from arena.results.targets import is_bot, trust_games

    own_file = None
    more: dict[str, object] = {}
    if target:
        if is_bot(target):
            raise click.UsageError(f"{target} is a bot; to play against it, write --against {target}")
        if used := [
            one.opts[-1] for one in context.command.params if one.name in _FOR_PLAY.split() and context.params[one.name]
        ]:
            raise click.UsageError(f"{used[0]} is for a bot that plays new rounds; with a TARGET, nothing is played")
        trust_games([target], trust)
    else:
        from arena.coach.sparring import Sparring
        from arena.config.setting import Setting

        setting, path = Setting.of(config_path, adapter, isolation), Path(bot)
        if not (config_path or path.exists() or path.suffix):
            raise InputError(f"{bot} does not exist. For a bot in a tournament, add its config or its results folder")
        named = [setting.bot(one) for one in (path, *against)]
        with seat_factory(setting.isolation, setting.preload) as factory:
            sparring = Sparring.of(
                setting,
                factory,
                named,
                game_name=game_name,
                given=assignments,
                seats=seats,
                rounds=rounds,
                minutes=minutes,
                seed=seed,
            )
        bot, target, more["seed"] = sparring.name, out or sparring.usual_folder(path), sparring.seed
        own_file = path if path.exists() else None
        try:
            with ProgressReporter() as reporter:
                in_time = sparring.play(target, workers, reporter)
        except KeyboardInterrupt:
            remark(f"Stopped. To review what was played: {command_line('review', bot, target)}")
            raise
        if not in_time:
            remark("The time was up before all the rounds were played. --minutes gives it more.")
    with ProgressReporter() as reporter:
        found, folder = review_stored(bot, target, reporter)

    ending = ["", f"To see any of these rounds: {command_line('replay', folder)} MATCH --round N"]
    show(
        form,
        view.document(found, results=str(folder), **more),
        [*view.lines(found, view.shell_commands(folder, own_file)), *ending],
    )
