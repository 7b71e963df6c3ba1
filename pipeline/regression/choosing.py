"""Which groups get a fixture, and from which file."""

from pathlib import Path

from pipeline.advice.selecting import in_groups
from pipeline.files import read_bytes
from pipeline.inputs.dump import expected_sizes, pairs_by_file
from pipeline.regression.making import Making
from pipeline.regression.trial import Case
from pipeline.report.storage import rules_of
from pipeline.rows import CauseTotal, Report, measured_causes

_NO_DOCUMENT = ("input:bad-expected", "input:unreadable", "input:oversized")


def chosen_groups(report: Report, groups: list[str], top: int | None) -> list[CauseTotal]:
    """One for each cause id, most files first. A fixture guards its cause in any domain."""
    totals = report["causes"]
    selected = in_groups(groups, [(total["id"], total["group"]) for total in totals], "group")
    by_id: dict[str, CauseTotal] = {}
    for total, wanted in zip(totals, selected, strict=True):
        if wanted and (groups or total["id"] not in _NO_DOCUMENT):
            by_id.setdefault(total["id"], total)
    typed = ",".join(groups)
    by_id |= {total["id"]: total for total in totals if total["group"] in typed}
    return list(by_id.values())[:top]


def started(report: Report, dump: Path, totals: list[CauseTotal]) -> list[Making]:
    """Each group on the smallest file that shows it, if the dump has a usable one."""
    pairs = pairs_by_file(dump, [row["file"] for row in report["files"]])
    sizes = expected_sizes(pairs)
    rows = sorted(
        (row for row in report["files"] if row["file"] in sizes), key=lambda row: sizes[row["file"]]
    )
    smallest = {cause["group"]: (row, cause) for row in reversed(rows) for cause in row["causes"]}
    sameness = rules_of(report).sameness
    makings = []
    for total in totals:
        if total["group"] in smallest and total["id"] not in _NO_DOCUMENT:
            row, cause = smallest[total["group"]]
            document = read_bytes(Path(pairs[row["file"]].expected), "the expected document")
            makings.append(
                Making(Case(row["file"], document, sameness), cause, measured_causes(row))
            )
    return makings
