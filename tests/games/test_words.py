"""What people type."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.cards import Rank
from arena.games import BUILT_IN, find_game
from arena.games.core.values import Action
from arena.games.gofish import Ask
from arena.games.holdem import Call, Check, Fold, RaiseTo
from arena.testing import situation

NAMES = ["you", "Mary Ann", "bot-2"]


def read(game, text, **keys):
    return find_game(game).read_action(text, situation(game, **keys).obs, NAMES[: keys.get("seats", 2)])


@pytest.mark.parametrize(
    ("text", "rank"),
    [
        ("J", 11),
        ("jacks", 11),
        ("10", 10),
        ("10s", 10),
        ("t", 10),
        ("Queen", 12),
        ("a", 14),
        ("an ace", 14),
        ("7's", 7),
        ("do you have any sixes?", 6),
        ("K♠", 13),
    ],
)
def test_against_one_opponent_a_rank_alone_is_an_ask(text, rank):
    assert read("gofish", text) == Ask(1, Rank(rank))


@pytest.mark.parametrize(
    ("text", "target"), [("2 2", 2), ("twos from seat 1", 1), ("mary ann, any 2s?", 1), ("ask bot-2 for 2", 2)]
)
def test_a_target_is_named_or_numbered(text, target):
    assert read("gofish", text, seats=3) == Ask(target, Rank.TWO)


def test_with_several_opponents_a_rank_alone_asks_whom():
    with pytest.raises(ValueError, match="'jacks from Mary Ann' or 'jacks from bot-2'"):
        read("gofish", "J", seats=3)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        *(("c", Call()), ("CALL", Call()), ("f", Fold()), ("check", Check()), ("raise 50", RaiseTo(50))),
        *(("r50", RaiseTo(50)), ("raise to 50", RaiseTo(50)), ("50", RaiseTo(50)), ("bet min", RaiseTo(20))),
        *(("pot", RaiseTo(30)), ("all in", RaiseTo(1000)), ("All-in!", RaiseTo(1000))),
    ],
)
def test_holdem_moves(text, action):
    assert read("holdem", text) == action


def test_short_words_fit_the_situation():
    assert read("holdem", "c", moves="call") == Check()
    assert read("holdem", "all in", moves="all in") == Call()
    assert read("holdem", "raise", options={"betting": "limit"}) == RaiseTo(20)


@pytest.mark.parametrize("name", BUILT_IN)
def test_any_text_is_an_action_or_a_clear_error(name):
    game, obs = find_game(name), situation(name).obs

    @given(
        st.text()
        | st.lists(st.sampled_from(["raise", "play", "2", "²", "9" * 5000, "seat", "a", "8s", ","])).map(" ".join)
    )
    def reads(text):
        try:
            assert isinstance(game.read_action(text, obs, NAMES[:2]), Action)
        except ValueError as error:
            assert len(str(error)) < 200
            assert "int(" not in str(error)

    reads()
