"""Bytes to an XML tree, within the limits, opening nothing that a document refers to."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from lxml import etree

from pipeline.model.facts import MAX_BYTES, TOO_DEEP, TOO_LARGE

Element = etree._Element

# Well-formed XML that libxml2 objects to, and that real harnesses accept. So is any validity error.
_TOLERATED = frozenset(
    {"NS_ERR_UNDEFINED_NAMESPACE", "NS_ERR_QNAME", "NS_ERR_COLON", "WAR_NS_URI"}
    | {"ERR_REDECL_PREDEF_ENTITY"}
)
_FALSE_UTF16 = re.compile(rb"""(?i)<\?xml[^>]*encoding=["']utf-16""").match
_laid_out = re.compile(
    rb"(?:\xef\xbb\xbf)?[ \t\r\n]*+(?:"
    rb"(?:</[^>]*+>|<[^!?\0][^>]*+>(?:(?<!/>)[^<>\r]*+</[^>]*+>)?+"
    rb"|(?><!--.*?-->|<\?.*?\?>)|<!DOCTYPE[^>\[]*+>)"
    rb"(?:[\r\n][ \t\r\n]*+|[ \t]++[\r\n][ \t\r\n]*+|))++",
    re.DOTALL,
).fullmatch
_LOGGED_ERRORS = 100  # after which libxml2 logs fatal errors only
_BLANKS = b" \t\r\n\x00\xef\xbb\xbf\xff\xfe"  # with their byte-order marks and wide forms
_HUGE_TREE_LIMITS_ENTITIES = etree.LIBXML_VERSION >= (2, 11)
_PREDEFINED = frozenset({"lt", "gt", "amp", "quot", "apos"})
_REFERENCE = re.compile(rb"&([A-Za-z_][\w.:-]{0,999}+);")
# An entity known only by name is that name between two of the characters that Unicode keeps for a
# program's own use. So it is text to all that reads the tree, yet equal to no text of a document.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"


class UnusableError(Exception):
    """Why some bytes are not a document. `kind` is empty, malformed or oversized."""

    def __init__(self, kind: str, reason: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {reason}" if line else reason)
        self.kind = kind
        self.line = line


class Document:
    """A parsed document, with its comments and instructions. Raises UnusableError.

    Only one that `is_laid_out` may be read `without_layout`, which halves its nodes.
    """

    def __init__(self, data: bytes, *, without_layout: bool = False) -> None:
        if len(data) > MAX_BYTES:
            raise UnusableError("oversized", TOO_LARGE)
        if not data.lstrip(_BLANKS):
            raise UnusableError("empty", "the document is empty or holds only blanks")
        self.root = _root_of(data, without_layout)

    @property
    def has_doctype(self) -> bool:
        """Whether the document has a DOCTYPE, of any form."""
        return self.root.getroottree().docinfo.internalDTD is not None

    @property
    def doctype(self) -> str:
        """The DOCTYPE without its internal subset, or "" if there is none."""
        return self.root.getroottree().docinfo.doctype

    def top_level(self) -> list[Element]:
        """The root, among the comments and processing instructions around it."""
        before = list(self.root.itersiblings(preceding=True))
        return [*reversed(before), self.root, *self.root.itersiblings()]


def is_laid_out(data: bytes) -> bool:
    """Whether all the text between tags is the text of a leaf, or blank with a line break.

    It errs towards False, so it leaves CDATA, an internal subset and wide encodings alone.
    """
    return bool(_laid_out(data))


def text_of(element: Element) -> str:
    """An element's own text, which a comment or an instruction does not split."""
    return "".join([element.text or "", *[child.tail or "" for child in element]])


def with_entities(text: str) -> str:
    """Text or markup from a tree, with each entity that is known only by name as `&name;`."""
    return text if text.isascii() else text.replace(_OPEN, "&").replace(_CLOSE, ";")


class _Unopened(etree.Resolver):
    """Answers for everything external with text that is legal in a DTD and fatal in content."""

    def __init__(self, entities: Collection[str]) -> None:
        self._text = "<!ELEMENT unopened ANY>" + "".join(map(_declaration, entities))
        self.asked = 0

    def resolve(self, system_url: Any, public_id: Any, context: Any, /) -> Any:
        """Stand in for a DTD or an entity."""
        self.asked += 1
        return self.resolve_string(self._text, context)


def _declaration(entity: str) -> str:
    from html.entities import html5

    text = html5.get(f"{entity};") or f"{_OPEN}{entity}{_CLOSE}"
    escaped = "".join([f"&#38;#{ord(each)};" if each in '&<"%\t\n' else each for each in text])
    return f'<!ENTITY {entity} "{escaped}">'


class _Attempt(NamedTuple):
    """What one parse gave."""

    root: Element | None
    errors: list[Any]
    asked: int  # for how many external things

    def declared(self) -> set[str]:
        """The entities of the internal subset."""
        dtd = None if self.root is None else self.root.getroottree().docinfo.internalDTD
        return {entity.name or "" for entity in dtd.iterentities()} if dtd else set()


def _root_of(data: bytes, without_layout: bool) -> Element:
    huge = _HUGE_TREE_LIMITS_ENTITIES
    attempt = _parse(data, without_layout, huge)
    # An old libxml2 lifts its limit on entities along with those on depth and length.
    if not huge and attempt.errors and attempt.root is not None and not attempt.declared():
        huge = True
        attempt = _parse(data, without_layout, huge)
    supplied = _entities_of_the_dtd(data, attempt)
    if supplied:
        attempt = _parse(data, without_layout, huge, supplied)
    for error in attempt.errors:
        # What is supplied and still undeclared is used in the internal subset, before the DTD.
        if not _is_tolerated(error) and _undeclared(error) not in supplied:
            raise _refusal(error, attempt, data)
    if attempt.root is None:
        raise UnusableError("malformed", "there is no root element", 1)
    return attempt.root


def _parse(
    data: bytes, without_layout: bool, huge: bool, entities: Collection[str] = ()
) -> _Attempt:
    parser = etree.XMLParser(
        recover=True,  # the log decides what is an error
        huge_tree=huge,
        resolve_entities=True,
        attribute_defaults=True,
        no_network=True,
        remove_blank_text=without_layout,
    )
    external = _Unopened(entities)
    parser.resolvers.add(external)
    try:
        root: Element | None = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    return _Attempt(root, list(parser.error_log.filter_from_errors()), external.asked)


def _entities_of_the_dtd(data: bytes, attempt: _Attempt) -> set[str]:
    """The entities that the document uses, and leaves to its unopened DTD."""
    names = set(map(_undeclared, attempt.errors)) - {""}
    if not attempt.asked or not (names or len(attempt.errors) >= _LOGGED_ERRORS):
        return set()
    # The log is too short to name them all. Without its zero bytes, UTF-16 reads as ASCII.
    names.update(name.decode() for name in set(_REFERENCE.findall(data.replace(b"\0", b""))))
    return names - _PREDEFINED - attempt.declared()


def _undeclared(error: Any) -> str:
    """The entity that an error misses, if a DTD might have declared it. Else ""."""
    named = error.type_name == "WAR_UNDECLARED_ENTITY" and re.search("'(.+)'", error.message)
    return named[1] if named else ""


def _is_tolerated(error: Any) -> bool:
    is_of_validity = error.domain_name == "VALID" or error.type_name.startswith("DTD_")
    return is_of_validity or error.type_name in _TOLERATED


def _refusal(error: Any, attempt: _Attempt, data: bytes) -> Exception:
    reason = str(error.message).strip()
    if error.type_name == "ERR_NO_MEMORY":
        return MemoryError()
    if reason.startswith("Excessive depth in document"):
        return UnusableError("oversized", TOO_DEEP, error.line)
    if error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_ENTITY_LOOP"):
        return UnusableError("oversized", "its entities expand past the limit", error.line)
    has_dtd = attempt.root is not None and bool(attempt.root.getroottree().docinfo.system_url)
    if _FALSE_UTF16(data):
        reason = "it declares UTF-16, but is saved in another encoding"
    elif attempt.asked > has_dtd:
        reason += " (external entities are never opened)"
    return UnusableError("malformed", reason, error.line)
