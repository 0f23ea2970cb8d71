"""Playing a game many times to check its rules, whether it is built in or a plug-in."""

import contextlib
import itertools
import random
import sys
import traceback
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import inspect
from msgspec.structs import astuple, replace

from arena.checks.conformance.inspections import check_drawing, check_log, check_swing, check_wire
from arena.checks.conformance.rehearsal import Flaw, Rehearsal
from arena.checks.conformance.transcript import check_other_process
from arena.checks.conformance.twins import check_secrecy
from arena.checks.conformance.watchdog import Stuck, Watchdog
from arena.checks.conformance.worlds import WorldCheck
from arena.checks.sparring import STYLES
from arena.errors import GameError
from arena.games import Action, IllegalAction, Observation, Round
from arena.games.core.base import parts_of
from arena.games.core.plugins import game_error
from arena.referee.partners import undeclared_teams
from arena.referee.referee import require_valid_ending
from arena.search import can_sample
from arena.terms import Terms

CHECKS = {
    "endless": "Rounds end",
    "refused": "Listed actions are accepted",
    "accepted": "Other actions are refused",
    "random": "The same deal and actions give the same result",
    "types": "Observations and events reach a bot unchanged",
    "scene": "Scenes and commentary draw",
    "leak": "Twin rounds show no hidden card",
    "log": "Logs replay",
    "swing": "Payoffs keep to the largest swing, if it is stated",
    "world": "Sampled worlds, if any, agree and play on",
    "error": "The rules raise no exception",
}
"""The title of each check, by the kind of problem that it finds."""

_TURNS = 1_500  # total for all tables; each table still gets one round of every style
_MAX_ROUNDS = 300
_TURNS_LOOKED_AT = 300  # per round
_MATCH = 3
_ROUNDS_SAMPLED = 12  # per table
_STUCK_SECONDS = 5
_ABSURD = 10**15


class Conformance:
    """Runs all checks when created. `problems` holds the first problem of each kind."""

    def __init__(self, tables: Sequence[Terms]) -> None:
        self.problems: dict[str, str] = {}
        self.warnings: list[str] = []
        self.rounds = self.turns = self.twins = self.worlds = 0
        self._rng = random.Random(0)
        self._seen: dict[Action, None] = {}
        self._unlisted_accepted = self._unlisted_refused = 0  # actions tried that were not in `obs.legal`
        self._to_sample: list[tuple[Rehearsal, list[Action]]] = []
        self._watchdog = Watchdog()
        with self._watchdog.running():
            self._check(tables)

    @property
    def finished(self) -> bool:
        """Whether rounds could be played through, so that every check was run."""
        return self.rounds > 0 and not self.problems.keys() & {"endless", "refused", "random", "types", "error"}

    def _check(self, tables: Sequence[Terms]) -> None:
        for terms in tables:
            self._terms = terms
            self._check_table(self.turns + _TURNS // len(tables))
        if not self.problems:
            with self._noting():
                check_other_process(self._terms)
        if self._unlisted_accepted > 10 and not self._unlisted_refused:
            self.problems.setdefault("accepted", "every action is accepted, listed or not; see `objection`")
        if not self.problems and can_sample(self._terms.game):  # faulty rules would spoil the worlds too
            self._check_worlds()
        if self.finished:
            with self._noting():
                self.warnings += itertools.islice(filter(None, map(undeclared_teams, tables)), 1)

    def _check_table(self, until_turns: int) -> None:
        rehearsal = Rehearsal(self._terms, self.rounds)
        for number, style in zip(range(_MAX_ROUNDS), itertools.cycle(STYLES)):
            if (number >= len(STYLES) and self.turns >= until_turns) or (self.problems and not self.finished):
                break
            actions = None
            with self._noting():
                actions = self._play(rehearsal, style)
            if actions is not None:
                self.rounds, self.turns = self.rounds + 1, self.turns + len(actions) + 1
            if actions and number < _ROUNDS_SAMPLED:
                self._to_sample.append((rehearsal, actions))
            if actions is not None and "types" not in self.problems:  # mutable values would cause false alarms
                with self._noting():
                    self._probe(rehearsal, actions)
                with self._noting():
                    self.twins += check_secrecy(rehearsal, actions, self._rng.randrange(self._terms.seats), self._rng)
            if actions is None or len(rehearsal.earlier) + 1 == _MATCH:
                rehearsal = Rehearsal(self._terms, self.rounds)
            else:
                rehearsal = rehearsal._replace(earlier=(*rehearsal.earlier, actions))
        if self.finished:
            with self._noting():
                check_log(self._terms)

    def _check_worlds(self) -> None:
        check = WorldCheck(self._terms.game, self._rng)
        for rehearsal, actions in self._to_sample:
            self._terms = rehearsal.terms
            with self._noting(if_stuck=("world", "a few worlds were still being sampled and played")):
                check.check_round(rehearsal, actions)
            self.worlds = check.positions
            if self.problems:
                return
        with self._noting():
            check.check_variety()

    def _play(self, rehearsal: Rehearsal, style: str) -> list[Action] | None:
        """Play a round and return its actions, or None if the match was already over."""
        game, generators = self._terms.game, _generators()
        state = rehearsal.deal()
        if state is None:
            return None
        actions: list[Action] = []
        course = []
        while True:
            if len(actions) < _TURNS_LOOKED_AT:
                with self._noting():
                    check_drawing(game, state, whole=state.turn is None)
            if state.turn is None or len(actions) == game.max_turns:
                break
            obs = _observation(state)
            if len(actions) < _TURNS_LOOKED_AT:
                course.append(obs)
                self._seen |= dict.fromkeys(obs.legal)
                with self._noting():
                    check_wire(game, obs)
            actions.append(STYLES[style](obs.legal, self._rng))
            _apply_listed(state, actions[-1])
        if state.turn is not None:
            raise Flaw("endless", f"a round is still going after {game.max_turns:,} turns, the last {actions[-1]!r}")
        require_valid_ending(game, state, len(rehearsal.earlier))
        with self._noting():
            check_swing(self._terms, state.payoffs)

        advice = "take all chance from `shuffle`, and keep all state in the round"
        if _generators() != generators:
            raise Flaw("random", f"the rules use a global random generator; {advice}")
        again = [(one.observe() if one.turn is not None else one.seen(None)) for one in rehearsal.steps(actions)]
        if "types" not in self.problems and (again[: len(course)] != course or again[-1] != state.seen(None)):
            raise Flaw("random", f"the same deal and actions went differently a second time; {advice}")
        return actions

    def _probe(self, rehearsal: Rehearsal, actions: list[Action]) -> None:
        """At a few turns, try other actions than the one that was played."""
        for turn in self._rng.sample(range(len(actions)), min(2, len(actions))):
            state = rehearsal.after(actions[:turn])
            before = state.observe(), state.scene(None)
            for action in (*before[0].legal, state.default_action()):
                if why := state.objection(action):
                    raise _refused(action, why)
            for action in self._rng.sample(before[0].legal, min(2, len(before[0].legal))):
                _apply_listed(rehearsal.after(actions[:turn]), action)
            others = self._rng.sample(list(self._seen), min(8, len(self._seen)))
            absurd = [one for action in others[:2] for one in _with_absurd_numbers(action)]
            for action in (one for one in (*others, *absurd) if one not in before[0].legal):
                try:
                    state.apply(action)
                except IllegalAction:
                    self._unlisted_refused += 1
                    if (state.observe(), state.scene(None)) != before:
                        raise Flaw("accepted", f"{action!r} was refused, but it changed the round") from None
                    continue
                self._unlisted_accepted += 1
                if action in absurd:
                    raise Flaw("accepted", f"{action!r} is accepted; see `objection`")
                state = rehearsal.after(actions[:turn])

    @contextlib.contextmanager
    def _noting(self, if_stuck: tuple[str, str] = ("endless", "the rules were still busy")) -> Iterator[None]:
        """Record the problem that the block raises. `if_stuck` is the kind and the words for one that does not end."""
        try:
            with self._watchdog.limit(_STUCK_SECONDS):
                yield
            return
        except Flaw as flaw:
            kind, message = flaw.kind, str(flaw)
        except Stuck as stuck:
            own = game_error(stuck)
            kind, message = if_stuck[0], f"{if_stuck[1]} after {_STUCK_SECONDS} s"
            message += ", at:\n" + "\n".join(str(own).split("\n")[2:-1]) if own else ""
        except GameError as error:
            kind, message = "error", str(error)
        except Exception as error:
            kind, message = "error", str(game_error(error) or "".join(traceback.format_exception(error)).strip())
        self.problems.setdefault(kind, f"In {self._terms.heading} with {self._terms.seats} seats, {message}")


def tables_for(terms: Terms, vary_options: bool, vary_seats: bool) -> list[Terms]:
    """The fewest and most seats and one between, with each choice of each option."""
    game, variants = terms.game, [terms.options]
    if vary_options:
        changes = list(parts_of(game).situations.rare_options)
        for field in msgspec.structs.fields(game.options_type):
            info = inspect.type_info(field.type)
            choices = (True, False) if isinstance(info, inspect.BoolType) else getattr(info, "values", ())
            changes += [{field.name: choice} for choice in choices]
        for change in changes:
            with contextlib.suppress(msgspec.ValidationError):
                variants.append(msgspec.convert(change, game.options_type))
    seats = sorted({*game.seats[:2], game.seats[-1]}) if vary_seats else [terms.seats]
    return [terms.changed(options=options, seats=count) for options in dict.fromkeys(variants) for count in seats]


def _observation(state: Round) -> Observation:
    if state.turn not in range(state.seats):
        raise GameError(f"the turn was given to seat {state.turn!r}, which does not exist")
    obs = state.observe()
    if not isinstance(obs, Observation) or obs.seat != state.turn or obs.history != state.seen(state.turn):
        raise GameError("`observe` must return the game's Observation, built with **self.basics()")
    if not obs.legal:
        raise Flaw("endless", f"it is seat {state.turn}'s turn, but no action is legal")
    return obs


def _apply_listed(state: Round, action: Action) -> None:
    try:
        state.apply(action)
    except IllegalAction as error:
        raise _refused(action, error.why) from None


def _refused(action: Action, why: str) -> Flaw:
    return Flaw("refused", f"{action!r} is offered as legal, but refused: {why}")


def _with_absurd_numbers(action: Action) -> Iterator[Action]:
    for name, value in zip(action.__struct_fields__, astuple(action), strict=True):
        if type(value) is int:
            yield from (replace(action, **{name: number}) for number in (-_ABSURD, _ABSURD))


def _generators() -> list[Any]:
    numpy = sys.modules.get("numpy.random")
    return [random.getstate(), numpy and repr(numpy.get_state()[1:3])]
