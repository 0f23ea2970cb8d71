"""Which of the top places are known, and who can still take them, at a look that may be one of many."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from arena.ratings.evidence import Evidence
from arena.ratings.looks import z_against, z_at
from arena.ratings.model import Flags, Floats, Ints
from arena.ratings.ranks import Ranges, beyond_chance, lowered, of_gaps, ranges_from, ranks
from arena.ratings.runoff import runoff
from arena.ratings.strengths import Strengths
from arena.ratings.table_noise import TableNoise, even, of_payoffs

_TIMES_THE_PLAY = [2 ** (half / 2) for half in range(1, 16)]


class Doubt(NamedTuple):
    """Arrays are by bot. A bot with no result has rank 0."""

    rank: Ints
    ranges: Ranges | None  # None if there are too few sets to tell
    running: Flags  # whether it can still be in the top places
    open: Flags  # by pair: the order of the two is needed for a top place, and is not known
    level: Flags  # by pair: it is needed, but the two are known to be too close for that to matter
    gain: Floats | None = None  # what one more set would take off its variance; None if that is no guide
    noise: TableNoise = even
    after: "Callable[[float], Doubt] | None" = None  # what to expect after so many times the play for those in doubt

    @classmethod
    def total(cls, bots: int, rank: Ints | None = None) -> "Doubt":
        """For too few sets to tell anything."""
        others, rank = ~np.eye(bots, dtype=np.bool_), np.zeros(bots, dtype=np.int64) if rank is None else rank
        return cls(rank, None, np.ones(bots, dtype=np.bool_), others, others & False)

    @property
    def doubtful(self) -> Flags:
        return np.asarray(self.open.any(axis=1))


def among_strengths(found: Strengths, places: int, look: int, twins: Flags, last: Flags | bool = False) -> Doubt:
    """`twins` are the pairs that are the same bot. The bots in `last` are below all others, whatever their results."""
    known, noise = found.known, found.noise
    pairs = np.outer(known, known) & ~np.eye(len(known), dtype=np.bool_)
    rank = np.zeros(len(known), dtype=np.int64)
    rank[known] = ranks(lowered(np.round(found.value, 7), last)[known])
    if noise is None:
        return Doubt.total(len(rank), rank)

    def at(z: float) -> tuple[Floats, Flags]:
        margins = np.sqrt(of_gaps(noise.widened(z)) + z**2 * noise.fall[:, None])
        return margins, beyond_chance(found.score, np.where(twins, np.inf, margins), known, last)

    z = _z(look, places, int(known.sum()))
    margins, above = at(z)
    if (of_crowd := z_against(max(1, int((known & (above.sum(axis=0) < places)).sum()) - places))) > z:
        z, (margins, above) = of_crowd, at(of_crowd)
    ranges, gaps = ranges_from(above, known), found.score[:, None] - found.score
    running = known & (ranges[0] <= places)
    needed = pairs & ~above & ~above.T & np.outer(running, running)
    close = margins * z_at(look) / z - gaps <= np.minimum.outer(found.level, found.level) + 1e-9
    level = needed & (twins | (close & close.T))
    variance = np.diag(noise.widened(z)) + z**2 * noise.fall * (gaps * needed > 0).any(axis=1)

    def after(play: float) -> Doubt:
        return among_strengths(found.after(play, doubt.doubtful), places, look + 2, twins, last)

    gain = variance / np.maximum(found.sets, 1)
    doubt = Doubt(rank, ranges, running, needed & ~level, level, gain, found.of_tables, after)
    return doubt


def in_a_runoff(evidence: Evidence, places: int, look: int, twins: Flags, play: float = 1) -> Doubt:
    rank, ranges, at_best = runoff(evidence, _z(look, places, evidence.bots), play)
    if ranges is None:
        return Doubt.total(len(rank), rank)
    best, worst = ranges
    overlap = np.maximum.outer(best, best) <= np.minimum(np.minimum.outer(worst, worst), places)
    unsure = (best <= places) & (best < worst)
    needed = ~np.eye(evidence.bots, dtype=np.bool_) & (overlap & np.outer(unsure, unsure))
    # A range can be wide because of many bots that each reach into it too rarely to show. Those are in the running.
    needed |= np.diag(unsure & ~needed.any(axis=1))
    running = np.minimum(at_best, best) <= places if (needed & ~twins).any() else best <= places

    def after(play: float) -> Doubt:
        return in_a_runoff(evidence, places, look + 2, twins, play)

    return Doubt(rank, ranges, running, needed & ~twins, needed & twins, None, of_payoffs(evidence), after)


class Narrowing(Struct):
    """What more play would do, if the gaps hold."""

    sets: int
    contenders: int  # those that would still be in the running


def narrowing(doubt: Doubt, places: int, evidence: Evidence) -> Narrowing | None:
    """What would put half of the spare bots out of the running, or end the doubt. None if there is no telling."""
    if (after := doubt.after) is None or not doubt.open.any():
        return None
    spare, left = int(doubt.running.sum()) - places, {}

    def is_enough(play: float) -> bool:
        left[play] = int((then := after(play)).running.sum())
        return not then.open.any() or (spare > 1 and left[play] - places <= spare / 2)

    found = bisect_left(_TIMES_THE_PLAY, True, key=is_enough)
    if found == len(_TIMES_THE_PLAY):
        return None
    play, sets = _TIMES_THE_PLAY[found], evidence.sets[doubt.doubtful[evidence.tables].any(axis=1)].sum()
    return Narrowing(math.ceil(float(f"{(play - 1) * sets:.2g}")), left[play])


def agreeing(shown: Ranges | None, of_all: Doubt, doubt: Doubt, places: int) -> Ranges | None:
    """95% ranges, changed no more than the verdict needs. It takes more to settle a place than to show it.

    `of_all` differs from `doubt` only in a gauntlet, where it also ranks the reference bots.
    """
    if not (shown and of_all.ranges):
        return of_all.ranges
    best, worst = np.maximum(shown[0], of_all.ranges[0]), np.minimum(shown[1], of_all.ranges[1])
    last_place = max(places, of_all.rank[(doubt.rank > 0) & (doubt.rank <= places)].max(initial=0))
    best = np.minimum(best, np.where(doubt.running, np.minimum(of_all.rank, last_place), of_all.rank))
    worst = np.maximum(worst, of_all.rank)
    too_sure = (doubt.doubtful | doubt.level.any(axis=1)) & (best == worst)
    return np.where(too_sure, of_all.ranges[0], best), np.where(too_sure, of_all.ranges[1], worst)


def _z(look: int, places: int, bots: int) -> float:
    return z_at(look, max(1, min(places, bots - 1)))
