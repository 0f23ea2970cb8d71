"""Any legal action, at random. It even draws when it could play."""

from arena import Player
from arena.games.crazy_eights import Action, Observation


class PlaysAtRandom(Player):
    game = "crazy_eights"

    def act(self, obs: Observation) -> Action:
        return self.rng.choice(obs.legal)
