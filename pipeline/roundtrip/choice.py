"""Which library to run. It comes from the user's own arguments, or their own last `dump`."""

import json
import os
import re
import shlex
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import TriageError
from pipeline.files import replacing

KINDS = ("command", "function", "harness")
DEFAULT_TIMEOUT = 60.0
NAME_A_LIBRARY = "Name it with --command, --function or --harness, or run `dump` first."
_SHELL_SYNTAX = re.compile(r"[|&;<]+|[0-9]?>.*|<\{input\}")
_MISSPELLED = re.compile(r"(?<!\$)(?!\{input\}|\{output\})(?i:\{(in|out)(?:put)?_?(?:file)?\})")


class Library(NamedTuple):
    """How to run the user's library, as they typed it."""

    kind: str  # one of KINDS
    text: str
    folder: str  # where it was typed, and runs
    timeout: float

    def __str__(self) -> str:
        return f"--{self.kind} {shlex.quote(self.text)}"

    def target(self) -> str | list[str]:
        """A function's name, or a command's words."""
        if self.kind == "function":
            if not re.fullmatch(r"[\w.-]+(?<!\.py):[\w.]+", self.text):
                raise TriageError(
                    f"{self}: this names no function. Write MODULE:NAME as for an import, "
                    "such as tools.xml:roundtrip for tools/xml.py."
                )
            return self.text
        try:
            words = shlex.split(self.text)
        except ValueError as error:
            raise TriageError(f"{self}: {str(error).lower()}. Mend the quotes.") from None
        if not words:
            raise TriageError(f"{self}: the command is empty. Name a program.")
        if any(_SHELL_SYNTAX.fullmatch(word) and word in self.text.split() for word in words):
            raise TriageError(
                f'{self}: no shell runs this. Write sh -c "..." around a pipe or a redirection.'
            )
        if self.kind == "command" and (slip := _MISSPELLED.search(self.text)):
            raise TriageError(
                f"{self}: nothing fills in {slip[0]}. Write {{{slip[1].lower()}put}}."
            )
        if self.kind == "harness" and "{dump}" not in self.text:
            raise TriageError(f"{self}: it is not told where to dump. Put {{dump}} in it.")
        return [os.path.expanduser(word) for word in words]


def typed_library(arguments: Namespace, folder: Path) -> Library | None:
    """The one that a command line names, if any."""
    for kind in KINDS:
        if (text := getattr(arguments, kind)) is not None:
            return Library(kind, text, str(folder), arguments.timeout or DEFAULT_TIMEOUT)
    return None


def record_library(path: Path, library: Library) -> None:
    """Note it for later commands in this folder."""
    with replacing(path) as stream:
        record = {"library": library._asdict(), "identity": _identity(path, stream.fileno())}
        stream.write(json.dumps(record, indent=2).encode())


def recorded_library(path: Path) -> Library | None:
    """None unless `record_library` wrote this very file."""
    try:
        with path.open("rb") as stream:
            record = json.load(stream)
            own = record["identity"] == _identity(path, stream.fileno())
        return Library(**record["library"]) if own else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _identity(path: Path, descriptor: int) -> list[object]:
    """What no copy of the record keeps, so one that came in an archive or a clone runs nothing."""
    status = os.fstat(descriptor)
    return [str(path), status.st_ino, status.st_uid]
