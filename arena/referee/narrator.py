"""A match in words. The terminal, the replay table and online tables all show these lines."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from arena.games import AnyGame, Event, Round
from arena.games.core.spectator import Viewer, events_for
from arena.games.core.teams import Teams
from arena.referee.log import Fault, Forfeit
from arena.referee.names import seat_labels
from arena.referee.outcome import RoundEnding, offenders, round_ending
from arena.text import one_line


class Line(NamedTuple):
    text: str
    event: Event | None = None  # None for a line about a fault, or about a seat that is out


class Narrator:
    """Tells what `viewer` may know. A viewer of None knows everything."""

    def __init__(
        self,
        game: AnyGame,
        names: Sequence[str],
        viewer: Viewer,
        faults: Sequence[Fault] = (),
        forfeits: Sequence[Forfeit] = (),
        live: bool = False,
        teams: Teams = (),
        places: Mapping[int, int] = {},
    ) -> None:
        """`faults` and `forfeits` may grow. In a `live` match, a seat also hears that another has faulted.

        A finished match has its `places_after_forfeits`.
        """
        self._game, self._viewer, self._live = game, viewer, live
        self._players, self._teams, self._names = names, teams, seat_labels(names, teams)
        self._faults, self._forfeits, self._places = faults, forfeits, places
        self._state: Round | None = None
        self._by_round: dict[int, list[Fault]] = {}
        self._indexed = self._told = self.turns = 0
        self._actor: int | None = None

    def news(self, state: Round, away: Collection[int] = ()) -> list[Line]:
        """What has happened since the last call. Call it after the deal and after each action.

        The referee is playing for the people who are `away`.
        """
        if state is self._state:
            self.turns += 1
        else:
            self._state, self._told, self.turns, self._actor = state, 0, 0, None
        events = events_for(state, self._viewer)
        lines = event_lines(self._game, events, self._names, self._told)
        earlier = [fault for fault in self._round_faults() if fault.turn is not None and fault.turn < self.turns]
        replaced = [seat for seat in offenders(state.number, earlier, self._forfeits) if self._may_know(seat)]
        if lines and self._actor in (*replaced, *away):
            lines[0] = lines[0]._replace(text=f"{lines[0].text} (played by the referee)")
        self._told, self._actor = len(events), state.turn
        faults = [f"{text}. The referee plays out its round." for text in self._fault_texts(self.turns - 1)]
        return [*map(Line, faults), *lines]

    def after_the_round(self) -> list[Line]:
        """Faults that came after a seat's last turn, and forfeits."""
        assert self._state
        lines = [f"After its last turn, {text}" for text in self._fault_texts(None)]
        for forfeit in self._forfeits:
            if forfeit.round == self._state.number and self._may_know(forfeit.seat):
                name = one_line(self._names[forfeit.seat])
                lines.append(f"{name} forfeits. The referee takes its seat from here on.")
        return list(map(Line, lines))

    def ending(self) -> RoundEnding:
        """Of the round that has just ended. It is the same for every viewer."""
        assert self._state
        losers = offenders(self._state.number, self._round_faults(), self._forfeits)
        places = self._places if self._forfeits else None
        return round_ending(self._game, self._state, self._players, losers, self._teams, places)

    def _may_know(self, seat: int) -> bool:
        return self._live or self._viewer in (None, seat)

    def _round_faults(self) -> list[Fault]:
        assert self._state
        for fault in self._faults[self._indexed :]:
            self._by_round.setdefault(fault.round, []).append(fault)
        self._indexed = len(self._faults)
        return self._by_round.get(self._state.number, [])

    def _fault_texts(self, turn: int | None) -> Iterator[str]:
        for fault in self._round_faults():
            if fault.turn == turn and self._may_know(fault.seat):
                # A fault's message can name the cards in that seat's hand.
                message = f": {fault.message}" if self._viewer in (None, fault.seat) else ""
                yield one_line(f"{self._names[fault.seat]} faults ({fault.kind}){message}")


def event_lines(game: AnyGame, events: Sequence[Event], names: Sequence[str], start: int = 0) -> list[Line]:
    texts = ((game.describe(events[at], events[:at], names), events[at]) for at in range(start, len(events)))
    return [Line(one_line(text), event) for text, event in texts if text]


def recent_lines(game: AnyGame, events: Sequence[Event], names: Sequence[str], most: int) -> list[str]:
    return [line.text for line in event_lines(game, events, names, max(0, len(events) - 10 * most))[-most:]]
