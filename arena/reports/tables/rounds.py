"""A row for each round and seat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from arena.games.core.teams import shared
from arena.referee.outcome import counted_payoffs
from arena.referee.replay import replay
from arena.reports.tables.positions import Positions
from arena.results.logs import LoggedSet
from arena.results.tally import luck_in
from arena.terms import Terms

NO_FAULT = "none"  # not an empty cell: pandas would guess that a long run of those is a column of numbers

_WHO = {"set": int, "match": str, "round": int, "seat": int, "bot": str, "position": int}
_WHAT = {"payoff": int, "adjusted_payoff": float, "fault": str, "faults": int, "forfeited": bool}


class RoundRows:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self.columns: dict[str, Any] = _WHO | _WHAT

    def of(self, played: LoggedSet) -> Iterator[Sequence[Any]]:
        meter, seated = self._terms.luck_meter(), defaultdict(list)
        for rotation in range(len(played.logs)) if meter else played.wanted:
            positions = Positions(self._terms.game, self._terms.seats)
            for state in replay(played.logs[rotation], positions):
                seated[rotation].append(positions.by_seat)
                if meter:
                    meter.watch(rotation, state)
        luck = luck_in(played.logs, meter) if meter else None

        for rotation in played.wanted:
            log, faults = played.logs[rotation], defaultdict(list)
            for fault in log.faults:
                faults[fault.round, fault.seat].append(fault.kind)
            forfeits = {forfeit.seat: forfeit.round for forfeit in log.forfeits}
            counted = counted_payoffs(log) if log.faults and not played.pays_for_faults else None
            for number, by_seat in enumerate(seated.pop(rotation)):
                payoffs = log.rounds[number].payoffs
                for seat, payoff in enumerate(payoffs):
                    kinds = faults.get((number, seat), ())
                    penalty = shared(payoffs, log.teams)[seat] - counted[seat][number] if counted else 0
                    yield (
                        *(played.number, log.id, number, seat, log.bots[seat], by_seat[seat], payoff),
                        payoff - penalty - (luck[rotation][seat][number] if luck else 0.0),
                        kinds[0] if kinds else NO_FAULT,
                        len(kinds),
                        seat in forfeits and number >= forfeits[seat],
                    )
