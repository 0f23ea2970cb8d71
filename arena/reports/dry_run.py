"""The result of `arena run --dry-run`."""

from collections.abc import Iterator
from typing import Any

import msgspec

from arena.text import counted, one_line
from arena.tournament.dry_run import DryRun

_TIMES: dict[str, float] = {"s": 1, "min": 60, "hours": 3600, "days": 86_400}


def document(dry_run: DryRun) -> dict[str, Any]:
    extras: dict[str, Any] = {"practice_sets": dry_run.practice} if dry_run.practice else {}
    if outlook := dry_run.outlook:
        extras["settle"] = outlook._replace(most_seconds=round(outlook.most_seconds))._asdict()
    return {
        "run": {"played": 0, "reused": dry_run.reused},
        "missing": dry_run.missing,
        "seconds": round(dry_run.seconds, 1),
        "bytes": dry_run.bytes,
        "workers": dry_run.workers,
        "excluded": msgspec.to_builtins(dry_run.excluded),
    } | extras


def lines(dry_run: DryRun) -> Iterator[str]:
    yield from (one_line(f"Excluded: {one.name}: {one.reason}") for one in dry_run.excluded)
    yield f"Missing: {counted(dry_run.missing, 'match', 'matches')}. Already stored: {dry_run.reused:,}."
    if dry_run.missing:
        time = duration(dry_run.seconds)
        disk = _rounded(dry_run.bytes, {"kB": 1e3, "MB": 1e6, "GB": 1e9})
        yield f"From a short sample: about {time} with {counted(dry_run.workers, 'worker')}, and {disk} of disk."
        if dry_run.may_be_quicker:
            yield "It will take far less if a slow `act_many` needs no longer for many turns than for one."
        if outlook := dry_run.outlook:
            yield (
                f"That is stage {outlook.stage} of `settle`; its results decide what follows. If no place were ever "
                f"settled, `sets` would allow {counted(outlook.most_matches, 'match', 'matches')}, in about "
                f"{duration(outlook.most_seconds)} at this pace. --minutes bounds a run."
            )
    if dry_run.practice:
        yield (
            f"Not counted above: {counted(dry_run.practice, 'practice set')} for feedback, and up to three more for "
            "each bot that has faults."
        )
    yield "This was a dry run, and nothing was stored."


def duration(seconds: float) -> str:
    return _rounded(seconds, _TIMES)


def _rounded(amount: float, units: dict[str, float]) -> str:
    """Format an amount in the largest unit that gives at least 2."""
    unit = max((name for name in units if amount >= 2 * units[name]), key=units.__getitem__, default=next(iter(units)))
    return f"{max(1, round(amount / units[unit])):,} {unit}"
