"""The routes for playing in a browser. Updates are fetched by long polling."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec import Struct, to_builtins
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from arena.errors import InputError
from arena.play import record
from arena.play.human_match import person_name
from arena.play.record_view import tables
from arena.server.offers import MAX_ROUNDS, Offers, TableRequest
from arena.server.online_table import Move, OnlineTable
from arena.server.refusals import RateLimit, Refusal, bearer, client_of, read_message
from arena.server.room import Room
from arena.site.pages import Site

_WAIT_SECONDS = 20
_MAX_WAITING = 8  # waiting requests per seat


class _Joining(Struct, forbid_unknown_fields=True):
    invite: str
    name: str = ""


def play_routes(site: Site, offers: Offers, room: Room) -> list[Route]:
    new_seats = RateLimit(60, 2.0, "tables")
    requests = RateLimit(200, 0.02, "requests")
    waiting = Counter[str]()

    def lobby(request: Request) -> Response:
        kept = list(tables(record.totals(record.read_all()[0]))) if room.recording else []
        return HTMLResponse(site.render("lobby.html", "play/", menu=offers.menu(), most=MAX_ROUNDS, records=kept))

    def table_page(request: Request) -> Response:
        return HTMLResponse(site.render("table.html", "play/table", menu=offers.menu()))

    async def open_table(request: Request) -> Response:
        new_seats.spend(client_of(request))
        wanted = await read_message(request, TableRequest)
        with _as_refusal():
            return JSONResponse({"token": room.open_table(offers.match(wanted), wanted)}, 201)

    async def join(request: Request) -> Response:
        new_seats.spend(client_of(request))
        joining = await read_message(request, _Joining)
        with _as_refusal():
            name = person_name(joining.name) if joining.name else None
            return JSONResponse({"token": room.join(joining.invite, name)})

    async def news(request: Request) -> Response:
        booking, seat = room.seat_of(token := bearer(request))
        requests.spend(token)
        version, after = (_number(request, name) for name in ("version", "after"))
        if waiting[token] >= _MAX_WAITING:
            raise Refusal(429, "This seat is open in too many places.")
        waiting[token] += 1
        try:
            with booking.table.polled_by(seat):
                await _news_of(booking.table, version, request)
        finally:
            waiting[token] -= 1
            if not waiting[token]:
                del waiting[token]
        told = booking.table.news(seat, after)
        told["invites"] = booking.invites if seat == 0 else {}
        if told["status"] == "over":
            told["wish"] = to_builtins(booking.wish) if seat == 0 else None
            told["record"] = (
                await asyncio.to_thread(_record, told["names"][seat], told["game"]) if room.recording else []
            )
        return JSONResponse(told, headers={"cache-control": "no-store"})

    async def act(request: Request) -> Response:
        booking, seat = room.seat_of(token := bearer(request))
        requests.spend(token)
        match request.path_params["verb"]:
            case "move":
                booking.table.move(seat, await read_message(request, Move))
            case "return":
                booking.table.arrive(seat)
            case "leave":
                booking.table.leave(seat)
            case "start" if seat == 0 or booking.table.host_away:
                booking.table.start(without_host=seat != 0)
            case _:
                raise Refusal(404, "This seat cannot do that.")
        return JSONResponse({})

    return [
        Route("/play/", lobby),
        Route("/play/table", table_page),
        Route("/api/tables", open_table, methods=["POST"]),
        Route("/api/join", join, methods=["POST"]),
        Route("/api/seat", news),
        Route("/api/seat/{verb}", act, methods=["POST"]),
    ]


def _record(person: str, game: str) -> list[dict[str, Any]]:
    own = [line for line in record.totals(record.read_all()[0]) if (line.person, line.game) == (person, game)]
    return [
        {"title": title, "columns": [one.title for one in heads], "rows": rows} for title, heads, rows in tables(own)
    ]


async def _news_of(table: OnlineTable, known_version: int, request: Request) -> None:
    """Wait until the table changes, the browser disconnects, or the poll times out."""
    changed, loop = asyncio.Event(), asyncio.get_running_loop()
    listener = partial(_wake, loop, changed)
    table.listeners.add(listener)

    async def until_gone() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        changed.set()

    gone = asyncio.create_task(until_gone())
    try:
        if table.version == known_version and table.status != "over":
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_WAIT_SECONDS):
                    await changed.wait()
    finally:
        gone.cancel()
        table.listeners.discard(listener)


def _wake(loop: asyncio.AbstractEventLoop, changed: asyncio.Event) -> None:
    with contextlib.suppress(RuntimeError):  # the server has stopped
        loop.call_soon_threadsafe(changed.set)


def _number(request: Request, name: str) -> int:
    text = request.query_params.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 12 else -1


@contextlib.contextmanager
def _as_refusal() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Refusal(422, f"{str(error)[0].upper()}{str(error)[1:]}.") from None
