"""A match in words. The terminal, the replay table and online tables all show these lines."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.games import AnyGame, Event, Round
from arena.referee.log import Fault, Forfeit
from arena.text import one_line


class Line(NamedTuple):
    text: str
    event: Event | None = None
    """None for a line about a fault."""


class Narrator:
    """Tells what `viewer` may know. A viewer of None knows everything."""

    def __init__(
        self, game: AnyGame, names: Sequence[str], viewer: int | None, faults: Sequence[Fault] = (), live: bool = False
    ) -> None:
        """`faults` may grow as the match goes on. In a `live` match, a seat also hears that another has faulted."""
        self._game, self._names, self._viewer, self._faults, self._live = game, names, viewer, faults, live
        self._state: Round | None = None
        self._by_turn: dict[tuple[int, int | None], list[Fault]] = {}
        self._indexed = self._told = self.turns = 0

    def news(self, state: Round) -> list[Line]:
        """What has happened since the last call. Call it after the deal and after each action."""
        if state is self._state:
            self.turns += 1
        else:
            self._state, self._told, self.turns = state, 0, 0
        lines = [
            Line(f"{self._fault_text(fault)}. The referee plays out its round.")
            for fault in self._faults_at(state.number, self.turns - 1)
        ]
        events = state.seen(self._viewer)
        lines += event_lines(self._game, events, self._names, self._told)
        self._told = len(events)
        return lines

    def after_the_round(self, forfeits: Sequence[Forfeit]) -> list[Line]:
        """Faults that came after a seat's last turn, and forfeits."""
        assert self._state
        number = self._state.number
        lines = [f"After its last turn, {self._fault_text(one)}" for one in self._faults_at(number, None)]
        for forfeit in forfeits:
            if forfeit.round == number and self._viewer in (None, forfeit.seat):
                lines.append(
                    f"{one_line(self._names[forfeit.seat])} forfeits. The referee takes its seat from here on."
                )
        return list(map(Line, lines))

    def _faults_at(self, number: int, turn: int | None) -> list[Fault]:
        for fault in self._faults[self._indexed :]:
            if self._live or self._viewer in (None, fault.seat):
                self._by_turn.setdefault((fault.round, fault.turn), []).append(fault)
        self._indexed = len(self._faults)
        return self._by_turn.get((number, turn), [])

    def _fault_text(self, fault: Fault) -> str:
        """A fault's message can name the cards in that seat's hand."""
        message = f": {fault.message}" if self._viewer in (None, fault.seat) else ""
        return one_line(f"{self._names[fault.seat]} faults ({fault.kind}){message}")


def event_lines(game: AnyGame, events: Sequence[Event], names: Sequence[str], start: int = 0) -> list[Line]:
    texts = ((game.describe(events[at], events[:at], names), events[at]) for at in range(start, len(events)))
    return [Line(one_line(text), event) for text, event in texts if text]


def recent_lines(game: AnyGame, events: Sequence[Event], names: Sequence[str], most: int) -> list[str]:
    return [line.text for line in event_lines(game, events, names, max(0, len(events) - 10 * most))[-most:]]
