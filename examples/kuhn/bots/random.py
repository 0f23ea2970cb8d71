"""Any legal action, at random."""

from arena import Player
from arena.games.kuhn import Action, Observation


class PlaysAtRandom(Player):
    game = "kuhn"

    def act(self, obs: Observation) -> Action:
        return self.rng.choice(obs.legal)
