"""A folder in which the product is run as a user runs it."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from pipeline.cli import main

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "data" / "sample"
SHARED = ROOT.parent / "shared"
DUMP = "build/api/roundtrip-dump"
REPORT = "build/api/classified.json"
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def parsed(self):
        """How many pairs were parsed, and how many reused."""
        return tuple(map(int, re.search(r"Parsed (\d+) pairs?, reused (\d+)", self.err).groups()))


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def pair(self, flat, expected, actual=None, dump=DUMP):
        self.write(f"{dump}/{flat}.expected.xml", expected)
        if actual is not None:
            self.write(f"{dump}/{flat}.actual.xml", actual)

    def run(self, *words, status=0):
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.folder),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                code = main([str(word) for word in words])
            except SystemExit as stop:
                code = stop.code
        return checked(Result(code, out.getvalue(), err.getvalue()), status)

    def refused(self, *words):
        """The one message of a command that exits 2."""
        result = self.run(*words, status=2)
        (message,) = [line for line in result.err.splitlines() if line.startswith("error: ")]
        assert not result.out
        return message

    def json(self, *words, status=0):
        return json.loads(self.run(*words, "--json", status=status).out)

    def start(self, *words, module="pipeline", **options):
        options = {
            "cwd": self.folder,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        } | options
        command = [sys.executable, "-m", module, *map(str, words)]
        return subprocess.Popen(command, env=ENVIRONMENT, text=True, **options)

    def doit(self, *words, status=0, **options):
        return finished(self.start(*words, module="doit", **options), status)

    def report(self, name=REPORT):
        return json.loads((self.folder / name).read_bytes())

    def rows(self):
        return {row["file"]: row for row in self.report()["files"]}

    def causes(self):
        return {file: [cause["id"] for cause in row["causes"]] for file, row in self.rows().items()}


def checked(result, status):
    assert "Traceback" not in result.out + result.err, result.out + result.err
    assert result.status == status, result.err
    return result


def finished(process, status=0):
    out, err = process.communicate(timeout=300)
    return checked(Result(process.returncode, out or "", err or ""), status)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def running(column, number):
    """The live processes with this parent or process group."""
    table = subprocess.check_output(["ps", "-A", "-o", f"pid=,{column}=,stat="], text=True)
    rows = [line.split() for line in table.splitlines()]
    return [int(pid) for pid, own, state in rows if int(own) == number and state[0] != "Z"]
