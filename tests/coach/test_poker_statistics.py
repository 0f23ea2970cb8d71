"""The statistics of a review, against counts made by reading the hands."""

import numpy as np
import pytest

from arena.games import find_game
from arena.games.holdem.grades import HoldemGrader
from arena.games.poker.hands.bulk import as_bits
from arena.games.poker.review.grades import Grader
from tests.support.reviews import poker_hand, review_of
from tests.support.tables import cards

ACES, BOARD = "As Ad 7c 2d", "Kh 9s 4c 3h Jd"
CHECKS = "1:check 0:check"


@pytest.fixture(scope="module")
def heads_up():
    return [
        poker_hand(ACES, BOARD, "0:fold"),  # the big blind has no turn
        poker_hand(ACES, BOARD, "0:30 1:90 0:fold"),
        poker_hand(ACES, BOARD, "0:30 1:call 1:check 0:40 1:fold"),
        poker_hand(ACES, BOARD, f"0:30 1:call {CHECKS} 1:50 0:call {CHECKS}"),
        poker_hand(ACES, BOARD, "0:1000 1:call"),  # the rest of the board is no check
        poker_hand("7c 2d As Ad", BOARD, f"0:call 1:check 1:10 0:30 1:call {CHECKS} {CHECKS}"),
        poker_hand("Ks Qd Kc Qh", BOARD, "0:20 1:60 0:call 1:100 0:call 1:check 0:check 1:check 0:check"),  # a split
    ]


def counts(review):
    return {key: (habit.times, habit.chances) for key, habit in review.habits.items()}


def test_the_habits_of_the_button(heads_up):
    assert counts(review_of("seat0", heads_up)) == {
        "vpip": (6, 7),
        "pfr": (5, 7),
        "three_bet": (0, 0),
        "fold_to_three_bet": (1, 2),
        "continuation_bet": (1, 2),
        "fold_to_continuation_bet": (0, 1),
        "aggression": (2, 4),
        "went_to_showdown": (4, 5),
        "won_at_showdown": (3, 4),
    }


def test_the_habits_of_the_big_blind_are_also_the_buttons_opponents(heads_up):
    expected = {
        "vpip": (5, 6),
        "pfr": (2, 6),
        "three_bet": (2, 4),  # it cannot raise an all-in
        "fold_to_three_bet": (0, 0),
        "continuation_bet": (1, 1),
        "fold_to_continuation_bet": (1, 1),
        "aggression": (3, 5),
        "went_to_showdown": (4, 5),
        "won_at_showdown": (2, 4),
    }
    assert counts(review_of("seat1", heads_up)) == expected
    habits = review_of("seat0", heads_up).habits
    assert {key: (one.opponents_times, one.opponents_chances) for key, one in habits.items()} == expected


def test_winnings_by_street_and_hand_and_the_chart(heads_up):
    review = review_of("seat0", heads_up)
    by = {
        table: {row.name: (row.rounds, round(row.rounds * row.mean)) for row in rows}
        for table, rows in review.by.items()
    }
    assert by["street"] == {"preflop": (2, -35), "flop": (1, 30), "showdown": (4, 80 + 1000 - 40)}
    assert by["position"] == {"button": (7, 1035)} and by["opponent"] == {"seat1": (7, 1035)}
    assert by["hand"]["AA or KK"] == (5, 1075)
    assert by["hand"]["the worst 45%"] == (1, -40)
    chart = {cell.hand: cell.actions for row in review.starting_hands for cell in row if any(cell.actions.values())}
    assert chart == {
        "AA": {"fold": 1, "check": 0, "call": 0, "raise": 4},
        "KQo": {"fold": 0, "check": 0, "call": 0, "raise": 1},
        "72o": {"fold": 0, "check": 0, "call": 1, "raise": 0},
    }
    assert [review.starting_hands[0][1].hand, review.starting_hands[1][0].hand] == ["AKs", "AKo"]
    worst, best = review.by["position"][0].examples
    assert (worst.match, best.match) == (heads_up[5].id, heads_up[4].id)


def test_six_seats_have_their_positions_and_each_opponent_its_own_figure():
    hands = "As Ad 7c 2d 8c 3d Qs Qd 6c 2h 5c 2s"
    log = poker_hand(hands, BOARD, "3:30 4:fold 5:fold 0:100 1:fold 2:fold 3:call 3:check 0:100 3:fold")
    positions = [review_of(f"seat{seat}", [log]).by["position"][0].name for seat in range(6)]
    assert positions == ["button", "small blind", "big blind", "early", "middle", "cutoff"]
    review = review_of("seat0", [log])
    assert {row.name: row.mean for row in review.by["opponent"]} == {
        "seat1": 5,
        "seat2": 10,
        "seat3": 100,
        "seat4": 0,
        "seat5": 0,
    }
    assert counts(review)["three_bet"] == (1, 1)
    assert (review.habits["three_bet"].opponents_chances, review.habits["fold_to_three_bet"].opponents_chances) == (
        2,
        1,
    )


def test_omaha_has_the_statistics_but_no_chart():
    review = review_of("seat0", [poker_hand("As Ad Ks Kd 7c 2d 8h 3s", BOARD, "0:30 1:fold", game="omaha")])
    assert counts(review)["pfr"] == (1, 1) and review.starting_hands == []


@pytest.mark.parametrize(
    ("hand", "board", "words"),
    [
        ("7c 2d", "Kh 9s 4c", "no pair and no draw"),
        ("7c 2d", "Kh Ks 4c", "no pair and no draw"),  # the pair is everyone's
        ("7c 2d", "Kh Qs Jc Th 9d", "no pair and no draw"),  # and so is the straight
        ("7c 2c", "Kc 9c 4h", "a draw"),
        ("7c 6d", "8h 9s Kc 2d", "a draw"),
        ("7c 2c", "Kc 9c 4h Jd 3s", "no pair and no draw"),
        ("9c 2d", "Kh 9s 4c", "a low pair"),
        ("Qc Qd", "Kh 9s 4c", "a low pair"),
        ("Kc 2d", "Kh 9s 9c", "top pair"),
        ("Ac Ad", "Kh 9s 4c", "top pair"),
        ("9c 4d", "Kh 9s 4c", "two pair or better"),
        ("4h 4d", "Kh 9s 4c", "two pair or better"),
        ("9h 2d", "Kh 9s 9c", "two pair or better"),
        ("Qc Jc", "Kc 9c 4c", "two pair or better"),
        ("Ac 2d", "Kh Qs Jc Th 9d", "two pair or better"),
    ],
)
def test_the_names_of_hands(hand, board, words):
    grader, street = HoldemGrader(find_game("holdem").variant), len(cards(board)) - 2
    (grade,) = grader.grades(street, *(np.array([as_bits(cards(text))]) for text in (hand, board)))
    assert grader.words(street, grade, grade) == words


def test_any_variant_grades_a_hand_by_its_equity():
    hands = np.array([as_bits(cards(text)) for text in ("Ac Kc Qd Qh", "7d 6h 3s 2s")])
    boards = np.array([as_bits(cards("Qc Jc Tc 9d 9h"))] * 2)
    assert Grader(find_game("omaha").variant).grades(3, hands, boards).tolist() == [4, 0]
