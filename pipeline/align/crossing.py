"""Pairing siblings of one name out of order, where that leaves fewer differing nodes.

A pairing is optimal when no trait is both lost and gained under it, for then every pairing must
lose and gain as much. So only the *suspects* are searched: the siblings that lose what another
gains, or gain what another loses.
"""

from collections import Counter
from collections.abc import Callable
from itertools import chain

from pipeline.align.assignment import Pair, assign
from pipeline.align.difference import NOWHERE, Step
from pipeline.align.likeness import markup_keys, nearest, trait_keys, twins
from pipeline.align.markup import attributes
from pipeline.align.shape import Span, unpaired
from pipeline.align.siblings import Siblings

_EXACT_PAIRS = 64 * 64
_SMALL_GROUP = 4  # so few that searching them all costs less than being sure of the suspects
_LARGE_TAGS = 64
_TAGS_PER_CONFLICT = 8


def suspect_spans(siblings: Siblings, groups: list[Span], steps: list[Step]) -> list[Span]:
    by_name: dict[str, list[Step]] = {}
    for step in steps:
        i, j, _ = step
        name = siblings.actual_names[j] if i == NOWHERE else siblings.expected_names[i]
        by_name.setdefault(name, []).append(step)
    spans = []
    for group in groups:
        own = by_name.get(siblings.expected_names[group[0][0]], [])
        if len(own) > 1 and (found := _suspects(siblings, group, own)):
            left = [i for i, _, _ in found if i != NOWHERE]
            spans.append((left, sorted([j for _, j, _ in found if j != NOWHERE])))
    return spans


def repaired(siblings: Siblings, pairs: list[Pair], spans: list[Span]) -> list[Pair]:
    """The pairs, with each span paired anew where that leaves strictly fewer differing nodes."""
    partners = dict(pairs)
    changed = False
    for span in spans:
        siblings.weigh(span)
        current = [(i, partners[i]) for i in span[0] if i in partners]
        best = sorted(_cheapest(siblings, span))
        if best != current and siblings.nodes(best) < siblings.nodes(current):
            for i, _ in current:
                del partners[i]
            partners.update(best)
            changed = True
    return sorted(partners.items()) if changed else pairs


def _suspects(siblings: Siblings, group: Span, steps: list[Step]) -> list[Step]:
    """The steps of one group that another pairing might better."""
    gained: set[str] = set().union(*[step[2][2] for step in steps])
    conflicts = gained and gained.intersection(chain.from_iterable([step[2][1] for step in steps]))
    if not conflicts:
        return []
    found = [
        step
        for step in steps
        if len(steps) <= _SMALL_GROUP
        or not (conflicts.isdisjoint(step[2].lost) and conflicts.isdisjoint(step[2].gained))
    ]
    size = siblings.comparer.folds.size
    if any(i != NOWHERE and size(siblings.expected[i]) >= _LARGE_TAGS for i, _, _ in found):
        found = _unidentified(siblings, group, found, conflicts)
    return found if len(found) > 1 else []


def _unidentified(
    siblings: Siblings, group: Span, steps: list[Step], conflicts: set[str]
) -> list[Step]:
    """Leave out the large pairs that mostly agree and share an attribute that no sibling has."""
    before = {i: attributes(siblings.expected[i].partition(">")[0]).items() for i in group[0]}
    holders = Counter(chain.from_iterable(before.values()))

    def identified(step: Step) -> bool:
        i, j, difference = step
        if (
            NOWHERE in (i, j)
            or (size := siblings.comparer.folds.size(siblings.expected[i])) < _LARGE_TAGS
        ):
            return False
        kept = before[i] & attributes(siblings.actual[j].partition(">")[0]).items()
        in_conflict = sum(map(conflicts.__contains__, difference.gained))
        return any(holders[item] == 1 for item in kept) and in_conflict * _TAGS_PER_CONFLICT < size

    return [step for step in steps if not identified(step)]


def _cheapest(siblings: Siblings, span: Span) -> list[Pair]:
    """The best pairing of these siblings in any order. They have been weighed."""
    pairs: list[Pair] = []
    finders: list[Callable[[Span], list[Pair]]] = [
        lambda rest: twins(markup_keys(siblings, rest)),
        lambda rest: twins(trait_keys(siblings, rest)),
        lambda rest: nearest(siblings, rest),
        lambda rest: twins(trait_keys(siblings, rest, conserved=True)),
    ]
    for find in finders:
        if len(span[0]) * len(span[1]) <= _EXACT_PAIRS:
            break
        pairs += find(span)
        span = unpaired(span, pairs)
    left, right = span
    if not 1 < len(left) * len(right) <= _EXACT_PAIRS:
        return pairs + list(zip(left, right, strict=False))

    def solve() -> list[Pair]:
        scores = [[siblings.score(i, j) for j in right] for i in left]
        return [(left[x], right[y]) for x, y in assign(scores)]

    return pairs + siblings.best(solve)
