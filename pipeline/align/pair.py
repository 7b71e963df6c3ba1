"""The facts of one pair."""

from collections import Counter
from functools import lru_cache

from pipeline.align.alignment import Alignment, SideError, align, cause_id
from pipeline.align.difference import Occurrence
from pipeline.align.divergence import first_divergence
from pipeline.align.examples import first_examples
from pipeline.align.markup import Folds, is_element
from pipeline.align.namespaces import shown
from pipeline.align.values import plain
from pipeline.facts import MAX_MEMBER, Finding, PairFacts, Sameness, lone_cause, member_key

_Lost = frozenset[tuple[str, str]]
_NOTHING: _Lost = frozenset()


def pair_facts(expected: bytes, actual: bytes, sameness: Sameness) -> PairFacts:
    try:
        return _facts(align(expected, actual, sameness))
    except SideError as failure:
        error = failure.error
        if not failure.is_expected:
            return lone_cause(f"input:{error.kind}", actual=str(error), actual_line=error.line)
        kind = "oversized" if error.kind == "oversized" else "bad-expected"
        return lone_cause(f"input:{kind}", expected=str(error), expected_line=error.line)


def _facts(alignment: Alignment) -> PairFacts:
    subtrees = _Subtrees(alignment.differ.folds)
    counts: dict[Occurrence, int] = {}  # by the first occurrence of each finding
    elements: dict[Occurrence, Counter[str]] = {}
    firsts: dict[tuple[object, _Lost], Occurrence] = {}
    balance: Counter[str] = Counter()
    for found, count in Counter(alignment.difference.found).items():
        first = firsts.setdefault((found[:4], subtrees.lost(found)), found)
        counts[first] = counts.get(first, 0) + count
        if not found.attribute and found.kind in ("drop", "add"):
            tags = elements.setdefault(first, Counter())
            for tag, each in subtrees.tags(found).items():
                tags[tag] += each * count
                balance[tag] += each * count if found.kind == "drop" else -each * count
    examples = first_examples(alignment, counts)
    markups = alignment.expected.markup, alignment.actual.markup
    return PairFacts(
        missing=_as_shown(+balance),
        added=_as_shown(-balance),
        divergence=first_divergence(alignment.differ, *markups) if firsts else None,
        findings=[
            Finding(
                id=cause_id(first),
                count=counts[first],
                elements=_as_shown(elements[first]) if first in elements else {},
                example=examples[first],
                lost=sorted(lost),
            )
            for (_, lost), first in firsts.items()
        ],
    )


def _as_shown(tags: Counter[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for tag in sorted(tags):
        counts[shown(tag)] = counts.get(shown(tag), 0) + tags[tag]
    return counts


@lru_cache(maxsize=1 << 14)
def _member(element: str, spelling: str) -> _Lost:
    key = member_key(plain(spelling)) if len(spelling) <= 2 * MAX_MEMBER else ""
    return frozenset([(shown(element), key)]) if key else _NOTHING


class _Subtrees:
    """What dropped and added subtrees hold."""

    def __init__(self, folds: Folds) -> None:
        self._folds = folds
        self._edges: dict[str, Counter[tuple[str, str]]] = {}

    def lost(self, found: Occurrence) -> _Lost:
        """The values and children that an index could list as missing members."""
        if found.old is None or found.kind == "reorder":
            return _NOTHING
        if found.attribute or found.kind == "value":
            return _member(found.tag, found.old)
        own_attributes, (texts, _, _) = self._folds.parts(found.old)
        values = ["".join(texts).strip(), *own_attributes.values()]
        return _member(found.parent, found.tag).union(
            *[_member(found.tag, value) for value in values],
            *[_member(parent, child) for parent, child in self._edges_in(found)],
        )

    def tags(self, found: Occurrence) -> Counter[str]:
        tags = Counter([found.tag] if is_element(found.tag) else [])
        for (_, child), count in self._edges_in(found).items():
            tags[child] += count
        return tags

    def _edges_in(self, found: Occurrence) -> Counter[tuple[str, str]]:
        """Each (parent, child) below an element, counted."""
        top = (found.old or found.new or "").partition(">")[2]
        if top not in self._edges:
            edges = self._edges[top] = Counter()
            pending = [(found.tag, top)]
            while pending:
                parent, rest = pending.pop()
                _, children, names = self._folds.content(rest)
                for name, child in zip(names, children, strict=True):
                    if is_element(name):
                        edges[parent, name] += 1
                        if child.count("<") > 2 or "\0" in child:
                            pending.append((name, child.partition(">")[2]))
        return self._edges[top]
