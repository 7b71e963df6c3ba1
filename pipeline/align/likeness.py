"""Finding like siblings in linear time, for parents too wide to try every pair."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator, Mapping
from itertools import chain

from pipeline.align.assignment import Pair
from pipeline.align.shape import Span
from pipeline.align.siblings import Siblings

Keys = tuple[Mapping[int, Hashable], Mapping[int, Hashable]]

_CANDIDATES = 8


def markup_keys(siblings: Siblings, span: Span) -> Keys:
    """Equal for siblings that came back untouched, and in mixed content at the same place."""
    if places := siblings.places:
        return (
            {i: (siblings.expected[i], places[0][i]) for i in span[0]},
            {j: (siblings.actual[j], places[1][j]) for j in span[1]},
        )
    return {i: siblings.expected[i] for i in span[0]}, {j: siblings.actual[j] for j in span[1]}


def trait_keys(siblings: Siblings, span: Span, conserved: bool = False) -> Keys:
    """Equal for siblings that differ only in what one side never has.

    With `conserved`, in what the sides do not have equally often. Either way, one bug that
    touches every sibling leaves the keys alone.
    """
    before, after = siblings.expected_traits, siblings.actual_traits
    had = Counter(chain.from_iterable([before[i] for i in span[0]]))
    has = Counter(chain.from_iterable([after[j] for j in span[1]]))
    shared = frozenset(dict(had.items() & has.items()) if conserved else had.keys() & has.keys())
    if places := siblings.places:
        return (
            {i: (before[i] & shared, places[0][i]) for i in span[0]},
            {j: (after[j] & shared, places[1][j]) for j in span[1]},
        )
    return {i: before[i] & shared for i in span[0]}, {j: after[j] & shared for j in span[1]}


def twins(keys: Keys) -> list[Pair]:
    """Siblings with equal keys, paired first with first."""
    waiting: dict[Hashable, deque[int]] = {}
    for j, key in keys[1].items():
        waiting.setdefault(key, deque()).append(j)
    return [(i, queue.popleft()) for i, key in keys[0].items() if (queue := waiting.get(key))]


def only_twins(keys: Keys) -> list[Pair]:
    """The twins whose key no other sibling has."""
    had, has = Counter(keys[0].values()), Counter(keys[1].values())
    return [(i, j) for i, j in twins(keys) if had[keys[0][i]] == has[keys[1][j]] == 1]


def nearest(siblings: Siblings, span: Span) -> list[Pair]:
    """Siblings that share a rare trait, the most alike first."""
    holders: dict[object, list[int]] = {}
    for j in span[1]:
        for trait in siblings.actual_traits[j]:
            holders.setdefault(trait, []).append(j)
    rare = frozenset(trait for trait, found in holders.items() if len(found) <= _CANDIDATES)

    def candidates(i: int) -> Iterator[tuple[int, int, int, int]]:
        votes = Counter(
            chain.from_iterable([holders[t] for t in siblings.expected_traits[i] & rare])
        )
        for j in sorted(votes, key=lambda j: (-votes[j], abs(i - j), j))[:_CANDIDATES]:
            yield siblings.score(i, j), abs(i - j), i, j

    partners: dict[int, int] = {}
    taken = set()
    for _, _, i, j in sorted(chain.from_iterable(map(candidates, span[0]))):
        if i not in partners and j not in taken:
            partners[i] = j
            taken.add(j)
    return sorted(partners.items())
