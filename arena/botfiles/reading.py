"""Reading a bot's file, folder or archive into memory, and hashing its content."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from arena.botfiles.archives import (
    ARCHIVES,
    TARS,
    Bounds,
    Member,
    checked_path,
    file_member,
    folder_members,
    in_memory,
    is_test,
    suffix_of,
    unwrapped,
    zip_members,
)
from arena.botfiles.manifest import HOW_TO_START, MANIFEST, has_run_key, read_manifest
from arena.botfiles.notebooks import (
    NOTEBOOK,
    Cell,
    as_notebook,
    cell_name,
    cells_of,
    data_files,
    files_run_by,
    in_a_cell,
    is_script,
    script_of,
)
from arena.botfiles.tars import tar_members
from arena.errors import InputError, Unclear
from arena.limits import Isolation
from arena.terms import OwnTerms
from arena.text import decode, listed, one_line, shorten

MAX_BYTES = 100 * 2**20
MAX_FILES = 2_000
MAIN = "bot.py"
EXECUTABLES = ".executables"
"""Marks a program, and lists its executable files. An author's own hidden files are left out, so none has this name."""
HOW_TO_CHOOSE = "say which class plays with a line such as `player = MyBot`, or with the config's `player_class`"

_BOUNDS = Bounds(MAX_FILES, MAX_BYTES, listing_bytes=4 * 2**20)
_MAX_ARCHIVES_DEEP = 2
_MAX_MANIFESTS = 10
_MAX_NOTEBOOKS = 20
_SKIM_BYTES = 2**18
_NAMES_ITS_ENCODING = re.compile(rb"(?:[^\r\n]{0,200}\r?\n)?[ \t]{0,20}#[^\r\n]{0,200}coding[:=] *+(?!utf)", re.I)
_DEFINES_A_BOT = re.compile(r"(?m)^class \w++\([^)\n]{0,200}Player\b|^[ \t]{1,40}def act\(")
_EXTENDS_PLAYER = re.compile(
    r"\bclass ++\w++ *+\([^)]{0,200}Player\b|Player as\b|= *+(?:arena\.)?(?:Batch)?Player$", re.M
)
_NAMES_ITS_PLAYER = re.compile(r"(?m)^player *+= *+(?:\w++\.)*+(?!None\b)([A-Z]\w*+) *+(?:#.*+)?$")
_LIKE_A_MANIFEST = re.compile(r"(?i)(^|/)bot\.ya?ml(\.\w+)?$")
_NAME_THE_MANIFEST = f"a program needs a file called exactly {MANIFEST} at the top of its folder"
_LIST_THE_CLASS = "If it is a whole class's zip, list it by its name directly under `bots`"
_INSTEAD = {
    ".pyc": "hand in the .py file that it was compiled from",
    **dict.fromkeys((".rar", ".7z", ".gz", ".bz2", ".xz", ".zst"), "pack it as a .zip"),
    **dict.fromkeys(
        (".c", ".cc", ".cpp", ".java", ".jar", ".js", ".mjs", ".ts", ".rs", ".go", ".cs", ".kt"),
        f"a program in another language needs a folder with a {MANIFEST} at its top: {HOW_TO_START}",
    ),
    ".txt": "rename it to end in .py",
    **dict.fromkeys((".yml", ".yaml"), _NAME_THE_MANIFEST),
}


class BotFiles(Struct, frozen=True):
    files: dict[str, bytes]  # by relative path; a single file is stored as `bot.py`, so it cannot shadow a module
    digest: str
    main_label: str  # the author's own name for `bot.py`, for tracebacks
    own: OwnTerms = OwnTerms()
    variables: dict[str, str] = {}  # the values for `own.env`, which are never stored
    notes: tuple[str, ...] = ()  # why these files may not be what their author meant; no part of the digest

    @property
    def is_program(self) -> bool:
        return EXECUTABLES in self.files

    @property
    def cells(self) -> list[Cell]:
        """Empty unless the bot is a notebook."""
        return cells_of(decode(self.files[MAIN])) if is_script(self.files.get(MAIN, b"")) else []

    @property
    def cell_texts(self) -> dict[str, str]:
        """By the name that `place` gives each cell."""
        return {cell_name(self.main_label, number): cell.text for number, cell in enumerate(self.cells, 1)}

    def place(self, name: str, line: int) -> tuple[str, int]:
        """A line of one of its files, as its author knows it."""
        return in_a_cell(self.cells, self.main_label, line) if name == MAIN else (name, line)

    def isolation(self, usual: Isolation) -> Isolation:
        """A program cannot run inside the referee, so the least that it gets is `process`."""
        wanted = self.own.isolation or usual
        return "process" if wanted == "none" and self.is_program else wanted


def read_bot(path: Path) -> BotFiles:
    """Raises InputError with a reason that the bot's author can act on."""
    try:
        if path.is_dir():
            return from_members(folder_members(path))
        member = file_member(path)
        return from_file(member if path.is_file() else member._replace(objection="it is not a plain file"))
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror or error}") from None


def from_file(member: Member) -> BotFiles:
    if _suffix(member) not in (".py", NOTEBOOK, *ARCHIVES) and not member.path.lower().endswith(".py.txt"):
        raise InputError(f"it is not a .py file, a notebook, a folder, a .zip or a tar{_instead([member])}")
    return from_members([member])


def from_members(members: Iterable[Member], depth: int = 0) -> BotFiles:
    """The limits are checked on the listing alone, before anything is read. `depth` counts the archives around it."""
    listing = unwrapped(within_limits(members))
    if is_program(listing):
        return _program(listing)
    homes = _program_homes(listing)
    if not homes and any(_suffix(member) == NOTEBOOK for member in listing):
        return _beside_notebooks(listing, depth)
    try:
        bot = _python_bot(listing, depth)
        # A Python bot may carry a program among its files.
        if not homes or any(_uses_player(data) for name, data in bot.files.items() if name.endswith(".py")):
            return bot
    except InputError:
        if not homes or any(defines_a_bot(member) for member in listing if _suffix(member) == ".py"):
            raise
    if other := next((home for home in homes if not home.startswith(homes[0])), None):
        raise Unclear(f"it has a program in {homes[0]} and another in {other}; keep one. {_LIST_THE_CLASS}")
    return _program(_inside(homes[0], listing))


def archive_members(archive: Member, bounds: Bounds = _BOUNDS) -> list[Member]:
    if archive.size > bounds.size:
        raise InputError(f"it is larger than {bounds.size >> 20:,} MB")
    return (tar_members if _suffix(archive) in TARS else zip_members)(archive.read(), bounds)


def is_program(listing: list[Member]) -> bool:
    """With no Python beside it, a `bot.yaml` that has no `run` key can only be a mistake in a program."""
    manifest = next((member for member in listing if member.path == MANIFEST), None)
    if manifest is None:
        return False
    might_be_python = any(member.path.lower().endswith((".py", ".py.txt", *ARCHIVES)) for member in listing)
    return says_how_to_run(manifest) or not (might_be_python or _misnamed(listing))


def says_how_to_run(member: Member) -> bool:
    return member.path.rpartition("/")[2] == MANIFEST and has_run_key(member.read(_SKIM_BYTES))


def with_executables(files: dict[str, bytes], names: Iterable[str]) -> dict[str, bytes]:
    return files | {EXECUTABLES: "\0".join(sorted(names)).encode()}


def with_modes(files: dict[str, bytes]) -> Iterator[tuple[str, bytes, int]]:
    """The name, content and permissions of each file to write."""
    executables = set(files.get(EXECUTABLES, b"").decode().split("\0"))
    for name, data in files.items():
        if name != EXECUTABLES:
            yield name, data, 0o777 if name in executables else 0o666


def write_files(files: dict[str, bytes], folder: Path) -> None:
    for name, data, mode in with_modes(files):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch(mode)
        (folder / name).write_bytes(data)


def defines_a_bot(member: Member) -> bool:
    """Guess from the text alone. A bot's code is never parsed or run outside its own process."""
    return not member.objection and bool(_DEFINES_A_BOT.search(skim(member)))


def notebook_bots(members: Iterable[Member]) -> dict[Member, str]:
    """The notebooks that seem to define a bot, each with its code."""
    found = {}
    for member in [member for member in members if _suffix(member) == NOTEBOOK][:_MAX_NOTEBOOKS]:
        with suppress(InputError):
            script = script_of(member) if member.size <= MAX_BYTES else ""
            if _EXTENDS_PLAYER.search(script) or _DEFINES_A_BOT.search(script) or player_named_in(script):
                found[member] = script
    return found


def imported_by(source: str) -> set[str]:
    """The words in the import lines, except `arena` and `random`: any bot may import those, or have that name."""
    lines = re.findall(r"(?m)^[ \t]{0,40}(?:from|import) .*", source)
    return {*re.findall(r"\w+", " ".join(lines))} - {"arena", "random"}


def player_named_in(source: str) -> str:
    """The class of a line such as `player = MyBot`, if it has one."""
    return found[1] if (found := _NAMES_ITS_PLAYER.search(source)) else ""


def skim(member: Member) -> str:
    return decode(member.read(_SKIM_BYTES))


def content_hash(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(f"{name}\0{len(files[name])}\0".encode())
        digest.update(files[name])
    return digest.hexdigest()


def within_limits(members: Iterable[Member]) -> list[Member]:
    listing, total = [], 0
    for member in members:
        if member.objection:
            raise InputError(member.objection)
        if not member.path.endswith(("/", ".pyc")):
            listing.append(member)
            total += member.size
        if len(listing) > MAX_FILES:
            raise InputError(f"it has more than {MAX_FILES:,} files")
        if total > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES >> 20} MB")
    return listing


def _program(listing: list[Member]) -> BotFiles:
    files = with_executables(_read(listing), (checked_path(one.path) for one in listing if one.executable))
    read_manifest(files)
    return BotFiles(files, content_hash(files), MAIN)


def _program_homes(listing: list[Member]) -> list[str]:
    """The inner folders that hold a program, outermost first. None counts beside a `bot.py`."""
    if any(member.path.lower() == MAIN for member in listing):
        return []
    homes = [member.path.removesuffix(MANIFEST) for member in listing if member.path.endswith(f"/{MANIFEST}")]
    homes.sort(key=lambda home: (len(home), home))
    return [home for home in homes[:_MAX_MANIFESTS] if is_program(_inside(home, listing))]


def _uses_player(source: bytes) -> bool:
    return b"arena" in source and b"Player" in source


def _python_bot(listing: list[Member], depth: int) -> BotFiles:
    code = [member for member in listing if _suffix(member) == ".py"]
    archives = _archives(listing, code)
    code = [member for member in code if not is_test(member.path)] or ([] if archives else code)
    top = [member for member in code if "/" not in member.path]
    if not code and len(archives) > 1 and not _misnamed(listing):
        raise Unclear(f"its bot could be in {listed([shorten(one.path, 60) for one in archives[:5]], 'or')}; keep one")
    if not code and len(archives) == 1 and depth < _MAX_ARCHIVES_DEEP:
        return from_members(archive_members(archives[0]), depth + 1)
    if not code:
        misnamed = _misnamed(listing)
        if misnamed is None:
            raise _no_code(listing)
        listing = [misnamed]
    elif len(top) < len(code) and not any(one.path.lower() == MAIN or "class " in skim(one) for one in top):
        listing = _where_the_code_is(listing, [member for member in code if "/" in member.path])

    files = _read(listing)
    label = MAIN
    if len(files) == 1:
        label, source = files.popitem()
        files = {MAIN: source}
    return _noting(BotFiles(files, content_hash(files), label))


def _beside_notebooks(listing: list[Member], depth: int) -> BotFiles:
    """A notebook plays if it says so, or if nothing else can be the bot."""
    notebooks = [member for member in listing if _suffix(member) == NOTEBOOK]
    bots, code = notebook_bots(notebooks), [member for member in listing if _suffix(member) == ".py"]
    if any(map(player_named_in, bots.values())) and not any(
        one.path.lower() == MAIN or player_named_in(skim(one)) for one in code
    ):
        return from_notebook(listing, list(bots))
    try:
        # A README or a report may quote a bot, and would be taken for a misnamed one.
        other = _python_bot([one for one in listing if code or _suffix(one) not in (".md", ".html")], depth)
    except InputError:
        if any(map(defines_a_bot, code)) or (not bots and (code or _archives(listing, code))):
            raise
        return from_notebook(listing, list(bots) or notebooks)
    sources = {name: decode(data) for name, data in other.files.items() if name.endswith(".py") and not is_test(name)}
    is_named = MAIN in other.files and other.main_label == MAIN
    # Code with no Player may be a bot for an adapter. Only a notebook with a Player takes its place.
    found = [one for one, script in bots.items() if _EXTENDS_PLAYER.search(script)]
    if found and not (other.is_program or is_named or any(map(_EXTENDS_PLAYER.search, sources.values()))):
        return from_notebook(listing, found)
    return _noting(other, [one.path for one in bots])


def from_notebook(listing: list[Member], notebooks: list[Member]) -> BotFiles:
    """The notebook's code becomes `bot.py`. Of the others it keeps only the code that it runs, and no outputs."""
    scripts = {one: script_of(one) for one in notebooks[:_MAX_NOTEBOOKS]} if len(notebooks) > 1 else {}
    helpers = {Path(name).stem for script in scripts.values() for name in files_run_by(script)}
    notebooks = [one for one in notebooks if Path(one.path).stem not in helpers] or notebooks
    main, *rivals = (
        [one for one in notebooks if one.path.lower() == f"bot{NOTEBOOK}"]
        or [one for one in notebooks if player_named_in(scripts.get(one, ""))]
        or notebooks
    )
    if rivals:
        names = listed([shorten(one.path, 60) for one in (main, *rivals[:4])], "or")
        raise Unclear(f"its bot could be in {names}; keep one, name it bot{NOTEBOOK}, or write `player = MyBot` in it")
    script = script_of(main)
    folder, slash, label = main.path.rpartition("/")
    inside = [one for one in _inside(folder + slash, listing) if one.path != label]
    beside = [one for one in inside if _suffix(one) != NOTEBOOK] + list(_run_notebooks(script, inside))
    taken = {MANIFEST, *(one.path.partition("/")[0] for one in beside)}
    made = {MAIN: script} | {name: text for name, text in data_files(script) if name not in taken}
    files = _read(within_limits([*beside, *(in_memory(name, text.encode()) for name, text in made.items())]))
    return _noting(
        BotFiles(files, content_hash(files), checked_path(label)), [one.path for one in notebooks if one != main]
    )


def _run_notebooks(script: str, listing: list[Member]) -> Iterator[Member]:
    """The code of the notebooks that a script runs, and of those that they run."""
    left, scripts = [one for one in listing if _suffix(one) == NOTEBOOK][:_MAX_NOTEBOOKS], [script]
    for wanted in map(files_run_by, scripts):  # the list grows as it is read
        for one in [one for one in left if {Path(one.path).name, Path(one.path).stem} & wanted]:
            left.remove(one)
            scripts.append(script_of(one))
            yield in_memory(one.path, as_notebook(scripts[-1].encode()))


def _noting(bot: BotFiles, left_out: Iterable[str] = ()) -> BotFiles:
    """Says what else may be the bot: what is `left_out`, and beside a `bot.py` archives and bots that nothing uses."""
    others = {*left_out}
    if MAIN in bot.files and len(bot.files) > 1:
        sources = {name: decode(data[:_SKIM_BYTES]) for name, data in bot.files.items() if name.endswith(".py")}
        used = imported_by("\n".join(sources.values())) | {Path(name).stem for name in files_run_by(sources[MAIN])}
        others |= {
            name for name, text in sources.items() if _DEFINES_A_BOT.search(text) and Path(name).stem not in used
        }
        others |= {name for name in bot.files if suffix_of(name) in ARCHIVES}
    others |= {name for name in bot.files if name.endswith(f"/{MAIN}") and MAIN not in bot.files and not bot.is_program}
    if not (names := [shorten(name, 60) for name in sorted(others - {MAIN}) if not is_test(name)][:5]):
        return bot
    played = bot.main_label if MAIN in bot.files else "a program" if bot.is_program else "a .py file"
    cure = "hand it in without the rest" if MAIN in bot.files else "write `player = MyBot` in it"
    return replace(bot, notes=(one_line(f"{played} plays, and not {listed(names, 'or')}; to play another, {cure}"),))


def _archives(listing: list[Member], code: list[Member]) -> list[Member]:
    """The archives that the bot may be in. A tar beside any other sign of a bot is data: stored digests rely on it."""
    zips = [member for member in listing if _suffix(member) == ".zip"]
    tars = [member for member in listing if _suffix(member) in TARS]
    if zips or not tars or any(map(defines_a_bot, code)) or (not code and _misnamed(listing)):
        return zips
    return tars


def _misnamed(listing: list[Member]) -> Member | None:
    """Find the one file that is a bot but has the wrong extension, such as `bot.py.txt`."""
    found = [member for member in listing[:20] if _suffix(member) not in (NOTEBOOK, *TARS) and defines_a_bot(member)]
    if len(found) != 1:
        return None
    return found[0]._replace(path=f"{found[0].path.rpartition('/')[2].partition('.')[0]}.py")


def _no_code(listing: list[Member]) -> InputError:
    if not listing:
        return InputError("it has no .py file: it is empty")
    names = [shorten(member.path, 60) for member in listing[:3]]
    if len(listing) > 3:
        names.append("others")
    return InputError(f"it has no .py file, only {listed(names)}{_instead(listing)}")


def _where_the_code_is(listing: list[Member], code: list[Member]) -> list[Member]:
    """Keep only the code's folder, for a project that also has a report, tests or a start script outside it."""
    bots = [member for member in code if defines_a_bot(member)] or code
    homes = sorted({member.path.rpartition("/")[0] + "/" for member in bots}, key=lambda home: (len(home), home))
    top = homes[0]
    if other := next((home for home in homes if not home.startswith(top)), None):
        raise Unclear(
            f"it has code in {top} and in {other}, and no bot at its top level; move the bot's file up. "
            + _LIST_THE_CLASS
        )
    return _inside(top, listing)


def _inside(folder: str, listing: list[Member]) -> list[Member]:
    return [one._replace(path=one.path.removeprefix(folder)) for one in listing if one.path.startswith(folder)]


def _instead(members: list[Member]) -> str:
    if any(_LIKE_A_MANIFEST.search(member.path) for member in members):
        return f"; {_NAME_THE_MANIFEST}"
    suffixes = set(map(_suffix, members))
    return next((f"; {advice}" for suffix, advice in _INSTEAD.items() if suffix in suffixes), "")


def _suffix(member: Member) -> str:
    return suffix_of(member.path)


def _read(listing: list[Member]) -> dict[str, bytes]:
    files = {}
    for member in listing:
        name, data = checked_path(member.path), member.read()
        if _suffix(member) == ".py":
            name, data = MAIN if name.lower() == MAIN else name[:-3] + ".py", _source(data)
        if name in files:
            raise InputError(f"it has two files called {name}")
        files[name] = data
    for name in files:
        if clash := next((str(folder) for folder in Path(name).parents if folder.as_posix() in files), None):
            raise InputError(f"{clash} is both a file and a folder")
    return files


def _source(data: bytes) -> bytes:
    """Convert source so that Python can read it, and its hash is the same however an editor saved it."""
    # An encoding that the file names is left to the bot's own process: some codecs take hours over hostile input.
    if b"\0" in data[:4] or not _NAMES_ITS_ENCODING.match(data):
        return decode(data).encode()
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
