"""The difference between two elements, top-down, with each distinct pair compared once."""

from collections.abc import Sequence
from operator import itemgetter

from pipeline.align.difference import (
    NOWHERE,
    SAME,
    UNSET,
    Change,
    Difference,
    Path,
    Step,
    cause_id,
    make,
)
from pipeline.align.markup import (
    DOCTYPE,
    FOLD,
    Content,
    Folded,
    Folds,
    attributes,
    is_blank,
    name_of,
    plain,
)
from pipeline.align.namespaces import Spellings
from pipeline.align.ordered import by_name
from pipeline.align.pairing import Differing, Pairing, pair_up
from pipeline.align.restructuring import Restructured, may_be_restructured, restructured
from pipeline.align.siblings import (
    Match,
    Siblings,
    Span,
    positions_of,
    twins,
    unpaired,
)
from pipeline.align.start_tags import Drift, StartTags, with_attributes_traced
from pipeline.align.substance import Substances
from pipeline.align.texts import Texts, preserves
from pipeline.align.traits import TraitTable
from pipeline.model.kinds import ADD, DROP, REORDER, SHUFFLE, UNWRAP, VALUE, WRAP, Kind
from pipeline.model.manners import XML_BLANKS

_TRAITS_PER_EFFORT = 2
_REMEMBERED = 30_000  # pairs of elements; a document with more distinct ones repeats itself little
_first = itemgetter(0)


class Workshop:
    """All that the differs of one pair share.

    Trying a pairing compares the children in full, and they try pairings of their own. `effort`
    bounds how many children are looked at in that way. Past it, siblings pair by traits alone, so
    no document takes more than linear time.
    """

    def __init__(self, folds: Folds, spellings: Spellings, expected: Folded, effort: int) -> None:
        self.folds = folds
        self.spellings = spellings
        self.table = TraitTable(folds)
        self.texts = Texts(folds, spellings, expected)
        self.substances = Substances(folds)
        self.effort = effort
        self.nested: set[str] = set()  # the names of elements seen to hold a namesake
        self.causes: dict[Difference, frozenset[str]] = {}
        # By kind, parent and markup, and by whether blanks are preserved there.
        self.alone: dict[tuple[str, str, str, bool], Difference] = {}
        self.differs: dict[tuple[bool, Drift], Differ] = {}

    def differ(self, preserve: bool = False, drift: Drift = frozenset()) -> "Differ":
        """The differ for elements that inherit this from those above them."""
        if (preserve, drift) not in self.differs:
            self.differs[preserve, drift] = Differ(self, preserve, drift)
        return self.differs[preserve, drift]


class Differ:
    """Compares the elements of one pair that inherit the same `xml:space` and drift."""

    def __init__(self, workshop: Workshop, preserve: bool, drift: Drift) -> None:
        self.folds = workshop.folds
        self.table = workshop.table
        self.preserve = preserve
        self.gaps: dict[tuple[object, ...], list[Match]] = {}
        self._workshop = workshop
        self._texts = workshop.texts
        self._drift = drift
        self._start_tags = StartTags(workshop.spellings, workshop.texts, drift)
        self._elements: dict[tuple[str, str, str], Difference] = {}
        self._contents: dict[tuple[str, str, str, str], Difference] = {}

    def spend(self, effort: int) -> bool:
        """Count some work. True while there is effort to spare."""
        self._workshop.effort -= effort
        return self._workshop.effort * _TRAITS_PER_EFFORT >= self.table.weighed

    def causes(self, difference: Difference) -> frozenset[str]:
        """The ids of all the causes in a difference."""
        known = self._workshop.causes.get(difference)
        if known is None:
            own = frozenset([change.cause for change in difference.changes])
            known = own.union(*[self.causes(step[2]) for step in difference.steps])
            if difference.steps:
                self._workshop.causes[difference] = known
        return known

    def compare(self, parent: str, tag: str, expected: str, actual: str) -> Difference:
        """The difference between two elements, of which the expected one is named `tag`."""
        if expected == actual:
            return SAME
        key = (parent, expected, actual)
        whole = self._elements.get(key)
        if whole is not None:
            return whole
        start_tag, _, rest = expected.partition(">")
        actual_start_tag, _, actual_rest = actual.partition(">")
        inner, whole, own = self, SAME, None
        if start_tag != actual_start_tag:
            own, drift = self._start_tags.compare(parent, tag, start_tag, actual_start_tag)
            if drift is not self._drift:
                inner = self._workshop.differ(self.preserve, drift)
        if rest != actual_rest:
            if "xml:space" in start_tag:
                preserve = preserves(attributes(start_tag), self.preserve)
                inner = self._workshop.differ(preserve, inner._drift)
            whole = inner._compare_contents(parent, tag, rest, actual_rest)
        if own:
            if own[0].to and not own[0].manner:  # renamed on the evidence of its content
                values = self.folds.value(expected), self.folds.value(actual)
                own[0] = own[0]._replace(values=values)
            own += whole.changes
            whole = Difference(parent, tag, own, whole.steps)
            if whole.steps:
                whole = with_attributes_traced(whole, self.folds, self._texts)
        if len(self._elements) > _REMEMBERED:
            self._elements.clear()
            self._contents.clear()
        self._elements[key] = whole
        return whole

    def _compare_contents(self, parent: str, tag: str, rest: str, actual_rest: str) -> Difference:
        old, new = rest.rpartition("<")[0], actual_rest.rpartition("<")[0]
        if "<" not in old and "<" not in new and FOLD not in old and FOLD not in new:
            change = old != new and self._texts.leaf_change(parent, tag, old, new, self.preserve)
            return Difference(parent, tag, (change,)) if change else SAME
        key = (parent, tag, old, new)
        whole = self._contents.get(key)
        if whole is None:
            expected, actual = self.folds.split(old), self.folds.split(new)
            whole = self._contents[key] = self._compare_children(parent, tag, expected, actual)
        return whole

    def _compare_children(
        self, parent: str, tag: str, expected: Content, actual: Content
    ) -> Difference:
        siblings = Siblings(self, tag, expected, actual)
        pairing = pair_up(siblings)
        dropped, added = pairing.left_over
        substances, nested = self._workshop.substances, self._workshop.nested
        if tag in expected[2] or tag in actual[2]:
            nested.add(tag)
        again = None
        if ((dropped or added) and may_be_restructured(siblings, pairing, substances)) or (
            nested and _may_be_wrapper(pairing, nested)
        ):
            again = restructured(siblings, pairing, substances)
        if not again:
            return self._account(parent, siblings, pairing)
        opened = self._account(parent, again.siblings, again.pairing, again.actual.parents)
        whole = _through_wrappers(again, opened, parent, tag)
        if again.expected.wrappers or again.actual.wrappers:  # they must make the account simpler
            return min(whole, self._account(parent, siblings, pairing), key=self.table.cost)
        return whole

    def _account(
        self, parent: str, siblings: Siblings, pairing: Pairing, holders: Sequence[str] = ()
    ) -> Difference:
        """All that differs inside two elements, under one pairing of their children.

        `holders` names the real parent of each actual child, once wrappers have been opened.
        """
        tag, (expected, actual), texts = siblings.parent, siblings.contents, self._texts
        matches, found, (dropped, added), crossed = pairing
        own = []
        if texts.has_blanks and found and texts.is_mixed(tag):
            found = texts.with_joined_words(expected, actual, found)
        if crossed:
            own += _reorders(parent, tag, expected, actual, matches)
            found = sorted(found + _shuffles(siblings, matches), key=_first)
        if (any(expected[0]) or any(actual[0])) and (
            text := texts.change(parent, tag, expected, actual, matches, self.preserve)
        ):
            own.append(text)
        parents = siblings.parents
        if dropped:
            found = found.copy()
            for i in dropped:
                holder = parents[i] if parents else tag
                found.append((i, NOWHERE, self._alone(DROP, holder, expected, i)))
            found.sort(key=_first)
        if added:
            found = found.copy()
            for j in added:
                holder = holders[j] if holders else tag
                found.append((NOWHERE, j, self._alone(ADD, holder, actual, j)))
        if expected[3] != actual[3]:
            found = found + self._compare_notes(tag, expected, actual, parents, holders)
        return Difference(parent, tag, own, found) if own or found else SAME

    def _compare_notes(
        self,
        tag: str,
        expected: Content,
        actual: Content,
        parents: Sequence[str],
        holders: Sequence[str],
    ) -> Differing:
        """Equal notes pair in any order, and the rest in the order of their names."""
        olds, news = (dict(enumerate(side[3], len(side[1]))) for side in (expected, actual))
        left, right = unpaired((list(olds), list(news)), twins((olds, news)))
        changed = twins(({i: name_of(olds[i]) for i in left}, {j: name_of(news[j]) for j in right}))
        partners = dict(changed)
        steps = []
        for i in left:
            parent, name, j = parents[i] if parents else tag, name_of(olds[i]), partners.get(i)
            if j is None:
                steps.append((i, NOWHERE, self._alone(DROP, parent, expected, i)))
                continue
            old, new = (self.folds.inside(note)[0][0] for note in (olds[i], news[j]))
            change = self._texts.value_change(parent, name, "", old, new)
            if change and plain(old) != plain(new):  # a note has no prefix and no milder kind
                change = change._replace(cause=cause_id(VALUE, parent, name), kind=VALUE)
                steps.append((i, j, Difference(parent, name, (change,))))
        for j in unpaired((left, right), changed)[1]:
            steps.append((NOWHERE, j, self._alone(ADD, holders[j] if holders else tag, actual, j)))
        return steps

    def _alone(self, kind: Kind, parent: str, content: Content, position: int) -> Difference:
        """An element or a note that is dropped or added."""
        _, children, names, notes = content
        note = position - len(children)
        element = children[position] if note < 0 else notes[note]
        key = (kind[0], parent, element, self.preserve)
        known = self._workshop.alone.get(key)
        if known is None:
            tag = names[position] if note < 0 else name_of(element)
            value = self.folds.value(element)
            if value is not None and not value.strip(XML_BLANKS):  # only what is empty is ""
                holds_more = " " in element.partition(">")[0] or self.folds.inside(element)[3]
                value = None if holds_more or element == DOCTYPE else ""
            old, new = (None, value) if kind.is_new else (value, None)
            change = make(Change, (cause_id(kind, parent, tag), kind, "", old, new, "", *UNSET))
            known = self._workshop.alone[key] = Difference(parent, tag, (change,), (), element)
        return known


def _may_be_wrapper(pairing: Pairing, nested: set[str]) -> bool:
    """Whether a child that differs may have been paired with a wrapper of its own name."""
    for _, _, each in pairing.differing:
        if each.tag in nested and (each.changes or any(pairing.left_over)):
            return True
    return False


def _reorders(
    parent: str, tag: str, expected: Content, actual: Content, matches: list[Match]
) -> list[Change]:
    """The change, if any, in the order of the surviving children's names."""
    names = expected[2]
    before = [names[i] for i, _ in matches]
    after = [names[i] for _, i in sorted([(j, i) for i, j in matches])]
    if before == after:
        return []
    # Where names interleave or text stands between them, their order is likely to mean something.
    matters = not is_blank("".join(expected[0] + actual[0])) or any(
        positions[-1] - positions[0] >= len(positions)
        for side in (names, actual[2])
        for positions in positions_of(side).values()
    )
    harm = VALUE.harm if matters else REORDER.harm
    return [Change(cause_id(REORDER, parent, tag), REORDER, harm=harm, order=(before, after))]


def _shuffles(siblings: Siblings, matches: list[Match]) -> Differing:
    """For each name that is out of order, its first such element and the one now in its place."""
    partners = dict(matches)
    paired: Span = (list(partners), [])
    steps = []
    for left, _ in by_name(siblings, paired).values():
        seconds = [partners[i] for i in left]
        for i, own, j in zip(left, seconds, sorted(seconds), strict=True):
            if own != j:
                parent = siblings.parents[i] if siblings.parents else siblings.parent
                name = siblings.expected_names[i]
                change = Change(cause_id(SHUFFLE, parent, name), SHUFFLE)
                steps.append((i, j, Difference(parent, name, (change,))))
                break
    return steps


def _through_wrappers(again: Restructured, opened: Difference, parent: str, tag: str) -> Difference:
    """A difference between opened contents, with its steps from the real parents."""
    olds, news = again.expected.paths, again.actual.paths
    partners = [(olds[i], news[j]) for i, j in again.pairing.matches]
    steps: list[Step] = []
    for kind, side, ways in (
        (UNWRAP, again.expected, partners),
        (WRAP, again.actual, sorted([(new, old) for old, new in partners])),
    ):
        # A wrapper is shown against the first thing that it holds, or else against the parent.
        firsts: dict[Path, Path] = {}
        for ours, theirs in ways if side.wrappers else ():
            for length in range(1, len(ours)):
                firsts.setdefault(ours[:length], theirs)
        for path, holder, name, markup in side.wrappers:
            other = firsts.get(path, ())
            change = Change(cause_id(kind, holder, name), kind)
            wrapper = Difference(holder, name, (change,), (), markup)
            steps.append((other, path, wrapper) if kind.is_new else (path, other, wrapper))
    for i, j, inner in opened.steps:
        assert isinstance(i, int) and isinstance(j, int)
        steps.append((i if i == NOWHERE else olds[i], j if j == NOWHERE else news[j], inner))
    steps.sort(key=lambda step: (step[0] == NOWHERE, step[0]))
    return Difference(parent, tag, opened.changes, steps) if steps or opened.changes else SAME
