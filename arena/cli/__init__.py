"""The `arena` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import errno
from itertools import chain
from typing import Any

import click

from arena import __version__
from arena.cli import (
    check,
    compare,
    debug,
    doctor,
    export,
    final,
    games,
    grade,
    init,
    leaderboard,
    match,
    matches,
    new,
    play,
    record,
    replay,
    review,
    run,
    serve,
    site,
    stats,
    submit,
    token,
    verify,
    withdraw,
)
from arena.cli.signals import cleaning_up_on_signals
from arena.cli.streams import prepare_streams
from arena.errors import ArenaError
from arena.text import printable


class _Arena(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order that a newcomer needs them

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, self.commands))
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{one.name:{widest}}", one.get_short_help_str(limit=200)) for one in commands])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        prepare_streams()
        try:
            with cleaning_up_on_signals():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)
        except ArenaError as error:
            problem = str(error)
        except Exception as error:
            if (explained := _explain(error)) is None:
                raise
            problem = explained
        click.echo(f"Error: {printable(problem)}", err=True)
        raise click.exceptions.Exit(2)


def _explain(error: Exception) -> str | None:
    from arena.games.core.plugins import game_error

    if own := game_error(error):
        return str(own)
    if isinstance(error, OSError) and error.errno != errno.EPIPE:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    return None


@click.group(cls=_Arena, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="Card Arena")
def main() -> None:
    """Fair, fast tournaments for card-playing bots.

    To begin: `arena init`, then `arena run configs/gofish.yaml`.
    Each command has its own --help.
    """


_SECTIONS = {
    "First steps": (init.init, new.new, check.check, submit.submit, run.run, replay.replay, play.play),
    "Improving a bot": (review.review, match.match, compare.compare, debug.debug, stats.stats, games.games),
    "Looking at results": (
        leaderboard.leaderboard,
        matches.matches,
        serve.serve,
        site.site,
        export.export,
        record.show_record,
    ),
    "Running a class or a contest": (
        grade.grade,
        token.token,
        final.final,
        withdraw.withdraw,
        verify.verify,
        doctor.doctor,
    ),
}
for _command in chain(*_SECTIONS.values()):
    main.add_command(_command)
