"""No slip on the command line costs a file."""

import json
import shutil

import pytest

from pipeline.files import replacing, write
from tests.projects import DUMP, REPORT

WRITERS = {
    "report": ["classify", "--out"],
    "page": ["report", "--html"],
    "junit": ["suite", "--expect-known", "--junit"],
}


def test_only_a_file_of_the_same_kind_is_replaced(sample):
    sample.run("fixtures", "--top", "1")
    for name, words in WRITERS.items():
        sample.run(*words, name)
    others = [
        "data/corpus/basics/cover.xml",
        "data/rules.toml",
        "data/api.features.xml",
        "toy.py",
        *[path.relative_to(sample.folder) for path in sample.folder.glob("roundtrip-fixtures/*")],
    ]
    for own, words in WRITERS.items():
        for name in [*others, *WRITERS.keys() - {own}]:
            before = (sample.folder / name).read_bytes()
            assert f"{name}: this file is not" in sample.refused(*words, name)
            assert (sample.folder / name).read_bytes() == before
        sample.run(*words, own)
        sample.run(*words, sample.write("empty", ""))


@pytest.mark.parametrize("name", ["data/rules.toml", f"{DUMP}/b.actual.xml", DUMP])
def test_a_report_does_not_become_an_input(project, name):
    project.pair("a", "<r/>")
    assert "would replace an input" in project.refused("classify", "--out", name)


def test_a_report_named_with_out_is_written_by_that_line_alone(project):
    project.pair("a", "<r><a/><b/></r>", "<r><a/></r>")
    project.run("classify", "--out", "main.json")
    saved = (project.folder / "main.json").read_bytes()
    project.pair("a", "<r><a/><b/></r>", "<r/>")
    for words in (["plan"], ["summary"], ["classify"], ["classify", "--force"]):
        project.run(*words)
    assert (project.folder / "main.json").read_bytes() == saved
    assert project.json("compare", "main.json", status=1)["worse"] == ["a"]


def test_a_report_is_not_read_and_written_by_one_line(project):
    project.pair("a", "<r/>")
    project.run("classify")
    shutil.copy(project.folder / REPORT, project.folder / "main.json")
    said = project.refused("classify", "--out", "main.json", "compare", "main.json")
    assert "both read and written" in said


def test_a_command_that_needs_no_stage_writes_nothing(project):
    project.write("a.xml", "<r/>")
    project.run("diff", "a.xml", "a.xml")
    assert [path.name for path in project.folder.iterdir()] == ["a.xml"]


def test_a_command_that_only_reads_says_nothing_of_parsing(project):
    project.pair("a", "<r><a/></r>", "<r/>")
    assert project.run("plan").parsed == (1, 0)
    assert "Parsed" not in project.run("plan").err


def test_a_loop_of_links_is_no_fault(project):
    project.pair("a", "<r/>")
    (project.folder / "loop").symlink_to("loop")
    assert "loop: cannot read" in project.refused("summary", "--report", "loop")
    project.run("classify", "--out", "loop")
    assert project.report("loop")["summary"]["total"] == 1


def test_a_replaced_file_keeps_its_permissions_and_its_link(project):
    project.pair("a", "<r/>")
    private = project.write("private.json", "")
    private.chmod(0o600)
    (project.folder / "link.json").symlink_to(private)
    project.run("classify", "--out", "link.json")
    assert project.report(private)["summary"]["total"] == 1
    assert private.stat().st_mode & 0o777 == 0o600


def test_two_files_may_be_written_in_one_folder_at_once(tmp_path):
    with replacing(tmp_path / "a") as stream:
        stream.write(b"a")
        write(tmp_path / "b", b"b")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "a", "b": "b"}


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda report: report["bugs"][0].update(causes=[]), "has no cause"),
        (lambda report: report["bugs"][0].update(causes=["drop:r/z"]), "unknown cause"),
        (lambda report: report["files"][0].update(primary_category="Z"), "unknown category"),
        (lambda report: report["bugs"][0].update(name="z"), "unknown bug"),
        (lambda report: report.update(generated="now"), "not a whole report"),
        (lambda report: report.update(rules={"accept": 1}), "rules"),
    ],
)
def test_an_edited_report_is_refused(project, edit, said):
    project.pair("a", "<r><a/></r>", "<r/>")
    project.run("classify")
    edit(report := project.report())
    project.write("edited.json", json.dumps(report))
    assert said in project.refused("summary", "--report", "edited.json")
