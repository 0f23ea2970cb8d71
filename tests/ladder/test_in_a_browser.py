"""A ladder's pages for authors, with real keys and clicks."""

import contextlib
import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.hurry import hurried
from tests.support.machine import needs_sandbox
from tests.support.programs import needs
from tests.support.proxy import NGINX, behind_nginx
from tests.support.runs import wait_until
from tests.support.tables import bot_source
from tests.support.web import Author, authors, ladder, serving

pytestmark = [needs_sandbox, pytest.mark.slow]


def choose_file(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_label("A .py file").click()
    chooser.value.set_files(path)


def send(page, words):
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#result")).to_contain_text(words, timeout=60_000)


def type_token(page, token):
    page.get_by_label("Your token").click()
    page.keyboard.press("Control+a")
    page.keyboard.type(token)


def test_a_newcomer_gets_from_the_starter_to_a_trial_and_a_choice(arena, visit):
    config, tokens = ladder(arena)
    with serving(config, "--ladder", "--no-play") as server:
        page = visit(server.home + "start", refusals=True)
        with page.expect_download() as download:
            page.get_by_role("link", name="Python").click()
        download.value.save_as(download.value.suggested_filename)
        page.get_by_role("navigation").get_by_role("link", name="Your bots").click()
        type_token(page, "wrong\n")
        expect(page.get_by_role("alert")).to_contain_text("That token is not known")
        type_token(page, tokens["ann"] + "\n")
        choose_file(page, "my_bot.py")
        send(page, "Accepted, as ann. It is version 1.")
        expect(page.locator("#version-1 .tag")).to_have_text("ranked", timeout=60_000)
        assert page.evaluate("document.cookie") == ""

        choose_file(page, arena.write("<i>.py", bot_source("return '<b>fold'")))
        send(page, "It is held back, and version 1 stays chosen.")
        expect(page.locator("#result pre")).to_contain_text(re.compile(r"<i>.py, line \d+:\n +return '<b>fold'\n"))
        expect(page.locator("#version-2 .tag")).to_have_text("held back")
        expect(page.locator("#version-1")).to_contain_text("Chosen")
        page.get_by_role("button", name="Play this one").click()
        expect(page.locator("#version-2")).to_contain_text("Chosen")
        page.get_by_role("button", name="Play this one").click()
        expect(page.locator("#version-1")).to_contain_text("Chosen")
        page.get_by_role("button", name="Play a trial").click()
        expect(page.locator("#trials")).to_contain_text("Version 1 against random", timeout=60_000)

        arena("token", "revoke", "ann", config)
        expect(page.get_by_role("alert")).to_contain_text("revoked")
        type_token(page, tokens["Bö b"] + "\n")
        expect(page.get_by_role("heading", level=1)).to_have_text("Bö b")
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        assert page.context.cookies() == []


@needs(NGINX)
def test_an_upload_that_fails_names_the_true_cause(arena, visit):
    config, tokens = ladder(arena)
    bot = arena.write("mine.py", bot_source())
    with serving(config, "--ladder", "--no-play") as server:
        with behind_nginx(server, largest="1k") as proxy:
            page = visit(proxy.home + "upload", refusals=True)
            type_token(page, "wrong")
            choose_file(page, bot)
            send(page, "That token is not known")
            type_token(page, tokens["ann"])
            send(page, "Accepted, as ann.")

            Path(bot).write_text(bot_source() + "#" * 2_000)
            os.utime(bot, (0, 0))
            send(page, "The file was changed or moved after you chose it.")
            choose_file(page, bot)
            send(page, "The proxy in front of the server takes no file of this size.")
            server.process.terminate()
            server.process.wait()
            choose_file(page, arena.write("small.py", bot_source()))
            send(page, "The server is down")
        send(page, "The server cannot be reached")


def press(page, role, name):
    """Reach a control with the Tab key, and press Enter."""
    control = page.get_by_role(role, name=name).first
    expect(control).to_be_visible()
    wait_until(lambda: page.keyboard.press("Tab") or control.evaluate("one => one === document.activeElement"))
    page.keyboard.press("Enter")


def test_a_review_by_keyboard_on_a_phone(arena, visit):
    config, tokens = ladder(arena, game="holdem", bots=["entries", "bots/holdem/tight.py"], rounds=50)
    with hurried(config, seconds=4) as server:
        for body in ("return obs.legal[0]", "return obs.legal[1]"):
            Author(server, tokens["ann"]).upload(bot_source(body).encode()).raise_for_status()
        with visit(server.home + "author/", viewport={"width": 360, "height": 700}) as page:
            type_token(page, tokens["ann"] + "\n")
            press(page, "button", "Review version 1")
            expect(page.locator("#reviewing")).to_have_text("Reviewing version 1…")
            expect(page.locator("#reviewing")).to_be_in_viewport()
            expect(page.locator("#reviewing")).to_have_text("The review of version 1 is ready.")
            expect(page.locator("#review .findings")).to_contain_text("folds")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            with page.expect_response(lambda answer: "?shown=" in answer.url) as news:
                page.reload()
            assert 'class="findings"' not in news.value.text()
            expect(page.locator("#reviewed")).to_contain_text("Version 1 against tight")
            with page.expect_download() as download:
                page.locator("#review pre a").first.click()
            assert download.value.suggested_filename.endswith(".json")
            number = page.locator("#review .findings a").first.inner_text().split()[1]
            press(page, "link", re.compile(r"^round \d+"))
            expect(page.locator("#round")).to_have_value(number)
            expect(page.locator("#view")).to_have_value("all cards")


@contextlib.contextmanager
def two_tabs(arena, visit, first_looks=False):
    """The first tab shows ann's page, and the second has since signed in as Bö b. Gives the first, and both authors."""
    config, tokens = ladder(arena)
    with authors(config, tokens) as (ann, bob), visit(ann.server.home + "author/", refusals=True) as first:
        for author in (ann, bob):
            for version in (1, 2):
                author.upload(bot_source(top=f"# {version} {author is ann}").encode()).raise_for_status()
        if not first_looks:  # as in a tab that is out of sight: the page does not ask for news
            first.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")
        with first.context.new_page() as second:
            second.goto(first.url)
            type_token(first, tokens["ann"] + "\n")
            expect(first.get_by_role("heading", level=1)).to_have_text("ann")
            first.wait_for_load_state()
            type_token(second, tokens["Bö b"] + "\n")
            expect(second.get_by_role("heading", level=1)).to_have_text("Bö b")
        yield first, ann, bob


def expect_a_reload_as_the_other(page):
    expect(page.get_by_role("heading", level=1)).to_have_text("Bö b")
    expect(page.get_by_role("alert")).to_contain_text("This browser is now signed in as Bö b")


@pytest.mark.parametrize(
    ("role", "name"),
    [
        *(("button", name) for name in ("Upload", "Play this one", "Play a trial", "Review", "Sign out")),
        *(("link", name) for name in ("bot.py", "Matches, faults and logs")),
    ],
)
def test_a_page_does_nothing_once_another_tab_has_signed_in_as_another_author(arena, visit, role, name):
    with two_tabs(arena, visit) as (page, ann, bob):
        downloads = []
        page.on("download", downloads.append)
        choose_file(page, arena.write("new.py", bot_source()))
        press(page, role, name)
        expect_a_reload_as_the_other(page)
        assert downloads == []
        for author in (ann, bob):
            assert [one["chosen"] for one in author.versions()] == [False, True] and not author.get().json()["trials"]
            assert author.get("review").status_code == 404 and not author.get().json()["reviewing"]

        page.wait_for_load_state()
        with page.expect_download() as download:
            press(page, "link", "bot.py")
        assert Path(download.value.path()).read_bytes() == bob.get("versions/2").content


def test_a_page_never_shows_another_authors_versions_under_its_name(arena, visit):
    with two_tabs(arena, visit, first_looks=True) as (page, _, _):
        expect_a_reload_as_the_other(page)
