import json
import xml.etree.ElementTree as ET

import pytest

from pipeline.causes import group_of
from tests.projects import ROOT

FOLDER = "roundtrip-fixtures"
CAT = "--command", "cat"


def fixture(project, name, document, **notes):
    project.write(f"{FOLDER}/{name}.xml", document)
    if notes:
        project.write(f"{FOLDER}/{name}.json", json.dumps(notes))


def test_a_mended_bug_is_pinned_and_then_guarded(sample):
    sample.run("fixtures")
    toy = (sample.folder / "toy.py").read_text()
    sample.run("suite", "--expect-known")
    sample.write("toy.py", toy.replace("    skip_a_capo_of_zero,\n", ""))
    suite = sample.json("suite", status=1)
    assert [group["group"] for group in suite["groups"] if group["passed"]] == [
        "supported-drop#10302943766160590689"
    ]

    (notes,) = (sample.folder / FOLDER).glob("drop-part-capo*.json")
    before = notes.read_text().replace("  ", "\t")
    notes.write_text(before)
    sample.run("suite", "--expect-known", "--pin")
    assert notes.read_text() == before.replace('"open"', '"fixed"')
    sample.write("toy.py", toy)
    assert "(was fixed)" in sample.run("suite", "--expect-known", status=1).out


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("cat", None),
        ("sed s/<z.>//", None),
        ("sed s/k=.1.//", "still shows drop:a/b@k"),
        ("false", "hidden by crash:PIPELINE_ERROR:exit status #"),
        ("echo <r/>", "hidden by drop:r/a"),
        ("echo <r><a/></r>", "hidden by drop:a/b"),
        ("echo <r", "hidden by input:malformed"),
    ],
)
def test_a_hidden_cause_is_not_gone(project, command, reason):
    fixture(project, "f", '<r><a><b k="1"/></a><z/></r>', cause="drop:a/b@k")
    suite = project.json("suite", "--command", command, status=int(bool(reason)))
    assert suite["fixtures"][0]["reason"] == reason


def test_selecting_groups(project):
    crash = "crash:LOADFAIL:a, b"
    for name, cause, domain in (
        ("a", "reorder:/r", "reorder"),
        ("b", "drop:r/b", "enum-bug"),
        ("c", crash, "pipeline-error"),
    ):
        fixture(project, name, "<r/>", cause=cause, regression_group=f"{domain}#{ord(name)}")
    fixture(project, "d", "<r/>", cause="drop:r/d", regression_group="from-the-future#1")
    fixture(project, "e", "<r/>")

    def selected(groups):
        return "".join(
            each["id"] for each in project.json("suite", *CAT, "--groups", groups)["fixtures"]
        )

    assert "2 fixtures with no known regression_group" in project.run("suite", *CAT).err
    assert (
        selected("enum-bug#98")
        == selected("unlisted-drop#98")
        == selected(group_of("reorder", "drop:r/b"))
        == "b"
    )
    assert selected(f"reorder, {crash},drop:r/b") == "abc"
    assert selected("unknown") == "de"
    assert "Did you mean reorder" in project.refused("suite", *CAT, "--groups", "unknown,reordr")
    assert "empty" in project.refused("suite", *CAT, "--groups", ",")


def test_broken_fixtures_fail_by_name_and_the_others_run(project):
    fixture(project, "<good>&\x01", "<r/>")
    fixture(project, "bad-xml", "<r", cause="drop:r/a")
    fixture(project, "bad-cause", "<r/>", cause="dorp:r/a")
    fixture(project, "future", "<r/>", format=2)
    project.write(f"{FOLDER}/alone.json", "{}")
    suite = project.json("suite", *CAT, "--expect-known", "--junit", "out.xml", status=1)
    assert [each["id"] for each in suite["fixtures"] if not each["passed"]] == [
        "alone",
        "bad-cause",
        "bad-xml",
        "future",
    ]
    junit = ET.parse(project.folder / "out.xml").getroot()
    assert (junit.get("tests"), junit.get("failures"), len(junit)) == (
        "5",
        "4",
        len(suite["groups"]),
    )
    assert junit.find("*/testcase").get("name") == "<good>&\\x01"


def test_every_released_format_loads(project):
    formats = ROOT / "tests" / "formats"
    suite = project.json("suite", *CAT, "--dir", formats / "fixtures")
    assert [group["group"] for group in suite["groups"]] == ["supported-drop#10302943766160590689"]
    for report in formats.glob("report-*.json"):
        assert project.json("plan", "--report", report)["steps"][0]["causes"] == ["drop:part/capo"]
        assert project.run("compare", report, report).out == "No change.\n"
        project.run("report", "--report", report)
