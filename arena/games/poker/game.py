"""The Game class of every poker game: what a variant states, how one hand leads to the next, and what is rated."""

from collections.abc import Sequence
from typing import Any

from arena.cards import ALL_CARDS, Card
from arena.games import Action, Event, Game, Shuffle
from arena.games.core import words
from arena.games.core.base import ENDLESS, RatedUnit
from arena.games.poker import commentary, types
from arena.games.poker.chips.setup import Setup, dead_button
from arena.games.poker.chips.spots import Opening, opening
from arena.games.poker.hands.evaluator import best_of
from arena.games.poker.parts import poker_parts
from arena.games.poker.rules import PokerRound
from arena.games.poker.steps import Bets, Board, Step
from arena.games.poker.types import Observation, Options, bet_unit
from arena.games.poker.variant import Tuning, Variant, name_of
from arena.games.poker.words import read_move
from arena.text import counted

BETTING_ACTIONS = (types.Fold, types.Check, types.Call, types.RaiseTo)
_EVENTS = (types.Posted, types.Acted, types.BoardDealt, types.Returned, types.Shown, types.Won)
_EVENTS_OF_STEPS = (types.Discarded, types.Drew, types.Exposed, types.AddedToBoard)


class Poker(Game[Options, PokerRound]):
    """A poker game. A variant needs a `name`, and states whatever differs from Hold'em."""

    seats = range(2, 10)
    deck: Sequence[Card] = ALL_CARDS
    hole_cards: int = 2
    steps: Sequence[Bets | Board | Step] = (
        *(Bets(), Board("flop", 3, burn=1)),
        *(Bets(), Board("turn", burn=1)),
        *(Bets(size=2), Board("river", burn=1)),
        Bets(size=2),
    )

    max_turns = ENDLESS  # deep stacks allow any number of minimum raises
    observation_type: Any = Observation
    _tuning = Tuning()

    def __init_subclass__(cls) -> None:
        if cls.observation_type is Observation:  # a class for each game, so that an observation tells its game
            cls.observation_type = type("Observation", (Observation,), {"__module__": cls.__module__})
            cls.observation_type.__qualname__ = f"{cls.__qualname__}.observation_type"  # where pickle finds it

    def __init__(self) -> None:
        self.variant = Variant(self, self._tuning, plain_ranking=type(self).evaluate is Poker.evaluate)
        own_events = _EVENTS_OF_STEPS if self.variant.has_own_steps else ()
        self._parts = poker_parts(self.variant, (Options, *BETTING_ACTIONS, *_EVENTS, *own_events))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (), {name: value for name, value in vars(self).items() if name not in ("variant", "_parts")}

    def evaluate(self, hand: tuple[Card, ...], board: tuple[Card, ...]) -> Any:
        """The best five of a seat's cards and the board win."""
        return best_of(hand + board)

    def hand_name(self, hand: tuple[Card, ...], board: tuple[Card, ...]) -> str:
        """What commentary calls a hand at the showdown. By default, the name of an `Evaluation`, or nothing."""
        return name_of(self.evaluate(hand, board))

    def start(self, options: Options, seats: int, shuffle: Shuffle, previous: PokerRound | None) -> PokerRound | None:
        variant = self.variant
        if previous is None:
            start = opening(Setup.of(variant.streets, options, 0, (options.stack,) * seats, 0))
        elif options.format == "cash":
            start = previous.opening.next_hand()
        elif previous.stacks.count(0) == seats - 1:
            return None
        else:
            start = self._next_in_freezeout(previous)
        return PokerRound(variant, options, start, previous.number + 1 if previous else 0, shuffle(variant.deck))

    def _next_in_freezeout(self, last: PokerRound) -> Opening:
        setup = Setup.of(self.variant.streets, last.options, last.number + 1, last.stacks, last.setup.button)
        return Opening(dead_button(last.setup, setup))

    def describe(self, event: Event, earlier: Sequence[Event], names: Sequence[str]) -> str | None:
        return commentary.describe(self.variant, event, earlier, names)

    def read_action(self, text: str, obs: Any, names: Sequence[str]) -> Action:
        if obs.is_betting:
            return read_move(text, obs, names)
        return words.read_action(text, list(dict.fromkeys(map(type, obs.legal))), obs, all_listed=True)

    def heading(self, options: Options) -> str:
        small, big = options.blinds
        stakes = [f"blinds {small:,}/{big:,}"] if big else []
        stakes += [f"ante {options.ante:,}"] if options.ante else []
        if every := options.blinds_double_every:
            stakes.append(f"doubling every {counted(every, 'hand')}")
        own = options.__struct_fields__[len(Options.__struct_fields__) :]
        rest = [f"stack {options.stack:,}", *(f"{name} {words.word(getattr(options, name))}" for name in own)]
        return f"{self.title} ({options.betting} {options.format}, {', '.join(stakes + rest)})"

    def payoff_unit(self, options: Options) -> str:
        return "chips"

    def rated_unit(self, options: Options) -> RatedUnit:
        # Never the hand: a bot that always raises wins most hands while losing most chips.
        return "match" if options.format == "freezeout" else "set"

    def largest_swing(self, options: Options) -> int:
        if options.betting == "limit" and not options.blinds_double_every:
            streets = self.variant.streets
            bets = sum(size * cap for size, cap in zip(streets.sizes, streets.caps, strict=True))
            return min(options.stack, options.ante + bets * bet_unit(options))
        return options.stack
