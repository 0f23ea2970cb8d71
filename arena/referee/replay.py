"""Running a log through the rules again. No bot is needed."""

from collections.abc import Iterable, Iterator
from typing import Any

from arena.errors import InputError
from arena.games import IllegalAction, Round
from arena.referee.log import Log, RoundLog, terms_of
from arena.referee.referee import Referee, Watcher
from arena.referee.seeds import Deals, Shuffled


class Mismatch(InputError):
    """The rules do not give what a log says."""

    def __init__(self, log: Log, reason: str) -> None:
        super().__init__(f"match {log.id} is damaged, because the rules contradict its log: {reason}")
        self.reason = reason


class _BadRound(Exception):
    """Becomes a Mismatch that names the round."""


def replay(log: Log, watch: Watcher | None = None, only_round: int | None = None) -> Iterator[Round]:
    """Each round, played to its end. `watch` is called after the deal and after each action.

    Raises Mismatch at the first thing that the rules contradict.
    """
    for state, _ in moments(log) if only_round is None else moments(log, only_round, only_round + 1):
        if watch:
            watch(state)
        if state.turn is None:
            yield state


def moments(log: Log, first: int = 0, stop: int | None = None) -> Iterator[tuple[Round, int]]:
    """The round after the deal and after each action, with the number of turns taken. Raises Mismatch.

    It covers the rounds from `first` up to `stop`. Later rounds are not read.
    """
    count = len(log.rounds)
    stop = count if stop is None else min(stop, count)
    referee, totals = Referee(terms_of(log)), [0] * len(log.bots)
    for number in range(stop):
        played = log.rounds[number]
        dealer = _RecordedDealer(played)
        try:
            if not referee.deal(dealer):
                raise _BadRound("the match was already over")
            state = referee.state
            for turn, action in enumerate(played.actions):
                if state.turn is None:
                    raise _BadRound(f"turn {turn} comes after the end of the round")
                if number >= first:
                    yield state, turn
                try:
                    referee.play(action)
                except IllegalAction as error:
                    raise _BadRound(f"turn {turn}: {error}") from None
            _check_ending(state, played, dealer)
        except _BadRound as error:
            raise Mismatch(log, f"round {number}: {error}") from None
        referee.rounds = []  # or it would build a second log
        totals = [total + payoff for total, payoff in zip(totals, state.payoffs, strict=True)]
        if number >= first:
            yield state, len(played.actions)
    if stop < count:
        return
    if totals != log.payoffs:
        raise Mismatch(log, f"the rounds add up to {totals}, but the log's payoffs are {log.payoffs}")
    if not log.stopped and count < log.planned_rounds and referee.deal(Deals(b"")):
        raise Mismatch(log, f"it stops after {count} of its {log.planned_rounds} rounds")


def mismatch_in(log: Log) -> str | None:
    try:
        for _ in replay(log):
            pass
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
    def __init__(self, played: RoundLog[Any]) -> None:
        self.left = [] if played.deck is None else [played.deck, *played.reshuffles]

    def shuffle(self, round_number: int, count: int, given: Iterable[Any]) -> Shuffled:
        cards = tuple(given)
        if not self.left:
            raise _BadRound("a shuffle is missing")
        names, spelt = self.left.pop(0), list(map(str, cards))
        if sorted(names) != sorted(spelt):
            raise _BadRound(f"the deck is not a shuffle of the game's {len(cards)} cards")
        by_name = dict(zip(spelt, cards, strict=True))
        return tuple([by_name[name] for name in names]), names
