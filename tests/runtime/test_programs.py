"""The protocol of programs, and what their authors are told."""

import json
import random
import shutil

import msgspec
import pytest

from arena.config.game_files import choose_game
from arena.games import BUILT_IN, find_game
from arena.referee.match import play_match
from arena.referee.referee import Referee
from arena.referee.replay import replay
from arena.referee.seeds import Deals
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault
from arena.runtime.programs.values import Values
from arena.runtime.programs.wire import ProgramRuntime
from arena.terms import Terms
from tests.support.machine import ISOLATIONS, OWN_PROCESS
from tests.support.programs import ANSWERS, needs, program, script, with_own
from tests.support.tables import ROOT, bot, kinds, play, terms

pytestmark = pytest.mark.skipif(not OWN_PROCESS, reason="a program needs a process of its own")

ECHO = "print(line, end='', file=sys.stderr)\n"
ECHOES = script(ECHO + "print(len(obs['legal']) // 2)", on_other=ECHO + "print('\"ready\"')")
MIDDLE = bot("return obs.legal[len(obs.legal) // 2]")


@pytest.fixture
def factory(factories):
    return factories(OWN_PROCESS[-1])


def lines_of(log):
    return [json.loads(line) for line in log.output[0].splitlines()]


def test_the_lines_of_a_match_are_as_specified(factory):
    log = play(factory, with_own(ECHOES, params={"depth": 2}), bot(), game="holdem", rounds=1)
    start, turn, *_, last = lines_of(log)
    assert 0 <= start.pop("seed") < 2**53
    assert start == {
        "type": "start",
        "protocol": 1,
        "game": "holdem",
        "options": {
            "betting": "no-limit",
            "format": "cash",
            "stack": 1000,
            "blinds": [5, 10],
            "ante": 0,
            "blinds_double_every": 0,
        },
        "seat": 0,
        "seats": 2,
        "rounds": 1,
        "limits": {
            "move_seconds": 1,
            "match_seconds": 11,
            "start_seconds": 10,
            "memory_mb": 1024,
            "faults": 3,
            "build_seconds": 60,
            "crashes": 10**6,
        },
        "params": {"depth": 2},
    }
    hand = list(map(str, next(replay(log)).seen(0)[3].cards))
    assert list(turn) == ["type", "events", "obs", "time_left"]
    assert turn["events"][::3] == [{"type": "RoundStarted", "round": 0}, {"type": "Dealt", "seat": 0, "cards": hand}]
    assert turn["obs"]["legal"][:3] == [{"type": "Fold"}, {"type": "Call"}, {"type": "RaiseTo", "amount": 20}]
    assert (turn["obs"]["hand"], {"history", "options"} & turn["obs"].keys()) == (hand, set())
    assert last["events"][0] == {
        "type": "Acted",
        "seat": 0,
        "street": 0,
        "action": {"type": "RaiseTo", "amount": 20},
        "paid": 15,
    }


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_program_is_told_each_event_that_its_seat_sees_once(factory, game):
    log = play(factory, ECHOES, bot(), game=game, rounds=2)
    told = [event for line in lines_of(log)[1:] for event in line["events"]]
    seen = [Values(find_game(game)).plain(event) for state in replay(log) for event in state.seen(0)]
    assert (log.faults, told) == ([], json.loads(msgspec.json.encode(seen)))


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ISOLATIONS)
@pytest.mark.parametrize("answer", ["len(obs['legal']) // 2", "json.dumps(obs['legal'][len(obs['legal']) // 2])"])
def test_a_program_and_a_python_bot_with_one_strategy_give_the_same_actions(factories, isolation, answer):
    for game in BUILT_IN:
        ours, theirs = (
            play(factories(isolation), one, MIDDLE, game=game) for one in (script(f"print({answer})"), MIDDLE)
        )
        assert (ours.faults, ours.rounds) == ([], theirs.rounds)


OWN_CARDS = """
from arena import games

class Tile(games.Value, frozen=True):
    pips: int
    def __str__(self): return f"tile{self.pips}"

class Lay(games.Action, frozen=True):
    tile: Tile

class Laid(games.Event, frozen=True):
    tiles: tuple[Tile, ...]

class Tiles(games.Round):
    def __init__(self, options, seats, number, shuffle):
        super().__init__(options, seats, number)
        self.hands, self.turn = [(tile,) for tile in shuffle(map(Tile, range(2)))], 0
        self.tell_hands(self.hands)
    def observe(self):
        return games.Observation(**self.basics(), hand=self.hands[0], legal=(Lay(self.hands[0][0]),))
    def play(self, action):
        self.tell(Laid((action.tile,)))
        self.end((1, -1))
    def scene(self, viewer): ...

class TileGame(games.Game):
    name, seats, card_type = "tiles", range(2, 3), Tile
"""


def test_the_cards_of_a_plug_in_are_text_too(factory, tmp_path):
    (tmp_path / "tiles.py").write_text(OWN_CARDS)
    game = choose_game(tmp_path / "tiles.py")
    bots = [("a", script(ECHO + "print(json.dumps(obs['legal'][0]))", on_other=ECHO + "print('ready')")), ("b", bot())]
    log = play_match(factory, Terms.of(game, game.options_type(), 2, 1), bots, Deals(b"key"), b"key", "id")
    _, turn, last = lines_of(log)
    (tile,) = turn["obs"]["hand"]
    assert (log.faults, tile[:4], turn["obs"]["legal"]) == ([], "tile", [{"type": "Lay", "tile": tile}])
    assert (turn["events"][1]["cards"], last["events"][0]) == ([tile], {"type": "Laid", "tiles": [tile]})


@pytest.mark.parametrize("name", [*BUILT_IN, ROOT / "examples/kuhn/kuhn.py"], ids=str)
def test_every_legal_action_reads_back_from_its_json(name):
    game, rng = choose_game(name), random.Random(1)
    referee, runtime = Referee(Terms.of(game, game.options_type(), 2, 5)), ProgramRuntime(game)
    while referee.deal(Deals(b"key")):
        while referee.state.turn is not None:
            obs = referee.due()
            written = json.loads(runtime.turn_request((), 0, obs, 0))["obs"]["legal"]
            assert [runtime.action(json.dumps(one).encode(), ()) for one in written] == list(obs.legal)
            referee.play(rng.choice(obs.legal))


def test_a_raise_that_is_not_listed_can_be_given_as_an_object(factory):
    log = play(
        factory,
        script("""print('{"amount": 50.0, "type": "RaiseTo"}', end='\\r\\n')"""),
        bot(),
        game="holdem",
        rounds=1,
    )
    assert (log.faults, repr(log.rounds[0].actions[0])) == ([], "RaiseTo(amount=50)")


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        ("99", "illegal", "it answered 99; the places in obs.legal ran from 0 to 3"),
        ("-1", "illegal", "it answered -1"),
        ('{"type": "Raise"}', "illegal", "did you mean 'RaiseTo'?"),
        ('{"type": "RaiseTo"}', "illegal", "lacks the field 'amount'"),
        ('{"type": "RaiseTo", "amount": "50"}', "illegal", "its amount is wrong"),
        ('{"type": "RaiseTo", "amount": 1e30}', "illegal", "far out of range"),
        ('{"type": "RaiseTo", "amount": 11}', "illegal", "RaiseTo(amount=11) is not legal"),
        ('{"type": "Call", "amount": 5}', "illegal", "Call has no field 'amount'"),
        ('{"type": ["Call"]}', "illegal", "is not an action of Texas Hold'em"),
        ("thinking...", "protocol", "it wrote 'thinking...' where an action was due"),
        ("thinking...\n0", "protocol", "print all else to standard error"),
        ('"ready"', "protocol", "answer a turn with a place in obs.legal"),
        ("true", "protocol", "where an action was due"),
        ("", "protocol", "it wrote ''"),
        ("9" * 5000, "protocol", "where an action was due"),
        ('{"a":' * 5000, "protocol", "where an action was due"),
        ("\x1b[2J", "protocol", "\\x1b[2J"),
        ("0" + " " * 40_000, "protocol", "a line of more than 32,768 bytes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_answer_is_named_and_charged_to_its_author_alone(factory, answer, kind, message):
    log = play(factory, script(f"print({answer!r} if obs['round'] == 0 else 0)"), bot(), game="holdem")
    assert kinds(log) == [(0, 0, kind)]
    assert message in log.faults[0].message


def test_debug_text_that_looks_like_a_place_does_not_put_later_answers_out_of_step(factory):
    chatty = script("if obs['round'] == 0: print(42, flush=True); time.sleep(0.01)\nprint(0)")
    log = play(factory, chatty, bot("time.sleep(0.5)"), game="holdem", rounds=3)
    assert [fault.kind for fault in log.faults] == ["illegal", "protocol"]


def why_not(factory, files, **limits):
    with pytest.raises(BotFault) as caught:
        factory.try_loading(files, Briefing(terms(**limits)))
    return str(caught.value)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (script(top="print('Starting up', flush=True)"), "standard output is only for answers"),
        (
            script(on_other="print('\"ready\"'); continue"),
            "waited for its next line without having answered this one; end each",
        ),
        (script(on_other="print('\"ready\"', end='')"), "never ended the line"),
        (script(on_other="print(0)"), 'answer "ready" to the types start and events'),
        (script(top="sys.exit()"), "status 0; a program must keep reading"),
        (script(top="1 / 0"), "status 1: ZeroDivisionError: division by zero (main.py, line 2)"),
        (script(top="open('log.txt', 'w')"), "may write only in the folder that TMPDIR names"),
        (script(top="bytes(1 << 33)"), "it went over memory_mb (1024 MB)"),
        (program(run=["nodejs-99", "bot.js"]), "nodejs-99 is not installed where the bots run"),
        (program(build=["cc-99"], run=["./bot"]), "cc-99 is not installed where the bots run"),
        (
            program({"bots": ""}, run=["./bot"]),
            "./bot, which is not among the bot's files, and no `build` made it; did you mean",
        ),
        (program({"bot.exe": b"MZ\x90\0"}, run=[".\\bot.exe"]), "it was compiled for Windows"),
        (program({"bot": b"\xcf\xfa\xed\xfe"}, run=["bot"]), "it was compiled for macOS"),
        (program({"bot.js": "let x"}, run=["bot.js"]), "put its interpreter first"),
        (program(build=["sh", "-c", r"printf '#!/bin/sh\r\n' > go.sh"], run=["./go.sh"]), "Windows line ends"),
        (program({"go": "#!/usr/bin/no-such"}, run=["./go"]), "first line (/usr/bin/no-such) is not available"),
        (
            program(game="holdem", run=["true"]),
            "it plays holdem, not gofish; enter it in a holdem tournament, or write `game",
        ),
        (program(game="gofsh", run=["true"]), "`game` in bot.yaml: "),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_program_that_cannot_start_is_told_the_cause_and_the_fix(factory, files, message):
    assert message in why_not(factory, files)


def test_a_missing_compiler_is_named_with_its_package(factories, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    message = why_not(factories("process"), program(build=["javac", "Missing.java"], run=["java", "Bot"]))
    assert message.startswith("javac is not installed") and message.endswith("default-jdk)")


def test_the_input_of_a_program_ends_with_its_match(factory):
    farewell = program({"go": f"#!/bin/sh\n{ANSWERS}; echo bye >&2"}, run=["./go"])
    assert play(factory, farewell, bot(), game="holdem").output[0] == "bye\n"


def test_a_program_sees_its_time_run_down(factory):
    burner = script("end = time.process_time() + 0.05\nwhile time.process_time() < end: pass\n" + ECHO + "print(1)")
    log = play(factory, burner, bot("return obs.check_or_call()"), game="holdem", rounds=2, match_seconds=5)
    left = [line["time_left"] for line in lines_of(log)]
    assert len(left) == 8
    assert all(5 - 0.07 * turn - 0.02 < now <= 5 - 0.05 * turn for turn, now in enumerate(left))


def test_a_programs_seed_repeats_with_its_match_and_differs_by_seat(factory):
    logs = [play(factory, ECHOES, ECHOES, game="holdem", rounds=1) for _ in range(2)]
    first, again = ([json.loads(text.splitlines()[0])["seed"] for text in log.output] for log in logs)
    assert first == again and first[0] != first[1]


FUTURES = """
    #include <future>
    #include <iostream>
    #include <thread>
    int main() {
        for (std::string line; std::getline(std::cin, line);) {
            std::promise<int> promise;
            auto pause = std::chrono::milliseconds(2);
            std::thread thinker([&] { std::this_thread::sleep_for(pause); promise.set_value(0); });
            int place = promise.get_future().get() + std::async(std::launch::async, [] { return 0; }).get();
            thinker.join();
            std::cout << (line.rfind("{\\"type\\":\\"turn", 0) ? "\\"ready\\"" : std::to_string(place)) << std::endl;
        }
    }
"""


@needs("c++")
@pytest.mark.slow
def test_futures_work_in_the_sandbox(factory):
    futures = program({"bot.cpp": FUTURES}, build="c++ -pthread -o bot bot.cpp", run="./bot")
    assert play(factory, futures, bot(), game="holdem", rounds=20).faults == []


JAVA = """
    import java.nio.file.*;
    class Bot { public static void main(String[] arguments) throws Exception {
        Path copy = Files.write(Files.createTempFile("a", "b"), Files.readAllBytes(Path.of("data")));
        System.err.println(Files.readString(copy) + " " + java.security.SecureRandom.getInstance("NativePRNG"));
        for (var lines = new java.util.Scanner(System.in); lines.hasNextLine();)
            System.out.println(lines.nextLine().contains("time_left") ? "0" : "ready");
    } }
"""
RUST = """
    fn main() {
        for line in std::io::stdin().lines() {
            println!("{}", if line.unwrap().contains("time_left") { "0" } else { "ready" });
        }
    }
"""


@needs("javac")
@pytest.mark.slow
def test_java_has_its_file_channels_and_secure_random_numbers(factory):
    java = program({"Bot.java": JAVA, "data": "read"}, build="javac Bot.java", run="java Bot")
    log = play(factory, java, bot(), game="holdem")
    assert (log.faults, log.output[0].splitlines()[-1]) == ([], "read NativePRNG")


@pytest.mark.skipif(not shutil.which("cargo"), reason="no Rust")
@pytest.mark.slow
def test_cargo_builds_a_bot(factory):
    files = {"src/main.rs": RUST, "Cargo.toml": "[package]\nname = 'bot'\nversion = '0.1.0'"}
    assert play(factory, program(files, build="cargo build", run="target/debug/bot"), bot()).faults == []


HOARDERS = {
    "java": {
        "Bot.java": "class Bot { public static void main(String[] a) { var all = new java.util.ArrayList<long[]>();"
        "while (true) all.add(new long[9999]); } }"
    },
    "node": {"bot.js": "const all = []; while (true) all.push(new Array(9999).fill(0.5));"},
}


@needs("java", "node")
@pytest.mark.slow
@pytest.mark.parametrize("tool", HOARDERS)
def test_a_runtime_with_a_heap_of_its_own_is_held_to_the_memory_limit(factory, tool):
    hoarder = program(HOARDERS[tool], run=[tool, *HOARDERS[tool]])
    assert why_not(factory, hoarder, memory_mb=256).startswith("it went over memory_mb (256 MB)")
