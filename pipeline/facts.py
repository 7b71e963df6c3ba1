"""What is known of one pair before any index or rule applies. This is what the cache holds."""

from collections import Counter
from collections.abc import Iterable
from os.path import commonprefix
from typing import NamedTuple, TypedDict

MAX_BYTES = 200_000_000
MAX_DEPTH = 1000
MAX_FRAGMENT = 200
MAX_MEMBER = 100
TOO_LARGE = f"larger than the limit of {MAX_BYTES // 10**6} MB"
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH:,} elements"


class Sameness(NamedTuple):
    """The differences that count only on request."""

    exact_numbers: bool = False
    keep_comments: bool = False


class Example(TypedDict):
    """The first occurrence of a cause."""

    path: str | None
    expected: str | None
    actual: str | None
    expected_line: int | None
    actual_line: int | None


class Cause(TypedDict):
    """One kind of difference at one kind of place."""

    id: str
    count: int
    elements: dict[str, int]
    example: Example


class Finding(Cause):
    """The occurrences of a cause that every index would put in the same domain."""

    lost: list[tuple[str, str]]  # (element, member key) for each value or child that it lost


class Divergence(TypedDict):
    """Where a positional walk of both documents stops."""

    type: str
    path: str
    element: str


class PairFacts(TypedDict):
    missing: dict[str, int]
    added: dict[str, int]
    divergence: Divergence | None
    findings: list[Finding]  # in the order of their first occurrence


def member_key(spelling: str) -> str:
    """The form in which enum members and values are compared: `hammerOn` is `hammer-on`."""
    key = "".join(filter(str.isalnum, spelling.casefold()))
    # In a number or a bare symbol, the punctuation is the meaning.
    return spelling.strip() if not key or key.isdigit() else key


def from_first_difference(
    old: str | None, new: str | None, room: int
) -> tuple[str | None, str | None]:
    """Two values, less any common start so long that it would hide their difference."""
    context = room * 3 // 10
    if old and new and max(len(old), len(new)) > room:
        start = len(commonprefix([old, new])) - context  # noqa: RUF071
        if start > context:
            return f"…{old[start:]}", f"…{new[start:]}"
    return old, new


def lone_cause(
    cause_id: str,
    *,
    expected: str | None = None,
    actual: str | None = None,
    expected_line: int | None = None,
    actual_line: int | None = None,
) -> PairFacts:
    """The facts of a pair that was not compared, with the reason as its example."""
    example = Example(
        path=None,
        expected=expected and expected[:MAX_FRAGMENT],
        actual=actual and actual[:MAX_FRAGMENT],
        expected_line=expected_line,
        actual_line=actual_line,
    )
    finding = Finding(id=cause_id, count=1, elements={}, example=example, lost=[])
    return PairFacts(missing={}, added={}, divergence=None, findings=[finding])


def merged(findings: list[Finding]) -> Cause:
    """Findings of one id as one cause."""
    first = findings[0]
    count, elements = first["count"], first["elements"]
    if len(findings) > 1:
        count = sum([finding["count"] for finding in findings])
        total: Counter[str] = Counter()
        for finding in findings if elements else ():
            total.update(finding["elements"])
        elements = dict(sorted(total.items()))
    return Cause(id=first["id"], count=count, elements=elements, example=first["example"])


def by_id(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding["id"], []).append(finding)
    return [groups[cause_id] for cause_id in sorted(groups)]


def causes_of(facts: PairFacts) -> list[Cause]:
    return [merged(findings) for findings in by_id(facts["findings"])]
