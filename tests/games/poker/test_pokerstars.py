import re
import warnings
from collections import Counter
from itertools import filterfalse, islice

import pytest
from pokerkit import HandHistory

from arena.games import find_game
from arena.games.holdem.game import Holdem, MovingButtonHoldem
from arena.games.poker.hands.evaluator import strength
from arena.games.poker.pokerstars import PokerStars
from arena.games.poker.pokerstars.hand_names import hand_name
from arena.games.poker.pokerstars.names import screen_names
from arena.games.poker.types import Won
from arena.referee.log import MAX_ROUNDS
from tests.support.pokerstars import NAMES, chip_count, hands_in, random_hands, written
from tests.support.tables import bet, cards, check_down, holdem, omaha

FREEZEOUT = {"format": "freezeout", "stack": 101, "blinds_double_every": 3}


def payoffs(hand):
    return {NAMES[seat]: hand.payoffs[seat] for seat in hand.order}


def test_a_hand_with_antes_side_pots_and_an_uncalled_bet():
    hand = holdem([21, 51, 200, 300, 90], "As Ad Ks Kd 7c 2d Qs Qd 8h 3h", "2c 5d 9h Js 3s", blinds=(5, 10), ante=1)
    bet(hand, "2:30 3:call 4:fold 0:call 1:call 1:20 2:call 3:100 2:fold")
    assert hands_in(written(hand, viewer=1)) == [
        """\
PokerStars Hand #100000:  Hold'em No Limit (5/10) - 2020/01/01 00:00:00 ET
Table '00000000001abc' 5-max (Play Money) Seat #5 is the button
Seat 1: ann (21 in chips)
Seat 2: bob (51 in chips)
Seat 3: cy (200 in chips)
Seat 4: di (300 in chips)
Seat 5: ed (90 in chips)
ann: posts the ante 1
bob: posts the ante 1
cy: posts the ante 1
di: posts the ante 1
ed: posts the ante 1
ann: posts small blind 5
bob: posts big blind 10
*** HOLE CARDS ***
Dealt to bob [Ks Kd]
cy: raises 20 to 30
di: calls 30
ed: folds
ann: calls 15 and is all-in
bob: calls 20
*** FLOP *** [2c 5d 9h]
bob: bets 20 and is all-in
cy: calls 20
di: raises 80 to 100
cy: folds
Uncalled bet (80) returned to di
*** TURN *** [2c 5d 9h] [Js]
*** RIVER *** [2c 5d 9h Js] [3s]
*** SHOW DOWN ***
ann: shows [As Ad] (a pair of Aces)
bob: shows [Ks Kd] (a pair of Kings)
di: shows [Qs Qd] (a pair of Queens)
bob collected 90 from side pot
ann collected 85 from main pot
*** SUMMARY ***
Total pot 175 Main pot 85. Side pot 90. | Rake 0
Board [2c 5d 9h Js 3s]
Seat 1: ann (small blind) showed [As Ad] and won (85) with a pair of Aces
Seat 2: bob (big blind) showed [Ks Kd] and won (90) with a pair of Kings
Seat 3: cy folded on the Flop
Seat 4: di showed [Qs Qd] and lost with a pair of Queens
Seat 5: ed (button) folded before Flop (didn't bet)"""
    ]


def test_several_side_pots_are_numbered_and_odd_chips_go_left_of_the_button():
    hand = bet(
        holdem([5, 8, 11, 11], "As 2d Ad 3c Ac 4d 7h 8h", "Ah Kd Qs Jc 9d"),
        "2:11 3:call 0:call 1:call",
    )
    assert re.findall(r"(?m)^.* collected .*|^Total.*", written(hand)) == [
        "cy collected 6 from side pot-2",
        "bob collected 5 from side pot-1",
        "cy collected 4 from side pot-1",
        "ann collected 7 from main pot",
        "bob collected 7 from main pot",
        "cy collected 6 from main pot",
        "Total pot 35 Main pot 20. Side pot-1 9. Side pot-2 6. | Rake 0",
    ]


def test_a_raise_counts_from_a_short_big_blind():
    text = written(bet(holdem([100, 3, 100], blinds=(2, 10)), "2:25 0:fold"))
    assert "bob: posts big blind 3 and is all-in\n" in text
    assert "cy: raises 22 to 25\n" in text


def test_a_walk_without_a_small_blind_wins_nothing():
    text = written(bet(holdem([100] * 3, blinds=(0, 10)), "2:fold 0:fold"))
    assert "small blind" not in text
    assert "Uncalled bet (10) returned to bob\nbob collected 0 from pot\n" in text


@pytest.mark.parametrize(
    ("make", "betting", "heading"),
    [
        (holdem, "limit", "Hold'em Limit (2/4)"),
        (holdem, "pot-limit", "Hold'em Pot Limit (1/2)"),
        (omaha, "limit", "Omaha Limit (2/4)"),
        (omaha, "no-limit", "Omaha No Limit (1/2)"),
        (omaha, "pot-limit", "Omaha Pot Limit (1/2)"),
    ],
)
def test_the_heading_gives_the_blinds_but_in_a_limit_game_the_bets(make, betting, heading):
    assert f":  {heading} - " in written(check_down(make([50, 50], betting=betting)))


def test_an_omaha_hand_is_named_by_two_of_its_cards():
    hand = check_down(omaha([50, 50], "As Kd Qd 2c 9h 9d 4c 4d", "3s 7s 8s Js Kh"))
    assert "ann: shows [As Kd Qd 2c] (a pair of Kings)" in written(hand)


@pytest.mark.parametrize(
    ("five", "name"),
    [
        ("Kd 9s 7c 4h 2d", "high card King"),
        ("6d 6s Ac 4h 2d", "a pair of Sixes"),
        ("Td Ts 2c 2h Ad", "two pair, Tens and Deuces"),
        ("3d 3s 3c Ah 2d", "three of a kind, Threes"),
        ("Ad 2s 3c 4h 5d", "a straight, Ace to Five"),
        ("Ad Ks Qc Jh Td", "a straight, Ten to Ace"),
        ("Qd 9d 7d 4d 2d", "a flush, Queen high"),
        ("4d 4s 4c Jh Jd", "a full house, Fours full of Jacks"),
        ("8d 8s 8c 8h Jd", "four of a kind, Eights"),
        ("2d 3d 4d 5d 6d", "a straight flush, Deuce to Six"),
        ("Ad Kd Qd Jd Td", "a Royal Flush"),
    ],
)
def test_hands_have_the_names_that_pokerstars_gives_them(five, name):
    assert hand_name(strength(cards(five))) == name


def test_a_freezeout_is_a_tournament_with_levels_and_places():
    hands = list(random_hands(2, 40, 4, **FREEZEOUT | {"stack": 400, "blinds_double_every": 1}))
    first = hands[: [hand.number for hand in hands].index(0, 1)]
    text = written(*first)
    assert "Tournament #1, Freeroll  Hold'em No Limit - Level IV (40/80) - 2020/01/01 00:00:03 ET\nTable '1 1' " in text
    assert re.findall(r"finished the tournament in (\w+) place", text) == ["4th", "3rd", "2nd"]
    assert re.findall(r"(\w+) wins the tournament", text) == [NAMES[first[-1].stacks.index(1600)]]


def test_the_last_round_of_the_longest_match_has_a_number_a_time_and_a_level():
    (hand,) = random_hands(1, 1, 2, format="freezeout", stack=10**12, blinds=(1, 1), blinds_double_every=1)
    hand.number = MAX_ROUNDS - 1
    hand.setup = hand.setup._replace(blinds=hand.options.for_round(hand.number).blinds)
    heading = written(hand, match="f" * 14).splitlines()[0]
    number = int(re.search(r"#(\d+)", heading)[1])
    assert number < 2**63 and divmod(number, 100_000) == (0xFFFFFFFFFFF, 99_999)
    assert "Level XLV " in heading and heading.endswith("2020/01/02 03:46:39 ET")


def test_any_id_gives_a_table_and_numbers_of_its_own():
    hand = check_down(holdem([50, 50]))
    texts = [written(hand, match=match) for match in ("", "id", "it's\nSeat 1", "\ud800", "F" * 99)]
    assert all(chip_count(*hands_in(text)) == payoffs(hand) for text in texts)
    assert len({text.split(":")[0] for text in texts}) == len(texts)


def test_a_seat_gets_only_the_cards_that_it_saw():
    for hand in random_hands(1, 60, 5, **FREEZEOUT):
        for viewer in (None, *range(5)):
            text = written(hand, viewer=viewer)
            own = [seat for seat in sorted(hand.order) if viewer in (None, seat)]
            seen = [*hand.board, *(card for seat in {*own, *hand.shown} for card in hand.hands[seat])]
            assert {*" ".join(re.findall(r"\[(.*?)\]", text)).split()} == {*map(str, seen)}
            assert re.findall(r"Dealt to (\w+)", text) == [NAMES[seat] for seat in own]


ODD_NAMES = ["a: folds", "a:\nfolds", "a_folds", "Zoë", "Zoe", "李", "王", "", "Seat", "x" * 40, "x" * 41, "\ud800"]


def test_a_name_is_safe_and_the_same_at_every_table():
    names = screen_names(ODD_NAMES)
    assert all(re.fullmatch(r"[A-Za-z0-9_.~-]{1,30}", name) for name in names)
    assert len({*names}) == len(names)
    assert names == [screen_names([name])[0] for name in ODD_NAMES]
    assert names[2:5] == ["a_folds", "Zoe~e167c9", "Zoe"]
    assert screen_names(names[3:4]) != names[3:4]


def test_a_repeated_name_is_numbered():
    assert screen_names(["a", "b", "a", "a"]) == ["a", "b", "a~2", "a~3"]


def test_only_the_built_in_games_are_written():
    class ShortDeck(Holdem):
        deck = Holdem.deck[16:]

    def objection(game):
        return PokerStars(game.variant).objection(game.options_type())

    assert "only for the built-in Hold'em and Omaha" in objection(ShortDeck())
    assert [objection(game) for game in (find_game("holdem"), find_game("omaha"), MovingButtonHoldem())] == [None] * 3


def rarities(hand):
    setup, pots = hand.setup, hand.spot.settlement.pots
    big = setup.blind_seats()[1]
    met = {
        "a dead small blind": setup.dead_small_blind is not None,
        "a dead button": not setup.stacks[setup.button],
        "a short big blind": setup.stacks[big] < setup.blinds[1] + setup.antes[big],
        "all in by the ante": any(setup.stacks[seat] <= setup.antes[seat] for seat in hand.order),
        "several side pots": len(pots) > 2,
        "a walk": not hand.board,
    }
    return [name for name, holds in met.items() if holds]


@pytest.mark.parametrize("betting", ["no-limit", "limit", "pot-limit"])
@pytest.mark.parametrize("game", ["holdem", "omaha"])
def test_the_chips_in_the_text_add_up_to_the_payoffs(game, betting):
    met = Counter()
    for seats in range(2, 10):
        for options in ({"ante": seats % 3, "stack": 200}, FREEZEOUT, FREEZEOUT | {"ante": 7}):
            for hand in random_hands(seats, 25, seats, game, betting=betting, **options):
                assert chip_count(*hands_in(written(hand))) == payoffs(hand)
                met.update(rarities(hand))
    assert len(met) == 6, met


def read_by_pokerkit(text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for history in HandHistory.from_pokerstars(text, error_status=True):
            *_, state = history
            assert not state.status
            yield dict(zip(history.players, state.payoffs, strict=True))


def pokerkit_departs(hand):
    """It takes a short big blind for the full one, and has its own rule where there can be several odd chips."""
    stacks, pots = hand.setup.stacks, hand.spot.settlement.pots
    big = stacks[hand.setup.blind_seats()[1]]
    shares = sum(isinstance(event, Won) for event in hand.seen(None))
    return big < min(hand.setup.blinds[1], max(stacks)) or shares > max(2, len(pots))


# PokerKit's parser knows only no-limit Hold'em without antes.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("seats", "options"),
    [
        *((seats, {}) for seats in (2, 3, 4, 6, 9)),
        (4, {"stack": 7}),
        (3, {"blinds": (0, 10)}),
        *((seats, FREEZEOUT) for seats in (2, 5, 6)),
    ],
)
def test_pokerkit_reads_a_thousand_hands_to_the_same_payoffs(seats, options):
    hands = list(islice(filterfalse(pokerkit_departs, random_hands(1, 200, seats, **options)), 100))
    assert len(hands) == 100
    assert list(read_by_pokerkit(written(*hands))) == list(map(payoffs, hands))


@pytest.mark.parametrize("viewer", [None, 0])
def test_pokerkit_reads_any_names_and_one_seats_cards(viewer):
    hands, names = (
        list(random_hands(1, 4, 9)),
        ["a: folds", "a:\nfolds", "李", "王", "Seat", "PokerStars", "b (1)", "c", "c"],
    )
    expected = [dict(zip(screen_names(names), hand.payoffs, strict=True)) for hand in hands]
    text = written(*hands, names=names, viewer=viewer)
    assert list(read_by_pokerkit(text)) == list(map(chip_count, hands_in(text))) == expected
