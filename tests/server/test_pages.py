import http.client
import signal
import socket
from pathlib import Path

import pytest

from tests.support.runs import wait_until
from tests.support.web import serving


@pytest.mark.slow
def test_the_server_has_the_sites_pages_and_nothing_else(arena):
    arena("run", arena.config(rounds=11, isolation="none"))
    arena("site", "out", "--out", "site")
    with serving("small.yaml") as server:
        assert server.base_url.host == "127.0.0.1"
        wait_until(lambda: "charts/" in server.get("/stats.html").text)
        for path in Path("site").rglob("[!.]*.*"):
            answer = server.get(path.relative_to("site").as_posix())
            assert answer.status_code == 200
            assert path.suffix == ".html" or answer.content == path.read_bytes()

        raw = http.client.HTTPConnection("127.0.0.1", server.base_url.port)
        for path in (
            *("/results.db", "/out/results.db", "/../small.yaml", "/assets/../pages.py", "/assets/%2e%2e/pages.py"),
            *(f"/{Path('small.yaml').resolve()}", "/matches/0.html", f"/matches/{'0' * 14}.html", "/bots/%00.html"),
        ):
            raw.request("GET", path)
            answer = raw.getresponse()
            assert (answer.status, b"No such page" in answer.read()) == (404, True), path
        assert server.get("/", headers={"host": "elsewhere.example"}).status_code == 403

        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 130


def test_a_port_in_use_is_named(arena):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in arena.error("serve", arena.config(), "--port", port)
