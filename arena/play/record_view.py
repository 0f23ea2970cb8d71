"""A record as tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from arena.play.record import Line
from arena.text import listed, shorten
from arena.views.terminal import Column

Table = tuple[str, list[Column], list[list[str]]]


def tables(lines: Sequence[Line]) -> Iterator[Table]:
    """A titled one for each person and game."""
    for (person, title, unit), group in groupby(lines, lambda line: (line.person, line.title, line.unit)):
        own = list(group)
        with_cards = any(line.cards_left is not None for line in own)
        titles = ["Won", "Drawn", "Lost", "Turns", unit.capitalize(), *["Cards left"] * with_cards]
        rows = []
        for line in own:
            counts = [line.wins, line.draws, line.losses, line.turns, line.payoff, *[line.cards_left or 0] * with_cards]
            rows.append([shorten(listed(line.opponents), 60), *(f"{count:,}" for count in counts)])
        yield f"Record of {person} at {title}", [Column("Against", "left"), *map(Column, titles)], rows
