"""The harness's own account of a run: a status for each file, among whatever else it prints."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import TriageError
from pipeline.files import as_text, decode, read_bytes
from pipeline.inputs.corpus import is_document

VERDICTS_FILE = "verdicts.tsv"
PASS, SKIP, FAIL = "PASS", "SKIP", "FAIL"
ERROR_KINDS = ("LOADFAIL", "GETDATAFAIL", "CREATEFAIL")
PIPELINE_ERROR = "PIPELINE_ERROR"

_STATUSES = {PASS, SKIP, FAIL, PIPELINE_ERROR, *ERROR_KINDS}
_GOES_ON = "\n\t\t"  # starts a further line of a detail: its first two columns are empty
_LINE = re.compile(
    rf"^ *([A-Za-z][\w -]{{0,30}}?) *\t([^\t\n]*[^\s]) *(?:\t(.*(?:{_GOES_ON}.*)*))?$", re.MULTILINE
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Two sorts of word that are not among the statuses: those of a failure, and those of a log.
_tells_of_failure = re.compile(
    "ERR|FAIL|FATAL|CRASH|ABORT|PANIC|EXCEPT|SEGV|FAULT|KILL|TIMED?[ _-]?OUT|HANG|HUNG"
).search
_tells_of_progress = re.compile(
    "(TRACE|DEBUG|INFO|NOTE|NOTICE|WARN|LOG|RUN|RUNNING|START|BEGIN|READ|LOAD|TIME)(ING|ED)?"
).fullmatch


class Verdict(NamedTuple):
    """What became of one file. A status that we do not know is PIPELINE_ERROR here."""

    status: str
    file: str
    detail: str


class Verdicts(NamedTuple):
    """A file of verdicts."""

    path: Path
    written_ns: int
    by_key: dict[str, Verdict]


def flatten(file: str) -> str:
    """A corpus path as one file name."""
    return file.replace("/", "__")


def name_key(name: str) -> str:
    """What a corpus path and its flat name share, however a system spells accents and folders."""
    name = name if name.isascii() else unicodedata.normalize("NFC", as_text(name))
    return flatten(name).replace("\\", "__")


def parse_verdicts(data: bytes, documents: Iterable[str] = ()) -> dict[str, Verdict]:
    """The last verdict on each file, by name key. A name that is not UTF-8 keeps its bytes.

    A word that we do not know is a status where it stands before a document's name: one with a
    usual extension, or with that of another verdict or of one of `documents`.
    """
    text = decode(data, "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
    lines = _LINE.findall(_COLOUR.sub("", text))
    judged = (file for word, file, _ in lines if word.upper() in _STATUSES)
    extensions: set[str] | None = None
    verdicts: dict[str, Verdict] = {}
    for word, file, detail in lines:
        status, file = word.upper(), file.replace("\\", "/").removeprefix("./")
        key, detail = name_key(file), as_text(detail.replace(_GOES_ON, "\n").strip())
        if status not in _STATUSES:
            if extensions is None:
                extensions = set(map(_extension, [*judged, *documents]))
            may_be_status = word == status and key not in verdicts and not _tells_of_progress(word)
            if not (may_be_status or _tells_of_failure(status)):
                continue
            if not (is_document(file) or key in verdicts or _extension(file) in extensions):
                continue
            status, detail = PIPELINE_ERROR, f"{status}: {detail}" if detail else status
        verdicts[key] = Verdict(status, file, detail)
    return verdicts


def read_verdicts(path: Path) -> Verdicts:
    """A file with no verdict in it is an error."""
    try:
        by_key = parse_verdicts(read_bytes(path, "the verdicts"))
    except UnicodeError as error:
        raise TriageError(
            f"{path}: the verdicts are not text ({error}). Save them as UTF-8."
        ) from None
    if not by_key:
        raise TriageError(
            f"{path}: no line is a verdict. Save the harness's output there, as "
            "STATUS<TAB>path<TAB>detail lines, or classify without it."
        )
    return Verdicts(path, path.stat().st_mtime_ns, by_key)


def format_verdicts(verdicts: Iterable[Verdict]) -> bytes:
    """Lines that read back as these verdicts, if each detail is one that `as_detail` could give."""
    lines = (
        "\t".join([status, file, detail.replace("\n", _GOES_ON)]) + "\n"
        for status, file, detail in verdicts
    )
    return "".join(lines).encode("utf-8", "surrogateescape")


def as_detail(message: str) -> str:
    """A library's message in a form that the verdicts keep as it is, so that it has one id."""
    first, *rest = as_text(_COLOUR.sub("", message)).strip().splitlines() or [""]
    return "\n".join([" ".join(first.split()), *rest])


def _extension(file: str) -> str:
    """Words without an extension are a sentence, and so have their own text for one."""
    return os.path.splitext(file)[1].lower() or (file if " " in file else "")
