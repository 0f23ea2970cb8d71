import json
import os
import re
import statistics
import sys
from pathlib import Path

import msgspec
import pytest

from arena.api import Env, play_match, read_log
from arena.cards import Card, Rank, Suit
from arena.config.game_files import choose_game
from tests.support.games import AUCTION, BIDDER, KUHN, install_game, kuhn, line_of
from tests.support.installs import call
from tests.support.machine import ISOLATIONS, OWN_PROCESS
from tests.support.programs import ANSWERS
from tests.support.tables import ROOT, bot_source

BOTS = ("bots/kuhn/equilibrium.py", "bots/kuhn/random.py")
CARDS = "from arena.cards import Card, Rank, Suit"
PLAY = "        self.tell(Acted(seat, action))\n"


def config(arena, **keys):
    return arena.config(**{"game": "kuhn.py", "bots": ["bots/kuhn"], "rounds": 50, "sets": 2} | keys)


@pytest.mark.slow
def test_the_first_seat_of_equilibrium_kuhn_loses_an_eighteenth(arena):
    match = play_match([BOTS[0]] * 2, game=kuhn(), rounds=30_000, seed=1, isolation="none")
    first = [one.payoffs[number % 2] for number, one in enumerate(match.rounds)]
    error = statistics.stdev(first) / len(first) ** 0.5
    assert not match.faults
    assert abs(statistics.fmean(first) + 1 / 18) < 3 * error < 1 / 36


@pytest.mark.slow
def test_other_cards_reshuffles_and_unlisted_actions_work_alike_in_every_isolation(arena):
    arena.write("auction.py", AUCTION)
    arena.write("bidder.py", BIDDER)
    flags = ("--game", "auction.py", "-o", "purse=Large", "--rounds", 55, "--seed", 1, "--isolation")
    first, *others = (arena.json("match", *["bidder.py"] * 3, *flags, isolation) for isolation in ISOLATIONS)
    assert all(log == first for log in others)
    assert first["faults"] == []
    assert len(first["rounds"][0]["reshuffles"]) == 1
    assert ["Bid", 3] in first["rounds"][0]["actions"]
    log = arena.write("log.json", json.dumps(first))
    assert arena.json("verify", log, "--game", "auction.py")["mismatches"] == []
    assert re.search(r"offered (red|blue) \d", arena("replay", log, "--game", "auction.py", "--round", 0).stdout)


@pytest.mark.slow
def test_old_matches_replay_after_the_file_has_changed_or_gone(arena):
    kuhn()
    assert arena.json("run", config(arena))["run"] == {"played": 4, "reused": 0}
    old = arena.json("matches", "out")[0]
    kuhn(("self.stakes = [1, 1]", "self.stakes = [7, 7]"))
    assert arena.json("run", config(arena))["run"] == {"played": 4, "reused": 0}
    Path("kuhn.py").unlink()
    # Another process, which has never seen either version.
    assert json.loads(call(sys.executable, "-m", "arena", "verify", "out", "--format", "json"))["checked"] == 8
    assert arena.json("replay", "out", old["id"])["payoffs"] == old["payoffs"]
    assert arena.json("debug", "out", old["id"], "--seat", 0, "--diff")["differences"] == []


def test_an_exported_log_has_no_code_and_asks_for_the_right_file(arena):
    log = arena.write("log.json", arena("match", *BOTS, "--game", kuhn(), "--format", "json").stdout)
    assert "shuffle" not in log.read_text()
    other = kuhn(("DECK = ", "open('ran', 'w')\nDECK = "), path="other.py")
    for command in (["replay", log], ["verify", log], ["debug", log, "--bot", BOTS[0], "--diff"]):
        assert "it needs the game's file kuhn.py" in arena.error(*command)
        assert "give the version that was played" in arena.error(*command, "--game", other)
        arena(*command, "--game", "kuhn.py")
    assert not Path("ran").exists()
    Path("saved.py").write_bytes(KUHN.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_log(log, game="saved.py").game == "kuhn"


@pytest.mark.slow
def test_the_authors_kit_serves_a_plug_in(arena):
    assert "--game kuhn.py" in arena("new", "mine", "--game", kuhn()).stdout
    assert arena.json("check", "mine.py", "--game", "kuhn.py")["ok"]
    arena("submit", "mine.py", config(arena))
    assert arena.json("compare", *BOTS, "--game", "kuhn.py", "--seed", 1)["verdict"] == "first"
    assert "--game" in arena.json("check", "mine.py", status=1)["problems"][0]["message"]


@pytest.mark.parametrize(
    ("old", "new", "at", "words"),
    [
        ("DECK = ", "DECK = = ", "DECK = ", "SyntaxError"),
        ("DECK = ", "import nothing\nDECK = ", "import nothing", "No module named 'nothing'"),
        ("def scene", "def seen_by", "class KuhnRound", "lacks the method `scene`"),
        ("number: int, shuffle: Shuffle", "number: int", "class KuhnRound", "needs `def __init__(self, options"),
        ('name = "kuhn"', 'name = "Kuhn poker"', "class Kuhn(", "needs a `name`"),
        ('name = "kuhn"', 'name = "holdem"', "class Kuhn(", "'holdem' is taken"),
        ("seats = range(2, 3)", "seats = 2", "class Kuhn(", "needs `seats`"),
        ("pot: int", "pot: list[int]", "class KuhnObs", "a field `pot` whose type cannot be sent"),
        ("    action: Check | Bet | Fold | Call\n", "    action: Action\n", "class Acted", "list the kinds"),
        ("Kuhn(Game[Options, KuhnRound])", "Kuhn", None, "defines no Game subclass"),
    ],
)
def test_a_file_that_is_not_a_game_is_refused_with_its_line(arena, old, new, at, words):
    message = arena.error("run", config(arena, game=str(kuhn((old, new)))))
    assert message.startswith("small.yaml:1: kuhn.py")
    assert words in message
    assert at is None or f"line {line_of('kuhn.py', at)}" in message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (PLAY, "        open('/nowhere/at/all')\n", "in play\n    open('/nowhere/at/all')\nFileNotFoundError"),
        ("pot=sum(self.stakes)", "pot='two'", "obs.pot = 'two' does not fit"),
        (
            "    def award",
            "    def objection(self, a): return 'no'\n    def award",
            "listed an action and then refused",
        ),
        ("self.turn = other", "self.turn = 2", "gave the turn to seat 2"),
        ("self.turn = other", "self.turn = None", "one int for each seat"),
        ("seats = range(2, 3)", "seats = range(2, 3); max_turns = 1", "still going after 1 turn ("),
    ],
)
def test_a_bug_in_the_rules_is_never_charged_to_a_bot(arena, old, new, words):
    message = arena.error("match", *BOTS, "--game", kuhn((old, new)), "--seed", 1)
    assert "no bot's fault" in message
    assert words in message


def test_a_program_is_not_blamed_for_its_answer_to_a_value_of_the_wrong_type(arena):
    folds = ANSWERS.replace("echo 0", """echo '{"type": "Fold"}'""")
    arena.write("folder/bot.yaml", "run: [sh, bot.sh]")
    arena.write("folder/bot.sh", folds)
    game = kuhn(("pot=sum(self.stakes)", "pot='two'"))
    assert "obs.pot = 'two' does not fit" in arena.error("match", "folder", "folder", "--game", game, "--seed", 1)


def test_a_bot_cannot_add_to_a_list_of_legal_actions(arena):
    game = kuhn(
        ("(Fold(), Call()) if facing_a_bet else (Check(), Bet())", "[Fold(), Call()] if facing_a_bet else [Bet()]")
    )
    cheat = bot_source("obs.legal.append(Check())\nreturn Check()", top="from arena.games.kuhn import Check")
    match = play_match([arena.write("cheat.py", cheat)] * 2, game=game, rounds=1, seed=1, isolation="none")
    assert match.faults[0].kind == "illegal"


@pytest.mark.parametrize("isolation", OWN_PROCESS[-1:])
@pytest.mark.parametrize(
    "unless",
    ["deck[0] == DECK[0]", pytest.param("'fork_server' in str(__import__('sys').orig_argv)", marks=pytest.mark.slow)],
)
def test_the_fork_server_does_not_hang_on_rules_that_deal_again(arena, isolation, unless):
    game = kuhn(("deck = shuffle(DECK)\n", f"deck = shuffle(DECK)\n        while {unless}: deck = shuffle(DECK)\n"))
    assert not play_match(BOTS, game=game, rounds=3, seed=1, isolation=isolation).faults


@pytest.mark.parametrize("pot", ["'two'", "object()", "2**70"])
@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.slow
def test_a_value_that_cannot_be_sent_stops_a_run_however_late_it_comes(arena, pot, batch):
    kuhn(("pot=sum(self.stakes)", f"pot={pot} if self.number == 40 else 2"))
    message = arena.error("run", config(arena, batch=batch, sets=6), "--workers", 1)
    assert "no bot's fault" in message and "does not fit its annotations" in message


@pytest.mark.parametrize("isolation", ISOLATIONS)
def test_a_turn_builds_one_observation_and_encodes_it_at_most_once(arena, isolation, monkeypatch):
    game, built = choose_game(kuhn()), []
    play_match(BOTS, game=kuhn(), rounds=1, seed=1, isolation=isolation)  # the first also finds the game's pace
    observe = game.round_type.observe
    monkeypatch.setattr(game.round_type, "observe", lambda state: built.append(state.turn) or observe(state))
    monkeypatch.setattr("arena.hosts.process.unsendable", None)
    match = play_match(BOTS, game=kuhn(), rounds=20, seed=1, isolation=isolation)
    assert len(built) == sum(len(played.actions) for played in match._log.rounds) > 40

    built.clear()
    env, steps = Env(kuhn(), seed=1), 0
    obs = env.reset()
    while obs:
        obs, steps = env.step(obs.legal[0]), steps + 1
    assert len(built) == steps > 1


def test_an_exception_in_the_rules_stops_the_run_and_keeps_what_was_played(arena):
    kuhn((PLAY, PLAY + "        assert action != Fold(), 'unwritten'\n"))
    for name in "abc":
        arena.write(f"field/{name}.py", bot_source("return obs.legal[-1]" if name != "c" else "pass"))
    message = arena.error("run", config(arena, bots=["field"]), "--workers", 1)
    assert f'File "kuhn.py", line {line_of("kuhn.py", "unwritten")}, in play' in message
    assert [(sorted(one["bots"]), one["faults"]) for one in arena.json("matches", "out")] == [(["a", "b"], 0)] * 2


def test_a_game_that_needs_a_file_beside_it_is_told_so(arena):
    arena.write("deck.txt", "")
    game = kuhn(("DECK = ", "open('deck.txt').close()\nDECK = "))
    assert "must load with no other file beside it" in arena.error("match", *BOTS, "--game", game)


@pytest.mark.slow
def test_an_installed_package_can_register_a_game(arena):
    install_game(kuhn(), "lost = gone\n")
    script = f"""
from arena.games.kuhn import Bet
from arena.api import play_match
from arena.cli import main
play_match({list(BOTS)}, rounds=5).save("log.json")
main(["games"], standalone_mode=False)
main(["verify", "log.json"])
"""
    shown = call(sys.executable, "-c", script, env=os.environ | {"PYTHONPATH": f"{Path('site').absolute()}:{ROOT}"})
    assert "kuhn: Kuhn poker, 2 seats (installed)" in shown
    assert "Checked 1: 0 mismatches" in shown
    assert json.loads(Path("log.json").read_text())["faults"] == []


def test_games_lists_seats_and_options(arena):
    games = {game["name"]: game for game in arena.json("games")}
    assert games["crazy_eights"]["seats"] == [2, 3, 4, 5]
    assert games["gofish"]["options"] == [{"name": "rules", "default": "books", "values": "books or pairs"}]
    assert "blinds=5,10" in arena("games", "holdem").stdout


def test_nothing_outside_their_own_files_knows_the_added_games():
    mentions = re.compile("crazy.?eights|kuhn", re.IGNORECASE)
    sources = [path for path in (ROOT / "arena").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    knowing = {path.name for path in sources if "crazy_eights" not in path.parts and mentions.search(path.read_text())}
    assert knowing == {"catalog.py", "samples.py", "migration.py"}  # the last lists the games of old records of play


def test_the_how_to_builds_the_example():
    page = (ROOT / "docs/new-game.md").read_text("utf-8")
    steps = re.findall(r"`kuhn.py`:\n\n```python\n(.*?)```", page, re.DOTALL)
    assert "\n".join(steps).split() == KUHN.split()


def test_what_a_game_prints_stays_out_of_the_results(arena):
    result = arena("match", *BOTS, "--game", kuhn((PLAY, PLAY + "        print('debug')\n")), "--format", "json")
    assert json.loads(result.stdout)["faults"] == []
    assert "debug" in result.stderr


def test_an_option_needs_its_type(arena):
    game = arena.write("auction.py", AUCTION.replace("lots: int = 12", "lots = 12"))
    assert "needs a type for `lots`" in arena.error("games", game)


def test_a_round_may_last_exactly_max_turns(arena):
    game = kuhn(("seats = range(2, 3)", "seats = range(2, 3); max_turns = 3"))
    log = arena.json("match", *BOTS, "--game", game, "--rounds", 50, "--seed", 1)
    assert max(len(played["actions"]) for played in log["rounds"]) == 3
    assert arena.json("verify", arena.write("log.json", json.dumps(log)), "--game", game)["mismatches"] == []


def test_a_game_may_use_the_name_parts_for_its_own_ends(arena):
    kuhn(('    title = "Kuhn poker"', '    parts = ("deal", "bet")'))
    assert arena.json("run", config(arena, isolation="none"))["run"]["played"] == 4
    assert arena.json("stats", "out")["figures"]


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        ("Suit = Suit.CLUBS", "spades", Suit.SPADES),
        ("Suit = Suit.CLUBS", "Spade", Suit.SPADES),
        ("Suit = Suit.CLUBS", "♥", Suit.HEARTS),
        ("Suit = Suit.CLUBS", str(Suit.SPADES.value), Suit.SPADES),
        ("Suit | None = None", "d", Suit.DIAMONDS),
        ("Rank = Rank.TWO", "queen", Rank.QUEEN),
        ("Rank = Rank.TWO", "10", Rank.TEN),
        ("Card = Card.parse('2c')", "10h", Card.parse("Th")),
        ("tuple[Card, ...] = ()", "As Kd", [Card.parse("As"), Card.parse("Kd")]),
        ("tuple[Suit, ...] = ()", "[hearts, spades]", [Suit.HEARTS, Suit.SPADES]),
        ("Colour = Colour.RED", "Blue", "blue"),
    ],
)
def test_an_option_is_read_as_people_write_it(arena, kind, typed, value):
    source = AUCTION.replace("    lots: int", f"    extra: {kind}\n    lots: int")
    arena.write("auction.py", source.replace("from arena import games", "from arena import games\n" + CARDS))
    bots = [arena.write("bidder.py", BIDDER)] * 2
    flags = ("--game", "auction.py", "--rounds", 1, "--isolation", "none", "-o")
    assert arena.json("match", *bots, *flags, f"extra={typed}")["options"]["extra"] == msgspec.to_builtins(value)
    assert "extra must be " in arena.error("match", *bots, *flags, "extra=nonsense")


@pytest.mark.parametrize(
    ("more", "line"),
    [
        ("", "Ann: fold"),
        ("class Took(Event):\n    seat: int\n    action: Fold\n\n", "Ann acted: fold"),
    ],
    ids=["the only such event", "one of two"],
)
def test_default_commentary_gives_a_seat_and_its_action(arena, more, line):
    game = choose_game(kuhn(("def describe(", "def unused("), ("class Shown(", f"{more}class Shown(")))
    types = sys.modules["arena.games.kuhn"]
    assert game.describe(types.Acted(0, types.Fold()), (), ["Ann", "Bob"]) == line


@pytest.mark.parametrize("line", ["super().__init__(options, seats, number)", "**self.basics(),"])
def test_a_forgotten_line_of_a_round_is_named(arena, line):
    assert f"with: {line.rstrip(',')}" in arena.error("match", *BOTS, "--game", kuhn((line, "")))


def test_a_game_that_is_checked_as_a_bot_is_told_the_flag(arena):
    report = arena.json("check", ROOT / "examples/kuhn/kuhn.py", status=1)
    assert "`arena check --game FILE`" in report["problems"][0]["message"]
