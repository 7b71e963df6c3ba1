"""What changed in the library between two reports."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from pipeline.advice.hiding import hides_everything, sites_within
from pipeline.classify.overview import ranked
from pipeline.errors import counted
from pipeline.inputs.reports import rules_of
from pipeline.inputs.rules import Rules
from pipeline.inputs.verdicts import ERROR_KINDS
from pipeline.model.causes import HARNESS_ONLY, place_of
from pipeline.model.report import Report, Row, measured_causes


class Change(TypedDict):
    """One file's causes, by id."""

    gone: list[str]
    fewer: list[str]
    new: list[str]
    more: list[str]
    uncovered: list[str]
    remaining: list[str]


class Comparison(TypedDict):
    fixed: list[str]
    regressed: list[str]
    better: list[str]
    worse: list[str]
    new_causes: list[str]
    gone_causes: list[str]
    uncovered: list[str]
    blockers: list[tuple[str, int]]  # what still blocks the better files, and how many
    added: list[str]  # files that only the new run judged
    removed: list[str]
    assumed: list[str]
    changes: dict[str, Change]


class _Causes(NamedTuple):
    counts: Counter[str]  # of those that the new rules do not accept
    dropped: dict[str, Counter[str]]  # each drop's elements, accepted or not


_PASSED = _Causes(Counter(), {})


def compare(old: Report, new: Report) -> Comparison:
    """Both reports are judged by the new rules, so that an edit to the rules changes nothing."""
    rules = rules_of(new)
    before, after = _judged(old, rules), _judged(new, rules)
    assumed = []
    for name, report, own, other in (("old", old, before, after), ("new", new, after, before)):
        absent = [file for file in other if file not in own]
        if report["passed_files"] is None and absent:
            own.update(dict.fromkeys(absent, _PASSED))
            assumed.append(
                f"The {name} report has no verdicts, so it is assumed that it passed the "
                f"{counted(len(absent), 'file')} that it has no row for."
            )
    lists: dict[str, list[str]] = {"fixed": [], "regressed": [], "better": [], "worse": []}
    changes = {}
    common = sorted(before.keys() & after.keys())
    for file in common:
        if before[file].counts != after[file].counts:
            change = changes[file] = _change(before[file], after[file])
            if verdict := _verdict(before[file], change):
                lists[verdict].append(file)

    def most_files_first(ids: Iterator[str]) -> list[str]:
        return [each for each, _ in ranked(Counter(ids))]

    had, has = ({each for file in common for each in side[file].counts} for side in (before, after))
    return Comparison(
        fixed=lists["fixed"],
        regressed=lists["regressed"],
        better=lists["better"],
        worse=lists["worse"],
        new_causes=most_files_first(
            each for change in changes.values() for each in change["new"] if each not in had
        ),
        gone_causes=most_files_first(
            each for change in changes.values() for each in change["gone"] if each not in has
        ),
        uncovered=most_files_first(
            each for change in changes.values() for each in change["uncovered"]
        ),
        blockers=ranked(
            Counter(each for file in lists["better"] for each in changes[file]["remaining"])
        ),
        added=sorted(after.keys() - before.keys()),
        removed=sorted(before.keys() - after.keys()),
        assumed=assumed,
        changes=changes,
    )


def is_regression(comparison: Comparison) -> bool:
    return bool(comparison["regressed"] or comparison["worse"])


def _judged(report: Report, rules: Rules) -> dict[str, _Causes]:
    judged = dict.fromkeys(report["passed_files"] or (), _PASSED)
    return judged | {row["file"]: _causes(row, rules) for row in report["files"]}


def _causes(row: Row, rules: Rules) -> _Causes:
    causes = _Causes(Counter(), {})
    for cause in measured_causes(row):
        cause_id = cause["id"]
        if not rules.accepts(cause_id, row["file"]):
            causes.counts[cause_id] = causes.counts.get(cause_id, 0) + cause["count"]
        if place_of(cause_id).drops_subtree:
            causes.dropped.setdefault(cause_id, Counter()).update(cause["elements"])
    return causes


def _change(before: _Causes, after: _Causes) -> Change:
    change = Change(
        gone=[], fewer=[], new=[], more=[], uncovered=[], remaining=sorted(after.counts)
    )
    for cause_id, extra in sorted((after.counts - before.counts).items()):
        if cause_id == HARNESS_ONLY or _was_hidden(cause_id, extra, before, after, 0):
            change["uncovered"].append(cause_id)
        else:
            change["more" if cause_id in before.counts else "new"].append(cause_id)
    for cause_id, missing in sorted((before.counts - after.counts).items()):
        if not _was_hidden(cause_id, missing, after, before, 1):
            change["fewer" if cause_id in after.counts else "gone"].append(cause_id)
    return change


def _was_hidden(
    cause_id: str, occurrences: int, hiding: _Causes, showing: _Causes, lead: int
) -> bool:
    """Whether one run could not have shown these occurrences, which the other does.

    One crash hides another that comes at least `lead` stages later.
    """
    if stop := next(filter(hides_everything, hiding.counts), None):
        return not hides_everything(cause_id) or _progress(cause_id) >= _progress(stop) + lead
    restored = sum(
        sites_within(cause_id, drop_id, elements - showing.dropped.get(drop_id, Counter()))
        for drop_id, elements in hiding.dropped.items()
    )
    # One parent may gain any number of children.
    return restored >= (1 if place_of(cause_id).adds_subtree else occurrences)


def _progress(cause_id: str) -> int:
    """How far a round trip got. A crash of no known stage is taken to be in the middle."""
    kind, status, *_ = cause_id.split(":")
    if kind == "input":
        return len(ERROR_KINDS)
    return ERROR_KINDS.index(status) if status in ERROR_KINDS else 1


def _verdict(before: _Causes, change: Change) -> str | None:
    if change["new"] or change["more"]:
        return "worse" if before.counts else "regressed"
    if not change["remaining"]:
        return "fixed"
    return "better" if change["gone"] or change["fewer"] else None


class Section(NamedTuple):
    title: str
    bad: bool
    rows: list[
        tuple[str, str, list[str]]
    ]  # a file or a cause; a remark; and the causes it is about


def headline(comparison: Comparison) -> str:
    if not (comparison["changes"] or comparison["added"] or comparison["removed"]):
        return "No change."
    fixed, better, worse, regressed = map(
        len,
        (comparison["fixed"], comparison["better"], comparison["worse"], comparison["regressed"]),
    )
    return f"{fixed} fixed, {better} better, {worse} worse, {regressed} regressed."


def sections(comparison: Comparison) -> list[Section]:
    changes = comparison["changes"]

    def bare(names: list[str]) -> list[tuple[str, str, list[str]]]:
        return [(name, "", []) for name in names]

    def hurt(files: list[str]) -> list[tuple[str, str, list[str]]]:
        return [
            (
                file,
                "new" if changes[file]["new"] else "more of",
                changes[file]["new"] or changes[file]["more"],
            )
            for file in files
        ]

    better = sorted(comparison["better"], key=lambda file: len(changes[file]["remaining"]))
    every = [
        Section("Regressed files", True, hurt(comparison["regressed"])),
        Section("Worse files", True, hurt(comparison["worse"])),
        Section("New causes", True, bare(comparison["new_causes"])),
        Section("Gone causes", False, bare(comparison["gone_causes"])),
        Section("Fixed files", False, bare(comparison["fixed"])),
        Section(
            "Better files", False, [(file, "still", changes[file]["remaining"]) for file in better]
        ),
        Section(
            "What still blocks the better files",
            False,
            [(each, counted(files, "file"), []) for each, files in comparison["blockers"]],
        ),
        Section("Uncovered causes, which were hidden before", False, bare(comparison["uncovered"])),
        Section("Files that only the new run judged", False, bare(comparison["added"])),
        Section(
            "Files that left the corpus or are now skipped", False, bare(comparison["removed"])
        ),
    ]
    return [section for section in every if section.rows]
