"""What people type."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.cards import Card, Rank, Suit
from arena.games import BUILT_IN, find_game
from arena.games.core.values import Action, Observation, Options, Value
from arena.games.core.words import label, read_action
from arena.games.gofish import Ask
from arena.games.holdem import Call, Check, Fold, RaiseTo
from arena.testing import situation
from tests.support.tables import cards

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


class Gem(Value):
    colour: Suit
    worth: int


class Give(Action):
    cards: tuple[Card, ...]


class Swap(Action):
    seat: int
    pair: tuple[Card, Card]
    trumps: Suit | None = None


class Sell(Action):
    gems: tuple[Gem, ...]


def read_among(text, *legal, all_listed=True):
    return read_action(text, (Give, Swap, Sell), Observation((), Options(), 0, 0, (), legal), all_listed)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("give 2c 3c 4c", Give(cards("2c 3c 4c"))),
        ("Give 2♣, 3♣, 10♣", Give(cards("2c 3c Tc"))),
        ("g (2c 3c)", Give(cards("2c 3c"))),
        ("give", Give(())),
        ("swap 1 As Kd", Swap(1, cards("As Kd"))),
        ("swap 1 As Kd hearts", Swap(1, cards("As Kd"), Suit.HEARTS)),
        ("sell hearts 3 clubs 1", Sell((Gem(Suit.HEARTS, 3), Gem(Suit.CLUBS, 1)))),
    ],
)
def test_an_action_that_holds_cards_is_read_whether_or_not_it_is_listed(text, action):
    other = Give(cards("9d"))
    assert read_among(text, other, action) == read_among(text, other, all_listed=False) == action
    assert read_among(label(action), other, all_listed=False) == action


def test_cards_may_be_typed_in_any_order_unless_the_order_could_matter():
    listed, typed = Give(cards("2c 3c 4c")), Give(cards("4c 2c 3c"))
    assert read_among("give 4c 2c 3c", listed) == listed
    assert read_among("give 4c 2c 3c", listed, typed) == typed
    assert read_among("give 4c 2c 3c", listed, all_listed=False) == typed
    with pytest.raises(ValueError, match="is not a move; try 'give 2♣ 3♣ 4♣'"):
        read_among("give 2c 3c 1x", listed)
