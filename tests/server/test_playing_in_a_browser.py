import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from arena.api import read_log
from arena.games.holdem import Dealt
from tests.support.games import KUHN
from tests.support.web import serving

CARD = r"(?:10|[2-9JQKA])[♣♦♥♠]"
# Clicks whatever a person could, until the game is over. It runs in the page, where a click takes no round trip.
PLAY_ON = """async () => {
  const seen = new Set();
  while (!document.querySelector("#controls a")) {
    seen.add(document.getElementById("hint").textContent);
    const cards = [...document.querySelectorAll("#table button")];
    const buttons = [...document.querySelectorAll("#controls > button")];
    const next = document.querySelector(".chosen") ? buttons[0] : cards[0] ?? buttons[Math.min(1, buttons.length - 1)];
    next?.click();
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  return [...seen];
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    (folder / "kuhn.py").write_text(KUHN)
    with serving("--game", folder / "kuhn.py", XDG_DATA_HOME=str(folder)) as client:
        client.games = folder / "card-arena/games"
        yield client


def sit_down(page, game, opponent, rounds):
    page.get_by_label("Game").select_option(game)
    page.get_by_label("Opponent 1").select_option(opponent)
    page.get_by_label("Rounds").fill(str(rounds))
    page.evaluate("remember('pace', '0')")
    page.get_by_role("button", name="Sit down").click()
    page.wait_for_url(re.compile("#seat="))


def newest(server):
    return max(server.games.glob("*.json"), key=lambda path: path.stat().st_mtime_ns)


@pytest.mark.parametrize(
    ("game", "rounds"), [("Go Fish", 1), ("Texas Hold'em", 3), ("Crazy Eights", 1), ("Kuhn poker", 3)]
)
def test_each_game_is_played_to_its_end(server, visit, game, rounds):
    page = visit(server.home)
    sit_down(page, game, "easy", rounds)
    expect(page.locator(".near .hand [data-face]").first).to_be_visible()
    if game == "Go Fish":
        expect(page.locator(".middle")).to_contain_text("stock: 38")
        expect(page.locator("[data-seat='1'] .hand .back")).not_to_have_count(0)
    hints = page.evaluate(PLAY_ON)
    if game == "Go Fish":
        assert {"Your turn: click a card to ask.", "Click the stock to draw a card.", "It is random's turn."} <= {
            *hints
        }

    log = json.loads(newest(server).read_text())
    assert (log["record"]["title"], log["faults"]) == (game, [])
    expect(page.locator("#score td")).to_have_text([f"{payoff:,}" for payoff in log["payoffs"]])
    expect(page.locator("#hint")).to_have_text(re.compile(r"wins\.|a draw\."))
    page.get_by_role("link", name="Choose another game").click()
    expect(page.get_by_role("heading", name=f"Record of Player at {game}")).to_be_visible()


def test_two_browsers_play_with_a_reload_in_mid_hand_and_neither_is_sent_a_hidden_card(server, visit):
    ann = visit(server.home)
    sit_down(ann, "Texas Hold'em", "person", 1)
    bob = visit("about:blank", home=server.home)
    answers = []
    bob.on("response", lambda response: answers.append(response.text()))
    bob.goto(invitation := ann.locator("input.invite").input_value())
    bob.evaluate("remember('pace', '0'); byId('pace').value = '0'")
    bob.get_by_label("Your name").fill("<b>Bob")
    bob.get_by_role("button", name="Take the seat").click()

    ann.get_by_label("Amount slider").fill("45")
    ann.get_by_role("button", name="Raise to 45").click()
    bob.get_by_role("button", name="Call 35").click()
    expect(ann.locator("#hint")).to_have_text("Waiting for <b>Bob.")
    hand = ann.locator(".near [data-face]").all_text_contents()
    ann.reload()
    expect(ann.locator(".near [data-face]")).to_have_text(hand)
    expect(ann.locator(".middle [data-face]")).to_have_count(3)
    bob.get_by_role("button", name="Half pot").click()
    bob.get_by_role("button", name="Bet 45").click()
    ann.get_by_role("button", name="Fold").click()
    for page in (ann, bob):
        expect(page.locator("#hint")).to_have_text("<b>Bob wins.")
    everything = "".join(answers)
    bob.goto(server.home)
    bob.goto(invitation)  # it has been used, but this browser remembers its seat
    expect(bob.locator("#hint")).to_have_text("<b>Bob wins.")

    events = read_log(newest(server)).events(0)
    own = next(event.cards for event in events if isinstance(event, Dealt) and event.seat == 1)
    board = next(event.cards for event in events if type(event).__name__ == "BoardDealt")
    assert {*re.findall(CARD, everything)} == {card.symbol for card in (*own, *board)}
    assert not re.search(r'"[2-9TJQKA][cdhs]"', everything)
    assert not any(seed in everything for seed in json.loads(Path(newest(server)).read_text())["seeds"])


def test_a_double_click_plays_no_unseen_move_and_the_controls_are_in_view(server, visit):
    page = visit(server.home, viewport={"width": 375, "height": 500})
    page.add_init_script("window.now = 0; performance.now = () => window.now")
    sit_down(page, "Texas Hold'em", "easy", 5)
    expect(page.get_by_role("button", name="Fold")).to_be_in_viewport()
    page.locator("#pace").select_option("fast")
    page.get_by_role("button", name="Fold").click()
    expect(page.get_by_role("button", name="Next round")).to_be_in_viewport()
    page.get_by_role("button", name="Next round").click()
    expect(page.locator("#hint")).to_have_text("The round is over.")
    page.evaluate("window.now += 500")
    page.get_by_role("button", name="Next round").click()
    expect(page.locator("#hint")).not_to_have_text("The round is over.")
