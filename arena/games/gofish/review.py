"""What a review knows about Go Fish: poor asks, judged only by what the seat had seen.

A poor ask passes over better ones. Where one of those would have hit, the cost is how often such a hit leads to the
book, less whether the seat got that book anyway.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.games import Dealt
from arena.games.core import judging
from arena.games.core.judging import (
    OTHER,
    OWN,
    Floats,
    Groups,
    Habit,
    Ints,
    Judge,
    Marks,
    Often,
    Verdicts,
    Watched,
    Wording,
)
from arena.games.gofish.rules import GoFishRound
from arena.games.gofish.types import Asked, Drew, Laid


class _Mistake(NamedTuple):
    habit: Habit
    text: str  # `{}` is how often


_MISTAKES = (
    _Mistake(
        Habit("misses_sure_ask", "Misses a sure ask", "loses its turn on another ask, when one is sure to hit"),
        "When another seat has shown that it holds one of the bot's ranks, by asking for that rank, an ask for it is "
        "sure to hit. The bot loses its turn on another ask {}.",
    ),
    _Mistake(
        Habit("sure_to_fail", "Sure to fail", "makes an ask that is sure to fail, when it has both that and another"),
        "When a seat has shown that it has none of a rank, and has drawn no card since, an ask for it is sure to fail. "
        "The bot makes such an ask {} when it could.",
    ),
    _Mistake(
        Habit("asks_again", "Asks again too soon", "asks a seat for a rank that it lacked one or two draws ago"),
        "When a seat had none of a rank, and has drawn only one or two cards since, an ask for it seldom hits. The bot "
        "asks again that soon {}, when it has a fresher ask.",
    ),
    _Mistake(
        Habit("far_from_book", "Far from a book", "asks for a rank that it has one of, when it has more of another"),
        "When it holds more of one rank than of another, and has had no refusal for either lately, it asks for the one "
        "that is further from a book {}.",
    ),
    _Mistake(
        Habit("small_hand", "Asks a small hand", "asks a seat that holds at most half as many cards as another"),
        "When one seat holds at least twice as many cards as another, it asks the seat with few cards {}.",
    ),
)
_MISSED, _HOPELESS, _TOO_SOON, _FAR, _SMALL_HAND, _HITS = range(len(_MISTAKES) + 1)


class GoFishJudge(Judge):
    gives_costs = True
    habits = (*(one.habit for one in _MISTAKES), Habit("hits", "Hits", "gets cards, of all its asks"))

    def __init__(self) -> None:
        self._rounds = 0
        self._habits: list[tuple[float, ...]] = []
        self._cases: list[tuple[float, ...]] = []  # the round, and then as in `_Reader.cases`
        self._hits: list[tuple[int, ...]] = []
        self._often = np.zeros((2, judging.NEITHER + 1, _HITS + 1))  # how often each side did a thing, and could have
        # By side and by the cards that an ask brings together: how many got the book, and how many there were.
        self._after_hits, self._after_passing = np.zeros((2, 2, judging.NEITHER + 1, 5))
        self._book = 4

    def watch(self, state: GoFishRound) -> None:
        reader, number, self._book = _Reader(state), self._rounds, state.book_size
        self._rounds += 1
        self._habits += [
            (number, seat, first, habit, did, could)
            for seat, own in enumerate(reader.counts)
            for habit, (first, did, could) in enumerate(own)
            if could
        ]
        self._cases += [(number, *case[:-1], case[-1][0] == case[0]) for case in reader.cases]
        self._hits += [(number, seat, cards, owner[0] == seat) for seat, cards, owner in reader.hits]

    def verdicts(self, watched: Watched) -> Verdicts:
        habits = Marks.from_rows(self._habits)
        cases, hits = (
            np.array(self._cases, np.float64).reshape(-1, 8).T,
            np.array(self._hits, np.int64).reshape(-1, 4).T,
        )
        self._rounds, self._habits, self._cases, self._hits = 0, [], [], []

        counted = habits.only(watched.for_findings[habits.round])
        for sums, column in zip(self._often, (counted.value, counted.times), strict=True):
            np.add.at(sums, (watched.sides[counted.round, counted.seat], counted.code), column)
        rounds, seat, cards, got = hits[:, watched.for_findings[hits[0]]]
        _count(self._after_hits, (watched.sides[rounds, seat], cards), got, 1.0)
        cases = cases[:, watched.for_findings[cases[0].astype(np.int64)]]
        (rounds, seat, turn, mistake, cards), (weight, times, got) = cases[:5].astype(np.int64), cases[5:]
        kind = watched.sides[rounds, seat], cards
        _count(self._after_passing, kind, got, np.maximum(weight, 0))

        after_hit = np.where(cards == self._book, 1.0, _share(self._after_hits, kind))
        cost = weight * (after_hit - np.where(weight > 0, got, _share(self._after_passing, kind)))
        return Verdicts(Marks.of(rounds, seat, turn, mistake, cost, times), habits=habits)

    def groups(self, codes: Ints) -> Iterator[Groups]:
        def words(place: int, times: Floats) -> Wording:
            mistake = _MISTAKES[codes[place]]
            often = Often(*self._often[:, [OWN, OTHER], codes[place]].ravel())
            return Wording(mistake.text.format(often), {"mistake": mistake.habit.key}, often.stands_out)

        yield Groups(codes, np.eye(len(codes), dtype=np.bool_), words)


def _count(sums: Floats, kind: tuple[Ints, Ints], got: Floats | Ints, weight: Floats | float) -> None:
    np.add.at(sums[0], kind, weight * got)
    np.add.at(sums[1], kind, weight)


def _share(sums: Floats, kind: tuple[Ints, Ints]) -> Floats:
    return np.asarray((sums[0][kind] + 1) / (sums[1][kind] + 2))


class _Reader:
    """Goes through a finished round. A set of ranks is a number, with the bit `rank` for each."""

    def __init__(self, finished: GoFishRound) -> None:
        seats = range(finished.seats)
        self.counts = [[[0, 0, 0] for _ in range(_HITS + 1)] for _ in seats]
        """By seat and habit: a turn in which it did that, how often it did, and how often it could have."""
        self.cases: list[tuple[int, int, int, int, float, int, list[int]]] = []
        """For a poor ask, and for each hit that it made or passed over: the seat, the turn, the mistake, the cards that
        the hit brings together, its weight, 1 for the ask itself, and who next laid down that rank."""
        self.hits: list[tuple[int, int, list[int]]] = []
        self._others = [[other for other in seats if other != seat] for seat in seats]
        self._owners = owners = [[-1] for _ in range(15)]
        self._held = held = [[0] * 15 for _ in seats]
        self._sizes = sizes = [0 for _ in seats]
        self._ranks = ranks = [0 for _ in seats]
        self._several = several = [0 for _ in seats]  # the ranks that it has two or more of
        self._open = [[1.0] * 15 for _ in seats]  # how much of each rank has not yet been charged to a mistake
        # What every seat knows: the ranks that a seat has, and those that it lacked no, one and two draws ago.
        self._shown = shown = [0 for _ in seats]
        self._lacks = lacks = [0 for _ in seats]
        self._lacked = lacked = [(0, 0) for _ in seats]

        def gets(seat: int, rank: int, cards: int) -> None:
            held[seat][rank] = now = held[seat][rank] + cards
            sizes[seat] += cards
            bit = 1 << rank
            ranks[seat] = ranks[seat] | bit if now else ranks[seat] & ~bit
            several[seat] = several[seat] | bit if now > 1 else several[seat] & ~bit

        turn = 0
        for event in finished.seen(None):  # no `match`, whose class patterns are slow
            if type(event) is Asked:
                seat, target, rank, cards = event.seat, event.target, event.rank, len(event.cards)
                self._judge(turn, seat, target, rank, cards)
                turn, bit = turn + 1, 1 << rank
                if cards:
                    gets(seat, rank, cards)
                    gets(target, rank, -cards)
                    self.hits.append((seat, held[seat][rank], owners[rank]))
                    self._open[seat][rank] = self._open[target][rank] = 1.0
                shown[seat] |= bit
                shown[target] &= ~bit
                lacks[target] |= bit
            elif type(event) is Drew:
                assert event.card
                seat, rank = event.seat, event.card.rank
                gets(seat, rank, 1)
                lacked[seat], lacks[seat] = (lacks[seat], lacked[seat][0]), 0
            elif type(event) is Laid:
                seat, rank = event.seat, event.rank
                gets(seat, rank, -finished.book_size)
                owners[rank][0], owners[rank] = seat, [-1]
                shown[seat] &= ~(1 << rank)
                lacks[seat] |= bool(turn) << rank  # a pair that is laid at the deal may leave a third card
            elif type(event) is Dealt:
                for card in event.cards:
                    gets(event.seat, card.rank, 1)

    def _judge(self, turn: int, seat: int, target: int, rank: int, cards: int) -> None:
        mine, bit, counts, sizes = self._ranks[seat], 1 << rank, self.counts[seat], self._sizes
        counts[_HITS][2] += 1
        if cards:
            counts[_HITS][0], counts[_HITS][1] = turn, counts[_HITS][1] + 1
        sure, possible, fresh = {}, {}, {}  # by target
        has_hopeless = has_stale = 0
        for other in self._others[seat]:
            if not sizes[other]:
                continue
            shown, lacks, (once, twice) = self._shown[other], self._lacks[other], self._lacked[other]
            has_hopeless |= mine & lacks
            has_stale |= (stale := mine & (once | twice) & ~lacks)
            if mine & shown:
                sure[other] = mine & shown
            if mine & ~lacks:
                possible[other] = mine & ~lacks
            if mine & ~lacks & ~stale:
                fresh[other] = mine & ~lacks & ~stale

        def note(mistake: int, made: object, better: dict[int, int]) -> object:
            counts[mistake][2] += 1
            if made:
                counts[mistake][0], counts[mistake][1] = turn, counts[mistake][1] + 1
                self._charge(turn, seat, mistake, better, rank, cards)
            return made

        if sure:
            if not cards or sure.get(target, 0) & bit:  # a lucky hit keeps the turn, and so the sure ask
                note(_MISSED, not cards, sure)
            return
        if has_hopeless and possible and note(_HOPELESS, not possible.get(target, 0) & bit, possible):
            return
        if not fresh or (has_stale and note(_TOO_SOON, not fresh.get(target, 0) & bit, fresh)):
            return
        several, asked = self._several[seat], fresh.get(target, 0)
        if asked & several and asked & ~several and note(_FAR, not several & bit, {target: asked & several}):
            return
        if len(fresh) > 1:
            seats = sorted([other for other, own in fresh.items() if own & bit], key=sizes.__getitem__)
            if seats and 2 * sizes[seats[0]] <= sizes[seats[-1]]:
                note(_SMALL_HAND, 2 * sizes[target] <= sizes[seats[-1]], {seats[-1]: bit})

    def _charge(self, turn: int, seat: int, mistake: int, better: dict[int, int], asked: int, cards: int) -> None:
        """Each better ask is as likely as any other. A rank is charged only once while its cards stay put."""
        own, left = self._held[seat], self._open[seat]
        chance = 1 / sum(map(int.bit_count, better.values()))
        self.cases.append((seat, turn, mistake, own[asked] + cards, -1.0 if cards else 0.0, 1, self._owners[asked]))
        for target, ranks in better.items():
            hits = ranks & self._ranks[target]
            while hits:
                rank = hits.bit_length() - 1
                hits ^= 1 << rank
                together = own[rank] + self._held[target][rank]
                self.cases.append((seat, turn, mistake, together, chance * left[rank], 0, self._owners[rank]))
                left[rank] *= 1 - chance
