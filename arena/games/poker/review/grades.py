"""How good a hand looks to the seat that holds it, in five grades."""

import numpy as np

from arena.games.poker.hands.bulk import BITS, Hands, Ints
from arena.games.poker.showdowns import ranked_on
from arena.games.poker.variant import Variant

GRADES = 5
STRONG = 3  # from this grade up, a bet is for value

_SAMPLES = 32
_SHARES = (0, 0.3, 0.45, 0.6, 0.75, 1)


class Grader:
    """For any variant: by the share of the pot that a hand takes from one random hand."""

    def __init__(self, variant: Variant) -> None:
        self._variant, self._deck = variant, BITS[[card.index for card in variant.deck]]
        self._rng = np.random.default_rng(0)

    def grades(self, street: int, hands: Hands, boards: Hands) -> Ints:
        """A grade for each hand, with its board."""
        variant, rng = self._variant, self._rng
        (hands, boards), places = np.unique(np.stack([hands, boards]), axis=1, return_inverse=True)
        decks = np.broadcast_to(self._deck, (len(hands), len(self._deck)))
        unseen = rng.permuted(decks[decks & (hands | boards)[:, None] == 0].reshape(len(hands), -1), axis=1)
        own, to_come = variant.hole_cards, len(variant.board_places) - variant.board_size(street)
        picks = rng.permuted(np.tile(np.arange(unseen.shape[1]), (_SAMPLES, 1)), axis=1).T
        theirs = sum(unseen[:, one] for one in picks[:own])
        whole = sum((unseen[:, one] for one in picks[own : own + to_come]), boards[:, None].repeat(_SAMPLES, axis=1))
        both = np.stack([hands.repeat(_SAMPLES), np.ravel(theirs)])
        mine, others = ranked_on(variant, both, whole.reshape(-1, 1), own).reshape(2, -1, _SAMPLES)
        share = ((mine > others).mean(axis=1) + (mine >= others).mean(axis=1)) / 2
        return np.asarray(np.searchsorted(_SHARES[1:-1], share, "right")[places.ravel()], np.int64)

    def words(self, street: int, low: int, high: int) -> str:
        """For the grades from `low` to `high`, to follow "with"."""
        least, most = f"{_SHARES[low]:.0%}", f"{_SHARES[high + 1]:.0%}"
        share = f"under {most}" if low == 0 else f"{least} or more" if high == GRADES - 1 else f"{least} to {most}"
        return f"an equity of {share} against a random hand"
