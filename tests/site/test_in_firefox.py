"""One replay and one game in Firefox, with real keys and clicks. Playwright cannot drive a stock Firefox."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.support.runs import wait_until
from tests.support.web import serving

pytestmark = pytest.mark.slow


class Firefox(Marionette):
    def until(self, condition):
        passing = (NoSuchElementException, StaleElementException)
        return Wait(self, timeout=60, interval=0.05, ignored_exceptions=passing).until(lambda _: condition())

    def find(self, selector):
        return self.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [one.text for one in self.find_elements(By.CSS_SELECTOR, selector)]

    def press(self, keys):
        """They go to whatever has the focus."""
        self.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def type_over(self, selector, keys):
        self.find(selector).click()
        chord = self.actions.sequence("key", "keyboard")
        chord.key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).send_keys(keys).perform()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        give_up = pytest.fail if os.environ.get("ARENA_REQUIRE_BROWSER") else pytest.skip
        give_up("these tests need Firefox on PATH (Debian: apt-get install firefox-esr)")
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text('user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n')
    command, port = [path, "--headless", "--marionette", "--profile", profile], profile / "MarionetteActivePort"
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}) as process:
        try:
            browser = Firefox("127.0.0.1", port=int(wait_until(lambda: port.exists() and port.read_text())))
            browser.start_session()
            yield browser
            browser.delete_session()
        finally:
            process.terminate()


def test_a_replay_is_stepped_to_its_logged_payoffs(arena, firefox):
    bots = ["bots/holdem/caller.py", "bots/holdem/raiser.py"]
    arena("run", arena.config(game="holdem", bots=bots, rounds=12, sets=1, isolation="none"))
    arena("site", "out", "--out", "site")
    log = arena.json("replay", "out")
    firefox.navigate(Path(f"site/matches/{log['id']}.html").resolve().as_uri())
    firefox.until(lambda: firefox.texts(".story li"))

    firefox.type_over("#round", "11" + Keys.ENTER)  # this round is in a file of its own
    turns = len(log["rounds"][11]["actions"])
    firefox.until(lambda: firefox.texts(".caption") == ["Round 11"])
    firefox.press(Keys.ARROW_RIGHT * (turns - 1))
    firefox.until(lambda: firefox.texts("#where") == [f"{turns - 1} of {turns} turns"])
    firefox.find("#step").click()
    firefox.until(lambda: firefox.texts(".payoff"))

    shown = [int(firefox.find(f"[data-seat='{seat}'] .payoff").text.replace(",", "")) for seat in (0, 1)]
    assert shown == log["rounds"][11]["payoffs"]
    assert firefox.texts(".so-far") == [f"{payoff:,}" for payoff in log["payoffs"]]


def test_a_hand_of_holdem_is_played_with_a_typed_raise(firefox, tmp_path):
    with serving(XDG_DATA_HOME=str(tmp_path)) as server:
        firefox.navigate(server.home)
        firefox.find("#game").send_keys("Texas")
        firefox.type_over("#rounds", "1" + Keys.ENTER)

        def raised():
            """New controls ignore input for a moment, so that a double click cannot reach them."""
            if firefox.texts("#amount"):
                firefox.type_over("#amount", "45" + Keys.ENTER)
            return any("raises to" in line for line in firefox.texts(".story li"))

        def checked_down():
            for button in firefox.find_elements(By.CSS_SELECTOR, "#controls > button"):
                if button.text.startswith(("Check", "Call")):
                    button.click()
            return firefox.texts(".payoff") and list(tmp_path.glob("card-arena/games/*.json"))

        firefox.until(raised)
        (path,) = firefox.until(checked_down)
        log = json.loads(path.read_text())
        assert log["rounds"][0]["actions"][0] == ["RaiseTo", 45]
        assert firefox.texts("#score td") == [f"{1000 + payoff:,}" for payoff in log["payoffs"]]
