"""What keeps a result true while files change under a run. Each test fails without its guard."""

import json
import os
import shutil
import time
from types import SimpleNamespace

import pytest

from pipeline import machine
from pipeline.cli.commands import plan
from pipeline.files import PARTIAL
from pipeline.tasks import cache, store
from pipeline.tasks.parse import Parse
from tests.projects import DUMP, REPORT

CACHE = "build/roundtrip-cache"


def after(monkeypatch, owner, name, then):
    """Have something happen just as a function of the product returns."""
    original = getattr(owner, name)

    def followed(*arguments):
        result = original(*arguments)
        then()
        return result

    monkeypatch.setattr(owner, name, followed)


@pytest.mark.parametrize(
    ("changed", "age"), [(10**18 + 1, 10**6), (10**18, 10**9)], ids=["fine", "whole seconds"]
)
def test_an_edit_within_one_tick_of_the_clock_is_seen(project, monkeypatch, changed, age):
    def stat(path):
        size = os.stat(path).st_size
        return SimpleNamespace(st_size=size, st_mtime_ns=changed, st_ctime_ns=changed, st_ino=1)

    monkeypatch.setattr(store, "os", SimpleNamespace(stat=stat))
    monkeypatch.setattr(store, "time", SimpleNamespace(time_ns=lambda: changed + age))
    for tag in "ab":
        project.pair("a", f"<r><{tag}/></r>", "<r/>")
        project.run("classify")
        assert project.causes() == {"a": [f"drop:r/{tag}"]}


def test_an_edit_that_keeps_size_and_mtime_is_seen(project):
    for tag in "ab":
        project.pair("a", f"<r><{tag}/></r>", "<r/>")
        for path in (project.folder / DUMP).iterdir():
            os.utime(path, (1, 1))
        time.sleep(0.05)  # past the tick, so that the stamps are believed
        project.run("classify")
        assert project.causes() == {"a": [f"drop:r/{tag}"]}


def test_a_damaged_entry_is_parsed_again_though_its_pair_is_unchanged(project):
    project.pair("a", "<r><a/></r>", "<r/>")
    time.sleep(0.05)
    project.run("classify")
    (entry,) = project.folder.glob(f"{CACHE}/*/pair-*")
    entry.write_bytes(entry.read_bytes().replace(b"r/a", b"r/b"))
    assert project.run("classify").parsed == (1, 0)


def test_an_entry_that_is_damaged_during_the_run_is_one_message(project, monkeypatch):
    def damage():
        next(project.folder.glob(f"{CACHE}/*/pair-*")).write_text("{}")

    project.pair("a", "<r><a/></r>", "<r/>")
    with monkeypatch.context() as patch:
        after(patch, Parse, "run", damage)
        assert "damaged during the run" in project.refused("classify")
    assert project.run("classify").parsed == (1, 0)


def test_a_pair_that_changes_during_the_run_is_one_message(project, monkeypatch):
    many = "".join(f"<a>{number}</a>" for number in range(99))  # more values than facts keep
    project.pair("a", f"<r>{many}</r>", f"<r>{'<a>x</a>' * 99}</r>")
    project.write("data/rules.toml", '[[accept]]\ncauses = ["value:r/a"]\nfrom = ["1"]')
    after(monkeypatch, Parse, "run", lambda: project.pair("a", "<r/>", "<r/>"))
    assert "changed during the run" in project.refused("classify")


def test_a_command_reads_its_own_report_though_another_run_replaces_it(project, monkeypatch):
    def run(call):
        project.write("theirs", "{}").replace(project.folder / REPORT)
        return original(call)

    original = plan.run
    monkeypatch.setattr(plan, "run", run)
    project.pair("a", "<r><a/></r>", "<r/>")
    assert project.json("plan")["steps"][0]["causes"] == ["drop:r/a"]


def test_the_lock_is_let_go_before_the_commands_run(project, monkeypatch):
    def run(_):
        with project.start("classify") as other:
            said = other.stderr.readline()
            other.kill()
        assert said.startswith("Parsed")

    monkeypatch.setattr(plan, "run", run)
    project.pair("a", "<r/>")
    project.run("plan")


def test_what_a_killed_run_was_writing_is_cleared_away(project):
    project.pair("a", "<r/>")
    project.run("classify")
    left = project.write(next(project.folder.glob(f"{CACHE}/dump-*")) / f".1{PARTIAL}", "")
    project.run("classify")
    assert not left.exists()


def test_another_version_of_lxml_is_other_code(project, monkeypatch):
    lxml = project.write("lxml.py", '__version__ = "1"')
    monkeypatch.setattr(cache, "find_spec", lambda _: SimpleNamespace(origin=lxml))
    before = cache.code_digest.__wrapped__(store.__name__)
    lxml.write_text('__version__ = "2"')
    assert cache.code_digest.__wrapped__(store.__name__) != before


def test_the_parts_of_a_digest_do_not_run_together(project):
    project.pair("a", "<r><a/></r>", "<r/>")
    project.pair("b", "<r><a/></r><", "r/>")
    project.run("classify")
    assert project.causes() == {"a": ["drop:r/a"], "b": ["input:bad-expected"]}


def test_a_device_in_the_dump_is_not_read(project):
    project.pair("a", "<r/>")
    (project.folder / DUMP / "a.actual.xml").symlink_to(os.devnull)
    project.run("classify")
    assert project.causes() == {"a": ["input:unreadable"]}


def test_a_broken_link_to_the_rules_is_no_absence(project):
    project.pair("a", "<r/>")
    (project.folder / "data").mkdir()
    (project.folder / "data" / "rules.toml").symlink_to("gone.toml")
    assert "cannot read the rules" in project.refused("classify")


def test_what_is_no_regular_file_is_not_replaced(project):
    project.pair("a", "<r/>")
    os.mkfifo(project.folder / "pipe")
    assert "not a writable file" in project.refused("classify", "--out", "pipe")
    assert (project.folder / "pipe").is_fifo()


def test_a_saved_report_is_not_explained_by_a_dump_that_has_changed(project):
    project.pair("a", "<r><a/></r>", "<r/>")
    project.run("classify", "--out", "saved.json")
    project.pair("a", "<r><a/><b/></r>", "<r/>")
    result = project.run("explain", "drop:r/a", "--report", "saved.json")
    assert "has changed in its dump" in " ".join((result.out + result.err).split())


def test_a_copied_project_means_its_own_dump(project, tmp_path):
    project.pair("a", "<r/>", dump="mine")
    project.run("classify", "mine")
    project.folder = shutil.copytree(project.folder, tmp_path / "copy")
    project.run("classify")
    assert project.report()["dump_dir"] == str(project.folder / "mine")


@pytest.mark.parametrize("ruin", ["[", "[]", json.dumps({"dump": 1})])
def test_a_ruined_last_run_is_forgotten(project, ruin):
    project.pair("a", "<r/>")
    project.write("build/last-run.json", ruin)
    project.run("summary")
    assert list(project.rows()) == ["a"]


def test_a_containers_limit_bounds_the_memory(project, monkeypatch):
    limits = [project.write("none", "max\n"), project.write("some", "1000\n")]
    monkeypatch.setattr(machine, "_CONTAINER_LIMITS", limits)
    assert machine.spare_memory() == 500
