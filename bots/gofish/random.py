"""The smallest bot there is: any legal ask, at random."""

from arena import Player
from arena.games.gofish import Ask, Observation


class AsksAtRandom(Player):
    game = "gofish"

    def act(self, obs: Observation) -> Ask:
        # obs.legal is never empty. self.rng is this bot's own generator, so a match can be repeated.
        return self.rng.choice(obs.legal)
