from pathlib import Path

import click

from arena.cli.common import PATH, command_line, format_option, print_json, print_lines, remark, trust_option


@click.command()
@click.argument("target", type=PATH)
@click.option("--bot", metavar="NAME", help="Only this bot's matches, with its own faults and results.")
@click.option("--faults", is_flag=True, help="Only matches with faults (that bot's, with --bot), and what they were.")
@trust_option
@format_option("table", "json")
def matches(target: Path, bot: str | None, faults: bool, trust: bool, form: str) -> None:
    """List the matches that count, with their ids.

    TARGET is a config or a results folder.
    """
    from arena.botfiles.names import clean_name
    from arena.referee.outcome import match_ending
    from arena.reports import matches as view
    from arena.results import store
    from arena.results.counting import scored_sets
    from arena.results.targets import results_folder, trust_games

    trust_games([target], trust)
    bot = bot and clean_name(bot)
    with store.reading(results_folder(target)) as results:
        counted = results.counted()
        plan = counted.plan
        plan.require_entrant(bot)
        if bot:
            found = list(view.entries(scored_sets(results, counted), bot, faults, plan.terms.scored))
        else:
            found = list(view.entries(counted.sets(), None, faults))
        if plan.terms.rated_unit == "match":
            for entry in found:
                entry["places"] = match_ending(results.log(entry["id"])).places
        details = [results.log(entry["id"]).faults for entry in found] if faults and form != "json" else []
    if form == "json":
        print_json(found)
    elif found:
        print_lines(view.lines(found, details))
        remark(f"\nTo watch one: {command_line('replay', target, found[0]['id'])}")
    else:
        remark("No match has such a fault." if faults else "No match has been played yet.")
