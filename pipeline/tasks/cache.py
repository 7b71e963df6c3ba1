"""The cache: folders of JSON files that carry their own checksum.

An entry is written under another name and renamed, and one that is missing or damaged is a miss,
so nothing here can be half true and all of it is disposable.
"""

import fcntl
import hashlib
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from pipeline.files import PARTIAL, cannot_write, write
from pipeline.terminal import note

KEPT_DUMPS = 8
_DUMP_FOLDER = "dump-"
_SOURCE_ROOT = Path(__file__).parent.parent.parent
_IMPORT = re.compile(rb"from (pipeline[\w.]*) import (\([^)]*|.*)|import (pipeline\.[\w.]+)")
_OPENING = b'{"checksum":"%s","value":'
_OPENING_LENGTH = len(_OPENING % (32 * b"0"))


def digest(*parts: bytes) -> str:
    """A hash that differs whenever the parts do."""
    state = hashlib.sha256()
    for part in parts:
        state.update(b"%d:" % len(part))
        state.update(part)
    return state.hexdigest()[:32]


@cache
def code_digest(module: str) -> bytes:
    """Changes with a module, with all of this package that it imports, and with lxml's version.

    The imports are read from the sources, so that asking loads none of them.
    """
    reached = [module]
    for name in reached:
        reached += [each for each in _imports(name) if each not in reached]
    lxml = find_spec("lxml")
    version = Path(lxml.origin).read_bytes() if lxml and lxml.origin else b""
    return digest(version, *map(_source, sorted(reached))).encode()


@cache
def _source(module: str) -> bytes:
    """A module's or a package's source. Any other name has none."""
    stem = f"{_SOURCE_ROOT}/{module.replace('.', '/')}"
    for path in (f"{stem}.py", f"{stem}/__init__.py"):
        with suppress(OSError), open(path, "rb") as stream:
            return stream.read()
    return b""


@cache
def _imports(module: str) -> frozenset[str]:
    found = set()
    for package, names, plain in _IMPORT.findall(_source(module)):
        found.add((package or plain).decode())
        if package.count(b".") < 2:  # only a package has modules among its names
            found.update((package + b"." + name).decode() for name in re.findall(rb"\w+", names))
    return frozenset(found - {"pipeline"})


def stamp(status: os.stat_result) -> str:
    """Changes when a file does, even if the edit keeps its size and its mtime."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def stamp_of(path: Path | str) -> str | None:
    """A file's stamp, or None if it is not there."""
    try:
        return stamp(os.stat(path))
    except OSError:
        return None


class Cache:
    """One folder of entries. The folder appears when the first is stored."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> str:
        """Where an entry is, or would be."""
        return f"{self.folder}/{name}.json"

    def load(self, name: str) -> Any:
        """An entry's value, or None."""
        try:
            with open(self.path(name), "rb", buffering=0) as stream:
                data = stream.read()
        except OSError:
            return None
        value = data[_OPENING_LENGTH:-1]
        intact = data.startswith(_OPENING % digest(value).encode()) and data.endswith(b"}")
        return orjson.loads(value) if intact else None

    def store(self, name: str, value: object) -> None:
        """Write an entry, whole or not at all."""
        data = orjson.dumps(value)
        write(self.path(name), _OPENING % digest(data).encode() + data + b"}")

    def names(self, prefix: str = "") -> set[str]:
        """The entries whose names start so."""
        try:
            files = os.listdir(self.folder)
        except OSError:
            return set()
        return {name[:-5] for name in files if name.startswith(prefix) and name.endswith(".json")}

    def discard(self, names: Iterable[str]) -> None:
        """Remove these entries."""
        for name in names:
            with suppress(OSError):
                os.unlink(self.path(name))


def cache_of(root: Path, dump: Path) -> Cache:
    """The entries of one dump."""
    return Cache(root / f"{_DUMP_FOLDER}{digest(os.fsencode(dump))}")


def lock(root: Path, in_use: Cache) -> BinaryIO:
    """Wait for any other run to finish its stages. Closing the result, or dying, lets the next in.

    The holder also clears away what a killed run was writing, and the dumps unused for longest.
    """
    try:
        in_use.folder.mkdir(parents=True, exist_ok=True)
        stream = (root / "lock").open("ab")
    except OSError as error:
        raise cannot_write(root, error) from None
    try:
        fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        note("Waiting for another run in this project...")
        fcntl.lockf(stream, fcntl.LOCK_EX)
    with suppress(OSError):
        os.utime(in_use.folder)
        for name in os.listdir(in_use.folder):
            if name.endswith(PARTIAL):
                os.unlink(in_use.folder / name)
        others = set(root.glob(f"{_DUMP_FOLDER}*")) - {in_use.folder}
        for folder in sorted(others, key=os.path.getmtime, reverse=True)[KEPT_DUMPS - 1 :]:
            shutil.rmtree(folder)
    return stream
