import click

from arena.cli.common import format_option, show
from arena.limits import Isolation
from arena.text import counted


@click.command()
@click.option("--isolation", type=click.Choice(["sandbox", "process"]), help="Default: the strongest available.")
@format_option("text", "json")
def doctor(isolation: Isolation | None, form: str) -> None:
    """Try the sandbox on this machine, and say what it stops.

    A bot attempts each forbidden action on temporary decoys. The exit status is 1 if any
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

    sandbox = f"No sandbox here: {lacks}." if lacks else "This machine supports the full sandbox."
    lines = [f"Isolation: {isolation}. {sandbox}", "A bot tried to:"]
    lines += [f"  {finding.name:<38}{'stopped' if finding.blocked else 'NOT STOPPED'}" for finding in findings]
    if through or not findings:
        what = counted(through, "attempt") if findings else "Anything"
        lines.append(f"{what} got through. Run only bots that you trust.")
    else:
        lines.append(f"All {len(findings)} attempts were stopped.")
    checks = [finding._asdict() for finding in findings]
    show(form, {"isolation": isolation, "lacks": [lacks] if lacks else [], "checks": checks}, lines)
    click.get_current_context().exit(1 if through or not findings else 0)
