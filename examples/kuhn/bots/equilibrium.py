"""Plays Kuhn poker so that no opponent can gain by playing differently."""

from arena import Player
from arena.games.kuhn import Action, Bet, Call, Check, Fold, Observation

# The chance of putting in a chip with a jack, a queen and a king.
OPEN = {"J": 1 / 6, "Q": 0, "K": 1 / 2}
AFTER_A_CHECK = {"J": 1 / 3, "Q": 0, "K": 1}
CALL_FIRST = {"J": 0, "Q": 1 / 2, "K": 1}
CALL_SECOND = {"J": 0, "Q": 1 / 3, "K": 1}


class Equilibrium(Player):
    game = "kuhn"

    def act(self, obs: Observation) -> Action:
        card, luck = obs.hand[0].rank.letter, self.rng.random()
        if Call() in obs.legal:
            return Call() if luck < (CALL_FIRST if obs.first else CALL_SECOND)[card] else Fold()
        return Bet() if luck < (OPEN if obs.first else AFTER_A_CHECK)[card] else Check()
