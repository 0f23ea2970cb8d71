"""What a bot is told before a match."""

from msgspec import Struct

from arena.terms import Terms


class Briefing(Struct, frozen=True, array_like=True):
    terms: Terms
    seat: int = 0
    seed: str = "0"
    """A one-way derivation for this seat alone."""
    traced: bool = False
    """Whether to note the line at which `act` returns. That costs time, so tournaments do without."""
