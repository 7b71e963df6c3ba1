"""Bytes to an XML tree, within the limits, opening nothing that a document refers to."""

import re
from collections.abc import Iterable
from typing import Any, cast

from lxml import etree

from pipeline.model.facts import MAX_BYTES, TOO_DEEP, TOO_LARGE

Element = etree._Element

# Well-formed XML that libxml2 objects to, and that real harnesses accept.
_TOLERATED = frozenset(
    {"NS_ERR_UNDEFINED_NAMESPACE", "NS_ERR_QNAME", "NS_ERR_COLON", "WAR_NS_URI"}
    | {"DTD_ID_REDEFINED", "DTD_XMLID_VALUE", "DTD_ELEM_REDEFINED"}
)
_FALSE_UTF16 = re.compile(rb"""(?i)<\?xml[^>]*encoding=["']utf-16""").match
_LOGGED_ERRORS = 100  # after which libxml2 logs fatal errors only
_BLANKS = b" \t\r\n\x00\xef\xbb\xbf\xff\xfe"  # with their byte-order marks and wide forms


class UnusableError(Exception):
    """Why some bytes are not a document. `kind` is empty, malformed or oversized."""

    def __init__(self, kind: str, reason: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {reason}" if line else reason)
        self.kind = kind
        self.line = line


class _Unopened(etree.Resolver):
    """Answers for everything external with text that is legal in a DTD and fatal in content."""

    asked = False

    def resolve(self, system_url: Any, public_id: Any, context: Any, /) -> Any:
        self.asked = True
        return self.resolve_string("<!ELEMENT unopened ANY>", context)


class Document:
    """A parsed document. Raises UnusableError."""

    def __init__(self, data: bytes, keep_comments: bool = False) -> None:
        if len(data) > MAX_BYTES:
            raise UnusableError("oversized", TOO_LARGE)
        if not data.lstrip(_BLANKS):
            raise UnusableError("empty", "the document is empty or holds only blanks")
        self.keeps_comments = keep_comments
        self.root = _parse(data, keep_comments)

    def top_level(self) -> list[Element]:
        """The root, among the comments and processing instructions that were kept."""
        before = list(self.root.itersiblings(preceding=True))
        return [*reversed(before), self.root, *self.root.itersiblings()]


def _parse(data: bytes, keep_comments: bool) -> Element:
    parser = etree.XMLParser(
        recover=True,  # the log decides what is an error
        huge_tree=True,
        resolve_entities=True,
        no_network=True,
        remove_comments=not keep_comments,
        remove_pis=not keep_comments,
    )
    external = _Unopened()
    parser.resolvers.add(external)
    try:
        root: Element | None = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    errors = parser.error_log.filter_from_errors()
    for error in errors:
        if error.type_name == "ERR_NO_MEMORY":
            raise MemoryError
        if error.type_name == "ERR_RESOURCE_LIMIT":
            too_deep = error.message.startswith("Excessive depth in document")
            reason = TOO_DEEP if too_deep else "its entities expand past the limit"
            raise UnusableError("oversized", reason, error.line)
        if error.type_name not in _TOLERATED:
            raise UnusableError("malformed", _reason(error, external.asked, data), error.line)
    if root is None:
        raise UnusableError("malformed", "there is no root element", 1)
    if len(errors) >= _LOGGED_ERRORS and root.getroottree().docinfo.system_url:
        _check_entities(data)
    return root


def _reason(error: Any, external: bool, data: bytes) -> str:
    reason = str(error.message).strip()
    if _FALSE_UTF16(data):
        return "it declares UTF-16, but is saved in another encoding"
    if external:
        return f"{reason} (external entities are never opened)"
    if error.type_name == "WAR_UNDECLARED_ENTITY":
        return f"{reason} (a DTD is never opened)"
    return reason


def _check_entities(data: bytes) -> None:
    """With its log full, libxml2 would drop an entity of the unopened DTD without a word."""
    root = etree.fromstring(
        data, etree.XMLParser(recover=True, huge_tree=True, resolve_entities=False)
    )
    dtd = root.getroottree().docinfo.internalDTD
    declared = {entity.name for entity in dtd.iterentities()} if dtd else set()
    for entity in cast(Iterable[etree._Entity], root.iter(etree.Entity)):
        if entity.name not in declared:
            reason = f"Entity '{entity.name}' not defined (a DTD is never opened)"
            raise UnusableError("malformed", reason, entity.sourceline)
