import json
import os
import shlex
import shutil
import signal
import sys

import pytest

from pipeline.roundtrip import runner
from tests.projects import DUMP, ROOT, SAMPLE, finished, running, wait_until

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
    sample.run("dump", "data/corpus", "--function", "toy:roundtrip", "--to", "data/dump")
    assert contents(sample.folder / "data" / "dump") == contents(SAMPLE / "dump")


@pytest.mark.parametrize("library", [FUNCTION, COMMAND, BY_HARNESS])
def test_each_kind_of_library(project, library):
    corpus(project, "kept", "lost")
    before = contents(project.folder / "corpus")
    project.run("dump", "corpus", *library)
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


@pytest.mark.parametrize("failing", [("corpus", "--function", "absent:f"), ("moved", *FUNCTION)])
def test_the_run_before_a_failed_dump_passes_no_gate(project, failing):
    corpus(project, "lost")
    project.run("dump", "corpus", *FUNCTION, "--out", "old.json")
    project.refused("dump", *failing)
    project.run("classify")
    assert "the last `dump` failed" in project.refused("compare", "old.json")
    project.run("compare", "old.json", "old.json")
    project.run("dump", "corpus", *FUNCTION)
    project.run("compare", "old.json")


def test_a_failed_dump_says_nothing_of_one_that_a_harness_wrote(project):
    project.refused("dump", "moved", *FUNCTION)
    project.pair("f", "<r><a/></r>", "<r/>")
    project.run("classify", "--out", "old.json")
    project.run("compare", "old.json")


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


def test_a_command_from_someone_else_s_folder_is_never_run(sample, tmp_path):
    sample.run("fixtures", "--top", "1")
    sample.run("suite", status=1)
    record = sample.folder / "build" / "last-library.json"
    assert json.loads(record.read_text())["library"]["text"] == "toy:roundtrip"
    os.replace(shutil.copy(record, tmp_path), record)
    assert "no library" in sample.refused("suite")


def test_a_pair_whose_causes_are_accepted_is_kept(project):
    project.write("corpus/a.xml", "<r v='1.10'/>")
    project.write("data/rules.toml", '[[accept]]\ncauses = ["respell:*"]')
    project.run("dump", "corpus", "--command", "sed s/10/1/")
    assert project.causes() == {"a.xml": []}
    project.write("data/rules.toml", "")
    project.run("summary")
    assert project.causes() == {"a.xml": ["respell:/r@v"]}


@pytest.mark.parametrize("files", [["xmlio.py"], ["xmlio.py", "__init__.py"]])
def test_the_user_s_own_pipeline_is_imported(project, monkeypatch, files):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    corpus(project, "kept")
    for name in files:
        project.write(f"pipeline/{name}", "run = bytes")
    project.write("indirect.py", "from pipeline.xmlio import run")
    for function in ("pipeline.xmlio:run", "indirect:run"):
        project.run("dump", "corpus", "--function", function)
        assert project.report()["passed_files"] == ["d/kept.xml"]


@pytest.mark.parametrize(("child", "status"), [("sys.exit(3)", 3), ("1 / 0", 1), ("return b''", 0)])
def test_a_forked_child_never_answers(project, child, status):
    corpus(project, "a", "b", "c")
    project.write(
        "library.py",
        f"""import os, sys
def roundtrip(data):
    if not os.fork():
        {child}
    assert os.waitstatus_to_exitcode(os.wait()[1]) == {status}
    return data
""",
    )
    project.run("dump", "corpus", *FUNCTION, "--jobs", "1", "--timeout", "10")
    assert len(project.report()["passed_files"]) == 3


@pytest.mark.parametrize("library", [FUNCTION, COMMAND])
def test_output_is_cut_just_past_the_limit(project, monkeypatch, library):
    monkeypatch.setattr(runner, "MAX_BYTES", 100)
    corpus(project, "lost")
    project.write("library.py", LIBRARY.replace('b"")', 'b" " * 5000)'))
    project.run("dump", "corpus", *library)
    assert (project.folder / DUMP / "d__lost.xml.actual.xml").stat().st_size == 101
