"""The source lines of a few nodes of one document.

They are found in the source, which is well-formed, by counting nodes. Keeping the tree for them
would cost ten to thirty times the document in memory, and it knows no line past 65,535.
"""

import json
import re
from collections.abc import Iterable

from pipeline.inputs.document import Document

_NOTE = r"<!--.*?-->|<\?.*?\?>"
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_NO_NODE = (  # the declaration, a CDATA section, or the DOCTYPE with all that it holds
    r"<\?xml\s.*?\?>|<!\[CDATA\[.*?\]\]>"
    rf"""|<!DOCTYPE(?:[^>\["']|{_QUOTED}|\[(?:{_NOTE}|{_QUOTED}|[^\]"'])*+\])*+>"""
)
_UP_TO_A_NODE = rf"[^<]*+(?:(?:</|{_NO_NODE})[^<]*+)*+"
_START = re.compile(_UP_TO_A_NODE, re.DOTALL)
# For a number of nodes, a pattern that passes so many.
_STRIDES = {n: re.compile(rf"(?s:(?:{_NOTE}|<){_UP_TO_A_NODE}){{{n}}}+") for n in (32, 1)}
_REFERENCE = re.compile(rf"{_NO_NODE}|{_NOTE}|&([^;]*+);", re.DOTALL)


class Lines:
    """Knows where each node starts. Elements and notes are numbered from 0, in their order."""

    def __init__(self, document: Document, data: bytes) -> None:
        info = document.root.getroottree().docinfo
        self._data = data
        self._encoding = info.encoding or "utf-8"
        entities = dtd.iterentities() if (dtd := info.internalDTD) else ()
        self._entities = {each.name or "": each.content or "" for each in entities}

    def of(self, numbers: Iterable[int]) -> dict[int, int]:
        """The line of each of these nodes. The document itself is -1, and has none."""
        source = self._source()
        passed = _START.match(source)
        line_end = "\n" if "\n" in source else "\r"
        lines = {}
        line, offset, reached = 1, 0, 0
        for number in sorted(set(numbers) - {-1}):
            for count, stride in _STRIDES.items():
                while passed and reached + count <= number:
                    passed, reached = stride.match(source, passed.end()), reached + count
            if passed and passed.end() < len(source):  # a lost DOCTYPE is numbered past the end
                line += source.count(line_end, offset, passed.end())
                lines[number], offset = line, passed.end()
        return lines

    def _source(self) -> str:
        by_start = json.detect_encoding(self._data)  # lxml misreports those of two or four bytes
        try:
            source = self._data.decode(
                self._encoding if by_start == "utf-8" else by_start, "replace"
            )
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
