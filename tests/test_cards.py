import copy
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.cards import Card, Deck, Rank, Suit, same_rank, same_suit
from tests.support.tables import cards


@pytest.mark.parametrize(
    ("text", "short"),
    [("As", "As"), ("10d", "Td"), ("A♠", "As"), ("Ace of Spades", "As"), (" tD ", "Td"), ("10 of hearts", "Th")],
)
def test_a_card_is_read_in_each_spelling(text, short):
    assert str(Card.parse(text)) == short


def test_every_card_reads_back_from_all_its_names():
    for card in Deck():
        assert {Card.parse(text) for text in (str(card), card.name, card.symbol)} == {card}


@pytest.mark.parametrize("text", ["", "A", "1s", "11d", "Ax", "Ace of", "As Kd"])
def test_text_that_is_no_card_is_quoted_in_the_error(text):
    with pytest.raises(ValueError, match=f"{text!r} is not a card"):
        Card.parse(text)


@given(st.text() | st.text("AaKT1029 of♠shd", max_size=6))
def test_any_text_gives_a_card_or_a_clear_error(text):
    try:
        assert Card.parse(text) in Deck()
    except ValueError as error:
        assert "is not a card" in str(error)


def test_ranks_compute_like_integers():
    ace, two = cards("As 2d")
    assert (ace.rank, ace.rank - two.rank, two < ace) == (14, 12, True)
    assert ace == Card(Rank.ACE, Suit.SPADES) == Card(14, Suit.SPADES)


def test_a_card_is_immutable_copies_as_itself_and_matches():
    card = Card.parse("Qh")
    with pytest.raises(AttributeError):
        card.rank = Rank.ACE
    assert copy.deepcopy(card) is pickle.loads(pickle.dumps(card)) is card
    match card:
        case Card(Rank.QUEEN, suit):
            assert suit is Suit.HEARTS
        case _:
            pytest.fail("no match")


def test_same_rank_and_same_suit():
    assert same_rank(*cards("As Ad Ah")) and not same_rank(*cards("As Ad Kh"))
    assert same_suit(*cards("As 2s 9s")) and not same_suit(*cards("As 2s 9h"))


def test_a_deck_is_built_in_order_and_deals_from_the_top():
    deck = Deck()
    assert (deck.deal(), *deck.deal_hand(2)) == cards("2c 2d 2h")
    assert deck.deal_hands(2, 2) == (cards("2s 3d"), cards("3c 3h"))
    assert deck.deal_random(random.Random(1)) not in deck
    assert len(deck) == 44


def test_a_shuffle_follows_its_generator():
    decks = [Deck() for _ in range(3)]
    for deck, seed in zip(decks, (1, 1, 2), strict=True):
        deck.shuffle(random.Random(seed))
    assert list(decks[0]) == list(decks[1]) != list(decks[2])
    assert sorted(decks[0]) == list(Deck())


@pytest.mark.parametrize("deal", [lambda d: d.deal_hand(53), lambda d: d.deal_hands(6, 9), lambda d: d.deal_hand(-1)])
def test_dealing_too_many_leaves_the_deck_whole(deal):
    deck = Deck()
    with pytest.raises(ValueError, match="the deck has 52 left"):
        deal(deck)
    assert list(deck) == list(Deck())
