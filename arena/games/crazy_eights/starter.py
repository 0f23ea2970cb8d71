"""A Crazy Eights bot. Try it with: arena check my_bot.py"""

from arena import Player
from arena.games.crazy_eights import Action, Event, Observation, Play


class MyBot(Player):
    game = "crazy_eights"

    def act(self, obs: Observation) -> Action:
        """Called on each of your turns, and again after you draw. Return one action."""
        # obs.hand is your cards. obs.top is the card on the pile, and obs.suit is the suit to follow.
        # obs.legal is every Play(card, suit), Draw() or Pass() that you may make. It is never empty.
        plays = [action for action in obs.legal if isinstance(action, Play)]

        # Start here: an eight fits anywhere, so is it wise to spend it early?
        return self.rng.choice(plays or obs.legal)

    def observe(self, event: Event) -> None:
        """Called with every event at the table. What you keep in `self` lasts for the match."""
        # A seat that draws probably has none of the suit to follow. Try print(event) to see what you could remember.
