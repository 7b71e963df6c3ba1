"""The difference between two elements, top-down, with each distinct pair compared once."""

from bisect import bisect_left

from pipeline.align.assignment import Pair
from pipeline.align.crossing import repaired, suspect_spans
from pipeline.align.difference import (
    NOWHERE,
    SAME,
    Difference,
    Occurrence,
    Step,
    joined,
    make,
    reordering,
    value_change,
)
from pipeline.align.markup import Content, Folds, attributes
from pipeline.align.ordered import pair_in_order
from pipeline.align.shape import Shape, Span, crosses, shape_of, unpaired
from pipeline.align.siblings import Siblings
from pipeline.align.texts import preserves, text_changes
from pipeline.align.traits import TraitTable
from pipeline.align.values import is_blank, same_value

_REPAIRINGS = 4
_WIDE = 10_000
_SAMPLE = 32
_TRAITS_PER_EFFORT = 2


class Differ:
    """Compares the elements of one pair of documents.

    Trying a pairing compares the children in full, and they try pairings of their own. `effort`
    bounds how many children are looked at in that way. Past it the differ is *hurried*: it pairs
    by traits alone, so no document takes more than linear time.
    """

    def __init__(self, folds: Folds, exact_numbers: bool, effort: int) -> None:
        self.folds = folds
        self.table = TraitTable(folds)
        self.exact_numbers = exact_numbers
        self._effort = effort
        self._elements: dict[tuple[str, str, str, bool], Difference] = {}
        self._contents: dict[tuple[str, str, str, bool], Difference] = {}
        self._attributes: dict[tuple[str, str, str], Difference] = {}
        self._unpartnered: dict[tuple[str, str, str], Difference] = {}
        self._gaps: dict[tuple[object, ...], list[Pair]] = {}

    @property
    def hurried(self) -> bool:
        return self._effort < self.table.weighed // _TRAITS_PER_EFFORT

    def compare(
        self, parent: str, tag: str, expected: str, actual: str, preserve: bool
    ) -> Difference:
        """The difference between two elements that are both named `tag`."""
        if expected == actual:
            return SAME
        key = (parent, expected, actual, preserve)
        whole = self._elements.get(key)
        if whole is not None:
            return whole
        start_tag, _, rest = expected.partition(">")
        actual_start_tag, _, actual_rest = actual.partition(">")
        whole = SAME
        if rest != actual_rest:
            if "xml:space" in start_tag:
                preserve = preserves(attributes(start_tag), preserve)
            inner_key = (parent, rest or tag, actual_rest, preserve)
            whole = self._contents.get(inner_key)
            if whole is None:
                contents = self.folds.content(rest), self.folds.content(actual_rest)
                whole = self._contents[inner_key] = self._compare_contents(
                    parent, tag, *contents, preserve
                )
        if start_tag != actual_start_tag:
            own = self._compare_attributes(parent, tag, start_tag, actual_start_tag)
            if own is not SAME:
                whole = own if whole is SAME else joined([own, whole], ())
        self._elements[key] = whole
        return whole

    def _compare_attributes(self, parent: str, tag: str, expected: str, actual: str) -> Difference:
        key = (parent, expected, actual)
        known = self._attributes.get(key)
        if known is None:
            before, after = attributes(expected), attributes(actual)
            changes = []
            for name, old in before.items():
                new = after.pop(name, None)
                if new != old and (new is None or not same_value(old, new, self.exact_numbers)):
                    changes.append(value_change(parent, tag, name, old, new))
            for name, new in after.items():
                changes.append(value_change(parent, tag, name, None, new))
            known = self._attributes[key] = joined(changes, [])
        return known

    def _compare_contents(
        self, parent: str, tag: str, expected: Content, actual: Content, preserve: bool
    ) -> Difference:
        own = []
        pairs: list[Pair] = []
        steps: list[Step] = []
        if expected[1] or actual[1]:
            self._effort -= len(expected[1]) + len(actual[1])
            shape = shape_of(expected[2], actual[2])
            pairs, steps = self._pair_children(tag, expected, actual, preserve, shape)
            if shape.crossed if pairs is shape.pairs else crosses(pairs):
                in_order = sorted([j for _, j in pairs])
                i, j = next(
                    (i, j) for (i, own_j), j in zip(pairs, in_order, strict=True) if own_j != j
                )
                own.append(reordering(parent, tag, expected[1][i], actual[1][j]))
        if preserve or not is_blank("".join(expected[0] + actual[0])):
            own += text_changes(parent, tag, expected[0], actual[0], pairs, self.exact_numbers)
        return joined(own, steps)

    def _pair_children(
        self, tag: str, expected: Content, actual: Content, preserve: bool, shape: Shape
    ) -> tuple[list[Pair], list[Step]]:
        """Pair the children in order, then let those cross that are better for it."""
        pairs = shape.pairs
        if shape.gaps:
            pairs = pairs.copy()
            for gap in shape.gaps:
                pairs += self._pair_gap(tag, expected, actual, preserve, gap)
            pairs.sort()
        if shape.groups and (
            self.hurried
            or (len(pairs) > _WIDE and self._looks_shuffled(tag, expected, actual, preserve, pairs))
        ):
            pairs = repaired(
                Siblings(self, tag, expected, actual, preserve, hurried=True), pairs, shape.groups
            )
            return pairs, self._steps(tag, expected, actual, preserve, shape, pairs)
        steps = self._steps(tag, expected, actual, preserve, shape, pairs)
        # Only a paired sibling that differs can gain by another partner.
        if len(steps) < 2 or not [i for i, j, _ in steps if i in shape.grouped and j != NOWHERE]:
            return pairs, steps

        siblings = Siblings(self, tag, expected, actual, preserve, hurried=False)
        # Finding the suspects reads all that the steps lose and gain.
        self._effort -= sum([len(step[2][0]) for step in steps])
        searched: list[Span] = []
        for _ in range(_REPAIRINGS):
            spans = [
                each
                for each in suspect_spans(siblings, shape.groups, steps)
                if each not in searched
            ]
            if not spans or (better := repaired(siblings, pairs, spans)) is pairs:
                break
            pairs = better
            searched += spans
            steps = self._steps(tag, expected, actual, preserve, shape, pairs)
        return pairs, steps

    def _looks_shuffled(
        self, tag: str, expected: Content, actual: Content, preserve: bool, pairs: list[Pair]
    ) -> bool:
        """Whether comparing all these pairs would be wasted, as most of a sample changes values."""
        sample = pairs[:: len(pairs) // _SAMPLE]
        differences = [
            self.compare(tag, expected[2][i], expected[1][i], actual[1][j], preserve)
            for i, j in sample
        ]
        return 2 * sum([bool(each.lost and each.gained) for each in differences]) > len(sample)

    def _pair_gap(
        self, tag: str, expected: Content, actual: Content, preserve: bool, gap: Span
    ) -> list[Pair]:
        """Parents that differ elsewhere often have the same gap, so each is solved once."""
        left, right = gap
        if preserve or not is_blank("".join(expected[0])):  # the text has a say
            return pair_in_order(Siblings(self, tag, expected, actual, preserve, self.hurried), gap)
        key = (tag, len(left), *[expected[1][i] for i in left], *[actual[1][j] for j in right])
        ranks = self._gaps.get(key)
        if ranks is None:
            pairs = pair_in_order(
                Siblings(self, tag, expected, actual, preserve, self.hurried), gap
            )
            ranks = self._gaps[key] = [
                (bisect_left(left, i), bisect_left(right, j)) for i, j in pairs
            ]
        return [(left[x], right[y]) for x, y in ranks]

    def _steps(
        self,
        tag: str,
        expected: Content,
        actual: Content,
        preserve: bool,
        shape: Shape,
        pairs: list[Pair],
    ) -> list[Step]:
        """The children that differ under a pairing: in the expected order, then the added."""
        _, before, names = expected
        _, after, actual_names = actual
        known = self._elements.get
        steps = []
        for i, j in pairs:
            old, new = before[i], after[j]
            if old != new:
                difference = known((tag, old, new, preserve)) or self.compare(
                    tag, names[i], old, new, preserve
                )
                if difference is not SAME:
                    steps.append((i, j, difference))
        dropped, added = (
            shape.unpaired
            if pairs is shape.pairs
            else unpaired((range(len(before)), range(len(after))), pairs)
        )
        if dropped:
            for i in dropped:
                steps.append((i, NOWHERE, self._alone("drop", tag, names[i], before[i])))
            steps.sort()
        for j in added:
            steps.append((NOWHERE, j, self._alone("add", tag, actual_names[j], after[j])))
        return steps

    def _alone(self, kind: str, parent: str, tag: str, element: str) -> Difference:
        """An element that is dropped or added."""
        known = self._unpartnered.get((kind, parent, element))
        if known is None:
            traits = self.table.traits(tag, element)
            old, new, lost, gained = (
                (element, None, traits, ()) if kind == "drop" else (None, element, (), traits)
            )
            found = make(Occurrence, (kind, parent, tag, None, old, new))
            known = self._unpartnered[kind, parent, element] = make(
                Difference, ((found,), lost, gained, (), 1)
            )
        return known
