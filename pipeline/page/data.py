"""What the page's script is given. script/report.js reads it.

Bugs, causes and files refer to each other by position, and so does a hit to its texts, which
repeat a great deal.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import orjson

from pipeline.advice.compare import Comparison
from pipeline.advice.plan import Plan, restores_subtrees, was_compared
from pipeline.classify.overview import nothing_fails
from pipeline.evidence.contrast import Trigger
from pipeline.evidence.explain import Explanation
from pipeline.inputs.reports import rules_of
from pipeline.inputs.rules import Accept, FileRule, Merge, Rule
from pipeline.model.causes import place_of
from pipeline.model.kinds import HARMS
from pipeline.model.report import (
    CATEGORIES,
    Bug,
    LabelledCause,
    Report,
    Row,
    contents_by_cause,
    is_part,
    measured_causes,
)

_VALUES = 40  # listed for one cause

_Json = dict[str, object]


class Against(NamedTuple):
    """An earlier report, the name of its file, and what has changed since."""

    name: str
    report: Report
    comparison: Comparison


class Contents(NamedTuple):
    """All that a page shows."""

    report: Report
    plan: Plan
    explanations: Mapping[str, Explanation]  # by bug; the page shows a command for the others
    is_stale: bool  # the report's dump has changed or gone
    against: Against | None
    program: str  # starts a command
    report_words: Sequence[str]  # make a command read this report


class _Hit(NamedTuple):
    """One cause in one file, which is given by its position."""

    file: int
    cause: LabelledCause
    is_accepted: bool


def data_of(contents: Contents) -> _Json:
    """The page's data."""
    report, against = contents.report, contents.against
    hits: dict[str, list[_Hit]] = {}
    for file, row in enumerate(report["files"]):
        for position, cause in enumerate(measured_causes(row)):
            hit = _Hit(file, cause, is_accepted=position >= len(row["causes"]))
            hits.setdefault(cause["id"], []).append(hit)
    hits = dict(sorted(hits.items()))
    cause_at = {cause_id: position for position, cause_id in enumerate(hits)}
    parts = contents_by_cause(report["bugs"])
    bugs = [
        {
            **bug,
            "causes": [cause_at[each] for each in bug["causes"]],
            "shownBy": _showing(bug, hits, parts),
            "evidence": _evidence(contents.explanations.get(bug["name"])),
        }
        for bug in report["bugs"]
    ]
    return {
        **_origin(report),
        **_files(report, cause_at),
        "bugs": bugs,
        "causes": [_cause(cause_id, own) for cause_id, own in hits.items()],
        "rules": list(_rules(report, list(hits.values()))),
        "plan": contents.plan,
        "comparison": against
        and {**against.comparison, "against": {"name": against.name, **_origin(against.report)}},
        "categories": CATEGORIES,
        "hasVerdicts": report["passed_files"] is not None,
        "nothingFails": nothing_fails(report["summary"]),
        "leftovers": report["leftovers"],
        "stale": contents.is_stale,
        "program": contents.program,
        "reportWords": contents.report_words,
    }


def _origin(report: Report) -> _Json:
    """A page is passed on, so it holds only the end of the dump's path."""
    dump = "/".join(PurePosixPath(report["dump_dir"]).parts[-2:])
    return {"dump": dump, "generated": report["generated"]}


def _files(report: Report, cause_at: Mapping[str, int]) -> _Json:
    """The rows, then the files that have none; and the texts of all their hits."""
    bug_at = {bug["name"]: position for position, bug in enumerate(report["bugs"])}
    texts: dict[str | None, int] = {}

    def packed(cause: LabelledCause) -> list[int | None]:
        example = cause["example"]
        lines = example["expected_line"], example["actual_line"]
        sides = example["path"], example["expected"], example["actual"]
        own = cause["domain"], *sides, example["to"], example.get("member")
        numbers = [texts.setdefault(text, len(texts)) for text in own]
        return [cause_at[cause["id"]], cause["count"], *lines, *numbers]

    files: list[_Json] = [
        {
            "name": row["file"],
            "state": _state(row),
            "category": row["primary_category"],
            "message": row["pipeline_error_message"],
            "bugs": [bug_at[name] for name in row["bugs"]],
            "hits": [*map(packed, row["causes"])],
            "accepted": [*map(packed, row["accepted"])],
        }
        for row in report["files"]
    ]
    files += [{"name": file, "state": "passed"} for file in report["passed_files"] or ()]
    files += [{"name": file, "state": "skipped"} for file in report["skipped_files"] or ()]
    return {"files": files, "texts": list(texts)}


def _state(row: Row) -> str:
    """The worst that happened to a file, as a key of the script's STATES."""
    if not row["causes"]:
        return "accepted" if row["accepted"] else "passed"
    harm = min([cause["harm"] for cause in row["causes"]], key=HARMS.index)
    return harm if was_compared(row) else "crash"


def _cause(cause_id: str, hits: list[_Hit]) -> _Json:
    place = place_of(cause_id)
    values: Counter[tuple[str | None, ...]] = Counter()
    for hit in [hit for hit in hits if not hit.is_accepted] or hits:
        for way in hit.cause["ways"]:
            values[tuple(way["values"] or ())] += way["count"]
    del values[None, None]  # what has no value, such as an element with children
    unlisted = values.pop((), 0)
    listed = values.most_common(_VALUES)
    return {
        "name": cause_id,
        "kind": place.kind.name,
        "attribute": place.attribute,
        "compared": place.compared,
        "hides": restores_subtrees([cause_id]),
        "groups": sorted({hit.cause["group"] for hit in hits}),
        "values": [[*change, count] for change, count in listed],
        "unlisted": unlisted + values.total() - sum(count for _, count in listed),
    }


def _showing(
    bug: Bug, hits: Mapping[str, list[_Hit]], parts: Mapping[str, list[str]]
) -> list[int] | None:
    """Of a bug that is part of a cause: the files whose example, of their first way, is its own."""
    if "holding" not in bug:
        return None
    (cause_id,) = bug["causes"]
    return [
        hit.file
        for hit in hits[cause_id]
        if is_part(bug["holding"], parts[cause_id], hit.cause["ways"][0]["holds"])
    ]


def _evidence(told: Explanation | None) -> _Json | None:
    if told is None:
        return None

    def counts(trigger: Trigger) -> _Json:
        return {
            key: value for key, value in trigger.items() if key not in ("typical", "conditions")
        }

    return {
        **{key: told[key] for key in ("finding", "headline", "sites", "exact", "notes")},
        "triggers": [*map(counts, told["triggers"])],
        "guess": told["guess"] and counts(told["guess"]),
    }


def _rules(report: Report, hits_by_cause: list[list[_Hit]]) -> Iterator[_Json]:
    """Each rule, with the causes and the files that it bears on."""
    rules, rows = rules_of(report), report["files"]

    def bears_on(rule: Rule, hit: _Hit) -> bool:
        if isinstance(rule, FileRule) and not rule.holds_in(rows[hit.file]["file"]):
            return False
        if isinstance(rule, Accept):
            return hit.is_accepted and any(rule.takes(w) is not False for w in hit.cause["ways"])
        return not hit.is_accepted

    kinds = {"accept": rules.accept, "wontfix": rules.wontfix, "merge": rules.merge}
    for kind, own in kinds.items():
        for rule in own:
            covered = [
                (position, hit.file)
                for position, hits in enumerate(hits_by_cause)
                if rule.covers(hits[0].cause["id"])
                for hit in hits
                if bears_on(rule, hit)
            ]
            yield {
                "kind": kind,
                "name": rule.name if isinstance(rule, Merge) else "",
                "reason": rule.reason,
                "patterns": rule.causes,
                "conditions": _conditions(rule),
                "causes": sorted({cause for cause, _ in covered}),
                "files": sorted({file for _, file in covered}),
            }


def _conditions(rule: Rule) -> list[str]:
    """All else that a rule says, as it is written in the rules file."""
    fields = zip(rule.__struct_encode_fields__, rule.__struct_fields__, strict=True)
    return [
        f"{key} = {orjson.dumps(getattr(rule, field)).decode()}"
        for key, field in fields
        if key not in ("causes", "reason", "name") and getattr(rule, field) is not None
    ]
