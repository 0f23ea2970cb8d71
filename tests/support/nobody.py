"""The installed arena, run by an ordinary user."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.installs import call, copy_of_project, install

_AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]


@contextmanager
def installed_for_nobody():
    """Gives that user's home, and a function that runs `arena` there. `inside` is a command for root to run first."""
    if os.geteuid() != 0:
        pytest.skip("only root can become another user")
    pythons = os.path.realpath(sys.executable), f"/usr/bin/python{sys.version_info.major}.{sys.version_info.minor}"
    tries = {one: subprocess.run([*_AS_NOBODY, "sh", "-c", f"{one} -c ''"], cwd="/", check=False) for one in pythons}
    usable = [python for python, done in tries.items() if done.returncode == 0]
    if not usable:
        pytest.skip("no Python here can be run by another user")
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        install(copy_of_project(home / "project"), home / "install")
        shutil.chown(home, 65534)
        packages = next(home.glob("install/env/lib/*/site-packages"))
        environment = {"PYTHONPATH": str(packages), "HOME": name, "PATH": os.defpath}

        def arena(*arguments, inside=()):
            return call(*inside, *_AS_NOBODY, usable[0], "-P", "-m", "arena", *arguments, cwd=home, env=environment)

        yield home, arena
