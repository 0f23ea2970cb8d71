"""Sandboxed bots can import what is installed, however it was installed, and can read nothing that lies beside it."""

import os
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.support.installs import add_dependencies, call
from tests.support.machine import needs_sandbox
from tests.support.tables import ROOT, bot_source

pytestmark = [needs_sandbox, pytest.mark.slow]

TOP = """
    import importlib, msgspec, numpy
    print('sum', numpy.ones(3).sum(), [importlib.import_module(name).VALUE for name in {modules}])
    for path in {private}:
        try:
            os.listdir(path) if os.path.isdir(path) else open(path)
            print('READ', path)
        except PermissionError:
            pass
"""


def output_of_a_bot(python, folder, private, modules=(), **environment):
    top = TOP.format(private=[str(path) for path in private], modules=modules)
    (folder / "reader.py").write_text(bot_source(top=top))
    environment = {"PYTHONPATH": str(ROOT), "HOME": str(folder / "home")} | environment
    command = "-m arena match reader.py reader.py --game gofish --rounds 1 --isolation sandbox"
    return call(python, "-P", *command.split(), cwd=folder, env=environment)


def private_file(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("private")
    return path


def wheel(folder, name, files):
    info = f"{name}-1.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in (*files, f"{info}/RECORD"))
    with zipfile.ZipFile(path := folder / f"{name}-1-py3-none-any.whl", "w") as archive:
        for member, text in files.items():
            archive.writestr(member, text)
    return path


def new_environment(folder, *flags):
    call(sys.executable, "-m", "venv", "--without-pip", *flags, folder)
    return folder / "bin/python", Path(sysconfig.get_path("purelib", vars={"base": folder}))


def test_bots_import_packages_that_uv_linked_and_read_nothing_else_in_its_cache(tmp_path):
    python, packages = new_environment(tmp_path / "env")
    cache, value = tmp_path / "home/.cache/uv", "VALUE = 1"
    uv = sys.executable, "-m", "uv", "pip", "install", "--offline", "--no-index", "--cache-dir", cache
    files = {"single.py": value, "nested/inner/deep.py": value, "linked-1.data/purelib/moved.py": value}
    call(*uv, "--python", python, "--link-mode", "symlink", wheel(tmp_path, "linked", files))
    call(*uv, "--python", python, "--target", tmp_path / "other", wheel(tmp_path, "other", {"rival.py": value}))
    assert (packages / "single.py").is_symlink()
    add_dependencies(packages)

    (rival,) = cache.glob("archive*/*/rival.py")
    private = [rival, *rival.parents[:3], private_file(tmp_path / "home/notes.txt")]
    output = output_of_a_bot(python, tmp_path, private, ["single", "nested.inner.deep", "moved"])
    assert "sum 3.0 [1, 1, 1]" in output
    assert "READ" not in output


def test_bots_import_numpy_through_links_and_read_nothing_beside_it(tmp_path):
    python, packages = new_environment(tmp_path / "env")
    add_dependencies(store := tmp_path / "home/store")
    for path in store.iterdir():
        (packages / path.name).symlink_to(path)
    output = output_of_a_bot(python, tmp_path, [store, private_file(store / "notes.txt")])
    assert "sum 3.0" in output
    assert "READ" not in output


def test_bots_import_the_users_packages_under_a_changed_home_and_read_nothing_else_there(tmp_path):
    python, _ = new_environment(tmp_path / "env", "--system-site-packages")  # so that the user's packages count
    base = tmp_path / "home/.local"
    add_dependencies(packages := Path(sysconfig.get_path("purelib", "posix_user", {"userbase": base})))
    (packages / "mine.py").write_text("VALUE = 1")
    private = [base, base.parent, private_file(base / "share/notes.txt"), private_file(base / "lib/notes.txt")]
    output = output_of_a_bot(python, tmp_path, private, ["mine"])
    assert "sum 3.0 [1]" in output
    assert "READ" not in output


def test_bots_import_packages_from_a_relative_pythonpath(tmp_path):
    python, _ = new_environment(tmp_path / "env")
    add_dependencies(tmp_path / "packages")
    output = output_of_a_bot(python, tmp_path, [tmp_path], PYTHONPATH=os.pathsep.join([str(ROOT), "packages"]))
    assert "sum 3.0" in output
    assert "READ" not in output
