import json
import os
import shlex
import shutil
import signal
import sys
import zipfile

import pytest

from tests.projects import DUMP, SAMPLE, finished, running, wait_until

PYTHON = shlex.quote(sys.executable)
LIBRARY = """
import os, signal, subprocess, sys, time

with open("imports", "a") as log:
    log.write("x")

def roundtrip(data):
    print("chatter", file=sys.stderr)
    if b"raise" in data:
        raise ValueError("no good")
    if b"signal" in data:
        os.kill(os.getpid(), signal.SIGSEGV)
    if b"hang" in data:
        subprocess.Popen(["sleep", "600"])
        with open("group", "w") as note:
            note.write(str(os.getpgrp()))
        time.sleep(600)
    return None if b"nothing" in data else data.replace(b"<lost/>", b"")

if __name__ == "__main__":
    output = roundtrip(open(sys.argv[1], "rb").read())
    open(sys.argv[1], "w").write("edited in place")
    if output:
        open(sys.argv[2], "wb").write(output)
"""
HARNESS = """
import pathlib, sys
from library import roundtrip

corpus, dump = map(pathlib.Path, sys.argv[1:])
assert not list(dump.iterdir())
for path in sorted(corpus.rglob("*.xml")):
    data, flat = path.read_bytes(), "__".join(path.relative_to(corpus).parts)
    path.write_text("edited in place")
    output = roundtrip(data)
    status = "SKIP" if b"skip" in data else "PASS" if output == data else "FAIL"
    print(status, path, "", sep="\\t", flush=True)
    if output != data:
        (dump / f"{flat}.expected.xml").write_bytes(data)
        (dump / f"{flat}.actual.xml").write_bytes(output)
sys.exit(1)
"""
FUNCTION = "--function", "library:roundtrip"
COMMAND = "--command", f"{PYTHON} library.py {{input}} {{output}}"
BY_HARNESS = "--harness", f"{PYTHON} harness.py {{corpus}} {{dump}}"


def corpus(project, *tags):
    project.write("library.py", LIBRARY)
    project.write("harness.py", HARNESS)
    for tag in tags:
        project.write(f"corpus/d/{tag}.xml", f"<r><{tag}/></r>")


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_the_sample_dump_is_what_the_toy_library_makes(sample):
    assert contents(sample.folder / DUMP) == contents(SAMPLE / "dump")


@pytest.mark.parametrize("library", [FUNCTION, COMMAND, BY_HARNESS])
def test_each_kind_of_library(project, library):
    corpus(project, "kept", "lost")
    before = contents(project.folder / "corpus")
    assert "Ignoring" in project.run("dump", "corpus", *library).err
    assert project.causes() == {"d/lost.xml": ["drop:r/lost"]}
    assert project.report()["passed_files"] == ["d/kept.xml"]
    assert project.run("dump", "corpus", *library).parsed[0] == 0
    project.write("library.py", LIBRARY.replace('b"<lost/>"', 'b"<mended/>"'))
    project.run("dump", "corpus", *library)
    assert project.report()["passed_files"] == ["d/kept.xml", "d/lost.xml"]
    assert not list((project.folder / DUMP).glob("*.xml"))
    assert contents(project.folder / "corpus") == before


@pytest.mark.parametrize(
    ("library", "nothing"),
    [(FUNCTION, "the function returned NoneType, not bytes"), (COMMAND, "no output was written")],
)
def test_a_failure_is_one_file_s_alone(project, library, nothing):
    corpus(project, "hang", "kept", "nothing", "raise", "signal")
    project.run("dump", "corpus", *library, "--timeout", "3")
    assert {file: row["pipeline_error_message"] for file, row in project.rows().items()} == {
        "d/hang.xml": "timeout after 3 s",
        "d/nothing.xml": nothing,
        "d/raise.xml": "ValueError: no good",
        "d/signal.xml": "killed by signal SIGSEGV",
    }
    wait_until(lambda: not running("pgid", int((project.folder / "group").read_text())))


def test_a_module_is_imported_once_a_worker(project):
    corpus(project, "a", "b", "raise", "z")
    project.run("dump", "corpus", *FUNCTION, "--jobs", "1")
    assert (project.folder / "imports").read_text() == "x"


@pytest.mark.parametrize(
    "command", ["cat", "cat {input}", "tee {output}", "sh -c 'cat {input} > {output}'"]
)
def test_no_shell_sees_a_file_name(project, command):
    name = "-$(touch x) `touch x`;'{output}.xml"
    project.write(f"corpus/{name}", "<r/>")
    project.run("dump", "corpus", "--command", command)
    assert project.report()["passed_files"] == [name]
    assert not (project.folder / "x").exists()


@pytest.mark.parametrize(
    ("library", "said"),
    [
        (("--command", "no-such-program"), "cannot start"),
        (("--command", "cat {input} | cat"), "no shell"),
        (("--function", "absent:roundtrip"), "No module named 'absent'"),
        (("--function", "library:absent"), "has no attribute"),
        (("--function", "library"), "MODULE:NAME"),
        (("--function", "library.py:roundtrip"), "as for an import"),
        (("--harness", "no-such-program {dump}"), "cannot start"),
        (("--harness", "true {dump}"), "no verdict"),
        (("--harness", "sh -c 'printf \"PASS\\ta\\t\\n\"; exit 3' {dump}"), "exit status 3"),
        (("--harness", "sh -c 'printf \"PASS\\ta\\t\\n\"; kill -9 $$' {dump}"), "SIGKILL"),
    ],
)
def test_a_library_that_cannot_run_leaves_the_last_dump(project, library, said):
    corpus(project, "lost")
    project.run("dump", "corpus", *FUNCTION)
    before = contents(project.folder / DUMP)
    assert said in project.refused("dump", "corpus", *library)
    assert contents(project.folder / DUMP) == before


def test_choosing_documents(project):
    for name in ("a.svg", "b.MusicXML", "c.custom", "old/d.xml", ".git/e.xml", "f.txt"):
        project.write(f"corpus/{name}", "<r/>")
    with zipfile.ZipFile(project.folder / "corpus" / "g.mxl", "w") as archive:
        archive.writestr("META-INF/container.xml", '<c><rootfile full-path="in.xml"/></c>')
        archive.writestr("in.xml", "<r/>")
    project.write("corpus/h.mxl", "not a zip")
    project.run("dump", "corpus", "--command", "cat", "--exclude", "old/*")
    assert project.report()["passed_files"] == ["a.svg", "b.MusicXML", "g.mxl"]
    assert "broken archive" in project.rows()["h.mxl"]["pipeline_error_message"]
    project.run("dump", "corpus", "--command", "cat", "--include", "*.custom")
    assert project.report()["passed_files"] == ["c.custom"]
    project.write("corpus/old__d.xml", "<r/>")
    assert "old/d.xml and old__d.xml" in project.refused("dump", "corpus", "--command", "cat")


@pytest.mark.parametrize("name", ["notes.txt", "theirs.xml.expected.xml"])
def test_a_folder_with_other_files_is_refused(project, name):
    corpus(project, "lost")
    project.run("dump", "corpus", *FUNCTION)
    mine = project.write(f"{DUMP}/{name}", "mine")
    assert name in project.refused("dump", "corpus", *FUNCTION)
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)]
)
def test_an_interrupted_run_is_not_taken_for_a_whole_one(project, stop, status):
    corpus(project, "a", "hang")
    process = project.start("dump", "corpus", *FUNCTION)
    note = project.folder / "group"
    group = int(wait_until(lambda: note.exists() and note.read_text()))
    wait_until(lambda: list(project.folder.glob(f"{DUMP}/*.actual.xml")))
    process.send_signal(stop)
    finished(process, status)
    wait_until(lambda: not running("pgid", group))
    assert "interrupted" in project.refused("summary")
    project.run("dump", "corpus", *FUNCTION, "--exclude", "*hang*")
    assert project.report()["passed_files"] == ["d/a.xml"]


def test_sameness_and_accepted_causes(project):
    project.write("corpus/a.xml", "<r v='1.10'/>")
    project.write(
        "data/rules.toml", '[sameness]\nnumbers = "exact"\n[[accept]]\ncauses = ["value:*"]'
    )
    assert "number" not in project.run("dump", "corpus", "--command", "sed s/10/1/").err
    assert project.rows()["a.xml"]["accepted"][0]["id"] == "value:/r@v"
    project.write("data/rules.toml", "")
    assert "[sameness] has changed" in project.run("summary").err
    assert project.causes() == {"a.xml": []}


def test_a_command_from_someone_else_s_folder_is_never_run(sample, tmp_path):
    sample.run("fixtures", "--top", "1")
    sample.run("suite", status=1)
    record = sample.folder / "build" / "last-library.json"
    assert json.loads(record.read_text())["library"]["text"] == "toy:roundtrip"
    os.replace(shutil.copy(record, tmp_path), record)
    assert "no library" in sample.refused("suite")
