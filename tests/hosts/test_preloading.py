import psutil
import pytest
from msgspec.structs import replace

from arena.botfiles.additions import with_additions
from arena.botfiles.notebooks import HEADER
from arena.hosts.factory import SeatFactory
from arena.hosts.preloading import packages_for
from arena.sandbox.posix import fork_servers
from arena.terms import OwnTerms
from tests.support.counting import memory
from tests.support.machine import needs_sandbox
from tests.support.tables import bot, bot_files, bot_source, kinds, play

NUMPY = {"numpy", "arena.games.warm"}
BEFORE = "print([name for name in ('numpy', 'torch', 'sklearn', 'chosen') if name in sys.modules])"


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"bot.py": "import random\n# import torch\ntext = 'import numpy'"}, set()),
        ({"bot.py": "import os, numpy as np  # not torch, pandas"}, NUMPY),
        ({"bot.py": "def act():\n\tfrom torch.nn import Linear\r\n"}, NUMPY | {"torch"}),
        ({"bot.py": "from arena import Player, rl"}, NUMPY),
        ({"bot.py": "from arena.games.holdem import (\n    Fold,  # of course\n    equity,\n)"}, NUMPY),
        ({"bot.py": "from arena.games import omaha\nomaha.equity"}, NUMPY),
        ({"bot.py": "from arena.games.holdem import Fold"}, set()),
        ({"bot.py": "from lib.net import *", "lib/net.py": "from . import deep", "lib/deep.py": "import numpy"}, NUMPY),
        ({"bot.py": "import net", "net.py": "import bot, numpy", "train.py": "import torch"}, NUMPY),
        ({"one.py": "import numpy", "test_one.py": "import torch"}, NUMPY),
        ({"bot.py": "", ".adapter/other.py": "import numpy"}, NUMPY),
        ({"bot.py": "", "model.pkl": "csklearn.tree._classes"}, NUMPY | {"scipy.stats", "sklearn"}),
        ({"bot.py": "import os; import pandas\ntry: import torch"}, NUMPY | {"pandas", "torch"}),
        ({"bot.py": "import sys, numpy\nsys.path.insert(0, 'lib')", "lib/secrets.py": ""}, set()),
        ({"bot.py": "import torch", "torch.py": ""}, set()),
        ({"bot.py": "import torch.evil, numpy_evil, antigravity\nfrom é import ü"}, NUMPY | {"torch"}),
        ({"bot.py": f"{HEADER}\n!pip install x"}, {"IPython.core.inputtransformer2"}),
    ],
)
def test_a_bots_imports_pick_from_the_fixed_list(files, wanted):
    assert set(packages_for(with_additions(bot_files(files), None))) == wanted


def test_reading_a_huge_import_line_takes_little_memory():
    source = f"from {'a' * 50_000} import {','.join(f'x{number}' for number in range(9_000))}"
    with memory() as used:
        assert packages_for(bot_files({"bot.py": source})) == ()
    assert used.peak < 10_000_000


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Writes a package that a fork server and its bots can import."""
    (folder := tmp_path / "site-packages").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return lambda name, source="": (folder / f"{name}.py").write_text(source)


@needs_sandbox
def test_only_the_bot_that_uses_a_package_finds_it_imported(factories):
    user, other = bot(top=f"{BEFORE}\nimport numpy\nnumpy.ones(9)"), bot(top=BEFORE)
    log = play(factories("sandbox"), user, other, memory_mb=16)
    assert (log.faults, log.output) == ([], ["['numpy']\n", "[]\n"])


@needs_sandbox
def test_a_bot_with_its_own_variables_imports_for_itself(factories):
    user = replace(bot(top=f"{BEFORE}\nif False:\n    import numpy"), own=OwnTerms(env=("LANG",)))
    assert play(factories("sandbox"), user, bot()).output[0] == "[]\n"


@needs_sandbox
@pytest.mark.slow
def test_a_name_that_a_bot_chose_is_never_imported_outside_the_sandbox(installed, tmp_path):
    installed("chosen", f"open({str(tmp_path / 'escaped')!r}, 'w')")
    with SeatFactory("sandbox") as factory:
        log = play(factory, bot(top=f"{BEFORE}\nimport numpy, chosen"), bot(), rounds=1)
    assert "PermissionError" in log.faults[0].message and log.output[0] == "['numpy']\n"
    assert not (tmp_path / "escaped").exists()


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize(("source", "kind"), [("raise ImportError('no')", "error"), ("import os\nos._exit(3)", "exit")])
def test_a_broken_package_is_a_fault_of_its_user_alone(installed, source, kind):
    installed("torch", source)
    with SeatFactory("sandbox") as factory:
        for _ in range(2):
            assert kinds(play(factory, bot(top="import torch"), bot(top="import numpy"), rounds=1)) == [(0, 0, kind)]


@needs_sandbox
@pytest.mark.slow
def test_few_fork_servers_are_kept_and_none_ends_under_a_bot(installed, monkeypatch):
    monkeypatch.setattr(fork_servers, "MOST_KEPT", 1)
    installed("torch")
    installed("pandas")
    users = [bot(top=f"import {name}") for name in ("torch", "pandas", "numpy")]
    before = set(psutil.Process().children())
    with SeatFactory("sandbox") as factory:
        assert play(factory, *users[:2]).faults == []
        assert len(set(psutil.Process().children()) - before) == 3
        assert play(factory, users[2], bot()).faults == []
        assert len(set(psutil.Process().children()) - before) == 2
    assert set(psutil.Process().children()) <= before


@needs_sandbox
@pytest.mark.slow
def test_a_bot_plays_alike_whether_or_not_its_packages_were_preloaded(factories):
    draws = "print(numpy.random.random(), random.random())"
    seen, hidden = (
        bot_files({"bot.py": bot_source(top=f"import random\n{line}\n{draws}")})
        for line in ("import numpy", "numpy = __import__('numpy')")
    )
    assert packages_for(seen) and not packages_for(hidden)
    assert play(factories("sandbox"), seen, seen).output == play(factories("sandbox"), hidden, hidden).output
