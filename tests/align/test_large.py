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


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ('<a k="{k}" j="1" z="2">t</a>', '<b k="{k}" j="1">t</b>', ["drop:r/a@z", "rename:r/a"]),
        ("<a>text {n}</a>", "<w><a>text {n}</a></w>", ["wrap:r/w"]),
        ("<e><p><x>{n}</x></p></e>", "<e><p/><x>{n}</x></e>", ["move:p/x"]),
        (
            '<a n="{n}.26"><v>{n}.74</v></a>',
            '<a n="{n}.3"><v>{n}.7</v></a>',
            ["value:a/v", "value:r/a@n"],
        ),
    ],
)
def test_one_bug_in_every_record(old, new, wanted):
    documents = (
        "<r>" + "".join(record.format(n=n, k=n % 3) for n in range(1500)) + "</r>"
        for record in (old, new)
    )
    assert counts(*documents) == dict.fromkeys(wanted, 1500)


def test_numbers_that_are_all_off_by_one_are_no_shuffle():
    kinds = random.Random(1).choices("abcdefghijklmnop", k=5000)
    documents = (
        "<r>" + "".join(f'<p n="{n}" k="{k}"/>' for n, k in enumerate(kinds, start)) + "</r>"
        for start in (0, 1)
    )
    assert counts(*documents) == {"value:r/p@n": 5000}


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


def test_words_unwrapped_in_a_long_text_are_told_from_those_dropped():
    expected = "".join(f"and <w>word{n}</w>, <note>aside {n}</note>" for n in range(3000))
    actual = "".join(f"and word{n}, " for n in range(3000))
    found = counts(f"<p>{expected}</p>", f"<p>{actual}</p>")
    assert found == {"drop:p/note": 3000, "unwrap:p/w": 3000}


def test_a_fresh_prefix_for_every_element():
    expected = "".join(f'<n{n}:a xmlns:n{n}="u" t="n{n}:x"><b/></n{n}:a>' for n in range(300))
    respelled = '<q:a xmlns:q="u" t="q:x"><b/></q:a>' * 300
    undeclared = "".join(f'<q:a xmlns:q="u" t="n{n}:x"><b/></q:a>' for n in range(300))
    assert counts(f"<r>{expected}</r>", f"<r>{respelled}</r>") == {}
    assert counts(f"<r>{expected}</r>", f"<r>{undeclared}</r>") == {"value:r/n0:a@t": 300}
