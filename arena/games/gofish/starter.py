"""A Go Fish bot. Try it with: arena check my_bot.py"""

from arena import Player
from arena.games.gofish import Ask, Event, Observation


class MyBot(Player):
    game = "gofish"

    def act(self, obs: Observation) -> Ask:
        """Called on each of your turns. Return one ask."""
        # obs.hand is your cards, and each has a .rank and a .suit.
        # obs.legal is every Ask(target, rank) that you may make. It is never empty.

        # Start here: are some of these asks better than others?
        return self.rng.choice(obs.legal)

    def observe(self, event: Event) -> None:
        """Called with every event at the table. What you keep in `self` lasts for the match."""
        # A seat may ask only for a rank that it holds. Try print(event) to see what you could remember.
