"""What happens to real processes when things go wrong."""

import os
import pty
import resource
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from pipeline import align
from pipeline.model.facts import MAX_BYTES, TOO_LARGE
from pipeline.tasks import workers
from tests.projects import DUMP, ENVIRONMENT, REPORT, finished, running, wait_until

PAIRS = 24


@pytest.fixture
def busy(project):
    for number in range(PAIRS):
        rows = "".join(f'<c n="{number}-{n}" x="1"/>' for n in range(9000))
        project.pair(f"{number}.xml", f"<r>{rows}</r>", f"<r>{rows}</r>".replace(' x="1"', ""))
    return project


def midway(project):
    process = project.start("classify", start_new_session=True)
    wait_until(lambda: len(list(project.folder.glob("build/roundtrip-cache/*/pair-*"))) >= 2)
    return process


def assert_right(project):
    assert list(project.causes().values()) == [["drop:r/c@x"]] * PAIRS


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda pid: os.kill(pid, signal.SIGKILL), -signal.SIGKILL),
        (lambda pid: os.killpg(pid, signal.SIGINT), 130),
    ],
    ids=["killed", "interrupted"],
)
def test_a_stopped_run_keeps_its_work_and_leaves_no_worker(busy, stop, status):
    process = midway(busy)
    stop(process.pid)
    finished(process, status)
    wait_until(lambda: not running("pgid", process.pid))
    assert not (busy.folder / REPORT).exists()
    assert busy.run("classify").parsed[1] >= 2
    assert_right(busy)


def test_a_worker_that_dies_costs_no_pair(busy):
    process = midway(busy)
    os.kill(running("ppid", process.pid)[0], signal.SIGKILL)
    finished(process)
    assert_right(busy)


@pytest.mark.parametrize("killed", [False, True])
def test_a_pair_that_cannot_fit_is_a_row(busy, monkeypatch, killed):
    def greedy(expected, *rest):
        if b'"3-0"' in expected:
            if killed:
                os.kill(os.getpid(), signal.SIGKILL)
            raise MemoryError
        return compare(expected, *rest)

    compare = align.pair_facts
    with monkeypatch.context() as patch:
        patch.setattr(align, "pair_facts", greedy)
        busy.run("classify")
    causes = busy.causes()
    assert causes.pop("3.xml") == ["input:oversized"]
    assert "memory" in busy.rows()["3.xml"]["causes"][0]["example"]["expected"]
    assert list(causes.values()) == [["drop:r/c@x"]] * (PAIRS - 1)
    assert busy.run("classify").parsed == (1, PAIRS - 1)
    assert_right(busy)


@pytest.mark.parametrize(
    ("memory", "jobs", "overlap"), [(10**9, 2, True), (2 * 10**7, 2, False), (10**9, 1, False)]
)
def test_memory_and_jobs_bound_what_runs_at_once(tmp_path, monkeypatch, memory, jobs, overlap):
    def meets_another(name):
        (tmp_path / name).touch()
        if overlap:
            return wait_until(lambda: len(os.listdir(tmp_path)) == 2)
        time.sleep(0.2)
        others = len(os.listdir(tmp_path)) > 1
        (tmp_path / name).unlink()
        return others

    monkeypatch.setattr(workers, "spare_memory", lambda: memory)
    met = dict(workers.spread(meets_another, ["a", "b"], [10**6] * 2, "", jobs))
    assert met == {"a": overlap, "b": overlap}


def test_ctrl_c_is_left_to_the_parent_of_a_worker():
    def work(_):
        return signal.getsignal(signal.SIGINT)

    assert list(workers.spread(work, ["a"], [10**6], "")) == [("a", signal.SIG_IGN)]


def test_a_run_that_stops_does_not_wait_for_its_workers(tmp_path):
    def work(name):
        if name == "fails":
            wait_until((tmp_path / "begun").exists)
            raise ValueError(name)
        (tmp_path / "begun").touch()
        time.sleep(15)
        (tmp_path / "ended").touch()

    with pytest.raises(ValueError, match="fails"):
        list(workers.spread(work, ["fails", "slow"], [10**6] * 2, "", jobs=2))
    assert not (tmp_path / "ended").exists()


def test_two_runs_at_once(busy):
    """The second waits for the first, however long that takes, and then finds its work done."""
    first = midway(busy)
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        second = busy.start("classify")
        said = second.stderr.readline()
    finally:
        os.killpg(first.pid, signal.SIGCONT)
    assert said.startswith("Waiting for another run")
    first, second = map(finished, [first, second])
    assert first.out == second.out
    assert (first.parsed, second.parsed) == ((PAIRS, 0), (0, PAIRS))
    assert_right(busy)


@pytest.mark.parametrize(
    ("fault", "status", "said"),
    [("KeyboardInterrupt", 130, "Interrupted"), ("ImportError", 2, "Windows")],
)
@pytest.mark.parametrize("entry", ['main(["--version"])', "graph_of({})"])
def test_a_fault_at_start_up_is_one_line(entry, fault, status, said):
    program = f"""
import sys
class Finder:
    def find_spec(name, *_):
        if name == "fcntl":
            raise {fault}
sys.modules.pop("fcntl", None)
sys.meta_path.insert(0, Finder)
from pipeline.cli import graph_of, main
sys.exit({entry})
"""
    result = subprocess.run(
        [sys.executable, "-c", program], env=ENVIRONMENT, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr.count("\n")) == (status, 1)
    assert said in result.stderr


def test_a_cache_that_cannot_be_removed(project):
    project.write("build/roundtrip-cache", "")
    assert "build/roundtrip-cache: cannot remove" in project.refused("clean")


@pytest.mark.parametrize("stopped_at", ["roundtrip-cache", REPORT])
def test_a_full_disk_leaves_the_report_whole(project, stopped_at, monkeypatch):
    unmeasured = {name: value for name, value in ENVIRONMENT.items() if "COVERAGE" not in name}
    monkeypatch.setattr("tests.projects.ENVIRONMENT", unmeasured)  # it could not save its data
    project.pair("a", "<r><a/></r>", "<r/>")
    time.sleep(0.05)  # past the tick, so that the next run need not write the ledger
    project.run("classify")
    before = (project.folder / REPORT).read_bytes()
    if stopped_at == REPORT:
        os.utime(project.folder / REPORT)  # all else is up to date
    else:
        project.pair("b", "<r><b/></r>", "<r/>")
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
    result = finished(project.start("classify", preexec_fn=full), 2)
    assert result.err.count("cannot write") == 1
    assert stopped_at in result.err
    assert (project.folder / REPORT).read_bytes() == before
    assert sorted(os.listdir((project.folder / REPORT).parent)) == [
        "classified.json",
        "roundtrip-dump",
    ]


def test_an_output_that_cannot_be_written(project):
    project.pair("a", "<r/>")
    project.write("file", "")
    assert "file/out.json: cannot write" in project.refused("classify", "--out", "file/out.json")


def test_limits_hold_under_a_cap_on_memory_and_time(project):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    project.pair("deep", "<r/>", "<a>" * 10**6)
    project.pair("large", "<r/>", "<r>")
    os.truncate(project.folder / DUMP / "large.actual.xml", MAX_BYTES + 1)
    finished(project.start("classify", preexec_fn=cap))
    assert project.causes() == {"deep": ["input:oversized"], "large": ["input:oversized"]}
    assert project.rows()["large"]["causes"][0]["example"]["actual"] == TOO_LARGE


def test_a_command_that_runs_out_of_memory_is_one_message(project, monkeypatch):
    def greedy(*_):
        raise MemoryError

    monkeypatch.setattr("pipeline.cli.commands.diff.pair_facts", greedy)
    project.write("a.xml", "<r/>")
    assert "not enough memory" in project.refused("diff", "a.xml", "a.xml")


@pytest.mark.parametrize("closed", [1, 2])
def test_a_closed_stream_is_no_error(project, closed):
    project.pair("a", "<r/>")
    result = finished(project.start("classify", preexec_fn=partial(os.close, closed)))
    assert ("Classified" in result.out, "Parsed" in result.err) == (closed == 2, closed == 1)


def test_a_closed_pipe_is_no_error(project):
    project.pair("a", "<r/>")
    reader, writer = os.pipe()
    os.close(reader)
    assert "Broken" not in finished(project.start("classify", stdout=writer)).err
    os.close(writer)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_on_a_terminal(project, monkeypatch, no_color):
    monkeypatch.setattr(
        "tests.projects.ENVIRONMENT", ENVIRONMENT | {"NO_COLOR": no_color, "TERM": "xterm"}
    )
    project.pair("a", "<r/>")
    screen, terminal = pty.openpty()
    finished(project.start("classify", stdout=terminal))
    assert (b"\x1b[" in os.read(screen, 1000)) != bool(no_color)
    os.close(screen)
    os.close(terminal)
