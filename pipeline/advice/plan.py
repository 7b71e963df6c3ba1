"""What to fix first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypedDict

from pipeline.advice.search import best_fixes, in_steps
from pipeline.classify.overview import ranked
from pipeline.errors import TriageError
from pipeline.inputs.reports import rules_of
from pipeline.inputs.rules import FileRule
from pipeline.model.causes import file_chosen, place_of
from pipeline.model.report import Report, Row, cause_ids, contents_by_cause, sole_folder


class Fix(TypedDict):
    """One change to the library: a bug or, by cause, a cause or a merge rule."""

    name: str
    title: str | None  # of a bug
    places: int  # its causes
    bugs: int  # that share those causes: more than 1 for a cause that is split


class PlanStep(TypedDict):
    """Fixes that pay off only together, once the steps before are done."""

    fixes: list[str]
    about: list[Fix]  # of each of those
    causes: list[str]
    files: list[str]
    green: int
    upper_bound: bool
    folder: str | None


class Apart(TypedDict):
    """Files that were never compared, by the reason."""

    cause: str
    files: list[str]


class Plan(TypedDict):
    """docs/commands.md says what each field means."""

    steps: list[PlanStep]
    judged: int
    failing: int
    wontfix_files: int
    apart: list[Apart]
    fewest_fixes: int | None  # that the easiest file needs


def was_compared(row: Row) -> bool:
    """Whether all that differs in a file is known."""
    return all(place_of(cause["id"]).compared for cause in row["causes"])


def plan(
    report: Report,
    budget: int,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    by_cause: bool = False,
) -> Plan:
    """The steps, of `budget` fixes in all, that turn the most of the chosen files green."""
    rules = rules_of(report)
    rows = [row for row in report["files"] if file_chosen(row["file"], include, exclude)]
    passed = [file for file in report["passed_files"] or () if file_chosen(file, include, exclude)]
    if report["files"] and not (rows or passed):
        raise TriageError(
            "--only and --exclude leave no file. They match whole paths, "
            f"such as {report['files'][0]['file']}."
        )
    failing = [row for row in rows if row["causes"]]
    apart: dict[str, list[str]] = {}
    fixable: dict[str, Row] = {}
    for row in failing:
        if not was_compared(row):
            reason = next(each for each in cause_ids(row) if not place_of(each).compared)
            apart.setdefault(reason, []).append(row["file"])
        elif not any(_rules_out(rule, row) for rule in rules.wontfix):
            fixable[row["file"]] = row

    # The bugs of format 1 are its causes, which its merge rules have yet to join.
    by_cause = by_cause or report["format"] == 1
    bugs = {bug["name"]: bug for bug in report["bugs"]}
    if by_cause:
        ids = sorted({each for row in fixable.values() for each in cause_ids(row)})
        name_of = {each: rules.merged_as(each) or each for each in ids}
        needed = {file: {name_of[each] for each in cause_ids(row)} for file, row in fixable.items()}
        causes_of: dict[str, list[str]] = {}
        for cause_id, name in name_of.items():
            causes_of.setdefault(name, []).append(cause_id)
    else:
        needed = {file: set(row["bugs"]) for file, row in fixable.items()}
        causes_of = {name: bug["causes"] for name, bug in bugs.items()}
    contents = contents_by_cause(report["bugs"]) if by_cause else {}

    def about(name: str) -> Fix:
        title = None if by_cause else bugs[name]["title"]
        parts = len(contents.get(name, [name]))
        return Fix(name=name, title=title, places=len(causes_of[name]), bugs=parts)

    steps: list[PlanStep] = []
    within_reach = {file: each for file, each in needed.items() if len(each) <= budget}
    for fixes, files in _steps(within_reach, budget):
        steps.append(
            PlanStep(
                fixes=fixes,
                about=list(map(about, fixes)),
                causes=list(dict.fromkeys(each for fix in fixes for each in causes_of[fix])),
                files=files,
                green=len(files) + (steps[-1]["green"] if steps else 0),
                upper_bound=restores_subtrees(
                    each for file in files for each in cause_ids(fixable[file])
                ),
                folder=sole_folder(files),
            )
        )
    return Plan(
        steps=steps,
        judged=len(rows) + len(passed),
        failing=len(failing),
        wontfix_files=len(failing) - len(fixable) - sum(map(len, apart.values())),
        apart=[
            Apart(cause=each, files=apart[each])
            for each in sorted(apart, key=lambda each: (-len(apart[each]), each))
        ],
        fewest_fixes=min(map(len, needed.values()), default=None),
    )


def _rules_out(wontfix: FileRule, row: Row) -> bool:
    named = any(map(wontfix.covers, cause_ids(row))) or not {*wontfix.causes}.isdisjoint(
        row["bugs"]
    )
    return named and wontfix.holds_in(row["file"])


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
    return any(place.drops_subtree and place.is_element for place in map(place_of, cause_ids))
