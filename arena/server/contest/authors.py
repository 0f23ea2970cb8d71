"""Which of a ladder's authors sent a request."""

from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from arena.ladder import tokens
from arena.server.refusals import RateLimit, Refusal, bearer, client_of

COOKIE = "arena_author"
NO_STORE = {"cache-control": "no-store"}


class Authors:
    def __init__(self, folder: Path) -> None:
        self._folder, self._guesses = folder, RateLimit(20, 5.0, "wrong tokens")

    async def of(self, request: Request, token: str = "") -> str:
        """By its bearer token, or by the cookie that a browser got for one. Raises Refusal."""
        token = token or bearer(request) or request.cookies.get(COOKIE, "")
        if not token:
            raise Refusal(401, 'This needs your token. Sign in at /author/, or send "Authorization: Bearer TOKEN".')
        author = await run_in_threadpool(tokens.author_with, self._folder, token)
        if author is None:
            self._guesses.spend(client_of(request))
            raise Refusal(401, "That token is not known. It may have been revoked or replaced; ask the organiser.")
        request.state.author = author
        return author
