"""A count is exact, or says that it is not."""

import pytest

from pipeline.evidence import inquiry, recount


@pytest.fixture
def sampled(project, monkeypatch):
    """Zeros are lost but for one, and so is one 4. A sample sees neither exception."""
    monkeypatch.setattr(inquiry, "_DESCRIBED", 10)
    monkeypatch.setattr(recount, "_AT_ONCE", 64)
    for file in range(10):
        cells = [f'<c n="{n}">{n * n % 7}</c>' for n in range(700 if file else 14)]
        kept = [
            each
            for n, each in enumerate(cells)
            if (">0<" not in each) != ((file, n) in [(3, 7), (5, 2)])
        ]
        project.pair(str(file), f"<r>{''.join(cells)}</r>", f"<r>{''.join(kept)}</r>")
    return project


def test_a_trigger_found_on_a_sample_is_counted_on_every_site(sampled):
    screen = sampled.run("explain", "drop:r/c").out
    assert "its value is 0: 901 of 902, against 1 of 5412" in screen
    assert "accounts for the other 1." in screen
    assert "estimated" not in screen


def test_with_too_many_sites_the_counts_say_that_they_are_estimates(sampled, monkeypatch):
    monkeypatch.setattr(recount, "_MOST_ELEMENTS", 1000)
    screen = sampled.run("explain", "drop:r/c").out
    assert "its value is 0: about 902 of 902" in screen
    assert "estimated from a sample" in screen


def test_an_original_that_was_edited_after_the_dump_is_no_evidence(project):
    project.write("corpus/lost.xml", "<r><d>0</d></r>")
    project.write("corpus/kept.xml", "<r><d>1</d></r>")
    project.run("dump", "corpus", "--command", "sed 's,<d>0</d>,,'")
    assert project.json("explain", "drop:r/d")["sites"] == 2
    project.write("corpus/kept.xml", "<r><d>0</d></r>")
    told = project.json("explain", "drop:r/d")
    assert told["sites"] == 1
    assert "1 passing file could not be seen" in told["notes"][0]
    assert "run `dump` again" in project.json("audit")["note"]
