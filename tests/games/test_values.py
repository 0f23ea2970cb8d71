import subprocess
import sys

import pytest

from arena.games.gofish import Ask
from tests.support.tables import holdem

HASHES = """
import random
from arena.games import BUILT_IN, find_game
for game in map(find_game, BUILT_IN):
    rng = random.Random(1)
    state = game.start(game.options_type(), 3, lambda cards: tuple(rng.sample(cards, 52)), None)
    while state.turn is not None:
        obs = state.observe()
        print(hash(obs), set(obs.legal), set(obs.hand), set(obs.history))
        state.apply(rng.choice(obs.legal))
"""


def python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, check=True).stdout


def test_values_hash_alike_in_every_process():
    assert python(HASHES, PYTHONHASHSEED="1") == python(HASHES, PYTHONHASHSEED="2") != b""


def test_what_a_bot_imports_stays_light():
    code = "import sys, arena.games.holdem, arena.games.gofish; print(*sys.modules)"
    assert not {b"numpy", b"rich", b"click", b"yaml"} & set(python(code).split())


def test_values_are_immutable_and_readable():
    obs = holdem([100, 100], "As Kd Qh Qc").observe()
    with pytest.raises(AttributeError):
        obs.pot = 0
    assert "hand=(Qh, Qc), legal=(Fold(), Call(), RaiseTo(amount=4), RaiseTo(amount=100))" in repr(obs)
    assert repr(Ask(1, obs.hand[0].rank)) == "Ask(target=1, rank=Rank.QUEEN)"
