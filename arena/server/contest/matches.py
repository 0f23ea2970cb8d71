"""The routes by which an author reads their own matches: results, replays and seat logs."""

import logging
import re
from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from arena.checks import seat_log
from arena.errors import ArenaError
from arena.games.core.plugins import game_error
from arena.ladder.versions import Version
from arena.referee.log import Log
from arena.results.store import NoResults
from arena.server.contest.authors import Authors, wants_page
from arena.server.refusals import Refusal
from arena.site import results_page
from arena.site.pages import Site
from arena.site.replay_page import Audience
from arena.site.tournament import Tournament

_LOGGER = logging.getLogger(__name__)
_FILE = re.compile(r"(\w{1,64})(?:\.(html|json)|-([1-9][0-9]{0,4})\.js)", re.ASCII)
_NO_MATCH = "There is no such match."
_NOT_SHOWN = (
    "This contest is private, so only one match of each set is shown. This one has the same deals with the seats "
    "changed, so it would give away your opponent's cards."
)


def match_routes(
    site: Site,
    authors: Authors,
    versions: Callable[[str], list[Version]],
    trial: Callable[[str, str], Log | None],
    example: Callable[[str, str], Log | None] = lambda author, match_id: None,
) -> list[Route]:
    """The callables take an author's name. Given a match's id too, two of them may give its log.

    `trial` does so for that author's trials, and `example` for the matches of their review.
    """

    def results(request: Request, author: str) -> Response:
        ladder, digest, page = site.tournaments[0], request.path_params["digest"], request.query_params.get("page", "1")
        if not re.fullmatch("[0-9a-f]{64}", digest):
            raise Refusal(404, "There is no such version. Give its whole digest, as your page lists it.")
        if not re.fullmatch("[1-9][0-9]{0,8}", page):
            raise Refusal(400, "`page` must be a number, from 1.")
        found = results_page.document(ladder, author, digest, int(page))
        number = next((one.number for one in reversed(versions(author)) if one.entrant == digest), None)
        if not (number or found["opponents"]):
            raise Refusal(404, "You have no version with that digest.")
        if not wants_page(request):
            return JSONResponse(found)
        return HTMLResponse(site.render("results.html", f"author/results/{digest}", ladder, number=number, **found))

    def match(request: Request, author: str) -> Response:
        name = _FILE.fullmatch(request.path_params["file"])
        if name is None:
            raise Refusal(404, _NO_MATCH)
        match_id, form, number = name[1], name[2], int(name[3] or 0)
        tournament, log = site.tournaments[0], trial(author, match_id)
        is_trial = log is not None
        log = log or example(author, match_id)
        is_example = log is not None and not is_trial
        if log is None:
            tournament, log = _own_match(tournament, author, match_id)
        seats = [seat for seat, bot in enumerate(log.bots) if bot == author]
        if form == "json":
            download = {"content-disposition": f'attachment; filename="{match_id}.json"'}
            return Response(seat_log.as_json(log, seats), media_type="application/json", headers=download)
        if is_trial:  # the opponent may be theirs too
            seats += [seat for seat, bot in enumerate(log.bots) if bot.startswith(f"{author}, version ")]
        audience = Audience([None, *range(len(log.bots))] if is_example else seats, with_output=True, is_author=True)
        content = site.replay_file(tournament, f"author/matches/{name[0]}", log, audience, number)
        if content is None:
            raise Refusal(404, "The match does not have that many rounds.")
        return Response(content, media_type="text/javascript" if number else "text/html")

    def route(path: str, answer: Callable[[Request, str], Response]) -> Route:
        async def for_author(request: Request) -> Response:
            author = await authors.of(request)
            try:
                response = await run_in_threadpool(answer, request, author)
            except Exception as error:
                known = error if isinstance(error, ArenaError) else game_error(error)
                if known is None:
                    raise
                _LOGGER.error("Error: %s", known)  # it can name the organiser's files, or a card
                raise Refusal(
                    500, "The server could not read it. This is not your fault; tell the organiser."
                ) from None
            response.headers["cache-control"] = "no-store"
            return response

        return Route(path, for_author)

    return [route("/author/results/{digest}", results), route("/author/matches/{file}", match)]


def _own_match(ladder: Tournament, author: str, match_id: str) -> tuple[Tournament, Log]:
    for tournament in filter(None, (ladder, ladder.final)):
        try:
            if not tournament.has_match(match_id):
                continue
        except NoResults:
            continue
        log = tournament.log(match_id)
        if author not in log.bots:
            raise Refusal(403, "Your bot did not play in that match.")
        if tournament.private and not tournament.is_shown(match_id):
            raise Refusal(403, _NOT_SHOWN)
        return tournament, log
    raise Refusal(404, _NO_MATCH)
