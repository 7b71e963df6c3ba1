"""The source lines of a few nodes of one document.

They are found in the source, which is well-formed, by counting nodes. Keeping the tree for them
would cost ten to thirty times the document in memory, and it knows no line past 65,535.
"""

import json
import re
from collections.abc import Iterable
from itertools import islice

from pipeline.inputs.document import Document

_NOTE = r"<!--.*?-->|<\?.*?\?>"
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_NO_NODE = (
    r"<\?xml\s.*?\?>|<!\[CDATA\[.*?\]\]>"
    rf"""|<!DOCTYPE(?:[^>\["']|{_QUOTED}|\[(?:{_NOTE}|{_QUOTED}|[^\]"'])*+\])*+>"""
)
_UP_TO_A_NODE = rf"[^<]*+(?:(?:</|{_NO_NODE})[^<]*+)*+"
_START = re.compile(_UP_TO_A_NODE, re.DOTALL)
_NODE = re.compile(rf"(?:{_NOTE}|<){_UP_TO_A_NODE}", re.DOTALL)
_REFERENCE = re.compile(rf"{_NO_NODE}|{_NOTE}|&([^;]*+);", re.DOTALL)


class Lines:
    """Knows where each node starts. Elements and notes are numbered from 0, in their order."""

    def __init__(self, document: Document, data: bytes) -> None:
        info = document.root.getroottree().docinfo
        self._data = data
        self._encoding = info.encoding or "utf-8"
        entities = info.internalDTD.iterentities() if info.internalDTD else ()
        self._entities = {each.name or "": each.content or "" for each in entities}

    def of(self, numbers: Iterable[int]) -> dict[int, int]:
        """The line of each of these nodes."""
        source = self._source()
        start = _START.match(source)
        assert start
        nodes = _NODE.finditer(source, start.end())
        line_end = "\n" if "\n" in source else "\r"
        lines = {}
        line, offset, passed = 1, 0, 0
        for number in sorted(set(numbers) - {-1}):
            if node := next(islice(nodes, number - passed, None), None):
                line += source.count(line_end, offset, node.start())
                lines[number], offset, passed = line, node.start(), number + 1
        return lines

    def _source(self) -> str:
        by_start = json.detect_encoding(self._data)  # lxml misreports those of two or four bytes
        try:
            source = self._data.decode(self._encoding if by_start == "utf-8" else by_start, "replace")
        except LookupError:
            source = self._data.decode("latin-1")
        holds_nodes = any("<" in content for content in self._entities.values())
        return _expanded(source, self._entities) if holds_nodes else source


def _expanded(source: str, entities: dict[str, str]) -> str:
    """The source with what each entity holds in its place, on the line that refers to it."""

    def content(found: re.Match[str]) -> str:
        if found[1] not in entities:
            return found[0]
        inner = _expanded(entities[found[1]], entities | {found[1]: ""})
        return inner.replace("\n", " ").replace("\r", " ")

    return _REFERENCE.sub(content, source)
