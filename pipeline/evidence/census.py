"""How often one file's elements, attributes and enum members were kept, and how often lost.

What lies inside a dropped element is neither: its loss says nothing about it.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from pipeline.evidence.sites import Original, children_of, local, local_place
from pipeline.inputs.archives import ARCHIVE
from pipeline.inputs.document import Element, text_of
from pipeline.model.causes import Place, place_of, unkeyed
from pipeline.model.facts import Cause, member_key
from pipeline.model.kinds import DROP, RENAME, UNWRAP, VALUE

Members = Mapping[str, Collection[str]]  # by element, the keys of the members to look for

_LOSSES = (DROP, RENAME, UNWRAP)


class Census(NamedTuple):
    """Counts by `element`, `element@attribute` or `element=member`."""

    kept: Counter[str]
    lost: Counter[str]
    is_exact: bool = True  # if not, more attributes and members may have been kept


def places_to_align(causes: Sequence[Cause], members: Members) -> set[Place]:
    """The places whose counts alone may not tell what was kept."""
    places = [(place_of(cause["id"]), local_place(cause["id"])) for cause in causes]
    return {
        place
        for spelled, place in places
        if _is_of_an_element(place)
        and (
            place.drops_subtree or (place.kind in (DROP, VALUE) and unkeyed(spelled.tag) in members)
        )
    }


def census(original: Original, members: Members, may_align: bool) -> Census:
    """The census of one file."""
    roots = [document.root for document in original.compared.values()]
    causes = [cause for each in original.causes.values() for cause in each]
    names = _Names(roots)
    kept: Counter[str] = Counter()
    for tag, count in names.tags.items():
        kept[names.of(tag)] += count
    telling = {names.of(each.tag) for each in names.attributed} | members.keys()
    lost: Counter[str] = Counter()
    doubtful: Counter[str] = Counter()  # dropped elements, of which it is not known which
    changed: set[tuple[Element, str]] = set()
    dropped: set[Element] = set()
    open_places = places_to_align(causes, members)
    for cause in causes:
        place, where = place_of(cause["id"]), local_place(cause["id"])
        tag, parent = unkeyed(place.tag), unkeyed(place.parent)
        inside = Counter({tag: cause["count"]} if not place.attribute else {})
        if place.drops_subtree:
            inside = Counter(cause["elements"])
        if place.kind in _LOSSES and _is_of_an_element(place):
            lost[f"{tag}@{place.attribute}" if place.attribute else tag] += cause["count"]
            for name, count in inside.items():
                kept[unkeyed(name)] -= count
        matters = parent in members or not telling.isdisjoint(map(unkeyed, [tag, *inside]))
        if where not in open_places or not matters:
            continue
        if (struck := original.struck(where, may_align)) is None:
            doubtful.update({unkeyed(name): count for name, count in inside.items()})
            doubtful[tag if place.attribute else parent] += cause["count"] * (
                place.attribute != "" or parent in members
            )
        elif place.drops_subtree:
            dropped.update(struck)
        else:
            changed.update((element, where.attribute) for element in struck)

    def is_seen(element: Element) -> bool:
        return element not in hidden

    hidden = {each for element in dropped for each in element.iter("*")}
    parts = Counter((str(each.tag), *each.keys()) for each in filter(is_seen, names.attributed))
    held: Counter[str] = Counter()
    for (tag, *keys), count in parts.items():
        for key in keys:
            held[f"{names.of(tag)}@{names.of(key)}"] += count
    held.subtract({name: count for name, count in lost.items() if "@" in name})
    for tag in [tag for tag in names.tags if names.of(tag) in members]:
        name = names.of(tag)
        for element in filter(is_seen, (each for root in roots for each in root.iter(tag))):
            for value, is_lost in _members(element, changed, dropped):
                if (key := member_key(value)) in members[name]:
                    (lost if is_lost else held)[f"{name}={key}"] += 1
    for element in dropped:
        name = names.of(element.tag)
        for value, _ in _members(element, changed, dropped) if name in members else ():
            if (key := member_key(value)) in members[name] and not len(element):
                lost[f"{name}={key}"] += 1
    for name, count in held.items():
        kept[name] += count - doubtful[name.partition("@")[0].partition("=")[0]]
    return Census(+kept, lost, not +doubtful)


def _is_of_an_element(place: Place) -> bool:
    return place.compared and place.parent != ARCHIVE and not place.tag.startswith(("#", "?"))


def _members(
    element: Element, changed: set[tuple[Element, str]], dropped: set[Element]
) -> Iterator[tuple[str, bool]]:
    """All of an element that could be a member of its enum, and whether it was lost."""
    yield text_of(element), (element, "") in changed
    yield from ((value, (element, local(key)) in changed) for key, value in element.items())
    yield from ((local(child.tag), child in dropped) for child in children_of(element))


class _Names:
    """The names in some trees, as the documents spell them and as an index does."""

    def __init__(self, roots: list[Element]) -> None:
        self._roots = roots
        self._spellings: dict[str, str] = {}
        self.tags: Counter[str] = Counter()
        self.attributed: list[Element] = []
        for root in roots:
            self.tags.update(map(attrgetter("tag"), root.iter("*")))
            self.attributed += root.xpath("//*[@*]")

    def of(self, name: Any) -> str:
        if name not in self._spellings:
            self._spellings[name] = self._spelling(name) if name.startswith("{") else name
        return self._spellings[name]

    def _spelling(self, name: str) -> str:
        prefixes: Iterator[str | None]
        if name in self.tags:
            prefixes = (each.prefix for root in self._roots for each in root.iter(name))
        else:
            owner = next(each for each in self.attributed if name in each.attrib)
            bound = owner.nsmap.items()
            prefixes = (prefix for prefix, uri in bound if prefix and name.startswith(f"{{{uri}}}"))
        prefix = next(prefixes, None)
        return f"{prefix}:{local(name)}" if prefix else local(name)
