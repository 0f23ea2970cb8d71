"""The groups of like decisions in which a leak may show, and the words for each."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import permutations
from typing import NamedTuple

import numpy as np

from arena.games.core.judging import OTHER, OWN, Floats, Groups, Ints, Often, Wording
from arena.games.poker.review import costs, lines
from arena.games.poker.review.costs import AN_OPPONENTS, BETTING, FOLDING, STAYING, Costs
from arena.games.poker.review.grades import GRADES, STRONG, Grader
from arena.games.poker.review.lines import BET, LARGE_BET, LARGE_RAISE, NO_BET, POSITIONS, RAISE

_Values = tuple[int, ...]
_Choices = list[Sequence[_Values]]  # for each field of a situation

_ANY_BET = (lines.BETS_LITTLE, lines.BETS, lines.BETS_MUCH)
_DEEDS: list[tuple[_Values, int]] = [
    ((lines.FOLDS,), STAYING),
    ((lines.CHECKS,), BETTING),
    ((lines.CALLS,), FOLDING),
    ((lines.CALLS,), BETTING),
    (_ANY_BET, STAYING),
    (_ANY_BET, FOLDING),
    ((lines.BETS_MUCH,), STAYING),
    ((lines.BETS_MUCH,), FOLDING),
    ((lines.BETS_MUCH,), BETTING),
    ((lines.BETS_LITTLE,), BETTING),
    *(
        ((did,) if did < lines.BETS_LITTLE else _ANY_BET, AN_OPPONENTS + other)
        for did, other in permutations(range(4), 2)
    ),
]
"""Some actions, and what they are weighed against."""
_FACING: dict[_Values, tuple[str, str]] = {
    (NO_BET,): ("when nobody has raised", "when nobody has bet"),
    (BET, LARGE_BET): ("facing a raise", "facing a bet"),
    (RAISE, LARGE_RAISE): ("facing a re-raise", "facing a raise"),
    (BET, LARGE_BET, RAISE, LARGE_RAISE): ("facing a raise or a re-raise", "facing a bet or a raise"),
    (LARGE_BET, LARGE_RAISE): ("facing any raise of more than the pot", "facing a bet or raise of more than the pot"),
    (BET, RAISE): ("facing any raise of up to the pot", "facing a bet or raise of up to the pot"),
    (NO_BET, BET, LARGE_BET, RAISE, LARGE_RAISE): ("", ""),
}
"""The words in the first round of betting, and after it."""
_GRADES = [
    tuple(range(GRADES)),
    *(tuple(range(low, low + size)) for size in range(1, GRADES) for low in range(GRADES + 1 - size)),
]
_POSITIONS = [tuple(range(len(POSITIONS))), *((one,) for one in range(len(POSITIONS)))]
_AT = dict(
    zip(
        POSITIONS,
        (
            "in early position",
            "in middle position",
            "in the cutoff",
            "on the button",
            "in the small blind",
            "in the big blind",
        ),
        strict=True,
    )
)


class _Situation(NamedTuple):
    streets: _Values
    facing: _Values
    grades: _Values
    positions: _Values


class Leaks:
    def __init__(self, streets: Sequence[str], grader: Grader, priced: Costs) -> None:
        self._streets, self._grader, self._costs = streets, grader, priced
        every: _Choices = [[(one,) for one in range(len(streets))], list(_FACING), _GRADES, _POSITIONS]
        best_hands: _Choices = [*every[:2], [(GRADES - 1,)], _POSITIONS[:1]]
        self._searches = [(actions, other, every, False) for actions, other in _DEEDS]
        self._searches.insert(0, ((lines.FOLDS,), STAYING, best_hands, True))

    def groups(self, codes: Ints) -> Iterator[Groups]:
        *situation, action, alternative = np.unravel_index(codes, (*self._costs.situations, costs.ALTERNATIVES))
        for actions, other, axes, are_blunders in self._searches:
            if (chosen := np.isin(action, actions) & (alternative == other)).any():
                by_axis = [
                    np.array([[value in one for value in range(size)] for one in choices])[:, values[chosen]]
                    for choices, size, values in zip(axes, self._costs.situations, situation, strict=False)
                ]
                members = reduce(lambda a, b: (a[:, None] & b).reshape(-1, a.shape[1]), by_axis)
                yield Groups(codes[chosen], members, partial(self._words, actions, other, axes), are_blunders)

    def _words(self, actions: _Values, other: int, axes: _Choices, place: int, _: Floats) -> Wording:
        places = np.unravel_index(place, [len(choices) for choices in axes])
        situation = _Situation(*(choices[int(at)] for choices, at in zip(axes, places, strict=True)))
        if other == BETTING:  # only strong hands were weighed against a bet
            situation = situation._replace(grades=tuple([grade for grade in situation.grades if grade >= STRONG]))
        # Name no hand and no position in which the bot never does it.
        times = self._costs.sums[costs.TIMES, OWN][np.ix_(*situation, actions)].sum(axis=(0, 1, 4))
        grades, positions = (
            np.array(values)[times.any(axis=axis)] for values, axis in zip(situation[2:], (1, 0), strict=True)
        )
        situation = situation._replace(grades=tuple(range(grades[0], grades[-1] + 1)))
        if len(positions) == 1:
            situation = situation._replace(positions=(int(positions[0]),))
        sums = self._costs.sums[np.ix_(range(len(self._costs.sums)), (OWN, OTHER), *situation)].sum(axis=(2, 3, 4, 5))
        done, chances = sums[..., actions].sum(axis=-1), sums[costs.TIMES].sum(axis=-1)
        often = Often(*done[costs.TIMES], *chances)
        opens = situation.facing == (NO_BET,) and situation.streets != (0,)
        setting, where = self._setting(situation)
        where["action"] = lines.KINDS[min(actions[0], lines.BETS_LITTLE)]
        evidence = _evidence(actions, other, opens, done[:, OWN])
        return Wording(f"{setting}, it {_verb(actions, opens)} {often}. {evidence}", where, often.stands_out)

    def _setting(self, situation: _Situation) -> tuple[str, dict[str, str]]:
        streets, facing, grades, positions = situation
        name = self._streets[streets[0]]
        where = {"street": name}
        parts = ["Before the flop" if name == "preflop" else f"In {name}" if name[-1].isdigit() else f"On the {name}"]
        if len(positions) == 1:
            where["position"] = POSITIONS[positions[0]]
            parts.append(_AT[where["position"]])
        parts.append(_FACING[facing][streets != (0,)])
        if len(grades) < GRADES:
            where["hand"] = self._grader.words(streets[0], grades[0], grades[-1])
            parts.append(f"with {where['hand']}")
        return ", ".join(filter(None, parts)), where


def _verb(actions: _Values, opens: bool) -> str:
    if actions[0] < lines.BETS_LITTLE:
        return ("folds", "checks", "calls")[actions[0]]
    size: dict[_Values, str] = {
        (lines.BETS_LITTLE,): " under a third of the pot",
        (lines.BETS_MUCH,): " far more than the pot",
    }
    return ("bets" if opens else "raises") + size.get(actions, "")


def _evidence(actions: _Values, other: int, opens: bool, sums: Floats) -> str:
    needed, share = f"{sums[costs.PRICE] / sums[costs.POT]:.0%}", f"{sums[costs.SHARE] / sums[costs.POT]:.0%}"
    bet = "bet" if opens else "raise"
    if other >= AN_OPPONENTS:
        instead = ("folded", "checked", "called", "bet" if opens else "raised")[other - AN_OPPONENTS]
        return f"Opponents that held the same cards and {instead} instead did better."
    if other == BETTING:
        return f"These hands win {share} of the time, so a {bet} of {lines.USUAL_BET:.0%} of the pot would earn more."
    if actions == (lines.FOLDS,):
        if not sums[costs.PRICE]:
            return "It could have checked for free."
        return f"A call needed to win {needed} of the time, and these hands would have won {share}."
    if actions == (lines.CALLS,):
        return f"These calls needed to win {needed} of the time, and won {share}."
    better = "Folding" if other == FOLDING else "Calling or checking" if sums[costs.PRICE] else "Checking"
    at_once = sums[costs.UNCONTESTED] / sums[costs.TIMES]
    return (
        f"These {bet}s take the pot at once {at_once:.0%} of the time, and the hands win {share}. {better} does better."
    )
