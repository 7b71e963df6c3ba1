"""How often one file's elements, attributes and enum members were kept, and how often lost.

What lies inside a dropped element is neither: its loss says nothing about it. The report counts
what was lost, so the census is mostly a count of the original, less that.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from pipeline.evidence.sites import Original, children_of, local, local_place
from pipeline.inputs.document import Element, text_of
from pipeline.model.causes import ARCHIVE, Place, place_of, unkeyed
from pipeline.model.facts import Cause, member_key
from pipeline.model.kinds import DROP, RENAME, UNWRAP, VALUE

Members = Mapping[str, Collection[str]]  # by element, the keys of the members to look for

_Shapes = Counter[Any]  # elements by their tag, in a tuple with their attributes if they have any

_LOSSES = (DROP, RENAME, UNWRAP)
_member_key = lru_cache(4096)(member_key)


class Census(NamedTuple):
    """Counts by `element`, `element@attribute` or `element=member`."""

    kept: Counter[str]
    lost: Counter[str]
    is_exact: bool = True  # if not, more attributes and members may have been kept


def places_to_align(causes: Iterable[Cause], members: Members) -> set[Place]:
    """The places whose counts alone may not tell what was kept."""
    return {
        local_place(cause["id"])
        for cause, place in _at_elements(causes)
        if place.drops_subtree or (place.kind in (DROP, VALUE) and place.tag in members)
    }


def census(original: Original, members: Members, may_align: bool) -> Census:
    """The census of one file."""
    causes = [cause for each in original.causes.values() for cause in each]
    stock = _Stock([document.root for document in original.compared.values()])
    kept, lost = stock.elements.copy(), Counter[str]()
    for cause, place in _at_elements(causes):
        if place.kind in _LOSSES:
            name = f"{place.tag}@{place.attribute}" if place.attribute else place.tag
            lost[name] += cause["count"]
            kept.subtract(_inside(cause) if place.drops_subtree else {name: cause["count"]})

    # It matters which elements were struck only if those of their name are not all alike.
    telling = stock.varied() | members.keys()
    open_places = places_to_align(causes, members)
    unplaced: Counter[str] = Counter()  # struck elements, each of which may have had anything
    changed: set[tuple[Element, str]] = set()
    dropped: set[Element] = set()
    for cause, place in _at_elements(causes):
        if (where := local_place(cause["id"])) not in open_places:
            continue
        names = _inside(cause) if place.drops_subtree else Counter({place.tag: cause["count"]})
        if place.drops_subtree and place.parent in members:
            names[place.parent] += cause["count"]
        if telling.isdisjoint(names) or (struck := original.struck(where, may_align)) is None:
            unplaced.update(names)
        elif place.drops_subtree:
            dropped.update(struck)
        else:
            changed.update((element, where.attribute) for element in struck)

    hidden = {each for element in dropped for each in element.iter("*")}
    held = stock.attributes - stock.attributes_in(_shapes(hidden))
    for name, element in stock.named(members):
        for value, is_lost in _members(element, changed, dropped, hidden):
            if (key := _member_key(value)) in members[name]:
                (lost if is_lost else held)[f"{name}={key}"] += 1
    is_exact = True
    for name, count in held.items():
        element_name = name.partition("@")[0].partition("=")[0]
        kept[name] += count - unplaced[element_name]
        is_exact &= not (unplaced[element_name] and element_name in telling and kept[element_name])
    return Census(+kept, lost, is_exact)


def _at_elements(causes: Iterable[Cause]) -> Iterator[tuple[Cause, Place]]:
    """The causes that strike elements or attributes, with their places as an index names them."""
    for cause in causes:
        place = place_of(cause["id"])
        if place.compared and place.parent != ARCHIVE and not place.tag.startswith(("#", "?")):
            yield cause, place_of(unkeyed(cause["id"]))


def _inside(drop: Cause) -> Counter[str]:
    inside: Counter[str] = Counter()
    for name, count in drop["elements"].items():
        inside[unkeyed(name)] += count
    return inside


def _members(
    element: Element, changed: set[tuple[Element, str]], dropped: set[Element], hidden: set[Element]
) -> Iterator[tuple[str, bool]]:
    """All that was seen of an element that could be a member of its enum, and if it was lost."""
    is_gone = element in dropped
    if is_gone or element not in hidden:
        yield text_of(element), is_gone or (element, "") in changed
        for key, value in element.items():
            yield value, is_gone or (element, local(key)) in changed
    if element not in hidden:
        yield from ((local(child.tag), child in dropped) for child in children_of(element))


def _shapes(elements: Iterable[Element]) -> _Shapes:
    return Counter([(each.tag, *keys) if (keys := each.keys()) else each.tag for each in elements])


class _Stock:
    """The elements and attributes of some trees, named as the documents spell them."""

    def __init__(self, roots: list[Element]) -> None:
        self._roots = roots
        self._spellings: dict[str, str] = {}
        self._tags: Counter[str] = Counter()
        self.elements: Counter[str] = Counter()
        shapes = _shapes(chain.from_iterable(root.iter("*") for root in roots))
        for shape, count in shapes.items():
            self._tags[shape if isinstance(shape, str) else shape[0]] += count
        for tag, count in self._tags.items():
            self.elements[self._name(tag)] += count
        self.attributes = self.attributes_in(shapes)

    def attributes_in(self, shapes: _Shapes) -> Counter[str]:
        counts: Counter[str] = Counter()
        for shape, count in shapes.items():
            for key in () if isinstance(shape, str) else shape[1:]:
                counts[f"{self._name(shape[0])}@{self._name(key)}"] += count
        return counts

    def varied(self) -> set[str]:
        """The names of elements that do not all have the same attributes."""
        counts = ((name.partition("@")[0], count) for name, count in self.attributes.items())
        return {name for name, count in counts if count < self.elements[name]}

    def named(self, names: Collection[str]) -> Iterator[tuple[str, Element]]:
        tags: dict[Any, str] = {
            tag: name for tag in self._tags if (name := self._name(tag)) in names
        }
        for root in self._roots if tags else ():
            yield from ((tags[element.tag], element) for element in root.iter(*tags))

    def _name(self, name: Any) -> str:
        if name not in self._spellings:
            self._spellings[name] = self._spelling(name) if name.startswith("{") else name
        return self._spellings[name]

    def _spelling(self, name: str) -> str:
        prefixes: Iterator[str | None]
        if name in self._tags:
            prefixes = (each.prefix for root in self._roots for each in root.iter(name))
        else:
            elements = (each for root in self._roots for each in root.iter("*"))
            bound = next(each for each in elements if name in each.attrib).nsmap.items()
            prefixes = (prefix for prefix, uri in bound if prefix and name.startswith(f"{{{uri}}}"))
        prefix = next(prefixes, None)
        return f"{prefix}:{local(name)}" if prefix else local(name)
