"""Bots that use the usual libraries of machine learning. `make test-packages` installs them and runs this file."""

import json
import subprocess
import sys

import pytest

from arena.botfiles.reading import read_bot
from arena.sandbox.toolchains import LANGUAGES
from tests.support.installs import call, copy_of_project, install
from tests.support.machine import needs_sandbox
from tests.support.programs import MIDDLE, with_fixed_strategy
from tests.support.tables import bot, bot_source, play
from tests.test_docs import TRAINING, run_examples

pytestmark = [needs_sandbox, pytest.mark.packages]

NET = """
import torch
class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(2, 1)
    def forward(self, x): return self.layer(x)
"""
FIT = "from sklearn import ensemble; forest = ensemble.RandomForestClassifier(5, n_jobs=2).fit([[0], [9]], [0, 1])"
COMPILED = "import numba\n@numba.njit(cache=True)\ndef double(n): return 2 * n\ndouble(1)"

# What its author runs at home, the top of the bot's file, and what it works out on each turn.
BOTS = {
    "torch": (
        f"{NET}torch.save(Net(), 'net.pt')",
        f"{NET}net = torch.load('net.pt', weights_only=False)",
        "net(torch.ones(2)).item()",
    ),
    "stable-baselines3": (
        "from stable_baselines3 import PPO; PPO('MlpPolicy', 'CartPole-v1').save('model')",
        "import numpy; from stable_baselines3 import PPO; model = PPO.load('model')",
        "model.predict(numpy.zeros(4))",
    ),
    "scikit-learn": (
        f"import joblib; {FIT}; joblib.dump(forest, 'model.joblib')",
        "import joblib; model = joblib.load('model.joblib')",
        "model.predict([[obs.pot]])",
    ),
    "onnxruntime": (
        f"import numpy, skl2onnx; {FIT}\n"
        "open('model.onnx', 'wb').write(skl2onnx.to_onnx(forest, numpy.zeros((1, 1), 'f')).SerializeToString())",
        "import numpy, onnxruntime; session = onnxruntime.InferenceSession('model.onnx')",
        "session.run(None, {'X': numpy.zeros((1, 1), 'f')})",
    ),
    "numba": ("", COMPILED, "double(obs.pot)"),
    "pandas": (
        "open('odds.csv', 'w').write('a\\n1')",
        "import pandas; odds = pandas.read_csv('odds.csv')",
        "odds.a.sum()",
    ),
    "jax": ("", "import jax; double = jax.jit(lambda n: 2 * n); double(1)", "int(double(obs.pot))"),
    "dill": (
        "import dill; dill.dump(lambda n: n, open('f.pkl', 'wb'))",
        "import dill; f = dill.load(open('f.pkl', 'rb'))",
        "f(1)",
    ),
}


def trained(folder, name, then="pass"):
    training, top, thought = BOTS[name]
    folder.mkdir()
    subprocess.run([sys.executable, "-c", training], cwd=folder, check=True)
    (folder / "bot.py").write_text(bot_source(f"{thought}\n{then}", top=top))
    return folder


@pytest.mark.parametrize("name", BOTS)
def test_it_plays_in_the_sandbox_under_the_default_limits_without_a_warning(factories, tmp_path, name):
    files = read_bot(trained(tmp_path / "mine", name, "return obs.check_or_call()"))
    log = play(factories("sandbox"), files, bot("return obs.check_or_call()"), game="holdem", rounds=5)
    assert (log.faults, log.output[0]) == ([], "")


def test_torch_is_preloaded_and_gives_each_seat_and_match_numbers_of_its_own(factories):
    draw = "print('torch' in sys.modules)\n{}\nprint(torch.rand(1).item())"
    seen, hidden = (bot(top=draw.format(line)) for line in ("import torch", "torch = __import__('torch')"))
    first, other, unaided = (
        "".join(play(factories("sandbox"), one, one, rounds=1, key=key).output).split()
        for one, key in ((seen, b"a"), (seen, b"b"), (hidden, b"a"))
    )
    assert (first[::2], unaided[::2]) == (["True"] * 2, ["False"] * 2)
    assert first[1::2] == unaided[1::2] and len({*first[1::2], *other[1::2]}) == 4


def test_the_training_tutorial_beats_random_from_the_sandbox_after_a_tenth_of_its_steps(arena):
    text = TRAINING.read_text("utf-8")
    assert "learn(200_000)" in text
    run_examples(arena, TRAINING, text.replace("learn(200_000)", "learn(20_000)"))


def test_six_kinds_of_bot_with_one_strategy_play_alike_from_an_installed_wheel(tmp_path):
    arena = install(copy_of_project(tmp_path / "project"), tmp_path / "install", also=["torch"])
    (home := tmp_path / "home/bots").mkdir(parents=True)
    for language in LANGUAGES:
        call(arena, "new", language, "--game", "holdem", "--language", language, cwd=home)
        with_fixed_strategy(home / language)
    (home / "python.py").write_text(MIDDLE)
    trained(home / "torch", "torch", "return obs.legal[len(obs.legal) // 2]")
    config = home.with_name("all.yaml")
    config.write_text("{game: holdem, bots: [bots], isolation: sandbox, rounds: 50, sets: 1}")
    board = json.loads(call(arena, "run", config, "--format", "json"))
    # A set is played on the same deals from both seats, so equal strategies come out exactly level.
    assert {row["name"]: (row["faults"], row["mean_payoff"]) for row in board["bots"]} == dict.fromkeys(
        [*LANGUAGES, "python", "torch"], (0, 0)
    )
