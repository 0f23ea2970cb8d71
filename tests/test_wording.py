import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.reports.charts import chart
from arena.results.statistics import Figure
from arena.text import in_units, short_names


@pytest.mark.parametrize(
    ("number", "unit", "text"),
    [
        (1, "books", "1 book"),
        (-1, "chips", "-1 chip"),
        (0, "pairs", "0 pairs"),
        (1200, "chips", "1,200 chips"),
        (1, "pennies", "1 penny"),
        (1, "matches", "1 match"),
        (1, "gold", "1 gold"),
    ],
)
def test_one_of_a_unit_is_singular(number, unit, text):
    assert in_units(number, unit) == text


@given(st.lists(st.text("ab_", max_size=14), max_size=12), st.text("a_", max_size=20), st.integers(12, 24))
def test_different_names_get_different_labels_that_fit(middles, ends, room):
    names = [f"{ends}{middle}{ends}" for middle in middles]
    labels = short_names(names, room)
    assert len(set(labels.values())) == len(set(names))
    assert all(len(label) <= room and (len(name) > room or label == name) for name, label in labels.items())


def test_a_chart_shows_where_long_names_differ():
    rows = [(f"cs101_spring_student_{name}_final_bot", [0.5]) for name in ("alice", "bruno")]
    svg = chart(Figure("Wins", "Rounds won.", "bars", ["bot", "won"], rows), "svg")
    assert b"alice" in svg
    assert b"bruno" in svg
