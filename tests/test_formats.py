"""What users have stored opens whole. The files of format 1 were written by release 0.1.0."""

import json
import shutil

import jsonschema
import pytest

from pipeline.inputs.reports import read_report
from tests.projects import DUMP, REPORT, ROOT

FORMATS = ROOT / "tests" / "formats"
OLD = FORMATS / "report-1-with-rules.json"
PAIRS = {  # from which it was made
    "lost": ("<r><a>one</a><b>two</b></r>", "<r><b>two</b></r>"),
    "swapped": ("<r><i>one</i><i>two</i></r>", "<r><i>two</i><i>one</i></r>"),
    "renamed": ("<r><old>some text</old></r>", "<r><new>some text</new></r>"),
    "trimmed": ("<r><t> text</t></r>", "<r><t>text</t></r>"),
    "lenient": ("<r><!--c--><?p q?><n>1.50</n></r>", "<r><n>1.5</n></r>"),
    "stamped": ("<r/>", "<r by='us'/>"),
    "broken": ("<r/>", "<r>"),
    "crashed": ("<r/>", None),
}


@pytest.fixture
def today(project):
    """The same pairs under the same rules, classified by this release."""
    for name, pair in PAIRS.items():
        project.pair(f"{name}.xml", *pair)
    project.write("data/rules.toml", (FORMATS / "rules-1.toml").read_bytes())
    project.run("classify")
    return project


@pytest.mark.parametrize("path", sorted(FORMATS.glob("report-*.json")), ids=lambda path: path.name)
def test_a_stored_report_opens_in_every_command(project, path):
    stored = json.loads(path.read_bytes())
    total = next(each for each in stored["causes"] if each["id"].startswith("drop:"))
    named = ["--report", path]
    assert f"Classified {len(stored['files'])} files" in project.run("summary", *named).out
    assert project.json("plan", *named)["steps"]
    assert project.json("whatif", total["group"], *named)["causes"] == [total["id"]]
    assert project.json("explain", total["id"], *named)["count"] == total["count"]
    for row in stored["files"]:
        causes = project.json("explain", row["file"], *named)["causes"]
        assert [each["group"] for each in causes] == [each["group"] for each in row["causes"]]
    assert project.run("compare", path, path).out.startswith("No change.")
    project.run("report", "--against", path, *named)
    for command in ("audit", "fixtures"):
        assert "its dump, /project/" in project.refused(command, *named)


def test_a_report_of_format_1_works_with_the_dump_that_it_was_made_from(today):
    made = {"dump_dir": str(today.folder / DUMP), "generated": "2999-01-01T00:00:00+00:00"}
    today.write("old.json", json.dumps(today.report(OLD) | made))
    named = ["--report", "old.json"]
    assert today.json("explain", "drop:r/a", *named)["sites_hit"] == 1
    assert today.json("audit", *named)["unlisted"]
    assert today.json("fixtures", "--groups", "drop:r/a", *named)["fixtures"][0]["path"]
    today.write("old.json", json.dumps(today.report(OLD) | made | {"generated": "2001-01-01"}))
    assert today.json("explain", "drop:r/a", *named)["finding"] == "unmeasured"


def test_each_cause_of_format_1_is_its_own_bug():
    report = read_report(OLD)
    assert {bug["name"]: bug["causes"] for bug in report["bugs"]} == {
        total["id"]: [total["id"]] for total in report["causes"]
    }


def test_the_old_rules_keep_their_leniency(today):
    rows = today.rows()
    assert rows["lenient.xml"]["status"] == rows["stamped.xml"]["status"] == "PASS"
    accepted = [cause["id"] for cause in rows["lenient.xml"]["accepted"]]
    assert accepted == ["drop:r/#comment", "drop:r/?p", "respell:r/n"]


def test_a_group_id_keeps_its_hash(today):
    (old,) = [row for row in today.report(OLD)["files"] if row["file"] == "lost.xml"]
    assert today.rows()["lost.xml"]["causes"][0]["group"] == old["causes"][0]["group"]


def test_formats_are_compared_by_pass_and_fail(today):
    assert today.causes()["renamed.xml"] == ["rename:r/old"]
    assert "No change.\nThe reports have formats 1 and 2" in today.run("compare", OLD).out
    shutil.copy(
        today.folder / DUMP / "lost.xml.expected.xml", today.folder / DUMP / "lost.xml.actual.xml"
    )
    today.pair("lenient.xml", PAIRS["lenient"][0], "<r/>")
    comparison = today.json("compare", OLD, status=1)
    assert (comparison["fixed"], comparison["regressed"]) == (["lost.xml"], ["lenient.xml"])


@pytest.mark.parametrize("source", [OLD, REPORT])
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"F"', '"Z"', "unknown category 'Z'"),
        ('"drop:r/a"', '"lose:r/a"', "lose"),
        ('"count"', '"times"', "count"),
        ('"passed_files"', '"passed_files": 7, "x"', "passed_files"),
    ],
)
def test_a_report_that_was_edited_wrongly_is_refused(today, source, old, new, said):
    today.write("edited.json", (today.folder / source).read_text().replace(old, new))
    message = today.refused("summary", "--report", "edited.json")
    assert "edited.json: this is not a whole report" in message
    assert said in message


def test_a_report_as_windows_saves_it(today):
    text = (today.folder / REPORT).read_text().replace("\n", "\r\n")
    today.write("saved.json", text.encode("utf-16"))
    assert today.run("compare", "saved.json").out == "No change.\n"


def test_real_output_fits_the_schemas(sample):
    sample.run("fixtures")
    sample.pair("malformed", "<r/>", "<")
    sample.run("classify")
    outputs = {
        "report": [sample.folder / REPORT, FORMATS / "report-2.json"],
        "fixture": list(sample.folder.glob("roundtrip-fixtures/*.json")),
    }
    for name, paths in outputs.items():
        schema = json.loads((ROOT / "pipeline" / "schemas" / f"{name}.schema.json").read_bytes())
        assert paths
        for path in paths:
            output = json.loads(path.read_bytes())
            jsonschema.validate(output, schema)
            assert output.keys() <= schema["properties"].keys()
