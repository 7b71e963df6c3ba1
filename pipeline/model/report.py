"""The values in classified.json. docs/formats.md says what each field means."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NotRequired, TypedDict

from pipeline.model.causes import place_of
from pipeline.model.facts import Cause
from pipeline.model.kinds import HARMS, Harm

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


class Way(TypedDict):
    """Occurrences of a cause that went alike. The fields mean what they do in a Finding."""

    count: int
    harm: Harm
    manner: str
    values: tuple[str | None, str | None] | None
    shares: tuple[float, float] | None
    holds: list[str]


class LabelledCause(Cause):
    """The occurrences of one cause in one file and domain, all accepted or all not."""

    domain: str
    group: str
    harm: Harm  # the worst of its ways
    ways: list[Way]  # their counts add up to the cause's
    # As in PairFacts, so of the whole id in this file. None in a report stored as format 1.
    routes: dict[str, int]


class Row(TypedDict):
    """One file of the dump."""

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
    """One cause in one domain, over all files."""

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
    holding: NotRequired[str]  # of a bug that is part of a cause: see `is_part`


class Summary(TypedDict):
    """Counts of files. Without verdicts, `passed` and `skipped` are None."""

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
    """The whole of classified.json."""

    files: list[Row]


def measured_causes(row: Row) -> list[LabelledCause]:
    """All that a pair shows, whether or not the rules accept it."""
    return row["causes"] + row["accepted"]


def cause_ids(row: Row) -> list[str]:
    """A row's causes by id alone, which is how rules, plans and comparisons count them."""
    return list(dict.fromkeys([cause["id"] for cause in row["causes"]]))


def is_part(holding: str, contents: Collection[str], holds: Collection[str]) -> bool:
    """Whether an element that `holds` these paths is in one part of a cause split by `contents`."""
    return holding in holds if holding else not any(path in holds for path in contents)


def contents_by_cause(bugs: Iterable[Bug]) -> dict[str, list[str]]:
    """For each cause that is split, the `holding` of each of its bugs."""
    contents: dict[str, list[str]] = {}
    for bug in bugs:
        if "holding" in bug:
            contents.setdefault(bug["causes"][0], []).append(bug["holding"])
    return contents


def with_lone_bugs(report: Report) -> Report:
    """Fill in what a report of format 1 lacks about harm and bugs: each cause is its own bug."""
    bugs: dict[str, Bug] = {}
    for row in report["files"]:
        for cause in measured_causes(row):
            harm = cause["harm"] = place_of(cause["id"]).kind.harm
            way = Way(
                count=cause["count"], harm=harm, manner="", values=None, shares=None, holds=[]
            )
            cause["ways"], cause["routes"] = [way], {}
        names = row["bugs"] = cause_ids(row)
        for name in names:
            place = place_of(name)
            title = f"{place.words} {place.kind.phrase}" if place.compared else name
            bug = bugs.setdefault(
                name,
                Bug(
                    name=name,
                    title=title,
                    harm=place.kind.harm,
                    causes=[name],
                    files=0,
                    count=0,
                    sole_bug_files=0,
                ),
            )
            bug["files"] += 1
            bug["sole_bug_files"] += len(names) == 1
        for cause in row["causes"]:
            bugs[cause["id"]]["count"] += cause["count"]
    report["bugs"] = sorted(
        bugs.values(), key=lambda bug: (HARMS.index(bug["harm"]), -bug["files"], bug["name"])
    )
    return report


def folder_of(file: str) -> str:
    """The folder of a corpus path, or "" at the top."""
    return file.rpartition("/")[0]


def sole_folder(files: list[str]) -> str | None:
    """The deepest folder that holds all these files, if one does."""
    return (
        (posixpath.commonpath([folder_of(file).lstrip("/") for file in files]) or None)
        if files
        else None
    )
