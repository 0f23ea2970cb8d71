"""The judge of every poker game. It keeps each hand as a few rows of numbers, and does the rest with arrays."""

from array import array
from collections.abc import Iterator
from operator import attrgetter

import numpy as np

from arena.cards import Rank
from arena.games.core.judging import NO_MARKS, NO_TURN, Chart, Groups, Ints, Judge, Marks, Verdicts, Watched
from arena.games.poker.chips.spots import Spot
from arena.games.poker.hands.bulk import Hands, as_bits, bits_of
from arena.games.poker.review import lines
from arena.games.poker.review.costs import ALTERNATIVES, Costs, first_differences, may_bet_for_value
from arena.games.poker.review.grades import GRADES, STRONG, Grader
from arena.games.poker.review.habits import HABITS, WON_AT_SHOWDOWN
from arena.games.poker.review.leaks import Leaks
from arena.games.poker.review.lines import POSITIONS, Decision, Line, Part, line_of
from arena.games.poker.rules import PokerRound
from arena.games.poker.showdowns import Deals, shares, showdowns
from arena.games.poker.variant import Variant

_LINES_KEPT = 4_000
_INDEX = attrgetter("index")
_LETTERS = "AKQJT98765432"
_STARTING_HANDS = [
    [a + b if row == column else f"{a}{b}s" if row < column else f"{b}{a}o" for column, b in enumerate(_LETTERS)]
    for row, a in enumerate(_LETTERS)
]


class PokerJudge(Judge):
    """Where a variant's own steps change the hands, it gives no costs: a hand's worth depends on later choices."""

    every_turn = is_zero_sum = True
    habits = HABITS

    def __init__(self, variant: Variant) -> None:
        self._variant, self.gives_costs = variant, not variant.has_own_steps
        self._grader: Grader = (variant.tuning.grader or Grader)(variant)
        streets = _street_names(variant)
        self._costs = Costs(len(streets))
        self._leaks = Leaks(streets, self._grader, self._costs)
        self.tables = {"position": POSITIONS, "street": [*streets, "showdown"]}
        if self.gives_costs:
            self.tables["hand"] = [
                self._grader.words(0, grade, grade).replace(" of starting hands", "")
                for grade in reversed(range(GRADES))
            ]
        if self.gives_costs and variant.hole_cards == 2 and len(variant.deck) == 4 * len(Rank):
            self.chart = Chart(_STARTING_HANDS, lines.KINDS)
        self._spots: list[Spot] = []
        self._known: dict[Spot, Line] = {}  # by a hand's last spot
        self._batch = 0
        self._forget()

    def _forget(self) -> None:
        self._lines: list[Line] = []
        self._deal_of = array("q")  # by round
        self._hands, self._rests, self._deals = array("q"), bytearray(), 0
        self._latest: object = None

    def watch(self, state: PokerRound) -> None:
        self._spots.append(state.spot)
        if state.turn is not None:
            return
        if (line := self._known.get(state.spot)) is None:
            if len(self._known) == _LINES_KEPT:
                self._known.clear()
            line = line_of(self._spots)
            if self.gives_costs:  # or the same betting may have other turns
                self._known[state.spot] = line
        self._lines.append(line)
        self._spots = []
        if self.gives_costs:
            if (cards := (state.hands, state.undealt)) != self._latest:
                self._latest, self._deals = cards, self._deals + 1
                dealt_in = state.hands[state.order[0]]  # stands in for the seats that are out of a freezeout
                self._hands.extend([as_bits(hand or dealt_in) for hand in state.hands])
                self._rests += bytes(map(_INDEX, state.undealt))
            self._deal_of.append(self._deals - 1)

    def verdicts(self, watched: Watched) -> Verdicts:
        decisions, parts, chances = zip(*self._lines, strict=True)
        rounds, columns = _columns(parts, len(Part._fields))
        part = Part(*columns)
        payoffs = watched.payoffs[rounds, part.seat]
        won = Marks.of(rounds, part.seat, NO_TURN, WON_AT_SHOWDOWN, payoffs + part.stake > 0)
        won = won.only(part.last_street == len(self.tables["street"]) - 1)
        chance_rounds, chance_columns = _columns(chances, 4)
        habits = Marks.joined([Marks.of(chance_rounds, *chance_columns), won])
        rows = {"position": part.position, "street": part.last_street}
        costs = differences = first_actions = NO_MARKS

        if self.gives_costs:
            hands = np.array(self._hands).reshape(self._deals, -1).T
            rest = bits_of(bytes(self._rests)).reshape(self._deals, -1)
            deals = Deals(hands, np.zeros(self._deals, np.int64), rest, self._variant.hole_cards)
            deal_of = np.array(self._deal_of)
            rows["hand"] = GRADES - 1 - self._grades(np.zeros_like(rounds), deals, deal_of[rounds], part.seat)
            turns, made = _columns(decisions, len(Decision._fields))
            every = Decision(*made)
            grade = self._grades(every.street, deals, deal_of[turns], every.seat)
            costs = self._priced(watched, deals, deal_of, turns, every, grade)
            if len(turns):  # the blinds may put every seat all in
                differences = first_differences(self._costs.situations, watched, deal_of, turns, every, grade)
            if self.chart.hands:
                action = np.minimum(part.first_action, lines.BETS_LITTLE)
                code = _cells(hands[part.seat, deal_of[rounds]]) * len(self.chart.actions) + action
                first_actions = Marks.of(rounds, part.seat, part.first_turn, code, -payoffs).only(action >= 0)
        self._forget()
        tables = {name: Marks.of(rounds, part.seat, NO_TURN, row, payoffs) for name, row in rows.items()}
        return Verdicts(costs, differences, habits, tables, first_actions)

    def _priced(
        self, watched: Watched, deals: Deals, deal_of: Ints, rounds: Ints, every: Decision, grade: Ints
    ) -> Marks:
        # To throw away the very best hands is a leak against any opponent.
        wanted = watched.for_findings[rounds] | (grade >= np.where(every.street == 0, STRONG, GRADES - 1))
        rounds, made, grade = rounds[wanted], Decision(*[column[wanted] for column in every]), grade[wanted]
        rival_grade, bets = np.zeros_like(grade), may_bet_for_value(made, grade)
        rival_grade[bets] = self._grades(made.street[bets], deals, deal_of[rounds[bets]], made.rival[bets])
        share, final_share = np.zeros((2, len(rounds)))
        self._batch += 1
        for street in np.unique(made.street).tolist():
            here = np.flatnonzero(made.street == street)
            deal, seat = deal_of[rounds[here]], made.seat[here]
            numbers, places = np.unique(deal, return_inverse=True)
            cards = Deals(deals.hands[:, numbers], deals.added[numbers], deals.rest[numbers], deals.most)
            ranked = showdowns(self._variant, cards, self._variant.board_size(street), b"%d" % self._batch)
            for found, rivals in ((share, made.staying_rivals), (final_share, made.final_rivals)):
                # Most decisions of a street have the same seats in the pot.
                asked, back = np.unique(places << 16 | rivals[here] | 1 << seat, return_inverse=True)
                found[here] = shares(ranked, asked >> 16, asked & 0xFFFF)[seat, back]
        return self._costs.marks(rounds, watched.sides, made, (grade, rival_grade), (share, final_share))

    def _grades(self, streets: Ints, deals: Deals, deal: Ints, seat: Ints) -> Ints:
        found = np.zeros_like(streets)
        for street in np.unique(streets).tolist():
            boards = deals.rest[:, self._variant.board_places[: self._variant.board_size(street)]].sum(axis=1)
            here = streets == street
            found[here] = self._grader.grades(street, deals.hands[seat[here], deal[here]], boards[deal[here]])
        return found

    def groups(self, codes: Ints) -> Iterator[Groups]:
        return self._leaks.groups(codes)

    def decisions(self, codes: Ints) -> Ints:
        return codes // ALTERNATIVES


def _columns(rows: tuple[bytes, ...], width: int) -> tuple[Ints, Ints]:
    """From each round's rows: the round of each row, and the columns."""
    sizes = np.fromiter(map(len, rows), np.int64, len(rows)) // (8 * width)
    return np.arange(len(rows)).repeat(sizes), np.frombuffer(b"".join(rows), np.int64).reshape(-1, width).T


def _cells(hands: Hands) -> Ints:
    """Places in the chart of starting hands."""
    first = hands & -hands
    (suit, rank), (other_suit, other_rank) = (np.divmod(np.frexp(bit)[1] - 1, 16) for bit in (first, hands - first))
    high, low = 12 - np.maximum(rank, other_rank), 12 - np.minimum(rank, other_rank)
    return np.asarray(np.where(suit == other_suit, 13 * high + low, 13 * low + high), np.int64)


def _street_names(variant: Variant) -> list[str]:
    dealt = {int(step.street): step.name for step in variant.dealings}
    names = [dealt.get(street) or f"betting round {street + 1}" for street in range(len(variant.stops))]
    return ["preflop", *names[1:]] if names[1:2] == ["flop"] and 0 not in dealt else names
