import click

from arena.cli.common import format_option, show
from arena.limits import Isolation
from arena.text import counted, one_line


@click.command()
@click.option("--isolation", type=click.Choice(["sandbox", "process"]), help="Default: the strongest available.")
@format_option("text", "json")
def doctor(isolation: Isolation | None, form: str) -> None:
    """Try the sandbox on this machine, and say what it stops.

    A bot attempts each forbidden action on temporary decoys. The exit status is 1 if any
    attempt gets through. An attempt that fails without being refused is shown as not tried.
    """
    from arena.sandbox.isolation import choose, why_not

    isolation, _ = choose(isolation)
    lacks = why_not("sandbox")
    findings = []
    if isolation != "none":
        from arena.tools.doctor import examine

        findings = examine(isolation)
    stopped = sum(finding.blocked for finding in findings)
    untried = sum(not finding.tried for finding in findings)
    through = len(findings) - stopped - untried

    sandbox = f"No sandbox here: {lacks}." if lacks else "This machine supports the full sandbox."
    lines = [f"Isolation: {isolation}. {sandbox}", "A bot tried to:"]
    for name, blocked, how, tried in findings:
        verdict = "stopped" if blocked else "NOT STOPPED" if tried else f"not tried ({one_line(how)})"
        lines.append(f"  {name:<38}{verdict}")
    if untried:
        lines.append(f"{counted(untried, 'action')} could not be tried, and may or may not be stopped here.")
    if through or not findings:
        what = counted(through, "attempt") if findings else "Anything"
        lines.append(f"{what} got through. Run only bots that you trust.")
    elif stopped:
        lines.append(f"{'The other' if untried else 'All'} {stopped} attempts were stopped.")
    checks = [finding._asdict() for finding in findings]
    show(form, {"isolation": isolation, "lacks": [lacks] if lacks else [], "checks": checks}, lines)
    click.get_current_context().exit(1 if through or not stopped else 0)
