"""A command imports only the slow packages that it uses."""

import subprocess
import sys

import pytest

SLOW = ("numpy", "charset_normalizer", "rich.console", "rich.progress", "arena.games.omaha", "matplotlib")
SCRIPT = "import sys; from arena.cli import main; main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"


def slow_imports_of(*command):
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT, *command], encoding="utf-8", errors="replace")
    return [name for name in SLOW if name in printed.splitlines()[-1].split()]


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        (["replay", "small.yaml", "--round", "0"], []),
        (["matches", "small.yaml"], []),
        (["verify", "small.yaml"], []),
        (["leaderboard", "small.yaml"], ["numpy", "rich.console"]),
    ],
    ids=str,
)
def test_reading_results(arena, command, needed):
    arena("run", arena.config(isolation="none", sets=1))
    assert slow_imports_of(*command) == needed


def test_listing_poker_matches_measures_no_luck(arena):
    bots = ["bots/holdem/caller.py", "bots/holdem/random.py"]
    arena("run", arena.config(game="holdem", bots=bots, isolation="none", sets=1))
    assert slow_imports_of("matches", "small.yaml") == []
