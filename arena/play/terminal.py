"""People who play in a terminal, alone or by turns at one keyboard."""

import io
import sys
import textwrap

from rich.text import Text

from arena.games.core.base import IllegalAction, Round, parts_of
from arena.games.core.values import Action, Observation
from arena.play.human_match import HumanMatch
from arena.play.table_text import table_lines
from arena.referee.match import Stop
from arena.referee.seats.base import Seat
from arena.reports.output.terminal import console
from arena.text import one_line

_MAX_LINE = 1_000
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"
"""The screen, and what has scrolled off it."""


class Screen:
    """It shows one person's view at a time. What the others should hear waits for their turn."""

    def __init__(self, match: HumanMatch) -> None:
        self._match, self._game, self._names = match, match.terms.game, match.names
        self._out = console()
        self._typing = bool(sys.stdin and sys.stdin.isatty())
        self._viewer = match.people[0] if len(match.people) == 1 else None
        self._waiting: dict[int, list[Text]] = {seat: [] for seat in match.people}
        self._told = dict.fromkeys(match.people, 0)
        self._state: Round | None = None
        self._turns = 0
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")

    def watch(self, state: Round) -> None:
        self._turns += 1
        if state is not self._state:
            self._state, self._turns, self._told = state, 0, dict.fromkeys(self._told, 0)
        faults, rounds = self._match.new_faults(), self._match.terms.rounds
        for seat, lines in self._waiting.items():
            if self._turns == 0 and rounds > 1:
                lines += [Text(), Text(f"Round {state.number + 1} of {rounds}", "bold underline")]
            events = state.seen(seat)
            told = (
                self._game.describe(events[at], events[:at], self._names) for at in range(self._told[seat], len(events))
            )
            lines += [self._wrapped(line, "  ") for line in (*faults, *filter(None, told))]
            self._told[seat] = len(events)
            if state.turn is None:
                lines += [Text(), Text("The round is over", "bold"), *self._table(seat)]
        self._catch_up()

    def ask(self, obs: Observation, again: bool) -> Action:
        """Raises Stop if the person quits, or the input ends."""
        offer = f"You can {parts_of(self._game).presenter.offer(obs, self._names)}."
        if not again:
            self._hand_over(obs.seat)
            self._show(Text(), Text(f"Turn {self._turns + 1}", "bold"), *self._table(obs.seat))
        self.say(offer)
        while True:
            typed = self._read(f"{self._names[obs.seat]}> ")
            if typed.lower() in ("help", "h", "?"):
                self.say(
                    f"{parts_of(self._game).presenter.how_to_play} Type look to see the table again, or quit to stop."
                )
            elif typed.lower() == "look":
                self._show(*self._table(obs.seat))
            elif typed:
                try:
                    return self._game.read_action(typed, obs, self._names)
                except ValueError as error:
                    self.say(f"Not understood: {error}.")
                    continue
            self.say(offer)

    def hide(self) -> None:
        """At the end: the last person's cards must not stay up."""
        if len(self._waiting) > 1 and self._viewer is not None and self._state and self._state.turn is not None:
            self._clear()

    def say(self, text: str) -> None:
        self._show(self._wrapped(text, ""))

    def _hand_over(self, seat: int) -> None:
        if seat != self._viewer:
            if self._typing:
                hide = "" if self._viewer is None else " to hide your cards"
                self._read(f"\nPress Enter{hide}, and pass to {self._names[seat]}. ")
                self._clear()
                self._read(f"{self._names[seat]}, press Enter when nobody else can see. ")
            self._viewer = seat
            self._show(Text(), Text(f"For {self._names[seat]} only", "bold"))
            self._catch_up()

    def _clear(self) -> None:
        if sys.stdout.isatty():
            print(_CLEAR, end="", flush=True)

    def _read(self, prompt: str) -> str:
        print(prompt, end="", flush=True)
        line = sys.stdin.readline(_MAX_LINE) if sys.stdin else ""
        rest = line
        while len(rest) == _MAX_LINE and not rest.endswith("\n"):
            rest = sys.stdin.readline(_MAX_LINE)
        typed = line.strip().lstrip("\ufeff")
        if not (self._typing and line):
            print(one_line(typed))  # as a terminal would have shown it
        if not line or typed.lower() in ("quit", "exit"):
            raise Stop
        return typed

    def _catch_up(self) -> None:
        if self._viewer is not None:
            self._show(*self._waiting[self._viewer])
            self._waiting[self._viewer].clear()

    def _table(self, viewer: int) -> list[Text]:
        state = self._state
        assert state
        return [Text(line) for line in table_lines(state.scene(viewer), self._names, state.payoffs, self._out.width)]

    def _wrapped(self, text: str, indent: str) -> Text:
        width = max(40, min(100, self._out.width))
        return Text(textwrap.fill(one_line(text), width, initial_indent=indent, subsequent_indent=indent * 2))

    def _show(self, *lines: Text) -> None:
        for line in lines:
            line.highlight_regex(r"\b(10|[2-9JQKA])[♦♥]", "red")
            self._out.print(line)


class TerminalSeat(Seat):
    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self._screen, self._again = screen, False

    def act(self, obs: Observation) -> Action:
        again, self._again = self._again, False
        return self._screen.ask(obs, again)

    def reconsiders(self, refusal: IllegalAction) -> bool:
        self._screen.say(f"Not allowed: {refusal.why}.")
        self._again = True
        return True
