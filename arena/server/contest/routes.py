"""A ladder as a part of the site."""

import secrets
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from starlette.routing import Route

from arena.ladder import reviews, trials
from arena.ladder.ladder import Ladder
from arena.reports import leaderboard
from arena.server.contest.author_page import author_routes
from arena.server.contest.authors import Authors
from arena.server.contest.examining import judge
from arena.server.contest.matches import match_routes
from arena.server.contest.start import start_routes
from arena.server.contest.states import results_of
from arena.server.contest.uploads import upload_routes
from arena.site.pages import Site

LINKS = [("Start", "start"), ("Upload", "upload"), ("Your bots", "author/")]


def ladder_of(site: Site, config_path: Path, complain: Callable[[str], object]) -> Ladder:
    def show(chosen: Mapping[str, str]) -> None:
        site.chosen, site.version = chosen, secrets.token_hex(4)

    return Ladder(config_path, complain, partial(results_of, site.tournaments[0]), show, judge, leaderboard.keep)


def contest_routes(site: Site, ladder: Ladder, complain: Callable[[str], object]) -> list[Route]:
    authors = Authors(ladder.folder)
    return [
        *start_routes(site, ladder),
        *upload_routes(site, ladder, authors, complain),
        *author_routes(site, ladder, authors, complain),
        *match_routes(
            site, authors, ladder.versions.of, partial(trials.log_of, ladder), partial(reviews.log_of, ladder)
        ),
    ]
