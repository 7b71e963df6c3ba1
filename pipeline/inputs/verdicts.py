"""The harness's own account of a run."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import TriageError
from pipeline.files import as_text, decode, read_bytes

VERDICTS_FILE = "verdicts.tsv"
PASS, SKIP, FAIL = "PASS", "SKIP", "FAIL"
ERROR_KINDS = ("LOADFAIL", "GETDATAFAIL", "CREATEFAIL")
PIPELINE_ERROR = "PIPELINE_ERROR"

_STATUSES = "|".join(["PASS", "SKIP", "FAIL", PIPELINE_ERROR, *ERROR_KINDS])
_LINE = re.compile(
    rf"^ *({_STATUSES}) *\t([^\t\n]*[^\s])[ ]*(?:\t(.*))?$", re.MULTILINE | re.IGNORECASE | re.ASCII
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Verdict(NamedTuple):
    status: str
    file: str
    detail: str


class Verdicts(NamedTuple):
    path: Path
    written_ns: int
    by_key: dict[str, Verdict]


def flatten(file: str) -> str:
    return file.replace("/", "__")


def name_key(name: str) -> str:
    """What a corpus path and its flat name share, however a system spells accents and folders."""
    name = name if name.isascii() else unicodedata.normalize("NFC", as_text(name))
    return flatten(name).replace("\\", "__")


def parse_verdicts(data: bytes) -> dict[str, Verdict]:
    """The last verdict on each file. A name that is not UTF-8 keeps its bytes."""
    text = decode(data, "surrogateescape").replace("\r", "\n")
    verdicts = {}
    for status, file, detail in _LINE.findall(_COLOUR.sub("", text)):
        file = file.replace("\\", "/").removeprefix("./")
        verdicts[name_key(file)] = Verdict(status.upper(), file, as_text(detail.strip()))
    return verdicts


def read_verdicts(path: Path) -> Verdicts:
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


def format_verdicts(verdicts: list[Verdict]) -> bytes:
    lines = (f"{status}\t{file}\t{' '.join(detail.split())}\n" for status, file, detail in verdicts)
    return "".join(lines).encode("utf-8", "surrogateescape")
