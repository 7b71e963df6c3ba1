"""The process in which a library runs, so that nothing it does can harm the run.

This file is run as a program, also on machines that lack this package: it imports only the
standard library. hosts.py is the other end of its connection.
"""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from multiprocessing.connection import Connection
from pathlib import Path
from traceback import walk_tb

# What came out, if anything; and the exception, or the exit status if it was not 0.
Answer = tuple[bytes | None, str | int]

_FRAMES = 20
_PID = os.getpid()  # a child that the library forks shares the connection, and must never answer


class _UsersPipeline:
    """Finds the user's own `pipeline`. Ours would hide one that is installed after it, or that
    has no __init__.py."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """As the import system asks."""
        if name != "pipeline":
            return None
        others = [each for each in sys.path if not Path(each, name, "roundtrip/host.py").exists()]
        return PathFinder.find_spec(name, others)


def _watch(lifeline: int, connection: Connection, folder: Path) -> None:
    """Fork a process that ends this one and its children when the run lets go, or is killed."""
    if os.fork() == 0:
        connection.close()
        os.setpgid(0, 0)
        os.read(lifeline, 1)
        with suppress(OSError):
            os.killpg(_PID, signal.SIGKILL)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)
    os.close(lifeline)


def _described(error: BaseException) -> str:
    """An exception as a message. In a forked child it is raised again, and ends that child."""
    if os.getpid() != _PID:
        raise error
    return f"{type(error).__name__}: {str(error).strip()}".strip().removesuffix(":")


def _stack(error: BaseException) -> list[str]:
    """Where it was raised, innermost first, if that is below the function that the user named.

    Modules stand for paths, which would differ between machines and end up in a shared page.
    """
    frames = list(walk_tb(error.__traceback__))[2:]
    return [
        f"  at {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}"
        for frame, line in reversed(frames[-_FRAMES:])
    ]


def _call(function: Callable[[bytes], object], most: int, extension: str, data: bytes) -> Answer:
    try:
        output = function(data)
    except BaseException as error:
        return None, "\n".join([_described(error), *_stack(error)])
    if isinstance(output, bytes | bytearray | memoryview):
        return bytes(output)[:most], 0
    return None, f"the function returned {type(output).__name__}, not bytes"


def _run(words: list[str], folder: Path, most: int, extension: str, data: bytes) -> Answer:
    """The files have fixed names, so no shell inside the command ever sees one from the corpus."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    source, target = folder / f"input{extension}", folder / f"output{extension}"
    source.write_bytes(data)
    reads, writes = (any(mark in word for word in words) for mark in ("{input}", "{output}"))
    filled = [
        word.replace("{input}", str(source)).replace("{output}", str(target)) for word in words
    ]
    with (
        open(os.devnull if reads else source, "rb") as stdin,
        open(os.devnull if writes else target, "wb") as stdout,
    ):
        status = subprocess.call(filled, stdin=stdin, stdout=stdout)
    if not target.is_file():
        return None, status
    with target.open("rb") as stream:
        output = stream.read(min(most, target.stat().st_size))
    return (output if output or writes else None), status


def _load(target: str | list[str], folder: Path, most: int) -> Callable[[str, bytes], Answer]:
    if isinstance(target, list):
        if not shutil.which(target[0]):
            raise FileNotFoundError(f"there is no program {target[0]} that may be run")
        return partial(_run, target, folder / "files", most)
    sys.path.insert(0, os.getcwd())
    sys.meta_path.insert(0, _UsersPipeline())
    module, _, name = target.partition(":")
    function = reduce(getattr, name.split("."), import_module(module))
    if not callable(function):
        raise TypeError(f"{name} is not a function")
    return partial(_call, function, most)


def main() -> None:
    """Answers each request. A bare string says why it cannot, and ends the run."""
    connection, folder = Connection(int(sys.argv[1])), Path(sys.argv[3])
    _watch(int(sys.argv[2]), connection, folder)
    del sys.argv[1:]
    try:
        target, most = connection.recv()
        round_trip = _load(target, folder, most)
        answer: Answer = None, 0
        while os.getpid() == _PID:
            connection.send(answer)
            answer = round_trip(*connection.recv())
    except BaseException as error:
        connection.send(_described(error))


if __name__ == "__main__":
    main()
