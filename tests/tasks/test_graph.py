"""doit, as its users know it."""

import os
import re
import runpy
import sys

import pytest

import pipeline
from pipeline.cli.commands import COMMANDS
from tests.projects import DUMP, REPORT, ROOT, SAMPLE

ALL = ["parse", "categorize", "aggregate"]
RECORD = "build/doit-record.json"
MINE = f"""
def task_mine():
    return {{"actions": ["grep -o 'drop:r/[a-z]' {REPORT} | sort -u > mine.txt"],
            "file_dep": ["{REPORT}"], "targets": ["mine.txt"]}}
"""
ANOTHER_PROJECT = f"import pipeline\n{MINE}\npipeline.add_tasks(globals())\n"
WITH_ARGUMENTS = """
def task_greet():
    who = {"name": "who", "long": "who", "default": ""}
    return {"actions": ["echo hello %(who)s"], "params": [who], "verbosity": 2}
def task_rest():
    return {"actions": ["echo rest %(words)s"], "pos_arg": "words", "verbosity": 2}
"""
ODDLY_NAMED = f"""
task_count = 1
def task_harness():
    return {{"basename": "my-dump", "actions": ["mkdir -p {DUMP}"], "targets": ["{DUMP}"]}}
"""


def append(project, name, addition="\n"):
    with (project.folder / name).open("a") as stream:
        stream.write(addition)


def ran(project, *words):
    """The tasks that doit ran, and how many pairs were parsed."""
    result = project.doit("--reporter", "console", *words)
    tasks = re.findall(rf"^\.  ({'|'.join(ALL)}|mine)$", result.out, re.MULTILINE)
    return tasks, result.parsed[0] if "Parsed" in result.err else 0


def statuses(project):
    listed = project.doit("list", "--status", *ALL).out
    return "".join(re.search(rf"^(.) {name}", listed, re.MULTILINE)[1] for name in ALL)


def snapshot(project):
    files = (project.folder / "build").rglob("*")
    return {path: path.stat().st_mtime_ns for path in files}


@pytest.fixture
def three(checkout):
    for name in "abc":
        checkout.pair(name, f"<r><{name}/></r>", "<r/>")
    return checkout


def test_each_edit_runs_only_the_tasks_that_it_must(three):
    def after(name=None, addition="\n"):
        if name:
            append(three, name, addition)
        return ran(three, "classify")

    assert after() == (ALL, 3)
    assert after() == ([], 0)
    os.utime(three.folder / DUMP / "a.actual.xml")
    assert after() == (ALL[:1], 0)
    assert after(f"{DUMP}/a.actual.xml") == (ALL, 1)
    assert after("data/api.features.xml", "<features/>") == (ALL[1:], 0)
    assert after("data/rules.toml", '[[accept]]\ncauses = ["drop:r/a"]\n') == (ALL[1:], 0)
    assert after("pipeline/classify/domains.py") == (ALL[1:], 0)
    assert after("pipeline/cli/commands/plan.py") == ([], 0)
    assert after(REPORT) == (ALL[2:], 0)
    assert after("pipeline/model/causes.py") == (ALL, 3)
    assert after("data/rules.toml", '[[key]]\nelement = "a"\nby = "@k"') == (ALL, 3)


@pytest.mark.parametrize("embedded", [False, True])
def test_a_task_of_my_own_depends_on_the_report(three, embedded):
    three.write("dodo.py", ANOTHER_PROJECT) if embedded else append(three, "dodo.py", MINE)
    assert ran(three, "mine") == ([*ALL, "mine"], 3)
    assert ran(three, "mine") == ([], 0)
    three.pair("d", "<r><d/></r>", "<r/>")
    assert ran(three, "mine") == ([*ALL, "mine"], 1)
    assert (three.folder / "mine.txt").read_text().split()[-1] == "drop:r/d"


def test_a_task_of_my_own_works_on_the_sample_too(checkout):
    append(checkout, "dodo.py", MINE)
    assert ran(checkout, "mine")[0] == [*ALL, "mine"]


def test_a_task_after_a_command_is_not_its_dump(three):
    append(three, "dodo.py", MINE)
    for words in (["classify", "mine"], ["classify", "--rules", "k=v", "mine", "plan"]):
        three.write("k=v", "")
        (three.folder / "mine.txt").unlink(missing_ok=True)
        assert "Classified 3 files" in three.doit(*words).out
        assert (three.folder / "mine.txt").exists()


def test_dodo_and_add_tasks_give_one_graph(three, monkeypatch):
    def graph(dodo):
        made = {name: make() for name, make in dodo.items() if name.startswith("task_")}
        fields = {
            name: each if isinstance(each, dict) else vars(each) for name, each in made.items()
        }
        return {
            name: (each["doc"], each.get("task_dep"), each["targets"])
            for name, each in fields.items()
        }

    monkeypatch.setattr(sys, "argv", ["doit", "dump", "corpus", "--command", "cat"])
    monkeypatch.setattr("pipeline.cli.graph.forgive_a_full_disk", lambda: None)
    other = {"__file__": three.folder / "dodo.py"}
    pipeline.add_tasks(other)
    del other["task__default"]
    assert graph(runpy.run_path(str(three.folder / "dodo.py"))) == graph(other)
    assert graph(other)["task_parse"][1] == ["roundtrip"]


def test_status_tells_the_truth_and_changes_nothing(three):
    assert statuses(three) == "RRR"
    assert os.listdir(three.folder / "build") == ["api"]
    three.run("classify")
    assert statuses(three) == "UUU"
    assert "up-to-date" in three.doit("info", "aggregate").out
    three.write("data/rules.toml", '[[accept]]\ncauses = ["drop:r/a"]')
    assert statuses(three) == "URR"
    for side in ("expected", "actual"):
        (three.folder / DUMP / f"a.{side}.xml").rename(three.folder / side)
    before = snapshot(three)
    assert statuses(three) == "RRR"
    assert snapshot(three) == before


def test_always_forces_and_forget_runs_the_stages(three):
    three.doit("classify")
    assert ran(three, "-a", "classify") == (ALL, 3)
    assert three.doit("run", "--always-execute").parsed == (3, 0)
    three.doit("forget")
    assert ran(three, "classify") == (ALL, 0)


@pytest.mark.parametrize("ruin", [None, b'{"par', b"\xff\xfe", b"[]", b'{"parse": 1}'])
def test_a_ruined_record_is_a_miss(three, ruin):
    three.run("classify")
    three.write(RECORD, ruin) if ruin else (three.folder / RECORD).unlink()
    assert ran(three, "classify") == (ALL, 0)
    assert statuses(three) == "UUU"


def test_help_lists_the_options(checkout):
    assert "--verdicts FILE" in checkout.doit("help", "classify").out
    assert "--verdicts FILE" in checkout.doit("classify", "--help").out


def test_processes_are_refused_in_one_line(checkout):
    assert checkout.doit("-n", "2", "-P", "process", status=2).err.count("\n") == 1
    checkout.write("dodo.py", f"DOIT_CONFIG = {{'par_type': 'process'}}\n{ANOTHER_PROJECT}")
    assert "-P process" in checkout.doit("-n", "2", status=2).err


def test_the_words_of_my_own_tasks_are_not_read_as_commands(three):
    append(three, "dodo.py", MINE + WITH_ARGUMENTS)
    said = three.doit("greet", "--who", "diff", "classify", "who=x", "rest", "dump").out
    assert "hello diff" in said and "Classified 3 files" in said and "rest dump" in said
    for _ in ("absent", "there"):
        assert "Classified 3 files" in three.doit("classify", "mine.txt").out
        assert (three.folder / "mine.txt").exists()


def test_my_own_tasks_stay_the_default_whatever_names_them(project):
    project.write("dodo.py", f"import pipeline\n{ODDLY_NAMED}\npipeline.add_tasks(globals())")
    for words in ([], ["--single"]):
        assert ".  my-dump" in project.doit(*words).out
    project.write("dodo.py", "import pipeline\npipeline.add_tasks(globals())")
    project.pair("a", "<r/>")
    assert "Classified 1 file" in project.doit().out


def test_a_task_of_my_own_is_never_replaced(project):
    project.write("dodo.py", ANOTHER_PROJECT.replace("task_mine", "task_report"))
    assert "would replace task_report" in project.doit("report", status=2).err


def test_another_backend_keeps_a_record_of_its_own(three):
    three.doit("classify")
    assert ran(three, "--backend", "sqlite3", "classify") == (ALL, 0)
    assert three.doit("list", "--backend", "sqlite3", "--status", "parse").out.startswith("U")


def test_leaving_out_a_stage_gives_no_stale_result(three):
    three.run("classify")
    three.pair("d", "<r><d/></r>", "<r/>")
    for task in ("summary", "aggregate"):
        assert "--single" in three.doit("-s", task, status=2).err
    three.doit("ignore", "parse")
    assert "summary did not run" in three.doit("summary").err


def test_a_fresh_stage_that_doit_runs_anyway_is_told_of_once(three):
    three.doit("classify")
    result = three.doit("--check_file_uptodate", "timestamp", "classify", "plan")
    assert result.err.count("Parsed") == 1


def test_with_no_dump_named_the_rest_of_the_last_run_is_kept(project):
    project.pair("a", "<r><a/><b/></r>", "<r/>", dump="mine")
    project.write("said", "FAIL\ta\t\nPASS\tb\t\n")
    project.write("other.toml", '[[accept]]\ncauses = ["drop:r/a"]')
    project.run("classify", "mine", "--verdicts", "said")
    assert "classify mine --verdicts said" in project.run("classify", "--rules", "other.toml").err
    assert (project.causes(), project.report()["passed_files"]) == ({"a": ["drop:r/b"]}, ["b"])
    project.run("classify", "mine")
    assert project.causes() == {"a": ["drop:r/a", "drop:r/b"]}


def test_a_default_dump_that_was_written_since_is_taken(project):
    project.pair("old", "<r/>")
    project.pair("a", "<r/>", dump="mine")
    project.run("classify", "mine")
    project.run("classify")
    assert list(project.rows()) == ["a"]
    os.utime(project.folder / "build" / "last-run.json", (1, 1))
    project.run("classify")
    assert list(project.rows()) == ["old"]


def test_a_fresh_clone_takes_the_sample(checkout):
    files = len(list((SAMPLE / "dump").glob("*.expected.xml")))
    for words in ([], ["summary"], ["classify", "summary"], ["-n", "2", "classify"]):
        result = checkout.doit(*words)
        assert "sample" in result.err
        assert result.out.count(f"Classified {files} files") == 1
    categories = checkout.report("build/sample/classified.json")["summary"]["by_category"]
    assert all(categories[each] for each in [*"ABCDEF", "unknown"])
    assert "dump CORPUS" in checkout.refused("summary")


def test_doit_lists_every_task(checkout):
    lines = checkout.doit("list").out.splitlines()
    described = {line.split()[0] for line in lines if " " in line.strip()}
    assert described == {"roundtrip", *ALL, *COMMANDS}
    assert "stage of `dump`" in checkout.doit("roundtrip", status=2).err


def test_each_command_is_one_module():
    modules = {path.stem for path in (ROOT / "pipeline" / "cli" / "commands").glob("[a-z]*.py")}
    assert modules == COMMANDS.keys()


def test_doit_passes_every_argument_through(checkout):
    checkout.pair("a", "<r><a/></r>", "<r/>", dump="sub/k=v")
    below = {"cwd": checkout.folder / "sub"}
    checkout.doit(
        "-f", "../dodo.py", "classify", "k=v", "--out", "a=b.json", "plan", "--fixes", "1", **below
    )
    assert checkout.report("sub/a=b.json")["summary"]["total"] == 1
    assert "Repeating the last run: classify sub/k=v\n" in checkout.doit().err
    pair = "sub/k=v/a.expected.xml", "sub/k=v/a.actual.xml"
    assert "drop:r/a" in checkout.doit("diff", *pair, status=1).out
    assert "nowhere" in checkout.doit("classify", "nowhere", status=2).err


def test_clean_spares_dumps_fixtures_and_saved_reports(checkout):
    checkout.pair("a", "<r><a/></r>", "<r/>")
    checkout.doit("classify", "report", "fixtures")
    checkout.doit("classify", "--out", "build/api/main.json")
    assert f"remove build/roundtrip-cache, {REPORT}" in checkout.doit("clean", "-n").out
    assert (checkout.folder / REPORT).exists()
    checkout.doit("clean")
    assert sorted(os.listdir(checkout.folder / "build")) == ["api", "doit-record.json"]
    assert sorted(os.listdir(checkout.folder / "build" / "api")) == ["main.json", "roundtrip-dump"]
    assert len(os.listdir(checkout.folder / "roundtrip-fixtures")) == 2
