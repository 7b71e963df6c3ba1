"""The totals of a report, taken in one pass over its rows."""

from collections import Counter
from collections.abc import Iterable
from typing import TypedDict

from pipeline.errors import counted
from pipeline.model.report import CATEGORIES, CauseTotal, Row, Summary, cause_ids

NEED_AN_INDEX = ("B", "D", "E")  # of the categories


class Overview(TypedDict):
    """All that the summary shows, so printing it needs no rows. Lists have most files first."""

    summary: Summary
    causes: list[CauseTotal]
    accepted_causes: int
    unknown_by_domain: list[tuple[str, int]]
    unknown_files: list[str]
    blocking: list[tuple[str, int, int]]  # a feature, its files, and its single-blocker files


def ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    """The greatest count first, and then by name."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def nothing_fails(summary: Summary) -> str:
    """What to say of a run that has no bug. That is good news only as far as files were judged."""
    judged, skipped = summary["total"] + (summary["passed"] or 0), summary["skipped"]
    if not judged and skipped:
        return f"No file was judged: the harness skipped {counted(skipped, 'file')}."
    if not judged:
        return "No file was judged: the dump holds no pair, and no verdict passes a file."
    but = []
    if summary["accepted"]:
        but.append(f"the rules accept differences in {summary['accepted']}")
    if skipped:
        but.append(f"the harness skipped {skipped} more")
    if but:
        return f"Of {counted(judged, 'file')} judged, none fails, but {' and '.join(but)}."
    return "Nothing is left to fix."


def overview_of(
    rows: Iterable[Row], passed: list[str] | None, skipped: list[str] | None
) -> Overview:
    """The totals of some rows, and of the files that the verdicts passed and skipped."""
    categories: Counter[str] = Counter()
    unknown_domains: Counter[str] = Counter()
    blocking: Counter[str] = Counter()
    single: Counter[str] = Counter()
    accepted: set[str] = set()
    totals: dict[tuple[str, str], CauseTotal] = {}
    unknown_files = []
    accepted_files = 0
    for row in rows:
        category, is_sole = row["primary_category"], len(cause_ids(row)) == 1
        categories[category] += 1
        accepted_files += bool(row["accepted"])
        accepted.update([cause["id"] for cause in row["accepted"]])
        if category == "unknown":
            unknown_files.append(row["file"])
            unknown_domains.update({cause["domain"] for cause in row["causes"]})
        elif category in NEED_AN_INDEX:
            blocking.update(row["blocking_features"])
            single.update(row["blocking_features"] if row["is_single_blocker"] else ())
        for cause in row["causes"]:
            cause_id, domain = key = cause["id"], cause["domain"]
            if (total := totals.get(key)) is None:
                total = totals[key] = CauseTotal(
                    id=cause_id,
                    domain=domain,
                    group=cause["group"],
                    files=0,
                    count=0,
                    sole_cause_files=0,
                )
            total["files"] += 1
            total["count"] += cause["count"]
            total["sole_cause_files"] += is_sole
    return Overview(
        summary=Summary(
            total=categories.total(),
            by_category={
                name: categories[name] for name in CATEGORIES if name != "A" or categories[name]
            },
            passed=None if passed is None else len(passed),
            skipped=None if skipped is None else len(skipped),
            accepted=accepted_files,
        ),
        causes=sorted(
            totals.values(), key=lambda total: (-total["files"], total["id"], total["domain"])
        ),
        accepted_causes=len(accepted),
        unknown_by_domain=ranked(unknown_domains),
        unknown_files=unknown_files,
        blocking=sorted(
            [(name, count, single[name]) for name, count in blocking.items()],
            key=lambda item: (-item[1], -item[2], item[0]),
        ),
    )
