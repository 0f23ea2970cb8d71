"""Other engines playing the benchmark's games. Each function gives rounds a second."""

import os
import random
import subprocess
import sys
import time
import warnings
from collections.abc import Callable

import pyspiel
import rlcard
from pokerkit import Automation, NoLimitTexasHoldem

STACK, BLINDS = 400, (1, 2)


def _rate(play_round: Callable[[], None], seconds: float) -> float:
    play_round()
    start, rounds = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        for _ in range(10):
            play_round()
        rounds += 10
    return rounds / elapsed


def rlcard_holdem(seconds: float) -> float:
    table = rlcard.make("no-limit-holdem", config={"chips_for_each": STACK, "seed": 1})
    check_or_call = 1

    def play() -> None:
        table.reset()
        while not table.is_over():
            table.step(check_or_call)
        table.get_payoffs()

    return _rate(play, seconds)


def pokerkit_holdem(seconds: float) -> float:
    game = NoLimitTexasHoldem(tuple(Automation), True, 0, BLINDS, BLINDS[1])

    def play() -> None:
        state = game(STACK, 2)
        while state.status:
            state.check_or_call()

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _rate(play, seconds)


def openspiel_holdem(seconds: float) -> float:
    """Chance is dealt by `legal_actions`, which is quicker than `chance_outcomes`."""
    game = pyspiel.load_game(pyspiel.hunl_game_string("fullgame"))  # heads-up no-limit, 200 big blinds
    rng, check_or_call = random.Random(1), 1

    def play() -> None:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(rng.choice(state.legal_actions()))
            else:
                state.observation_string(state.current_player())
                state.apply_action(check_or_call)
        state.returns()

    return _rate(play, seconds)


def openspiel_gofish(seconds: float) -> float:
    """Dealt in the same quick way. That makes all ranks that are left equally likely, which a deck does not."""
    game, rng = pyspiel.load_game("go_fish"), random.Random(1)

    def play() -> None:
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_string(state.current_player())
            state.apply_action(rng.choice(state.legal_actions()))
        state.returns()

    return _rate(play, seconds)


def bare_pipes(seconds: float) -> float:
    """No engine: a hand's eight round trips to a Python process that only answers. Unbatched play cannot pass this."""
    echo = [sys.executable, "-c", "import os\nwhile os.read(0, 256): os.write(1, b'0')"]
    with subprocess.Popen(echo, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
        assert bot.stdin and bot.stdout
        requests, replies = bot.stdin.fileno(), bot.stdout.fileno()

        def play() -> None:
            for _ in range(8):
                os.write(requests, b"turn")
                os.read(replies, 256)

        return _rate(play, seconds)
