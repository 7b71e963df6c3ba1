"""Which files a dump holds, and which of them belong to the harness's latest run."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import TriageError, counted
from pipeline.files import as_text, decode
from pipeline.inputs.verdicts import (
    ERROR_KINDS,
    FAIL,
    PASS,
    PIPELINE_ERROR,
    SKIP,
    Verdict,
    Verdicts,
    name_key,
)

EXPECTED, ACTUAL, STATUS = ".expected.xml", ".actual.xml", ".status"
EXPECTED_ZIP, ACTUAL_ZIP = ".expected.zip", ".actual.zip"
# What follows a flat name, and the field of `Dumped` that such a file fills.
SUFFIXES = {
    EXPECTED: "expected",
    ACTUAL: "actual",
    EXPECTED_ZIP: "expected",
    ACTUAL_ZIP: "actual",
    STATUS: "status",
}
UNFINISHED = ".unfinished"  # there while `dump` writes the folder
GET_A_DUMP = (
    "Make one with `dump CORPUS --command '...'`, or name your harness's folder: "
    "`classify DUMP_DIR`."
)

_LEFTOVERS = {
    "passing": "left out {pairs} that the verdicts call PASS or SKIP",
    "unmentioned": "left out {pairs} that the verdicts do not mention",
    "old actual": "ignored the old actual document of {pairs} with a new pipeline error",
    "newer": "classified {pairs} newer than the verdicts, against them; save the verdicts again",
}
_UNPACKED = 5  # times an archive's size


class Pair(NamedTuple):
    """The paths of two documents. The expected one may be absent."""

    expected: str
    actual: str

    def unpacked(self, size: int) -> int:
        """About how much XML so many bytes of this pair's files hold."""
        return size * _UNPACKED if self.expected.endswith(".zip") else size


class Dumped(NamedTuple):
    """The paths of what a dump holds of one document. What it lacks is ""."""

    stem: str
    expected: str = ""
    actual: str = ""
    status: str = ""

    @property
    def pair(self) -> Pair:
        """Where the two documents are, or would be."""
        return Pair(self.expected or self.stem + EXPECTED, self.actual or self.stem + ACTUAL)


class Entry(NamedTuple):
    """A file that gets a row: a pair to compare, or else a pipeline error."""

    file: str
    pair: Pair | None
    status: str | None  # the pipeline error's, or FAIL where the verdicts fail the pair
    detail: str


class Listing(NamedTuple):
    """A dump, as far as its verdicts stand behind it. Without them, two of the lists are None."""

    entries: list[Entry]  # by file
    passed: list[str] | None
    skipped: list[str] | None
    warnings: list[str]


def list_dump(folder: Path, verdicts: Verdicts | None, known_stems: Mapping[str, str]) -> Listing:
    """`known_stems` gives corpus paths, less their extension, by their name key."""
    found = dumped_in(folder)
    if verdicts is None:
        if not found:
            raise TriageError(
                f"{folder}: this dump holds no *{EXPECTED} file and no verdicts. {GET_A_DUMP}"
            )
        entries = [entry_of(_unflatten(flat, known_stems), each) for flat, each in found.items()]
        return Listing(sorted(entries, key=_file), None, None, [])

    unseen = dict(verdicts.by_key)
    leftovers: Counter[str] = Counter()
    entries = []
    for flat, dumped in found.items():
        verdict = unseen.pop(name_key(flat), None)
        file = as_text(verdict.file) if verdict else _unflatten(flat, known_stems)
        entry, leftover = _by_verdict(file, dumped, verdict, verdicts.written_ns)
        if leftover:
            leftovers[leftover] += 1
        if entry:
            entries.append(entry)
        elif verdict:
            unseen[name_key(flat)] = verdict

    others: dict[str, list[str]] = {PASS: [], SKIP: []}
    for verdict in unseen.values():
        if verdict.status in others:
            others[verdict.status].append(as_text(verdict.file))
        elif leftovers["unmentioned"] and as_text(verdict.file) != verdict.file:
            raise TriageError(
                f"{verdicts.path}: {as_text(verdict.file)} is not UTF-8, and the dump has no "
                "such file. Save the verdicts as UTF-8."
            )
        else:
            entries.append(_pipeline_error(as_text(verdict.file), verdict))
    warnings = [
        text.format(pairs=counted(leftovers[case], "pair"))
        for case, text in _LEFTOVERS.items()
        if leftovers[case]
    ]
    return Listing(sorted(entries, key=_file), sorted(others[PASS]), sorted(others[SKIP]), warnings)


def pairs_by_file(folder: Path, files: list[str]) -> dict[str, Pair]:
    """Where the documents of a report's rows are, for those that the dump has."""
    by_key = {name_key(flat): dumped for flat, dumped in dumped_in(folder).items()}
    return {file: dumped.pair for file in files if (dumped := by_key.get(name_key(file)))}


def expected_sizes(pairs: Mapping[str, Pair]) -> dict[str, int]:
    """By file, for those whose expected document is there."""
    return {
        file: os.path.getsize(pair.expected)
        for file, pair in pairs.items()
        if os.path.isfile(pair.expected)
    }


def dumped_in(folder: Path) -> dict[str, Dumped]:
    """By flat name. Of a side that is there both as XML and as an archive, the newer counts."""
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise TriageError(
            f"{folder}: cannot read the dump: {error.strerror}. {GET_A_DUMP}"
        ) from None
    if UNFINISHED in names:
        raise TriageError(
            f"{folder}: the `dump` that was writing here was interrupted, or is still running. "
            "Run it again, to the end."
        )
    prefix = f"{folder}/"
    found: dict[str, dict[str, str]] = {}
    for name in names:
        for suffix, field in SUFFIXES.items():
            # macOS leaves a ._NAME beside each file that it copies to another system.
            if name.endswith(suffix) and not name.startswith("._"):
                paths, path = found.setdefault(name.removesuffix(suffix), {}), prefix + name
                paths[field] = max(paths[field], path, key=_written_ns) if field in paths else path
                break
    return {flat: Dumped(prefix + flat, **paths) for flat, paths in found.items()}


def entry_of(file: str, dumped: Dumped) -> Entry:
    """What a document's files say where no verdict does. The newer of actual and status wins."""
    if dumped.actual and (
        not dumped.status or _written_ns(dumped.actual) >= _written_ns(dumped.status)
    ):
        return Entry(file, dumped.pair, None, "")
    try:
        kind = decode(Path(dumped.status).read_bytes()).strip().upper() if dumped.status else ""
    except (OSError, UnicodeError):
        kind = ""
    return Entry(file, None, kind if kind in ERROR_KINDS else PIPELINE_ERROR, "")


def _file(entry: Entry) -> str:
    return entry.file


def _unflatten(flat: str, known_stems: Mapping[str, str]) -> str:
    stem, extension = os.path.splitext(flat)
    known = known_stems.get(name_key(stem))
    return as_text(known + extension if known else flat.replace("__", "/"))


def _written_ns(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def _by_verdict(
    file: str, dumped: Dumped, verdict: Verdict | None, verdicts_ns: int
) -> tuple[Entry | None, str | None]:
    """A file's entry, if it has one, and which kind of leftover it shows, if any."""
    if verdict is None or verdict.status in (PASS, SKIP):
        if max(map(_written_ns, (dumped.expected, dumped.actual, dumped.status))) > verdicts_ns:
            return entry_of(file, dumped), "newer"
        return None, "passing" if verdict else "unmentioned"
    if not dumped.actual:
        return _pipeline_error(file, verdict), None
    if verdict.status == FAIL:
        return Entry(file, dumped.pair, FAIL, verdict.detail), None
    if _written_ns(dumped.actual) > verdicts_ns and (entry := entry_of(file, dumped)).pair:
        return entry, "newer"
    return _pipeline_error(file, verdict), "old actual"


def _pipeline_error(file: str, verdict: Verdict) -> Entry:
    status = verdict.status if verdict.status in ERROR_KINDS else PIPELINE_ERROR
    return Entry(file, None, status, verdict.detail)
