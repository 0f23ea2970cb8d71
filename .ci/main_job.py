"""Use the installed package as an organiser would: a sandboxed tournament, its charts, its site and its server."""

import contextlib
import os
import platform
import subprocess
import sys
import tempfile
from http.client import HTTPConnection
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from distributed import LocalCluster

ROOT = Path(__file__).resolve().parents[1]
ARENA = Path(sys.executable).with_name("arena")
CONFIG, LEADERBOARD = "configs/gofish.yaml", "leaderboards/gofish/leaderboard.md"
SAMPLE = ROOT / "docs/leaderboards/gofish.md"


def arena(*arguments: str) -> None:
    print("arena", *arguments, flush=True)
    subprocess.run([ARENA, *arguments], check=True, stdout=subprocess.DEVNULL, timeout=600)


def play(*flags: str) -> None:
    arena("run", CONFIG, "--seed", "2026", *flags)
    subprocess.run(["diff", SAMPLE, LEADERBOARD], check=True)


def serve() -> None:
    print("arena serve", CONFIG, flush=True)
    with subprocess.Popen([ARENA, "serve", CONFIG, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            connection = HTTPConnection(urlsplit(server.stdout.readline().split()[-1]).netloc, timeout=60)
            connection.request("GET", "/")
            assert b"tracker" in connection.getresponse().read()
            connection.close()
        finally:
            server.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                server.wait(60)
            server.kill()
    assert server.returncode == 0, "the server did not stop by itself"


def main() -> None:
    print("Python", platform.python_version(), *(f"{name} {version(name)}" for name in ("msgspec", "numpy", "dask")))
    arena("init")
    Path(CONFIG).write_text(Path(CONFIG).read_text() + "isolation: sandbox\n")
    play()
    arena("stats", CONFIG, "--rounds", "40", "--out", "charts")
    assert list(Path("charts").glob("*.png"))
    arena("site", CONFIG, "--max-mb", "1", "--out", "site")
    assert "tracker" in Path("site/index.html").read_text("utf-8")
    serve()
    arena("check", "--game", str(ROOT / "examples/kuhn/kuhn.py"))  # a game's file has its types read through msgspec

    Path(LEADERBOARD).parent.rename("played-locally")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        play("--scheduler", cluster.scheduler_address)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["XDG_DATA_HOME"] = folder
        main()
