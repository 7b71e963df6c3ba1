"""Starting, asking and ending the processes of host.py.

A cluster's workers get this module by value, so it imports only the standard library.
"""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

# What came out, if anything; what went wrong, if anything; and whether it ran to its own end.
# It is a plain tuple because it travels between machines.
Trip = tuple[bytes | None, str, bool]

TIMED_OUT = "timeout after"  # starts the problem of a trip that we ended
KILLED = "killed by signal"  # and of one that a signal did

_START_SECONDS = 300
_POLL_SECONDS = 0.1
_TAIL_BYTES = 64_000
_TAIL_LINES = 20
_MESSAGE_LENGTH = 4000
_SHELL_SIGNAL = 128  # a shell exits with this plus the signal that killed its program
# What comes just before the message of an uncaught error, which is seldom the last line.
_ERROR_OPENINGS = (
    r"Traceback \(most recent call last\):\n(?: .*\n)+(?=\S)",  # Python
    r'^(?:Exception in thread ".*" |Caused by: |Unhandled exception\. )?'  # Java, .NET, JavaScript
    r"(?=[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::.*)?\n(?:.*\n){0,20}?[ \t]+at )",
    r"^thread .* panicked at .*:\n",  # Rust
    r"^(?=panic: )",  # Go
    r"^\S+:[0-9]+:in [`'].*?': (?=.*\)$)",  # Ruby
)


class Hosts:
    """One host for each thread that asks at once. ChildProcessError means it cannot start."""

    def __init__(
        self, target: str | list[str], folder: str | None, timeout: float, most: int
    ) -> None:
        self._opening = target, most
        self._folder = folder
        self._timeout = timeout
        self._program = Path(__file__).with_name("host.py").read_text("utf-8")
        self._idle: list[_Host] = []
        self._all: set[_Host] = set()
        self._closed = False

    def round_trip(self, file: str, extension: str, data: bytes) -> Trip:
        """One document through the library. `file` stands for its copy in any message."""
        try:
            host = self._idle.pop()
        except IndexError:
            host = self._start()
        output, problem, finished = host.ask((extension, data), self._timeout)
        # A failed command may have left children. A function that raised keeps its import.
        if finished and not (problem and isinstance(self._opening[0], list)):
            self._idle.append(host)
        else:
            self._all.discard(host)
            host.end()
        problem = problem.replace(f"{host.files}/input{extension}", file)
        return output, problem.replace(str(host.files), ".")[:_MESSAGE_LENGTH], finished

    def run_once(self, files: int, progress: Callable[[], object]) -> Trip:
        """Run a command that works through some files, and keep what it prints however it ends.

        It may take the timeout once for each, but only while `progress` or its output changes.
        """
        host = self._start()
        printed = host.files / "output"
        signs: list[object] = []

        def goes_on() -> bool:
            signs.append((progress(), printed.exists() and printed.stat().st_size))
            return len(signs) <= files and signs[-2:-1] != signs[-1:]

        goes_on()
        output, problem, finished = host.ask(("", b""), self._timeout, goes_on)
        if output is None:
            with suppress(OSError), printed.open("rb") as stream:
                output = stream.read(min(self._opening[1], printed.stat().st_size))
        return output, problem[:_MESSAGE_LENGTH], finished

    def close(self) -> None:
        """End every host, with all that it started."""
        self._closed = True
        while self._all:
            self._all.pop().end()

    def _start(self) -> "_Host":
        try:
            host = _Host(self._program, self._folder)
        except OSError as error:
            raise ChildProcessError(str(error)) from None
        self._all.add(host)
        problem = "the run is over" if self._closed else host.ask(self._opening, _START_SECONDS)[1]
        if problem:
            host.end()
            raise ChildProcessError(problem)
        return host


class _Host:
    def __init__(self, program: str, working_folder: str | None) -> None:
        folder = tempfile.mkdtemp(prefix="roundtrip-")
        self.files = Path(folder, "files")  # a command's input and output
        self._errors = Path(folder, "stderr")
        self._connection, far_connection = Pipe()
        self._lifeline, far_lifeline = socket.socketpair()
        with far_connection, far_lifeline, self._errors.open("ab") as errors:
            shared = far_connection.fileno(), far_lifeline.fileno()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", program, *map(str, shared), folder],
                cwd=working_folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                pass_fds=shared,
                start_new_session=True,
            )

    def ask(self, request: object, timeout: float, goes_on: Callable[[], bool] = bool) -> Trip:
        """Whenever the time is up, `goes_on` may grant as much again."""
        deadline = time.monotonic() + timeout
        try:
            os.truncate(self._errors, 0)
            self._connection.send(request)
            while not self._connection.poll(min(_POLL_SECONDS, timeout)):
                if self._process.poll() is not None:
                    raise EOFError
                if time.monotonic() > deadline:
                    if not goes_on():
                        return None, f"{TIMED_OUT} {timeout:g} s", False
                    deadline = time.monotonic() + timeout
            answer = self._connection.recv()
        except (EOFError, OSError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            return None, self._failure(self._process.returncode or 0), False
        if isinstance(answer, str):
            raise ChildProcessError(answer)
        output, status = answer
        if isinstance(status, str):
            return None, status, True
        return output, self._failure(status) if status else "", 0 <= status <= _SHELL_SIGNAL

    def end(self) -> None:
        """Its watcher kills it with its children, and closes the lifeline when that is done."""
        with suppress(OSError), self._lifeline:
            self._lifeline.shutdown(socket.SHUT_WR)
            self._lifeline.recv(1)
        self._process.kill()
        self._process.wait()

    def _failure(self, status: int) -> str:
        """A message whose first line is what went wrong, as near as standard error tells."""
        tail = b""
        with suppress(OSError), self._errors.open("rb") as stream:
            stream.seek(max(0, self._errors.stat().st_size - _TAIL_BYTES))
            tail = stream.read(_TAIL_BYTES)
        text = tail.decode("utf-8", "backslashreplace").strip()
        lines = text.splitlines()[-_TAIL_LINES:]
        if status < 0:
            names = {each.value: each.name for each in signal.Signals}
            reason = lines if status == -signal.SIGABRT else []  # only an abort says why
            return "\n".join([f"{KILLED} {names.get(-status, -status)}", *reason])
        for opening in _ERROR_OPENINGS:
            if found := list(re.finditer(opening, text, re.MULTILINE)):
                return text[found[-1].end() :]
        if len(lines) > 1:
            return "\n".join([lines[-1].strip(), "Standard error ended with:", *lines])
        return text or f"exit status {status}"
