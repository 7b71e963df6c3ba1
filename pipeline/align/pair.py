"""The facts of one pair."""

from collections import Counter
from functools import lru_cache

from pipeline.align.alignment import Alignment, SideError, cause_id
from pipeline.align.difference import Occurrence
from pipeline.align.divergence import first_divergence
from pipeline.align.examples import first_examples
from pipeline.align.markup import Folds, attributes, is_element
from pipeline.align.namespaces import shown
from pipeline.align.values import plain
from pipeline.model.facts import (
    MAX_MEMBER,
    Finding,
    Keys,
    PairFacts,
    Sameness,
    Sieve,
    lone_cause,
    member_key,
)
from pipeline.model.kinds import KINDS

_Lost = frozenset[tuple[str, str]]
_Tags = tuple[str, ...]
_NOTHING: _Lost = frozenset()


def pair_facts(
    expected: bytes, actual: bytes, keys: Keys = (), sieve: Sieve | None = None
) -> PairFacts:
    try:
        return _facts(Alignment(expected, actual, Sameness()))
    except SideError as failure:
        error = failure.error
        if not failure.is_expected:
            return lone_cause(f"input:{error.kind}", actual=str(error), actual_line=error.line)
        kind = "oversized" if error.kind == "oversized" else "bad-expected"
        return lone_cause(f"input:{kind}", expected=str(error), expected_line=error.line)


def _facts(alignment: Alignment) -> PairFacts:
    subtrees = _Subtrees(alignment.differ.folds)
    counts: dict[Occurrence, int] = {}  # by the first occurrence of each finding
    elements: dict[Occurrence, dict[_Tags, int]] = {}
    firsts: dict[tuple[object, _Lost], Occurrence] = {}
    for found, count in Counter(alignment.difference.found).items():
        kind, _, tag, attribute, old, _ = found
        tags = None
        if attribute or kind == "value":
            lost = _NOTHING if old is None else _member(tag, old)
        elif kind == "reorder":
            lost = _NOTHING
        else:
            tags, lost = subtrees.held(found)
        first = firsts.setdefault((found[:4], lost), found)
        counts[first] = counts.get(first, 0) + count
        if tags is not None:
            own = elements.setdefault(first, {})
            own[tags] = own.get(tags, 0) + count
    totals = {first: _total(subtree_tags) for first, subtree_tags in elements.items()}
    balance: dict[str, int] = {}
    for first, total in totals.items():
        for tag, count in total.items():
            balance[tag] = balance.get(tag, 0) + (count if first.kind == "drop" else -count)
    examples = first_examples(alignment, counts)
    markups = alignment.expected.markup, alignment.actual.markup
    return PairFacts(
        missing=_as_shown({tag: count for tag, count in balance.items() if count > 0}),
        added=_as_shown({tag: -count for tag, count in balance.items() if count < 0}),
        divergence=first_divergence(alignment.differ, *markups) if firsts else None,
        routes={},
        on_one_element=[],
        among_siblings=[],
        names=[],
        findings=[
            Finding(
                id=cause_id(first),
                count=counts[first],
                elements=_as_shown(totals[first]) if first in totals else {},
                example=examples[first],
                harm=KINDS[first.kind].harm,
                manner="",
                values=None,
                shares=None,
                holds=[],
                lost=sorted(lost),
            )
            for (_, lost), first in firsts.items()
        ],
    )


def _total(subtrees: dict[_Tags, int]) -> dict[str, int]:
    total: dict[str, int] = {}
    for tags, count in subtrees.items():
        for tag in tags:
            total[tag] = total.get(tag, 0) + count
    return total


def _as_shown(tags: dict[str, int]) -> dict[str, int]:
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
        self._insides: dict[str, tuple[_Tags, _Lost]] = {}

    def held(self, found: Occurrence) -> tuple[_Tags, _Lost]:
        """Every element; and of a drop, what an index could list as missing members."""
        _, parent, tag, _, old, new = found
        start_tag, _, rest = (old or new or "").partition(">")
        inside = self._insides.get(rest or tag)
        if inside is None:
            inside = self._insides[rest or tag] = self._inside(tag, rest)
        if old is None:
            return inside[0], _NOTHING
        values = [_member(tag, value) for value in attributes(start_tag).values()]
        return inside[0], inside[1].union(_member(parent, tag), *values)

    def _inside(self, tag: str, top: str) -> tuple[_Tags, _Lost]:
        tags = [tag] if is_element(tag) else []
        content = self._folds.content(top)
        members = [_member(tag, "".join(content[0]).strip())]
        edges = set()
        pending = [(tag, content)]
        for parent, (_, children, names) in pending:
            for name, child in zip(names, children, strict=True):
                if is_element(name):
                    tags.append(name)
                    edges.add((parent, name))
                    if child.count("<") > 2 or "\0" in child:
                        pending.append((name, self._folds.content(child.partition(">")[2])))
        return tuple(tags), _NOTHING.union(*members, *[_member(*edge) for edge in edges])
