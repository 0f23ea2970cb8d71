"""Other engines playing the benchmark's games. Each function gives rounds a second."""

import random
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


def openspiel_holdem(seconds: float, ask_for_chances: bool) -> float:
    """`chance_outcomes` is the way to deal that fits any game. Here all cards are alike, so it can be skipped."""
    game = pyspiel.load_game(pyspiel.hunl_game_string("fullgame"))  # heads-up no-limit, 200 big blinds
    rng, check_or_call = random.Random(1), 1

    def play() -> None:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                card = rng.choice(state.chance_outcomes())[0] if ask_for_chances else rng.choice(state.legal_actions())
                state.apply_action(card)
            else:
                state.observation_string(state.current_player())
                state.apply_action(check_or_call)
        state.returns()

    return _rate(play, seconds)


def openspiel_gofish(seconds: float) -> float:
    game, rng = pyspiel.load_game("go_fish"), random.Random(1)

    def play() -> None:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():  # OpenSpiel deals ranks, whose chances differ
                ranks, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(rng.choices(ranks, chances)[0])
            else:
                state.observation_string(state.current_player())
                state.apply_action(rng.choice(state.legal_actions()))
        state.returns()

    return _rate(play, seconds)
