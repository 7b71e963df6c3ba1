"""What to fix first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypedDict

from pipeline.advice.search import best_fixes, in_steps
from pipeline.classify.overview import ranked
from pipeline.errors import TriageError
from pipeline.inputs.reports import rules_of
from pipeline.inputs.rules import Rules
from pipeline.model.causes import file_chosen, place_of
from pipeline.model.report import Report, Row, cause_ids, sole_folder


class Step(TypedDict):
    fixes: list[str]  # a merge rule's name, or else a cause
    causes: list[str]
    files: list[str]
    green: int
    upper_bound: bool
    folder: str | None


class Apart(TypedDict):
    cause: str
    files: list[str]


class Plan(TypedDict):
    steps: list[Step]
    failing: int
    wontfix_files: int
    apart: list[Apart]
    fewest_fixes: int | None  # that the easiest file needs


def was_compared(row: Row) -> bool:
    return all(place_of(cause["id"]).compared for cause in row["causes"])


def fix_of(cause_id: str, rules: Rules) -> str:
    return rules.merged_as(cause_id) or cause_id


def plan(
    report: Report, budget: int, include: Sequence[str] = (), exclude: Sequence[str] = ()
) -> Plan:
    rules = rules_of(report)
    rows = [row for row in report["files"] if file_chosen(row["file"], include, exclude)]
    if report["files"] and not rows:
        raise TriageError(
            "--only and --exclude leave no file. They match whole paths, "
            f"such as {report['files'][0]['file']}."
        )
    rows = [row for row in rows if row["causes"]]
    apart: dict[str, list[str]] = {}
    fixable: dict[str, list[str]] = {}
    for row in rows:
        ids = cause_ids(row)
        if not was_compared(row):
            apart.setdefault(ids[0], []).append(row["file"])
        elif not any(
            rule.covers(each) and rule.holds_in(row["file"])
            for rule in rules.wontfix
            for each in ids
        ):
            fixable[row["file"]] = ids
    name = cache(lambda cause_id: fix_of(cause_id, rules))
    needed = {file: set(map(name, ids)) for file, ids in fixable.items()}
    causes_of: dict[str, list[str]] = {}
    for cause_id in sorted({each for ids in fixable.values() for each in ids}):
        causes_of.setdefault(name(cause_id), []).append(cause_id)

    steps: list[Step] = []
    for fixes, files in _steps(
        {file: each for file, each in needed.items() if len(each) <= budget}, budget
    ):
        steps.append(
            Step(
                fixes=fixes,
                causes=[each for fix in fixes for each in causes_of[fix]],
                files=files,
                green=len(files) + (steps[-1]["green"] if steps else 0),
                upper_bound=restores_subtrees(each for file in files for each in fixable[file]),
                folder=sole_folder(files),
            )
        )
    return Plan(
        steps=steps,
        failing=len(rows),
        wontfix_files=len(rows) - len(fixable) - sum(map(len, apart.values())),
        apart=[
            Apart(cause=each, files=apart[each])
            for each in sorted(apart, key=lambda each: (-len(apart[each]), each))
        ],
        fewest_fixes=min(map(len, needed.values()), default=None),
    )


def _steps(needed: dict[str, set[str]], budget: int) -> Iterable[tuple[list[str], list[str]]]:
    """Each step's fixes, and the files that it turns green."""
    names = [
        name for name, _ in ranked(Counter(each for fixes in needed.values() for each in fixes))
    ]
    bits = {name: 1 << position for position, name in enumerate(names)}
    masks = {file: sum([bits[name] for name in fixes]) for file, fixes in needed.items()}
    needs = Counter(masks.values())
    chosen, done = best_fixes(needs, budget), 0
    waiting = {file: mask for file, mask in masks.items() if not mask & ~chosen}
    for step in in_steps(needs, chosen):
        done |= step
        files = [file for file, mask in waiting.items() if not mask & ~done]
        for file in files:
            del waiting[file]
        yield [name for name in names if bits[name] & step], files


def restores_subtrees(cause_ids: Iterable[str]) -> bool:
    """What comes back may bring causes of its own, which the drop has hidden."""
    return any(place_of(each).drops_subtree for each in cause_ids)
