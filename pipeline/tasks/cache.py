"""The cache: one folder a dump, of JSON files that carry their own checksum.

An entry is written under another name and renamed, and one that is missing or damaged is a miss,
so nothing here can be half true and all of it is disposable.
"""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from pipeline.files import cannot_write
from pipeline.terminal import note

KEPT_DUMPS = 8
_LOCK = "lock"
_PACKAGE = Path(__file__).parent.parent
_OPENING = b'{"checksum":"%s","value":'
_OPENING_LENGTH = len(_OPENING % (32 * b"0"))


def digest(*parts: bytes) -> str:
    state = hashlib.sha256()
    for part in parts:
        state.update(b"%d:" % len(part))
        state.update(part)
    return state.hexdigest()[:32]


@cache
def code_digest(*patterns: str) -> bytes:
    """Changes with the named sources of this package, and with lxml's version."""
    sources = sorted(path for pattern in patterns for path in _PACKAGE.glob(pattern))
    lxml = find_spec("lxml")
    sources += [Path(lxml.origin)] if lxml and lxml.origin else []
    return digest(*[path.read_bytes() for path in sources]).encode()


def stamp(status: os.stat_result) -> str:
    """Changes when a file does, even if the edit keeps its size and its mtime."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def stamp_of(path: Path | str) -> str | None:
    try:
        return stamp(os.stat(path))
    except OSError:
        return None


class Cache:
    """The entries of one dump. One run at a time has it open."""

    def __init__(self, root: Path, dump: Path) -> None:
        self.folder = root / digest(os.fsencode(dump))
        self._lock = lock(self.folder / _LOCK, f"another run on {dump}")
        os.utime(self.folder)
        others = [path for path in root.iterdir() if path.is_dir() and path != self.folder]
        for folder in sorted(others, key=_last_used, reverse=True)[KEPT_DUMPS - 1 :]:
            with suppress(OSError), (folder / _LOCK).open("ab") as unless_in_use:
                fcntl.lockf(unless_in_use, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder)

    def close(self) -> None:
        self._lock.close()

    def path(self, name: str) -> str:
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
        data = orjson.dumps(value)
        temporary = f"{self.folder}/{os.getpid()}.partial"
        try:
            with open(temporary, "wb") as stream:
                stream.write(_OPENING % digest(data).encode() + data + b"}")
            os.replace(temporary, self.path(name))
        except OSError as error:
            raise cannot_write(self.path(name), error) from None

    def names(self, prefix: str) -> set[str]:
        return {
            name.removesuffix(".json")
            for name in os.listdir(self.folder)
            if name.startswith(prefix)
        }

    def discard(self, names: Iterable[str]) -> None:
        """Remove these entries, and whatever a killed run was writing."""
        for path in [*map(self.path, names), *map(str, self.folder.glob("*.partial"))]:
            with suppress(OSError):
                os.unlink(path)


def _last_used(folder: Path) -> float:
    try:
        return folder.stat().st_mtime
    except OSError:
        return 0


def lock(path: Path, waiting_for: str) -> BinaryIO:
    """Wait for any other run that holds this file. Closing it, or dying, lets the next one in."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        stream = path.open("ab")
    except OSError as error:
        raise cannot_write(path.parent, error) from None
    try:
        fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        note(f"Waiting for {waiting_for}...")
        fcntl.lockf(stream, fcntl.LOCK_EX)
    return stream
