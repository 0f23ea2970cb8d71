"""The reviews on the bots' pages. Each is of a sample of a bot's sets, and is kept until that is out of date."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.coach.document import Review
from arena.coach.material import Met, met_by, sample_of
from arena.coach.review import review
from arena.results import store
from arena.terms import Terms

_HANDS, _HANDS_IN_ALL, _FEWEST_HANDS = 8_000, 80_000, 400
_HANDS_A_ROUND = 20  # where each round is rated, it tells as much as this many hands, and takes as long
_GROWTH = 1.25  # a review of a sample is made again once the bot has this many times the sets


class Reviewed(NamedTuple):
    review: Review
    sets: frozenset[Met]
    is_sample: bool


class Reviews:
    def __init__(self) -> None:
        self._kept: dict[tuple[Path, str], Reviewed] = {}
        self._lock = threading.Lock()  # many readers may ask for one page at once

    def of(
        self, name: str, stored: Sequence[store.StoredSet], terms: Terms, folder: Path, sharers: int
    ) -> Reviewed | None:
        """A static site has to review all its bots, so they are `sharers` of the time and the space."""
        hands = min(_HANDS, _HANDS_IN_ALL // sharers)
        if not stored or hands < _FEWEST_HANDS:
            return None
        sets = met_by(name, stored)
        with self._lock:
            kept, now = self._kept.get((folder, name)), frozenset(sets)
            if not (kept and kept.sets <= now and len(now) < (_GROWTH if kept.is_sample else 1) * len(kept.sets) + 1):
                sample = sample_of(sets, hands // (_HANDS_A_ROUND if terms.rated_unit == "round" else 1))
                with store.reading(folder) as results:
                    kept = Reviewed(review(name, sample, results.log), now, sample != sets)
                self._kept[folder, name] = kept
            return kept
