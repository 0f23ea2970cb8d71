import sys

import pytest

from arena.botfiles.reading import read_bot
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault
from tests.support.machine import ISOLATIONS
from tests.support.tables import bot, bot_files, bot_source, play, terms


@pytest.fixture(params=ISOLATIONS)
def factory(request, factories):
    return factories(request.param)


def printed(factory, *bots):
    log = play(factory, *bots, *[bot()] * (2 - len(bots)), rounds=1)
    assert log.faults == []
    return [text.splitlines()[0] for text in log.output if text]


def test_a_bot_may_share_its_name_with_a_module(factory, tmp_path):
    (tmp_path / "statistics.py").write_text(bot_source("print(statistics.mean([1, 3]))", top="import statistics"))
    assert printed(factory, read_bot(tmp_path / "statistics.py")) == ["2"]


def test_each_bot_gets_its_own_helpers_and_data(factory):
    act = "import late\nprint(helpers.NAME, late.NAME, relative.NAME, tools.deep.NAME, open('data.txt').read())"
    main = bot_source(act, top="import helpers, tools.deep\nfrom . import relative")
    modules = ("helpers.py", "late.py", "relative.py", "tools/deep.py")
    bots = [bot_files({"bot.py": main, "data.txt": n} | dict.fromkeys(modules, f"NAME = {n!r}")) for n in "ab"]
    assert printed(factory, *bots) == ["a a a a a", "b b b b b"]


def test_imported_classes_and_base_classes_do_not_count(factory):
    base = "from arena import Player as P\nclass Base(P):\n    def act(self, obs): return obs.legal[0]"
    mine = "from base import Base\nclass Middle(Base): pass\nclass Mine(Middle):\n    def __init__(self): print('mine')"
    assert printed(factory, bot_files({"base.py": base, "mine.py": mine})) == ["mine"]


def test_init_can_use_the_attributes_without_calling_super(factory):
    init = "def __init__(self): print(self.seat, self.seats, self.rounds, self.options.rules, type(self.rng).__name__)"
    assert printed(factory, bot(members=init)) == ["0 2 1 books Random"]


def test_reusing_the_attributes_names_harms_nothing(factory):
    members = """
        def __init__(self): self.seat, self.game, self.observe = "chair", [], 5
        def rounds(self): return "mine"
        @property
        def options(self): return "own"
    """
    assert printed(factory, bot("print(self.seat, self.rounds(), self.options)", members=members)) == ["chair mine own"]


def test_dataclasses_work_and_the_main_guard_is_not_run(factory):
    top = "import dataclasses\n@dataclasses.dataclass\nclass Note:\n    n: 'int'\nif __name__ == '__main__': 1 / 0"
    assert printed(factory, bot("print(Note(1))", top=top)) == ["Note(n=1)"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"bot.py": "x = 1"}, "bot.py defines no Player subclass"),
        ({"bot.py": bot_source() + "class Other(Player): pass"}, "more than one Player subclass (Bot and Other)"),
        ({"bot.py": "from arena import Player\nclass A(Player): pass"}, "A has no method act"),
        ({"bot.py": "\ndef f(:"}, "SyntaxError: invalid syntax (bot.py, line 2)"),
        ({"bot.py": "import no_such_package"}, "No module named 'no_such_package' (bot.py, line 1)"),
        ({"bot.py": bot_source().replace("self, obs", "obs")}, "write `def act(self, obs):`"),
        ({"bot.py": "raise SystemExit(3)"}, "SystemExit: 3"),
        ({"bot.py": bot_source(members="game = 'holdem'")}, "it plays holdem, not gofish"),
        ({"bot.py": bot_source(members="game = 'gofsh'")}, "did you mean 'gofish'?"),
        ({"bot.py": bot_source(members="def __init__(self, name): pass")}, "missing 1 required positional"),
        ({"a.py": bot_source(), "b.py": bot_source()}, "a.py and b.py each define a Player subclass"),
    ],
)
def test_a_bot_that_does_not_load_is_told_why(factory, files, reason):
    with pytest.raises(BotFault) as fault:
        factory.try_loading(bot_files(files), Briefing(terms()))
    assert reason in str(fault.value)


def test_a_helper_may_share_its_name_with_a_standard_module(factory):
    import secrets

    names = ("token", "secrets", "statistics")
    main = bot_source(
        "import statistics\nprint(token.MINE, secrets.MINE, statistics.MINE)", top="import token, secrets"
    )
    helped = bot_files({"bot.py": main} | {f"{name}.py": "MINE = 1" for name in names})
    assert printed(factory, helped, bot("import secrets\nprint(hasattr(secrets, 'MINE'))")) == ["1 1 1", "False"]
    assert sys.modules["secrets"] is secrets


def test_a_bot_can_pickle_its_own_classes(factory):
    pickler = bot("print(type(pickle.loads(pickle.dumps(Note()))) is Note)", top="import pickle\nclass Note: pass")
    assert printed(factory, pickler, pickler) == ["True", "True"]


def test_a_bot_that_writes_in_its_folder_does_not_disturb_its_twin(factory):
    act = "print(open('data').read())\nwith contextlib.suppress(PermissionError): open('log', 'a').close()"
    writer = bot_files({"bot.py": bot_source(act, top="import contextlib"), "data": "x"})
    assert printed(factory, writer, writer) == ["x", "x"]
