"""Where occurrences first appear: their paths, lines and fragments."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from pipeline.align.alignment import Alignment
from pipeline.align.difference import NOWHERE, Difference, Occurrence, own_occurrences
from pipeline.align.fragments import fragments
from pipeline.align.markup import Folds, is_element
from pipeline.align.namespaces import shown
from pipeline.document import Document, Element
from pipeline.facts import Example


class _Place:
    """An element of one document, as markup and as a node of the tree."""

    def __init__(
        self, document: Document, folds: Folds, markup: str, node: Element | None, path: str
    ) -> None:
        self._document = document
        self._folds = folds
        self.markup = markup
        self._node = node
        self.path = path

    @property
    def line(self) -> int | None:
        return None if self._node is None else self._document.line(self._node)

    @cached_property
    def _children(self) -> tuple[list[str], list[Element], list[str]]:
        _, children, names = self._folds.content(self.markup.partition(">")[2])
        nodes = self._document.top_level() if self._node is None else list(self._node)
        steps = [name if is_element(name) else _node_test(name) for name in names]
        if len(set(steps)) < len(steps):
            totals = Counter(steps)
            seen = dict.fromkeys(totals, 0)
            for position, step in enumerate(steps):
                if totals[step] > 1:
                    seen[step] += 1
                    steps[position] = f"{step}[{seen[step]}]"
        return children, nodes, steps

    def child(self, position: int) -> "_Place":
        children, nodes, steps = self._children
        path = f"{self.path}/{steps[position]}"
        return _Place(self._document, self._folds, children[position], nodes[position], path)


def _node_test(name: str) -> str:
    return f"processing-instruction('{name[1:]}')" if name[0] == "?" else "comment()"


def first_examples(
    alignment: Alignment, occurrences: Iterable[Occurrence]
) -> dict[Occurrence, Example]:
    folds = alignment.differ.folds
    top, actual_top = (
        _Place(side.document, folds, side.markup, None, "") for side in alignment[:2]
    )
    places: dict[Occurrence, tuple[_Place | None, _Place | None]] = {}
    _locate(alignment.difference, top, actual_top, set(occurrences), places)
    examples = {}
    for found, (old, new) in places.items():
        markups = old.markup if old else "", new.markup if new else ""
        expected, actual = fragments(found, *markups, folds, alignment.spellings)
        examples[found] = Example(
            path=shown((old or new or top).path) or "/",
            expected=expected,
            actual=actual,
            expected_line=old.line if old else None,
            actual_line=new.line if new else None,
        )
    return examples


def _locate(
    difference: Difference,
    old: _Place | None,
    new: _Place | None,
    wanted: set[Occurrence],
    places: dict[Occurrence, tuple[_Place | None, _Place | None]],
) -> None:
    """Enter only the elements that hold an occurrence that is still wanted."""
    for found in own_occurrences(difference):
        if found in wanted:
            wanted.remove(found)
            places[found] = old, new
    for i, j, inner in difference.steps:
        if old and new and not wanted.isdisjoint(inner.found):
            children = (
                None if i == NOWHERE else old.child(i),
                None if j == NOWHERE else new.child(j),
            )
            _locate(inner, *children, wanted, places)
