"""The bots that people play against, unless they bring their own."""

from arena.botfiles.reading import MAIN, BotFiles, content_hash
from arena.config.samples import OPPONENTS, sample_files
from arena.games import AnyGame

LEVELS = ("easy", "medium", "hard")

_AT_RANDOM = """from arena import Player


class PlaysAtRandom(Player):
    def act(self, obs):
        return self.rng.choice(obs.legal)
"""


def opponent(game: AnyGame, level: str) -> tuple[str, BotFiles]:
    """A game with fewer sample bots than levels repeats its best, and one with none gets a random player."""
    name, source = "random", _AT_RANDOM
    if names := OPPONENTS.get(game.name):
        name = names[min(LEVELS.index(level), len(names) - 1)]
        source = sample_files()[f"bots/{game.name}/{name}.py"]
    files = {MAIN: source.encode()}
    return name, BotFiles(files, content_hash(files), f"{name}.py")
