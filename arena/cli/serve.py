"""The serve command."""

from pathlib import Path

import click

from arena.cli.common import PATH, remark, say, show_output_option


@click.command()
@click.argument("targets", metavar="[TARGET]...", type=PATH, nargs=-1)
@click.option("--port", type=click.IntRange(0, 65_535), default=8000, show_default=True, help="0 takes a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--allow-host", "names", metavar="NAME", multiple=True, help="A name that a proxy serves this under.")
@show_output_option
def serve(targets: tuple[Path, ...], port: int, host: str, names: tuple[str, ...], show_output: bool) -> None:
    """Serve the site. It updates while a run goes on.

    A TARGET is a config or a results folder.
    """
    from arena.server.app import make_app
    from arena.server.listening import listen, run
    from arena.server.watcher import Watcher
    from arena.site.pages import Site
    from arena.site.tournament import read_tournaments

    with listen(host, port) as door:
        site = Site(read_tournaments(targets), show_output, live=True)
        with Watcher(site, remark):
            app = make_app(site, [], door.host_names(names), remark)
            say(f"Serving at {door.url}")
            remark("Press Ctrl-C to stop.")
            run(app, door)
