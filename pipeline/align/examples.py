"""Where occurrences first appear: their paths, lines and fragments."""

from bisect import bisect_left
from collections.abc import Iterable

from pipeline.align.alignment import Alignment
from pipeline.align.difference import NOWHERE, Difference, Occurrence, own_occurrences
from pipeline.align.fragments import fragments
from pipeline.align.lines import Spot
from pipeline.align.markup import Content, Folds, is_element
from pipeline.align.namespaces import shown
from pipeline.align.rope import Rope
from pipeline.align.shape import positions_of
from pipeline.model.facts import Example


class _Place:
    """An element of one document."""

    def __init__(self, markup: str, above: "tuple[_Place, int] | None") -> None:
        self.spot = Spot()
        self.markup = markup
        self._above = above  # its parent, and its position there
        self._content: Content | None = None
        self._path = ""
        self._positions: dict[str, list[int]] = {}

    def path(self) -> str:
        if self._above and not self._path:
            parent, position = self._above
            self._path = f"{parent.path()}/{parent._step(position)}"
        return self._path

    def child(self, position: int, folds: Folds) -> "_Place":
        self._content = self._content or folds.content(self.markup.partition(">")[2])
        place = _Place(self._content[1][position], (self, position))
        self.spot.below[position] = place.spot
        return place

    def _step(self, position: int) -> str:
        assert self._content
        names = self._content[2]
        name = names[position]
        self._positions = self._positions or positions_of(names)
        namesakes = self._positions[name]
        test = name if is_element(name) else _node_test(name)
        return f"{test}[{bisect_left(namesakes, position) + 1}]" if len(namesakes) > 1 else test


def _node_test(name: str) -> str:
    return f"processing-instruction('{name[1:]}')" if name[0] == "?" else "comment()"


def first_examples(
    alignment: Alignment, occurrences: Iterable[Occurrence]
) -> dict[Occurrence, Example]:
    folds = alignment.differ.folds
    top, actual_top = (_Place(side.markup, None) for side in (alignment.expected, alignment.actual))
    places: dict[Occurrence, tuple[_Place | None, _Place | None]] = {}
    _locate(alignment.difference, top, actual_top, set(occurrences), places, folds)
    alignment.expected.lines.find(top.spot)
    alignment.actual.lines.find(actual_top.spot)
    examples = {}
    for found, (old, new) in places.items():
        markups = old.markup if old else "", new.markup if new else ""
        expected, actual = fragments(found, *markups, folds, alignment.spellings)
        examples[found] = Example(
            path=shown((old or new or top).path()) or "/",
            expected=expected,
            actual=actual,
            expected_line=old.spot.line if old else None,
            actual_line=new.spot.line if new else None,
            to=None,
        )
    return examples


def _locate(
    difference: Difference,
    old: _Place | None,
    new: _Place | None,
    wanted: set[Occurrence],
    places: dict[Occurrence, tuple[_Place | None, _Place | None]],
    folds: Folds,
) -> None:
    """Enter only the elements that hold an occurrence that is still wanted."""
    for found in own_occurrences(difference):
        if found in wanted:
            wanted.remove(found)
            places[found] = old, new
    for i, j, inner in difference.steps:
        # Searching a rope at every level would cost its length times its depth.
        if old and new and (isinstance(inner.found, Rope) or not wanted.isdisjoint(inner.found)):
            children = (
                None if i == NOWHERE else old.child(i, folds),
                None if j == NOWHERE else new.child(j, folds),
            )
            _locate(inner, *children, wanted, places, folds)
            if not wanted:
                return
