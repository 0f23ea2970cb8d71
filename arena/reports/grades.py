"""What `grades.csv` says of each entrant, beyond its row of the leaderboard."""

from collections.abc import Mapping
from typing import Any

from arena.config.course.handins import Owners
from arena.config.points import Points
from arena.tournament.results.standings import Standings


def win_shares(standings: Standings) -> dict[str, float]:
    """Of the entrants that get a score. One that was excluded by its own mistake won nothing."""
    ranked = {name: round(share, 4) for name, share in standings.win_shares.items()}
    own = {name: share for name, share in ranked.items() if name not in standings.plan.references}
    return own | {one.name: 0.0 for one in standings.plan.excluded if not one.excused}


def more_columns(
    standings: Standings, owners: Mapping[str, Owners], points: Points | None
) -> dict[str, dict[str, Any]]:
    """What `grades.csv` gains, by column and then by entrant."""
    columns: dict[str, dict[str, Any]] = {}
    if owners:
        columns["student"] = {name: " & ".join(one.name for one in own.students) for name, own in owners.items()}
        columns["student_id"] = {name: " & ".join(one.id for one in own.students) for name, own in owners.items()}
        columns["late"] = {name: "yes" for name, own in owners.items() if own.late}
    if points:
        columns["points"] = {name: plain(points.of(share)) for name, share in win_shares(standings).items()}
    return columns


def plain(points: float) -> float:
    return int(points) if points == int(points) else points
