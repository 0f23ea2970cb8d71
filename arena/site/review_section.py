"""A review as a part of a page."""

from pathlib import Path
from typing import Any

from arena.coach.document import Example, Review, StartingHand
from arena.reports import review as view
from arena.site.rendering import assets, render
from arena.text import shell_words


def context(review: Review) -> dict[str, Any]:
    """What the macro in `review.html` takes. Its page needs `review.css`."""
    return {
        "findings": review.findings,
        "faults": view.faults_first(review),
        "fault_examples": review.fault_examples,
        "basis": " ".join(view.basis(review)),
        "nothing": view.nothing_found(review),
        "tables": list(view.tables(review)),
        "hands": [list(map(_cell, row)) for row in review.starting_hands],
        "place": place_of,
    }


def place_of(example: Example) -> str:
    """In the address of a replay: the moment before the decision, or else the end of the round."""
    return f"#round={example.round}&turn={'end' if example.turn is None else example.turn}"


def _cell(cell: StartingHand) -> dict[str, Any]:
    """Each colour ends where the next begins."""
    times, total = cell.actions, sum(cell.actions.values())
    ends = {"raises": times["raise"], "stays": total - times["fold"], "folds": total}
    deeds = ", ".join(f"{action} {count:,}" for action, count in times.items() if count) or "no turn"
    shares = {name: f"{end / max(1, total):.0%}" for name, end in ends.items()}
    return {"hand": cell.hand, "title": f"{cell.hand}: {deeds}", "examples": cell.examples, **shares}


def for_a_notebook(review: Review, folder: Path) -> str:
    style = assets()["assets/review.css"].decode()
    return render(
        "review_in_a_notebook.html",
        "",
        review=context(review),
        bot=review.bot,
        folder=shell_words([folder]),
        style=style,
    ).decode()
