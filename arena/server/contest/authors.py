"""Which of a ladder's authors sent a request."""

from pathlib import Path
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from arena.ladder import tokens
from arena.server.refusals import RateLimit, Refusal, bearer, client_of

COOKIE = "arena_author"
NO_STORE = {"cache-control": "no-store"}


class Authors:
    def __init__(self, folder: Path) -> None:
        self._folder, self._guesses = folder, RateLimit(20, 5.0, "wrong tokens")

    async def of(self, request: Request) -> str:
        """By its bearer token, or by the cookie that a browser got for one. Raises Refusal."""
        author = await self.signed_in(request)
        if not bearer(request):
            require_own_page(request, author)
        return author

    async def signed_in(self, request: Request, token: str = "") -> str:
        """Whichever page the request came from. Raises Refusal."""
        token = token or bearer(request) or request.cookies.get(COOKIE, "")
        if not token:
            raise Refusal(401, 'This needs your token. Sign in at /author/, or send "Authorization: Bearer TOKEN".')
        author = await run_in_threadpool(tokens.author_with, self._folder, token)
        if author is None:
            self._guesses.spend(client_of(request))
            raise Refusal(401, "That token is not known. It may have been revoked or replaced; ask the organiser.")
        request.state.author = author
        return author


def require_own_page(request: Request, author: str) -> None:
    """All tabs share the cookie, so a page says whose it is, with `?author=`. Only a GET may leave that out."""
    meant = request.query_params.get("author", author if request.method in ("GET", "HEAD") else "")
    if meant == author:
        return
    if wants_page(request):
        way_back = "../" * (request.url.path.count("/") - 2) or "./"
        raise HTTPException(303, headers={"location": f"{way_back}?{urlencode({'author': meant})}"})
    reason = f"This browser is signed in as {author}, and the page does not say that it is theirs. Reload it."
    raise Refusal(409, reason, reload=True)


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")
