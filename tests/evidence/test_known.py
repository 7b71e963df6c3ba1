"""The true triggers of real libraries' bugs. These skip where the corpora are absent."""

import re
import shutil

import pytest

from tests.projects import SHARED

FIRST_AND_BARE = "it is the first child, and it has no attributes"


@pytest.mark.parametrize(
    ("name", "cause", "text", "affected", "of"),
    [
        ("mx-1", "drop:clef/clef-octave-change", "its value is 0", 70, 70),
        ("mx-1", "value:defaults/music-font@font-family", "its @font-family holds a comma", 85, 85),
        ("mx-1", "drop:measure/direction", "it has direction-type/rehearsal", 60, 60),
        ("mx-1", "add:note/notations", "it has tie", 14667, 14667),
        ("mx-1", "drop:note/lyric", "always", 13647, 13647),
        (
            "mx-5",
            "add:attributes/clef@number",
            "its ancestor attributes comes after note",
            255,
            255,
        ),
        ("mx-5", "add:measure/attributes", FIRST_AND_BARE, 355, 355),
        ("mx-5", "drop:note/staff", "every staff in its part is 1", 3369, 3656),
    ],
)
def test_the_true_trigger_comes_first(corpus, name, cause, text, affected, of):
    trigger = corpus(name).json("explain", cause)["triggers"][0]
    assert (trigger["text"], trigger["affected"], trigger["of"]) == (text, affected, of)


@pytest.mark.parametrize(
    ("name", "cause", "line"),
    [
        ("fonttools-glif", "reorder:/glyph", "its unicode comes before advance: 158 of 158,"),
        ("gpxpy", "drop:trk/desc", "it is empty: 2 of 2,"),
    ],
)
def test_unharmed_files_show_a_librarys_true_trigger(project, name, cause, line):
    archive = SHARED / "corpora" / "libraries.tar.xz"
    if not archive.exists():
        pytest.skip("the real corpora are not beside this checkout")
    shutil.unpack_archive(archive, project.folder)
    project.run("classify", f"libraries/{name}/dump")
    assert f"when:\n    {line}" in project.run("explain", cause).out


@pytest.mark.parametrize("cause", ["drop:note/chord", "value:note/duration"])
def test_no_coordinate_or_instrument_is_blamed(corpus, cause):
    told = corpus("mx-5").json("explain", cause)
    assert (told["finding"], told["triggers"], told["guess"]) == ("inseparable", [], None)


@pytest.mark.parametrize(
    "cause", ["add:attributes/clef@number", "drop:note/staff", "drop:measure/direction"]
)
def test_the_known_counts_are_exact(corpus, cause):
    assert corpus("mx-5").json("explain", cause)["exact"]


def test_a_split_cause_has_a_trigger_for_each_of_its_bugs(corpus):
    triggers = corpus("mx-5").json("explain", "drop:measure/direction")["triggers"]
    assert len(triggers) >= 8
    assert all(re.fullmatch(r"it has direction-type/[\w/-]+", each["text"]) for each in triggers)


def test_known_folders_and_index_errors(corpus):
    told = corpus("mx-1").json("explain", "drop:part-list/part-group")
    assert told["folders"] == {"synthetic": 373}
    audit = corpus("mx-1").json("audit")
    assert {"feature": "lyric", "listed": "full", "kept": 0, "lost": 13647} in audit["overstated"]
    assert [each["lost"] for each in audit["understated"] if each["feature"] == "fingering"] == [0]
