"""What is known of one pair before any index or rule applies. This is what the cache holds."""

from collections import Counter
from collections.abc import Callable, Iterable
from os.path import commonprefix
from typing import NamedTuple, NotRequired, TypedDict

from pipeline.model.causes import place_of
from pipeline.model.kinds import Harm

MAX_BYTES = 200_000_000
MAX_DEPTH = 1000
MAX_FRAGMENT = 200
MAX_MESSAGE = 4000  # of a crash, or of why a document cannot be used
MAX_MEMBER = 100
MAX_WORDS = 100  # the distinct short words that a cause lists in full, as an enum needs
MAX_SAMPLES = 6  # the values that it lists of more words than that, and of numbers
EMPTY, NAMESPACE, RESHAPED = "empty", "namespace", "attribute or child"  # manners of a finding
TOO_LARGE = f"larger than the limit of {MAX_BYTES // 10**6} MB"
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH:,} elements"


class Key(NamedTuple):
    """Elements of this name are told apart by an attribute (`@tag`) or by a child's text."""

    element: str
    by: str


Keys = tuple[Key, ...]
# Asked of a cause id and an occurrence's values, from and to. None stands for an absent one.
Sieve = Callable[[str, str | None, str | None], bool]


class Example(TypedDict):
    """The first occurrence of a cause."""

    path: str | None
    expected: str | None
    actual: str | None
    expected_line: int | None
    actual_line: int | None
    to: str | None  # the new name or path of what was renamed or moved
    member: NotRequired[str]  # its path in an archive


class Cause(TypedDict):
    """One kind of difference at one kind of place."""

    id: str
    count: int
    elements: dict[str, int]
    example: Example


class Finding(Cause):
    """Occurrences of one cause that are alike in all that an index, a rule or a bug can ask."""

    harm: Harm
    # How a value changed: a name in `manners.MANNERS`. Of a drop or an addition that holds no text
    # and no attribute, EMPTY. Of a rename, NAMESPACE or RESHAPED where one fits. Otherwise "".
    manner: str
    # The value before and after, with None for an absent side. An element's value is its text if it
    # has no child, and else None; a dropped or added one is "" only if it is EMPTY.
    # For a NAMESPACE rename, they are the two namespaces.
    # A cause lists a bounded number of short values. Its other occurrences have None here.
    values: tuple[str | None, str | None] | None
    # The least and the greatest of |from - to| / max(|from|, |to|), if all of them are numbers.
    shares: tuple[float, float] | None
    sifted: NotRequired[bool]  # what the Sieve said of occurrences with no `values`, if given one
    # Of a dropped or added element: the paths of its children and grandchildren, as `a` and `a/b`.
    holds: list[str]
    lost: list[tuple[str, str]]  # (element, member key) for each value or child that it lost


class Divergence(TypedDict):
    """Where a positional walk of both documents stops."""

    type: str
    path: str
    element: str


class PairFacts(TypedDict):
    """One pair's multiset of lost and gained tags, and all else that the diff found."""

    missing: dict[str, int]
    added: dict[str, int]
    divergence: Divergence | None
    findings: list[Finding]  # in the order of their first occurrence
    # By cause id, its occurrences by route: the names of the elements above the one that the id
    # names, each once, from the root down, joined by "/".
    routes: dict[str, dict[str, int]]
    # The distinct sets of cause ids that struck one element, and that struck the children of one
    # element. A set of one is listed too, since it shows that a cause can strike alone.
    on_one_element: list[list[str]]
    among_siblings: list[list[str]]
    names: list[str]  # of the elements in the actual document, as the expected one spells them


class Occurrence(NamedTuple):
    """One difference, at its element in the expected document.

    For what is added or wrapped, that element is the parent. For a shuffle, a comment or an
    instruction too.
    """

    cause: str
    member: str | None  # its path in an archive
    # The way down from the root, which is (): at each level, a position among the child elements.
    # None outside the root, and for a whole member of an archive.
    position: tuple[int, ...] | None
    old: str | None  # as in `Finding.values`
    new: str | None
    harm: Harm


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
        expected=expected and expected[:MAX_MESSAGE],
        actual=actual and actual[:MAX_MESSAGE],
        expected_line=expected_line,
        actual_line=actual_line,
        to=None,
    )
    finding = Finding(
        id=cause_id,
        count=1,
        elements={},
        example=example,
        harm=place_of(cause_id).kind.harm,
        manner="",
        values=None,
        shares=None,
        holds=[],
        lost=[],
    )
    return PairFacts(
        missing={},
        added={},
        divergence=None,
        findings=[finding],
        routes={},
        on_one_element=[],
        among_siblings=[],
        names=[],
    )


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
    """The findings of each cause, in the order of their ids."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding["id"], []).append(finding)
    return [groups[cause_id] for cause_id in sorted(groups)]


def causes_of(facts: PairFacts) -> list[Cause]:
    """A pair's causes, with no index or rule applied."""
    return [merged(findings) for findings in by_id(facts["findings"])]
