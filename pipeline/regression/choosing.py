"""Which groups get a fixture, from which file, and what became of each."""

from typing import NamedTuple, TypedDict

from pipeline.advice.selecting import in_groups
from pipeline.regression.making import Outcome
from pipeline.rows import CauseTotal, LabelledCause, Report, Row

_NO_DOCUMENT = ("input:bad-expected", "input:unreadable", "input:oversized")


class Made(TypedDict):
    group: str
    cause: str
    outcome: Outcome
    source: str | None
    path: str | None
    elements: int | None
    round_trips: int


class Source(NamedTuple):
    row: Row
    cause: LabelledCause


def chosen_groups(report: Report, groups: list[str], top: int | None) -> list[CauseTotal]:
    """One for each cause id, most files first. A fixture guards its cause in any domain."""
    totals = report["causes"]
    selected = in_groups(groups, [(total["id"], total["domain"]) for total in totals], "group")
    by_id: dict[str, CauseTotal] = {}
    for total, wanted in zip(totals, selected, strict=True):
        if wanted and (groups or total["id"] not in _NO_DOCUMENT):
            by_id.setdefault(total["id"], total)
    typed = ",".join(groups)
    by_id |= {total["id"]: total for total in totals if total["group"] in typed}
    return list(by_id.values())[:top]


def smallest_sources(report: Report, sizes: dict[str, int]) -> dict[str, Source]:
    """By group. `sizes` has the files whose expected document is there."""
    rows = sorted(
        (row for row in report["files"] if row["file"] in sizes), key=lambda row: sizes[row["file"]]
    )
    return {
        cause["group"]: Source(row, cause)
        for row in reversed(rows)
        for cause in row["causes"]
        if cause["id"] not in _NO_DOCUMENT
    }
