"""A match as text. It is built from scenes and events, so it works for every game."""

import textwrap
from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len

from arena.checks.decisions import Decision
from arena.checks.seat_log import SeatLog
from arena.games import AnyGame, Pile, Round, Scene, spell
from arena.games.core.teams import in_words
from arena.referee.log import Fault, Log, game_of
from arena.referee.names import scores_in_words, seat_labels
from arena.referee.narrator import Narrator, event_lines
from arena.referee.outcome import MatchEnding, match_ending, places_after_forfeits
from arena.referee.replay import Bookmarks, replay
from arena.referee.rounds import BLOCK, totals_before
from arena.reports.output.terminal import Column, aligned
from arena.text import counted, listed, one_line, printable

_WIDTH = 80


class Commentator:
    """Lays out a narrator's lines for a terminal, round by round."""

    def __init__(self, game: AnyGame, names: Sequence[str], viewer: int | None, log: Log | None = None) -> None:
        faults, forfeits, teams = (log.faults, log.forfeits, log.teams) if log else ((), (), ())
        self._names, self._viewer = seat_labels(names, teams), viewer
        places = places_after_forfeits(log) if log else {}
        self.narrator = Narrator(game, names, viewer, faults, forfeits, teams=teams, places=places)
        self._lines: list[str] = []

    def watch(self, state: Round) -> None:
        """Call this after the deal and after each action."""
        self._state, news = state, self.narrator.news(state)
        if self.narrator.turns == 0:
            self._lines, self._hand = [], ""
        label, hand = str(self.narrator.turns - 1) if self.narrator.turns else "", self._hand
        for line in news:
            if line.event is None:
                self._lines += _wrapped("    !  ", line.text)
            else:
                self._lines += _with_hand(_wrapped(f"{label:>5}  ", line.text), hand)
                label = hand = ""
        self._hand = self._hand_of_seat_to_act(state)

    def round_lines(self, finished: bool = True) -> list[str]:
        """The lines of the last watched round, followed by the final state of the table."""
        state = self._state
        if not finished:
            return [*self._lines, "       The history stops here, before the end."]
        lines, ending = [*self._lines, f"       After {counted(self.narrator.turns, 'turn')}:"], self.narrator.ending()
        lines += self._table(state.scene(self._viewer), state.payoffs)
        for text in (*ending.lines, *ending.exits):
            lines += _wrapped("       ", text)
        return lines

    def _hand_of_seat_to_act(self, state: Round) -> str:
        if state.turn is None or self._viewer not in (None, state.turn):
            return ""
        hands = [pile for pile in state.scene(self._viewer).piles if (pile.label, pile.seat) == ("hand", state.turn)]
        return f"[{_cards(hands[0])}]" if hands else ""

    def _table(self, scene: Scene, payoffs: Sequence[int]) -> Iterator[str]:
        rows = []
        for seat in (*range(len(self._names)), None):
            parts = [f"{one.label} {one.value:,}" for one in scene.counters if one.seat == seat]
            parts += [f"{pile.label}: {_cards(pile)}" for pile in scene.piles if pile.seat == seat and pile.cards]
            if seat is not None:
                rows.append([self._names[seat], f"{payoffs[seat]:+,}", "; ".join(parts)])
            elif parts:
                rows.append(["(table)", "", "; ".join(parts)])
        for cells in aligned([Column("", "left"), Column(""), Column("", "left")], rows)[1:]:
            yield from _wrapped(f"         {cells[0]}  {cells[1]}  ", cells[2].rstrip())


def narrate(
    log: Log,
    only_round: int | None,
    viewer: int | None,
    bookmarks: Bookmarks | None = None,
    ending_of_match: Callable[[], MatchEnding] | None = None,
) -> Iterator[str]:
    """The lines of a replay. Raises Mismatch if the rules contradict the log.

    The last two arguments save work for a caller that asks for one round after another.
    """
    game, bots = game_of(log), [one_line(name) for name in log.bots]
    names = seat_labels(bots, log.teams)
    yield _heading(log)
    yield seating(log.bots)
    if log.teams:
        yield f"Teams: {' against '.join(map(in_words, log.teams))}"
    if viewer is not None:
        yield f"This shows only what {names[viewer]} knew."

    # Another seat's fault can name the cards in its hand.
    faults = [fault for fault in log.faults if viewer in (None, fault.seat)]
    commentator = Commentator(game, log.bots, viewer, log)
    totals = totals_before(log.rounds, only_round or 0, len(names))
    for state in replay(log, commentator.watch, only_round, bookmarks):
        totals = [total + payoff for total, payoff in zip(totals, state.payoffs, strict=True)]
        yield from ("", f"Round {state.number}", *commentator.round_lines())
        yield from (f"    !  {line.text}" for line in commentator.narrator.after_the_round())
        for one in dict.fromkeys(log.restarts):
            if one.round == state.number and viewer in (None, one.seat):
                lost = f"{names[one.seat]} started anew at turn {one.turn}: another match had ended their process."
                yield from _wrapped("    !  ", lost)
        yield f"       Score so far: {scores_in_words(bots, log.teams, totals)}"

    yield from ("", _final_score(log))
    # Where the match is rated as a whole, its finishing order is worked out from every round.
    if only_round is None or len(log.rounds) <= BLOCK or game.rated_unit(log.options) != "match":
        ending = ending_of_match() if ending_of_match else match_ending(log)
        yield from filter(None, [ending.verdict, ending.order and f"Finishing order: {ending.order}"])
    yield from _tracebacks([fault for fault in faults if only_round in (None, fault.round)], names)
    for seat, output in enumerate(log.output):
        if viewer in (None, seat):
            yield from _printed(names[seat], output)


def narrate_seat(own: SeatLog, only_round: int | None, seat: int) -> Iterator[str]:
    """The lines of a seat log. It has no scenes, and numbers only the seat's own turns."""
    log, game = own.outline, game_of(own.outline)
    bots = [one_line(name) for name in log.bots]
    names, faults = seat_labels(bots, log.teams), [fault for fault in log.faults if fault.seat == seat]
    yield _heading(log)
    yield from (seating(log.bots), f"This is a seat log: it holds only what {names[seat]} knew.")
    number, told, lines = 0, 0, list[str]()
    for step in own.steps(seat):
        events = step.obs.history if isinstance(step, Decision) else step.events
        lines += [part for line in event_lines(game, events, names, told) for part in _wrapped(" " * 7, line.text)]
        told = len(events)
        if isinstance(step, Decision):
            lines += _wrapped(f"{step.turn:>5}  ", f"{names[seat]} is to act, with {spell(step.obs.hand)}")
            if step.fault:
                lines += _wrapped(
                    "    !  ", one_line(f"{names[seat]} faults ({step.fault.kind}): {step.fault.message}")
                )
            continue
        if only_round in (None, number):
            yield from ("", f"Round {number}", *lines)
        number, told, lines = number + 1, 0, []
    yield from ("", _final_score(log))
    yield from _tracebacks([fault for fault in faults if only_round in (None, fault.round)], names)
    yield from _printed(names[seat], log.output[seat])


def _heading(log: Log) -> str:
    return f"Match {one_line(log.id)}: {game_of(log).heading(log.options)}, {counted(len(log.rounds), 'round')}"


def _final_score(log: Log) -> str:
    scores = scores_in_words([one_line(name) for name in log.bots], log.teams, log.payoffs)
    return f"Final score, in {game_of(log).payoff_unit(log.options)}: {scores}"


def _printed(name: str, output: str) -> list[str]:
    return ["", f"Printed by {name} during the match:", *_quoted(output)] if output else []


def _wrapped(lead: str, text: str) -> list[str]:
    """Wrap text for a plain terminal, with a hanging indent after `lead`. No card or word is split."""
    width = max(30, _WIDTH - cell_len(lead))
    if 0 < len(text) <= width and text.isprintable() and text[-1] != " ":  # most lines fit, and wrapping is slow
        return [lead + text]
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    return [f"{' ' * cell_len(lead) if number else lead}{line}" for number, line in enumerate(lines)]


def _with_hand(lines: list[str], hand: str) -> list[str]:
    """Add the acting seat's hand at the right margin: on the last line if it fits, or else below it."""
    room = _WIDTH - cell_len(lines[-1])
    if len(hand) + 2 <= room:
        return [*lines[:-1], (lines[-1] + hand.rjust(room)).rstrip()]
    return [*lines, *(line.rjust(_WIDTH) for line in textwrap.wrap(hand, _WIDTH - 10))]


def seating(names: Sequence[str]) -> str:
    return "Seat " + "; seat ".join(f"{seat}: {one_line(name)}" for seat, name in enumerate(names))


def _tracebacks(faults: Sequence[Fault], names: Sequence[str]) -> Iterator[str]:
    rounds: dict[tuple[int, str], list[int]] = {}
    for fault in faults:
        if fault.traceback:
            rounds.setdefault((fault.seat, fault.traceback), []).append(fault.round)
    for (seat, traceback), numbers in rounds.items():
        where = f"rounds {listed(numbers)}" if len(numbers) > 1 else f"round {numbers[0]}"
        yield from ("", f"The fault of {names[seat]} in {where}:", *_quoted(traceback))


def _quoted(text: str) -> list[str]:
    return [f"  | {line}" for line in printable(text).removesuffix("\n").split("\n")]


def _cards(pile: Pile) -> str:
    faces = [card for card in pile.cards if card is not None]
    backs = len(pile.cards) - len(faces)
    return " ".join(filter(None, [spell(faces), f"{backs} face down" if backs else ""]))
