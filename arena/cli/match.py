from pathlib import Path

import click

from arena.cli.common import (
    PATH,
    ROUNDS,
    adapter_option,
    config_option,
    format_option,
    no_config_options,
    remark,
    seat_factory,
)
from arena.limits import Isolation


@click.command()
@click.argument("bots", metavar="BOT BOT...", type=PATH, nargs=-1, required=True)
@click.option("--rounds", type=ROUNDS, metavar="N", help="Default: 1 where each round is rated, else 10.")
@no_config_options
@config_option
@adapter_option
@format_option("text", "json", "phh", "pokerstars")
def match(
    bots: tuple[Path, ...],
    rounds: int | None,
    game_name: str | None,
    assignments: tuple[str, ...],
    seed: str | None,
    isolation: Isolation | None,
    config_path: Path | None,
    adapter: Path | None,
    form: str,
) -> None:
    """Play one match, with seats or teams in the order given. No config is needed."""
    from arena.cli.showing import print_match, require_format
    from arena.config.config_file import seed_or_new
    from arena.config.lineup import single_match
    from arena.config.setting import Setting

    setting = Setting.of(config_path, adapter, isolation)
    lineup = setting.lineup(bots)
    chosen_seed = seed_or_new(seed)
    with seat_factory(setting.isolation, setting.preload) as factory:
        terms = setting.terms(factory, lineup, game_name, assignments, rounds, usual_rounds=1)
        require_format(terms.game, terms.options, form)
        log = single_match(factory, lineup, terms, chosen_seed)
    print_match(log, form)
    if seed is None and form == "text":
        remark(f"\nTo play these deals again, add: --seed {chosen_seed}")
