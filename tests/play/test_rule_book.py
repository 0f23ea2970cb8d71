"""The rules and options in words."""

import pytest

from arena.config.game_files import choose_game
from arena.games import BUILT_IN, find_game
from arena.play import rule_book
from tests.support.games import AUCTION, KUHN


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_game_explains_its_rules_and_every_choice(name):
    game = find_game(name)
    assert len(rule_book.rules(game)) > 2
    assert all(meaning for option in rule_book.options(game) for meaning in option.choices.values())


def test_a_plug_ins_rules_are_its_docstrings(arena):
    rules = rule_book.rules(choose_game(str(arena.write("kuhn.py", KUHN))))
    assert rules[0].startswith("Kuhn poker: two seats")
    assert "Bet: Put in one chip." in rules


def test_a_plug_in_without_docstrings_gets_none_of_the_arenas(arena):
    assert rule_book.rules(choose_game(str(arena.write("auction.py", AUCTION)))) == []


def test_a_plug_ins_option_is_explained_by_the_string_below_it(arena):
    source = AUCTION.replace('= "small"\n', '= "small"\n    """How much `money` you have."""\n')
    (purse,) = rule_book.options(choose_game(str(arena.write("auction.py", source))))
    assert purse == ("purse", "How much money you have.", {"small": "", "large": ""})
