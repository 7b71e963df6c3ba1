"""A document as a tree from which parts are cut, keeping it readable."""

import copy
import re
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from pipeline.align.markup import BLANKS
from pipeline.document import Document, Element

SUBTREE, TEXT, TAIL = "", "#text", "#tail"
_STEP = re.compile(r"/(?:[^/\[:]*:)?([^/\[]+)(?:\[([0-9]+)\])?")


class Cut(NamedTuple):
    node: Element
    part: str  # SUBTREE, TEXT, TAIL, or an attribute's name


class Tree:
    """Raises UnusableError."""

    def __init__(self, data: bytes) -> None:
        self.root = Document(data, keep_comments=True).root

    def size(self) -> int:
        return sum(1 for _ in self.root.iter(etree.Element))

    def spine(self, path: str | None) -> list[Element]:
        """The elements along an example's path, as far as this document has them."""
        spine = [self.root]
        for name, number in _STEP.findall(path or "")[1:]:
            namesakes = [child for child in spine[-1] if name_of(child) == name]
            if not namesakes:
                break
            spine.append(namesakes[min(int(number or 1), len(namesakes)) - 1])
        return spine

    def without(self, cuts: Iterable[Cut]) -> bytes:
        twin = copy.deepcopy(self.root.getroottree())
        twins = dict(zip(self.root.iter(), twin.getroot().iter(), strict=True))
        apply(Cut(twins[node], part) for node, part in cuts)
        return etree.tostring(twin, encoding="UTF-8", xml_declaration=True) + b"\n"

    def indent(self) -> None:
        """Lay out a document that came on one line, unless it has mixed content."""
        texts = [
            text
            for node in self.root.iter()
            if len(node)
            for text in (node.text, *[child.tail for child in node])
        ]
        if not any(texts):
            etree.indent(self.root)


def name_of(node: Element) -> str:
    return re.split("[}:]", node.tag)[-1] if isinstance(node.tag, str) else "#"


def is_text(text: str | None) -> bool:
    return bool(text and text.strip(BLANKS))


def apply(cuts: Iterable[Cut]) -> None:
    for node, part in cuts:
        if part == SUBTREE:
            _remove(node)
        elif part == TEXT:
            node.text = None
        elif part == TAIL:
            node.tail = None
        else:
            del node.attrib[part]


def _remove(node: Element) -> None:
    """The text after it stays, in place of any indentation before it."""
    parent, previous = node.getparent(), node.getprevious()
    assert parent is not None
    before = parent.text if previous is None else previous.tail
    joined = (before or "") + (node.tail or "")
    text = joined if is_text(joined) else node.tail
    parent.remove(node)
    if previous is None:
        parent.text = text if len(parent) or is_text(text) else None
    else:
        previous.tail = text
