"""Changes in values: those of attributes, and an element's own text, which its children cut up.

`values.py` judges two plain strings. This module knows what depends on the rest of the document:
which blanks are layout, where words meet across tags, and what a prefix stands for.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from pipeline.align.difference import UNSET, Change, Difference, cause_id, make
from pipeline.align.markup import FOLD, MARK, Content, Folded, Folds, is_blank, match_element, plain
from pipeline.align.namespaces import Spellings
from pipeline.align.pairing import Differing
from pipeline.align.siblings import Match
from pipeline.align.values import changed
from pipeline.model import manners
from pipeline.model.kinds import BLANKS, RESPELL, VALUE, Kind
from pipeline.model.manners import XML_BLANKS

# Text before a start tag, or after an element.
_mixes_text = re.compile(r">[ \t\n]*+[^<]++<[^/]|/(?:(?<=</)[^>]*+)?>[ \t\n]*+[^<]").search
_TAG = re.compile("<[#?][^>]*>[^<]*|<[^>]*>")
_WORD = FOLD  # stands for a child among the words of a text
_INLINE_DEPTH = 3


def preserves(own_attributes: dict[str, str], inherited: bool) -> bool:
    """Whether `xml:space="preserve"` is in force inside an element."""
    space = own_attributes.get("xml:space")
    return space == "preserve" or (inherited and space != "default")


class Texts:
    """Judges the values of one pair."""

    def __init__(self, folds: Folds, spellings: Spellings, expected: Folded) -> None:
        self._folds = folds
        self._spellings = spellings
        self._expected = expected
        self._mixed: dict[str, bool] = {}
        self._indents = {""}  # the texts seen that are empty, or blank with a line break
        self._ids: dict[tuple[str, str, str, str], str] = {}
        self.has_blanks = False  # whether any text has changed in its blanks alone

    def value_change(
        self, parent: str, tag: str, attribute: str, old: str, new: str, preserve: bool = False
    ) -> Change | None:
        """The change between two different values, given as markup, unless they mean the same."""
        if self._spellings.bound and self._spellings.mean_the_same(old, new, attribute):
            return None
        is_marked = MARK in old or MARK in new
        if is_marked or "&" in old or "&" in new:
            if is_marked and self._spellings.mean_the_same(old, new, attribute):
                return None
            old, new = plain(old), plain(new)
        if old != new:
            kind, manner = changed(old, new, preserve)
        elif is_marked:
            kind, manner = VALUE, manners.UNDECLARED_PREFIX
        else:
            return None
        self.has_blanks = self.has_blanks or kind is BLANKS
        place = (kind[0], parent, tag, attribute)
        cause = self._ids.get(place) or self._ids.setdefault(place, cause_id(kind, *place[1:]))
        return make(Change, (cause, kind, attribute, old, new, manner, *UNSET))

    def leaf_change(
        self, parent: str, tag: str, old: str, new: str, preserve: bool
    ) -> Change | None:
        """The change between the different texts of two elements that have no child."""
        if not preserve and is_blank(old) and is_blank(new) and self._is_layout(tag, old, new):
            return None
        return self.value_change(parent, tag, "", old, new, preserve)

    def change(
        self,
        parent: str,
        tag: str,
        expected: Content,
        actual: Content,
        matches: list[Match],
        preserve: bool,
    ) -> Change | None:
        """The change in an element's text, or in its place among the surviving children."""
        olds, news = expected[0], actual[0]
        if not (expected[1] or actual[1]):
            is_same = olds == news
            return None if is_same else self.leaf_change(parent, tag, olds[0], news[0], preserve)
        if len(olds) == len(matches) + 1 and olds == news:
            return None
        if not preserve and self._are_indents(olds, news):
            # A child that is dropped or added takes its own indentation along.
            indent = olds[0]
            if not matches or (
                olds[-1] == news[-1]
                and olds[:-1].count(indent) + news[:-1].count(indent) == len(olds) + len(news) - 2
            ):
                return None
            if not self.is_mixed(tag):
                return None
        kept = [i for i, _ in matches], sorted([j for _, j in matches])
        before, after = _around(olds, kept[0]), _around(news, kept[1])
        old, new = "".join(before), "".join(after)
        if not preserve and is_blank(old) and is_blank(new):
            after = [
                ours if self._is_layout(tag, ours, theirs) else theirs
                for ours, theirs in zip(before, after, strict=True)
            ]
        found = [
            change
            for ours, theirs in zip(before, after, strict=True)
            if ours != theirs
            and (change := self.value_change(parent, tag, "", ours, theirs, preserve))
        ]
        if not found:
            return None
        old, new = plain(old), plain(new)
        kind, manner = _of_pieces(found)
        if b"".join(old.encode().split()) == b"".join(new.encode().split()) and (
            manner != manners.UNDECLARED_PREFIX
        ):
            words = self._words(before, expected, kept[0]), self._words(after, actual, kept[1])
            kind, manner = _of_spacing(*words, preserve)
        values = (None if expected[1] else old, None if actual[1] else new)
        return Change(cause_id(kind, parent, tag), kind, "", old, new, manner, values=values)

    def with_joined_words(
        self, expected: Content, actual: Content, children: Differing
    ) -> Differing:
        """In a text, a child whose blanks change at its edge can join words or split them."""
        found = []
        for i, j, inner in children:
            hardened = _hardened(inner, _INLINE_DEPTH)
            joins = hardened is not inner and self._touches(expected, i) != self._touches(actual, j)
            found.append((i, j, hardened if joins else inner))
        return found

    def is_mixed(self, name: str) -> bool:
        """Whether an element of this name mixes text and children in the expected document."""
        if name not in self._mixed:
            contents = self._contents_of(name.partition("[")[0])
            self._mixed[name] = any(each[1] and not is_blank("".join(each[0])) for each in contents)
        return self._mixed[name]

    def _contents_of(self, tag: str) -> Iterator[Content]:
        """What the expected elements of one name hold, but for some that cannot mix text."""
        yield from [self._folds.split(each) for name, each in self._expected.tall if name == tag]
        if f"<{tag}" in self._short and self._has_mixed_text:
            for start in re.finditer(f"<{re.escape(tag)}[ >]", self._short):
                if element := match_element(self._short, start.start()):
                    yield self._folds.inside(element[0])

    @cached_property
    def _short(self) -> str:
        return "".join(dict.fromkeys(self._expected.short))

    @cached_property
    def _has_mixed_text(self) -> bool:
        return bool(_mixes_text(self._short))

    def _is_layout(self, name: str, old: str, new: str) -> bool:
        """Whether the difference between two blank texts is only layout."""
        if not (old and new) and not _has_break(old + new):
            return False
        return not self.is_mixed(name)

    def _are_indents(self, olds: list[str], news: list[str]) -> bool:
        if self._indents.issuperset(olds) and self._indents.issuperset(news):
            return True
        for text in {*olds, *news} - self._indents:
            if not (is_blank(text) and _has_break(text)):
                return False
            self._indents.add(text)
        return True

    def _flat(self, element: str) -> str:
        """The text inside an element, as far as it is not folded. An empty one is a word."""
        return plain(_TAG.sub("", element)) or _WORD

    def _words(self, pieces: list[str], content: Content, kept: list[int]) -> list[bytes]:
        """The words of a text, in which each surviving child is one, or part of one."""
        parts = [plain(pieces[0])]
        for position, piece in zip(kept, pieces[1:], strict=True):
            flat = self._flat(content[1][position])
            parts += (" " * (flat[0] in XML_BLANKS), _WORD, " " * (flat[-1] in XML_BLANKS))
            parts.append(plain(piece))
        return "".join(parts).encode().split()  # at ASCII blanks alone

    def _touches(self, content: Content, position: int) -> tuple[bool, bool]:
        """Whether a child's text runs on from the word before it, and into the word after it."""
        texts, children = content[:2]
        before, after = plain(texts[position]), plain(texts[position + 1])
        before = before or (self._flat(children[position - 1]) if position else " ")
        after = after or (
            self._flat(children[position + 1]) if children[position + 1 : position + 2] else " "
        )
        own = self._flat(children[position])
        return (
            before[-1] not in XML_BLANKS and own[0] not in XML_BLANKS,
            own[-1] not in XML_BLANKS and after[0] not in XML_BLANKS,
        )


def _has_break(blank: str) -> bool:
    return "\n" in blank or "&#13;" in blank


def _around(texts: list[str], survivors: list[int]) -> list[str]:
    """The text, cut at the surviving children only."""
    if len(survivors) + 1 == len(texts):
        return texts
    cuts = [0, *[position + 1 for position in survivors], len(texts)]
    return ["".join(texts[start:end]) for start, end in pairwise(cuts)]


def _of_pieces(changes: list[Change]) -> tuple[Kind, str]:
    """The gravest kind among the changed pieces of a text, and their manner if they share one."""
    kinds = [change.kind for change in changes]
    kind = VALUE if VALUE in kinds else RESPELL if RESPELL in kinds else BLANKS
    # A piece that gains or loses a blank at its edge can join words through a tag.
    if kind is not VALUE and any(_edges(each.old) != _edges(each.new) for each in changes):
        return VALUE, ""
    seen = {change.manner for change in changes if change.kind is kind}
    return kind, seen.pop() if len(seen) == 1 else ""


def _edges(text: str | None) -> tuple[bool, bool]:
    return (text or "x")[0] in XML_BLANKS, (text or "x")[-1] in XML_BLANKS


def _of_spacing(old: list[bytes], new: list[bytes], preserve: bool) -> tuple[Kind, str]:
    """The change in a text that has the same characters but for its blanks."""
    if old == new:
        return VALUE if preserve else BLANKS, manners.WHITESPACE
    return VALUE, manners.WORDS_JOINED if b"".join(old) == b"".join(new) else ""


def _hardened(difference: Difference, depth: int) -> Difference:
    """A difference in which each text that changed in its blanks has changed in value."""
    parent, tag = difference.parent, difference.tag
    changes = [
        change._replace(cause=cause_id(VALUE, parent, tag), kind=VALUE, manner=manners.WORDS_JOINED)
        if change.kind is BLANKS and not change.attribute
        else change
        for change in difference.changes
    ]
    steps = [(i, j, _hardened(d, depth - 1) if depth else d) for i, j, d in difference.steps]
    if changes == list(difference.changes) and steps == list(difference.steps):
        return difference
    return Difference(parent, tag, changes, steps)
