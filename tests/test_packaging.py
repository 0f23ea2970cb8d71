import re

import pytest

from tests.support.installs import call, copy_of_project, install


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.slow
def test_an_installed_arena_works_outside_the_checkout(tmp_path, source):
    project = copy_of_project(tmp_path / "project")
    (project / "bots/gofish/entrant.py").write_text("private")
    if source == "git":
        for command in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m test"):
            call("git", *command.split(), cwd=project)
    arena = install(f"git+{project.as_uri()}" if source == "git" else project, tmp_path / "install")
    assert not list((tmp_path / "install").rglob("entrant.py"))
    project.rename(tmp_path / "gone")

    (home := tmp_path / "home").mkdir()
    call(arena, "init", cwd=home)
    config = home / "configs/gofish.yaml"
    config.write_text(re.sub(r"sets: \d+", "sets: 1", re.sub(r"rounds: \d+", "rounds: 5", config.read_text())))
    assert "Played 12 matches" in call(arena, "run", "configs/gofish.yaml", cwd=home)
    if source == "wheel":  # the templates and assets ship too
        call(arena, "new", "mine", "--game", "holdem", cwd=home)
        call(arena, "site", "configs/holdem.yaml", "--out", "site", cwd=home)
        assert (home / "site/assets/table.js").exists()
    assert "memory" in (home / "leaderboards/gofish/leaderboard.md").read_text()
