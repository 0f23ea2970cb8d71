"""How many turns a seat ordinarily takes in a round. Only that many are charged in full to `match_seconds`."""

import math
import random
from contextlib import suppress
from functools import lru_cache

from arena.games import AnyGame
from arena.referee.referee import Referee
from arena.referee.seeds import Deals
from arena.terms import Terms

_AT_LEAST = 4  # one for each street in Hold'em, where random play folds early
_SAMPLE_ROUNDS = 20


def ordinary_turns(terms: Terms) -> int:
    """Measured, so that no game has to declare it: the mean with random moves, or with first moves if that is less."""
    return max(_AT_LEAST, min(_mean_turns(terms.game, terms.options, terms.seats, way) for way in (True, False)))


@lru_cache(maxsize=64)
def _mean_turns(game: AnyGame, options: object, seats: int, at_random: bool) -> int:
    referee, deals, rng = Referee(Terms.of(game, options, seats, _SAMPLE_ROUNDS)), Deals(b"pace"), random.Random(0)
    with suppress(Exception):  # a bug in the rules is reported when a real match meets it
        while referee.deal(deals):
            while referee.state.turn is not None:
                legal = referee.due().legal
                # `rng.choice` may change between Python versions, and `rng.random` may not.
                referee.play(legal[int(rng.random() * len(legal))] if at_random else legal[0])
    turns = sum(len(played.actions) for played in referee.rounds)
    return math.ceil(turns / len(referee.rounds) / seats) if referee.rounds else game.max_turns
