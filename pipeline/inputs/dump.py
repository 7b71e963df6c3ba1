"""Which files a dump holds, and which of them belong to the harness's latest run."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import TriageError, counted
from pipeline.files import as_text, decode
from pipeline.inputs.verdicts import ERROR_KINDS, PIPELINE_ERROR, Verdict, Verdicts, name_key

EXPECTED, ACTUAL, STATUS = ".expected.xml", ".actual.xml", ".status"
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


class Pair(NamedTuple):
    """The paths of two documents. The expected one may be absent."""

    expected: str
    actual: str


class Entry(NamedTuple):
    """A file that gets a row: a pair to compare, or else a pipeline error."""

    file: str
    pair: Pair | None
    status: str | None  # the pipeline error's, or FAIL where the verdicts fail the pair
    detail: str


class Listing(NamedTuple):
    entries: list[Entry]  # by file
    passed: list[str] | None
    skipped: list[str] | None
    warnings: list[str]


def list_dump(folder: Path, verdicts: Verdicts | None, known_stems: Mapping[str, str]) -> Listing:
    """`known_stems` gives corpus paths, less their extension, by their name key."""
    found = _suffixes_by_flat_name(folder)
    if not found and verdicts is None:
        raise TriageError(
            f"{folder}: this dump holds no *{EXPECTED} file and no verdicts. {GET_A_DUMP}"
        )
    unseen = dict(verdicts.by_key) if verdicts else {}
    leftovers: Counter[str] = Counter()
    entries = []
    for flat, suffixes in found.items():
        stem = f"{folder}/{flat}"
        verdict = unseen.pop(name_key(flat), None)
        file = as_text(verdict.file if verdict else _unflatten(flat, known_stems))
        if verdicts is None:
            entries.append(_by_files(file, stem, suffixes))
            continue
        entry, leftover = _by_verdict(file, stem, suffixes, verdict, verdicts.written_ns)
        if leftover:
            leftovers[leftover] += 1
        if entry:
            entries.append(entry)
        elif verdict:
            unseen[name_key(flat)] = verdict
    if verdicts is None:
        return Listing(sorted(entries, key=_file), None, None, [])

    others: dict[str, list[str]] = {"PASS": [], "SKIP": []}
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
    return Listing(
        sorted(entries, key=_file), sorted(others["PASS"]), sorted(others["SKIP"]), warnings
    )


def pairs_by_file(folder: Path, files: list[str]) -> dict[str, Pair]:
    """Where the documents of a report's rows are, for those that the dump has."""
    stems = {name_key(flat): f"{folder}/{flat}" for flat in _suffixes_by_flat_name(folder)}
    found = {file: stems.get(name_key(file)) for file in files}
    return {file: Pair(stem + EXPECTED, stem + ACTUAL) for file, stem in found.items() if stem}


def expected_sizes(pairs: Mapping[str, Pair]) -> dict[str, int]:
    """By file, for those whose expected document is there."""
    return {
        file: os.path.getsize(pair.expected)
        for file, pair in pairs.items()
        if os.path.isfile(pair.expected)
    }


def _file(entry: Entry) -> str:
    return entry.file


def _suffixes_by_flat_name(folder: Path) -> dict[str, list[str]]:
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
    found: dict[str, list[str]] = {}
    for name in names:
        for suffix in (EXPECTED, ACTUAL, STATUS):
            # macOS leaves a ._NAME beside each file that it copies to another system.
            if name.endswith(suffix) and not name.startswith("._"):
                found.setdefault(name.removesuffix(suffix), []).append(suffix)
    return found


def _unflatten(flat: str, known_stems: Mapping[str, str]) -> str:
    stem, extension = os.path.splitext(flat)
    known = known_stems.get(name_key(stem))
    return known + extension if known else flat.replace("__", "/")


def _written_ns(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def _by_files(file: str, stem: str, suffixes: list[str]) -> Entry:
    if ACTUAL in suffixes and (
        STATUS not in suffixes or _written_ns(stem + ACTUAL) >= _written_ns(stem + STATUS)
    ):
        return Entry(file, Pair(stem + EXPECTED, stem + ACTUAL), None, "")
    try:
        kind = decode(Path(stem + STATUS).read_bytes()).strip().upper()
    except (OSError, UnicodeError):
        kind = ""
    return Entry(file, None, kind if kind in ERROR_KINDS else PIPELINE_ERROR, "")


def _by_verdict(
    file: str, stem: str, suffixes: list[str], verdict: Verdict | None, verdicts_ns: int
) -> tuple[Entry | None, str | None]:
    """A file's entry, if it has one, and which kind of leftover it shows, if any."""
    if verdict is None or verdict.status in ("PASS", "SKIP"):
        if any(_written_ns(stem + suffix) > verdicts_ns for suffix in suffixes):
            return _by_files(file, stem, suffixes), "newer"
        return None, "passing" if verdict else "unmentioned"
    if ACTUAL not in suffixes:
        return _pipeline_error(file, verdict), None
    if verdict.status == "FAIL":
        return Entry(file, Pair(stem + EXPECTED, stem + ACTUAL), "FAIL", verdict.detail), None
    if _written_ns(stem + ACTUAL) > verdicts_ns and (entry := _by_files(file, stem, suffixes)).pair:
        return entry, "newer"
    return _pipeline_error(file, verdict), "old actual"


def _pipeline_error(file: str, verdict: Verdict) -> Entry:
    status = verdict.status if verdict.status in ERROR_KINDS else PIPELINE_ERROR
    return Entry(file, None, status, verdict.detail)
