"""Who won a hand of poker, and who won a match."""

from collections.abc import Iterator, Sequence

from arena.games.core.parts import Scoring
from arena.games.poker.rules import PokerRound
from arena.games.poker.types import Options, Won, bet_unit
from arena.games.poker.variant import Variant
from arena.text import listed


class PokerScoring(Scoring):
    def __init__(self, variant: Variant) -> None:
        self._variant = variant

    def payoff_rate(self, options: Options) -> tuple[str, float]:
        return "bb/100" if options.blinds[1] else "antes/100", 100 / bet_unit(options)

    def faulted_payoffs(
        self, options: Options, payoffs: Sequence[Sequence[float]], finished: Iterator[PokerRound]
    ) -> Sequence[Sequence[float]]:
        """The referee folds, but in a variant's own step it cannot. Chips that carry over are left as they are."""
        if not self._variant.has_own_steps or options.format == "freezeout":
            return payoffs
        stakes = (zip(hand.spot.betting.stacks, hand.setup.stacks, strict=True) for hand in finished)
        return [[left - start for left, start in by_seat] for by_seat in stakes]

    def finishing_order(self, options: Options, payoffs: Sequence[Sequence[float]]) -> list[tuple[int, float]]:
        """In a freezeout, seats with chips left rank by them. The rest rank by how long they lasted, then by stack."""
        places = []
        for results in zip(*payoffs, strict=True):
            stack, lasted = float(options.stack), 0
            for result in results:
                if stack + result == 0:
                    break
                stack, lasted = stack + result, lasted + 1
            places.append((lasted, stack))
        return places

    def first_score(self, options: Options) -> int:
        return options.stack if options.format == "freezeout" else 0

    def round_winners(self, finished: PokerRound, seats: Sequence[int]) -> list[int]:
        """The winners of the main pot, and any seat that a side pot left with a profit."""
        _, best = next(_pots(finished), (0, []))
        return [seat for seat in seats if seat in best or finished.payoffs[seat] > 0]

    def awards(self, finished: PokerRound, names: Sequence[str]) -> list[str]:
        pots, lines = list(_pots(finished)), []
        for number, (chips, winners) in enumerate(pots):
            side = "the side pot" if len(pots) == 2 else f"side pot {number}"
            pot = "the pot" if len(pots) == 1 else side if number else "the main pot"
            line = f"{listed(names[seat] for seat in winners)} {'split' if winners[1:] else 'wins'} {pot} of {chips:,}"
            first = winners[0]
            if first in finished.shown and (name := self._variant.hand_name(finished.hands[first], finished.board)):
                line += f": {name.partition(' (')[0] if winners[1:] else name}"  # each winner has other cards
            lines.append(line)
        return lines

    def exits(self, finished: PokerRound) -> dict[int, int]:
        if finished.options.format != "freezeout":
            return {}
        before, after = finished.setup.stacks, finished.stacks
        out = [seat for seat in finished.order if not after[seat]]
        left = len(finished.order) - len(out)
        return {seat: left + 1 + sum(before[other] > before[seat] for other in out) for seat in out}

    def exit_rounds(self, options: Options, payoffs: Sequence[Sequence[float]]) -> dict[int, int]:
        if options.format != "freezeout":
            return {}
        order = self.finishing_order(options, payoffs)
        return {seat: lasted for seat, (lasted, _) in enumerate(order) if lasted < len(payoffs)}


def pot_shares(finished: PokerRound) -> Iterator[tuple[int, list[Won]]]:
    """The size and the shares of each pot, the main pot first. They were announced in that order."""
    announced = (event for event in finished.seen(None) if isinstance(event, Won))
    for pot in finished.spot.settlement.pots:
        shares: list[Won] = []
        while sum(share.amount for share in shares) < pot.chips:
            shares.append(next(announced))
        yield pot.chips, shares


def _pots(finished: PokerRound) -> Iterator[tuple[int, list[int]]]:
    """The size and the winners of each pot that has any."""
    return ((chips, [share.seat for share in shares]) for chips, shares in pot_shares(finished) if shares)
