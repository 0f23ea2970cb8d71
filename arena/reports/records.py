"""Rounds that were recorded elsewhere, as commentary or as JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec

from arena.games.core.base import AnyGame
from arena.games.core.notation import Record
from arena.referee.log import FORMAT
from arena.reports.commentary import Commentator, seating
from arena.text import one_line


def narrate_record(game: AnyGame, record_id: str, record: Record, viewer: int | None) -> list[str]:
    commentator = Commentator(game, record.names, viewer)
    record.play(commentator.watch)
    story = "\n".join(commentator.round_lines(record.complete))
    for card in record.unknown:
        story = story.replace(card.symbol, "??")
    heading = [f"{one_line(record_id)}: {game.title}", seating(record.names), record.remark]
    return [*filter(None, heading), *story.split("\n")]


def records_document(
    game: AnyGame, source: str, records: Sequence[tuple[str, Record]], viewer: int | None
) -> dict[str, Any]:
    """In the shape of a log's excerpt. The players can change, so each round names its own."""
    totals: Counter[str] = Counter()
    rounds = []
    for record_id, record in records:
        state = record.play()
        events = _masked(msgspec.to_builtins(state.seen(viewer)), {str(card) for card in record.unknown})
        payoffs = state.payoffs if record.complete else None
        rounds.append({"id": record_id, "bots": record.names, "events": events, "payoffs": payoffs})
        for seat, name in enumerate(record.names):
            totals[name] += payoffs[seat] if payoffs else 0
    return {
        "excerpt": True,
        "format": FORMAT,
        "id": source,
        "game": game.name,
        "options": msgspec.to_builtins(records[0][1].options),
        "bots": list(totals),
        "payoffs": list(totals.values()),
        "faults": [],
        "output": [""] * len(totals),
        "rounds": rounds,
    }


def _masked(value: Any, unknown: set[str]) -> Any:
    if isinstance(value, list | tuple):
        return [_masked(item, unknown) for item in value]
    return "??" if value in unknown else value
