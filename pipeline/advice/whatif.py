"""What given fixes would bring."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

from pipeline.advice.plan import fix_of, restores_subtrees, was_compared
from pipeline.advice.selecting import all_cause_ids, matching, no_match
from pipeline.classify.overview import ranked
from pipeline.inputs.reports import rules_of
from pipeline.model.report import Report, cause_ids


class Blocked(TypedDict):
    file: str
    causes: list[str]


class WhatIf(TypedDict):
    causes: list[str]
    files: list[str]
    upper_bound: bool
    blocked: list[Blocked]
    blockers: list[tuple[str, int, int]]  # a cause, its files, and those that only it blocks
    unknown: list[str]  # files that were never compared, so that mending shows their causes


def whatif(report: Report, selectors: Sequence[str]) -> WhatIf:
    rules = rules_of(report)
    known = all_cause_ids(report)
    fixed: set[str] = set()
    for selector in selectors:
        found = matching(selector, known) or [
            each for each in known if fix_of(each, rules) == selector
        ]
        if not found:
            raise no_match(selector, "cause", [*known, *[rule.name for rule in rules.merge]])
        fixed.update(found)
    affected = [row for row in report["files"] if not fixed.isdisjoint(cause_ids(row))]
    hidden = [row["file"] for row in affected if not was_compared(row)]
    left = {
        row["file"]: [each for each in cause_ids(row) if each not in fixed]
        for row in affected
        if was_compared(row)
    }
    green = [file for file, ids in left.items() if not ids]
    alone = Counter(ids[0] for ids in left.values() if len(ids) == 1)
    blockers = [
        (each, files, alone[each])
        for each, files in ranked(Counter(each for ids in left.values() for each in ids))
    ]
    return WhatIf(
        causes=sorted(fixed),
        files=green,
        upper_bound=restores_subtrees(
            each for row in affected if left.get(row["file"]) == [] for each in cause_ids(row)
        ),
        blocked=[
            Blocked(file=file, causes=ids)
            for file, ids in sorted(left.items(), key=lambda item: len(item[1]))
            if ids
        ],
        blockers=sorted(blockers, key=lambda item: -item[2]),
        unknown=hidden,
    )
