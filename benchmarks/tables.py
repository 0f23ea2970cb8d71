"""Fifty online tables at once, on loopback. Each is one person against a sandboxed sample bot."""

import http.client
import json
import os
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from benchmarks.harness import Report, serving

_TABLES, _SECONDS = 50, 30
_GAMES = ("gofish", "holdem", "crazy_eights")


def play(url: str, thinking: float, number: int) -> list[float]:
    """For each move, the seconds from sending it until the bot has replied and the next turn is offered."""
    connection, rng, token = http.client.HTTPConnection(urlsplit(url).netloc), random.Random(number), ""

    def call(path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body)
        connection.request("POST" if data else "GET", f"/api/{path}", data, {"Authorization": f"Bearer {token}"})
        answer = json.load(connection.getresponse())
        assert "error" not in answer, answer
        return answer

    def await_turn(version: int, after: int) -> tuple[Any, int]:
        while True:
            news = call(f"seat?version={version}&after={after}")
            version, after = news["version"], news["frames"][-1]["number"] if news["frames"] else after
            if news["prompt"] or news["status"] == "over":
                return news, after

    game = _GAMES[number % len(_GAMES)]
    wanted = {
        "game": game,
        "others": ["hard"],
        "rounds": 200,
        "options": {"format": "cash"} if game == "holdem" else {},
    }
    token = call("tables", wanted)["token"]
    news, after = await_turn(-1, -1)
    waits, end = [], time.monotonic() + _SECONDS
    while time.monotonic() < end and news["prompt"]:
        time.sleep(rng.uniform(0, 2 * thinking))
        start, prompt = time.perf_counter(), news["prompt"]
        call("seat/move", {"prompt": prompt["number"], "choice": rng.choice(prompt["choices"])["number"]})
        news, after = await_turn(news["version"], after)
        waits.append(time.perf_counter() - start)
    return waits


def main() -> None:
    report = Report()
    for thinking in (1.0, 0.25):
        with tempfile.TemporaryDirectory() as data:
            os.environ["XDG_DATA_HOME"] = data
            with serving() as url, ThreadPoolExecutor(_TABLES) as people:
                waits = [wait for own in people.map(partial(play, url, thinking), range(_TABLES)) for wait in own]
        label = f"{_TABLES} tables, {thinking:g} s of thought a move"
        report.note(f"{label}: moves a second", f"{len(waits) / _SECONDS:.0f}")
        report.note(f"{label}: median answer in ms", f"{1000 * statistics.median(waits):.0f}")
        report.check(f"{label}: 95% within, in ms", 1000 * statistics.quantiles(waits, n=20)[-1], ".0f", most=200)
    report.finish()


if __name__ == "__main__":
    main()
