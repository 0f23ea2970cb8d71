"""What a person does in the lobby and at a table, with real keys and clicks."""

import json
import re

from playwright.sync_api import expect


def type_over(box, text):
    box.click()
    box.page.keyboard.press("ControlOrMeta+a")
    box.page.keyboard.press("Backspace")
    box.page.keyboard.type(text)


def choose(menu, text):
    """With the arrow keys."""
    place = menu.locator("option").all_text_contents().index(text)
    for key in ["Home", *["ArrowDown"] * place]:
        menu.press(key)


def remember_pace(page, pace="0"):
    """As an earlier visit would have left it."""
    page.evaluate("pace => remember('pace', pace)", pace)


def sit_down(page, game, opponent, rounds):
    choose(page.get_by_label("Game"), game)
    choose(page.get_by_label("Opponent 1"), opponent)
    type_over(page.get_by_label("Rounds"), str(rounds))
    remember_pace(page)
    page.get_by_role("button", name="Sit down").click()
    page.wait_for_url(re.compile("#seat="))


def at_seat(visit, seat, **settings):
    """The page of a seat that was made over HTTP, at the instant pace."""
    pace = {"origin": seat.server.home.split("/play")[0].rstrip("/")}
    pace["localStorage"] = [{"name": "arena pace", "value": json.dumps("0")}]
    return visit(f"{pace['origin']}/play/table#seat={seat.token}", storage_state={"origins": [pace]}, **settings)


def play_on(page, by_keyboard=False):
    """Make mild moves until the game is over, and return the hints that were shown."""
    hints, ready = (
        set(),
        "#controls > .mild:focus, .near button:focus" if by_keyboard else "#controls > .mild, .near button",
    )
    while True:
        expect(page.locator(f"{ready}, #controls a").first).to_be_visible()
        if page.locator("#controls a").count():
            return hints
        hints.add(page.locator("#hint").text_content())
        target = page.query_selector("#controls:has(> :text-is('Cancel')) > .mild") or page.query_selector(ready)
        if target and not page.locator("#controls a").count():
            page.keyboard.press("Enter") if by_keyboard else target.click(position={"x": 6, "y": 14})
            target.wait_for_element_state("hidden")
