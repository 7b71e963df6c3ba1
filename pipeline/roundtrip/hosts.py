"""Starting, asking and ending the processes of host.py.

A cluster's workers get this module by value, so it imports only the standard library.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

# What came out, if anything; what went wrong, if anything; and whether it ran to its own end.
Trip = tuple[bytes | None, str, bool]

_START_SECONDS = 300
_POLL_SECONDS = 0.1
_TAIL_BYTES = 8000
_MESSAGE_LENGTH = 500
_SHELL_SIGNAL = 128  # a shell exits with this plus the signal that killed its program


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
        problem = problem.replace(f"{host.folder}/files/input{extension}", file)
        return output, problem.replace(f"{host.folder}/files", ".")[:_MESSAGE_LENGTH], finished

    def close(self) -> None:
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
        self.folder = tempfile.mkdtemp(prefix="roundtrip-")
        self._errors = Path(self.folder, "stderr")
        self._connection, far_connection = Pipe()
        self._lifeline, far_lifeline = socket.socketpair()
        with far_connection, far_lifeline, self._errors.open("ab") as errors:
            shared = far_connection.fileno(), far_lifeline.fileno()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", program, *map(str, shared), self.folder],
                cwd=working_folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                pass_fds=shared,
                start_new_session=True,
            )

    def ask(self, request: object, timeout: float) -> Trip:
        deadline = time.monotonic() + timeout
        try:
            os.truncate(self._errors, 0)
            self._connection.send(request)
            while not self._connection.poll(min(_POLL_SECONDS, timeout)):
                if self._process.poll() is not None:
                    raise EOFError
                if time.monotonic() > deadline:
                    return None, f"timeout after {timeout:g} s", False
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
        if status < 0:
            names = {each.value: each.name for each in signal.Signals}
            return f"killed by signal {names.get(-status, -status)}"
        tail = b""
        with suppress(OSError), self._errors.open("rb") as stream:
            stream.seek(max(0, self._errors.stat().st_size - _TAIL_BYTES))
            tail = stream.read(_TAIL_BYTES)
        lines = tail.decode("utf-8", "backslashreplace").strip().splitlines()
        return lines[-1].strip() if lines else f"exit status {status}"
