"""What given fixes would bring."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypedDict

from pipeline.advice.plan import restores_subtrees, was_compared
from pipeline.advice.selecting import select
from pipeline.classify.overview import ranked
from pipeline.model.report import Report, Row, cause_ids

Blocker = tuple[str, int, int]  # a cause or a bug, its files, and those that only it blocks


class Blocked(TypedDict):
    """A file that the fixes touch, and what it would still have."""

    file: str
    causes: list[str]
    bugs: list[str]


class WhatIf(TypedDict):
    """The answer. docs/commands.md says what each field means."""

    fixes: list[str]  # the bugs that were named, and the causes that were selected otherwise
    causes: list[str]
    files: list[str]
    upper_bound: bool
    blocked: list[Blocked]
    blockers: list[Blocker]
    blocking_bugs: list[Blocker]
    unknown: list[str]  # files that were never compared, so that mending shows their causes


def whatif(report: Report, selectors: Sequence[str]) -> WhatIf:
    """The files that would turn green without these bugs or causes, and those that would not."""
    selections = [select(report, selector) for selector in selectors]
    named = {bug["name"] for _, bug in selections if bug}
    fixed = {each for causes, bug in selections if not bug for each in causes}
    causes_of = {bug["name"]: set(bug["causes"]) for bug in report["bugs"]}

    def left_in(row: Row) -> Blocked:
        # A cause that is split goes only with the last of its bugs.
        ids = set(cause_ids(row)) - fixed
        left = {
            name: own
            for name in row["bugs"]
            if name not in named and (own := causes_of[name] & ids)
        }
        return Blocked(
            file=row["file"], causes=sorted(set().union(*left.values())), bugs=list(left)
        )

    affected = [
        row
        for row in report["files"]
        if not (named.isdisjoint(row["bugs"]) and fixed.isdisjoint(cause_ids(row)))
    ]
    results = [(row, left_in(row)) for row in affected if was_compared(row)]
    green = [row for row, left in results if not left["causes"]]
    blocked = [left for _, left in results if left["causes"]]
    return WhatIf(
        fixes=sorted(named | fixed),
        causes=sorted({each for causes, _ in selections for each in causes}),
        files=[row["file"] for row in green],
        upper_bound=restores_subtrees(each for row in green for each in cause_ids(row)),
        blocked=sorted(blocked, key=lambda left: (len(left["bugs"]), len(left["causes"]))),
        blockers=_blockers([left["causes"] for left in blocked]),
        blocking_bugs=_blockers([left["bugs"] for left in blocked]),
        unknown=[row["file"] for row in affected if not was_compared(row)],
    )


def _blockers(by_file: Iterable[list[str]]) -> list[Blocker]:
    files: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    for names in by_file:
        files.update(names)
        alone[names[0]] += len(names) == 1
    return sorted(
        [(name, count, alone[name]) for name, count in ranked(files)], key=lambda each: -each[2]
    )
