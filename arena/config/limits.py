"""The limits that a config leaves out."""

import math
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from arena.limits import MAX_SECONDS, NO_LIMIT, Limits
from arena.referee.pace import ordinary_turns
from arena.terms import Terms


def limits_for(terms: Terms, written: Mapping[str, Any]) -> Limits:
    """The limits that were `written`, and defaults that do not undo them."""
    usual = Limits.default(terms.rounds, terms.rated_unit == "round")
    if "faults" in written:
        usual = replace(usual, crashes=NO_LIMIT)
    if (move := written.get("move_seconds", 0)) > usual.move_seconds:
        enough = min(math.ceil(move * terms.rounds * ordinary_turns(terms)), MAX_SECONDS)
        usual = replace(usual, match_seconds=max(usual.match_seconds, float(enough)))
    return replace(usual, **written)
