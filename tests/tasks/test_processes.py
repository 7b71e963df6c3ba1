"""What happens to real processes when things go wrong."""

import os
import pty
import resource
import signal
from functools import partial

import pytest

from pipeline.model.facts import MAX_BYTES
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
        (lambda pid: os.kill(running("ppid", pid)[0], signal.SIGKILL), 2),
    ],
    ids=["killed", "interrupted", "a worker dies"],
)
def test_a_stopped_run_keeps_its_work_and_leaves_no_worker(busy, stop, status):
    process = midway(busy)
    stop(process.pid)
    result = finished(process, status)
    assert ("worker process died" in result.err) == (status == 2)
    wait_until(lambda: not running("pgid", process.pid))
    assert not (busy.folder / REPORT).exists()
    assert busy.run("classify").parsed[1] >= 2
    assert_right(busy)


def test_two_runs_at_once(busy):
    first, second = map(finished, [busy.start("classify"), busy.start("classify")])
    assert first.out == second.out
    assert_right(busy)


@pytest.mark.parametrize("room", [100, 1800])
def test_a_full_disk_leaves_the_report_whole(project, room):
    project.pair("a", "<r><a/></r>", "<r/>")
    project.run("classify")
    before = (project.folder / REPORT).read_bytes()
    project.pair("b", "<r><b/></r>", "<r/>")
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    result = finished(project.start("classify", preexec_fn=full), 2)
    assert result.err.count("cannot write") == 1
    assert (project.folder / REPORT).read_bytes() == before
    assert sorted(os.listdir((project.folder / REPORT).parent)) == [
        "classified.json",
        "roundtrip-dump",
    ]


def test_an_output_that_cannot_be_written(project):
    project.pair("a", "<r/>")
    project.write("file", "")
    assert "file/out.json: cannot write" in project.refused("classify", "--out", "file/out.json")
    assert "would replace an input" in project.refused("classify", "--out", "data/rules.toml")


def test_limits_hold_under_a_cap_on_memory_and_time(project):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    project.pair("deep", "<r/>", "<a>" * 10**6)
    project.pair("large", "<r/>", "<r>")
    os.truncate(project.folder / DUMP / "large.actual.xml", MAX_BYTES + 1)
    finished(project.start("classify", preexec_fn=cap))
    assert project.causes() == {"deep": ["input:oversized"], "large": ["input:oversized"]}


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
