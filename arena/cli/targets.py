"""Telling what a TARGET is: a results folder, a config, or an exported log."""

from pathlib import Path

from msgspec.structs import replace

from arena.errors import InputError
from arena.files import missing, read_text
from arena.referee import log
from arena.tournament import database
from arena.tournament.config import read_config
from arena.tournament.plan import Plan
from arena.tournament.store import Store


def is_log(target: Path) -> bool:
    return target.exists() and not (target.is_dir() or _is_config(target) or target.name == database.FILENAME)


def read_log(path: Path) -> log.Log:
    return log.from_json(read_text(path, log.MAX_BYTES, "a match log"), str(path))


def results_folder(target: Path) -> Path:
    if not target.exists():
        raise InputError(missing(target))
    if target.is_dir():
        return target
    if target.name == database.FILENAME:
        return target.parent
    if not _is_config(target):
        raise InputError(f"{target} is neither a config nor a results folder")
    return read_config(target).out


def plan_for(target: Path, results: Store) -> Plan:
    """The latest run's plan. A config can change how that is scored and ranked, which needs no new play."""
    plan = results.plan()
    if not _is_config(target):
        return plan
    config = read_config(target)
    return replace(plan, settings=replace(plan.settings, score=config.score), rank_by=config.rank_by)


def _is_config(path: Path) -> bool:
    if not path.is_file() or path.suffix.lower() in (".json", ".db", ".py", ".zip"):
        return False
    if path.suffix.lower() in (".yaml", ".yml"):
        return True
    with path.open("rb") as stream:
        return not stream.read(256).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")
