"""The optional parts that every poker game gets: rare situations, statistics, and all the rest put together."""

from collections.abc import Iterator, Sequence
from functools import partial

from arena.games.core.parts import LuckMeter, Parts, Rate, Situations
from arena.games.poker.rules import RAISE_ADVICE, PokerRound
from arena.games.poker.scoring import PokerScoring
from arena.games.poker.types import Acted, Observation, Options, RaiseTo
from arena.games.poker.variant import Variant
from arena.games.poker.words import PokerPresenter
from arena.games.poker.worlds import sample_world

_HABITS = (
    "The share of its hands in which a bot plays (calls or raises in the first round of betting, before any flop), "
    "raises in that round, and shows down. A big blind can check its way to a showdown without playing."
)


def poker_parts(variant: Variant, shared_types: Sequence[type]) -> Parts:
    burnt = [place for place in range(variant.set_aside) if place not in variant.board_places]
    situations = Situations(
        rare_options=({"stack": 25, "ante": 1}, {"format": "freezeout", "stack": 100}, {"betting": "limit"}),
        rarities=_rarities,
        why_none=dict.fromkeys(("min_raise_to", "max_raise_to"), f"no raise is open: {RAISE_ADVICE}"),
        board_places=lambda seats: [variant.hole_cards * seats + place for place in variant.board_places],
        burnt_places=lambda seats: [variant.hole_cards * seats + place for place in burnt],
    )
    return Parts(
        PokerPresenter(variant),
        PokerScoring(variant),
        situations,
        _measures,
        partial(_luck_meter, variant),
        partial(variant.tuning.notations, variant),
        sample_world=partial(sample_world, variant),
        encoding=variant.tuning.encoding,
        judge=partial(_judge, variant),
        shared_types=shared_types,
    )


def _rarities(obs: Observation) -> dict[str, object]:
    others = [stack for seat, stack in enumerate(obs.stacks) if seat != obs.seat and not obs.folded[seat]]
    return {
        "facing an all-in": obs.to_call and 0 in others,
        "no raise open": obs.min_raise_to is None,
        "a short stack": obs.stacks[obs.seat] < 3 * (obs.blinds[1] or obs.ante),
    }


def _measures(finished: PokerRound) -> Iterator[Rate]:
    turns = [event for event in finished.seen(None) if isinstance(event, Acted) and event.street == 0]
    for seat in finished.order:
        own = [turn for turn in turns if turn.seat == seat]
        habits = {
            "plays": any(turn.paid for turn in own),
            "raises": any(isinstance(turn.action, RaiseTo) for turn in own),
            "shows down": seat in finished.shown,
        }
        yield from (Rate("How often each bot plays", _HABITS, habit, seat, did) for habit, did in habits.items())


def _luck_meter(variant: Variant, options: Options, seats: int, rounds: int) -> LuckMeter | None:
    # In a freezeout, the chips won change the hands that follow.
    if options.format == "freezeout" or not variant.lucky_streets:
        return None
    from arena.games.poker.luck import BoardLuck  # it needs numpy, which a bot's process should not have to import

    return BoardLuck(variant, seats, rounds)


def _judge(variant: Variant) -> object:
    from arena.games.poker.review.judge import PokerJudge  # it needs numpy too

    return PokerJudge(variant)
