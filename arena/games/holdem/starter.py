"""A Texas Hold'em bot. Try it with: arena check my_bot.py"""

from arena import Player
from arena.games.holdem import Action, Event, Observation


class MyBot(Player):
    game = "holdem"

    def act(self, obs: Observation) -> Action:
        """Called on each of your turns. Return one action."""
        # obs.hand and obs.board are cards, and each has a .rank (2 to 14) and a .suit.
        # obs.pot is what there is to win, and obs.to_call is the price of staying in.
        # These three are always legal: obs.check_or_fold(), obs.check_or_call(), obs.raise_to(amount).

        # Start here: this looks at the price, but not yet at the cards.
        if obs.to_call <= obs.pot / 3:
            return obs.check_or_call()
        return obs.check_or_fold()

    def observe(self, event: Event) -> None:
        """Called with every event at the table. What you keep in `self` lasts for the match."""
        # Try print(event) to see what you could learn about your opponents.
