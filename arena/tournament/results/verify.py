"""Checking stored and recorded results against the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.errors import InputError
from arena.games.core.notation import BadHistory, Unsupported
from arena.referee.replay import mismatch_in
from arena.tournament.results.histories import HistoryFile
from arena.tournament.results.scoring import tally_again
from arena.tournament.results.store import Store


class Checked(NamedTuple):
    id: str
    reason: str | None
    """What is wrong, or None."""
    supported: bool = True


def verify_store(results: Store) -> Iterator[Checked]:
    """Replay every stored match, and check that each set's figures are those of its logs."""
    results.check_pages()
    digests: set[str] = set()
    for tally in results.every_tally():
        logs, checks = [], []
        for match in tally.matches:
            try:
                logs.append(results.log(match.id))
                checks.append(Checked(match.id, mismatch_in(logs[-1])))
            except InputError as error:
                checks.append(Checked(match.id, str(error)))
        sound = not any(check.reason for check in checks)
        if sound and tally_again(tally, logs, with_luck=tally.adjusted is not None) != tally:
            checks[0] = Checked(checks[0].id, "the stored figures of its set are not those of the set's logs")
        digests.update(*(log.digests for log in logs))
        yield from checks
    for digest in sorted(digests):
        results.bot_files(digest)


def verify_histories(file: HistoryFile) -> Iterator[Checked]:
    for entry in file.entries:
        try:
            entry.read().play()
        except (BadHistory, Unsupported) as error:
            yield Checked(file.id_of(entry), str(error), supported=isinstance(error, BadHistory))
        else:
            yield Checked(file.id_of(entry), None)
