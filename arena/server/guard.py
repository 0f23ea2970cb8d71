"""The security checks on every request, and the headers on every response."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.site.rendering import POLICY

_HEADERS = {
    "content-security-policy": f"{POLICY}; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, host_names: frozenset[str] | None) -> None:
        self._app, self._host_names = app, host_names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        objection = self._objection(scope) if scope["type"] == "http" else None
        await (PlainTextResponse(objection, 403) if objection else self._app)(scope, receive, send_with_headers)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        if self._host_names is not None and _host_name(f"//{headers.get('host', '')}") not in self._host_names:
            return "This server does not answer to that name. If a proxy is in front of it, start it with --allow-host."
        if scope["method"] not in ("GET", "HEAD") and _from_another_site(headers):
            return "Another site cannot act here."
        return None


def _from_another_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site only over TLS and on loopback. Programs such as curl send neither header."""
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2].lower() != headers.get("host", "").lower()


def _host_name(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
