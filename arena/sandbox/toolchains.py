"""The compilers and interpreters that programs may use: finding them, and letting a sandbox read them."""

import glob
import os
import re
import shutil
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from arena.runtime.faults import BotFault
from arena.text import shorten


class Language(NamedTuple):
    title: str
    tools: tuple[str, ...]
    package: str  # Debian's name for what installs them


LANGUAGES = {
    "c": Language("C", ("cc", "gcc"), "gcc"),
    "cpp": Language("C++", ("c++", "g++"), "g++"),
    "java": Language("Java", ("javac", "java"), "default-jdk"),
    "javascript": Language("JavaScript", ("node",), "nodejs"),
}

# A bot's own words never widen the sandbox: only these tools are looked for outside the system's folders.
_KNOWN = (*(tool for language in LANGUAGES.values() for tool in language.tools), "clang", "go", "rustc")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_SYSTEM = ("/usr/libexec", "/usr/include", "/usr/share", "/usr/local/libexec", "/usr/local/include", "/etc/java*")
_INSTALLED = ("bin", "lib", "lib64", "libexec", "include", "conf", "*-linux-gnu")
_OF_GO = ("bin", "lib", "pkg/tool", "pkg/include", "src", "go.env", "VERSION")


class Reach(NamedTuple):
    path: str  # as in PATH
    readable: tuple[str, ...]


def reach(sandbox: bool) -> Reach:
    path = os.environ.get("PATH", os.defpath)
    return _sandboxed(path) if sandbox else Reach(os.pathsep.join([os.path.dirname(sys.executable), path]), ())


@lru_cache(maxsize=4)
def _sandboxed(path: str) -> Reach:
    """Of a tool's own installation, only the usual parts are readable: `~/.local` also holds private files."""
    folders, patterns = [], [*_SYSTEM_PATH, *_SYSTEM]
    for found in filter(None, (shutil.which(tool, path=path) for tool in _KNOWN)):
        real = Path(os.path.realpath(found := _behind_rustup(found)))
        home = real.parent.parent
        if real.parent.name == "bin" and not Path.home().is_relative_to(home):
            folders.append(os.path.dirname(os.path.abspath(found)))
            parts = _OF_GO if (home / "go.env").exists() else _INSTALLED
            patterns += [os.path.join(glob.escape(str(home)), part) for part in parts]
    patterns += map(glob.escape, (sys.executable, os.path.join(sys.prefix, "pyvenv.cfg")))
    own = [folder for folder in (*folders, os.path.dirname(sys.executable)) if folder not in _SYSTEM_PATH]
    readable = {os.path.realpath(one) for pattern in patterns for one in glob.glob(pattern)}
    return Reach(os.pathsep.join(dict.fromkeys([*own, *_SYSTEM_PATH])), tuple(sorted(readable)))


def _behind_rustup(tool: str) -> str:
    """rustup's `rustc` only chooses a toolchain, by settings in the home folder."""
    rustup = Path(tool).with_name("rustup")
    if not (rustup.exists() and rustup.samefile(tool)):
        return tool
    return (
        subprocess.run([rustup, "which", "rustc"], capture_output=True, text=True, check=False).stdout.strip() or tool
    )


def find_tool(word: str, sandbox: bool) -> str:
    """The file that the first word of a command names, if it is not one of the bot's own. Raises BotFault."""
    path, readable = reach(sandbox)
    found, name = shutil.which(word, path=path), shorten(word, 60)
    if found and (not sandbox or any(Path(os.path.realpath(found)).is_relative_to(root) for root in readable)):
        return found
    if found or shutil.which(word):
        advice = "ask the organiser to install it under /usr/local, or use `isolation: process` for a bot of your own"
        raise BotFault(
            "error", f"{name} is installed where a sandboxed bot cannot read it", advice=advice, excused=True
        )
    package = next((f" (on Debian or Ubuntu: {one.package})" for one in LANGUAGES.values() if word in one.tools), "")
    advice = f"check its spelling in bot.yaml, or ask the organiser to install it{package}"
    raise BotFault("error", f"{name} is not installed where the bots run", advice=advice, excused=True)


def lacks_a_tool(printed: str) -> bool:
    """Whether a shell or `make` said that a command is not installed."""
    return bool(re.search(r": [\w+-]+: (?:[Cc]ommand )?not found|make(?:\[\d+\])?: [\w+-]+: No such file", printed))


def variables(temporary: str, memory_mb: int, sandbox: bool) -> dict[str, str]:
    """What a program or a build gets, beyond a Python bot's environment."""
    # Left alone, a JVM sizes its heap for the whole machine, writes to /tmp, and logs to standard output.
    java = (
        f"-XX:MaxRAM={memory_mb}m -XX:MaxRAMPercentage=70 -XX:MinRAMPercentage=40 -XX:-UsePerfData "
        f"-XX:+DisplayVMOutputToStderr -Xlog:disable -Dfile.encoding=UTF-8 '-Djava.io.tmpdir={temporary}'"
    )
    own = {"OPENSSL_CONF": os.devnull} if sandbox else {"HOME": str(Path.home())}  # Node stops if it cannot read that
    return own | {"PATH": reach(sandbox).path, "JAVA_TOOL_OPTIONS": java}
