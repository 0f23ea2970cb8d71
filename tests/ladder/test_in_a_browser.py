"""A ladder's pages for authors, with real keys and clicks."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.machine import needs_sandbox
from tests.support.programs import needs
from tests.support.proxy import NGINX, behind_nginx
from tests.support.tables import bot_source
from tests.support.web import ladder, serving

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
