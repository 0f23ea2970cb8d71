"""Checking stored results, exported logs and hand histories against the rules."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.config import trust
from arena.errors import InputError
from arena.games.core.notation import BadHistory, Unsupported
from arena.referee.log import terms_of
from arena.referee.replay import mismatch_in
from arena.results.histories import HistoryFile, read_histories
from arena.results.store import Store, reading
from arena.results.tally import tally_set
from arena.results.targets import is_log, read_log, results_folder


class Checked(NamedTuple):
    id: str
    reason: str | None  # what is wrong, or None
    supported: bool = True


def verify_path(path: Path, game_files: Sequence[Path]) -> Iterator[Checked]:
    if histories := read_histories(path):
        yield from _verify_histories(histories)
    elif is_log(path):
        log = read_log(path, game_files)
        yield Checked(log.id, mismatch_in(log))
    else:
        with reading(results_folder(path)) as results:
            yield from _verify_store(results)


def _verify_store(results: Store) -> Iterator[Checked]:
    """Replay every stored match, and check that each set's figures are those of its logs."""
    results.check_pages()
    for file in results.game_files():  # first, or each of its matches would be called a mismatch
        trust.require(file, results.folder)
    digests: set[str] = set()
    for tally in results.every_tally():
        logs, checks, meter = [], [], None
        for rotation, match in enumerate(tally.matches):
            try:
                logs.append(log := results.log(match.id))
                if rotation == 0 and tally.adjusted:
                    meter = terms_of(log).luck_meter()
                watch = partial(meter.watch, rotation) if meter else None
                checks.append(Checked(match.id, mismatch_in(log, watch)))
            except InputError as error:
                checks.append(Checked(match.id, str(error)))
        all_replay = not any(check.reason for check in checks)
        if all_replay and tally_set(logs, tally.seatings, meter, tally.pays_for_faults) != tally:
            checks[0] = Checked(checks[0].id, "the stored figures of its set are not those of the set's logs")
        digests.update(*(log.digests for log in logs))
        yield from checks
    for digest in sorted(digests):
        results.bot_files(digest)


def _verify_histories(file: HistoryFile) -> Iterator[Checked]:
    for entry in file.entries:
        try:
            entry.read().play()
        except (BadHistory, Unsupported) as error:
            yield Checked(file.id_of(entry), str(error), supported=isinstance(error, BadHistory))
        else:
            yield Checked(file.id_of(entry), None)
