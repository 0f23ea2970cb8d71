"""Calling a bot's code. Every isolation goes through here, which is why they give the same results."""

import copy
import sys
from collections.abc import Callable, Iterable, Sequence
from types import FrameType
from typing import Any

from arena.games import Action, AnyGame, Event, Observation
from arena.player import BatchPlayer, Player, acts_together
from arena.runtime.base import Briefing, Sharing, bounded_notes
from arena.runtime.faults import BotFault, Place, is_fatal
from arena.runtime.named_game import named_game, wrong_game
from arena.runtime.python.answers import well_formed
from arena.runtime.python.attributes import Clock, attributes, defined
from arena.runtime.python.blame import Origin, blame
from arena.runtime.python.compiled import Compiled
from arena.runtime.python.loader import ADAPTER_MODULE, Loader, require_methods
from arena.terms import Terms

Method = Callable[[Any], Any]

_MAX_TRACED_CALLS = 500  # in a turn; profiling slows a bot down, and its time is being measured
_NOT_YET = object()


def new_player(cls: type[Player], briefing: Briefing, clock: Clock | None = None) -> Player:
    if (declared := _declared_game(cls)) not in (briefing.terms.game.name, "any"):
        raise wrong_game(declared, briefing.terms.game.name, 'set `game = "{}"` in its class')
    player = cls.__new__(cls)
    vars(player).update(attributes(cls, briefing, clock or Clock(briefing.terms.limits.match_seconds)))
    cls.__init__(player)
    return player


class LoadedBot:
    """A bot's class, for all the matches that it serves. Each method raises BotFault for whatever it does wrong."""

    def __init__(
        self, origin: Origin, terms: Terms | None, cls: type[Player] | None = None, compiled: Compiled | None = None
    ) -> None:
        """Without `cls`, the bot is loaded from its folder."""
        self.origin = origin
        self.game = terms.load_game() if terms else None  # first, because the bot imports its types
        self._loader = Loader(origin, compiled)
        try:
            self.cls = cls or self._loader.load()
            require_methods(self.cls, origin)
            self.declared_game = _declared_game(self.cls)
            self.sharing: Sharing = "alone"
            if issubclass(self.cls, BatchPlayer):
                self.sharing = "together" if acts_together(self.cls) else "shared"
        except BaseException as error:
            raise self._loader.explain(self.blame(error)) from None
        self.notes = bounded_notes(self._loader.notes)

    def sit(self, briefing: Briefing) -> "SeatedPlayer":
        try:
            return SeatedPlayer(self, briefing)
        except BaseException as error:
            raise self._loader.explain(self.blame(error)) from None

    def act_many(self, players: Sequence[Player], observations: Sequence[Observation]) -> list[object]:
        given = self.cls.act_many(list(players), list(observations))  # type: ignore[attr-defined]
        answers = list(given) if isinstance(given, Iterable) else []
        if len(answers) != len(players):
            advice = "return a list with one action for each player"
            raise BotFault("illegal", "act_many did not return as many actions as it had players", advice=advice)
        return answers

    def ask_together(
        self, players: Sequence["SeatedPlayer"], seen: Sequence[Observation]
    ) -> list[int | Action | BotFault]:
        """Like `ask`, for several matches. Faults are returned. A failed call is a fault in each."""
        try:
            answers = self.act_many([one.player for one in players], seen)
        except BaseException as error:
            fault = self.blame(error, seen[0])
            return [copy.copy(fault) for _ in players]
        checked: list[int | Action | BotFault] = []
        for player, obs, answer in zip(players, seen, answers, strict=True):
            try:
                checked.append(player.ask(obs, answer))
            except BotFault as fault:
                checked.append(fault)
        return checked

    def blame(self, error: BaseException, obs: Observation | None = None) -> BotFault:
        return blame(error, self.origin, self.game, obs)


class SeatedPlayer:
    """The bot in one match. `tell` and `ask` raise BotFault for whatever it does wrong."""

    def __init__(self, bot: LoadedBot, briefing: Briefing) -> None:
        assert bot.game
        self._bot, self._game, self._action_types = bot, bot.game, frozenset(bot.game.action_types)
        self._frame: FrameType | None = None
        self.clock = Clock(briefing.terms.limits.match_seconds)
        self.player = player = new_player(bot.cls, briefing, self.clock)
        # With `act_many` for a lone match too, it cannot matter how matches were grouped.
        act = self._act_in_a_call_of_one if bot.sharing == "together" else player.act
        self.act: Method = self._traced(act) if briefing.traced else act
        self.observe: Method | None = None
        if vars(player).get("observe", defined(type(player), "observe")) is not Player.observe and callable(
            player.observe
        ):
            self.observe = player.observe

    def _act_in_a_call_of_one(self, obs: Observation) -> object:
        return self._bot.act_many([self.player], [obs])[0]

    def keep_own_time(self) -> None:
        self.act = self.clock.running_in(self.act)
        self.observe = self.observe and self.clock.running_in(self.observe)

    def tell(self, events: Sequence[Event]) -> None:
        """Deliver every event, even after one of them raised, so that the bot misses nothing."""
        if self.observe is None:
            return
        first = None
        for event in events:
            try:
                self.observe(event)
            except BaseException as error:
                if first is None or not isinstance(error, Exception):
                    first = self._bot.blame(error)
                    if is_fatal(first.kind):
                        break
        if first:
            raise first

    def ask(self, obs: Observation, answer: Any = _NOT_YET) -> int | Action:
        """The bot's action: its index in `obs.legal`, or else a well-formed action for the rules to judge."""
        try:
            if answer is _NOT_YET:
                act = self.act  # Python is slow to call an attribute as if it were a method
                answer = act(obs)
            if type(answer) in self._action_types:
                try:
                    return obs.legal.index(answer)
                except ValueError:
                    pass
            if self._bot.cls.__module__ == ADAPTER_MODULE:
                return _from_adapter(answer, self._game, obs, getattr(self._bot.cls, "advice", None))
            if self._bot.sharing != "together":
                return well_formed(answer, self._game, obs)
            if isinstance(answer, Exception):  # for this match alone
                raise answer
            return well_formed(answer, self._game, obs, "act_many gave")
        except BaseException as error:
            raise self._bot.blame(error, obs) from None

    @property
    def returned_at(self) -> Place | None:
        """The file and line at which `act` last returned, if it is traced."""
        return self._bot.origin.place(self._frame.f_code.co_filename, self._frame.f_lineno) if self._frame else None

    def _traced(self, act: Method) -> Method:
        """A finished frame remembers its last line, so the profiler is needed only to get hold of the frame."""

        origin, left = self._bot.origin, 0

        def catch(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and origin.owns(frame.f_code.co_filename):
                self._frame = frame
                sys.setprofile(None)

        def catch_last(frame: FrameType, event: str, _: object) -> None:
            """An adapter may call the bot several times in a turn. The answer is likely to come from the last call."""
            nonlocal left
            in_the_bot = self._frame is not None and origin.owns(self._frame.f_code.co_filename)
            if event == "call" and frame.f_back:
                filename, caller = frame.f_code.co_filename, frame.f_back.f_code.co_filename
                enters_the_bot = origin.owns(filename) and (origin.adapts(caller) or not in_the_bot)
                if enters_the_bot or (self._frame is None and origin.adapts(filename)):
                    self._frame = frame
            if in_the_bot:
                left -= 1
            if not left:
                sys.setprofile(None)

        def traced(obs: Observation) -> object:
            nonlocal left
            self._frame, left = None, _MAX_TRACED_CALLS
            sys.setprofile(catch_last if self._bot.cls.__module__ == ADAPTER_MODULE else catch)
            try:
                return act(obs)
            finally:
                sys.setprofile(None)

        return traced


def _from_adapter(answer: object, game: AnyGame, obs: Observation, advice: object) -> Action:
    """The usual advice is about `act` and the arena's actions, which an adapted bot may know nothing of."""
    try:
        return well_formed(answer, game, obs, "the adapter passed on")
    except BotFault as fault:
        if isinstance(answer, Action):
            raise
        hint = "a `return` may be missing" if answer is None else "give an answer that the adapter understands"
        if isinstance(advice, str):
            hint = f"{hint}: {advice}" if answer is None else advice
        raise BotFault("illegal", fault.cause.problem, advice=hint) from None


def _declared_game(cls: type[Player]) -> str:
    if not isinstance(cls.game, str):
        raise BotFault("error", f'{cls.__name__}.game must be a name such as "gofish", or "any"')
    return named_game(cls.game, f"{cls.__name__}.game")
