"""Elements as strings of markup, which compare, hash and split at the speed of C.

The markup is lxml's own serialisation, so it is regular: `<` and `>` delimit tags and nothing
else, values are in double quotes, and there is no CDATA, entity or DOCTYPE. Equal strings are
equal elements; unequal ones may still be the same. A comment or an instruction is a *note*, and
is written as an element named `#comment` or `?target`.

A pattern can match a whole element only up to a fixed height. The content of each taller element,
and of each very wide one, is *folded*: split once, stored, and replaced by a short reference. No
character is then scanned or copied more than a fixed number of times, however deep the document.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from operator import not_
from typing import NamedTuple

from lxml import etree

from pipeline.align.keys import key_among, source_of_key
from pipeline.inputs.document import Document, UnusableError
from pipeline.model.facts import MAX_DEPTH, TOO_DEEP, Keys
from pipeline.model.manners import XML_BLANKS

# What an element holds: its own texts, the child elements that stand between them, the children's
# names (with their keys), and its notes. It is a bare tuple, since one is made for most elements.
Content = tuple[list[str], list[str], tuple[str, ...], tuple[str, ...]]

DOCUMENT = ""  # the name of the node above the root
DOCTYPE = "<#doctype/>"  # the note that stands for a lost one
FOLD = "\0"  # no XML document can hold it
MARK = "\1"  # with a number, tells apart what is spelled alike. Nobody is shown it.
_HEIGHT = 4
_WIDTH = 100


def _element_pattern(height: int, name: str = "[^/]") -> str:
    """Matches an element. For fewer steps, one inside it is first tried as a leaf."""
    inside = ""
    for _ in range(height - 1):
        inside = f"(?:<[^/][^>]*+>(?:(?<=/>)|[^<]*+</|[^<]*+{inside}</)[^<]*+){{0,{_WIDTH}}}+"
    return f"<{name}[^>]*+>(?:(?<=/>)|[^<]*+{inside}</[^>]*+>)"


_NAMED = _element_pattern(_HEIGHT, "([^/ >]++)")
_split_elements = re.compile(f"({_NAMED})").split
_split_all = re.compile(f"({_NAMED}|<[^>]*+>)").split
_split_tags = re.compile("(<[^>]*>)").split
_find_attributes = re.compile(r' ([^=]+)="([^"]*)"').findall
match_element = re.compile(_element_pattern(_HEIGHT)).match
find_names = re.compile(r"<([^/ >]++)").findall
_find_references = re.compile(f"{FOLD}[0-9]+").findall
_NAME = re.compile(r"<([^/ >]*)")
_NOTE = re.compile(r"<!--(.*?)-->|<\?([^\s?]+)\s*(.*?)\?>", re.DOTALL)
_MARKED = re.compile(f"{MARK}[0-9]+")
_ESCAPE = re.compile(r"&(?:#([0-9]+)|(lt|gt|amp|quot));")
_ESCAPED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}


def serialise(document: Document) -> tuple[str, set[str]]:
    """The markup of a document, and the names of its notes."""
    notes = set()

    def as_element(match: re.Match[str]) -> str:
        name, text = (f"?{match[2]}", match[3]) if match[2] else ("#comment", match[1])
        notes.add(name)
        return f"<{name}>{escaped(text)}</{name}>"

    markup = "".join([etree.tostring(node, encoding="unicode") for node in document.top_level()])
    # The search for one character is much the faster, and most documents have neither.
    if ("!" in markup and "<!" in markup) or ("?" in markup and "<?" in markup):
        markup = _NOTE.sub(as_element, markup)
    return markup, notes


def escaped(text: str) -> str:
    """Plain text as markup."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unmarked(markup: str) -> str:
    """Markup or a name, as the user would spell it."""
    return _MARKED.sub("", markup) if MARK in markup else markup


def plain(markup: str) -> str:
    """A value without its marks, and without the escapes that markup needs."""
    if "&" in markup:
        markup = _ESCAPE.sub(lambda match: _ESCAPED.get(match[2]) or chr(int(match[1])), markup)
    return _MARKED.sub("", markup) if MARK in markup else markup


def is_blank(markup: str) -> bool:
    """Whether some text holds nothing but spaces, tabs and line ends."""
    return not markup.strip(" \t\n") or ("&" in markup and not plain(markup).strip(XML_BLANKS))


def name_of(element: str) -> str:
    """The name in a start tag."""
    match = _NAME.match(element)
    assert match
    return match[1]


def is_note(name: str) -> bool:
    """Whether a name is that of a comment, an instruction or a DOCTYPE."""
    return name[0] in "#?"


@lru_cache(maxsize=1 << 12)
def tag_of(name: str) -> str:
    """A name as shown, without its key."""
    return unmarked(name.partition("[")[0])


@lru_cache(maxsize=1 << 12)
def local_name(name: str) -> str:
    """A name without its prefix. It keeps its key."""
    tag, bracket, key = name.partition("[")
    return unmarked(tag).rpartition(":")[2] + bracket + key


def attributes(start_tag: str) -> dict[str, str]:
    """The attributes of a start tag, with their values as markup."""
    return dict(_find_attributes(start_tag))


def attributes_of(element: str) -> list[tuple[str, str]]:
    """The attributes of a whole element, without copying what it holds."""
    return _find_attributes(element, 0, element.index(">"))


class Folded(NamedTuple):
    """One document, folded."""

    top: str  # one element above the root, named DOCUMENT
    tall: list[tuple[str, str]]  # the name of each folded element, and the reference to its content
    short: list[str]  # the elements that those hold, and that are not folded themselves


class Folds:
    """Splits the elements of one pair into their parts, and holds the content that is folded."""

    def __init__(self, keys: Keys, notes: set[str]) -> None:
        self._keys = keys
        self._sources: dict[str, str | None] = {}  # of the key of each name
        self._notes = notes
        self.has_keys = bool(keys)
        self._references: dict[tuple[str, ...], str] = {}
        self._pieces: dict[str, tuple[str, ...]] = {}
        self._contents: dict[str, Content] = {}  # of those that have been looked into
        self._sizes: dict[str, int] = {}
        self._counts: dict[str, int] = {}

    def fold(self, markup: str) -> Folded:
        """Fold a whole document. Raises UnusableError."""
        pieces = _split_all(markup)  # text, element, name, text, element, name, ..., text
        names = pieces[2::3]  # None after each tag of an element that is to be folded
        stack: list[tuple[str, list[str]]] = []
        current: list[str] = []
        tall = []
        done = deepest = 0
        for position in compress(range(1, len(pieces), 3), map(not_, names)):
            current += pieces[done:position]
            done, tag = position + 2, pieces[position]
            if tag[1] == "/":
                name, reference = tag[2:-1], self._store(current)
                tall.append((name, reference))
                start_tag, current = stack.pop()
                current += (f"{start_tag}{reference}{tag}", name)
            else:
                stack.append((tag, current))
                current = []
                if len(stack) > deepest:
                    deepest += 1
        if deepest + _HEIGHT > MAX_DEPTH and _depth(markup) > MAX_DEPTH:
            raise UnusableError("oversized", TOO_DEEP)
        top = f"<>{self._store(current + pieces[done:])}</>"
        return Folded(top, tall, list(compress(pieces[1::3], names)))

    def _store(self, pieces: list[str]) -> str:
        key = tuple(pieces)
        reference = self._references.get(key)
        if reference is None:
            reference = self._references[key] = f"{FOLD}{len(self._references)}"
            self._pieces[reference] = key
        return reference

    def content(self, rest: str) -> Content:
        """What an element holds. `rest` is all that follows its start tag."""
        return self.split(rest.rpartition("<")[0])

    def split(self, inner: str) -> Content:
        """What stands between a start tag and its end tag."""
        if "<" not in inner:
            if inner[:1] != FOLD:
                return [inner], [], (), ()
            if inner not in self._contents:
                self._contents[inner] = self._assembled(list(self._pieces[inner]))
            return self._contents[inner]
        return self._assembled(_split_elements(inner))

    def inside(self, element: str) -> Content:
        """What a whole element holds."""
        return self.split(element.partition(">")[2].rpartition("<")[0])

    def _assembled(self, pieces: list[str]) -> Content:
        texts, children, names = pieces[::3], pieces[1::3], tuple(pieces[2::3])
        notes: tuple[str, ...] = ()
        if self._notes and not self._notes.isdisjoint(names):
            texts, children, names, notes = _without_notes(texts, children, names)
        if self._keys:
            names = tuple(map(self._keyed, names, children))
        return texts, children, names, notes

    def _keyed(self, name: str, element: str) -> str:
        """The name that pairing sees."""
        if name not in self._sources:
            self._sources[name] = source_of_key(unmarked(name), self._keys)
        by = self._sources[name]
        if by is None:
            return name
        if by[0] == "@":
            values = list(attributes(element.partition(">")[0]).items())
        else:
            children = [each for each in self.inside(element)[1] if by in name_of(each)]
            values = [(name_of(each), "".join(self.inside(each)[0])) for each in children]
        return name + key_among(by, [(unmarked(holder), plain(text)) for holder, text in values])

    def value(self, element: str) -> str | None:
        """An element's plain text if it has no child element. Layout is no text."""
        if not self._notes and element.count("<") > 2:
            return None
        texts, children, _, _ = self.inside(element)
        if children:
            return None
        return "" if "\n" in texts[0] and is_blank(texts[0]) else plain(texts[0])

    def size(self, element: str) -> int:
        """How many tags an element has, its own included."""
        if FOLD not in element:
            return element.count("<")
        if element not in self._sizes:
            self._sizes[element] = 2 + sum([self.size(each) for each in self.inside(element)[1]])
        return self._sizes[element]

    def nodes(self, element: str) -> list[str]:
        """An element's children and notes, in their order."""
        inner = element.partition(">")[2].rpartition("<")[0]
        return list((self._pieces.get(inner) or _split_elements(inner))[1::3])

    def count(self, markup: str) -> int:
        """How many elements and notes some markup holds, at any depth."""
        count = markup.count("<") - markup.count("</")
        for reference in _find_references(markup) if FOLD in markup else ():
            if reference not in self._counts:
                self._counts[reference] = self.count("".join(self._pieces[reference][1::3]))
            count += self._counts[reference]
        return count

    def unfolded(self, element: str) -> Iterator[str]:
        """An element's whole markup in pieces, but for the notes of tall elements."""
        pending = [element]
        while pending:
            piece = pending.pop()
            if FOLD not in piece:
                yield piece
                continue
            start_tag, _, rest = piece.partition(">")
            texts, children, _, _ = self.content(rest)
            yield start_tag + ">"
            parts = texts + children
            parts[::2], parts[1::2] = texts, children
            pending.append(rest[rest.rfind("<") :])
            pending += reversed(parts)


def _without_notes(texts: list[str], children: list[str], names: tuple[str, ...]) -> Content:
    """Notes take no part in order, and do not split a text."""
    runs = [[texts[0]]]
    elements, element_names, notes = [], [], []
    for name, child, text in zip(names, children, texts[1:], strict=True):
        if is_note(name):
            notes.append(child)
            runs[-1].append(text)
        else:
            elements.append(child)
            element_names.append(name)
            runs.append([text])
    return ["".join(run) for run in runs], elements, tuple(element_names), tuple(notes)


def _depth(markup: str) -> int:
    depth = deepest = 0
    for tag in _split_tags(markup)[1::2]:
        if not is_note(tag.lstrip("</")):
            deepest = max(deepest, depth + (tag[1] != "/"))
            depth += -1 if tag[1] == "/" else tag[-2] != "/"
    return deepest
