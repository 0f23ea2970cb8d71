"""The sample bots that come with the arena."""

from pathlib import Path

import arena

_BOTS = {
    "any": ("search",),
    "crazy_eights": ("eager", "planner", "random"),
    "gofish": ("greedy", "memory", "random", "tracker"),
    "holdem": ("adaptive", "caller", "equity", "raiser", "random", "shover", "steady", "tight"),
    "omaha": ("equity", "random", "tight"),
}
"""They are listed because a checkout may have other bots too."""

STRONGEST = ("adaptive", "equity", "tracker", "memory", "planner")
"""The samples that a review plays most."""


def sample_bots() -> dict[str, str]:
    """The text of each, by its path in a checkout."""
    paths = [f"bots/{game}/{name}.py" for game, names in _BOTS.items() for name in names]
    return {path: sample_text(path) for path in paths}


def sample_paths(game_name: str) -> list[Path]:
    """Of the samples that are written for this game."""
    return [_root() / f"bots/{game_name}/{name}.py" for name in _BOTS.get(game_name, ())]


def sample_text(path: str) -> str:
    return (_root() / path).read_text("utf-8")


def _root() -> Path:
    """The checkout, or the copy of its samples that an installed package carries."""
    package = Path(arena.__file__).parent
    return package / "_samples" if (package / "_samples").is_dir() else package.parent
