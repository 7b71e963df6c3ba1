"""classified.json on disk, in this format and in the one before."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
import orjson

from pipeline.errors import TriageError
from pipeline.files import decode, read_bytes, replacing
from pipeline.inputs.rules import Rules, rules_from
from pipeline.model.causes import is_cause_id
from pipeline.model.report import (
    CATEGORIES,
    FORMAT,
    Head,
    Report,
    Row,
    measured_causes,
    with_lone_bugs,
)

_REMEDY = "Name a classified.json, or make one with `classify`."


def write_report(path: Path, head: Head, rows: Iterable[Row]) -> None:
    """Write the rows as they come, one a line, so that no dump is too large for memory."""
    with replacing(path) as stream:
        stream.write(orjson.dumps(head, option=orjson.OPT_INDENT_2).removesuffix(b"\n}"))
        stream.write(b',\n  "files": [')
        separator = b"\n    "
        for row in rows:
            stream.write(separator + orjson.dumps(row))
            separator = b",\n    "
        stream.write(b"\n  ]\n}\n")


def read_report(path: Path) -> Report:
    """A saved report, checked. One of format 1 keeps its number, and gains today's fields."""
    try:
        stored = orjson.loads(decode(read_bytes(path, "the report")))
    except ValueError as error:
        raise TriageError(f"{path}: the report is not JSON: {error}. {_REMEDY}") from None
    version = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise TriageError(
            f"{path}: this report has format {version}, from a later release. "
            "Upgrade roundtrip-triage."
        )
    try:
        report = msgspec.convert(_from_format_1(stored) if version == 1 else stored, Report)
        _check_names(report)
    except (msgspec.ValidationError, ValueError) as error:
        raise TriageError(f"{path}: this is not a whole report: {error}. {_REMEDY}") from None
    rules_from(report["rules"], f"{path}, rules")
    return report


def rules_of(report: Report) -> Rules:
    """The rules that a report was made under. They were checked when it was made or read."""
    return rules_from(report["rules"], "the report")


def _from_format_1(stored: Any) -> Report:
    try:
        stored["leftovers"] = []
        for row in stored["files"]:
            row["digest"] = None
            for cause in measured_causes(row):
                cause["example"]["to"] = None
        return with_lone_bugs(stored)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"a field is absent or wrong ({error})") from None


def _check_names(report: Report) -> None:
    """What the types leave open: that each name means something."""
    datetime.fromisoformat(report["generated"])
    if empty := [bug["name"] for bug in report["bugs"] if not bug["causes"]]:
        raise ValueError(f"the bug '{empty[0]}' has no cause")
    rows = report["files"]
    categories = {row["primary_category"] for row in rows}.union(report["summary"]["by_category"])
    categories.update(each for row in rows for each in row["secondary_categories"])
    ids = {cause["id"] for row in rows for cause in measured_causes(row)}
    listed = {total["id"] for total in report["causes"]}
    listed.update(each for bug in report["bugs"] for each in bug["causes"])
    bugs = {name for row in rows for name in row["bugs"]}
    for what, unknown in (
        ("category", categories - CATEGORIES.keys()),
        ("cause", {each for each in ids if not is_cause_id(each)} | (listed - ids)),
        ("bug", bugs - {bug["name"] for bug in report["bugs"]}),
    ):
        if unknown:
            raise ValueError(f"it has the unknown {what} '{min(unknown)}'")
