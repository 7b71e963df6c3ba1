"""Elements as strings of markup, which compare, hash and split at the speed of C.

The markup is lxml's own serialisation, so it is regular: `<` and `>` delimit tags and nothing
else, values are in double quotes, and there is no CDATA, entity or DOCTYPE. Equal strings are
equal elements; unequal ones may still be the same.

A pattern can match a whole element only up to a fixed height. The content of each taller element
is *folded*: split once, stored, and replaced by a short reference. No character is then scanned
or copied more than a fixed number of times, however deep the document.
"""

import re
from html import escape

from lxml import etree

from pipeline.inputs.document import Document, UnusableError
from pipeline.model.facts import MAX_DEPTH, TOO_DEEP

# An element's own texts, and the children that stand between them, with their names.
Content = tuple[list[str], list[str], tuple[str, ...]]

BLANKS = " \t\r\n"
DOCUMENT = ""  # the name of the node above the root
_HEIGHT = 4
_FOLD = "\0"  # no XML document can hold it


def _element_pattern(height: int, name: str = "[^/]") -> str:
    inside = f"(?:{_element_pattern(height - 1)}[^<]*+)*+" if height > 1 else ""
    return f"<{name}[^>]*+>(?:(?<=/>)|[^<]*+{inside}</[^>]*+>)"


_split_elements = re.compile(f"({_element_pattern(_HEIGHT, '([^/ >]++)')})").split
_find_attributes = re.compile(r' ([^=]+)="([^"]*)"').findall
_NAME = re.compile(r"<([^/ >]*)")
_COMMENT = re.compile(r"<!--(.*?)-->|<\?([^\s?]+)\s*(.*?)\?>", re.DOTALL)
split_tags = re.compile("(<[^>]*>)").split


def serialise(document: Document) -> str:
    """The markup of a document, with any comments and instructions as elements."""
    top_level = document.top_level()
    markup = "".join(etree.tostring(node, encoding="unicode") for node in top_level)
    return _COMMENT.sub(_as_element, markup) if document.keeps_comments else markup


def _as_element(match: re.Match[str]) -> str:
    name, text = (f"?{match[2]}", match[3]) if match[2] else ("#comment", match[1])
    return f"<{name}>{escape(text, quote=False)}</{name}>"


def _depth(markup: str) -> int:
    depth = deepest = 0
    for tag in split_tags(markup)[1::2]:
        if is_element(tag.lstrip("</")):
            deepest = max(deepest, depth + (tag[1] != "/"))
            depth += -1 if tag[1] == "/" else tag[-2] != "/"
    return deepest


def is_element(name: str) -> bool:
    return name[0] not in "#?"


def name_of(element: str) -> str:
    match = _NAME.match(element)
    assert match
    return match[1]


def attributes(start_tag: str) -> dict[str, str]:
    return dict(_find_attributes(start_tag))


class Folds:
    """The folded content of the documents of one pair."""

    def __init__(self) -> None:
        self._references: dict[tuple[str, ...], str] = {}
        self._contents: dict[str, Content] = {}
        self._sizes: dict[str, int] = {}
        self._holds: dict[tuple[str, str], bool] = {}

    def fold(self, markup: str) -> str:
        """The markup of a whole document as one element, named DOCUMENT. Raises UnusableError."""
        pieces = _split_elements(markup)  # text, element, name, text, element, name, ..., text
        stack: list[tuple[str, list[str]]] = []
        current: list[str] = []
        done = deepest = 0
        for position in [3 * n for n, text in enumerate(pieces[::3]) if "<" in text]:
            current += pieces[done:position]
            done = position + 1
            tokens = split_tags(pieces[position])  # the tags of tall elements, between texts
            current.append(tokens[0])
            for tag, text in zip(tokens[1::2], tokens[2::2], strict=True):
                if tag[1] == "/":
                    start_tag, outer = stack.pop()
                    outer += (start_tag + self._store(current) + tag, tag[2:-1], text)
                    current = outer
                else:
                    stack.append((tag, current))
                    deepest = max(deepest, len(stack))
                    current = [text]
        if deepest + _HEIGHT > MAX_DEPTH and _depth(markup) > MAX_DEPTH:
            raise UnusableError("oversized", TOO_DEEP)
        return f"<>{self._store(current + pieces[done:])}</>"

    def _store(self, pieces: list[str]) -> str:
        fresh = f"{_FOLD}{len(self._references)}"
        reference = self._references.setdefault(tuple(pieces), fresh)
        if reference is fresh:
            self._contents[fresh] = pieces[::3], pieces[1::3], tuple(pieces[2::3])
        return reference

    def content(self, rest: str) -> Content:
        """What an element holds. `rest` is all that follows its start tag."""
        inner = rest.rpartition("<")[0]
        if "<" not in inner:
            return self._contents[inner] if inner[:1] == _FOLD else ([inner], [], ())
        pieces = _split_elements(inner)
        return pieces[::3], pieces[1::3], tuple(pieces[2::3])

    def parts(self, element: str) -> tuple[dict[str, str], Content]:
        start_tag, _, rest = element.partition(">")
        return attributes(start_tag), self.content(rest)

    def size(self, element: str) -> int:
        """How many tags an element has, its own included."""
        if _FOLD not in element:
            return element.count("<")
        if element not in self._sizes:
            children = self.parts(element)[1][1]
            self._sizes[element] = 2 + sum([self.size(child) for child in children])
        return self._sizes[element]

    def holds(self, element: str, markup: str) -> bool:
        """Whether some markup occurs in an element."""
        if _FOLD not in element:
            return markup in element
        if (element, markup) not in self._holds:
            children = self.content(element.partition(">")[2])[1]
            self._holds[element, markup] = markup in element or any(
                self.holds(each, markup) for each in children
            )
        return self._holds[element, markup]

    def opening(self, element: str, length: int) -> str:
        """An element's markup, unfolded until at least `length` characters are there."""
        if _FOLD not in element:
            return element
        start_tag, _, rest = element.partition(">")
        texts, children, _ = self.content(rest)
        shown = f"{start_tag}>{texts[0]}"
        for child, text in zip(children, texts[1:], strict=True):
            if len(shown) >= length:
                return shown
            shown += self.opening(child, length - len(shown)) + text
        return shown + rest[rest.rfind("<") :]
