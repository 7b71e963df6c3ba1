import os

import pytest

from pipeline.inputs.archives import Member, archive_of
from tests.projects import DUMP, REPORT

LOSSY = "<r><a/></r>", "<r/>"
VERDICTS = f"{DUMP}/verdicts.tsv"


def age(project, pattern, seconds):
    for path in (project.folder / DUMP).glob(pattern):
        os.utime(path, (1e9 - seconds, 1e9 - seconds))


def test_odd_names(project):
    folder = os.fsdecode(b"-a dump=#1 [\xe9]")
    names = ["a b.xml", "k=v.xml", "#%20[1].xml", "é.xml", "-x.xml", os.fsdecode(b"\xff.xml")]
    for name in [*names, "d__e.xml"]:
        project.pair(name, *LOSSY, dump=folder)
    project.run("classify", "--", folder)
    assert list(project.rows()) == sorted([*names[:-1], "\\xff.xml", "d/e.xml"])
    assert project.run("classify").parsed == (0, 7)
    assert project.json("explain", "drop:r/a")["count"] == 7


@pytest.mark.parametrize("known", [VERDICTS, "data/d/a__b.features.xml"])
def test_a_known_path_wins_over_splitting(project, known):
    project.pair("d__a__b.xml", *LOSSY)
    project.write(known, "FAIL\td/a__b.xml\t")
    project.run("classify")
    assert list(project.rows()) == ["d/a__b.xml"]


def test_pipeline_errors(project):
    project.pair("bare.xml", "<r/>")
    for name, status_age in (("new.xml", 0), ("old.xml", 20)):
        project.pair(name, *LOSSY)
        project.write(f"{DUMP}/{name}.status", "LOADFAIL\r\n")
        age(project, f"{name}.*", 10)
        age(project, f"{name}.status", status_age)
    project.run("classify")
    assert project.causes() == {
        "bare.xml": ["crash:PIPELINE_ERROR"],
        "new.xml": ["crash:LOADFAIL"],
        "old.xml": ["drop:r/a"],
    }
    assert [row["pipeline_error_kind"] for row in project.rows().values()] == [
        None,
        "LOADFAIL",
        None,
    ]


def test_verdicts_decide_about_leftovers(project):
    for name in ("passed", "skipped", "unmentioned", "crashed", "newer", "failed"):
        project.pair(name, *LOSSY)
    project.pair("same", "<r/>", "<r/>")
    project.write(
        VERDICTS,
        "starting\nPASS\tpassed\t\nSKIP\tskipped\nCREATEFAIL\tcrashed\tbad /tmp/x.cpp:12\n"
        "PASS\tnewer\t\nFAIL\tfailed\t\nFAIL\tsame\twhy\nFAIL\tabsent\t\n",
    )
    age(project, "*", 20)
    age(project, "verdicts.tsv", 10)
    age(project, "newer.*", 0)
    warnings = project.run("classify").err
    assert project.causes() == {
        "absent": ["crash:PIPELINE_ERROR"],
        "crashed": ["crash:CREATEFAIL:bad #:#"],
        "failed": ["drop:r/a"],
        "newer": ["drop:r/a"],
        "same": ["input:harness-only"],
    }
    assert (project.report()["passed_files"], project.report()["skipped_files"]) == (
        ["passed"],
        ["skipped"],
    )
    for warning in (
        "2 pairs that the verdicts call",
        "1 pair that the verdicts do not",
        "old actual document of 1",
        "1 pair newer",
    ):
        assert warnings.count(warning) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_inputs_as_windows_saves_them(project, encoding):
    def save(name, text):
        project.write(name, text.replace("\n", "\r\n").encode(encoding))

    project.pair("d__é.xml", "<r><a/><b/></r>", "<r/>")
    save(VERDICTS, "\x1b[31mFAIL\x1b[0m\td\\é.xml\tdetail\nPass\tok.xml\n")
    save("data/rules.toml", '[[accept]]\ncauses = ["drop:r/b"]\nfiles = ["d/é.xml"]\n')
    save("data/api.features.xml", '<features>\n<feature name="a" support="none"/></features>')
    project.run("classify")
    assert project.rows()["d/é.xml"]["primary_category"] == "B"
    assert project.report()["passed_files"] == ["ok.xml"]


def test_a_bad_pair_is_a_row(project):
    project.pair("good", *LOSSY)
    project.pair("empty", "<r/>", "")
    project.pair("cut", "<r/>", "<r>\n<a>")
    project.write(f"{DUMP}/alone.actual.xml", "<r/>")
    project.pair("pipe", "<r/>")
    os.mkfifo(project.folder / DUMP / "pipe.actual.xml")
    project.run("classify")
    assert project.causes() == {
        "alone": ["input:bad-expected"],
        "cut": ["input:malformed"],
        "empty": ["input:empty"],
        "good": ["drop:r/a"],
        "pipe": ["input:unreadable"],
    }
    assert project.rows()["cut"]["causes"][0]["example"]["actual"].startswith("line 2:")
    assert {(row["status"], row["primary_category"]) for row in project.rows().values()} == {
        ("FAIL", "unknown")
    }


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("data/api.features.xml", "<features><feature", "not XML"),
        (
            "data/api.features.xml",
            '<features><feature name="a" support="ful"/></features>',
            "full, partial, none",
        ),
        ("data/rules.toml", "[[accept]\n", "not TOML"),
        ("data/rules.toml", '[[acept]]\ncauses = ["x"]', "Did you mean 'accept'"),
        ("data/rules.toml", '[[accept]]\ncause = ["x"]', "Did you mean 'causes'"),
        ("data/rules.toml", '[sameness]\nnumbers = "strict"', '"exact"'),
        (VERDICTS, "segmentation fault\n", "no line is a verdict"),
    ],
)
def test_a_broken_input_leaves_the_report_whole(project, name, content, said):
    project.pair("a", *LOSSY)
    project.run("classify")
    before = (project.folder / REPORT).read_bytes()
    project.write(name, content)
    message = project.refused("classify")
    assert name in message
    assert said in message
    assert (project.folder / REPORT).read_bytes() == before


def test_an_empty_dump_needs_verdicts(project):
    assert "dump CORPUS" in project.refused("classify")
    (project.folder / DUMP).mkdir(parents=True)
    assert "no verdicts" in project.refused("classify")
    project.write(VERDICTS, "PASS\ta.xml\t\n")
    project.run("classify", "plan", "audit", "report", "fixtures")
    assert project.report()["files"] == []


def test_an_unknown_status_is_an_error_and_a_log_line_is_nothing(project):
    lines = [
        "STATUS\tpath\tdetail",
        "INFO\tconfig.xml\tloaded",
        "Reading\tschema.xsd",
        "ERROR\tthe cache is cold",
        "ERROR\tmain.cpp\tline 3",
        "TOTAL\t6",
        "RUN\tok.glif",
        "PASS\tok.glif",
        "ELAPSED\tok.glif\t3 ms",
        "ERROR\tmy file.glif\tno memory",
        "\t\tat all",
        "Timed out\tslow.svg",
        "WEIRD\todd.xml\t",
        "PASS\tlate.xml",
        "CRASH\tlate.xml",
    ]
    project.write(VERDICTS, "\r\n".join(lines))
    project.run("classify")
    assert project.report()["passed_files"] == ["ok.glif"]
    assert {file: row["pipeline_error_message"] for file, row in project.rows().items()} == {
        "late.xml": "CRASH",
        "my file.glif": "ERROR: no memory\nat all",
        "odd.xml": "WEIRD",
        "slow.svg": "TIMED OUT",
    }
    assert {row["status"] for row in project.rows().values()} == {"PIPELINE_ERROR"}


def test_of_a_side_that_is_there_twice_the_newer_counts(project):
    project.pair("a", "<r><old/></r>", "<r/>")
    age(project, "*", 10)
    for side, text in zip(("expected", "actual"), LOSSY, strict=True):
        project.write(f"{DUMP}/a.{side}.zip", archive_of([Member("m.xml", text.encode())]))
    project.run("classify")
    assert project.causes() == {"a": ["drop:r/a"]}
