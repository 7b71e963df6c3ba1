"""Known answers on real dumps. These skip where the corpora are absent."""

import subprocess
import sys

import pytest

from tests.projects import REPORT, SHARED


def tool(name, *words, cwd):
    result = subprocess.run(
        [sys.executable, SHARED / "tools" / name, *words], cwd=cwd, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


def turned_green(project):
    return sorted((project.folder / "turned-green.txt").read_text().splitlines())


@pytest.mark.parametrize("name", ["mx-1", "mx-2", "mx-3", "mx-4", "mx-5", "music21"])
def test_the_independent_check_finds_no_failure(corpus, name):
    verdicts = ["--verdicts", "verdicts.tsv"] if name != "music21" else []
    tool("check_report.py", REPORT, "dump", *verdicts, cwd=corpus(name).folder)


@pytest.mark.parametrize("seed", ["1", "2", "3"])
def test_planted_defects(corpus, project, seed):
    tool(
        "plant.py",
        "make",
        corpus("mx-1").folder / "dump",
        "planted",
        "--seed",
        seed,
        cwd=project.folder,
    )
    project.run("classify", next(project.folder.rglob("*.actual.xml")).parent)
    tool("plant.py", "score", "planted", REPORT, cwd=project.folder)


def test_known_rows(corpus):
    rows, causes = corpus("mx-1").rows(), corpus("mx-1").causes()
    assert causes["ksuite/k009b_Slur_Attributes.xml"] == ["reorder:identification/encoding"]
    assert rows["ksuite/k009b_Slur_Attributes.xml"]["primary_category"] == "C"
    accidentals = rows["lysuite/ly01e_Pitches_ParenthesizedAccidentals.xml"]
    assert (accidentals["primary_category"], accidentals["blocking_features"]) == (
        "E",
        ["accidental"],
    )
    assert rows["synthetic/hammer-on.3.0.xml"]["primary_category"] == "D"
    totals = {total["id"]: total["files"] for total in corpus("mx-1").report()["causes"]}
    assert [files for cause, files in totals.items() if cause.startswith("crash:")] == [8, 8]
    assert not {"value:pitch/step", "value:pitch/octave"} & totals.keys()
    linebroken = "lysuite/ly41e_StaffGroups_InstrumentNames_Linebroken.xml"
    assert corpus("mx-4").causes()[linebroken] == ["input:harness-only"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("mx-2", "add:score-part/part-*@print-object"), ("mx-3", "reorder:identification/encoding")],
)
def test_whatif_predicts_the_real_fixes(corpus, name, cause):
    assert corpus(name).json("whatif", cause)["files"] == turned_green(corpus(name))


def test_compare_sees_the_real_fix(corpus):
    before, after = corpus("mx-3"), corpus("mx-4")
    forward = after.json("compare", before.folder / REPORT)
    assert forward["fixed"] == turned_green(before)
    assert len(forward["better"]) > 200
    assert before.json("compare", after.folder / REPORT, status=1)["regressed"] == turned_green(
        before
    )


def test_the_page_is_small(corpus):
    corpus("mx-1").run("report", "--html", "page.html")
    assert (corpus("mx-1").folder / "page.html").stat().st_size < 3_000_000
