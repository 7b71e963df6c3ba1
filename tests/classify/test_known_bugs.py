"""The bugs of real dumps, and planted ones. These skip where the corpora are absent."""

import shutil

import pytest

from tests.projects import REPORT, SHARED
from tests.test_corpora import tool

LIBRARIES = ["obspy-stationxml", "libsbml", "fastkml", "gpxpy", "translate-xliff", "pymarc"]


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    archive = SHARED / "corpora" / "libraries.tar.xz"
    if not archive.exists():
        pytest.skip("the real corpora are not beside this checkout")
    root = tmp_path_factory.mktemp("libraries")
    shutil.unpack_archive(archive, root)
    return root / "libraries"


@pytest.mark.parametrize("name", [*LIBRARIES, "openpyxl"])
def test_the_known_bugs_of_libraries(libraries, project, name):
    assert len(project.run("classify", libraries / name / "dump").out.splitlines()) <= 60
    tool("check_bugs.py", REPORT, name, cwd=project.folder)
    before = [bug for bug in project.report()["bugs"] if bug["harm"] != "form"]
    project.run("accept", "--form")
    assert project.run("classify").parsed[0] == 0
    assert [(bug["name"], bug["count"]) for bug in project.report()["bugs"]] == [
        (bug["name"], bug["count"]) for bug in before
    ]


def test_the_known_bugs_of_mx(corpus):
    project = corpus("mx-5")
    tool("check_bugs.py", REPORT, "mx-5", cwd=project.folder)
    assert len(project.run("summary").out.splitlines()) <= 60
    fixes = [fix for step in project.json("plan")["steps"] for fix in step["about"]]
    assert max(fix["places"] for fix in fixes) >= 266
    assert "drop:measure/direction" not in [fix["name"] for fix in fixes]


@pytest.mark.parametrize("seed", ["0", "1", "2"])
@pytest.mark.parametrize("name", ["music21", "obspy-stationxml"])
def test_planted_bugs(corpus, libraries, project, name, seed):
    source = corpus(name).folder if name == "music21" else libraries / name
    tool("plant_bugs.py", "make", source / "dump", "planted", "--seed", seed, cwd=project.folder)
    project.run("classify", "planted/dump")
    tool("plant_bugs.py", "score", "planted", REPORT, cwd=project.folder)
