"""Which version of each author's bot plays.

The file in the config's collection decides, because the organiser may replace or withdraw it. One rename changes it.
"""

import io
import json
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from arena.botfiles.archives import Member
from arena.botfiles.reading import BotFiles, from_file, read_bot
from arena.config.config_file import Config
from arena.config.entrants import children
from arena.config.setting import as_entrant
from arena.errors import InputError
from arena.files import keep_private
from arena.ladder import submissions
from arena.ladder.versions import Version, Versions

ResultsOf = Callable[[Version], dict[str, Any] | None]
"""Gives a version's row of the leaderboard, if it has one."""


class _Seen(NamedTuple):
    stamp: object
    version: Version | None  # None if the file cannot be read as a bot


class Choices:
    def __init__(self, versions: Versions, results_of: ResultsOf) -> None:
        self._versions, self._results_of = versions, results_of
        self._seen: dict[str, _Seen] = {}
        self.locks = defaultdict[str, threading.RLock](threading.RLock)  # held while an author's versions change

    @property
    def chosen(self) -> dict[str, Version]:
        return {author: seen.version for author, seen in self._seen.copy().items() if seen.version}

    def files(self, version: Version) -> BotFiles:
        """Raises InputError with a reason for its author."""
        path = self._versions.path(version)
        if not path.exists():
            raise InputError("the organiser has removed its file")
        return from_file(Member(version.filename, path.stat().st_size, lambda: path.open("rb")))

    def working(self, author: str) -> Version | None:
        """The chosen version, unless it failed its check or does not load."""
        if chosen := self.chosen.get(author):
            state = self._versions.latest(chosen).state
            if state == "accepted" or (state == "excluded" and self._results_of(chosen)):  # then it loads again
                return chosen
        return None

    def choose(self, config: Config, version: Version, files: BotFiles) -> Version:
        """It plays from now on, also after a crash."""
        with self.locks[version.author]:
            self.follow(config, [version.author])  # or a bot that was put there by hand would be lost
            self._keep_results(version.author)
            # An upload stays unchecked until it plays. After a crash in between, the digest tells whose the file is.
            self._versions.save(self._versions.latest(version)._replace(digest=files.digest))
            path = submissions.store(config, version.author, ".zip", files, keep_old=False)
            keep_private(path)
            version = self._as_chosen(config, version, files)
            self._seen[version.author] = _Seen(_stamp(config, path), version)
            return version

    def follow(self, config: Config, authors: Iterable[str]) -> None:
        """Take note of what the collection holds now. A bot that came by another way becomes a version too."""
        collection = submissions.first_collection(config)
        paths = {found.name: found.path for found in children(collection)}
        for author in authors:
            with self.locks[author]:
                path = paths[author] if author in paths and paths[author].exists() else collection / f"{author}.zip"
                stamp, seen = _stamp(config, path), self._seen.get(author)
                if seen is None or seen.stamp != stamp:
                    self._keep_results(author)
                    self._seen[author] = _Seen(stamp, self._version_at(config, author, path))

    def _version_at(self, config: Config, author: str, path: Path) -> Version | None:
        try:
            files = read_bot(path)
        except InputError:
            return None
        same = [one for one in self._versions.of(author) if one.state != "refused" and one.digest == files.digest]
        if same:
            return self._as_chosen(config, max(same, key=lambda one: one.turn), files)
        content = io.BytesIO()
        submissions.write_zip(files, content)
        content.seek(0)
        added = self._versions.add(author, f"{author}.zip", content)
        return self._as_chosen(config, added._replace(state="accepted"), files)

    def _as_chosen(self, config: Config, version: Version, files: BotFiles) -> Version:
        turn = 1 + max(one.turn for one in self._versions.of(version.author))
        entrant = as_entrant(config, version.author, files).digest
        state = "accepted" if version.state == "excluded" else version.state
        return self._versions.save(version._replace(state=state, digest=files.digest, entrant=entrant, turn=turn))

    def _keep_results(self, author: str) -> None:
        if (old := self.chosen.get(author)) and (results := self._results_of(old)):
            self._versions.save(self._versions.latest(old)._replace(results=json.dumps(results)))


def _stamp(config: Config, path: Path) -> object:
    found = [one.stat() for one in (path, config.adapter) if one and one.exists()]
    return config.player_class, [(status.st_ino, status.st_size, status.st_mtime_ns) for status in found]
