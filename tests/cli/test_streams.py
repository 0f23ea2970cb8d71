import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_suits_become_letters_where_the_encoding_lacks_them(arena, encoding):
    bots = ["bots/gofish/greedy.py", "bots/gofish/memory.py"]
    arena("run", config := arena.config(bots=bots, sets=1, isolation="none"))
    expected = arena("replay", config, "--round", 0).stdout
    command = [sys.executable, "-m", "arena", "replay", config, "--round", "0"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": encoding}, encoding=encoding)
    assert "♣" in expected
    assert printed == expected.translate(str.maketrans("♣♦♥♠", "cdhs"))
