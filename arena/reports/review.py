"""A review in words and tables. The terminal, feedback, notebooks and pages all show these."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.coach.document import Example, Finding, Review, StartingHand, Winnings
from arena.reports.output.terminal import Column, plain_table
from arena.text import counted, figures, listed, one_line, shell_words, shorten, wrapped

WIDTH = 100
MOST_ROWS = 20
_TITLES = {"opponent": "Opponent", "position": "Position", "street": "Last street", "hand": "Starting hand"}
_LETTERS = {"fold": ".", "check": "c", "call": "c", "raise": "R"}
_USUALLY = 0.75

Commands = Callable[[Example], Sequence[str]]
"""Gives the lines that say how to open an example."""


class Table(NamedTuple):
    title: str
    note: str
    columns: list[Column]
    rows: list[list[str]]
    examples: list[list[tuple[str, Example]]]  # by row, each with its name
    meanings: Sequence[str] = ()  # by row


def document(review: Review, **more: object) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(review)
    return {"bot": review.bot, "findings": fields["findings"]} | fields | more


def basis(review: Review) -> list[str]:
    """What the findings are from."""
    values = (review.mean, review.low, review.high, review.opponents_mean)
    mean, low, high, theirs = figures([review.factor * (one or 0) for one in values], review.factor * _margin(review))
    interval = "" if review.high is None else f" ({low} to {high})"
    others = "" if review.opponents_mean is None else f", and its opponents {theirs}"
    found = [f"In {counted(review.rounds, 'round')}, luck included, it made {mean} {review.rate}{interval}{others}."]
    if review.left_out:
        names = shorten(listed(map(one_line, review.left_out)), 200)
        found.append(f"It beats {names} easily, so the findings are about the other opponents.")
    return found


def faults_first(review: Review) -> str:
    rounds = counted(review.rounds, "round")
    return (
        f"It lost {review.faults:,} of its {rounds} by a fault or a forfeit. Mend that first: `arena check` says how."
    )


def shell_commands(folder: Path, bot: Path | None) -> Commands:
    """`bot` is the author's own file, if it was that which played."""

    def commands(example: Example) -> list[str]:
        place = [folder, example.match, "--round", example.round]
        turn = [] if example.turn is None else ["--turn", example.turn]
        debug = ["debug", *place, "--seat", example.seat, *turn, *(["--bot", bot] if bot else [])]
        return [shell_words(["arena", *words]) for words in (["replay", *place], debug)]

    return commands


def nothing_found(review: Review) -> str:
    return (
        f"Nothing {'else ' * bool(review.faults)}was found beyond chance in {counted(review.rounds, 'round')}: "
        "no costly habit that its opponents do not share. More rounds or a stronger opponent may show one."
    )


def tables(review: Review) -> Iterator[Table]:
    if habits := list(review.habits.values()):
        columns = [Column("Habit", "left"), Column("This bot"), Column("Chances"), Column("Opponents")]
        rows = [[one.title, _share(one.share), f"{one.chances:,}", _share(one.opponents_share)] for one in habits]
        examples = [[("see", example) for example in one.examples] for one in habits]
        yield Table("Habits", "", columns, rows, examples, [f"It {one.meaning}." for one in habits])
    for name, every in review.by.items():
        shown, note = every[:MOST_ROWS], ""
        if len(every) > MOST_ROWS:
            note = f"These are the worst {MOST_ROWS} of {len(every):,}."
        values = [review.factor * value for row in shown for value in (row.mean, _margin(row))]
        numbers = iter(figures(values, max(values[1::2], default=0)))
        rows = [[row.name, f"{row.rounds:,}", next(numbers), next(numbers)] for row in shown]
        for row, cells in zip(shown, rows, strict=True):
            cells[-1] = "" if row.high is None else f"± {cells[-1]}"
        columns = [Column(_TITLES[name], "left"), Column("Rounds"), Column(review.rate), Column("95%")]
        examples = [list(zip(("worst", "best"), row.examples, strict=True)) for row in shown]
        yield Table(f"Winnings by {_TITLES[name].lower()}", note, columns, rows, examples)


def _margin(row: Winnings | Review) -> float:
    return 0 if row.high is None else row.high - row.mean


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def chart_letter(cell: StartingHand) -> str:
    """Its usual first action, "~" if it has none, or a space if it never had a turn with the hand."""
    times: dict[str, int] = {}
    for action, count in cell.actions.items():
        times[_LETTERS[action]] = times.get(_LETTERS[action], 0) + count
    letter, total = max(times, key=times.__getitem__), sum(times.values())
    return " " if not total else letter if times[letter] >= _USUALLY * total else "~"


def finding_lines(findings: Sequence[Finding], commands: Commands, with_rounds: bool) -> Iterator[str]:
    for number, finding in enumerate(findings, 1):
        yield from wrapped(finding.text, WIDTH, f"{number}. ", "   ")
        yield from (f"     {line}" for example in finding.examples[:1] for line in commands(example))
        if with_rounds and (more := finding.examples[1:]):
            yield f"     Also in {listed(f'match {one.match} round {one.round}' for one in more)}."
        yield ""


def lines(review: Review, commands: Commands, with_rounds: bool = True) -> Iterator[str]:
    """`with_rounds` names an example beside each row of the tables."""
    yield from (one_line(f"Review of {review.bot}, in {review.heading}"), "")
    for example in review.fault_examples:
        yield from (*wrapped(faults_first(review), WIDTH), *(f"     {line}" for line in commands(example)), "")
    yield from finding_lines(review.findings, commands, with_rounds)
    if not review.findings:
        yield from (*wrapped(nothing_found(review), WIDTH), "")
    yield from wrapped(" ".join(basis(review)), WIDTH)
    for table in tables(review):
        columns, rows = table.columns, table.rows
        if with_rounds:
            columns = [*columns, Column("Example: match, round" if table.meanings else "Worst: match, round", "left")]
            places = (" ".join(f"{one.match} {one.round}" for _, one in own[:1]) for own in table.examples)
            rows = [[*row, place] for row, place in zip(rows, places, strict=True)]
        yield from ("", *plain_table(columns, rows), *filter(None, [table.note]))
        if table.meanings:
            for row, meaning in zip(rows, table.meanings, strict=True):
                yield from wrapped(f"{row[0]}: {meaning[0].lower()}{meaning[1:]}", WIDTH, "  ", "    ")
    if review.starting_hands:
        yield from ("", "Its first action with each starting hand. Suited hands are above the pairs, to the right.")
        ranks = [cell.hand[1] for cell in review.starting_hands[0]]
        yield f"     {'  '.join(ranks)}"
        for rank, cells in zip(ranks, review.starting_hands, strict=True):
            yield f"  {rank}  {'  '.join(map(chart_letter, cells))}".rstrip()
        yield "  R raises, c calls or checks, . folds, ~ varies"
