"""Large fields and large stores. It takes about a quarter of an hour on two cores."""

import json
import subprocess
import sys
import time

from benchmarks.harness import Report, timed, tournament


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


def main() -> None:
    report = Report()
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
