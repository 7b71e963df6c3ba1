"""All that is known of one cause."""

from collections import Counter
from collections.abc import Mapping
from typing import TypedDict

from pipeline.classify.overview import ranked
from pipeline.evidence.triggers import Contrast, contrast
from pipeline.evidence.values import Surveyed
from pipeline.model.facts import MAX_FRAGMENT, Example, from_first_difference
from pipeline.model.report import Row, cause_ids, folder_of, measured_causes

_EXAMPLES = 3
_VALUES = 50

Value = TypedDict("Value", {"from": str | None, "to": str | None, "count": int})


class FileExample(Example):
    file: str


class Explanation(Contrast):
    cause: str
    groups: list[str]
    count: int
    files: list[str]
    sole_cause_files: int
    accepted_files: int
    folders: dict[str, int]
    examples: list[FileExample]  # from the smallest files
    values: list[Value]
    distinct_values: int


def explanation(
    cause_id: str, rows: list[Row], surveys: Mapping[str, Surveyed], sizes: Mapping[str, int]
) -> Explanation:
    own = [
        (row["file"], cause)
        for row in rows
        for cause in measured_causes(row)
        if cause["id"] == cause_id
    ]
    examples = {file: cause["example"] for file, cause in reversed(own)}
    files = sorted(examples)
    changes: Counter[tuple[str | None, str | None]] = Counter()
    for survey in surveys.values():
        changes.update(survey.changes)
    commonest = sorted(changes, key=lambda change: (-changes[change], repr(change)))[:_VALUES]
    smallest = sorted(files, key=lambda file: sizes.get(file, 0))[:_EXAMPLES]
    return Explanation(
        cause=cause_id,
        groups=[group for group, _ in ranked(Counter(cause["group"] for _, cause in own))],
        count=sum(cause["count"] for _, cause in own),
        files=files,
        sole_cause_files=sum(cause_ids(row) == [cause_id] for row in rows),
        accepted_files=sum(any(each["id"] == cause_id for each in row["accepted"]) for row in rows),
        folders=dict(ranked(Counter(map(folder_of, files)))),
        examples=[FileExample(file=file, **examples[file]) for file in smallest],
        values=[_value(*change, changes[change]) for change in commonest],
        distinct_values=len(changes),
        **contrast([(file, block) for file in sorted(surveys) for block in surveys[file].blocks]),
    )


def _value(old: str | None, new: str | None, count: int) -> Value:
    old, new = from_first_difference(old, new, MAX_FRAGMENT)
    return {"from": old and old[:MAX_FRAGMENT], "to": new and new[:MAX_FRAGMENT], "count": count}
