"""The result of `arena run --dry-run`."""

from collections.abc import Iterator
from typing import Any

import msgspec

from arena.text import counted, one_line
from arena.tournament.running.forecast import Forecast


def document(forecast: Forecast) -> dict[str, Any]:
    return {
        "run": {"played": 0, "reused": forecast.reused},
        "missing": forecast.missing,
        "seconds": round(forecast.seconds, 1),
        "bytes": forecast.bytes,
        "workers": forecast.workers,
        "excluded": msgspec.to_builtins(forecast.excluded),
    }


def lines(forecast: Forecast) -> Iterator[str]:
    yield from (one_line(f"Excluded: {one.name}: {one.reason}") for one in forecast.excluded)
    yield f"Missing: {counted(forecast.missing, 'match', 'matches')}. Already stored: {forecast.reused:,}."
    if forecast.missing:
        time = _rounded(forecast.seconds, {"s": 1, "min": 60, "hours": 3600, "days": 86_400})
        disk = _rounded(forecast.bytes, {"kB": 1e3, "MB": 1e6, "GB": 1e9})
        yield f"By a short sample, that is about {time} with {counted(forecast.workers, 'worker')}, and {disk} of disk."
    yield "This was a dry run, and nothing was stored."


def _rounded(amount: float, units: dict[str, float]) -> str:
    """In the largest unit of which there are at least two."""
    unit = max((name for name in units if amount >= 2 * units[name]), key=units.__getitem__, default=next(iter(units)))
    return f"{max(1, round(amount / units[unit])):,} {unit}"
