import random

import pyspiel
import pytest

from arena.games.gofish import Drew, Laid, Options
from arena.games.gofish.rules import GoFishRound
from tests.support.tables import shuffled


@pytest.mark.parametrize("seats", range(2, 7))
def test_books_agrees_with_openspiel(seats):
    game, rng, compared = pyspiel.load_game("go_fish", {"players": seats}), random.Random(seats), 0
    for _ in range(100):
        ours, theirs = GoFishRound(Options(), seats, 0, shuffled(rng)), game.new_initial_state()
        if any(isinstance(event, Laid) for event in ours.seen(None)):
            continue  # OpenSpiel refills a hand that is dealt a book
        for hand in ours.hands:
            for card in hand:
                theirs.apply_action(card.rank - 2)
        while ours.turn is not None:
            legal = ours.observe().legal
            assert theirs.current_player() == ours.turn
            assert theirs.legal_actions() == [ask.target * 13 + ask.rank - 2 for ask in legal]
            ask, told = rng.choice(legal), len(ours.seen(None))
            ours.apply(ask)
            theirs.apply_action(ask.target * 13 + ask.rank - 2)
            for event in ours.seen(None)[told:]:
                if isinstance(event, Drew):
                    assert theirs.is_chance_node()
                    theirs.apply_action(event.card.rank - 2)
        assert theirs.is_terminal()
        assert [int(line.split(":")[1]) for line in str(theirs).splitlines()[2 : 2 + seats]] == list(ours.payoffs)
        compared += 1
    assert compared > 90
