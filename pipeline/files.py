"""Reading and writing the user's files, with errors that say what to do."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pipeline.errors import TriageError

PARTIAL = ".partial"  # ends the name of a file that is still being written
_LONE_SURROGATE = re.compile("[\ud800-\udc7f\udd00-\udfff]")  # that stands for no byte


def read_bytes(path: Path, what: str, most: int = -1) -> bytes:
    """A file's bytes, or the first `most` of them. `what` names it in an error."""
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
    """A name or a message that JSON can hold: bytes that are not UTF-8 are written as \\xNN."""
    name = str(name)
    if name.isascii():
        return name
    name = _LONE_SURROGATE.sub(lambda match: ascii(match[0])[1:-1], name)
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


@contextmanager
def replacing(path: Path | str) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, creating its folder. This is the one writer."""
    target = os.path.realpath(path) if os.path.islink(path) else os.path.abspath(path)
    if os.path.exists(target) and not (os.path.isfile(target) and os.access(target, os.W_OK)):
        raise TriageError(f"{path}: cannot write: it is not a writable file. Name another file.")
    folder = os.path.dirname(target)
    temporary = f"{folder}/.{os.urandom(8).hex()}{PARTIAL}"  # threads share a process id
    try:
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        with open(temporary, "wb") as stream:
            with suppress(OSError):  # a private file stays private
                os.fchmod(stream.fileno(), os.stat(target).st_mode)
            yield stream
        os.replace(temporary, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError):
            raise cannot_write(path, error) from None
        raise


def write(path: Path | str, data: bytes) -> None:
    """Replace a file with these bytes, whole or not at all."""
    with replacing(path) as stream:
        stream.write(data)


def cannot_write(path: Path | str, error: OSError) -> TriageError:
    """The error for a file that could not be written."""
    return TriageError(
        f"{path}: cannot write: {error.strerror}. Free some space, "
        "or use a folder that you may write to."
    )
