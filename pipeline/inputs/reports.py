"""classified.json on disk."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

import orjson

from pipeline.errors import TriageError
from pipeline.files import decode, read_bytes, replacing
from pipeline.inputs.rules import Rules, rules_from
from pipeline.model.facts import Example
from pipeline.model.report import (
    FORMAT,
    CauseTotal,
    Head,
    LabelledCause,
    Report,
    Row,
    measured_causes,
)


def write_report(path: Path, head: Head, rows: Iterable[Row]) -> None:
    """Write the rows as they come, so that no dump is too large for memory."""
    with replacing(path) as stream:
        stream.write(orjson.dumps(head, option=orjson.OPT_INDENT_2).removesuffix(b"\n}"))
        stream.write(b',\n  "files": [')
        separator = b"\n    "
        for row in rows:
            stream.write(
                separator + orjson.dumps(row, option=orjson.OPT_INDENT_2).replace(b"\n", b"\n    ")
            )
            separator = b",\n    "
        stream.write(b"\n  ]\n}\n")


def read_report(path: Path) -> Report:
    remedy = "Name a classified.json, or make one with `classify`."
    try:
        report = orjson.loads(decode(read_bytes(path, "the report")))
    except ValueError as error:
        raise TriageError(f"{path}: the report is not JSON: {error}. {remedy}") from None
    version = report.get("format") if isinstance(report, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise TriageError(
            f"{path}: this report has format {version}, from a later release. "
            "Upgrade roundtrip-triage."
        )
    try:
        _check(report)
    except (KeyError, TypeError, AttributeError) as error:
        problem = (
            f"it lacks the field {error}"
            if isinstance(error, KeyError)
            else "a field has the wrong type"
        )
        raise TriageError(f"{path}: this is not a whole report: {problem}. {remedy}") from None
    rules_from(report["rules"], f"{path}, rules")
    return cast(Report, report)


def rules_of(report: Report) -> Rules:
    """The rules that a report was made under. They were checked when it was made or read."""
    return rules_from(report["rules"], "the report")


def _check(report: Any) -> None:
    _has_fields(
        report, Report.__required_keys__, rules=dict, files=list, dump_dir=str, data_root=str
    )
    if not all(
        isinstance(file, str)
        for key in ("passed_files", "skipped_files")
        for file in report[key] or ()
    ):
        raise TypeError
    for total in report["causes"]:
        _has_fields(total, CauseTotal.__required_keys__, id=str, group=str, files=int)
    for row in report["files"]:
        _has_fields(
            row, Row.__required_keys__, file=str, primary_category=str, blocking_features=list
        )
        for cause in measured_causes(row):
            _has_fields(
                cause, LabelledCause.__required_keys__, id=str, domain=str, count=int, elements=dict
            )
            _has_fields(cause["example"], Example.__required_keys__)


def _has_fields(value: Any, fields: frozenset[str], /, **types: type) -> None:
    if not value.keys() >= fields:
        raise KeyError(min(fields - value.keys()))
    for field, kind in types.items():
        if not isinstance(value[field], kind):
            raise TypeError(field)
