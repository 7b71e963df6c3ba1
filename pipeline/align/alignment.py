"""Two documents, read and compared."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pipeline.align.differ import Differ
from pipeline.align.difference import Difference, Occurrence
from pipeline.align.lines import Lines
from pipeline.align.markup import DOCUMENT, Folds, serialise
from pipeline.align.namespaces import Spellings, shown
from pipeline.inputs.document import Document, UnusableError
from pipeline.model.facts import MAX_DEPTH, Sameness

_FRAMES_PER_LEVEL = 20
_BASE_EFFORT = 200_000
_CHARACTERS_PER_EFFORT = 4


class SideError(Exception):
    """One document of a pair cannot be used."""

    def __init__(self, is_expected: bool, error: UnusableError) -> None:
        self.is_expected = is_expected
        self.error = error


class Side(NamedTuple):
    lines: Lines
    markup: str  # one element above the root, named DOCUMENT


class Alignment:
    """With no actual document, the expected one stands for both. Raises SideError."""

    def __init__(self, expected: bytes, actual: bytes | None, sameness: Sameness) -> None:
        folds, self.spellings = Folds(), Spellings()
        sources = [expected] if actual is None else [expected, actual]
        sides, length = _read(sources, sameness, folds, self.spellings)
        self.expected, self.actual = sides[0], sides[-1]
        effort = _BASE_EFFORT + length // _CHARACTERS_PER_EFFORT
        self.differ = Differ(folds, sameness.exact_numbers, effort)

    @property
    def difference(self) -> Difference:
        return self.differ.compare(
            DOCUMENT, DOCUMENT, self.expected.markup, self.actual.markup, False
        )


def _read(
    sources: list[bytes], sameness: Sameness, folds: Folds, spellings: Spellings
) -> tuple[list[Side], int]:
    """The sides, and the length of their markup."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_PER_LEVEL * MAX_DEPTH))
    read = []
    for position, data in enumerate(sources):
        with _blaming(position):
            read.append(_serialised(data, sameness))
    markups = spellings.unify([markup for _, markup in read])
    sides = []
    for position, markup in enumerate(markups):
        with _blaming(position):
            sides.append(Side(read[position][0], folds.fold(markup)))
    return sides, sum(map(len, markups))


def _serialised(data: bytes, sameness: Sameness) -> tuple[Lines, str]:
    document = Document(data, sameness.keep_comments)
    return Lines(document, data), serialise(document)


@contextmanager
def _blaming(position: int) -> Iterator[None]:
    try:
        yield
    except UnusableError as error:
        raise SideError(position == 0, error) from None


def cause_id(found: Occurrence) -> str:
    place = f"{found.parent}/{found.tag or '#document'}"
    return shown(
        f"{found.kind}:{place}@{found.attribute}" if found.attribute else f"{found.kind}:{place}"
    )
