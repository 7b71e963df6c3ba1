"""A real scheduler and two real workers, on loopback."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.projects import finished, wait_until

distributed = pytest.importorskip("distributed")

LIBRARY = """
import os, pathlib, time

def roundtrip(data):
    pathlib.Path(os.environ.get("SEEN", os.devnull)).touch()
    time.sleep(0.05)
    if b">7<" in data:
        raise ValueError("seven")
    return data.replace(b' x="1"', b"")
"""


@pytest.fixture
def cluster(tmp_path):
    folder = tmp_path / "workers"
    folder.mkdir()
    (folder / "library.py").write_text(LIBRARY)
    processes = []

    def start(*words, **environment):
        command = [
            sys.executable,
            "-m",
            "dask",
            *words,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        environment = os.environ | environment
        processes.append(
            subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        )

    def address():
        with suppress(OSError, ValueError):
            return json.loads((folder / "scheduler.json").read_text())["address"]

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        for number in range(2):
            start(
                "worker",
                wait_until(address),
                "--nthreads",
                "1",
                "--no-nanny",
                SEEN=str(folder / f"seen{number}"),
            )
        yield address(), processes[1], folder / "seen0"
    finally:
        for process in processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def test_the_report_equals_the_local_one_even_if_a_worker_is_killed(project, cluster):
    address, worker, seen = cluster
    for number in range(80):
        project.write(f"corpus/{number}.xml", f'<r x="{number % 3}">{number}</r>')

    def outcome():
        return project.report() | {"generated": ""}

    project.write("library.py", LIBRARY)
    project.run("dump", "corpus", "--function", "library:roundtrip")
    local = outcome()
    (project.folder / "library.py").unlink()
    on_cluster = "dump", "corpus", "--function", "library:roundtrip", "--scheduler", address
    finished(project.start(*on_cluster))
    assert outcome() == local

    finished(project.start("dump", "corpus", "--command", "cat", "--scheduler", address))
    assert len(project.report()["passed_files"]) == 80
    assert (
        "cannot start"
        in finished(
            project.start("dump", "corpus", "--command", "absent", "--scheduler", address), 2
        ).err
    )

    seen.unlink(missing_ok=True)
    process = project.start(*on_cluster)
    wait_until(seen.exists)
    worker.kill()
    finished(process)
    assert outcome() == local


def test_a_worker_on_another_python_is_one_clear_line(project, cluster):
    def pose_as_python_3_99():
        from distributed import versions

        true = versions.get_system_info()
        versions.get_system_info = lambda: true | {"python": "3.99.0.final.0"}

    address = cluster[0]
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2)
        client.run(pose_as_python_3_99)
    project.write("corpus/a.xml", "<r/>")
    result = finished(
        project.start("dump", "corpus", "--command", "cat", "--scheduler", address), 2
    )
    assert "a worker runs Python 3.99" in result.err.splitlines()[-1]
    assert len(result.err.splitlines()) == 2
