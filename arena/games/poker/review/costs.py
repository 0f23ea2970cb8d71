"""What each decision cost, against each other thing that the seat could have done.

Both are played out with all the cards known, to the end of the street, and then checked down. A single cost is
hindsight. Only their sum over many decisions that looked alike to the seat says anything about the bot.
"""

import numpy as np

from arena.games.core.judging import NEITHER, OWN, Bools, Floats, Ints, Marks, Watched
from arena.games.poker.review import lines
from arena.games.poker.review.grades import GRADES, STRONG
from arena.games.poker.review.lines import Decision

FOLDING, STAYING, BETTING, AN_OPPONENTS = range(4)
"""What a decision is weighed against. To the last, add what an opponent did with the same cards."""
ALTERNATIVES = AN_OPPONENTS + lines.BETS_LITTLE + 1

TIMES, POT, PRICE, SHARE, UNCONTESTED = range(5)
"""The sums that a finding quotes."""

_MOST_TURNS = 24  # in which a first difference is looked for
_LATER_BETS = 0.3
"""A hand that calls may have to fold later. So its share s counts as s - 0.3 s (1 - s), unless the betting is over."""
_USUAL_FOLDS = np.array([0.8, 0.5, 0.3, 0.1, 0.0])
_IMAGINED = 4
"""By grade, how often a seat folds to a bet. That counts as much as this many of the bets that it was seen to face."""


class Costs:
    def __init__(self, streets: int) -> None:
        self.situations = (streets, lines.LARGE_RAISE + 1, GRADES, len(lines.POSITIONS), lines.BETS_MUCH + 1)
        """The axes of a code: street, what is faced, grade, position and action. Its last is the alternative."""
        self.sums = np.zeros((UNCONTESTED + 1, NEITHER + 1, *self.situations))
        self._answers = np.zeros((2, NEITHER + 1, streets, 2, GRADES))  # how many bets were faced, and folded to

    def marks(
        self, rounds: Ints, all_sides: Ints, made: Decision, grades: tuple[Ints, Ints], shares: tuple[Floats, Floats]
    ) -> Marks:
        """`grades` are the seat's and its rival's. `shares` are the seat's if it stays, and as the street ended."""
        (grade, rival_grade), (share, final_share), side = grades, shares, all_sides[rounds, made.seat]
        folded, is_bet = made.action == lines.FOLDS, made.action >= lines.BETS_LITTLE
        price = made.staying_stake - made.stake
        kind = np.ravel_multi_index((made.street, made.facing, grade, made.position, made.action), self.situations)
        figures = (1, made.staying_pot, price, share * made.staying_pot, made.final_rivals == 0)
        for sums, figure in zip(self.sums, figures, strict=True):
            np.add.at(sums.reshape(NEITHER + 1, -1), (side, kind), np.asarray(figure, np.float64))

        is_usual = (made.facing == lines.BET) | (made.facing == lines.RAISE)
        answered = side, made.street, (made.facing >= lines.RAISE).astype(np.int64), grade
        np.add.at(self._answers[0], answered, is_usual.astype(np.float64))
        np.add.at(self._answers[1], answered, (is_usual & folded).astype(np.float64))
        asked = all_sides[rounds, made.rival], made.street, (made.facing > 0).astype(np.int64), rival_grade
        folds = (self._answers[1][asked] + _IMAGINED * _USUAL_FOLDS[rival_grade]) / (
            self._answers[0][asked] + _IMAGINED
        )
        # What a bet gains by making a hand with outs fold is left out, as later streets may also make up for a check.
        more_by_betting = (1 - folds) * (2 * share - 1) * made.usual_bet

        kept = np.where(folded & (made.is_last == 0), share - _LATER_BETS * share * (1 - share), share)
        alternatives: dict[int, tuple[Bools, Floats]] = {
            FOLDING: (~folded & (price > 0), -made.stake),
            STAYING: (folded | is_bet, kept * made.staying_pot - made.staying_stake),
            BETTING: (may_bet_for_value(made, grade), share * made.staying_pot - made.staying_stake + more_by_betting),
        }
        result = final_share * made.final_pot - made.final_stake
        found = [
            Marks.of(rounds, made.seat, made.turn, ALTERNATIVES * kind + other, worth - result).only(is_open)
            for other, (is_open, worth) in alternatives.items()
        ]
        return Marks.joined(found)


def first_differences(
    situations: tuple[int, ...], watched: Watched, deal_of: Ints, rounds: Ints, made: Decision, grade: Ints
) -> Marks:
    """For two rounds of one deal: the gap between a seat's results goes to the first action of another kind."""
    kinds, rows = np.full((2, len(deal_of), _MOST_TURNS), -1)
    early = np.flatnonzero(made.turn < _MOST_TURNS)
    kinds[rounds[early], made.turn[early]] = np.minimum(made.action[early], lines.BETS_LITTLE)
    rows[rounds[early], made.turn[early]] = early
    is_clean, seats, found = watched.for_findings & (watched.sides != NEITHER).all(axis=1), watched.sides.shape[1], []
    for step in (*range(1 - seats, 0), *range(1, seats)):
        one = np.arange(max(0, -step), len(deal_of) - max(0, step))
        one = one[(deal_of[one] == deal_of[one + step]) & is_clean[one] & is_clean[one + step]]
        turn = (kinds[one] != kinds[one + step]).argmax(axis=1)
        mine, theirs, row = kinds[one, turn], kinds[one + step, turn], rows[one, turn]
        seat, where = made.seat[row], (made.street[row], made.facing[row], grade[row], made.position[row])
        is_own = (mine != theirs) & (np.minimum(mine, theirs) >= 0) & (watched.sides[one, seat] == OWN)
        gap = watched.payoffs[one + step, seat] - watched.payoffs[one, seat]
        # The opponent's mark is the other way round, and its sums will be divided by the number of opponents.
        for number, did, instead, value, times in (
            (one, mine, theirs, gap / (seats - 1), 1),
            (one + step, theirs, mine, -gap, seats - 1),
        ):
            kind = np.ravel_multi_index((*where, did), situations, mode="clip")
            found.append(
                Marks.of(number, seat, turn, ALTERNATIVES * kind + AN_OPPONENTS + instead, value, times).only(is_own)
            )
    return Marks.joined(found)


def may_bet_for_value(made: Decision, grade: Ints) -> Bools:
    """Bluffs are left out, because whether one would have worked depends on far more than the rival's cards."""
    is_other = (made.action != lines.FOLDS) & (made.action != lines.BETS)
    return np.asarray(is_other & (grade >= STRONG) & (made.usual_bet > 0))
