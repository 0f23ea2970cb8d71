import json
import os
import re
import shutil
import signal
import sys
import zipfile
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.tables import ROOT, bot_source
from tests.windows.conftest import PATIENCE

pytestmark = pytest.mark.windows


def small(arena, **keys):
    return arena.config(**{"bots": ["bots/gofish/greedy.py", "bots/gofish/memory.py"], "sets": 1} | keys)


def test_the_sample_leaderboard_is_that_of_linux(windows):
    windows("init")
    # Batches change no result, and save starting some hundreds of processes, which is slow under Wine.
    Path("configs/gofish.yaml").write_text((ROOT / "configs/gofish.yaml").read_text() + "batch: true\n")
    windows("run", "configs/gofish.yaml", "--seed", "2026")
    assert "bots run with isolation 'process'" in windows.stderr
    assert (
        Path("leaderboards/gofish/leaderboard.md").read_bytes() == (ROOT / "docs/leaderboards/gofish.md").read_bytes()
    )


def test_each_suggested_command_can_be_pasted_into_cmd(arena, windows):
    arena.config("configs/gofish.yaml", bots=["../my bots"], sets=1)
    arena.write("my bots/other.py", bot_source())
    printed, commands = windows("new", "first try", "--game", "gofish"), []
    while found := re.search(r"Next.*?: (arena .*)", printed):
        commands.append(found[1])
        printed = windows.cmd(found[1])
    assert commands == [
        'arena check "first try.py"',
        'arena submit "first try.py"',
        r"arena run configs\gofish.yaml",
        r"arena replay configs\gofish.yaml --round 0",
    ]
    assert "first try" in printed


def test_a_replay_that_is_saved_has_cards_that_can_be_read(arena, windows):
    arena("run", config := small(arena))
    expected = arena("replay", config, "--round", 0).stdout
    assert "♣" in expected
    windows.cmd(f"arena replay {config} --round 0 > game.txt")
    assert Path("game.txt").read_text("utf-8") == expected
    assert windows("replay", config, "--round", 0) == expected.translate(str.maketrans("♣♦♥♠", "cdhs"))


def test_results_open_on_a_network_drive(arena, windows, tmp_path):
    server = Path(os.environ["WINEPREFIX"], "dosdevices/unc/school")
    server.mkdir(parents=True, exist_ok=True)
    (server / "share").unlink(missing_ok=True)
    (server / "share").symlink_to(tmp_path)
    config = small(arena, out="100% #1 é")
    played = windows.json("run", rf"\\school\share\{config}")
    assert windows.json("leaderboard", r"\\school\share\100% #1 é")["bots"] == played["bots"]
    assert arena.json("leaderboard", config)["bots"] == played["bots"]


def test_sets_that_were_played_with_no_isolation_count_under_a_config_that_says_so(windows):
    shutil.copytree(ROOT / "tests/fixtures/format-1", "old")
    config = Path("old/crazy_eights.yaml")
    assert "isolation: none\n" in config.read_text()
    assert windows.json("run", config)["run"]["played"] == 0


def test_uploads_play_whatever_their_files_are_called(arena, windows):
    odd = ["why does it fold?.txt", "12:30.txt", "aux.txt", "notes", "NOTES/old.txt", "long/" * 47 + "x"]
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name in ("ann/bot.py", "who?.py", "con.py"):
            archive.writestr(name, bot_source())
        for name in odd:
            archive.writestr(f"ann/{name}", "a note")
    config = arena.config(bots=["class.zip"], against=["bots/gofish/greedy.py"], rounds=2, isolation="process")
    assert "3 entrants: 3 ranked" in windows("grade", config, "--out", "feedback")
    arena("grade", arena.config(bots=["class.zip"], against=["bots/gofish/greedy.py"], rounds=2, out="b"), "--out", "c")
    assert Path("feedback/grades.csv").read_bytes() == Path("c/grades.csv").read_bytes()


def test_a_folder_is_not_taken_for_a_locked_file(windows):
    windows("run", "bots", status=2)
    assert "bots is a folder" in windows.stderr


def test_a_script_runs_once_with_no_guard(arena, windows):
    config = small(arena)
    arena.write("script.py", f"from arena.api import run_tournament\nprint('top')\nrun_tournament({str(config)!r})\n")
    assert windows.run([*windows.python, "script.py"]) == "top\n"
    assert len(arena.json("leaderboard", config)["bots"]) == 2


def test_a_person_plays_in_the_terminal(windows):
    printed = windows("play", "holdem", "bots/holdem/caller.py", "--rounds", 1, "--seed", 1, typed="fold\ncheck\n" * 4)
    assert "The round is over" in printed
    assert "\\u" not in printed


def test_the_debugger_stops_in_a_bot_with_the_hashes_that_it_played_with(arena, windows):
    arena.write("mine.py", bot_source("print(hash('card'))", members="game = 'gofish'"))
    windows.cmd("arena match mine.py bots/gofish/greedy.py --rounds 1 --format json > log.json")
    printed = windows("debug", "log.json", "--seat", 0, "--bot", "mine.py", typed="p hash('card')\nc\n")
    assert re.search(r"\(Pdb\) (-?\d+)", printed)[1] in Path("log.json").read_text("utf-8")


def ask(connection, path, body=None, token=""):
    headers = {"Authorization": f"Bearer {token}"}
    connection.request("POST" if body else "GET", f"/api/{path}", body and json.dumps(body), headers)
    return json.load(connection.getresponse())


def test_the_server_shows_results_plays_a_game_and_stops_at_ctrl_c(arena, windows):
    arena("run", config := small(arena))
    with windows.start([*windows.python, "-c", SERVE, "serve", config, "--port", "0"]) as server:
        try:
            announced = server.stdout.readline()
            assert announced, server.stderr.read()
            address = urlsplit(announced.split()[-1])
            connection = HTTPConnection(address.netloc, timeout=PATIENCE)
            for path, word in (("/", b"memory"), ("/play/", b"Go Fish")):
                connection.request("GET", path)
                assert word in connection.getresponse().read()
            table = ask(connection, "tables", {"game": "gofish", "others": ["hard"]})
            news = ask(connection, "seat", token=table["token"])
            moves = 0
            while news["status"] != "over":
                if prompt := news["prompt"]:
                    ask(connection, "seat/move", {"prompt": prompt["number"], "choice": 0}, table["token"])
                    moves += 1
                news = ask(connection, f"seat?version={news['version']}", token=table["token"])
            assert moves > 5
            assert "win" in news["ending"]
            windows("serve", config, "--port", address.port, status=2)
            assert "is in use" in windows.stderr
            Path("ctrl-c").touch()
            _, complaints = server.communicate(timeout=PATIENCE)
        finally:
            server.send_signal(signal.SIGKILL)
    assert server.returncode == 130
    assert "Traceback" not in complaints


def test_a_ladder_is_told_what_it_needs(arena, windows):
    windows("serve", small(arena), "--ladder", "--port", 0, status=2)
    assert "WSL2" in windows.stderr


def test_equities_are_the_same_as_on_linux(windows):
    code = (
        "from arena.cards import ALL_CARDS as C; from arena.games import holdem as h, omaha;"
        "print(h.equity(C[40:42], C[:12:5], 2, 60), h.equity(C[40:42], (), 3), omaha.equity(C[40:48:2], C[:12:5], 2),"
        "[h.equity(C[40:42], (), n, 200, against='88+, 0.3 AJ+') for n in (1, 3, 9)],"
        "[h.equities(C[:n:5], '88+, 0.3 AJ+').array.tolist() for n in (0, 12, 16)])"
    )
    assert windows.run([*windows.python, "-c", code]) == windows.run([sys.executable, "-c", code])


# There is no console to press Ctrl-C in, so a file stands for it.
SERVE = """
import os, signal, threading, time
def press():
    while not os.path.exists("ctrl-c"): time.sleep(0.1)
    signal.raise_signal(signal.SIGINT)
threading.Thread(target=press, daemon=True).start()
from arena.cli import main
main()
"""
