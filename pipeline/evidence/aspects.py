"""The ways to look at a site: its value, what it holds, its siblings and its ancestors.

Each is a row of ASPECTS, from which its conditions, their wording and their checking all follow.
Names are local ones, so that what is seen is the same whatever prefixes a file uses.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

from lxml import etree

from pipeline.evidence.sites import attribute_key, children_of, local
from pipeline.inputs.document import Element, text_of
from pipeline.model.manners import XML_BLANKS

_DEPTH = 3  # of the descendants that are looked at
_VALUE_DEPTH = 2  # of those whose values are
_WIDTH = 200  # of the descendants at one depth, those whose values are
_ANCESTORS = 12
_ORDERED_NAMES = 24
_LONGEST_VALUE = 2000
# As an enum has, or a small count.
_is_a_word = re.compile(r"\d*[A-Za-z][\w-]{0,30}|-?\d\d?").fullmatch


class Subject(NamedTuple):
    """Something that a site may have, such as one attribute of one ancestor."""

    aspect: str
    path: str


_subject = cache(Subject)  # one object for each is quick to make, and to send between processes


class Site(NamedTuple):
    """An element at which a cause could have struck, and the attribute that it concerns, if any."""

    element: Element
    attribute: str


# A set of sites is a bit mask. For each subject: the sites by its value, and under None all that
# have it.
Observed = dict[Subject, dict[str | None, int]]
_Seen = Iterator[tuple[str, str | None]]  # paths, each with a value or with None for being there


class _Family:
    """The children of one element, looked at once for all the sites below it."""

    def __init__(self, parent: Element) -> None:
        self.children = children_of(parent)
        self.names = [local(child.tag) for child in self.children]
        self.counts = Counter(self.names)

    @cached_property
    def index(self) -> dict[Element, int]:
        return {child: position for position, child in enumerate(self.children)}

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, name in enumerate(self.names):
            positions[name].append(position)
        return positions

    @cached_property
    def repeats(self) -> set[Element]:
        """The children that equal an earlier one."""
        first: dict[bytes, Element] = {}
        return {
            child
            for child, name in zip(self.children, self.names, strict=True)
            if self.counts[name] > 1
            and first.setdefault(etree.tostring(child, with_tail=False), child) is not child
        }


class Families(dict[Element, _Family]):
    """What has been worked out about the children of a tree's elements, while it is unchanged."""

    def __missing__(self, parent: Element) -> _Family:
        family = self[parent] = _Family(parent)
        return family


def _value(element: Element, attribute: str) -> str | None:
    """An attribute's value, or else the text of an element that is more than a container."""
    if attribute:
        key = attribute_key(element, attribute)
        return key and element.get(key)
    if not len(element):
        return element.text or ""
    text = text_of(element)
    return text if text.strip(XML_BLANKS) or not children_of(element) else None


def _attributes(element: Element, path: str, but: str = "") -> _Seen:
    for key, value in element.items():
        if (name := local(key)) != but:
            yield f"{path}@{name}", None
            yield f"{path}@{name}", value


def _own_value(site: Site, _: Families) -> _Seen:
    if (value := _value(*site)) is not None:
        yield "", value


def _emptiness(site: Site, _: Families) -> _Seen:
    value = _value(site.element, "")
    if not site.attribute and not children_of(site.element) and not (value or "").strip(XML_BLANKS):
        yield "", None


def _bareness(site: Site, _: Families) -> _Seen:
    if not site.element.attrib:
        yield "", None


def _name(site: Site, _: Families) -> _Seen:
    yield local(site.element.tag), None
    if site.attribute:
        yield f"@{site.attribute}", None


def _prefix(site: Site, _: Families) -> _Seen:
    if site.element.prefix:
        yield "", None


def _content(site: Site, _: Families) -> _Seen:
    yield from _attributes(site.element, "", but=site.attribute)
    level = [("", site.element)]
    for depth in range(1, _DEPTH + 1):
        level = [
            (f"{path}/{local(child.tag)}" if path else local(child.tag), child)
            for path, parent in level
            if len(parent)
            for child in parent.iterchildren("*")
        ]
        yield from dict.fromkeys([(path, None) for path, _ in level])
        for path, child in level[:_WIDTH] if depth <= _VALUE_DEPTH else ():
            yield from _attributes(child, path)
            if value := _value(child, ""):
                yield path, value


def _own_text(site: Site, _: Families) -> _Seen:
    if site.attribute and (value := _value(site.element, "")) is not None:
        yield "", value


def _counts(site: Site, families: Families) -> _Seen:
    if len(site.element):
        yield from ((name, str(count)) for name, count in families[site.element].counts.items())


def _order(site: Site, families: Families) -> _Seen:
    if len(site.element) > 1:
        spans = list(islice(families[site.element].positions.items(), _ORDERED_NAMES))
        for name, own in spans:
            for other, theirs in spans:
                if own[0] < theirs[-1] and name != other:
                    yield f"{name} {other}", None


def _earlier(element: Element, families: Families) -> list[str]:
    """The names of the siblings before an element."""
    if (parent := element.getparent()) is None:
        return []
    own = families[parent].index[element]
    return [name for name, positions in families[parent].positions.items() if positions[0] < own]


def _after(site: Site, families: Families) -> _Seen:
    return ((name, None) for name in _earlier(site.element, families))


def _ancestor_after(ancestor: Element, families: Families) -> _Seen:
    return ((f"{local(ancestor.tag)} {name}", None) for name in _earlier(ancestor, families))


def _neighbour(step: int) -> Callable[[Site, Families], _Seen]:
    def look(site: Site, families: Families) -> _Seen:
        if (parent := site.element.getparent()) is not None:
            family = families[parent]
            if 0 <= (position := family.index[site.element] + step) < len(family.names):
                yield family.names[position], None
                if step < 0 and (value := _value(family.children[position], "")):
                    yield family.names[position], value  # a key, in lists of keys and values

    return look


def _at_an_end(end: int) -> Callable[[Site, Families], _Seen]:
    def look(site: Site, families: Families) -> _Seen:
        parent = site.element.getparent()
        if parent is not None and families[parent].children[end] is site.element:
            yield "", None

    return look


def _number(site: Site, families: Families) -> _Seen:
    if (parent := site.element.getparent()) is not None:
        family = families[parent]
        yield "", str(bisect(family.positions[local(site.element.tag)], family.index[site.element]))


def _repeat(site: Site, families: Families) -> _Seen:
    parent = site.element.getparent()
    if parent is None or families[parent].counts[local(site.element.tag)] == 1:
        return
    if site.element in families[parent].repeats:
        yield "", None


def _namesakes(below: tuple[Element, str], families: Families) -> _Seen:
    parent, name = below
    yield "", str(families[parent].counts[name])


def _siblings(below: tuple[Element, str], families: Families) -> _Seen:
    parent, own_name = below
    family = families[parent]
    for name, positions in family.positions.items():
        if name != own_name:
            yield name, None
        if name != own_name and len(positions) == 1:
            sibling = family.children[positions[0]]
            yield from _attributes(sibling, name)
            if value := _value(sibling, ""):
                yield name, value
            for child in sibling.iterchildren("*") if len(sibling) else ():
                yield f"{name}/{local(child.tag)}", None


def _inside(ancestor: Element, _: Families) -> _Seen:
    yield local(ancestor.tag), None


def _ancestor(ancestor: Element, _: Families) -> _Seen:
    return _attributes(ancestor, f"{local(ancestor.tag)} ")


def _ancestors_children(ancestor: Element, families: Families) -> _Seen:
    return ((f"{local(ancestor.tag)} {name}", None) for name in families[ancestor].counts)


def _every(path_and_value: tuple[str, str], _: Families) -> _Seen:
    yield path_and_value


def _anywhere(site: Site, _: Families) -> _Seen:
    for tag, *keys in {(each.tag, *each.keys()): None for each in site.element.iter("*")}:
        yield local(tag), None
        yield from ((f"{local(tag)}@{local(key)}", None) for key in keys)


def _words_anywhere(site: Site, _: Families) -> _Seen:
    elements = {(each.tag, each.text, tuple(each.items())): None for each in site.element.iter("*")}
    for tag, text, attributes in elements:
        for name, value in [("", text), *[(f"@{local(key)}", value) for key, value in attributes]]:
            if value and _is_a_word(value):
                yield f"{local(tag)}{name} {value}", None


def _root(site: Site, _: Families) -> _Seen:
    return _attributes(site.element, local(site.element.tag))


class Aspect(NamedTuple):
    """A way to look at a site. In its wordings, {0} and {1} are the words of the path."""

    # What `look` is given: the `site`, or what many sites share, which is then looked at once.
    # `file` is for a cause that strikes whole files, which has no other aspect.
    holder: str
    look: Callable[[Any, Families], _Seen]
    remoteness: int  # 0 for what most often causes a bug. A path below a child adds 1.
    there: str = ""
    absent: str = ""
    noun: str = ""  # for its value
    counts: bool = False  # its value is a count, whose spelling means nothing
    is_slow: bool = False  # so only a small corpus is looked at in this way


# Of two conditions that fit alike and are as remote, that of the earlier aspect is named.
ASPECTS = {
    "name": Aspect("site", _name, 0, "it is {0}", "it is not {0}"),
    "empty": Aspect("site", _emptiness, 0, "it is empty", "it is not empty"),
    "value": Aspect("site", _own_value, 0, noun="its {value}"),
    "content": Aspect("site", _content, 0, "it has {0}", "it has no {0}", "its {0}"),
    "order": Aspect("site", _order, 1, "its {0} comes before {1}", "no {0} in it comes before {1}"),
    "text": Aspect("site", _own_text, 1, noun="its element's text"),
    "bare": Aspect("site", _bareness, 2, "it has no attribute", "it has an attribute"),
    "count": Aspect("site", _counts, 2, noun="the number of its {0}", counts=True),
    "repeat": Aspect("site", _repeat, 2, "it repeats an earlier sibling", "it repeats no sibling"),
    "sibling": Aspect("parent", _siblings, 2,
        "it has a sibling {0}", "it has no sibling {0}", "its sibling {0}"),
    "inside": Aspect("ancestor", _inside, 2, "it is inside {0}", "it is not inside {0}"),
    "every": Aspect("kin", _every, 2, noun="every {0} in its {1}"),
    "after": Aspect("site", _after, 3, "it comes after a sibling {0}", "it comes after no {0}"),
    "first": Aspect("site", _at_an_end(0), 3, "it is the first child", "it is not the first child"),
    "last": Aspect("site", _at_an_end(-1), 3, "it is the last child", "it is not the last child"),
    "ancestor after": Aspect("ancestor", _ancestor_after, 3,
        "its ancestor {0} comes after {1}", "it has no ancestor {0} that comes after {1}"),
    "ancestor": Aspect("ancestor", _ancestor, 3,
        "its ancestor {0} has {1}", "it has no ancestor {0} with {1}", "its ancestor {0}{1}"),
    "number": Aspect("site", _number, 3,
        noun="its position among siblings of its name", counts=True),
    "namesakes": Aspect("parent", _namesakes, 3,
        noun="the number of its name in its parent", counts=True),
    "previous": Aspect("site", _neighbour(-1), 4,
        "it is just after {0}", "it is not just after {0}", "the {0} just before it"),
    "next": Aspect("site", _neighbour(1), 4, "it is just before {0}", "it is not just before {0}"),
    "ancestor's child": Aspect("grandparent", _ancestors_children, 4,
        "its ancestor {0} has {1}", "it has no ancestor {0} with {1}"),
    "prefix": Aspect("site", _prefix, 4, "it is written with a prefix", "it has no prefix"),
    "anywhere": Aspect("file", _anywhere, 0, "the document has {0}", "the document has no {0}"),
    "root": Aspect("file", _root, 1, noun="its {0}"),
    "word": Aspect("file", _words_anywhere, 3,
        'the document has {0} "{1}"', 'the document has no {0} "{1}"', is_slow=True),
}  # fmt: skip


def observe(
    groups: Sequence[Sequence[Site]], aspects: Collection[str], families: Families
) -> Observed:
    """All that these aspects show. Each group has one bit: a site, or the roots of one file."""
    holders = _holders(groups, {ASPECTS[name].holder for name in aspects})
    observed: Observed = {}
    for name in aspects:
        aspect = ASPECTS[name]
        masks: dict[tuple[str, str | None], int] = defaultdict(int)
        for holder, mask in holders[aspect.holder].items():
            for seen in aspect.look(holder, families):
                masks[seen] |= mask
        for (path, value), mask in masks.items():
            known = observed.setdefault(_subject(name, path), {})
            value = value and value[:_LONGEST_VALUE]
            known[value] = known.get(value, 0) | mask
    return observed


def _holders(groups: Sequence[Sequence[Site]], kinds: set[str]) -> dict[str, dict[Any, int]]:
    """For these kinds of holder at least: each one, with the sites that share it."""
    holders: dict[str, dict[Any, int]] = defaultdict(lambda: defaultdict(int))
    level: dict[Element | None, int] = defaultdict(int)
    kin: dict[tuple[Element | None, Any, str], int] = defaultdict(int)
    for bit, group in enumerate(groups):
        for site in group:
            mask, parent = 1 << bit, site.element.getparent()
            holders["site"][site] |= mask
            level[parent] |= mask
            if parent is not None and "parent" in kinds:
                holders["parent"][parent, local(site.element.tag)] |= mask
            if "kin" in kinds and _value(*site):
                kin[parent, site.element.tag, site.attribute] |= mask
    holders["file"] = holders["site"]
    for height in range(_ANCESTORS):
        below, level = level, defaultdict(int)
        for ancestor, mask in below.items():
            if ancestor is not None:
                holders["ancestor"][ancestor] |= mask
                level[ancestor.getparent()] |= mask
                if height in (1, 2):
                    holders["grandparent"][ancestor] |= mask
        kin_below, kin = kin, defaultdict(int)
        for (ancestor, tag, attribute), mask in kin_below.items():
            # Where values differ below an ancestor, they differ below all that are above it.
            if ancestor is not None and (value := _sole_value(ancestor, tag, attribute)):
                name = f"{local(tag)}{attribute and '@'}{attribute}"
                holders["kin"][f"{name} {local(ancestor.tag)}", value] |= mask
                kin[ancestor.getparent(), tag, attribute] |= mask
    return holders


def _sole_value(ancestor: Element, tag: str, attribute: str) -> str | None:
    """The value that all such descendants share. One without the attribute does not count."""
    first = None
    for each in ancestor.iterdescendants(tag):
        value = _value(each, attribute)
        if value is None and attribute:
            continue
        if not value or value != (first := first or value):
            return None
    return first
