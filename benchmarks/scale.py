"""Large fields, large stores and long matches. It takes about a quarter of an hour on two cores."""

import json
import os
import subprocess
import sys
import time
import urllib.request

from benchmarks.harness import Report, serving, timed, tournament


def round_robin(entrants: int) -> tuple[float, float, float]:
    """Milliseconds a match, the parent's peak memory in MB, and the dry run's estimate over the true time."""
    with tournament("gofish/random", entrants, rounds=1, sets=1, isolation="sandbox") as config:
        command = [sys.executable, "-m", "arena", "run", str(config), "--format", "json"]
        estimate = json.loads(subprocess.check_output([*command, "--dry-run"]))["seconds"]
        start, peak = time.perf_counter(), 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None:
                with open(f"/proc/{run.pid}/status") as status:
                    peak = max([peak, *(int(line.split()[1]) for line in status if line.startswith("VmHWM"))])
                time.sleep(0.02)
        if run.returncode:
            sys.exit("the run failed")
        seconds = time.perf_counter() - start
    return 1000 * seconds / (entrants * (entrants - 1)), peak / 1024, estimate / seconds


def reading_times(matches: int) -> dict[str, float]:
    with tournament("gofish/random", 5, rounds=1, sets=matches // 20, isolation="none") as config:
        timed("run", config)
        listing = subprocess.check_output([sys.executable, "-m", "arena", "matches", str(config), "--format", "json"])
        commands = {
            "replay": ("replay", config, json.loads(listing)[-1]["id"]),
            "leaderboard": ("leaderboard", config),
            "a run with nothing to play": ("run", config),
        }
        return {name: min(timed(*command) for _ in range(3)) for name, command in commands.items()}


def cost(*arguments: object) -> tuple[float, float]:
    """The CPU seconds of an `arena` command, and the peak memory in MB of the largest of its processes."""
    words = [sys.executable, "-m", "arena", *map(str, arguments)]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as command:
        _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(words)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def one_round(hands: int) -> tuple[dict[str, tuple[float, float]], float]:
    """The cost of each way to see one round of a match, and the seconds that the server takes for its replay page."""
    with tournament("holdem/caller", rounds=hands, sets=1, score="raw", isolation="none") as config:
        timed("run", config)
        arena, exported = [sys.executable, "-m", "arena"], config.with_name("log.json")
        match = json.loads(subprocess.check_output([*arena, "matches", config, "--format", "json"]))[0]["id"]
        with exported.open("wb") as stream:
            subprocess.run([*arena, "replay", config, match, "--format", "json"], stdout=stream, check=True)
        commands = {
            "round 5": (config, match, "--round", 5),
            "the last round": (config, match, "--round", hands - 1),
            "round 5, exported": (exported, "--round", 5),
        }
        costs = {name: min(cost("replay", *command) for _ in range(3)) for name, command in commands.items()}
        with serving(config) as address:
            times = []
            for _ in range(5):
                start = time.perf_counter()
                urllib.request.urlopen(f"{address.rstrip('/')}/matches/{match}.html").read()
                times.append(time.perf_counter() - start)
        return costs, sorted(times)[2]


def long_matches(report: Report) -> None:
    (short, _), (long, page) = one_round(100), one_round(100_000)
    for name, (seconds, megabytes) in long.items():
        label = f"100,000 hands / 100: {name} ({seconds:.2f} s, {megabytes:.0f} MB)"
        if name == "round 5":
            report.check(f"{label}: time", seconds / short[name][0], ".2f", most=1.5)
        else:
            report.note(f"{label}: time", f"{seconds / short[name][0]:.2f}")
        report.check(f"{label}: memory", megabytes / short[name][1], ".2f", most=3 if "exported" in name else 1.5)
    report.check("100,000 hands: seconds to serve the replay page", page, ".2f", most=0.5)


def main() -> None:
    report = Report()
    long_matches(report)
    small, large = reading_times(10_000), reading_times(100_000)
    for name in small:
        label = f"100,000 matches / 10,000: {name} ({large[name]:.2f} s)"
        report.check(label, large[name] / small[name], ".2f", most=1.5 if name == "replay" else 12)
    for entrants in (30, 300):
        milliseconds, megabytes, estimate = round_robin(entrants)
        report.note(f"{entrants} entrants: ms a match, with every core", f"{milliseconds:.1f}")
        report.note(f"{entrants} entrants: time by --dry-run / true time", f"{estimate:.2f}")
        report.check(f"{entrants} entrants: the parent's peak memory in MB", megabytes, ".0f", most=500)
    report.finish()


if __name__ == "__main__":
    main()
