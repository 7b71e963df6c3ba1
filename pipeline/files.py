"""Reading and writing the user's files, with errors that say what to do."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pipeline.errors import TriageError


def read_bytes(path: Path, what: str, most: int = -1) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise TriageError(
            f"{path}: cannot read {what}: {error.strerror}. Check the path and its permissions."
        ) from None


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or the UTF-16 that Windows writes, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors)


def as_text(name: str | Path) -> str:
    """A file name that JSON can hold: bytes that are not UTF-8 are written as \\xNN."""
    name = str(name)
    return (
        name
        if name.isascii()
        else name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, creating its folder."""
    target = Path(os.path.realpath(path))
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise TriageError(f"{path}: cannot write: it is not a writable file. Name another file.")
    temporary = target.with_name(f".{os.getpid()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as stream:
            yield stream
        temporary.replace(target)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def write(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


def cannot_write(path: Path | str, error: OSError) -> TriageError:
    return TriageError(
        f"{path}: cannot write: {error.strerror}. Free some space, "
        "or use a folder that you may write to."
    )
