"""The children of two paired parents, and what it costs to pair any two of them."""

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import Protocol

from pipeline.align.assignment import Pair
from pipeline.align.difference import Difference, cost
from pipeline.align.markup import Content, Folds
from pipeline.align.shape import Span
from pipeline.align.traits import TraitTable
from pipeline.align.values import is_blank

_ROUNDS = 24
# A score orders pairings by differing nodes, then by text left in place, then by how much of
# the difference lies in whole dropped or added siblings.
_NODE = 1 << 60
_PLACE = 1 << 30


class Comparer(Protocol):
    folds: Folds
    table: TraitTable

    @property
    def hurried(self) -> bool: ...

    def compare(
        self, parent: str, tag: str, expected: str, actual: str, preserve: bool
    ) -> Difference: ...


class Siblings:
    def __init__(
        self,
        comparer: Comparer,
        parent: str,
        expected: Content,
        actual: Content,
        preserve: bool,
        hurried: bool,
    ) -> None:
        self.comparer = comparer
        self.hurried = hurried
        self._parent = parent
        self._preserve = preserve
        self._texts = expected[0], actual[0]
        _, self.expected, self.expected_names = expected
        _, self.actual, self.actual_names = actual
        self._measured: set[Pair] = set()
        self._costs: dict[Pair, int] = {}
        self.expected_traits: dict[int, frozenset[object]] = {}
        self.actual_traits: dict[int, frozenset[object]] = {}

    @cached_property
    def places(self) -> tuple[list[int], list[int]] | None:
        """In mixed content whose text is unchanged, how much of it precedes each child."""
        before, after = self._texts
        text = "".join(before)
        if (is_blank(text) and not self._preserve) or text != "".join(after):
            return None
        return list(accumulate(map(len, before))), list(accumulate(map(len, after)))

    def difference(self, i: int, j: int) -> Difference:
        return self.comparer.compare(
            self._parent, self.expected_names[i], self.expected[i], self.actual[j], self._preserve
        )

    def weigh(self, span: Span) -> None:
        """Work out the traits of these siblings, which scores need."""
        trait_set = self.comparer.table.trait_set
        for i in span[0]:
            self.expected_traits[i] = trait_set(
                self.expected_names[i], self.expected[i], self.hurried
            )
        for j in span[1]:
            self.actual_traits[j] = trait_set(self.actual_names[j], self.actual[j], self.hurried)

    def score(self, i: int, j: int) -> int:
        """Lower is better. Until the pair is measured, this is a lower bound."""
        before, after = self.expected_traits[i], self.actual_traits[j]
        apart = len(before) + len(after)
        together = self._costs.get((i, j))
        if together is None:
            together = self._costs[i, j] = apart - 2 * len(before & after)
        score = (together - apart) * _NODE + together + (together > 0)
        places = self.places
        return score + _PLACE if places and places[0][i] != places[1][j] else score

    def measure(self, pairs: list[Pair]) -> bool:
        """Compare these pairs in full. True if their scores were right already."""
        right = True
        for pair in () if self.hurried else pairs:
            if pair not in self._measured:
                self._measured.add(pair)
                bound = self._costs.get(pair, 0)
                self._costs[pair] = cost(self.difference(*pair))
                right = right and self._costs[pair] <= bound
        return right

    def total(self, pairs: list[Pair]) -> int:
        return sum([self.score(i, j) for i, j in pairs])

    def nodes(self, pairs: list[Pair]) -> int:
        """The differing nodes that a pairing leaves, but for a constant."""
        self.measure(pairs)
        return self.total(pairs) // _NODE

    def best(self, solve: Callable[[], list[Pair]]) -> list[Pair]:
        """Solve on lower bounds and measure the answer, until it holds: then it is optimal."""
        tried = []
        for _ in range(_ROUNDS):
            tried.append(solve())
            if self.measure(tried[-1]):
                return tried[-1]
            if self.comparer.hurried:
                break
        return min(tried, key=self.total)
