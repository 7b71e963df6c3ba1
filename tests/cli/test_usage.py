import re
import zipfile

import pytest

from pipeline import __version__
from tests.projects import REPORT


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["sumary"], "Did you mean summary"),
        (["plan", "--fixes", "0"], "1 or more"),
        (["diff", "a"], "ACTUAL"),
        (["diff", "a", "b"], "cannot read the document"),
        (["summary", "--report", "absent.json"], "absent.json: cannot read the report"),
        (["dump", "."], "no library"),
        (["suite"], "no fixture"),
        (["accept", "--form", "plan"], "cannot follow"),
    ],
)
def test_bad_usage(project, words, said):
    assert said in project.refused(*words)


def test_an_error_of_the_system_is_one_message(project):
    assert "File name too long" in project.refused("classify", "--data", "x" * 300)


def test_version(project):
    assert project.run("--version").out == f"roundtrip-triage {__version__}\n"


def test_a_folder_may_be_named_like_a_command(project):
    project.pair("a", "<r/>", dump="report")
    assert "1 files from report/" in project.run("classify", "report", "summary").out


def test_a_named_report_is_never_written(project):
    project.pair("a", "<r><a/></r>", "<r/>")
    project.run("classify")
    before = (project.folder / REPORT).read_bytes()
    project.pair("a", "<r><a/></r>", "<r><a/></r>")
    assert "<a>" in project.run("summary", "--report", REPORT).out
    assert project.json("compare", REPORT)["fixed"] == ["a"]
    assert "would be replaced" in project.refused("report", "--report", REPORT, "--html", REPORT)
    assert (project.folder / REPORT).read_bytes() == before
    assert project.run("summary").out.endswith(f"Output: {REPORT}\n")


@pytest.mark.parametrize(
    ("content", "said"),
    [("{", "not JSON"), ("[]", "not a whole report"), ('{"format": 3}', "later release")],
)
def test_a_broken_report(project, content, said):
    project.write("r.json", content)
    assert said in project.refused("plan", "--report", "r.json")


def test_no_control_character_reaches_the_terminal(project):
    project.pair("\x1b[2J.xml", "<r>\x9b2J\u202e&#13;</r>", "<r/>")
    project.pair("crash", "<r/>")
    project.write("verdicts", "FAIL\t\x1b[2J.xml\t\nLOADFAIL\tcrash\t\x1b]0;title\x07\n")
    project.run("classify", "--verdicts", "verdicts")
    for words in (
        ["summary", "--verbose"],
        ["plan"],
        ["explain", "value:/r"],
        ["explain", "value:/r", "--json"],
        ["explain", "crash"],
    ):
        result = project.run(*words)
        assert not re.search("[\x00-\t\x0b-\x1f\x7f-\x9f\u202e]", result.out + result.err)


def test_the_summary_fits_one_screen(project):
    tags = [f"t{n}{'x' * 120}" for n in range(40)]
    project.write(
        "data/api.features.xml",
        "<f>" + "".join(f'<feature name="{tag}" support="none"/>' for tag in tags) + "</f>",
    )
    for tag in tags:
        project.pair(tag, f"<r><{tag}/></r>", "<r/>")
    for number, actual in enumerate(["", "<", "<x/>", "<r><b/><a/></r>", "<r>1</r>", None]):
        project.pair(str(number), "<r><a/><b/></r>", actual)
    lines = project.run("classify").out.splitlines()
    assert len(lines) <= 60
    assert max(map(len, lines)) <= 100
    assert sum("single-blocker" in line for line in lines) == 15


def test_diff_shows_the_member_the_new_name_and_what_cannot_be_seen(project):
    sides = {
        "a.zip": {"part.xml": "<r><a>1\u200b2</a><old>some text</old></r>", "data.bin": "one"},
        "b.zip": {"part.xml": "<r><a>12</a><new>some text</new></r>", "data.bin": "other"},
    }
    for name, members in sides.items():
        with zipfile.ZipFile(project.folder / name, "w") as archive:
            for member, content in members.items():
                archive.writestr(member, content)
    out = project.run("diff", *sides, status=1).out
    assert "  in part.xml at /r/old\n  now new\n" in out
    assert "<a>1\\u200b2</a>" in out
    assert re.search(r"in data.bin\n.*\n  3 bytes.* \| 5 bytes", out)
