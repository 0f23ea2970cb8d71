"""Hold'em's events in words."""

from collections.abc import Sequence

from arena.games import Dealt, Event, spell
from arena.games.holdem.evaluator import evaluate
from arena.games.holdem.types import Acted, BoardDealt, Call, Check, Posted, RaiseTo, Returned, Shown, Street, Won


def describe(event: Event, earlier: Sequence[Event], names: Sequence[str]) -> str | None:
    match event:
        case Posted(seat, amount):
            return f"{names[seat]} posts {amount:,}"
        case Dealt(seat, cards):
            return f"{names[seat]} is dealt {spell(cards)}"
        case Acted(seat, _, Check()):
            return f"{names[seat]} checks"
        case Acted(seat, _, Call(), paid):
            return f"{names[seat]} calls {paid:,}"
        case Acted(seat, street, RaiseTo(amount)):
            opened = street is Street.PREFLOP or any(
                isinstance(before, Acted) and before.street is street and before.paid for before in earlier
            )
            return f"{names[seat]} {'raises to' if opened else 'bets'} {amount:,}"
        case Acted(seat):
            return f"{names[seat]} folds"
        case BoardDealt(street, cards):
            return f"The {street} is {spell(cards)}"
        case Shown(seat, cards):
            board = [card for before in earlier if isinstance(before, BoardDealt) for card in before.cards]
            best = evaluate([*cards, *board])
            return f"{names[seat]} shows {spell(cards)}: {best.category} ({spell(best.cards)})"
        case Returned(seat, amount):
            return f"{names[seat]} takes back {amount:,}, uncalled"
        case Won(seat, amount):
            return f"{names[seat]} wins {amount:,}"
    return None
