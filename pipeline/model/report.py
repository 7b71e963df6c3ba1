"""The values in classified.json. docs/formats.md says what each field means."""

import posixpath
from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

from pipeline.model.facts import Cause
from pipeline.model.kinds import Harm

FORMAT = 2
CATEGORIES = {
    "A": "already passing",
    "B": "drop-only divergence",
    "C": "reorder-only divergence",
    "D": "enum bug",
    "E": "missing attribute/element",
    "F": "pipeline error",
    "unknown": "unknown",
}


class LabelledCause(Cause):
    domain: str
    group: str
    harm: Harm
    routes: dict[str, int]  # as in PairFacts; none in a report that was stored as format 1


class Row(TypedDict):
    file: str
    status: str
    primary_category: str
    secondary_categories: list[str]
    first_divergence_element: str | None
    first_divergence_path: str | None
    mismatch_type: str | None
    missing_elements: list[str]
    missing_element_counts: dict[str, int]
    distinct_missing_count: int
    total_missing_instances: int
    added_elements: list[str]
    is_single_blocker: bool
    blocking_features: list[str]
    unsupported_features: list[str] | None
    pipeline_error_kind: str | None
    pipeline_error_message: str | None
    digest: str | None  # of the two documents, as they were compared
    bugs: list[str]
    accepted: list[LabelledCause]
    causes: list[LabelledCause]


class CauseTotal(TypedDict):
    id: str
    domain: str
    group: str
    files: int
    count: int
    sole_cause_files: int


class Bug(TypedDict):
    """What one change to the library would probably mend."""

    name: str
    title: str
    harm: Harm
    causes: list[str]
    files: int
    count: int
    sole_bug_files: int
    holding: NotRequired[str]  # of a bug that is part of a cause: what its dropped elements hold


class Summary(TypedDict):
    total: int
    by_category: dict[str, int]
    passed: int | None
    skipped: int | None
    accepted: int


class Head(TypedDict):
    """A report but for its rows."""

    format: int
    dump_dir: str
    data_root: str
    generated: str
    summary: Summary
    passed_files: list[str] | None
    skipped_files: list[str] | None
    leftovers: list[str]  # where the dump and its verdicts disagree
    rules: Mapping[str, Any]
    bugs: list[Bug]
    causes: list[CauseTotal]


class Report(Head):
    files: list[Row]


def measured_causes(row: Row) -> list[LabelledCause]:
    """All that a pair shows, whether or not the rules accept it."""
    return row["causes"] + row["accepted"]


def cause_ids(row: Row) -> list[str]:
    """A row's causes by id alone, which is how rules, plans and comparisons count them."""
    return list(dict.fromkeys([cause["id"] for cause in row["causes"]]))


def folder_of(file: str) -> str:
    return file.rpartition("/")[0]


def sole_folder(files: list[str]) -> str | None:
    """The deepest folder that holds all these files, if one does."""
    return (
        (posixpath.commonpath([folder_of(file).lstrip("/") for file in files]) or None)
        if files
        else None
    )
