"""Printing a match, or a file of hand histories, in the format and part that was asked for."""

from collections.abc import Iterable, Iterator
from itertools import islice

import click

from arena.checks.seat_log import SeatLog
from arena.cli.common import print_json, print_lines, remark
from arena.errors import InputError, check_number
from arena.games import AnyGame
from arena.games.core.base import parts_of
from arena.games.core.notation import BadHistory, History, Notation, Unsupported
from arena.referee.log import Log, game_of
from arena.referee.replay import replay
from arena.reports.commentary import narrate, narrate_seat
from arena.reports.export import json_pieces
from arena.reports.histories import histories_document, narrate_history
from arena.results.histories import HistoryFile, built_in_notations
from arena.text import one_line, suggestion

_PIECES = 1_000  # lines that are printed at once


def require_format(game: AnyGame, options: object, form: str) -> Notation | None:
    """The game's notation of that name. None for the formats that every game has."""
    if form in ("text", "json"):
        return None
    notation = next((one for one in parts_of(game).notations() if one.name == form), None)
    if notation is None:
        raise InputError(f"{game.title} cannot be written as {_title(form)}; use --format json")
    if why := notation.objection(options):
        raise InputError(f"{why}; use --format json")
    return notation


def _title(form: str) -> str:
    titles = (one.title for one in built_in_notations() if one.name == form)
    return next(titles, form.upper())


def print_match(log: Log, form: str, only_round: int | None = None, seat: int | None = None) -> None:
    notation = require_format(game_of(log), log.options, form)
    check_number("round", only_round, len(log.rounds))
    check_number("seat", seat, len(log.bots))
    if notation:
        _print_in(notation, [log], only_round, seat)
    elif form == "json":
        for text in _joined(json_pieces(log, only_round, seat)):
            click.echo(text, nl=False)
    else:
        print_lines(narrate(log, only_round, seat))


def print_matches(notation: Notation, logs: Iterable[Log], only_round: int | None, seat: int | None) -> None:
    """With `only_round`, the matches that ended before it are left out."""
    longest = 0

    def wanted() -> Iterator[Log]:
        nonlocal longest
        for log in logs:
            check_number("seat", seat, len(log.bots))
            longest = max(longest, len(log.rounds))
            if only_round is None or 0 <= only_round < len(log.rounds):
                yield log

    _print_in(notation, wanted(), only_round, seat)
    check_number("round", only_round, longest)


def _print_in(notation: Notation, logs: Iterable[Log], only_round: int | None, seat: int | None) -> None:
    renamed: dict[str, str] = {}
    for log in logs:
        lines = notation.write(log.id, replay(log, only_round=only_round), log.bots, seat)
        for text in _joined(f"{line}\n" for line in lines):
            click.echo(text.encode(), nl=False)
        renamed.update(zip(notation.written_names(log.bots), log.bots, strict=True))
    for written, name in renamed.items():
        if written != name:
            remark(f"{one_line(name)} is written as {written}")


def _joined(pieces: Iterator[str]) -> Iterator[str]:
    """A long match's text is never held whole."""
    while some := list(islice(pieces, _PIECES)):
        yield "".join(some)


def print_seat_log(own: SeatLog, form: str, only_round: int | None, seat: int | None) -> None:
    if form != "text":
        raise InputError(f"a seat log holds only what one bot was told, so it cannot be exported as {_title(form)}")
    seat = min(own.seats) if seat is None else seat
    own.require_seat(seat)
    check_number("round", only_round, len(own.outline.rounds))
    print_lines(narrate_seat(own, only_round, seat))


def print_histories(file: HistoryFile, key: str | None, form: str, only_round: int | None, seat: int | None) -> None:
    if form not in ("text", "json"):
        why = " already" if form == file.notation.name else f", and only a match can be written as {_title(form)}"
        raise InputError(f"{file.path} is {file.notation.title}{why}; use --format text or json")
    entries = [entry for entry in file.entries if key in (None, entry.key, file.id_of(entry))]
    if not entries:
        keys = [entry.key for entry in file.entries if entry.key]
        raise InputError(f"there is no hand {key!r} in {file.path}; {suggestion(key or '', keys)}")
    check_number("round", only_round, len(entries))
    if only_round is not None:
        entries = [entries[only_round]]

    valid: list[tuple[str, History]] = []
    failed = False
    for entry in entries:
        try:
            history = entry.read()
            check_number("seat", seat, len(history.names))
            lines = narrate_history(file.id_of(entry), history, seat)
        except (BadHistory, Unsupported, InputError) as error:
            remark(one_line(f"Error: {file.id_of(entry)}: {error}"))
            failed = True
            continue
        if form == "text":
            print_lines(["", *lines] if valid else lines)
        valid.append((file.id_of(entry), history))
    if form == "json" and valid:
        print_json(histories_document(str(file.path), valid, seat))
    if failed:
        raise click.exceptions.Exit(2)
