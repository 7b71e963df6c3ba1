"""One crash is one cause, whichever command meets it."""

import json
import shlex
import sys

import pytest

from pipeline.model.crashes import crash_id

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
