"""A tournament's config file."""

import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from msgspec import Meta, Struct
from msgspec.structs import asdict, fields, replace

from arena.botfiles.archives import ARCHIVES, suffix_of
from arena.config.game_files import choose_game
from arena.config.typed_values import read_params, read_struct, read_value
from arena.course.collections import Course, NamedPath
from arena.course.points import Points
from arena.errors import InputError
from arena.files import read_text
from arena.games import BUILT_IN, AnyGame
from arena.games.core.catalog import built_in
from arena.games.core.schema import union
from arena.games.core.teams import teams_of
from arena.limits import MAX_SECONDS, NO_LIMIT, Isolation, Limits
from arena.referee.log import MAX_ROUNDS
from arena.referee.pace import ordinary_turns
from arena.referee.seeds import new_secret
from arena.terms import OwnTerms, Score, Terms
from arena.text import span
from arena.yaml_tree import Node, Pairs, parse

MAX_BYTES = 2**20
MAX_SETS = 1_000_000
DEFAULT_ROUNDS = 100
SETTLING_SETS = 1_000

RankBy = Literal["rating", "payoff", "runoff"]
Settle = int | Literal["all"]

_Count = Annotated[int, Meta(ge=1, le=MAX_SETS)]
_T = TypeVar("_T")
_Derived = Annotated[_T, "not a key"]


class BotsEntry(NamedTuple):
    """One item under `bots` or `against`."""

    where: str
    folder: Path  # `path` is relative to this
    path: str
    one_bot: bool  # whether it was written as `{path: ...}`
    name: str | None
    own: OwnTerms = OwnTerms()

    @property
    def collection(self) -> NamedPath | None:
        """If it is a folder or an archive that may hold many bots."""
        path = locate(self.folder, self.path)
        may_hold_many = path.is_dir() or (path.is_file() and suffix_of(path.name) in ARCHIVES)
        return NamedPath(path, self.where) if may_hold_many and not self.one_bot else None


def _settle(node: Node) -> Settle:
    if isinstance(node.value, str) and node.value.strip().lower() == "all":
        return "all"
    try:
        return int(read_value(node, "settle", _Count))
    except InputError:
        node.fail(f"settle must be a number of top places, such as 3, or `all`, not {node.shown()}")


def _seed(node: Node) -> str:
    return plain_seed(read_value(node, "seed", str))


def _title(node: Node) -> str:
    return " ".join(read_value(node, "title", Annotated[str, Meta(max_length=200)]).split())


def _player_class(node: Node) -> str:
    name: str = read_value(node, "player_class", str).strip()
    if not name.isidentifier():
        node.fail(f"player_class must be the name of a class, such as MyBot, not {node.shown()}")
    return name


def _deadline(node: Node) -> datetime:
    """A time with no zone is in this machine's."""
    text, moment = read_value(node, "deadline", str).strip(), None
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromisoformat(text)
        moment = moment if moment.tzinfo else moment.astimezone()
    if not (moment and moment.tzinfo and re.search("[:T]", text)):  # a day alone could mean its start or its end
        node.fail(f"deadline must be a date with a time, such as 2027-01-31T23:59:00-05:00, not {node.shown()}")
    return moment


def _points(node: Node) -> Points:
    example = "such as {0.3: 0, 0.6: 10}"
    if not isinstance(node.value, Pairs) or len(node.value.pairs) < 2:
        node.fail(f"points must have two or more pairs of a win_share and its points, {example}, not {node.shown()}")
    pairs: dict[float, float] = {}
    for key, value in node.value.pairs:
        if value.value is None:
            key.fail(
                f"{key.shown()} has no points; write decimals with a point and a space after each colon, {example}"
            )
        share = read_value(key, "a win_share under points", Annotated[float, Meta(ge=0, le=1)])
        if share in pairs:
            key.fail(f"the win_share {share:g} is given twice; keep one")
        pairs[share] = read_value(value, "points", Annotated[float, Meta(ge=0, le=1_000_000)])
    for (left, low), (right, high) in pairwise(sorted(pairs.items())):
        if high < low:
            node.fail(f"points gives {right:g} fewer points than {left:g}, so a better bot would get a lower grade")
    return Points(sorted(pairs.items()))


class _TermsKeys(Struct, frozen=True, kw_only=True):
    """The keys that make the terms. A `Node` is read later, as the game decides what it may hold."""

    game: Node
    options: Node = Node("options", None)
    seats: Node | None = None
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = DEFAULT_ROUNDS
    limits: Node = Node("limits", None)
    isolation: Isolation | None = None
    preload: tuple[str, ...] = ()
    score: Score = "adjusted"


class BotSources(Struct, frozen=True, kw_only=True):
    """The part of a config that says where the bots are, and what is added to each."""

    path: _Derived[Path]
    game_path: _Derived[Path | None] = None
    places: _Derived[dict[str, str]]  # the file and line of each key and limit that was given
    bots: list[BotsEntry]
    against: list[BotsEntry] = []  # the reference bots of a gauntlet
    out: Path
    adapter: Path | None = None
    player_class: Annotated[str, _player_class] = ""
    roster: Path | None = None
    deadline: Annotated[datetime, _deadline] | None = None  # always with a time zone

    @property
    def course(self) -> Course:
        roster = NamedPath(self.roster, self.places["roster"]) if self.roster else None
        return Course(roster, [found for entry in self.bots if (found := entry.collection)], self.deadline)


class Config(BotSources, frozen=True, kw_only=True):
    """Each field that is not `_Derived` is a key of the file. A key with rules of its own names its reader."""

    terms: _Derived[Terms]
    has_strangers: _Derived[bool] = False  # the command knows that the bots are other people's
    sets: _Count
    seed: Annotated[str, _seed] | None = None
    rank_by: RankBy = "rating"
    tables: _Count | None = None
    settle: Annotated[Settle, _settle] | None = None
    batch: bool | None = False  # None leaves it to the bots, which a config file cannot do
    same_deals: bool = False
    title: Annotated[str, _title] = ""
    private: bool = False
    points: Annotated[Points, _points] | None = None

    @property
    def closed(self) -> bool:
        return self.deadline is not None and datetime.now(UTC) >= self.deadline

    @property
    def says_private(self) -> bool | None:
        """None if it has no such line."""
        return self.private if "private" in self.places else None

    def with_seed(self, seed: str | None) -> "Config":
        return self if seed is None else replace(self, seed=plain_seed(seed), places=self.places | {"seed": "--seed"})


def _key_types(kind: type[Struct]) -> dict[str, Any]:
    """By key. None only stands for a key that is left out, so it is no part of the type."""
    found = {}
    for field in fields(kind):
        if "not a key" not in getattr(field.type, "__metadata__", ()):
            choices = get_args(field.type)
            is_optional = NoneType in choices
            found[field.name] = union([one for one in choices if one is not NoneType]) if is_optional else field.type
    return found


_TERMS_TYPES, _CONFIG_TYPES = _key_types(_TermsKeys), _key_types(Config)
KEYS = (*_TERMS_TYPES, *_CONFIG_TYPES)


def read_config(path: Path, trusted: bool = True) -> Config:
    """A config that is only the way to some results is not `trusted` to choose a game's file."""
    return config_from(parse(read_text(path, MAX_BYTES, "a config"), str(path)), path, trusted)


def privacy_and_out(path: Path) -> tuple[bool | None, Path]:
    """A config's `says_private` and `out`. No game's file is run."""
    given = parse(read_text(path, MAX_BYTES, "a config"), str(path)).fields("a config", KEYS)
    values = _values(given, {key: _CONFIG_TYPES[key] for key in ("private", "out")}, path.parent)
    return values.get("private"), values.get("out", _usual_out(path))


def _homes() -> dict[str, str]:
    """Where keys belong that may be put at the top by mistake."""
    homes = {name: "options" for game in map(built_in, BUILT_IN) for name in game.options_type.__struct_fields__}
    return (
        homes
        | dict.fromkeys(Limits.__struct_fields__, "limits")
        | dict.fromkeys(("params", "env"), "bots: [{path: ...}]")
    )


def config_from(root: Node, path: Path, trusted: bool = True) -> Config:
    try:
        given = root.fields("a config", KEYS)
    except InputError:  # the best advice is worth importing every game only now
        given = root.fields("a config", KEYS, homes=_homes())
    for key, example in (("game", "gofish"), ("bots", "[../bots/gofish]")):
        if key not in given:
            raise InputError(f"{path}: '{key}' is missing; add a line such as `{key}: {example}`")

    keys = _TermsKeys(**_values(given, _TERMS_TYPES, path.parent))
    terms = _terms(keys, path.parent, trusted)
    values, limits = _values(given, _CONFIG_TYPES, path.parent), _written_limits(keys.limits)
    for key in ("bots", "against"):
        values[key] = [_bots_entry(item, key, path.parent, terms, limits) for item in values.get(key, ())]
    values.setdefault("sets", SETTLING_SETS if "settle" in values else 1 if terms.rated_unit == "round" else 10)
    values.setdefault("out", _usual_out(path))
    given_limits = keys.limits.fields("limits", Limits.__struct_fields__)
    config = Config(
        path=path,
        terms=terms,
        game_path=locate(path.parent, _path(keys.game, "game")) if terms.game_file else None,
        places={key: node.where for key, node in (given | given_limits).items()},
        **values,
    )
    _require_agreement(config, given)
    return config


def plain_config(terms: Terms, bots: list[BotsEntry], sets: int, out: Path) -> Config:
    places = dict.fromkeys(KEYS, "the command")
    return Config(path=out, terms=terms, places=places, bots=bots, sets=sets, out=out, batch=None)


def plain_seed(seed: str) -> str:
    """Normalise a numeric seed, so that `2026` and `2026.0` give the same deals."""
    number = re.fullmatch(r"\+?(\d[\d_]{0,99})(\.0*)?", seed.strip(), re.ASCII)
    return str(int(number[1].replace("_", ""))) if number else seed.encode(errors="replace").decode()


def seed_or_new(seed: object) -> str:
    return new_secret().hex() if seed is None else plain_seed(str(seed))


def locate(folder: Path, written: str) -> Path:
    """Find a path that a config gives. `..` parts are removed if the path still leads to the same place."""
    path = folder / os.path.expanduser(written)
    short = os.path.normpath(path)
    return Path(short) if os.path.realpath(short) == os.path.realpath(path) else path


def limits_for(terms: Terms, written: Mapping[str, Any]) -> Limits:
    """The limits that were `written`, and defaults that do not undo them."""
    usual = Limits.default(terms.rounds, terms.rated_unit == "round")
    if "faults" in written:
        usual = replace(usual, crashes=NO_LIMIT)
    if (move := written.get("move_seconds", 0)) > usual.move_seconds:
        enough = min(math.ceil(move * terms.rounds * ordinary_turns(terms)), MAX_SECONDS)
        usual = replace(usual, match_seconds=max(usual.match_seconds, float(enough)))
    return replace(usual, **written)


def _values(given: dict[str, Node], types: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The values of those of these keys that were given."""
    return {key: _value(given[key], key, kind, folder) for key, kind in types.items() if key in given}


def _value(node: Node, key: str, kind: Any, folder: Path) -> Any:
    if kind is Node:
        return node
    if kind is Path:
        return locate(folder, _path(node, key))
    if kind == list[BotsEntry]:  # an entry's own limits need the terms
        return node.items()
    if get_origin(kind) is Annotated and callable(reader := kind.__metadata__[0]):
        return reader(node)
    return read_value(node, key, kind)


def _usual_out(path: Path) -> Path:
    return locate(path.parent, f"leaderboards/{path.stem}")


def _terms(keys: _TermsKeys, folder: Path, trusted: bool) -> Terms:
    name = _path(keys.game, "game")
    try:
        game = choose_game(name, folder, trusted)
    except InputError as error:
        keys.game.fail(str(error))
    options = read_struct(keys.options, "options", game.options_type)
    terms = Terms.of(game, options, _seats(keys.seats, game) if keys.seats else game.seats[0], keys.rounds)
    limits = limits_for(terms, _written_limits(keys.limits))
    return terms.changed(limits=limits, isolation=keys.isolation, preload=keys.preload, score=keys.score)


def _require_agreement(config: Config, given: dict[str, Node]) -> None:
    if "against" in given and config.tables:
        given["tables"].fail(
            "`tables` samples a round robin, but with `against` every entrant plays the same opponents"
        )
    if config.same_deals and not config.against:
        given["same_deals"].fail("`same_deals` is for a gauntlet; list its reference bots under `against`")
    if config.same_deals and config.settle:
        given["same_deals"].fail(
            "`same_deals` gives every entrant the same sets, but `settle` gives some of them more; remove one"
        )


def _between(least: int, most: int) -> Any:
    return Annotated[int, Meta(ge=least, le=most)]


def _seats(node: Node, game: AnyGame) -> int:
    teams = teams_of(game, game.seats[-1])
    seats: int = read_value(node, "seats", int if teams else _between(game.seats[0], game.seats[-1]))
    if seats not in game.seats:
        hint = f"; `seats` counts every partner, and {len(teams)} bots fill them" if teams else ""
        node.fail(f"{game.title} takes {span(game.seats)} seats, not {seats}{hint}")
    return seats


def _path(node: Node, name: str) -> str:
    text: str = read_value(node, name, str)
    if re.search(r"[\x00-\x1f]", text):
        node.fail(f"{name} contains a control character")
    if not text:
        node.fail(f"{name} is empty")
    return text.replace("\\", "/")


def _written_limits(node: Node) -> dict[str, Any]:
    read = read_struct(node, "limits", Limits, asdict(Limits.default(1)))
    return {key: getattr(read, key) for key in node.fields("limits", Limits.__struct_fields__)}


def _bots_entry(node: Node, key: str, folder: Path, terms: Terms, written: dict[str, Any]) -> BotsEntry:
    if not isinstance(node.value, Pairs):
        return BotsEntry(node.where, folder, _path(node, f"an entry under {key}"), False, None)
    homes = dict.fromkeys(Limits.__struct_fields__, "limits")
    given = node.fields(f"an entry under {key}", ("path", "name", *OwnTerms.__struct_fields__), homes=homes)
    if "path" not in given:
        node.fail(f"this entry under {key} needs a `path`")
    name = read_value(given["name"], "name", str) if "name" in given else None
    limits = limits_for(terms, written | _written_limits(given["limits"])) if "limits" in given else terms.limits
    own = _own_terms(given, None if limits == terms.limits else limits)
    return BotsEntry(node.where, folder, _path(given["path"], "path"), True, name or None, own)


def _own_terms(given: dict[str, Node], limits: Limits | None) -> OwnTerms:
    names = given["env"].items() if "env" in given else []
    for name in names:
        if not (isinstance(name.value, str) and re.fullmatch(r"[A-Za-z_]\w{0,200}", name.value, re.ASCII)):
            # The message leaves out what was written, which may be a secret.
            name.fail("env lists only the names of variables, such as [API_KEY]; set their values in your shell")
    return OwnTerms(
        params=read_params(given["params"]) if "params" in given else {},
        limits=limits,
        isolation=read_value(given["isolation"], "isolation", Isolation) if "isolation" in given else None,
        env=tuple(sorted({str(name.value) for name in names})),
    )
