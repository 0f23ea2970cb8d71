"""Running a log through the rules again. No bot is needed."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from operator import add
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.games import IllegalAction, Round
from arena.referee.log import Log, RoundLog, terms_of
from arena.referee.referee import Referee, Watcher
from arena.referee.seeds import Deals, Shuffled

_CLOSEST, _MOST_BOOKMARKS = 10, 2_000  # the fewest rounds between two bookmarks, and the most in one match


class Mismatch(InputError):
    """The rules do not give what a log says."""

    def __init__(self, log: Log, reason: str) -> None:
        super().__init__(f"match {log.id} is damaged, because the rules contradict its log: {reason}")
        self.reason = reason


class _BadRound(Exception):
    """Becomes a Mismatch that names the round."""


class _Place(NamedTuple):
    """A replay between two rounds."""

    number: int  # of the next round
    referee: Referee
    totals: list[int]

    def copy(self) -> "_Place":
        terms = self.referee.terms
        shared = {id(one): one for one in (terms, terms.game, terms.options)}
        return self._replace(referee=deepcopy(self.referee, shared))


class Bookmarks:
    """For a reader that comes back to one log: each round depends on those before it, but they need play only once.

    A game may change a round as it deals the next, so a place is either copied or used just once. Threads may share it.
    """

    def __init__(self, rounds: int) -> None:
        self._rounds, self._every = rounds, max(_CLOSEST, rounds // _MOST_BOOKMARKS)
        self._copies: dict[int, _Place] = {}
        self._left_at: deque[_Place] = deque(maxlen=1)
        self._can_copy = True

    def nearest(self, number: int) -> _Place | None:
        """The last place that is known at or before this round."""
        copied = self._copies.get(self._every * min(number // self._every, len(self._copies)))
        with suppress(IndexError):
            if (copied.number if copied else 0) <= (left_at := self._left_at.pop()).number <= number:
                return left_at
        return copied and copied.copy()

    def pass_by(self, place: _Place) -> None:
        if self._can_copy and place.number == self._every * (len(self._copies) + 1):
            try:
                self._copies[place.number] = place.copy()
            except Exception:  # a plug-in's round may hold anything, such as a generator
                self._can_copy = False

    def leave_at(self, place: _Place) -> None:
        self._left_at.append(place)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or a pickle, starts empty."""
        return Bookmarks, (self._rounds,)


def replay(
    log: Log, watch: Watcher | None = None, only_round: int | None = None, bookmarks: Bookmarks | None = None
) -> Iterator[Round]:
    """Each round, played to its end. `watch` is called after the deal and after each action.

    Raises Mismatch at the first thing that the rules contradict.
    """
    first, stop = (0, None) if only_round is None else (only_round, only_round + 1)
    for state, _ in moments(log, first, stop, bookmarks, only_endings=not watch):
        if watch:
            watch(state)
        if state.turn is None:
            yield state


def moments(
    log: Log, first: int = 0, stop: int | None = None, bookmarks: Bookmarks | None = None, only_endings: bool = False
) -> Iterator[tuple[Round, int]]:
    """The round after the deal and after each action, with the number of turns taken. Raises Mismatch.

    It covers the rounds from `first` up to `stop`. Later rounds are not read.
    """
    count, dealer = len(log.rounds), _RecordedDealer()
    stop = count if stop is None else min(stop, count)
    nearest = bookmarks.nearest(first) if bookmarks else None
    start, referee, totals = nearest or _Place(0, Referee(terms_of(log)), [0] * len(log.bots))
    for number in range(start, stop):
        if bookmarks:
            bookmarks.pass_by(_Place(number, referee, totals))
        played, every_turn = log.rounds[number], number >= first and not only_endings
        dealer.left = [] if played.deck is None else [played.deck, *played.reshuffles]
        try:
            if not referee.deal(dealer):
                raise _BadRound("the match was already over")
            state = referee.state
            for turn, action in enumerate(played.actions):
                if state.turn is None:
                    raise _BadRound(f"turn {turn} comes after the end of the round")
                if every_turn:
                    yield state, turn
                try:
                    referee.play(action)
                except IllegalAction as error:
                    raise _BadRound(f"turn {turn}: {error}") from None
            _check_ending(state, played, dealer)
        except _BadRound as error:
            raise Mismatch(log, f"round {number}: {error}") from None
        referee.rounds = []  # or it would build a second log
        totals = list(map(add, totals, state.payoffs))
        if number >= first:
            yield state, len(played.actions)
    if stop < count:
        if bookmarks:
            bookmarks.leave_at(_Place(stop, referee, totals))
        return
    if totals != log.payoffs:
        raise Mismatch(log, f"the rounds add up to {totals}, but the log's payoffs are {log.payoffs}")
    if not log.stopped and count < log.planned_rounds and referee.deal(Deals(b"")):
        raise Mismatch(log, f"it stops after {count} of its {log.planned_rounds} rounds")


def mismatch_in(log: Log, on_round: Watcher | None = None) -> str | None:
    """`on_round` sees each round that is over."""
    try:
        for state in replay(log):
            if on_round:
                on_round(state)
    except Mismatch as error:
        return error.reason
    return None


def _check_ending(state: Round, played: RoundLog[Any], dealer: "_RecordedDealer") -> None:
    if state.turn is not None:
        raise _BadRound("the actions stop before the round is over")
    if state.payoffs != played.payoffs:
        raise _BadRound(f"the rules give payoffs {list(state.payoffs)}, but the log has {list(played.payoffs)}")
    if dealer.left:
        raise _BadRound("it has shuffles that the rules do not make")


class _RecordedDealer:
    left: list[tuple[str, ...]]
    """The shuffles that the round has yet to make."""

    def __init__(self) -> None:
        self._learn(())

    def shuffle(self, round_number: int, count: int, given: Iterable[Any]) -> Shuffled:
        cards = tuple(given)
        if not self.left:
            raise _BadRound("a shuffle is missing")
        if cards is not self._cards:  # most games shuffle the same deck in every round
            self._learn(cards)
        if sorted(names := self.left.pop(0)) != self._in_order:
            raise _BadRound(f"the deck is not a shuffle of the game's {len(cards)} cards")
        return tuple(map(self._by_name.__getitem__, names)), names

    def _learn(self, cards: tuple[Any, ...]) -> None:
        spelt = list(map(str, cards))
        self._cards, self._in_order, self._by_name = cards, sorted(spelt), dict(zip(spelt, cards, strict=True))

    def __deepcopy__(self, memo: object) -> "_RecordedDealer":
        return self  # a bookmark's referee is given another before it deals
