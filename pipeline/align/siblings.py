"""The children of two paired parents: what their names settle, and what pairing any two costs."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from operator import itemgetter
from typing import NamedTuple, Protocol

from pipeline.align.difference import Difference
from pipeline.align.markup import Content, Folds, is_blank
from pipeline.align.traits import TraitTable, under_old_names

Match = tuple[int, int]  # the positions of two partners, in the expected and in the actual parent
Span = tuple[list[int], list[int]]  # some positions in the expected and in the actual parent
Names = tuple[str, ...]
Likeness = tuple[Mapping[int, Hashable], Mapping[int, Hashable]]  # equal for siblings that match

_EXPECTED, _ACTUAL = itemgetter(0), itemgetter(1)
WIDE = 1000  # siblings, of which only a sample of traits is kept
_COMMON_WIDTH = 100
_CANDIDATES = 8
_ROUNDS = 24
# A score orders pairings by differing nodes, then by text left in place, then by how much of
# the difference lies in whole dropped or added siblings.
_NODE = 1 << 60
_PLACE = 1 << 30


class Shape(NamedTuple):
    """The pairing that keeps order, as far as names decide it. It is shared: never change it."""

    matches: list[Match]  # of the names that both sides have equally often
    gaps: list[Span]  # where a choice remains, because one side has more of a name
    groups: list[Span]  # each name that could be paired in more than one way
    grouped: frozenset[int]  # the expected positions in the groups
    unpaired: Span  # without a partner in `matches`
    crossed: bool  # `matches` is out of order


def shape_of(expected: Names, actual: Names) -> Shape:
    """What two lists of names settle on their own."""
    return (_common_shape if len(expected) < _COMMON_WIDTH > len(actual) else _shape)(
        expected, actual
    )


def positions_of(names: Sequence[str]) -> dict[str, list[int]]:
    """Where each name stands."""
    if names and names.count(names[0]) == len(names):
        return {names[0]: list(range(len(names)))}
    found: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        found.setdefault(name, []).append(position)
    return found


def _shape(expected: Names, actual: Names) -> Shape:
    before = positions_of(expected)
    after = before if expected == actual else positions_of(actual)
    shared = {name: (before[name], after[name]) for name in before if name in after}
    uneven = {name: span for name, span in shared.items() if len(span[0]) != len(span[1])}
    even = [zip(*span, strict=True) for name, span in shared.items() if name not in uneven]
    matches = sorted(chain.from_iterable(even))
    crossed = after is not before and crosses(matches)
    gaps = _gaps(expected, actual, matches, uneven) if uneven and not crossed else None
    groups = [span for span in shared.values() if len(span[0]) + len(span[1]) > 2]
    return Shape(
        matches=matches,
        gaps=list(uneven.values()) if gaps is None else gaps,
        groups=groups,
        grouped=frozenset(chain.from_iterable([span[0] for span in groups])),
        unpaired=unpaired((range(len(expected)), range(len(actual))), matches),
        crossed=crossed,
    )


_common_shape = lru_cache(maxsize=1 << 13)(_shape)


def _gaps(
    expected: Names, actual: Names, matches: list[Match], uneven: dict[str, Span]
) -> list[Span] | None:
    """The uneven names between consecutive matches, or None where the names rule out any order."""
    if not matches and len(uneven) == 1:
        return list(uneven.values())
    gaps = []
    last = (-1, -1)
    for match in [*matches, (len(expected), len(actual))]:
        if match[0] - last[0] > 1 or match[1] - last[1] > 1:
            left = [i for i in range(last[0] + 1, match[0]) if expected[i] in uneven]
            right = [j for j in range(last[1] + 1, match[1]) if actual[j] in uneven]
            spare = surplus([expected[i] for i in left], [actual[j] for j in right])
            for name, count in spare.items():
                if count * (len(uneven[name][0]) - len(uneven[name][1])) < 0:
                    return None
            if left and right:
                gaps.append((left, right))
        last = match
    return gaps


def unpaired(span: tuple[Sequence[int], Sequence[int]], matches: list[Match]) -> Span:
    """The positions that are in none of the matches, which all lie within the span."""
    left, right = span
    if not matches:
        return sorted(left), sorted(right)
    return (
        sorted(set(left).difference(map(_EXPECTED, matches))) if len(left) > len(matches) else [],
        sorted(set(right).difference(map(_ACTUAL, matches))) if len(right) > len(matches) else [],
    )


def surplus(expected: list[str], actual: list[str]) -> dict[str, int]:
    """How many more of each name the expected side has."""
    names = expected + actual
    if names and names.count(names[0]) == len(names):
        return {names[0]: len(expected) - len(actual)}
    counts = dict.fromkeys(names, 0)
    for name in expected:
        counts[name] += 1
    for name in actual:
        counts[name] -= 1
    return counts


def crosses(matches: list[Match]) -> bool:
    """Whether sorted matches are out of order on the actual side."""
    seconds = list(map(_ACTUAL, matches))
    return seconds != sorted(seconds)


class Comparer(Protocol):
    """What pairing needs of the differ."""

    folds: Folds
    table: TraitTable
    preserve: bool
    gaps: dict[tuple[object, ...], list[Match]]  # those that have been solved

    def spend(self, effort: int) -> bool:
        """Count some work. True while there is effort to spare."""

    def compare(self, parent: str, tag: str, expected: str, actual: str) -> Difference:
        """The difference between two elements."""

    def causes(self, difference: Difference) -> frozenset[str]:
        """The ids of all the causes in a difference."""


class Siblings:
    """The children of two paired parents. If `hurried`, they are paired by traits alone."""

    def __init__(
        self,
        comparer: Comparer,
        parent: str,
        expected: Content,
        actual: Content,
        parents: Sequence[str] = (),
    ) -> None:
        self.comparer = comparer
        self.parent = parent
        self.parents = parents  # of each expected child, once wrappers have been opened
        self.expected_texts, self.expected, self.expected_names, _ = expected
        self.actual_texts, self.actual, self.actual_names, _ = actual
        self.contents = expected, actual
        self.hurried = False
        self._measured: set[Match] = set()
        self._costs: dict[Match, int] = {}
        self.expected_traits: dict[int, Collection[object]] = {}
        self.actual_traits: dict[int, Collection[object]] = {}

    @property
    def everyone(self) -> tuple[range, range]:
        """All the positions."""
        return range(len(self.expected)), range(len(self.actual))

    @cached_property
    def places(self) -> tuple[list[int], list[int]] | None:
        """In mixed content whose text is unchanged, how much of it precedes each child."""
        before, after = self.expected_texts, self.actual_texts
        text = "".join(before)
        if (is_blank(text) and not self.comparer.preserve) or text != "".join(after):
            return None
        return list(accumulate(map(len, before))), list(accumulate(map(len, after)))

    def difference(self, i: int, j: int) -> Difference:
        """The difference between two children, compared in full."""
        parent = self.parents[i] if self.parents else self.parent
        return self.comparer.compare(
            parent, self.expected_names[i], self.expected[i], self.actual[j]
        )

    def weigh(self, span: Span) -> None:
        """Work out the traits of these siblings, which scores need."""
        table = self.comparer.table
        is_wide = len(span[0]) + len(span[1]) > WIDE
        weighed = table.sample if self.hurried or is_wide else table.trait_set
        for traits, names, children, positions in (
            (self.expected_traits, self.expected_names, self.expected, span[0]),
            (self.actual_traits, self.actual_names, self.actual, span[1]),
        ):
            for position in positions:
                if position not in traits:
                    traits[position] = weighed(names[position], children[position])

    def see_through_names(self, span: Span) -> None:
        """Let weighed siblings be alike in a value that one has under another name."""
        before, after = self.expected_traits, self.actual_traits
        had = set[object]().union(*[before[i] for i in span[0]])
        has = set[object]().union(*[after[j] for j in span[1]])
        if not has <= had and (old := under_old_names(had - has, has - had)):
            for j in span[1]:
                after[j] = frozenset([old.get(trait, trait) for trait in after[j]])

    def score(self, i: int, j: int) -> int:
        """Lower is better. Until the match is measured, this is a lower bound."""
        before, after = self.expected_traits[i], self.actual_traits[j]
        apart = len(before) + len(after)
        together = self._costs.get((i, j))
        if together is None:
            together = apart - 2 * len(frozenset(before).intersection(after))
            if not self.hurried:
                self._costs[i, j] = together
        score = (together - apart) * _NODE + together + (together > 0)
        places = self.places
        return score + _PLACE if places and places[0][i] != places[1][j] else score

    def measure(self, matches: list[Match]) -> bool:
        """Compare these matches in full. True if their scores were right already."""
        right = True
        for match in () if self.hurried else matches:
            if match not in self._measured:
                self._measured.add(match)
                bound = self._costs.get(match, 0)
                self._costs[match] = self.comparer.table.cost(self.difference(*match))
                right = right and self._costs[match] <= bound
        return right

    def total(self, matches: list[Match]) -> int:
        """The score of a pairing."""
        return sum([self.score(i, j) for i, j in matches])

    def nodes(self, matches: list[Match]) -> int:
        """The differing nodes that a pairing leaves, but for a constant."""
        self.measure(matches)
        return self.total(matches) // _NODE

    def best(self, solve: Callable[[], list[Match]]) -> list[Match]:
        """Solve on lower bounds and measure the answer, until it holds: then it is optimal."""
        tried = []
        for _ in range(_ROUNDS):
            tried.append(solve())
            if self.measure(tried[-1]):
                return tried[-1]
            if not self.comparer.spend(0):
                break
        return min(tried, key=self.total)

    # The rest finds like siblings in linear time, for parents too wide to try every match.

    def by_markup(self, span: Span) -> Likeness:
        """Equal for siblings that came back untouched."""
        expected, actual = self.expected, self.actual
        return self._in_place({i: expected[i] for i in span[0]}, {j: actual[j] for j in span[1]})

    def by_traits(self, span: Span, conserved: bool = False) -> Likeness:
        """Equal for weighed siblings that differ only in what one side never has.

        With `conserved`, in what the sides do not have equally often. Either way, one bug that
        touches every sibling leaves them alike.
        """
        before, after = self.expected_traits, self.actual_traits
        had = Counter(chain.from_iterable([before[i] for i in span[0]]))
        has = Counter(chain.from_iterable([after[j] for j in span[1]]))
        shared = frozenset(dict(had.items() & has.items()) if conserved else had.keys() & has)
        return self._in_place(
            {i: hash(shared.intersection(before[i])) for i in span[0]},
            {j: hash(shared.intersection(after[j])) for j in span[1]},
        )

    def _in_place(self, before: Mapping[int, Hashable], after: Mapping[int, Hashable]) -> Likeness:
        """In mixed content, like siblings also stand at the same place in the text."""
        if not (places := self.places):
            return before, after
        return (
            {i: (like, places[0][i]) for i, like in before.items()},
            {j: (like, places[1][j]) for j, like in after.items()},
        )

    def nearest(self, span: Span) -> list[Match]:
        """Weighed siblings that share a rare trait, the most alike first."""
        before = {i: self.expected_traits[i] for i in span[0]}
        after = {j: self.actual_traits[j] for j in span[1]}
        ranked = [(self.score(i, j), abs(i - j), i, j) for i, j in sharing(before, after)]
        return one_each([(i, j) for _, _, i, j in sorted(ranked)])


def twins(likeness: Likeness) -> list[Match]:
    """Like siblings, paired first with first."""
    waiting: dict[Hashable, list[int]] = {}
    for j, like in reversed(list(likeness[1].items())):
        waiting.setdefault(like, []).append(j)
    return [(i, queue.pop()) for i, like in likeness[0].items() if (queue := waiting.get(like))]


def only_twins(likeness: Likeness) -> list[Match]:
    """The twins that are like no other sibling."""
    before, after = likeness
    where = dict(zip(after.values(), after, strict=True))
    for side, distinct in ((after, len(where)), (before, len(set(before.values())))):
        if distinct < len(side):
            for like, count in Counter(side.values()).items():
                if count > 1:
                    where.pop(like, None)
    return [(i, where[like]) for i, like in before.items() if like in where]


def sharing(
    before: Mapping[int, Collection[object]], after: Mapping[int, Collection[object]]
) -> Iterator[Match]:
    """For each set on the left, the few on the right with which it shares the most rare items."""
    holders: dict[object, list[int]] = {}
    for j, items in after.items():
        for item in items:
            holders.setdefault(item, []).append(j)
    rare = frozenset(item for item, found in holders.items() if len(found) <= _CANDIDATES)
    for i, items in before.items():
        votes = Counter(chain.from_iterable([holders[item] for item in rare.intersection(items)]))
        for _, _, j in sorted([(-n, abs(i - j), j) for j, n in votes.items()])[:_CANDIDATES]:
            yield i, j


def one_each(ranked: list[Match]) -> list[Match]:
    """The first matches that give no sibling two partners, sorted."""
    partners: dict[int, int] = {}
    taken = set()
    for i, j in ranked:
        if i not in partners and j not in taken:
            partners[i] = j
            taken.add(j)
    return sorted(partners.items())
