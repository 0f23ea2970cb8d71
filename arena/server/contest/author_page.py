"""An author's own page: signing in, their versions, the choice of one, trials and reviews."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs

from msgspec import Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from arena.botfiles.reading import BotFiles
from arena.config.setting import as_entrant
from arena.errors import InputError
from arena.ladder import reviews, trials
from arena.ladder.ladder import Ladder
from arena.ladder.versions import Version
from arena.reports.review import document
from arena.server.contest import states
from arena.server.contest.authors import COOKIE, NO_STORE, Authors, require_own_page, wants_page
from arena.server.contest.examining import prospect
from arena.server.contest.handlers import deadline_text, log, logged, require_open
from arena.server.contest.uploads import MAX_MB
from arena.server.refusals import RateLimit, Refusal, read_body, read_message
from arena.site import review_section
from arena.site.pages import Site
from arena.text import listed, shorten

_TRIALS, _TRIAL_MINUTES = 5, 2  # an author may ask for this many at once, and then one in this time
_TRIALS_AT_ONCE = 2


class _Choice(Struct, forbid_unknown_fields=True):
    version: int


class _Trial(Struct, forbid_unknown_fields=True):
    against: str | int  # a reference bot, or one of the author's versions
    version: int | None = None  # by default, the chosen one


class _Review(Struct, forbid_unknown_fields=True):
    version: int | None = None  # by default, the chosen one


def author_routes(site: Site, ladder: Ladder, authors: Authors, complain: Callable[[str], object]) -> list[Route]:
    choices = RateLimit(10, 60.0, "choices")
    trial_rate = RateLimit(_TRIALS, 60.0 * _TRIAL_MINUTES, "trials and reviews")
    trials_at_once = asyncio.Semaphore(_TRIALS_AT_ONCE)
    reviewing: dict[str, int] = {}  # by author, the version whose review is waiting or playing

    def html(template: str, status: int, /, **context: Any) -> Response:
        return HTMLResponse(site.render(template, "author/", **context), status, NO_STORE)

    async def page(request: Request) -> Response:
        for_browser = wants_page(request)
        try:
            author = await authors.signed_in(request)
        except Refusal as refusal:
            if not for_browser:
                raise
            return html("sign_in.html", 200, trouble=str(refusal) if request.cookies.get(COOKIE) else "")
        facts = {"reviewing": reviewing.get(author)} | await run_in_threadpool(_facts, site, ladder, author)
        if not for_browser:
            return JSONResponse(facts, headers=NO_STORE)
        config, rate = ladder.config, (_TRIALS, _TRIAL_MINUTES, trials.SECONDS, trials.KEPT)
        context = {"deadline": deadline_text(config), "unit": config.terms.payoff_unit, "most": MAX_MB, "rate": rate}
        context |= await run_in_threadpool(_review_part, ladder, author, request.query_params.get("shown"))
        switched = request.query_params.get("author", "") not in ("", author)
        return html("author.html", 200, title=config.terms.heading, switched=switched, **facts | context)

    async def sign_in(request: Request) -> Response:
        """A form without a token signs out. The cookie's path is left to the browser, so a proxy may add a prefix."""
        token = parse_qs((await read_body(request)).decode(errors="replace")).get("token", [""])[0].strip()
        try:
            if token:
                await authors.signed_in(request, token)
        except Refusal as refusal:
            return html("sign_in.html", refusal.status, trouble=str(refusal))
        if not token:
            author = None
            with contextlib.suppress(Refusal):  # a cookie that no longer works may always go
                author = await authors.signed_in(request)
            if author:
                require_own_page(request, author)
        response, secure = RedirectResponse("./", 303), request.headers.get("origin", "").startswith("https:")
        age = None if token else 0
        response.set_cookie(COOKIE, token, age, path=None, secure=secure, httponly=True, samesite="strict")
        return response

    async def download(request: Request) -> Response:
        version = await run_in_threadpool(_version, ladder, await authors.of(request), request.path_params["number"])
        if not (path := ladder.versions.path(version)).exists():
            raise Refusal(410, "The organiser has removed its file.")
        return FileResponse(path, headers=NO_STORE, media_type="application/octet-stream", filename=version.filename)

    async def choose(request: Request) -> Response:
        author, wish = await authors.of(request), await read_message(request, _Choice, '{"version": 2}')
        require_open(await run_in_threadpool(ladder.sandboxed_config))
        version, files = await run_in_threadpool(_playable, ladder, author, wish.version)
        choices.spend(author)
        await run_in_threadpool(ladder.choose, version, files)
        log.info("%s: version %d chosen", author, version.number)
        return JSONResponse({"version": version.number, "next": await run_in_threadpool(prospect, ladder.config)})

    async def trial(request: Request) -> Response:
        author, wish = await authors.of(request), await read_message(request, _Trial, '{"against": "NAME"}')
        play = await run_in_threadpool(_prepare_trial, ladder, author, wish)
        trial_rate.spend(author)
        try:
            async with trials_at_once:
                summary = await run_in_threadpool(play)
        except InputError as error:
            raise Refusal(422, f"The trial was not played: {error}") from None
        log.info("%s: trial of version %d against %s", author, summary["version"], summary["against"])
        return JSONResponse(summary)

    async def review(request: Request) -> Response:
        author, wish = await authors.of(request), await read_message(request, _Review, '{"version": 2}')
        number, play = await run_in_threadpool(_prepare_review, ladder, author, wish)
        if author in reviewing:
            raise Refusal(409, f"Version {reviewing[author]} is being reviewed. Wait until that is done.")
        trial_rate.spend(author)
        reviewing[author] = number
        try:
            async with trials_at_once:
                reviewed = await run_in_threadpool(play)
        except InputError as error:
            raise Refusal(422, f"The review was not played: {error}") from None
        finally:
            del reviewing[author]
        log.info("%s: review of version %d", author, number)
        return _as_json(reviewed)

    async def latest_review(request: Request) -> Response:
        reviewed = await run_in_threadpool(reviews.latest, ladder, await authors.of(request))
        if reviewed is None:
            raise Refusal(404, "You have no review. To ask for one, POST {} to this address.")
        return _as_json(reviewed)

    return [
        Route("/author/", page),
        Route("/author/", sign_in, methods=["POST"]),
        Route("/author/versions/{number}", download),
        Route("/author/choice", logged("choice", choose, complain), methods=["POST"]),
        Route("/author/trials", logged("trial", trial, complain), methods=["POST"]),
        Route("/author/review", latest_review),
        Route("/author/review", logged("review", review, complain), methods=["POST"]),
    ]


def _facts(site: Site, ladder: Ladder, author: str) -> dict[str, Any]:
    config = ladder.config
    try:
        references = list(trials.references(ladder, config))
    except InputError:  # the organiser is told by the runs
        references = []
    return {
        "name": author,
        "deadline": config.deadline and config.deadline.isoformat(),
        "closed": config.closed,
        "versions": states.entries(site.tournaments[0], ladder, author),
        "references": references,
        "trials": trials.summaries(ladder, author),
    }


def _review_part(ladder: Ladder, author: str, shown: str | None) -> dict[str, Any]:
    """A page that asks for news says which review it has, and is not sent that one again."""
    reviewed = reviews.latest(ladder, author)
    review = review_section.context(reviewed.review) if reviewed and reviewed.id != shown else None
    return {"reviewed": reviewed, "review": review}


def _as_json(one: reviews.Reviewed) -> Response:
    facts = {"version": one.version, "time": one.time, "against": one.against, "matches": one.matches}
    return JSONResponse(document(one.review, **facts), headers=NO_STORE)


def _version(ladder: Ladder, author: str, number: object) -> Version:
    found = next((one for one in ladder.versions.of(author) if str(one.number) == str(number)), None)
    if found is None:
        raise Refusal(404, f"You have no version {shorten(str(number), 20)}. A token reaches only its author's own.")
    return found


def _playable(ladder: Ladder, author: str, number: int) -> tuple[Version, BotFiles]:
    version = _version(ladder, author, number)
    if not version.can_play:
        why = "is still being checked" if version.state == "checking" else "was refused"
        raise Refusal(409, f"Version {number} {why}, so it cannot play.")
    try:
        return version, ladder.choices.files(version)
    except InputError as error:
        raise Refusal(409, f"Version {number} cannot play: {error}.") from None


def _wanted(ladder: Ladder, author: str, number: int | None) -> tuple[Version, BotFiles]:
    """Without a number, the chosen version."""
    chosen = ladder.choices.chosen.get(author)
    number = chosen.number if chosen and number is None else number
    if number is None:
        raise Refusal(409, "You have no version that plays. Upload one first.")
    return _playable(ladder, author, number)


def _prepare_review(ladder: Ladder, author: str, wish: _Review) -> tuple[int, Callable[[], reviews.Reviewed]]:
    config = ladder.sandboxed_config()
    version, files = _wanted(ladder, author, wish.version)
    if (others := reviews.opponents(ladder, config)) is None:
        why = f"this ladder has none, and {config.terms.game.title} has no sample bots"
        raise Refusal(409, f"A review needs a reference bot to play against: {why}. Ask the organiser to add one.")
    terms = config.terms.changed(isolation="sandbox")
    return version.number, lambda: reviews.play(ladder, terms, version, as_entrant(config, author, files), others)


def _prepare_trial(ladder: Ladder, author: str, wish: _Trial) -> Callable[[], dict[str, Any]]:
    config = ladder.sandboxed_config()
    version, files = _wanted(ladder, author, wish.version)
    if isinstance(wish.against, int):
        name = f"{author}, version {wish.against}"
        other = as_entrant(config, author, _playable(ladder, author, wish.against)[1])
    elif found := (references := trials.references(ladder, config)).get(wish.against):
        name, other = found.name, trials.read_reference(config, found)
    else:
        choices = listed([*references, "the number of one of your versions"], "or")
        raise Refusal(404, f"There is no reference bot {shorten(wish.against, 60)!r}. Give {choices}.")
    terms = config.terms.changed(isolation="sandbox")
    return lambda: trials.play(ladder, terms, version, as_entrant(config, author, files), name, other)
