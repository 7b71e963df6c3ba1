"""The sites of a cause in one file: where it could have struck, and where it did.

The report's counts often settle that, as when a cause struck no site or every site. The pair is
aligned only where they do not. What a dropped element held is no site: nothing was seen of it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from itertools import groupby
from typing import Any, NamedTuple

from lxml import etree

from pipeline.align import key_of, occurrences
from pipeline.inputs.archives import is_archive, members_of
from pipeline.inputs.document import Document, Element, UnusableError
from pipeline.model.causes import ARCHIVE, Place, place_of, unkeyed
from pipeline.model.facts import Cause, Keys, Occurrence
from pipeline.model.kinds import ADD, DROP, MOVE, REORDER, SHUFFLE, WRAP
from pipeline.model.report import LabelledCause

_XML = "{http://www.w3.org/XML/1998/namespace}"
_SCAN, _WALK, _INDEX = 1, 8, 64  # the cost of seeking a name in bytes, in a tree, and of an index
_DOCTYPE = "#doctype"
_TAKE_AN_ATTRIBUTE_AWAY = (DROP, MOVE)


class Found(NamedTuple):
    """The sites of one place in one file, in the order of the document."""

    sites: list[Element]
    hits: Collection[Element] | None  # None if only an alignment could tell, and none was allowed
    hit_count: int
    miss_count: int  # without `hits`, at least so many


def _local(name: str) -> str:
    """A name of a tree or of a cause id, without its namespace or prefix. `xml:` is kept."""
    if name.startswith("{"):
        return "xml:" * name.startswith(_XML) + name.rpartition("}")[2]
    name, bracket, key = name.partition("[")
    return (name if name.startswith("xml:") else name.rpartition(":")[2]) + bracket + key


local: Callable[[Any], str] = cache(_local)  # lxml's types allow a tag to be more than text


@cache
def local_place(cause_id: str) -> Place:
    """A cause's place, as it is whatever prefixes a file uses. Each crash has one of its own."""
    place = place_of(cause_id)
    if not place.compared:
        return Place(place.kind, tag=cause_id)
    if place.parent == ARCHIVE:
        return place
    return Place(place.kind, local(place.parent), local(place.tag), local(place.attribute))


def attribute_key(element: Element, attribute: str) -> str | None:
    """How the tree names the attribute of this local name, if the element has one."""
    if element.get(attribute) is not None:
        return attribute
    for key in element.keys():  # noqa: SIM118
        if local(key) == attribute:
            return key
    return None


def children_of(element: Element) -> list[Element]:
    """The children that are elements."""
    return list(element.iterchildren("*"))


def site_name(place: Place) -> str:
    """The name of the elements at which a cause strikes or not; "" if it strikes whole files."""
    if place.parent == ARCHIVE or not place.compared:
        return ""
    return place.parent if _strikes_the_parent(place) else place.tag


def _strikes_the_parent(place: Place) -> bool:
    is_added = place.kind.is_new and not place.attribute
    return is_added or place.kind is SHUFFLE or place.tag.startswith(("#", "?"))


def taken_by(cause: Cause) -> Counter[str]:
    """How many elements of each name a cause took away, or attributes as `element@attribute`."""
    place, taken = local_place(cause["id"]), Counter[str]()
    if place.attribute and place.kind in _TAKE_AN_ATTRIBUTE_AWAY:
        taken[f"{unkeyed(place.tag)}@{place.attribute}"] = cause["count"]
    for name, count in cause["elements"].items() if place.drops_subtree else ():
        taken[unkeyed(local(name))] += count
    return taken


def needed_by(place: Place) -> list[str]:
    """The names, as `taken_by` has them, whose loss hides a site of this place."""
    name = unkeyed(site_name(place))
    changes_an_attribute = place.attribute and place.kind not in (ADD, *_TAKE_AN_ATTRIBUTE_AWAY)
    return [name, f"{name}@{place.attribute}"] if changes_an_attribute else [name]


class Original:
    """One file's expected document or archive, with the causes that the report gives it.

    The pair is aligned once at most: for the `wanted` places, and for the causes whose values are
    to be `listed`.
    """

    def __init__(
        self,
        expected: bytes,
        read_actual: Callable[[], bytes],
        causes: Iterable[LabelledCause],
        keys: Keys,
        wanted: Collection[Place],
        listed: Collection[str] = (),
    ) -> None:
        self._expected = expected
        self._read_actual = read_actual
        self._keys = keys
        self._wanted = wanted
        self._listed = listed
        self._candidates: dict[Place, list[Element]] = {}
        self._searched = 0
        self._found: dict[str, list[Element]] = {}
        self._by_parent: dict[str, dict[str, list[Element]]] = {}
        self._children: dict[Element, list[Element]] = {}
        self.causes: dict[Place, list[LabelledCause]] = {}
        for cause in causes:
            self.causes.setdefault(local_place(cause["id"]), []).append(cause)

    @cached_property
    def documents(self) -> dict[str | None, Document]:
        """By member, which a plain document lacks. Any use may raise UnusableError."""
        return _documents(self._expected)

    @cached_property
    def compared(self) -> dict[str | None, Document]:
        """The documents, but for members that were lost or came back broken."""
        if None in self.documents or not any(map(_loses_a_member, self.causes)):
            return self.documents
        kept = _documents(self._read_actual())
        return {name: each for name, each in self.documents.items() if name in kept}

    def find(self, place: Place, may_align: bool) -> Found:
        """The sites of a place. That of a whole file is the root of its first document."""
        sites, count = self.candidates(place), self._count(place)
        if self._is_settled(place) and count:
            return Found(sites, set(sites), len(sites), 0)
        hiders = self._hiders(place) if sites else {}
        struck = {each: self.struck(each, may_align) for each in [place, *hiders]}
        hidden: set[Element] = set()
        for hider in hiders:
            for element in struck[hider] or ():
                hidden.update([element] if hider.attribute else _within(element, place, hider))
        hidden.difference_update(struck[place] or ())
        sites = [site for site in sites if site not in hidden] if hidden else sites
        if count and count == len(sites) and not _strikes_the_parent(place):
            return Found(sites, set(sites), count, 0)
        if (hits := struck[place]) is None or None in struck.values():
            doubtful = sum(most for hider, most in hiders.items() if struck[hider] is None)
            count = min(count, len(sites))
            return Found(sites, None, count, max(0, len(sites) - count - doubtful))
        hits = hits.intersection(sites)
        return Found(sites, hits, len(hits), len(sites) - len(hits))

    def struck(self, place: Place, may_align: bool) -> set[Element] | None:
        """The elements that the causes at a place struck, or None if that needs an alignment."""
        if self._is_settled(place):
            return set(self.candidates(place)) if self._count(place) else set()
        if not may_align:
            return None
        return {
            self._element_at(each.member, each.position)
            for cause in self.causes[place]
            for each in self._occurrences[cause["id"]]
            if each.position is not None
        }

    def values(self, cause_id: str) -> list[tuple[str | None, str | None]]:
        """Those of each occurrence of a `listed` cause, from and to."""
        return [(each.old, each.new) for each in self._occurrences[cause_id]]

    def may_hold(self, name: str) -> bool:
        """False if no element has this name. The bytes often show that, with no parsing."""
        if name in self._wraps:
            return True
        if self._needs_an_index(_SCAN):
            return name in self._elements
        return self._may_mention(name)

    @cached_property
    def is_plain(self) -> bool:
        """Whether the bytes show that there is no namespace."""
        return not self._may_mention("xmlns")

    def _may_mention(self, word: str) -> bool:
        """False if the bytes show that this word is nowhere in the file."""
        is_like_ascii = b"\0" not in self._expected[:8] and not is_archive(self._expected)
        return not (is_like_ascii and word.isascii()) or word.encode() in self._expected

    def _needs_an_index(self, cost: int) -> bool:
        """Whether searches, with this one, have cost as much as an index does."""
        self._searched += cost
        return self._searched > _INDEX

    @cached_property
    def _elements(self) -> dict[str, list[Element]]:
        """All of them, by local name."""
        elements = defaultdict(list)
        for document in self.compared.values():
            for element in document.root.iter("*"):
                elements[local(element.tag)].append(element)
        return dict(elements)

    def candidates(self, place: Place) -> list[Element]:
        """The elements at which a place's cause might strike, hidden or not."""
        if place not in self._candidates:
            self._candidates[place] = self._look_for(place)
        return self._candidates[place]

    def position(self, element: Element) -> tuple[str | None, list[int]]:
        """An element's member and its way down from the root, as an `Occurrence` has them."""
        way = []
        while (parent := element.getparent()) is not None:
            way.append(self._children_of(parent).index(element))
            element = parent
        member = next(name for name, each in self.documents.items() if each.root is element)
        return member, way[::-1]

    def _count(self, place: Place) -> int:
        return sum(cause["count"] for cause in self.causes.get(place, ()))

    def _is_settled(self, place: Place) -> bool:
        """Whether the count shows that no candidate was struck, or all of them."""
        if not (count := self._count(place)):
            return True
        candidates = len(self.candidates(place))
        return candidates <= 1 or (candidates == count and not _strikes_the_parent(place))

    def _hiders(self, place: Place) -> dict[Place, int]:
        """The places that took some of a place's sites away, with at most how many."""
        hiders: dict[Place, int] = {}
        for name in needed_by(place):
            for other, taken in self._takers.get(name, {}).items():
                is_same_place = other != place and other[1:3] == place[1:3]
                if is_same_place or (not other.attribute and unkeyed(place.parent) in taken):
                    hiders[other] = taken[name]
        return hiders

    @cached_property
    def _takers(self) -> dict[str, dict[Place, Counter[str]]]:
        """By name: the places that took some away, each with all that it took."""
        takers: dict[str, dict[Place, Counter[str]]] = defaultdict(dict)
        for place, causes in self.causes.items():
            taken = sum(map(taken_by, causes), Counter[str]())
            for name in taken:
                takers[name][place] = taken
        return takers

    @cached_property
    def _occurrences(self) -> Mapping[str, list[Occurrence]]:
        """By cause. One alignment answers for the wanted places, and all that hide their sites."""
        places = {each for place in self._wanted for each in [place, *self._hiders(place)]}
        open_places = [place for place in places if not self._is_settled(place)]
        wanted = {cause["id"] for place in open_places for cause in self.causes[place]}
        wanted.update(self._listed)
        found = defaultdict(list)
        for each in occurrences(
            self._expected, self._read_actual(), self._keys, wanted.__contains__
        ):
            found[each.cause].append(each)
        return found

    def _element_at(self, member: str | None, position: tuple[int, ...]) -> Element:
        element = self.documents[member].root
        for step in position:
            element = self._children_of(element)[step]
        return element

    def _children_of(self, element: Element) -> list[Element]:
        if element not in self._children:
            self._children[element] = children_of(element)
        return self._children[element]

    def _look_for(self, place: Place) -> list[Element]:
        if not (name := site_name(place)):
            could = self._count(place) or self._could_strike_the_file(place)
            return [each.root for each in self.documents.values()][:1] if could else []
        if place.parent and not self.may_hold(unkeyed(place.parent)):
            return []
        named = self._named(name)
        if place.kind.is_new and not place.attribute:
            return named + [each for outer in self._wrapped_by(name) for each in self._named(outer)]
        if place.kind is SHUFFLE:
            return [each for each in named if sum(self._are(each, place.tag)) > 1]
        if _strikes_the_parent(place):
            return [each for each in named if _has_node(each, place.tag)]
        named = self._below(place.parent, name)
        if place.attribute:
            is_new, attribute = place.kind.is_new, place.attribute
            return [each for each in named if (attribute_key(each, attribute) is None) == is_new]
        if place.kind is REORDER:
            return [each for each in named if len(set(map(self._name, children_of(each)))) > 1]
        return named

    @cached_property
    def _wraps(self) -> dict[str, list[str]]:
        """For each new wrapper, the names of its parents."""
        parents = defaultdict(list)
        for place in self.causes:
            if place.kind is WRAP:
                parents[place.tag].append(place.parent)
        return dict(parents)

    def _wrapped_by(self, name: str) -> list[str]:
        """The original lacks a wrapper, so what is new inside one has its sites further up."""
        names = [name]
        for inner in names:
            names += [each for each in self._wraps.get(inner, ()) if each not in names]
        return names[1:]

    def _could_strike_the_file(self, place: Place) -> bool:
        if place.parent == ARCHIVE:
            if None in self.documents:
                return False
            names = {member.id_name for member in members_of(self._expected)}
            return place.kind.is_new or place.tag in names
        if place.kind.is_new or not place.compared:
            return True
        return any(
            each.has_doctype if place.tag == _DOCTYPE else _has_node(each.top_level(), place.tag)
            for each in self.compared.values()
        )

    def _named(self, name: str) -> list[Element]:
        if (bare := unkeyed(name)) not in self._found:
            self._found[bare] = self._search(bare)
        found = self._found[bare]
        return [each for each in found if self._name(each) == name] if self._keys else found

    def _below(self, parent: str, name: str) -> list[Element]:
        if name not in self._by_parent:
            groups = self._by_parent[name] = defaultdict(list)
            for above, elements in groupby(self._named(name), Element.getparent):
                groups["" if above is None else self._name(above)] += elements
        return self._by_parent[name].get(parent, [])

    def _search(self, name: str) -> list[Element]:
        # An undeclared prefix is part of the tag, which a search by namespace would miss.
        if self._needs_an_index(_WALK) or self._may_mention(f":{name}"):
            return self._elements.get(name, [])
        return [each for doc in self.compared.values() for each in doc.root.iter(f"{{*}}{name}")]

    def _name(self, element: Element) -> str:
        return local(element.tag) + (key_of(element, self._keys) if self._keys else "")

    def _are(self, parent: Element, name: str) -> list[bool]:
        return [self._name(child) == name for child in parent.iterchildren("*")]


def _documents(data: bytes) -> dict[str | None, Document]:
    """By member. A plain document has none."""
    if not is_archive(data):
        return {None: Document(data)}
    documents: dict[str | None, Document] = {}
    for member in members_of(data):
        with suppress(UnusableError):
            if member.may_be_xml:
                documents[member.name] = Document(member.data)
    return documents


def _loses_a_member(place: Place) -> bool:
    return (place.parent == ARCHIVE and place.kind is DROP) or not place.compared


def _within(dropped: Element, place: Place, hider: Place) -> Iterable[Element]:
    """What a dropped element hides. It does not hide itself from its own cause."""
    return dropped.iterdescendants("*") if hider == place else dropped.iter("*")


def _has_node(nodes: Iterable[Element], tag: str) -> bool:
    """Whether there is a `#comment`, or an instruction `?target`."""
    if tag.startswith("?"):
        return any(
            isinstance(node, etree._ProcessingInstruction) and local(f"?{node.target}") == tag
            for node in nodes
        )
    return any(isinstance(node, etree._Comment) for node in nodes)
