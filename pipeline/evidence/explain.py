"""All that is known of one bug or cause: what the report holds, and what its sites show."""

from collections import Counter
from collections.abc import Mapping
from typing import TypedDict

from pipeline.classify.overview import ranked
from pipeline.evidence.contrast import Contrast
from pipeline.evidence.survey import Question
from pipeline.model.facts import MAX_FRAGMENT, Example, from_first_difference
from pipeline.model.report import (
    LabelledCause,
    Row,
    Way,
    cause_ids,
    folder_of,
    measured_causes,
)

_EXAMPLES = 3
_VALUES = 50

Changes = Counter[tuple[str | None, ...] | None]  # by from and to; None for those not listed
Value = TypedDict("Value", {"from": str | None, "to": str | None, "count": int})


class FileExample(Example):
    """An example, with the file that it is from."""

    file: str


class Explanation(Contrast):
    """A bug or a cause, in full."""

    cause: str  # or the bug's name
    causes: dict[str, int]  # its places, with the files of each
    groups: list[str]
    count: int
    files: list[str]
    sole_cause_files: int
    accepted_files: int
    folders: dict[str, int]
    examples: list[FileExample]  # from the smallest files
    values: list[Value]
    distinct_values: int
    unlisted_values: int  # occurrences whose values the report does not hold


def explanation(
    question: Question,
    rows: list[Row],
    sizes: Mapping[str, int],
    contrast: Contrast,
    listed: Mapping[str, Changes],
) -> Explanation:
    """What the report holds of a question, together with its contrast.

    A report holds only some of a cause's values. `listed` has them all, for some files.
    """
    wanted = set(question.causes)
    own = [
        (row["file"], cause, ways)
        for row in rows
        for cause in measured_causes(row)
        if cause["id"] in wanted and (ways := question.ways(cause))
    ]
    files = {file for file, _, _ in own}
    changes: Changes = Counter()
    for counts in listed.values():
        changes.update(counts)
    for file, _, ways in own:
        for way in ways if file not in listed else ():
            changes[way["values"] and tuple(way["values"])] += way["count"]
    unlisted = changes.pop(None, 0)
    changes.pop((None, None), None)
    commonest = sorted(filter(None, changes), key=lambda each: (-changes[each], repr(each)))
    places = {(cause["id"], file) for file, cause, _ in own}
    rows = [row for row in rows if row["file"] in files]
    return Explanation(
        cause=question.name,
        causes=dict(ranked(Counter(cause_id for cause_id, _ in places))),
        groups=[group for group, _ in ranked(Counter(cause["group"] for _, cause, _ in own))],
        count=sum(way["count"] for _, _, ways in own for way in ways),
        files=sorted(files),
        sole_cause_files=sum(
            row["bugs"] == [question.name]
            if question.holding is not None
            else set() < set(cause_ids(row)) <= wanted
            for row in rows
        ),
        accepted_files=sum(any(each["id"] in wanted for each in row["accepted"]) for row in rows),
        folders=dict(ranked(Counter(map(folder_of, files)))),
        examples=_examples(own, sizes),
        values=[_value(*change, count=changes[change]) for change in commonest[:_VALUES]],
        distinct_values=len(changes),
        unlisted_values=unlisted,
        **contrast,
    )


def _examples(
    own: list[tuple[str, LabelledCause, list[Way]]], sizes: Mapping[str, int]
) -> list[FileExample]:
    """One a file, and of as many places as may be. A cause's example is of its first way."""
    fitting = [each for each in own if each[2][0] is each[1]["ways"][0]] or own
    fitting.sort(key=lambda each: sizes.get(each[0], 0))
    chosen: dict[str, LabelledCause] = {}
    for needs_a_new_place in (True, False):
        for file, cause, _ in fitting:
            is_known = any(each["id"] == cause["id"] for each in chosen.values())
            if len(chosen) < _EXAMPLES and not (needs_a_new_place and is_known):
                chosen.setdefault(file, cause)
    return [FileExample(file=file, **cause["example"]) for file, cause in chosen.items()]


def _value(old: str | None = None, new: str | None = None, *, count: int) -> Value:
    old, new = from_first_difference(old, new, MAX_FRAGMENT)
    return {"from": old and old[:MAX_FRAGMENT], "to": new and new[:MAX_FRAGMENT], "count": count}
