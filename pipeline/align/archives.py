"""Two archives as one pair: their members are matched by name, and compared as documents."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator

from pipeline.inputs.archives import Member, is_archive, members_of
from pipeline.inputs.document import Document, UnusableError
from pipeline.model.causes import ARCHIVE, place_of
from pipeline.model.facts import (
    EMPTY,
    MAX_SAMPLES,
    MAX_WORDS,
    Divergence,
    Finding,
    Occurrence,
    PairFacts,
    Sieve,
    lone_cause,
)
from pipeline.model.kinds import ADD, DROP, INPUT, VALUE

_MOST_VALUES = MAX_WORDS + MAX_SAMPLES

_Sides = tuple[Member | None, Member | None]


def archive_facts(
    expected: bytes,
    actual: bytes,
    facts_of: Callable[[bytes, bytes], PairFacts],
    sieve: Sieve | None = None,
) -> PairFacts:
    """The facts of a pair of which either side is an archive.

    `facts_of` compares two XML documents, with the same sieve.
    """
    try:
        olds = _expected_members(expected)
    except UnusableError as error:
        kind = error.kind if error.kind == "oversized" else "bad-expected"
        return lone_cause(f"{INPUT.name}:{kind}", expected=str(error), expected_line=error.line)
    try:
        news = _actual_members(actual, olds is not None)
    except UnusableError as error:
        return lone_cause(f"{INPUT.name}:{error.kind}", actual=str(error))
    total = _Total(sieve)
    for old, new in _by_name(olds or [], news):
        facts = None
        if old and new and old.may_be_xml:
            facts = facts_of(old.data, new.data)  # even if they are equal, for its `names`
            if not _is_compared(facts) and (old.data == new.data or not _is_xml(old)):
                facts = None
        if facts is None and (whole := _whole_member(old, new)):
            facts = _member_facts(whole, old, new)
        if facts and (member := old or new):
            total.add(member.name, facts)
    return total.facts()


def archive_occurrences(
    expected: bytes, actual: bytes, occurrences_of: Callable[[bytes, bytes], list[Occurrence]]
) -> Iterator[Occurrence]:
    """Every difference between two archives, member by member. Raises UnusableError.

    `occurrences_of` lists those of two XML documents, and none if either cannot be used.
    """
    for old, new in _by_name(members_of(expected), members_of(actual)):
        whole = _whole_member(old, new)
        if not whole:
            continue
        inside = occurrences_of(old.data, new.data) if old and new and old.may_be_xml else []
        yield from (each._replace(member=whole.member) for each in inside)
        if not inside and not (old and new and _is_xml(old)):
            yield whole


def _expected_members(data: bytes) -> list[Member] | None:
    if is_archive(data):
        return members_of(data)
    Document(data)  # if the original is at fault, the library is not blamed
    return None


def _actual_members(data: bytes, is_due: bool) -> list[Member]:
    if not is_due:
        raise UnusableError("malformed", "it is an archive, and the original is plain XML")
    if not data.strip():
        raise UnusableError("empty", "the archive is empty or holds only blanks")
    return members_of(data)


def _by_name(olds: list[Member], news: list[Member]) -> list[_Sides]:
    """In the order of their names, so that no example depends on the order of packing."""
    before, after = ({member.name: member for member in side} for side in (olds, news))
    return [(before.get(name), after.get(name)) for name in sorted(before.keys() | after.keys())]


def _is_compared(facts: PairFacts) -> bool:
    return all(place_of(finding["id"]).compared for finding in facts["findings"][:1])


def _is_xml(member: Member) -> bool:
    try:
        return member.may_be_xml and bool(Document(member.data))
    except UnusableError:
        return False


def _whole_member(old: Member | None, new: Member | None) -> Occurrence | None:
    """How a member differs if it is taken as bytes."""
    member = old or new
    if not member or (old and new and old.data == new.data):
        return None
    kind = VALUE if old and new else DROP if old else ADD
    return Occurrence(
        f"{kind.name}:{ARCHIVE}/{member.id_name}", member.name, None, None, None, kind.harm
    )


def _member_facts(found: Occurrence, old: Member | None, new: Member | None) -> PairFacts:
    before, after = (
        side and f"{len(side.data):,} bytes, CRC-32 {zlib.crc32(side.data):08x}"
        for side in (old, new)
    )
    facts = lone_cause(found.cause, expected=before, actual=after)
    (finding,) = facts["findings"]
    finding["values"] = None, None
    if not any(side.data for side in (old, new) if side):
        finding["manner"] = EMPTY
    facts["routes"] = {found.cause: {"": 1}}
    facts["on_one_element"] = [[found.cause]]
    # All members are siblings, so to strike them together is only to strike the same file.
    facts["among_siblings"] = [[found.cause]]
    mismatch = "text" if old and new else "child-count"
    facts["divergence"] = Divergence(type=mismatch, path="/", element=ARCHIVE)
    return facts


class _Total:
    """The facts of an archive, gathered from those of its members."""

    def __init__(self, sieve: Sieve | None) -> None:
        self._sieve = sieve
        self._balance: Counter[str] = Counter()
        self._divergence: Divergence | None = None
        self._findings: dict[object, Finding] = {}
        self._listed: dict[str, set[object]] = {}  # the values of each cause
        self._routes: dict[str, Counter[str]] = {}
        self._on_one_element: set[tuple[str, ...]] = set()
        self._among_siblings: set[tuple[str, ...]] = set()
        self._names: set[str] = set()

    def add(self, member: str, facts: PairFacts) -> None:
        """Take in the facts of one member, which are used up."""
        self._balance.update(facts["missing"])
        self._balance.subtract(facts["added"])
        self._divergence = self._divergence or facts["divergence"]
        for finding in facts["findings"]:
            finding["example"]["member"] = member
            self._bound(finding)
            self._merge(finding)
        for cause, routes in facts["routes"].items():
            self._routes.setdefault(cause, Counter()).update(routes)
        self._on_one_element.update(map(tuple, facts["on_one_element"]))
        self._among_siblings.update(map(tuple, facts["among_siblings"]))
        self._names.update(facts["names"])

    def facts(self) -> PairFacts:
        """All that was added, as the facts of one pair."""
        return PairFacts(
            missing=dict(sorted((+self._balance).items())),
            added=dict(sorted((-self._balance).items())),
            divergence=self._divergence,
            findings=list(self._findings.values()),
            routes={cause: dict(routes) for cause, routes in self._routes.items()},
            on_one_element=sorted(map(list, self._on_one_element)),
            among_siblings=sorted(map(list, self._among_siblings)),
            names=sorted(self._names),
        )

    def _bound(self, finding: Finding) -> None:
        """An archive lists no more values for a cause than a document does."""
        values = finding["values"]
        if values is None or not any(values):
            return
        listed = self._listed.setdefault(finding["id"], set())
        if len(listed) < _MOST_VALUES:
            listed.add(values)
        elif values not in listed:
            finding["values"] = None
            if not finding["elements"]:  # so all that it lost is this value
                finding["lost"] = []
            if self._sieve:
                finding["sifted"] = self._sieve(finding["id"], *values)

    def _merge(self, finding: Finding) -> None:
        shares = finding["shares"]
        alike = (
            (finding["id"], finding["harm"], finding["manner"], finding["values"]),
            (finding.get("sifted"), shares is None, tuple(finding["holds"]), *finding["lost"]),
        )
        first = self._findings.setdefault(alike, finding)
        if first is finding:
            return
        first["count"] += finding["count"]
        elements = Counter(first["elements"]) + Counter(finding["elements"])
        first["elements"] = dict(sorted(elements.items()))
        if shares and (known := first["shares"]):
            first["shares"] = min(known[0], shares[0]), max(known[1], shares[1])
