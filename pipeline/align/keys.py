"""Keys: the part of an element's name that a `[[key]]` rule finds among its values."""

import re
from collections.abc import Iterable

from lxml import etree

from pipeline.inputs.document import Element, text_of, with_entities
from pipeline.model.facts import Keys
from pipeline.model.manners import XML_BLANKS

_RESERVED = re.compile(r"[%/@*,\[\]\x00-\x1f\x7f-\x9f]")  # in a cause id, or in a pattern for one


def source_of_key(name: str, keys: Keys) -> str | None:
    """The `by` of the rule for elements of this name. A rule may leave out a prefix."""
    sources = dict(keys)
    return sources.get(name) or sources.get(name.rpartition(":")[2])


def key_among(by: str, values: Iterable[tuple[str, str]]) -> str:
    """What follows a name, such as `[650]`, given its attributes or its children's texts."""
    wanted = by.removeprefix("@")
    fitting = [each for each in values if wanted in (each[0], each[0].rpartition(":")[2])]
    if not fitting:
        return ""
    _, text = min(fitting, key=lambda each: each[0] != wanted)
    key = with_entities(text).strip(XML_BLANKS)
    return f"[{_RESERVED.sub(lambda found: f'%{ord(found[0]):02X}', key)}]"


def key_of(element: Element, keys: Keys) -> str:
    """What cause ids add to the name of this element of a tree: `[650]`, or nothing."""
    by = source_of_key(_written(str(element.tag), element), keys) if keys else None
    if by is None:
        return ""
    if by[0] == "@":
        return key_among(by, [(_written(name, element), text) for name, text in element.items()])
    children = element.iterchildren(etree.Element)
    return key_among(by, [(_written(str(each.tag), each), text_of(each)) for each in children])


def _written(name: str, element: Element) -> str:
    """The name of an element, or of one of its attributes, with its prefix."""
    if name[0] != "{":
        return name
    uri, _, local = name[1:].rpartition("}")
    prefixes = (prefix for prefix, each in element.nsmap.items() if prefix and each == uri)
    prefix = element.prefix if name == element.tag else next(prefixes, "xml")
    return f"{prefix}:{local}" if prefix else local
