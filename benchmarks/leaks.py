"""A gallery of sound sample bots, each with one planted leak."""

from pathlib import Path
from textwrap import dedent, indent
from typing import NamedTuple

from arena.botfiles.samples import sample_text

_IMPORTS = {
    "holdem": "from arena.games.holdem import Category, Check, Fold, Range, Street, equity, evaluate",
    "gofish": "from arena.games.gofish import Ask",
}


class Leak(NamedTuple):
    name: str
    sound: str  # a sample, by its game and name
    code: str  # it runs after the sound bot has chosen `action`
    where: dict[str, str]  # what a finding that names it has

    def write(self, folder: Path) -> Path:
        source = sample_text(f"bots/{self.sound}.py")
        own = indent(dedent(self.code).strip(), " " * 8)
        act = (
            f"    def act(self, obs):\n        action = self.sound(obs)\n{own}\n        return action\n\n    def sound("
        )
        imports = _IMPORTS[self.sound.partition("/")[0]]
        path = folder / f"{self.name}.py"
        path.write_text(f"{imports}\n{source.replace('    def act(', act)}", encoding="utf-8")
        return path

    def is_named_by(self, where: dict[str, str]) -> bool:
        return self.where.items() <= where.items()


USED_IN_DESIGN = [
    Leak(
        "folds_aces",
        "holdem/adaptive",
        """
        if obs.street is Street.PREFLOP and obs.to_call and obs.bets[obs.seat] > obs.blinds[1]:
            return Fold()
        """,
        {"street": "preflop", "action": "fold"},
    ),
    Leak(
        "calls_rivers",
        "holdem/equity",
        """
        if obs.street is Street.RIVER and action == Fold():
            return obs.check_or_call()
        """,
        {"street": "river", "action": "call"},
    ),
    Leak(
        "shoves_turns",
        "holdem/adaptive",
        """
        if obs.street is Street.TURN and action == Check() and self.rng.random() < 0.3:
            return obs.raise_to(obs.options.stack)
        """,
        {"street": "turn", "action": "raise"},
    ),
    Leak(
        "never_bets_rivers",
        "holdem/equity",
        """
        if obs.street is Street.RIVER and not obs.to_call:
            return Check()
        """,
        {"street": "river", "action": "check"},
    ),
    Leak(
        "misses_sure_asks",
        "gofish/tracker",
        """
        others = [ask for ask in obs.legal if ask.rank not in self.known[ask.target]]
        if others and action not in others and self.rng.random() < 0.5:
            return self.rng.choice(others)
        """,
        {"mistake": "misses_sure_ask"},
    ),
    Leak(
        "repeats_itself",
        "gofish/tracker",
        """
        last = getattr(self, "last", None)
        if last in obs.legal and action.rank not in self.known[action.target]:
            action = last
        self.last = action
        """,
        {"mistake": "asks_again"},
    ),
]

WRITTEN_AFTERWARDS = [
    Leak(
        "gives_up_turns",
        "holdem/equity",
        """
        if obs.street is Street.TURN and obs.to_call and evaluate(obs.hand + obs.board).category < Category.STRAIGHT:
            return Fold()
        """,
        {"street": "turn", "action": "fold"},
    ),
    Leak(
        "chases_flops",
        "holdem/adaptive",
        """
        if obs.street is Street.FLOP and action == Fold():
            return obs.raise_to(max(obs.bets) + 2 * obs.pot)
        """,
        {"street": "flop", "action": "raise"},
    ),
    Leak(
        "shy_on_the_button",
        "holdem/equity",
        """
        if obs.street is Street.PREFLOP and obs.seat == obs.button and not Range.top(0.2).weight(obs.hand):
            return obs.check_or_fold()
        """,
        {"street": "preflop", "action": "fold"},
    ),
    Leak(
        "shoves_any_ace",
        "holdem/adaptive",
        """
        if obs.street is Street.PREFLOP and obs.to_call > obs.blinds[0] and max(card.rank for card in obs.hand) == 14:
            return obs.raise_to(obs.options.stack)
        """,
        {"street": "preflop", "action": "raise"},
    ),
    Leak(
        "bluffs_rivers",
        "holdem/adaptive",
        """
        if obs.street is Street.RIVER and action == Fold():
            return obs.raise_to(3 * max(obs.bets))
        """,
        {"street": "river", "action": "raise"},
    ),
    Leak(
        "forgets_high_ranks",
        "gofish/memory",
        """
        if action in self.sure and action.rank > 8:
            return self.rng.choice(obs.legal)
        """,
        {"mistake": "misses_sure_ask"},
    ),
    Leak(
        "asks_lowest",
        "gofish/memory",
        """
        if action not in self.sure:
            return obs.legal[0]
        """,
        {"mistake": "asks_again"},
    ),
]
"""These were written once the method was fixed, and are kept whatever the review makes of them."""
