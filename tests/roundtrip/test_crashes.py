"""One crash is one cause, whichever command meets it."""

import json
import shlex
import sys
import zipfile

import pytest

from pipeline.model.crashes import crash_id
from tests.inputs.test_archives import zipped

LIBRARY = r"""
import sys

def roundtrip(data):
    if b"<bad" in data:
        raise ValueError(f"\x1b[31mcannot  take {object()} \ud800\n  in {data}\n\n{'x' * 600}.")
    return data

if __name__ == "__main__":
    sys.stdout.buffer.write(roundtrip(sys.stdin.buffer.read()))
"""


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("cannot read my song.xml at /tmp/a b line 12", "cannot read # at # b line #"),
        ("x" * 99, "x" * 80),
        ("invalid byte 0xff at U+00E9,  write to me@example.org", None),
        ("no <Element a at 0x7f3a9c0be1c0>", "no <Element a at #x#>"),
        ("no org.Note@1b6d35fe here", "no org.Note@# here"),
        ("job 3f2b8c1e-9d4a-4c6b-8e1f-0a2b3c4d5e6f failed", "job # failed"),
        ("job 9f3a1c0be1c4 failed", "job # failed"),
        ("first\nsecond", "first"),
    ],
)
def test_an_id_leaves_out_what_varies(message, kept):
    kept = kept or "invalid byte #xff at U+#E#,  write to me@example.org"
    assert crash_id("LOADFAIL", message, "d/my song.xml") == f"crash:LOADFAIL:{kept}"


@pytest.mark.parametrize(
    "library",
    [
        ("--function", "library:roundtrip"),
        ("--command", f"{shlex.quote(sys.executable)} library.py"),
    ],
)
def test_a_long_message_is_one_cause_and_is_kept_whole(project, library):
    project.write("library.py", LIBRARY)
    for name in "abc":
        project.write(f"corpus/{name}.xml", f"<r><{name}/><bad/></r>")
    project.run("dump", "corpus", *library)
    (cause,) = {cause for causes in project.causes().values() for cause in causes}
    assert cause.startswith("crash:PIPELINE_ERROR:ValueError: cannot take <object object at #x#>")
    message = project.rows()["a.xml"]["causes"][0]["example"]["actual"]
    assert message.endswith(f"\\ud800\n  in b'<r><a/><bad/></r>'\n\n{'x' * 600}.")
    project.run("fixtures")
    (fixture,) = project.folder.glob("roundtrip-fixtures/*.json")
    assert json.loads(fixture.read_bytes())["cause"] == cause
    project.run("suite", status=1)


def test_a_command_is_known_by_its_last_line(project):
    project.write("corpus/a.xml", "<r/>")
    project.run("dump", "corpus", "--command", "sh -c 'echo why >&2; echo gave up >&2; exit 4'")
    assert project.causes() == {"a.xml": ["crash:PIPELINE_ERROR:gave up"]}
    assert "\nwhy\n" in project.rows()["a.xml"]["pipeline_error_message"]


@pytest.mark.parametrize(
    ("printed", "message"),
    [
        (
            "/a/rt.js:2\nthrow new Error(x)\n^\n\nError: Bad entity\nLine: 0\n"
            + "    at next (sax.js:9:1)\n" * 500
            + "\nNode.js v20.20.2\n",
            "Error: Bad entity",
        ),
        ("Error [ERR_X]: no\n    at f (a.js:1:1)\n\nNode.js v20.20.2\n", "Error [ERR_X]: no"),
        (
            'Exception in thread "main" a.BadException: wrapped\n\tat a.B.c(B.java:1)\n'
            "Caused by: java.lang.NullPointerException\n\tat a.B.d(B.java:2)\n\t... 1 more\n",
            "java.lang.NullPointerException",
        ),
        ("Unhandled exception. System.Exception: no\n   at A.B()\n", "System.Exception: no"),
        ("thread 'main' panicked at a.rs:2:5:\nno root\nnote: run with more\n", "no root"),
        (
            "panic: no root\n\ngoroutine 1 [running]:\nmain.main()\n\ta.go:4 +0x1\n",
            "panic: no root",
        ),
        ("a.rb:1:in `f': no (RuntimeError)\n\tfrom a.rb:2:in `<main>'\n", "no (RuntimeError)"),
        ("Error: only logged\ngave up\n", "gave up"),
    ],
    ids=lambda text: text[:12],
)
def test_a_command_is_known_by_its_uncaught_error(project, printed, message):
    project.write("corpus/a.xml", "<r/>")
    project.write("printed", printed)
    project.run("dump", "corpus", "--command", "sh -c 'cat printed >&2; exit 1'")
    assert project.causes() == {"a.xml": [f"crash:PIPELINE_ERROR:{message}"]}


def test_an_exception_says_where_it_was_raised(project):
    project.write("corpus/a.xml", "<r/>")
    project.write("inner.py", "def read(data):\n    return look()\ndef look():\n    {}['k']\n")
    project.write("library.py", "import inner\ndef roundtrip(data):\n    inner.read(data)\n")
    project.run("dump", "corpus", "--function", "library:roundtrip")
    assert project.causes() == {"a.xml": ["crash:PIPELINE_ERROR:KeyError: 'k'"]}
    shown = " ".join(project.run("explain", "a.xml").out.split())
    assert shown.endswith("KeyError: 'k' at inner:4 in look at inner:2 in read")
    assert "Next: roundtrip-triage explain a.xml" in project.run("plan").out


def test_to_refuse_a_malformed_original_is_no_failure_of_the_library(project):
    for name, content in {"bad": "not xml", "fatal": "<die", "sound": "<r/>"}.items():
        project.write(f"corpus/{name}.xml", content)
    command = "sh -c 'grep -q die && kill -SEGV $$; echo no >&2; exit 1'"
    project.run("dump", "corpus", "--command", command)
    assert project.causes() == {
        "bad.xml": ["input:bad-expected"],
        "fatal.xml": ["crash:PIPELINE_ERROR:killed by signal SIGSEGV"],
        "sound.xml": ["crash:PIPELINE_ERROR:no"],
    }


def test_a_misspelled_placeholder_is_not_blamed_on_the_library(project):
    project.write("corpus/a.xml", "<r/>")
    assert "Write {output}" in project.refused("dump", "corpus", "--command", "cp {input} {out}")
    project.run("dump", "corpus", "--command", "sh -c 'in={input}; cat ${in}'")
    assert project.report()["passed_files"] == ["a.xml"]


def test_a_fixture_does_not_slip_to_a_crash_on_another_path(project):
    project.write("corpus/a.epub", zipped(("meta/list.xml", "<r><item>text/gone.xml</item></r>")))
    project.write(
        "library.py",
        "import io, re, zipfile\ndef roundtrip(data):\n"
        "    archive = zipfile.ZipFile(io.BytesIO(data))\n"
        "    for name in re.findall('<item>(.+)</item>', archive.read('meta/list.xml').decode()):\n"
        "        archive.read(name)\n    return data\n",
    )
    project.run("dump", "corpus", "--function", "library:roundtrip")
    (made,) = project.json("fixtures")["fixtures"]
    with zipfile.ZipFile(project.folder / made["path"]) as archive:
        assert b"text/gone.xml" in archive.read("meta/list.xml")


def test_a_fixture_does_not_slip_to_the_same_message_from_another_line(project):
    project.write("corpus/a.xml", "<r><head/><bad/><other/></r>")
    project.write(
        "library.py",
        "def check(data):\n    assert b'<head' in data\n    assert b'<bad' not in data\n"
        "def roundtrip(data):\n    check(data)\n    return data\n",
    )
    project.run("dump", "corpus", "--function", "library:roundtrip")
    (made,) = project.json("fixtures")["fixtures"]
    document = (project.folder / made["path"]).read_text()
    assert (made["outcome"], "<head" in document, "<bad" in document) == ("shrunk", True, True)
