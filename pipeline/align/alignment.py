"""Two documents, read and compared."""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pipeline.align.differ import Workshop
from pipeline.align.lines import Lines
from pipeline.align.markup import DOCTYPE, DOCUMENT, Folded, Folds, name_of, serialise
from pipeline.align.moves import with_moves
from pipeline.align.namespaces import Spellings
from pipeline.inputs.document import Document, UnusableError, is_laid_out
from pipeline.model.facts import MAX_DEPTH, Keys

_FRAMES_PER_LEVEL = 25
_LARGE = 4_000_000  # bytes of a pair; the tree of a smaller one is not worth giving back
_BASE_EFFORT = 200_000
_CHARACTERS_PER_EFFORT = 4
_find_after_space = re.compile(rb"xml:space[^<]*+<(/?)").findall  # on a leaf, an end tag follows


class SideError(Exception):
    """One document of a pair cannot be used."""

    def __init__(self, is_expected: bool, error: UnusableError) -> None:
        self.is_expected = is_expected
        self.error = error


class Side(NamedTuple):
    """One document of a pair."""

    lines: Lines
    folded: Folded


class _Read(NamedTuple):
    lines: Lines
    markup: str
    notes: set[str]
    doctype: str


class Alignment:
    """Two documents and their difference. Needs `room_to_recurse`. Raises SideError."""

    def __init__(self, expected: bytes, actual: bytes, keys: Keys) -> None:
        # Where no blank between tags can count, parsing them would only cost time.
        bare = all(_find_after_space(expected)) and is_laid_out(expected) and is_laid_out(actual)
        with _blaming(is_expected=True):
            old = _read(expected, bare)
        with _blaming(is_expected=False):
            new = old if actual == expected else _read(actual, bare)
        if len(expected) + len(actual) > _LARGE:
            _give_back_memory()
        self.doctype = old.doctype
        self.spellings = Spellings()
        before, after = self.spellings.unify(old.markup, new.markup)
        if old.doctype and not new.doctype:
            before += DOCTYPE
            old.notes.add(name_of(DOCTYPE))
        self.folds = Folds(keys, old.notes | new.notes)
        effort = _BASE_EFFORT + (len(before) + len(after)) // _CHARACTERS_PER_EFFORT
        with _blaming(is_expected=True):
            self.expected = Side(old.lines, self.folds.fold(before))
        with _blaming(is_expected=False):
            self.actual = Side(new.lines, self.folds.fold(after))
        del old, new, before, after
        workshop = Workshop(self.folds, self.spellings, self.expected.folded, effort)
        self.texts = workshop.texts
        found = workshop.differ().compare(
            DOCUMENT, DOCUMENT, self.expected.folded.top, self.actual.folded.top
        )
        self.difference = with_moves(found, workshop)
        workshop.differs.clear()  # they refer back to it, and hold all that was ever tried


def _read(data: bytes, without_layout: bool) -> _Read:
    document = Document(data, without_layout=without_layout)
    doctype = (document.doctype or "<!DOCTYPE>") if document.has_doctype else ""
    return _Read(Lines(document, data), *serialise(document), doctype)


def _give_back_memory() -> None:
    """Python's objects cannot reuse what a tree has freed, and glibc keeps it unless asked."""
    import ctypes

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextmanager
def _blaming(*, is_expected: bool) -> Iterator[None]:
    try:
        yield
    except UnusableError as error:
        raise SideError(is_expected, error) from None


_limits: list[int] = []  # the caller's recursion limit, once for each thread that is at work
_limits_lock = threading.Lock()


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Raise the recursion limit for the deepest document, and leave it as it was."""
    with _limits_lock:
        _limits.append(_limits[0] if _limits else sys.getrecursionlimit())
        sys.setrecursionlimit(_limits[0] + _FRAMES_PER_LEVEL * MAX_DEPTH)
    try:
        yield
    finally:
        with _limits_lock:
            limit = _limits.pop()
            if not _limits:
                sys.setrecursionlimit(limit)
