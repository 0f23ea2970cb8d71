"""The live and the static site with 100 bots and over 100,000 matches. It takes about five minutes on two cores."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx

from benchmarks.harness import Report, serving, timed, tournament

_BOTS, _SETS = 100, 11


def slowest_pages(config: Path) -> dict[str, float]:
    """Seconds for each kind of page, from the moment that the server answers, while it still counts its statistics."""
    with serving(config) as url, httpx.Client(base_url=url, timeout=60) as client:
        seconds: dict[str, float] = {}

        def get(kind: str, path: str) -> str:
            start = time.perf_counter()
            text = client.get(path).raise_for_status().text
            seconds[kind] = max(seconds.get(kind, 0), time.perf_counter() - start)
            return text

        for _ in range(3):
            bots = list(dict.fromkeys(re.findall(r'href="(bots/[^"#]*)\.html"', get("leaderboard", "/"))))
            for bot in bots[:: len(bots) // 5]:
                get("a bot", f"/{bot}.html")
                listed = get("a bot's matches", f"/{bot}-matches.html")
                get("a replay", "/" + re.findall(r"matches/\w+\.html", listed)[-1])
        while not (charts := re.findall(r'src="(charts/[^"]*)"', get("statistics", "/stats.html"))):
            time.sleep(0.5)
        for chart in charts:
            get("a chart", f"/{chart}")
    return seconds


def main() -> None:
    report = Report()
    with tournament("gofish/random", _BOTS, rounds=1, sets=_SETS, isolation="none") as config:
        timed("run", config)
        report.note("Matches", f"{_BOTS * (_BOTS - 1) * _SETS:,}")
        for kind, seconds in slowest_pages(config).items():
            report.check(f"serve, slowest answer in seconds: {kind}", seconds, ".2f", most=1)
        out, start = config.parent / "site", time.perf_counter()
        command = [sys.executable, "-m", "arena", "site", str(config), "--out", str(out), "--format", "json"]
        facts = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
        report.note("site: seconds", f"{time.perf_counter() - start:.0f}")
        report.note("site: replays included", f"{facts['replays']:,}")
        megabytes = sum(path.stat().st_size for path in out.rglob("*") if path.is_file()) / 1e6
        report.check("site: MB", megabytes, ".1f", most=50)
    report.finish()


if __name__ == "__main__":
    main()
