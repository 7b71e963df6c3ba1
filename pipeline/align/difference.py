"""Occurrences, and the differences that are made of them.

Every node (element, attribute or text) has two *traits*: one for being there, one for what it is.
A dropped node loses both, an added one gains both, and a changed value loses one and gains one.
So the number of traits lost and gained is twice the number of differing nodes, and two elements
differ by at least as many traits as they do not share.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from pipeline.align.markup import Folds, attributes
from pipeline.align.rope import LONG, Rope, Strand
from pipeline.align.values import is_blank, rough

Traits = Strand[str]
_SAMPLE = 600  # traits of one element, once there is no time for all


class Occurrence(NamedTuple):
    """One difference.

    `old` and `new` are the values, the markup of a dropped or added element, or for a reorder
    the first surviving child that is not the same on both sides.
    """

    kind: str
    parent: str
    tag: str
    attribute: str | None
    old: str | None
    new: str | None


class Difference(NamedTuple):
    """All that differs between two elements, or all of an element that has no partner."""

    found: Strand[Occurrence]  # its own occurrences first, then those of each step
    lost: Traits
    gained: Traits
    steps: Sequence["Step"] = ()
    own: int = 1  # how many of `found`


# A child's position in the expected and in the actual parent (NOWHERE if it has none).
Step = tuple[int, int, Difference]
NOWHERE = -1
SAME = Difference((), (), (), (), 0)
make = tuple.__new__  # a NamedTuple from its fields, at a third of the cost of calling it


def cost(difference: Difference) -> int:
    return len(difference.lost) + len(difference.gained)


def own_occurrences(difference: Difference) -> tuple[Occurrence, ...]:
    return tuple(islice(difference.found, difference.own))


def joined(own: list[Difference], steps: Sequence[Step]) -> Difference:
    """`own` are differences in the element itself; the last may bring steps of its own."""
    parts = own
    count = 0
    for part in own:
        count += part[4]
    if steps:
        parts = own + [step[2] for step in steps]
        if len(parts) == 1:
            return make(Difference, (*parts[0][:3], steps, 0))
    elif len(own) < 2:
        return own[0] if own else SAME
    else:
        steps = own[-1][3]
    found: list[Occurrence] = []
    lost: list[str] = []
    gained: list[str] = []
    for own_found, own_lost, own_gained, _, _ in parts:
        if len(own_lost) + len(own_gained) > LONG:
            ropes = [Rope([part[field] for part in parts]) for field in (0, 1, 2)]  # type: ignore[misc]
            return make(Difference, (*ropes, steps, count))
        found += own_found
        lost += own_lost
        gained += own_gained
    return make(Difference, (tuple(found), tuple(lost), tuple(gained), steps, count))


def value_change(
    parent: str, tag: str, attribute: str | None, old: str | None, new: str | None
) -> Difference:
    """A change in an attribute, or in an element's own text. None stands for an absent one."""
    slot = f"{tag}@{attribute}" if attribute else f"{tag}#"
    lost: Traits = () if old is None else (f"{slot}={rough(old)}",)
    gained: Traits = () if new is None else (f"{slot}={rough(new)}",)
    kind = "value"
    if not gained:
        kind, lost = "drop" if attribute else kind, (slot, *lost)
    elif not lost:
        kind, gained = "add" if attribute else kind, (slot, *gained)
    found = make(Occurrence, (kind, parent, tag, attribute, old, new))
    return make(Difference, ((found,), lost, gained, (), 1))


def reordering(parent: str, tag: str, old: str, new: str) -> Difference:
    order = (f"{tag}~",)
    return Difference((Occurrence("reorder", parent, tag, None, old, new),), order, order)


class TraitTable:
    """The traits of the elements of one pair, each worked out once."""

    def __init__(self, folds: Folds) -> None:
        self._folds = folds
        self._traits: dict[str, Traits] = {}
        self._inner: dict[str, Traits] = {}
        self._sets: dict[tuple[str, bool], frozenset[object]] = {}
        self.weighed = 0  # how many traits have been put in sets

    def traits(self, tag: str, element: str) -> Traits:
        known = self._traits.get(element)
        if known is None:
            start_tag, _, rest = element.partition(">")
            own = [tag, f"{tag}/"]
            if " " in start_tag:
                for name, value in attributes(start_tag).items():
                    own += (f"{tag}@{name}", f"{tag}@{name}={rough(value)}")
            inside = self._inner.get(rest)
            if inside is None:
                inside = self._inner[rest] = self._inside(tag, rest)
            known = Rope([tuple(own), inside]) if len(inside) > LONG else (*own, *inside)
            self._traits[element] = known
        return known

    def _inside(self, tag: str, rest: str) -> Traits:
        texts, children, names = self._folds.content(rest)
        text = "".join(texts)
        found = [] if is_blank(text) else [f"{tag}#", f"{tag}#={rough(text)}"]
        long: list[Traits] = []
        for position, child in enumerate(children):
            traits = self._traits.get(child) or self.traits(names[position], child)
            if type(traits) is tuple:
                found += traits
            else:
                long.append(traits)
        return Rope([tuple(found), *long]) if long else tuple(found)

    def trait_set(self, tag: str, element: str, sampled: bool) -> frozenset[object]:
        """The traits with their repeats numbered, so that set operations count them."""
        known = self._sets.get((element, sampled))
        if known is None:
            traits = self.traits(tag, element)
            if sampled and len(traits) > _SAMPLE:
                traits = tuple(islice(traits, _SAMPLE))
            self.weighed += len(traits)
            known = frozenset(traits)
            if len(known) < len(traits):
                repeated = [item for item in Counter(traits).items() if item[1] > 1]
                known = known.union(
                    [(trait, n) for trait, count in repeated for n in range(1, count)]
                )
            self._sets[element, sampled] = known
        return known
