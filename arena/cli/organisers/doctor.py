"""The doctor command."""

import click

from arena.cli.common import format_option, print_json, say
from arena.limits import Isolation
from arena.text import counted


@click.command()
@click.option("--isolation", type=click.Choice(["sandbox", "process"]), help="Default: the strongest available.")
@format_option("text", "json")
def doctor(isolation: Isolation | None, form: str) -> None:
    """Try the sandbox on this machine, and say what it stops.

    A bot attempts each forbidden thing on decoys that are made for the purpose. The exit status is 1 if any
    attempt gets through.
    """
    from arena.sandbox.isolation import choose, why_not

    isolation, _ = choose(isolation)
    lacks = why_not("sandbox")
    findings = []
    if isolation != "none":
        from arena.tools.doctor import examine

        findings = examine(isolation)
    through = sum(not finding.blocked for finding in findings)

    if form == "json":
        checks = [finding._asdict() for finding in findings]
        print_json({"isolation": isolation, "lacks": [lacks] if lacks else [], "checks": checks})
    else:
        say(f"Isolation: {isolation}. " + (f"No sandbox here: {lacks}." if lacks else "This machine lacks nothing."))
        say("A bot tried to:")
        for finding in findings:
            say(f"  {finding.name:<38}{'stopped' if finding.blocked else 'NOT STOPPED'}")
        if through or not findings:
            say(f"{counted(through, 'attempt') if findings else 'Anything'} got through. Run only bots that you trust.")
        else:
            say(f"All {len(findings)} attempts were stopped.")
    click.get_current_context().exit(1 if through or not findings else 0)
