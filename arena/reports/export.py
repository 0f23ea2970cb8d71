"""A match log as JSON: whole, or as an excerpt for one round or one seat."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from arena.referee.log import Log
from arena.referee.replay import replay

_compact = json.JSONEncoder(separators=(",", ":")).encode


def as_json(log: Log, only_round: int | None = None, viewer: int | None = None, more: Mapping[str, object] = {}) -> str:
    return "".join(json_pieces(log, only_round, viewer, more))


def json_pieces(
    log: Log, only_round: int | None = None, viewer: int | None = None, more: Mapping[str, object] = {}
) -> Iterator[str]:
    """The text, a round at a time. `more` holds extra keys, which readers of a log ignore."""
    document = msgspec.to_builtins(replace(log, rounds=[])) | msgspec.to_builtins(more)
    del document["rounds"]
    shown: Iterable[Any] = log.rounds if only_round is None else [log.rounds[only_round]]
    if viewer is not None:
        _keep_to_seat(document, viewer)
        shown = ({"events": state.seen(viewer), "payoffs": state.payoffs} for state in replay(log, None, only_round))
    shown = map(msgspec.to_builtins, shown)
    if only_round is not None:
        shown = [{"round": only_round} | played for played in shown]
        document["faults"] = [fault for fault in document["faults"] if fault["round"] == only_round]
    if (only_round, viewer) != (None, None):
        document = {"excerpt": True} | document

    # One round to a line, so that a log can be read, searched and compared with line tools.
    head = "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in document.items())
    yield f'{{\n{head}  "rounds": [\n'
    for number, played in enumerate(shown):
        yield (",\n    " if number else "    ") + _compact(played)
    yield "\n  ]\n}\n"


def _keep_to_seat(document: dict[str, Any], seat: int) -> None:
    """Remove what one seat could not know."""
    document["seat"] = seat
    for key in document.keys() & {"faults", "forfeits", "restarts"}:
        document[key] = [entry for entry in document[key] if entry["seat"] == seat]
    if own := document.get("own_terms"):
        document["own_terms"] = [value if number == seat else {} for number, value in enumerate(own)]
    for key in ("output", "seeds"):
        document[key] = [value if number == seat else "" for number, value in enumerate(document[key])]
