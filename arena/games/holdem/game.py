"""Hold'em as the arena sees it: how one hand leads to the next, and what is rated."""

from collections.abc import Iterator, Sequence

from arena.cards import ALL_CARDS
from arena.games.core.base import ENDLESS, Game, RatedUnit, Shuffle
from arena.games.core.luck import LuckMeter
from arena.games.core.measures import Measure, Occurrence, Rate
from arena.games.core.notation import Notation
from arena.games.core.values import Action, Dealt, Event, RoundEnded, RoundStarted
from arena.games.holdem import commentary, types
from arena.games.holdem.betting import LIMIT_CAP
from arena.games.holdem.evaluator import evaluate
from arena.games.holdem.presenter import HoldemPresenter
from arena.games.holdem.rules import BOARD_PLACES, RAISE_ADVICE, HoldemRound
from arena.games.holdem.spots import Opening, Setup, opening
from arena.games.holdem.types import Options
from arena.games.holdem.words import read_move


class Holdem(Game[Options, HoldemRound]):
    name = "holdem"
    title = "Texas Hold'em"
    rules_version = 1
    seats = range(2, 10)
    max_turns = ENDLESS  # deep stacks allow any number of smallest raises
    options_type = Options
    observation_type = types.Observation
    action_types = (types.Fold, types.Check, types.Call, types.RaiseTo)
    event_types = (
        RoundStarted,
        types.Posted,
        Dealt,
        types.Acted,
        types.BoardDealt,
        types.Returned,
        types.Shown,
        types.Won,
        RoundEnded,
    )
    presenter = HoldemPresenter()
    why_none = dict.fromkeys(("min_raise_to", "max_raise_to"), f"no raise is open: {RAISE_ADVICE}")
    rare_options = ({"stack": 25, "ante": 1}, {"format": "freezeout", "stack": 100}, {"betting": "limit"})

    def start(self, options: Options, seats: int, shuffle: Shuffle, previous: HoldemRound | None) -> HoldemRound | None:
        if previous is None:
            limit, bet = options.betting == "limit", options.blinds[1]
            sizes = (bet, 2 * bet if limit else bet)
            start = opening(Setup((options.stack,) * seats, 0, (options.ante,) * seats, options.blinds, limit, sizes))
        elif options.format == "cash":
            start = previous.opening.next_hand
        else:
            stacks = previous.stacks
            if stacks.count(0) == seats - 1:
                return None
            button = next(seat for seat in previous.order if stacks[seat])
            start = Opening(previous.setup._replace(stacks=stacks, button=button))
        return HoldemRound(options, start, previous.number + 1 if previous else 0, shuffle(ALL_CARDS))

    def describe(self, event: Event, earlier: Sequence[Event], names: Sequence[str]) -> str | None:
        return commentary.describe(event, earlier, names)

    def read_action(self, text: str, obs: types.Observation, names: Sequence[str]) -> Action:
        return read_move(text, obs)

    def rarities(self, obs: types.Observation) -> list[str]:
        others = [stack for seat, stack in enumerate(obs.stacks) if seat != obs.seat and not obs.folded[seat]]
        facts = {
            "facing an all-in": obs.to_call and 0 in others,
            "no raise open": obs.min_raise_to is None,
            "a short stack": obs.stacks[obs.seat] < 3 * obs.options.blinds[1],
        }
        return [name for name, holds in facts.items() if holds]

    def measures(self, finished: HoldemRound) -> Iterator[Measure]:
        turns = [event for event in finished.seen(None) if isinstance(event, types.Acted)]
        for seat in finished.order:
            own = [turn for turn in turns if turn.seat == seat]
            habits = {
                "plays": any(turn.paid for turn in own if turn.street is types.Street.PREFLOP),
                "raises": any(isinstance(turn.action, types.RaiseTo) for turn in own),
                "shows down": seat in finished.shown,
            }
            yield from (Rate("How often each bot plays", habit, seat, did) for habit, did in habits.items())
        for seat in finished.shown:
            yield Occurrence("Hands at showdown", "hand", evaluate(finished.hands[seat] + finished.board).category)

    def board_places(self, seats: int) -> list[int]:
        return [place for street in BOARD_PLACES for place in range(2 * seats, len(ALL_CARDS))[street]]

    def heading(self, options: Options) -> str:
        ante = f", ante {options.ante:,}" if options.ante else ""
        small, big = options.blinds
        stakes = f"blinds {small:,}/{big:,}{ante}, stack {options.stack:,}"
        return f"{self.title} ({options.betting} {options.format}, {stakes})"

    def payoff_unit(self, options: Options) -> str:
        return "chips"

    def payoff_rate(self, options: Options) -> tuple[str, float]:
        return "bb/100", 100 / options.blinds[1]

    def rare_swing(self, options: Options) -> int:
        if options.betting == "limit":
            return min(options.stack, options.ante + LIMIT_CAP * (1 + 1 + 2 + 2) * options.blinds[1])
        return options.stack

    def luck_meter(self, options: Options, seats: int, rounds: int) -> LuckMeter | None:
        if options.format == "freezeout":  # there the chips won change the hands that follow
            return None
        from arena.games.holdem.luck import BoardLuck  # it needs numpy, and no bot's process should pay for that

        return BoardLuck(seats, rounds)

    def rated_unit(self, options: Options) -> RatedUnit:
        # Never the hand: a bot that always raises wins most hands while losing most chips.
        return "match" if options.format == "freezeout" else "set"

    def notation(self) -> Notation:
        from arena.games.holdem.phh import Phh  # no bot's process needs it

        return Phh()

    def finishing_order(self, options: Options, payoffs: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
        """Survivors place by their chips. The rest place by how long they lasted, then by their last stack."""
        places = []
        for results in zip(*payoffs, strict=True):
            stack, lasted = options.stack, 0
            for result in results:
                if stack + result == 0:
                    break
                stack, lasted = stack + result, lasted + 1
            places.append((lasted, stack))
        return places


GAME = Holdem()
