"""Texas Hold'em, which is poker with every default."""

from arena.games import Dealt, RoundEnded, RoundStarted
from arena.games.core.notation import Notation
from arena.games.holdem import types
from arena.games.holdem.types import Acted, BoardDealt
from arena.games.poker.chips.spots import Opening
from arena.games.poker.game import BETTING_ACTIONS, Poker
from arena.games.poker.rules import PokerRound
from arena.games.poker.types import Options, Posted, Returned, Shown, Won
from arena.games.poker.variant import Tuning, Variant


def _notations(variant: Variant) -> list[Notation]:
    from arena.games.poker.phh import Phh  # no bot's process needs these
    from arena.games.poker.pokerstars import PokerStars

    return [Phh(variant), PokerStars(variant)]


def _encoding() -> object:
    from arena.games.holdem.encoding import ENCODING  # few bots need it

    return ENCODING


def _grader(variant: Variant) -> object:
    from arena.games.holdem.grades import HoldemGrader  # only a review needs it
    from arena.games.poker.review.grades import Grader

    is_usual = variant.plain_ranking and variant.hole_cards == 2 and variant.game.steps is Poker.steps
    return HoldemGrader(variant) if is_usual and len(variant.deck) == 52 else Grader(variant)  # a subclass may differ


BOARD_TEXT = (
    "Five shared cards come face up on the board: first three (the flop), then one (the turn), then one more (the "
    "river). Players bet before the flop, and after each of these steps."
)
TUNING = Tuning(
    types.Street,
    Acted,
    BoardDealt,
    notations=_notations,
    encoding=_encoding,
    deal_text=f"You get two cards that only you see. {BOARD_TEXT}",
    showdown_text="The best five of your two cards and the board win.",
)


class Holdem(Poker):
    name = "holdem"
    title = "Texas Hold'em"
    rules_version = 2
    options_type = types.Options
    observation_type = types.Observation
    action_types = BETTING_ACTIONS
    event_types = (RoundStarted, Posted, Dealt, Acted, BoardDealt, Returned, Shown, Won, RoundEnded)
    _tuning = TUNING._replace(grader=_grader)

    def __init__(self) -> None:
        super().__init__()
        self._parts = self._parts._replace(rules_unchanged=_rules_unchanged)


def _rules_unchanged(options: Options, seats: int) -> int | None:
    changed = options.format == "freezeout" and (seats > 2 or options.blinds_double_every)
    return None if changed else 1


class MovingButtonHoldem(Holdem):
    """Version 1, kept for its logs. The button goes to the next seat with chips, and the blinds follow it."""

    rules_version = 1

    def _next_in_freezeout(self, last: PokerRound) -> Opening:
        stacks = last.stacks
        return Opening(last.setup._replace(stacks=stacks, button=next(seat for seat in last.order if stacks[seat])))


GAME = Holdem()
