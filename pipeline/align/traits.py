"""Traits: the measure of how much two elements differ, which guides pairing.

Every node (element, attribute or text) has two traits: one for being there, one for what it is.
A dropped node loses both, an added one gains both, and a changed value loses one and gains one.
So the number of traits lost and gained is twice the number of differing nodes, and two elements
differ by about as many traits as they do not share. Names count without their prefix, and values
without their spelling.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, islice
from sys import intern

from pipeline.align.difference import Change, Difference
from pipeline.align.markup import FOLD, Folds, attributes, is_blank, local_name, plain
from pipeline.align.values import rough
from pipeline.model.kinds import VALUE
from pipeline.model.manners import ROUNDED

_SAMPLE = 600  # traits of one element, once there is no time for all
_LONG = 500


class Rope:
    """Traits joined without copying. Copied at each level, deep ones would cost their depth."""

    __slots__ = ("_length", "_parts")

    def __init__(self, parts: "list[Traits]") -> None:
        self._parts = parts
        self._length = sum(map(len, parts))

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._tuples())

    def _tuples(self) -> Iterator[tuple[str, ...]]:
        pending = self._parts[::-1]
        while pending:
            part = pending.pop()
            if isinstance(part, Rope):
                pending += part._parts[::-1]
            else:
                yield part


Traits = tuple[str, ...] | Rope


def numbered(items: Collection[str]) -> frozenset[object]:
    """Items with their repeats numbered, so that set operations count them."""
    distinct = frozenset[object](items)
    if len(distinct) == len(items):
        return distinct
    repeated = [item for item in Counter(items).items() if item[1] > 1]
    return distinct.union([(item, n) for item, count in repeated for n in range(1, count)])


def under_old_names(lost: set[object], gained: set[object]) -> dict[object, object]:
    """The gained values that were lost under another name, each with the trait that it was.

    Only names that one side has and the other lacks can be such a pair.
    """

    def values(traits: set[object]) -> dict[str, str]:
        parts = [trait.partition("=") for trait in traits if isinstance(trait, str)]
        return {
            value: slot + sign + value
            for slot, sign, value in sorted(parts)
            if sign and slot in traits
        }

    after = values(gained)
    before = values(lost) if after else {}
    return {trait: before[value] for value, trait in after.items() if value in before}


class TraitTable:
    """The traits of the elements and differences of one pair, each worked out once."""

    def __init__(self, folds: Folds) -> None:
        self._folds = folds
        self._traits: dict[str, Traits] = {}
        self._inner: dict[str, Traits] = {}
        self._sets: dict[str, frozenset[object]] = {}
        self.weighed = 0  # how many traits have been put in sets

    def traits(self, name: str, element: str, keep: bool = True) -> Traits:
        """The traits of a whole element. Those of a short one need not be kept."""
        known = self._traits.get(element)
        if known is None:
            keep = keep or FOLD in element
            start_tag, _, rest = element.partition(">")
            own = [*_being(name)]
            if " " in start_tag:
                for attribute, value in attributes(start_tag).items():
                    slot = _slot(name, attribute)
                    own += (slot, intern(f"{slot}={rough(plain(value))}"))
            inside = self._inner.get(rest)
            if inside is None:
                inside = self._inside(name, rest, keep)
            known = Rope([tuple(own), inside]) if len(inside) > _LONG else (*own, *inside)
            if keep:
                self._traits[element], self._inner[rest] = known, inside
        return known

    def _inside(self, name: str, rest: str, keep: bool) -> Traits:
        texts, children, names, _ = self._folds.content(rest)
        text, slot = "".join(texts), _slot(name, "")
        found = [] if is_blank(text) else [slot, intern(f"{slot}={rough(plain(text))}")]
        long: list[Traits] = []
        for position, child in enumerate(children):
            traits = self._traits.get(child) or self.traits(names[position], child, keep)
            if type(traits) is tuple:
                found += traits
            else:
                long.append(traits)
        return Rope([tuple(found), *long]) if long else tuple(found)

    def trait_set(self, name: str, element: str) -> frozenset[object]:
        """An element's traits as a set."""
        known = self._sets.get(element)
        if known is None:
            known = self._sets[element] = numbered(tuple(self.traits(name, element)))
            self.weighed += len(known)
        return known

    def sample(self, name: str, element: str) -> tuple[object, ...]:
        """The first few hundred members of an element's `trait_set`, in a tenth of the memory."""
        traits = tuple(islice(self.traits(name, element, keep=False), _SAMPLE))
        self.weighed += len(traits)
        return tuple(numbered(traits))

    def lost(self, difference: Difference) -> Traits:
        """The traits that only the expected element has."""
        if difference.lost is None:
            difference.lost = self._changed(difference, is_gain=False)
        return difference.lost

    def gained(self, difference: Difference) -> Traits:
        """The traits that only the actual element has."""
        if difference.gained is None:
            difference.gained = self._changed(difference, is_gain=True)
        return difference.gained

    def cost(self, difference: Difference) -> int:
        """Twice the number of differing nodes."""
        return len(self.lost(difference)) + len(self.gained(difference))

    def _changed(self, difference: Difference, *, is_gain: bool) -> Traits:
        changes = difference.changes
        if difference.alone and changes[0].kind.takes_subtree:
            is_own = changes[0].kind.is_new is is_gain
            return self.traits(difference.tag, difference.alone) if is_own else ()
        found: list[str] = []
        for change in changes:
            kind = change[1]
            if kind is VALUE and change[5] is ROUNDED:  # so common that `rough` is too slow for it
                found.append(f"{_slot(difference.tag, change[2])}={change[4 if is_gain else 3]}")
            elif not kind.milder_than and (not kind.takes_subtree or kind.is_new is is_gain):
                found += _of_change(difference.tag, change, is_gain)
        long: list[Traits] = []
        for _, _, inner in difference.steps:
            traits = inner.gained if is_gain else inner.lost
            if traits is None:
                traits = self.gained(inner) if is_gain else self.lost(inner)
            if len(traits) > _LONG:
                long.append(traits)
            else:
                found += traits
        return Rope([tuple(found), *long]) if long else tuple(found)


@lru_cache(maxsize=1 << 12)
def _being(name: str) -> tuple[str, str]:
    """The traits of an element that holds nothing."""
    return local_name(name), f"{local_name(name)}/"


@lru_cache(maxsize=1 << 12)
def _slot(name: str, attribute: str) -> str:
    """The trait of having an attribute, or else a text."""
    return f"{local_name(name)}@{local_name(attribute)}" if attribute else f"{local_name(name)}#"


def _of_change(name: str, change: Change, is_gain: bool) -> tuple[str, ...]:
    kind, attribute = change.kind, change.attribute
    tag, slot = local_name(name), _slot(name, attribute)
    if kind is VALUE or kind.takes_subtree:
        value, other = (change.new, change.old) if is_gain else (change.old, change.new)
        if value is None or not (attribute or value.strip() or not (other or "").strip()):
            return ()  # a blank is no node, so text that becomes one is lost rather than changed
        is_alone = other is None or not (attribute or other.strip() or not value.strip())
        spelled = rough(value)
        if other is not None and spelled == rough(other):  # it is not both lost and gained
            spelled = value
        return (slot, f"{slot}={spelled}") if is_alone else (f"{slot}={spelled}",)
    if kind.balance:  # a wrapper
        return _being(name) if kind.is_new is is_gain else ()
    if change.to:
        return (f"{slot}>" if change.manner else local_name(change.to),) if is_gain else (tag,)
    return (f"{tag}~",)  # on both sides, since another pairing might undo it
