"""Starting a Python that has never seen a deck, a secret or the user's environment, and getting it ready for bots."""

import importlib
import os
import site
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

import msgspec

import arena
from arena.errors import GameError, InputError
from arena.games import AnyGame
from arena.games.core.base import GameFile
from arena.games.core.catalog import exact_game, load_game
from arena.runtime.python.wire import request_decoder

_BOOT = "import sys; sys.path.insert(0, sys.argv.pop(1)); import arena; del sys.path[0]; from {} import main; main()"
_GAME_FILE = "game.json"  # in the scratch folder: the game to load, by name and file (if any)
_ENVIRONMENT = {
    "PATH": os.defpath,
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    # Pools of threads and of malloc arenas reserve more memory than a bot's limit allows.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "ORT_INTRA_OP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "ORT_DISABLE_TELEMETRY": "1",  # onnxruntime would warn in every match that it cannot report
}
_INHERITED = ["LD_LIBRARY_PATH", "PYTHONHOME", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]
"""What Python and its packages may need in order to load. The rest of the environment can hold secrets."""
if sys.platform == "win32":
    _INHERITED += ["PATH", "PATHEXT", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PROCESSOR_ARCHITECTURE"]
    _INHERITED += ["USERNAME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "TEMP", "TMP"]
if sys.platform == "darwin":  # with no such variable, urllib asks the system for proxies, which is unsafe after a fork
    _ENVIRONMENT["no_proxy"] = "localhost"


def python_running(module: str) -> list[str]:
    """The command for a fresh Python that calls a module's `main`."""
    root = str(Path(arena.__file__).parent.parent)
    return [sys.executable, "-P", "-B", "-u", "-X", "utf8", "-c", _BOOT.format(module), root]


def environment() -> dict[str, str]:
    """It must find the packages that this process finds, with no HOME and from another folder."""
    variables = _ENVIRONMENT | {name: os.environ[name] for name in _INHERITED if name in os.environ}
    if folders := [os.path.abspath(path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]:
        variables["PYTHONPATH"] = os.pathsep.join(folders)
    if site.ENABLE_USER_SITE:
        return variables | {"PYTHONUSERBASE": os.path.abspath(site.getuserbase())}
    return variables | {"PYTHONNOUSERSITE": "1"}


def last_line(printed: bytes) -> str:
    """Where it says why it failed."""
    return printed.decode(errors="replace").strip().rpartition("\n")[2]


def hand_over(game: AnyGame, scratch: str) -> None:
    Path(scratch, _GAME_FILE).write_bytes(msgspec.json.encode((game.name, game.file)))


def not_loaded(game: AnyGame, printed: bytes) -> GameError:
    return GameError(f"{game.title} must load with no other file beside it, and does not: {last_line(printed)}")


def load_handed_game() -> AnyGame | None:
    """A game is trusted code. Loaded before any bot, its failure cannot be mistaken for a bot's."""
    try:
        name, file = msgspec.json.decode(Path(_GAME_FILE).read_bytes(), type=tuple[str, GameFile | None])
        game = load_game(file) if file else exact_game(name, "")
        request_decoder(game)
    except InputError as error:
        print(" ".join(str(error).split()), file=sys.stderr)
        return None
    return game


def import_all(names: Iterable[str]) -> bool:
    for name in names:
        try:
            importlib.import_module(name)
        except BaseException as error:
            print(f"cannot import {name}: {traceback.format_exception_only(error)[-1]}", file=sys.stderr)
            return False
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random")
    return True
