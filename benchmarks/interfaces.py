"""Commands, API calls and pages, each on a small input and on one with ten times as much. It takes a few minutes.

Work in proportion to the input gives a ratio of 10, or less where start-up counts. Work in proportion to its square
gives 100. `benchmarks.scale` goes on to far larger stores.
"""

import contextlib
import os
import random
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.harness import Report, one_core, serving, tournament
from benchmarks.scale import cost

WHIST = Path(__file__).parents[1] / "examples" / "whist"
Tournament = contextlib.AbstractContextManager[Path]


def holdem(copies: int = 2, /, **keys: object) -> Tournament:
    return tournament("holdem/random", copies, **{"sets": 1, "isolation": "none"} | keys)


def whist(rounds: int) -> Tournament:
    return holdem(game=str(WHIST / "whist.py"), bots=[str(WHIST / "bots")], rounds=rounds)


INPUTS: dict[str, Callable[[int], Tournament]] = {
    "long matches": lambda times: holdem(rounds=600 * times),
    "many matches": lambda times: holdem(rounds=2, sets=100 * times),
    "many bots": lambda times: holdem(round(10 * times**0.5), rounds=2),
    "nine seats": lambda times: holdem(9, seats=9, rounds=20 * times),
    "a plug-in, with teams": lambda times: whist(50 * times),
}


def commands(config: Path) -> dict[str, tuple[float, float]]:
    """The CPU seconds and the peak MB of each."""
    table = config.with_name("table.csv")
    every: dict[str, list[object]] = {
        "run": ["run"],
        "run, with nothing to play": ["run"],
        "run --dry-run": ["run", "--dry-run"],
        "leaderboard": ["leaderboard"],
        "matches": ["matches"],
        "verify": ["verify"],
        "stats": ["stats"],
        "replay": ["replay"],
        "replay --format json": ["replay", "--format", "json"],
        "export --table rounds": ["export", "--table", "rounds", "--out", table],
        "export --table decisions": ["export", "--table", "decisions", "--out", table],
        "site": ["site", "--max-mb", 3, "--out", config.with_name("site")],
    }
    return {name: cost(command, config, *rest) for name, (command, *rest) in every.items()}


def calls(config: Path) -> dict[str, float]:
    """CPU seconds."""
    from arena import api

    results = api.read_results(config)
    first, saved = results.matches()[0].id, config.with_name("log.json")
    rounds = range(len(results.match(first).rounds))
    shuffled = random.Random(0).sample(rounds, len(rounds))
    on_a_match: dict[str, Callable[[api.Match], object]] = {
        "events, of each round": lambda match: [match.events(number) for number in rounds],
        "events, in any order": lambda match: [match.events(number) for number in shuffled],
        "commentary, of each round": lambda match: [match.commentary(number) for number in rounds],
        "decisions": lambda match: list(match.decisions()),
        "save": lambda match: match.save(saved),
    }

    def afresh(call: Callable[[api.Match], object]) -> object:
        return call(results.match(first))

    times = {f"Match.{name}": _cpu(partial(afresh, call)) for name, call in on_a_match.items()}
    return times | {"read_results": _cpu(partial(api.read_results, config)), "Results.matches": _cpu(results.matches)}


def pages(config: Path) -> dict[str, float]:
    """Seconds, from `arena serve` on loopback, once it has drawn its charts."""
    from arena import api
    from arena.site.frames import CHUNK
    from arena.site.slugs import slug

    results = api.read_results(config)
    match, bot = results.matches()[0].id, slug(results.standings[0].name)
    pieces = range(1, len(results.match(match).rounds) // CHUNK)
    every = {
        "leaderboard": ["index.html"],
        "statistics": ["stats.html"],
        "a bot": [f"bots/{bot}.html"],
        "a bot's matches": [f"bots/{bot}-matches.html"],
        "a whole replay": [f"matches/{match}.html", *(f"matches/{match}-{number}.js" for number in pieces)],
    }
    with serving(config) as address:

        def seconds(paths: list[str]) -> float:
            start = time.perf_counter()
            for path in paths:
                urllib.request.urlopen(f"{address.rstrip('/')}/{path}").read()
            return time.perf_counter() - start

        while b"charts/" not in urllib.request.urlopen(f"{address.rstrip('/')}/stats.html").read():
            time.sleep(0.2)
        return {f"page: {name}": min(seconds(paths) for _ in range(2)) for name, paths in every.items()}


def _cpu(call: Callable[[], object]) -> float:
    times = []
    for _ in range(2):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def survey(report: Report, title: str, make: Callable[[int], Tournament]) -> None:
    seconds, megabytes = [], []
    for times in (1, 10):
        # A command's peak memory starts from that of this process, so the API is used in another.
        with make(times) as config, ProcessPoolExecutor(1) as elsewhere:
            costs = commands(config)
            rest = elsewhere.submit(calls, config).result() | elsewhere.submit(pages, config).result()
            seconds.append({name: one for name, (one, _) in costs.items()} | rest)
            megabytes.append({name: one for name, (_, one) in costs.items()})
    for name, large in seconds[1].items():
        report.check(f"{title}: {name} ({large:.3f} s)", large / seconds[0][name], ".1f", most=20)
    growth, name = max((large / megabytes[0][name], name) for name, large in megabytes[1].items())
    report.check(f"{title}: peak memory, at worst ({name})", growth, ".2f", most=2)


def longest_matches(report: Report) -> None:
    """With default settings. The peak is that of the largest of a run's processes."""
    peaks = []
    for rounds in (10_000, 100_000):
        with tournament("holdem/caller", rounds=rounds, sets=1) as config:
            peaks.append(cost("run", config)[1])
    report.check(
        f"100,000 rounds / 10,000: a run's peak memory ({peaks[1]:.0f} MB)", peaks[1] / peaks[0], ".2f", most=2
    )


def first_match(report: Report) -> None:
    """A run that is out of time still plays its first set."""
    times = []
    for bots in (6, 30):
        with holdem(bots, seats=6, rounds=20, sets=20, settle=3) as config:
            times.append(cost("run", config, "--minutes", 1e-6)[0])
    report.check(f"593,775 tables / 1: the first set ({times[1]:.2f} s)", times[1] / times[0], ".1f", most=5)


@contextlib.contextmanager
def own_data_folder() -> Iterator[None]:
    """So that the plug-in does not join the games that this user trusts."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        yield


def main() -> None:
    report = Report()
    with one_core(), own_data_folder():
        for title, make in INPUTS.items():
            survey(report, title, make)
        first_match(report)
        longest_matches(report)
    report.finish()


if __name__ == "__main__":
    main()
