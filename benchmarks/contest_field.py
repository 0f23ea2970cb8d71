"""A simulated field like that of a public poker contest: 85 bots, heads-up no-limit, in sets of 50 deals.

The figures are rounded from our own run of the Fullhouse contest's bots. All are in bb/100, which for a set of 100
hands is also big blinds.
"""

from typing import NamedTuple

import numpy as np

from arena.ratings.model import Floats, Ints
from benchmarks.settling_fields import Played

DEALS = 50
STACK = 100.0

_COPIES = 44  # of one bot. They draw with each other, and hold most of the top places
_NOISE_AMONG_COPIES = 10
_SECONDS_OF_A_COPY = 2.0


class Kind(NamedTuple):
    """Pairs are the first and the last bot's figure."""

    bots: int
    gives: tuple[float, float]  # to a copy
    wins: tuple[float, float]  # from the bots that are not copies
    noise: tuple[float, float]  # the standard deviation of a set against a copy
    seconds: float  # of CPU, for its side of a set

    def figures(self) -> Floats:
        first, last = np.transpose([self.gives, self.wins, self.noise])
        return np.asarray(np.linspace(first, last, self.bots), dtype=np.float64)


_KINDS = {
    "the leader": Kind(1, (-35, -35), (110, 110), (70, 70), 2.0),
    "solid": Kind(4, (-5, 5), (50, 85), (30, 40), 0.5),
    "loose": Kind(9, (25, 80), (105, 55), (75, 105), 0.5),
    "wild": Kind(3, (160, 200), (190, 70), (125, 160), 0.5),
    "tight": Kind(3, (25, 35), (80, 20), (25, 45), 0.02),
    "timid": Kind(12, (35, 60), (5, -35), (5, 25), 0.02),
    "calling stations": Kind(2, (115, 145), (-40, -160), (70, 125), 0.02),
    "maniacs": Kind(7, (175, 530), (-150, -370), (140, 290), 0.02),
}


class ContestField:
    """Most of a set's luck is one or two pots, which favour one side. Any table may see a whole stack change hands."""

    results, deals, swing = 1, DEALS, STACK
    rounds = 2 * DEALS

    def __init__(self, seed: int, spread: float = 3.0) -> None:
        """`spread` is the standard deviation of the copies' true payoffs. The run showed none, so it is under 5."""
        self.rng = rng = np.random.default_rng([85, seed])
        gives, wins, noise = np.concatenate([kind.figures() for kind in _KINDS.values()]).T
        others, self.bots = len(gives), len(gives) + _COPIES
        gives, wins = gives + rng.normal(0, 4, others), wins + rng.normal(0, 8, others)

        # The others are far from transitive, and the more so the more they gamble.
        among, twist = 1.15 * np.sqrt(np.outer(noise, noise)), rng.normal(0, 1.1, (others, others))
        twisted, links = among * (twist - twist.T), np.diag(among.sum(axis=1)) - among
        skill = np.linalg.lstsq(links, (wins - wins.mean()) * (others - 1) - twisted.sum(axis=1), rcond=None)[0]
        taken = gives + np.outer(rng.normal(0, spread, _COPIES), noise * (self.bots - 1) / noise.sum())
        self.mean = np.block(
            [[np.zeros((_COPIES, _COPIES)), taken], [-taken.T, twisted + among * (skill[:, None] - skill)]]
        )
        against = np.tile(noise, (_COPIES, 1))
        self.noise = np.block([[np.full((_COPIES, _COPIES), _NOISE_AMONG_COPIES), against], [against.T, among]])
        style = np.r_[np.zeros(_COPIES), rng.uniform(-0.6, 0.6, others)]
        self._skew = np.tanh(style[:, None] - style + self.mean / 200)  # who wins the large pots
        costs = [np.full(kind.bots, kind.seconds) for kind in _KINDS.values()]
        self.seconds = np.concatenate([np.full(_COPIES, _SECONDS_OF_A_COPY), *costs])

    def truth(self) -> Floats:
        """By pair: the row's payoff for a round."""
        return np.asarray(self.mean / self.rounds, dtype=np.float64)

    def play(self, first: Ints, second: Ints) -> Played:
        rng, shape = self.rng, (len(first), DEALS)
        noise, skew = self.noise[first, second, None], self._skew[first, second, None]
        pot = 8 + 0.16 * noise  # the mean size of a large one
        often, stacks = 0.8 * noise**2 / (2 * pot**2) / DEALS, 0.15 * noise**2 / STACK**2 / DEALS
        sizes = (rng.random(shape) < often) * rng.exponential(1, shape) * pot + (rng.random(shape) < stacks) * STACK
        large = sizes * np.where(rng.random(shape) < (1 + skew) / 2, 1, -1) - skew * (often * pot + stacks * STACK)
        deals = large + rng.normal(self.mean[first, second, None] / DEALS, noise * (0.05 / DEALS) ** 0.5, shape)
        total = deals.sum(axis=1)
        return Played((total > 0).astype(np.int64), total, (deals**2).sum(axis=1))
