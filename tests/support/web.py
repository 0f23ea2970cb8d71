"""A real server on loopback, and a real browser."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from arena.botfiles.reading import read_bot
from tests.support.runs import wait_until


@contextlib.contextmanager
def serving(*arguments, through=(), stderr=None, **environment):
    """A client for an `arena serve` on a free port. Its process is `client.process`.

    `through` is a command that starts it, such as `nohup`.
    """
    command = [*through, sys.executable, "-m", "arena", "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=stderr, text=True, env=os.environ | environment
    ) as server:
        try:
            url = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=url, timeout=60, trust_env=False, verify=False) as client:
                client.process, client.home = server, url
                yield client
        finally:
            server.terminate()


def ladder(arena, **keys):
    """A ladder's config, and its authors' tokens."""
    Path("entries").mkdir()
    config = arena.config(**{"bots": ["entries", "bots/gofish/random.py"], "seed": None, "rounds": 2} | keys)
    return config, {one["name"]: one["token"] for one in arena.json("token", "issue", "ann", "Bö b", config)}


def upload(server, token, body, path="/upload"):
    return server.post(path, content=body, headers={"authorization": f"Bearer {token}"})


class Author:
    """What an author does with curl."""

    def __init__(self, server, token):
        self.server, self.token, self.headers = server, token, {"authorization": f"Bearer {token}"}

    def upload(self, body, filename="bot.py"):
        return upload(self.server, self.token, body, f"/upload/{filename}")

    def get(self, path=""):
        return self.server.get(f"/author/{path}", headers=self.headers)

    def post(self, path, **body):
        return self.server.post(f"/author/{path}", json=body, headers=self.headers)

    def versions(self):
        """Oldest first."""
        return self.get().json()["versions"][::-1]

    def states(self):
        return [version["state"] for version in self.versions()]

    def await_states(self, *states):
        wait_until(lambda: self.states() == list(states))


@contextlib.contextmanager
def authors(config, tokens):
    """Serves a ladder, and gives an Author for each token."""
    with serving(config, "--ladder", "--no-play") as server:
        yield [Author(server, token) for token in tokens.values()]


def playing(name="ann"):
    """The source of the bot that is entered under this name."""
    return read_bot(Path(f"entries/{name}.zip")).files["bot.py"]


class Seat:
    def __init__(self, server, token):
        self.server, self.token, self.headers = server, token, {"authorization": f"Bearer {token}"}

    def news(self, until=lambda news: True):
        news = {"version": -1}
        while news["version"] < 0 or not until(news):
            news = self.server.get("/api/seat", params={"version": news["version"]}, headers=self.headers).json()
        return news

    def prompt(self):
        return self.news(lambda news: news["prompt"])["prompt"]["number"]

    def post(self, verb="move", **body):
        return self.server.post(f"/api/seat/{verb}", json=body, headers=self.headers)


def sit(server, game="holdem", others=("easy",), **more):
    return Seat(server, server.post("/api/tables", json={"game": game, "others": others} | more).json()["token"])


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        give_up = pytest.fail if os.environ.get("ARENA_REQUIRE_BROWSER") else pytest.skip
        give_up("the browser tests need `chromium` on PATH (Debian: apt-get install chromium)")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own. Any error, dialog or request to elsewhere fails the test.

    With `refusals`, a request may fail. A served page keeps asking for news, so close it before its server stops.
    """
    contexts, complaints = [], []

    def open_page(url, home=None, refusals=False, **settings):
        contexts.append(browser.new_context(reduced_motion="reduce", **settings))
        page = contexts[-1].new_page()
        home = home or "/".join(url.split("/")[:3]) + "/"
        expected = "Failed to load resource" if refusals else ()
        page.on(
            "console",
            lambda said: said.type == "error" and not said.text.startswith(expected) and complaints.append(said.text),
        )
        page.on("pageerror", complaints.append)
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(home) or complaints.append(request.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not complaints, complaints
