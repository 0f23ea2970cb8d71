"""A bot's first match compiles its files as Python does. The later ones are given the code."""

import pytest

from arena.runtime.python import compiled
from tests.support.machine import OWN_PROCESS
from tests.support.tables import bot, bot_files, bot_source, play

SPY = "sys.addaudithook(lambda name, given: name == 'compile' and print('compiles', os.path.basename(given[1])))"


@pytest.fixture(params=OWN_PROCESS)
def three_logs(request, factories):
    def logs(files):
        return [play(factories(request.param), bot_files(files), bot(), rounds=1) for _ in range(3)]

    return logs


def test_later_matches_compile_nothing(three_logs):
    logs = three_logs({"bot.py": bot_source(top=f"{SPY}\nimport lib.helper"), "lib/helper.py": "print(__name__)"})
    assert [log.output[0] for log in logs] == ["compiles helper.py\nlib.helper\n", *["lib.helper\n"] * 2]


@pytest.mark.parametrize(
    "helper",
    ["def broken(:", "print(1 is 1)", "import sys\nprint(sys._getframe().f_lineno)\n1 / 0", "x = " + "(" * 500],
)
def test_mistakes_and_warnings_read_the_same_in_every_match(three_logs, helper):
    logs = three_logs({"player.py": bot_source(top="import fine, helper"), "fine.py": "", "helper.py": helper})
    first, *later = [(log.faults, log.output) for log in logs]
    assert first != ([], ["", ""]) and later == [first] * 2


@pytest.mark.parametrize("values", ["{100, 200, 300, 400}", "{'A', 'K', 'Q', 'J', 'T'}"])
def test_a_set_has_one_order_in_every_match(three_logs, values):
    helper = f"def show():\n    print(*{values}, [one for one in {values}])"
    logs = three_logs(
        {"bot.py": bot_source(top=f"import helper\nhelper.show()\n{helper}\nshow()"), "helper.py": helper}
    )
    assert len({log.output[0] for log in logs}) == 1 and logs[0].faults == []


def test_a_set_that_is_only_searched_does_not_keep_a_file_from_being_compiled(tmp_path):
    (tmp_path / "bot.py").write_text("def big(rank): return rank in {11, 12, 13}")
    assert compiled.compile_all(str(tmp_path), "bot.py", "").code


def test_a_file_that_is_never_imported_is_never_run_and_may_be_anything(three_logs):
    files = {
        "bot.py": bot_source(top="print('loaded')"),
        "a.py": "while True: pass",
        "b.py": "\0",
        "c.py": "-" * 50_000,
    }
    assert [(log.faults, log.output[0]) for log in three_logs(files)] == [([], "loaded\n")] * 3


def test_a_file_that_has_changed_is_compiled_again(tmp_path):
    (path := tmp_path / "bot.py").write_text("1")
    done = compiled.compile_all(str(tmp_path), "bot.py", "")
    assert 2 in done.code_of(b"x = 2", str(path)).co_consts


def test_the_code_that_is_sent_has_a_limit_and_the_main_file_comes_first(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "MOST_BYTES", 5_000)
    for name in ("a", "b", "c", "main"):
        (tmp_path / f"{name}.py").write_text(f"text = '{name.upper() * (2_000 // len(name))}'")
    code = compiled.compile_all(str(tmp_path), "main.py", "").code.values()
    assert len(code) == 2 and sum(map(len, code)) <= 5_000 and b"MAINMAIN" in next(iter(code))
