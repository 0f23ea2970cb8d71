"""Reading a TARGET argument: a results folder, a config, or an exported log."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from arena.botfiles.archives import ARCHIVES, suffix_of
from arena.botfiles.manifest import MANIFEST
from arena.config import trust
from arena.config.config_file import Config, read_config
from arena.config.game_files import game_among, read_game_file
from arena.errors import InputError
from arena.files import missing, read_utf8
from arena.referee import log
from arena.results.counting import scored_sets, standings_from, standings_in
from arena.results.finals import final_of
from arena.results.histories import notation_of, refuse_other_histories
from arena.results.store import FILENAME, Counted, Store, StoredSet, reading
from arena.text import decode

if TYPE_CHECKING:
    from arena.results.standings import Standings


def is_log(target: Path) -> bool:
    return target.exists() and not (target.is_dir() or _is_config(target) or target.name == FILENAME)


def is_bot(target: Path) -> bool:
    if target.is_dir():
        has_code = any(target.glob("*.py")) or any(target.glob("*.ipynb")) or (target / MANIFEST).exists()
        return has_code and not (target / FILENAME).exists()
    return suffix_of(target.name) in (".py", ".ipynb", *ARCHIVES)


def read_log(path: Path, game_files: Sequence[Path]) -> log.Log:
    return log.from_json(read_utf8(path, log.MAX_BYTES, "a match log"), str(path), partial(game_among, game_files))


def logged_match(path: Path, match_id: str | None, game_files: Sequence[Path]) -> log.Log:
    found = read_log(path, game_files)
    require_id(found, match_id, path)
    return found


def require_id(found: log.Log, match_id: str | None, path: Path) -> None:
    if match_id and not found.id.startswith(match_id):
        raise InputError(f"there is no match {match_id!r} in {path}; it holds match {found.id} alone")


def results_folder(path: Path) -> Path:
    return read_target(path).folder


class Target(NamedTuple):
    folder: Path
    config: Config | None

    def counted(self, results: Store) -> Counted:
        """What the latest run counted. A config can change how that is scored and ranked, with no new play."""
        counted, config = results.counted(), self.config
        if config is None:
            return counted
        terms = counted.plan.terms.changed(score=config.terms.score)
        plan, progress = replace(counted.plan, terms=terms, rank_by=config.rank_by), counted.progress
        by_payoff = plan.ranking != "rating" or terms.rated_unit == "set"
        if plan.ranking != counted.plan.ranking or (by_payoff and terms.scored != counted.plan.terms.scored):
            progress = replace(progress, finished=False)  # `settle` has not looked at this question
        return counted._replace(plan=plan, progress=progress)

    def read(self, results: Store) -> tuple["Standings", list[StoredSet]]:
        counted = self.counted(results)
        sets = list(scored_sets(results, counted))
        return standings_from(counted, sets), sets


def read_target(path: Path, to_play: bool = False) -> Target:
    """A user who asks `to_play` a config has chosen to run its game, and one who only reads its results has not."""
    if not path.exists():
        raise InputError(missing(path))
    if path.is_dir() or path.name == FILENAME:
        return Target(path if path.is_dir() else path.parent, None)
    if not _is_config(path):
        raise InputError(f"{path} is neither a config nor a results folder")
    config = read_config(path, trusted=to_play)
    return Target(config.out, config)


def trust_games(paths: Sequence[Path], all_of_them: bool, named: Sequence[Path] = ()) -> None:
    """Let the game files that the user `named` run, or with `all_of_them` every one that these targets need."""
    for path in named:
        if path.is_file():
            trust.remember(read_game_file(path))
    for path in paths if all_of_them else ():
        with suppress(InputError):  # reading the target will say what is wrong, and a log needs no trust
            folder = read_target(path, to_play=True).folder
            for one in filter(None, (folder, final_of(folder))):
                with suppress(InputError), reading(one) as results:
                    for file in results.game_files():
                        trust.remember(file)


def read_standings(path: Path) -> tuple[Path, Counted, "Standings"]:
    target = read_target(path)
    with reading(target.folder) as results:
        counted = target.counted(results)
        return target.folder, counted, standings_in(results, counted)


def _is_config(path: Path) -> bool:
    if not path.is_file() or suffix_of(path.name) in (".json", ".db", ".py", ".ipynb", *ARCHIVES):
        return False
    if path.suffix.lower() in (".yaml", ".yml"):
        return True
    if notation_of(path):
        raise InputError(f"{path} holds hand histories, which only `arena verify` reads")
    with path.open("rb") as stream:
        start = decode(stream.read(1024))
    if start.lstrip().startswith("{"):
        return False
    refuse_other_histories(path, start)
    return True
