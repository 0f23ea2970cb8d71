"""Commands for people who play: play and record."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.common import (
    PATH,
    ROUNDS,
    assignments_option,
    chosen_isolation,
    command_line,
    format_option,
    isolation_option,
    print_json,
    say,
    seed_option,
)
from arena.errors import ArenaError, InputError
from arena.limits import Isolation
from arena.text import counted, listed, one_line

if TYPE_CHECKING:
    from arena.play.human_match import HumanMatch
    from arena.play.record import Line, Played

_LATEST = 5


@click.command()
@click.argument("game_name", metavar="GAME")
@click.argument("bots", metavar="[BOT]...", type=PATH, nargs=-1)
@click.option(
    "--level",
    type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
    help="The sample bot for seats that are still empty. Default: medium.",
)
@click.option("--people", type=click.IntRange(1, 10), metavar="N", help="People who share this terminal. Default: 1.")
@click.option("--name", "names", metavar="NAME", multiple=True, help="A person's name. Give it once for each.")
@click.option("--seats", type=int, metavar="N", help="Seats in all. Default: as few as will do.")
@click.option("--rounds", type=ROUNDS, metavar="N", help="Default: 1, or in poker until the chips are won.")
@assignments_option
@seed_option
@isolation_option
def play(
    game_name: str,
    bots: tuple[Path, ...],
    level: str | None,
    people: int | None,
    names: tuple[str, ...],
    seats: int | None,
    rounds: int | None,
    assignments: tuple[str, ...],
    seed: str | None,
    isolation: Isolation | None,
) -> None:
    """Play a game yourself, against bots or friends.

    GAME is a name from `arena games`, or a game's file. Each BOT takes a seat.
    """
    from arena.config.config_file import plain_seed
    from arena.config.game_files import choose_game
    from arena.config.lineup import read_named, require_loading
    from arena.play.human_match import HumanMatch, Participant, person_name, terms_for_people
    from arena.play.opponents import opponent
    from arena.play.terminal import Screen
    from arena.referee.seats.factory import SeatFactory

    game, people = choose_game(game_name), people or len(names) or 1
    if len(names) > people:
        raise InputError(f"{len(names)} names are too many for --people {people}")
    unnamed = ["Player"] if people == 1 else [f"Player {number + 1}" for number in range(people)]
    given = list(map(read_named, bots))
    participants: list[Participant] = [(name, None) for name in (*map(person_name, names), *unnamed[len(names) :])]
    participants += given
    if seats is None:
        seats = max(game.seats[0], len(participants) + bool(level and not bots))
    elif seats < len(participants):
        raise InputError(
            f"--seats {seats} is too few for {counted(people, 'person', 'people')} and {counted(len(bots), 'bot')}"
        )
    terms = terms_for_people(game, assignments, seats, rounds)
    participants += [opponent(game, level or "medium")] * (seats - len(participants))
    match = HumanMatch(terms, participants, seed and plain_seed(seed))

    with SeatFactory(chosen_isolation(isolation) if seats > people else "none") as factory:
        require_loading(factory, given, terms)
        screen = Screen(match)
        screen.say(f"{game.heading(terms.options)}, between {listed(match.names)}. Type help, or quit.")
        _show_record_for(match)
        if terms.rounds == 1:
            say()
        try:
            screen.play(factory)
        finally:
            screen.hide()
            _sum_up(match)


def _sum_up(match: "HumanMatch") -> None:
    from arena.play import record
    from arena.play.human_match import verdict
    from arena.reports.output.terminal import warn

    game, log = match.terms.game, match.log()
    if log is None:
        say("\nNo round was finished, so the record is as it was.")
        return
    played = None
    try:
        played = record.keep(match, log)  # before any output, which may have nowhere to go
    except (ArenaError, OSError) as error:
        warn(f"this game could not be added to the record: {error}")
    scores = ", ".join(f"{name} {payoff:,}" for name, payoff in zip(log.bots, log.payoffs, strict=True))
    rounds, unit = counted(len(log.rounds), "round"), game.payoff_unit(log.options)
    say(f"\n{verdict(log, game)}\nAfter {rounds}, in {unit}: {scores}")
    if played:
        _show_record_for(match, complain=False)
        say(f"\nTo watch it again: {_replay_command(played)}")


def _show_record_for(match: "HumanMatch", complain: bool = True) -> None:
    from arena.play import record

    people = [match.names[seat] for seat in match.people]
    lines = record.totals(_read_record(complain))
    own = [line for line in lines if line.game == match.terms.game.name and line.person in people]
    _show_tables(own)
    if not own:
        say("There is no game of it in the record yet.")


def _read_record(complain: bool = True) -> "list[Played]":
    from arena.play import record
    from arena.reports.output.terminal import warn

    games, complaints = record.read_all()
    for complaint in complaints if complain else ():
        warn(complaint)
    return games


def _show_tables(lines: "Sequence[Line]") -> None:
    from arena.play.record_view import tables
    from arena.reports.output.terminal import show_table

    for title, columns, rows in tables(lines):
        say(f"\n{one_line(title)}")
        show_table(columns, rows)


def _replay_command(played: "Played") -> str:
    return command_line("replay", played.path, *(("--game", played.game_file) if played.game_file else ()))


@click.command("record")
@format_option("table", "json")
def show_record(form: str) -> None:
    """Show the record of the games that people have played here."""
    import msgspec

    from arena.play import record

    games = _read_record()
    lines = record.totals(games)
    if form == "json":
        every = [{"path": str(one.path)} | msgspec.to_builtins(one.summary) for one in games]
        print_json({"totals": msgspec.to_builtins(lines), "games": every})
    elif not games:
        say("No game has been played yet. Try: arena play gofish")
    else:
        say(f"{counted(len(games), 'game')}, kept in {record.folder()}")
        _show_tables(lines)
        say("\nThe latest:")
        for played in games[-_LATEST:]:
            say(one_line(f"  {played.summary.time.astimezone():%Y-%m-%d %H:%M}  {played.summary.title}"))
            say(f"      {_replay_command(played)}")
