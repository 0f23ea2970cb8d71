"""The routes that take a ladder's uploads, from its page or from curl."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from arena.config.entrants import clean_name
from arena.errors import ArenaError
from arena.ladder import tokens
from arena.server.ladder import Ladder
from arena.server.refusals import RateLimit, Refusal, bearer, client_of, read_body
from arena.site.pages import Site
from arena.text import shorten

MAX_MB = 10
_SENDING_SECONDS = 120


def upload_routes(site: Site, ladder: Ladder, complain: Callable[[str], object]) -> list[Route]:
    guesses, uploads = RateLimit(20, 5.0, "wrong tokens"), RateLimit(10, 60.0, "uploads")
    one_at_a_time = asyncio.Lock()
    own_turn = defaultdict[str, asyncio.Lock](asyncio.Lock)  # so that an author has one place in the queue

    def page(request: Request) -> Response:
        return HTMLResponse(site.render("upload.html", "upload", title=ladder.config.terms.heading, most=MAX_MB))

    async def author_of(request: Request) -> str:
        author = await run_in_threadpool(tokens.author_with, ladder.config.out, bearer(request))
        if author is None:
            guesses.spend(client_of(request))
            raise Refusal(401, "That token is not known. It may have been revoked or replaced; ask the organiser.")
        named = clean_name(request.path_params.get("name", author))
        if named not in (author, f"{author}.py", f"{author}.zip"):
            raise Refusal(403, f"That token is for {author}, not {shorten(named, 60)}. Send it to /upload.")
        return author

    async def take(request: Request) -> Response:
        author = await author_of(request)
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise Refusal(415, "Send the file itself, not a form: curl --data-binary @FILE")
        uploads.spend(author)
        try:
            async with asyncio.timeout(_SENDING_SECONDS):
                body = await read_body(request, MAX_MB << 20, f"An upload may have {MAX_MB} MB.")
        except TimeoutError:
            raise Refusal(408, f"An upload must arrive within {_SENDING_SECONDS} s.") from None
        async with own_turn[author], one_at_a_time:
            files, problems = await run_in_threadpool(ladder.examine, author, body)
            await author_of(request)  # it may have been revoked meanwhile
            await run_in_threadpool(ladder.enter, author, files)
        return JSONResponse({"name": author, "digest": files.digest, "problems": problems})

    async def upload(request: Request) -> Response:
        try:
            return await take(request)
        except (ArenaError, OSError) as error:
            complain(f"Error: {error}")  # it can name the organiser's files
            raise Refusal(503, "The ladder could not take it, through no fault of yours; tell the organiser.") from None

    return [
        Route("/upload", page),
        *(Route(path, upload, methods=["POST", "PUT"]) for path in ("/upload", "/upload/", "/upload/{name}")),
    ]
