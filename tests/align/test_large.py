"""Wide and deep documents, where the search is bounded, still get the true account."""

import random

import pytest

import pipeline
from benchmarks import shapes


def counts(expected, actual):
    causes = pipeline.diff(expected.encode(), actual.encode())
    return {cause["id"]: cause["count"] for cause in causes}


@pytest.mark.parametrize("width", [300, 12_000])
def test_many_siblings(monkeypatch, width):
    monkeypatch.setattr(shapes, "SIBLINGS", width)
    cases = shapes.sibling_cases(random.Random(1))
    kept = cases["changed, and a tenth dropped"][1].count("<row")
    assert {name: counts(*pair) for name, pair in cases.items()} == {
        "all slightly changed": {"drop:root/row@x": width},
        "all with another value": {"value:root/n": width},
        "all counted from 1, not 0": {"value:root/n": width},
        "shuffled": {"shuffle:root/row": 1},
        "shuffled and changed": {"drop:root/row@x": width, "shuffle:root/row": 1},
        "changed, and a tenth dropped": {"drop:root/row@x": kept, "drop:root/row": width - kept},
        "identical, and one dropped": {"drop:root/row": 1},
    }


def test_much_at_the_bottom_of_a_deep_document():
    rows = "".join(f'<r i="{n}" x="1"/>' for n in range(2000))
    expected = "<a k='1'><a/>" * 900 + rows + "</a>" * 900
    actual = "<a k='2'>" * 900 + rows.replace(' x="1"', "") + "</a>" * 900
    assert counts(expected, actual) == {
        "drop:a/a": 900,
        "drop:a/r@x": 2000,
        "value:/a@k": 1,
        "value:a/a@k": 899,
    }
