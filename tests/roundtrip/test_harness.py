"""What was not judged is not good news, however a harness ends."""

import json
import shlex
import shutil
import sys

import pytest

from pipeline.roundtrip import harness
from tests.projects import DUMP, REPORT

# `how` lists its habits. A document says itself whether it differs, or kills the harness.
HARNESS = r"""
import os, sys, time

corpus, dump, *how = sys.argv[1:]
open("runs", "a").write("x")
broken = open("broken").read().split() if os.path.exists("broken") else []
if "at-once" in broken:
    sys.exit("cannot load the library")
paths = sorted(f"{top}/{name}" for top, _, names in os.walk(corpus) for name in names)
out = open(f"{dump}/verdicts.tsv" if "to-file" in how else 1, "w", 9999 if "buffers" in how else 1)
differ = False
for count, path in enumerate(paths):
    if not path.endswith(".xml") or path.endswith((".features.xml", ".fixup.xml", ".hint.xml")):
        continue
    if os.path.exists(path + ".invalid"):
        continue
    if "after-three" in broken and count == 3:
        sys.exit(int(broken[1]))
    file, data = os.path.relpath(path, corpus), open(path).read()
    name = {"base": os.path.basename(file), "higher": f"data/{file}"}.get(how[-1], file)
    if "foreign" in data:
        continue
    if "slow" in how:
        time.sleep(0.3)
    if "every-file" in broken or (broken and "deadly" in data):
        if "pass-first" in broken:
            print("PASS", name, "", sep="\t", file=out)
        if "hang" in broken:
            time.sleep(600)
        if "abort" in broken:
            print("assertion failed", file=sys.stderr)
            os.abort()
        os._exit(int(broken[-1]))
    hints = [path[:-3] + each for each in ("fixup.xml", "hint.xml")]
    output = data if any(map(os.path.exists, hints)) else data.replace("<lost/>", "")
    if output != data:
        differ, flat = True, name.replace("/", "__")
        open(f"{dump}/{flat}.expected.xml", "w").write(data)
        open(f"{dump}/{flat}.actual.xml", "w").write(output)
    if "mute" not in how:
        status = "TIMEOUT" if "odd" in data else "PASS" if output == data else "FAIL"
        print(status, name, "", sep="\t", file=out)
out.flush()
sys.exit("always-1" in how or (differ and "differ-1" in how))
"""
LOST = ["drop:r/lost"]


def corpus(project, *tags):
    project.write("harness.py", HARNESS)
    for number, tag in enumerate(tags):
        project.write(f"corpus/d/{number}.xml", f"<r><{tag}/></r>")


def dump(how="", *words):
    command = f"{shlex.quote(sys.executable)} -S harness.py {{corpus}} {{dump}} {how} ."
    return "dump", "corpus", "--harness", command.removesuffix(" ." if how else ""), *words


def runs(project):
    return len((project.folder / "runs").read_text())


def verdicts(project):
    report = project.report()
    return (
        project.causes()
        | dict.fromkeys(report["passed_files"], "PASS")
        | dict.fromkeys(report["skipped_files"], "SKIP")
    )


@pytest.mark.parametrize("how", ["", "differ-1", "always-1", "to-file", "base", "higher", "mute"])
def test_a_sound_harness_runs_once(project, how):
    corpus(project, "kept", "lost")
    project.run(*dump(how))
    assert verdicts(project) == {"d/0.xml": "PASS", "d/1.xml": LOST}
    assert runs(project) == 1


def test_exit_1_because_files_differ_needs_no_verdicts(project):
    corpus(project, "kept", "lost", "kept", "kept")
    project.run(*dump("mute differ-1"))
    assert verdicts(project) == {f"d/{n}.xml": LOST if n == 1 else "PASS" for n in range(4)}


@pytest.mark.parametrize("how", ["differ-1", "always-1", "buffers", "mute", "mute differ-1"])
@pytest.mark.parametrize(
    ("death", "message"),
    [("abort", "killed by signal SIGABRT\nassertion failed"), ("1", "exit status 1")],
)
def test_the_files_that_kill_it_are_found_and_fail_the_gate(project, how, death, message):
    corpus(project, "lost", "deadly", "kept", "lost", "deadly")
    project.run(*dump(how))
    whole = verdicts(project)
    shutil.copy(project.folder / REPORT, project.folder / "old.json")
    project.write("broken", death)
    project.run(*dump(how))
    for file in ("d/1.xml", "d/4.xml"):
        assert project.rows()[file]["pipeline_error_message"] == message
        whole[file] = ["crash:PIPELINE_ERROR:" + message.split("\n")[0].replace("1", "#")]
    assert verdicts(project) == whole
    project.run("compare", "old.json", status=1)
    chosen = ["d/1.xml", "d/2.xml"] if how == "always-1" else ["d/1.xml"]
    project.run(*dump(how, *(f"--include={file}" for file in chosen)))
    assert verdicts(project) == {file: whole[file] for file in chosen}


@pytest.mark.parametrize(
    ("death", "message"),
    [
        ("0", "the harness exited 0 at this file"),
        ("hang", "timeout after 1.5 s"),
        ("pass-first abort", "killed by signal SIGABRT\nassertion failed"),
    ],
)
def test_other_deaths(project, death, message):
    corpus(project, "lost", "deadly", "kept")
    project.write("broken", death)
    project.run(*dump("", "--timeout", "1.5" if death == "hang" else "60"))
    assert project.rows()["d/1.xml"]["pipeline_error_message"] == message
    assert project.report()["passed_files"] == ["d/2.xml"]


@pytest.mark.parametrize("how", ["differ-1", "mute differ-1"])
@pytest.mark.parametrize("status", [0, 1])
def test_a_stop_that_no_file_explains_fails_the_dump(project, how, status):
    corpus(project, "lost", "kept", "kept", "kept", "lost")
    project.run(*dump(how))
    before = (project.folder / DUMP / "verdicts.tsv").read_bytes()
    project.write("broken", f"after-three {status}")
    message = project.refused(*dump(how))
    assert f"stopped part-way (exit status {status})" in message
    assert "d/3.xml, d/4.xml" in message
    assert (project.folder / DUMP / "verdicts.tsv").read_bytes() == before


def test_exit_0_part_way_without_verdicts_passes_nothing(project):
    corpus(project, "lost", "deadly", "kept")
    project.write("broken", "0")
    assert "no verdict on 1 file: d/2.xml" in project.refused(*dump("mute"))


@pytest.mark.parametrize(
    ("broken", "said"),
    [("at-once", "no document: cannot load the library"), ("every-file abort", "SIGABRT")],
)
def test_a_dead_harness_does_not_take_a_run_a_file(project, broken, said):
    corpus(project, *["kept"] * 60)
    project.write("broken", broken)
    assert said in project.refused(*dump())
    assert runs(project) <= 10


def test_a_harness_that_dies_after_its_verdicts_is_not_asked_for_verdicts(project):
    corpus(project, "kept", "lost")
    project.write("harness.py", HARNESS.replace("out.flush()", "os.abort()"))
    assert "SIGABRT. Mend that" in project.refused(*dump())


def test_without_verdicts_a_harness_that_always_exits_1_vouches_for_nothing(project):
    corpus(project, "lost", "kept")
    assert "must print verdicts, or exit 0" in project.refused(*dump("mute always-1"))


@pytest.mark.parametrize("how", ["", "differ-1", "always-1", "mute", "mute differ-1"])
def test_ignored_documents_are_skipped_and_named(project, how):
    corpus(project, "lost", "kept", *["lost"] * 20)
    ignored = [f"d/{number}.xml" for number in range(2, 22)]
    for file in ignored:
        project.write(f"corpus/{file}.invalid", "")
    assert "no verdict on 20 files, taken as skipped: d/10.xml" in project.run(*dump(how)).err
    assert verdicts(project) == {"d/0.xml": LOST, "d/1.xml": "PASS"} | dict.fromkeys(
        ignored, "SKIP"
    )
    assert runs(project) <= 6


@pytest.mark.parametrize("access_times", [True, False])
def test_silence_among_verdicts_is_no_pass(project, monkeypatch, access_times):
    monkeypatch.setattr(harness, "_shows_reading", lambda _: access_times)
    corpus(project, "foreign", "lost", "deadly", "kept", "odd")
    project.write("broken", "abort")
    project.run(*dump("differ-1"))
    assert list(map(verdicts(project).get, [f"d/{n}.xml" for n in range(5)])) == [
        "SKIP",
        LOST,
        ["crash:PIPELINE_ERROR:killed by signal SIGABRT"],
        "PASS",
        ["crash:PIPELINE_ERROR:TIMEOUT"],
    ]


def test_silence_is_no_pass_though_the_first_verdict_comes_after_it(project):
    corpus(project, "foreign", "foreign", "deadly", "lost")
    project.write("broken", "abort")
    project.run(*dump("buffers"))
    assert project.report()["skipped_files"] == ["d/0.xml", "d/1.xml"]


def test_a_selection_gives_each_file_the_result_of_the_full_run(project):
    corpus(project, "lost", "lost", "lost", "lost", "lost")
    for name in ("0.fixup.xml", "1.xml.invalid", "2.hint.xml", "3.features.xml"):
        project.write(f"corpus/d/{name}", "<sidecar/>")
    project.run(*dump())
    whole = verdicts(project)
    assert [whole.pop(f"d/{n}.xml") for n in range(5)] == ["PASS", "SKIP", "PASS", LOST, LOST]
    assert whole == {"d/2.hint.xml": "SKIP"}
    project.run(*dump("", "--include", "d/[0-3].xml"))
    assert verdicts(project) == {
        "d/0.xml": "PASS",
        "d/1.xml": "SKIP",
        "d/2.xml": "PASS",
        "d/3.xml": LOST,
    }
    project.run("dump", "corpus/d/0.xml", *dump()[2:])
    assert verdicts(project) == {"0.xml": "PASS"}


@pytest.mark.parametrize("choice", [(), ("--exclude", "*.v2.xml")])
def test_a_document_is_not_blamed_for_one_named_after_it(project, choice):
    corpus(project, "lost", "kept")
    project.write("corpus/d/0.v2.xml", "<deadly/>")
    project.write("broken", "abort")
    project.run(*dump("", *choice))
    found = verdicts(project)
    assert ("d/0.v2.xml" in found) == (not choice)
    assert (found["d/0.xml"], found["d/1.xml"]) == (LOST, "PASS")


def test_the_timeout_is_for_one_file(project):
    corpus(project, *["kept"] * 8)
    project.run(*dump("slow buffers", "--timeout", "1.5"))
    assert len(project.report()["passed_files"]) == 8
    assert runs(project) == 1


def test_a_harness_with_a_corpus_of_its_own(project):
    corpus(project, "lost", "deadly", "kept")
    own = [word.replace("{corpus}", "corpus") for word in dump()]
    project.run(*own)
    assert project.causes() == {"d/0.xml": LOST}
    project.write("broken", "1")
    assert "d/1.xml, d/2.xml. Put {corpus} in it" in project.refused(*own)


def test_verdicts_on_other_files_are_kept(project):
    project.write("corpus/a.xml", "<r/>")
    project.write("corpus/b.glif", "<r/>")
    project.write("harness.sh", r"printf 'PASS\ta.xml\nPASS\tb.glif\nLOADFAIL\town.xml\tno\n'")
    result = project.run("dump", "corpus", "--harness", "sh harness.sh {corpus} {dump}")
    assert verdicts(project) == {
        "a.xml": "PASS",
        "b.glif": "PASS",
        "own.xml": ["crash:LOADFAIL:no"],
    }
    assert "Left out" not in result.err
    project.write("harness.sh", r"printf 'PASS\ta.xml\nPASS\tb.glif\n'; kill -9 $$")
    assert "--include" in project.refused(
        "dump", "corpus", "--harness", "sh harness.sh {corpus} {dump}"
    )


@pytest.mark.parametrize("how", ["differ-1", "mute differ-1"])
def test_fixtures_and_the_suite_meet_the_harness_as_dump_does(project, how):
    corpus(project, "lost", "deadly", "kept")
    project.write("broken", "abort")
    project.run(*dump(how))
    project.run("fixtures")
    made = [json.loads(path.read_bytes()) for path in project.folder.glob("*-fixtures/*.json")]
    assert sorted([each["cause"]] for each in made) == sorted(project.causes().values())
    assert "0 passed, 2 failed" in project.run("suite", status=1).out
    project.write("broken", "")
    assert "1 passed, 1 failed" in project.run("suite", status=1).out
    project.write("broken", "at-once")
    assert "cannot load the library" in project.refused("suite", "--expect-known")
